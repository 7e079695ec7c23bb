"""Checks that browser, search and fetch are off unless granted, and the browser is isolated."""

from collections.abc import Iterator

from clawc.model.change import Change
from clawc.model.risks.risk import Risk
from clawc.workflows.audit.finding import Finding, fact
from clawc.workflows.audit.subject import Subject

_WEB_TOOLS = ("web_search", "web_fetch", "x_search")


def check_web(subject: Subject) -> Iterator[Finding]:
    """Yield drift in web access, accepted shared browsers, and what web access each agent has."""
    yield from subject.widenings(_is_about_web)
    yield from subject.accepted(Risk.SHARED_BROWSER)
    for agent, posture in subject.deployed.agents.items():
        has = [tool for tool in _WEB_TOOLS if posture.uses(tool)]
        if posture.browser.enabled:
            is_remote = any(profile.off_loopback for profile in posture.browser.profiles)
            has.append(
                "browser "
                f"{posture.browser}{' (its CDP address is not loopback)' if is_remote else ''}"
            )
        if has:
            yield fact(f"has {', '.join(has)}").of(agent)


def _is_about_web(change: Change) -> bool:
    if change.capability in ("opening", "unknown"):
        return "browser" in change.item
    return change.capability == "browser" or (
        change.capability == "tools" and change.item in _WEB_TOOLS
    )
