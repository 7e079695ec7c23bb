"""An agent's tools, within what a policy can name."""

from dataclasses import replace

from clawc.model.agent.browser import Browser
from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import Execution
from clawc.model.agent.posture import COMPANION_TOOLS, Posture
from clawc.model.agent.tools import (
    ANY_EXTERNAL,
    PLUGIN_PREFIX,
    Tools,
    entry_covers,
    is_free_glob,
    overlapping,
    tool_text,
)
from clawc.model.names import NO_NAMES, Names
from clawc.model.places import place_of
from clawc.openclaw.exec_rules.safe_bins import filtering_rules
from clawc.openclaw.read.scope import Scope
from clawc.openclaw.read.tool_filter import passing
from clawc.openclaw.read.tools import tool_filters
from clawc.workflows.importer.language import agent_with
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted

_SETTING_TOOLS = ("exec", "browser", "sessions_spawn", *COMPANION_TOOLS)


def within_every_list(posture: Posture, scope: Scope, remarks: Remarks) -> Posture:
    """Return the posture without the plugins that the reader only supposes to pass each list.

    Lists by provider, sender, chat and sub-agent are watched keys, which `set` keeps.
    """
    release, beats = scope.gateway.release, posture.heartbeat.enabled
    tools = posture.tools
    for step in tool_filters(scope, posture.sandbox.mode, beats=beats):
        allowed = passing(release, (step,))
        entries = tools.external | allowed.external
        external = frozenset(one for one in entries if tools.grants(one) and allowed.grants(one))
        excluded = overlapping(external, tools.excluded | allowed.excluded)
        tools = Tools(tools.builtin, external, excluded)
    if lost := {name for name in posture.tools.external if not tools.grants(name)}:
        why, place = "another tool list may not admit them", place_of(posture.places, "tools")
        remarks.left_out(f"the tools {quoted(map(entry_text, lost))}", why, place)
    return replace(posture, tools=tools)


def within_guard(posture: Posture, guard: Posture, remarks: Remarks) -> Posture:
    """Return the posture without what the config offers and a deployed guard refuses."""
    passed, tools, listed = guard.tools, posture.tools, set(guard.execution.rules)
    bins = posture.execution.safe_bins
    if guard.execution.rules_matter and (
        edited := {name for name in bins if not listed.issuperset(filtering_rules(name))}
    ):
        why, place = "the guard's rules for them were edited", place_of(guard.places, "exec")
        remarks.left_out(f"the safe bins {quoted(edited)}", why, place)
        posture = replace(posture, execution=replace(posture.execution, safe_bins=bins - edited))
    if posture.has_exec and guard.has_exec:
        asks = posture.execution.inline_eval_asks or guard.execution.inline_eval_asks
        posture = replace(
            posture,
            execution=replace(posture.execution, inline_eval_asks=asks),
            elevated=posture.elevated if guard.elevated else Elevated(),
        )
    offered = {*tools.builtin, *tools.external, *filter(posture.uses, _SETTING_TOOLS)}
    lost = {tool for tool in offered if not passed.grants(tool)}
    if not lost:
        return posture
    place = place_of(guard.places, "tools")
    remarks.left_out(f"the tools {quoted(map(entry_text, lost))}", "the guard refuses them", place)
    external = tools.external - lost
    return replace(
        posture,
        tools=Tools(tools.builtin - lost, external, overlapping(external, tools.excluded)),
        execution=Execution() if "exec" in lost else posture.execution,
        browser=Browser() if "browser" in lost else posture.browser,
        delegates=NO_NAMES if "sessions_spawn" in lost else posture.delegates,
        withheld=Names(posture.withheld.listed | (lost & COMPANION_TOOLS.keys())),
    )


def written_tools(posture: Posture, original: Original, remarks: Remarks) -> Tools:
    tools, place = posture.tools, place_of(posture.places, "tools")
    builtin = tools.builtin.intersection(original.target.tools)
    if missing := tools.builtin - builtin:
        why = f"OpenClaw {original.target.name} lacks them"
        remarks.left_out(f"the tools {quoted(missing)}", why, place)

    def sayable(entries: frozenset[str], opening: str, said: Remarks) -> frozenset[str]:
        return original.sayable(
            entries, "tool", lambda names: agent_with(f"{opening} {names}"), place, said, entry_text
        )

    external = sayable(tools.external, "tools", remarks)
    droppable = sayable(tools.excluded, "tools group:plugins\ndrop tools", Remarks())
    for denied in sorted(tools.excluded - droppable):
        wider = {name for name in external if is_free_glob(denied) or entry_covers(name, denied)}
        if wider:
            why = f"a policy cannot exclude `{denied.removeprefix(PLUGIN_PREFIX)}` from them"
            hint = 'name what it needs, as in `tools plugin "NAME", server__tool`'
            remarks.left_out(f"the tools {quoted(map(entry_text, wider))}", why, place, hint)
            external -= wider
    return Tools(builtin, external, overlapping(external, tools.excluded))


def entry_text(entry: str) -> str:
    return "group:plugins" if entry == ANY_EXTERNAL else tool_text(entry)
