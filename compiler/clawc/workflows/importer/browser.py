"""The one browser that a policy's agents share."""

from collections.abc import Mapping
from dataclasses import replace

from clawc.model.agent.browser import OWN_PROFILE, Browser, BrowserProfile
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.wording import string_text
from clawc.openclaw.emit.browser import BUILT_IN_PROFILES, has_sandbox_browser
from clawc.openclaw.read.scope import Scope
from clawc.openclaw.read.section import holder
from clawc.workflows.importer.language import agent_with, objection
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted


def with_reachable_browser(posture: Posture, scope: Scope, remarks: Remarks) -> Posture:
    """Return the posture with only the browsers that `sandbox.browser` gives its sandbox."""
    if not posture.browser.enabled or posture.sandbox.mode is SandboxMode.OFF:
        return posture
    layers = scope.layers("sandbox.browser")
    section = holder("enabled", *layers)
    if _controls_host(scope, posture):
        return posture
    if section.data.get("enabled") is True:
        if any(one.name not in BUILT_IN_PROFILES for one in posture.browser.profiles):
            why = "a policy with profiles would open them to its sandboxed sessions too"
            remarks.left_out("the host's browser profiles", why, section.key("enabled"))
        return replace(posture, browser=replace(posture.browser, profiles=frozenset()))
    if posture.sandbox.mode is SandboxMode.NON_MAIN:  # the main session has one
        return posture
    remarks.left_out("the browser", "sandboxed sessions get no browser", section.key("enabled"))
    return replace(posture, browser=Browser())


def _controls_host(scope: Scope, posture: Posture) -> bool:
    """Return whether the agent's sandboxed sessions may drive the host's browser."""
    section = holder("allowHostControl", *scope.layers("sandbox.browser"))
    is_sandboxed = posture.browser.enabled and posture.sandbox.mode is not SandboxMode.OFF
    return is_sandboxed and section.data.get("allowHostControl") is True


def shared_profiles(
    agents: Mapping[str, Posture], original: Original, remarks: Remarks
) -> frozenset[BrowserProfile]:
    """Return the profiles that the owner chose, and that every browsing agent can use."""
    browsing = [
        posture
        for posture in agents.values()
        if posture.browser.enabled and not has_sandbox_browser(posture)
    ]
    if not browsing:
        return frozenset()
    offered = [posture.browser.profiles for posture in browsing]
    every, common = frozenset.union(*offered), frozenset.intersection(*offered)
    place = original.gateway.config.key("browser.profiles")
    # `user` and `chrome` are there unless redefined, so by themselves they show no choice.
    section = original.gateway.config["browser"]
    named = {*section["profiles"].data, section.raw_text("defaultProfile")}
    if any(_controls_host(original.scope(agent), agents[agent]) for agent in agents):
        named |= BUILT_IN_PROFILES.keys()  # a policy opens the host's browser through a profile
    unchosen = {one for one in every if one.name in BUILT_IN_PROFILES.keys() - named}
    kept = common - unchosen
    if unchosen:
        effect = "the model can attach to your own signed-in browser"
        remarks.closed(effect, 'write `browser profile "user"` for every agent that browses')
    if lost := every - common - unchosen:
        remarks.left_out(
            f"the browser profiles {quoted(profile.name for profile in lost)}",
            "a policy has one browser for the whole gateway, and some agents lack these",
            place,
            'to keep one, write `browser profile "NAME"` for every agent that browses',
        )
    for profile in sorted(kept, key=str):
        if why := _unfit(profile, original):
            remarks.left_out(f"the browser profile `{profile.name}`", why, place)
            kept -= {profile}
    return kept - {BrowserProfile(OWN_PROFILE)}


def _unfit(profile: BrowserProfile, original: Original) -> str | None:
    # A profile shows no more of its address than scheme, host and port.
    if profile.cdp and not str(profile).endswith(string_text(profile.cdp)):
        return "its address may hold a secret"
    return objection(agent_with(f"browser {profile}"), original.target.name)
