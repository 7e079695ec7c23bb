"""Judges one assertion about tools against one posture."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.model.agent.files import WRITING_TOOLS
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import WorkspaceAccess
from clawc.model.agent.tools import PLUGIN_PREFIX, entry_covers, tool_text
from clawc.model.places import place_of
from clawc.model.policy import ToolAssertion
from clawc.proof.verify.command_claims import breach
from clawc.releases.bundled_plugins import providers
from clawc.releases.release import Release


def judge_tools(assertion: ToolAssertion, posture: Posture, release: Release) -> Diagnostic | None:
    """Return the first breach, or None if the assertion holds."""
    find = _confirmation_breaches if assertion.confirms else _tool_breaches
    return next(find(assertion, posture, release), None)


def _confirmation_breaches(
    assertion: ToolAssertion, posture: Posture, release: Release
) -> Iterator[Diagnostic]:
    """An agent without the tool fails `confirms` if it is named, and is passed over by `*`."""
    for tool in sorted(assertion.tools):
        if PLUGIN_PREFIX + tool in posture.tools.external and not providers(tool):
            message = f"cannot be shown to confirm `{tool}`, which may be a plugin and not a tool"
            hint = "grant the plugin by its id, and name each of its tools in `confirm` and here"
            yield Diagnostic("assertion-undecided", message, assertion.span, hint)
        setting = release.setting_tools.get(tool)
        # Entries nest or are disjoint, so the ones that the posture names stand for every tool.
        named = sorted(posture.tools.external | posture.confirmations.tools)
        inside = [entry for entry in named if entry != tool and entry_covers(tool, entry)]
        offered = [
            each
            for each in (tool, *inside)
            if posture.uses(each) or (each not in release.tools and posture.tools.may_grant(each))
        ]
        if not (offered or assertion.never or assertion.agent is None):
            yield breach(assertion, f"it lacks `{tool_text(tool)}`", None)
        for each in offered:
            if posture.confirmations.covers(each) == assertion.never:
                yield _confirmation_breach(assertion, posture, each, setting)


def _confirmation_breach(
    assertion: ToolAssertion, posture: Posture, tool: str, setting: str | None
) -> Diagnostic:
    text = tool_text(tool)
    if assertion.never:
        return breach(assertion, f"`{text}` asks first", place_of(posture.places, "confirm", tool))
    place = place_of(posture.places, setting or "tools", "" if setting else _grant(tool, posture))
    hint = f"add `confirm {text}` to the agent or its level"
    return replace(breach(assertion, f"nobody confirms a call of `{text}`", place), hint=hint)


def _tool_breaches(
    assertion: ToolAssertion, posture: Posture, release: Release
) -> Iterator[Diagnostic]:
    for tool in sorted(assertion.tools):
        setting = release.setting_tools.get(tool)
        entry = tool if setting else _granting_entry(tool, posture, assertion)
        # A dropped glob such as `*_delete` may overlap a wildcard without lying inside it.
        may_lack = "*" in tool and any("*" in one[:-1] for one in posture.tools.excluded)
        # OpenClaw takes these tools from a sandbox whose workspace is read-only.
        is_read_only = posture.sandbox.workspace is WorkspaceAccess.READ_ONLY
        may_lack |= is_read_only and tool in WRITING_TOOLS
        if posture.uses(entry) == assertion.never or (may_lack and not assertion.never):
            named = entry if assertion.never else tool
            fact = f"it {'has' if assertion.never else 'lacks'} `{tool_text(named)}`"
            place = place_of(
                posture.places, setting or "tools", "" if setting else _grant(entry, posture)
            )
            yield breach(assertion, fact, place if setting or assertion.never else None)


def _granting_entry(tool: str, posture: Posture, assertion: ToolAssertion) -> str:
    """`never uses server__*` is broken by any one of those tools, and `uses` by any one dropped."""
    entries = posture.tools.external if assertion.never else posture.tools.excluded
    among = (entry for entry in sorted(entries) if entry_covers(tool, entry))
    return next((entry for entry in among if posture.uses(entry) == assertion.never), tool)


def _grant(tool: str, posture: Posture) -> str:
    """Return the entry of `tools` that brings this one."""
    if tool in posture.tools.builtin:
        return tool
    return next(
        (entry for entry in sorted(posture.tools.external) if entry_covers(entry, tool)), tool
    )
