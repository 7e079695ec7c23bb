"""Differences between two readings: in what they permit, and in each safeguard taken alone."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.secrets import may_hold_secret
from clawc.model.agent.execution import ExecMode
from clawc.model.agent.files import FileScope
from clawc.model.agent.heartbeat import without_prompt
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import ANY_EXTERNAL
from clawc.model.change import Change, Direction, grant_change, widenings_first
from clawc.model.gateway.deployment import UNLISTED_AGENT
from clawc.model.gateway.guarding import UNGUARDED
from clawc.openclaw.read.layers import CONFIG_LAYER, GATEWAY_LAYER, GUARD_LAYER, Layer, node_layer
from clawc.openclaw.read.reading import Reading
from clawc.openclaw.read.switches import Switch
from clawc.proof.compare.deployments import compare_deployments
from clawc.proof.compare.merging import merge_across_agents
from clawc.proof.compare.postures import Comparer

_NEW_NODE = Layer("", {}, Posture())
# A layer's change of a capability may show, in the whole, as a change of one of these.
_SHOWS_AS = {
    **dict.fromkeys(("exec", "safe-bins", "fallback", "inline-eval", "env"), ("exec",)),
    "on": ("exec", "elevated"),
    "skill-programs": ("exec",),
    **dict.fromkeys(("ask", "deny"), ("exec", "allow")),
    "allow": ("exec", "ask", "deny", "safe-bins"),
    "files": ("folder",),
    "elevated": ("elevated",),
}
# So may a change of a tool that a setting brings, or of the guard's stand-in for a plugin.
_TOOL_SHOWS_AS = {
    **dict.fromkeys(("exec", "process"), ("exec",)),
    **dict.fromkeys(("sessions_spawn", "sessions_yield", "subagents"), ("delegate",)),
    "browser": ("browser",),
    ANY_EXTERNAL: ("tools",),
}


def compare_readings(old: Reading, new: Reading) -> list[Change]:
    """Return the changes of the whole, and those of a layer that the whole does not show.

    A loosened layer is looser even while the others hold.
    """
    effective = list(_effective_changes(old, new))
    shown = _Shown(effective)
    # A host that could not be read is already unknown, and a new guard can only tighten.
    expected = {GUARD_LAYER, GATEWAY_LAYER, *map(node_layer, old.effective.nodes)}
    alone = [
        change
        for name, layer in new.layers.items()
        if name in old.layers or name not in expected
        for change in _in_layer(name, _layer_changes(old, name, layer), shown)
    ]
    return widenings_first(
        [
            *(_without_secrets(change, old, new) for change in (*effective, *alone)),
            *_in_layer(CONFIG_LAYER, _exec_tool_changes(old, new), shown),
            *_switch_changes(old, new, effective),
        ]
    )


def _effective_changes(old: Reading, new: Reading) -> Iterator[Change]:
    """Yield the changes in what all layers allow together.

    An `unguarded` opening already covers any variable and, under `files anywhere`, any folder, so
    those changes are left out for such agents.
    """
    openings = old.effective.openings | new.effective.openings
    unguarded = {one.agent for one in openings if one.name == UNGUARDED and one.agent}
    roaming = {
        agent
        for side in (old, new)
        for agent, posture in side.effective.agents.items()
        if agent in unguarded and posture.files is FileScope.ANYWHERE
    }
    moot_for = {"env": unguarded, "folder": roaming}
    for change in compare_deployments(old.effective, new.effective):
        moot = moot_for.get(change.capability)
        if not (moot and moot.issuperset(change.agents)):
            yield change


def _without_secrets(change: Change, old: Reading, new: Reading) -> Change:
    if change.witness:
        is_secret = may_hold_secret(" ".join(change.witness), (*old.secrets, *new.secrets))
        return replace(change, witness=None) if is_secret else change
    if change.capability != "heartbeat":
        return change
    return replace(
        change,
        before=without_prompt(change.before, change.old_place),
        after=without_prompt(change.after, change.new_place),
    )


class _Shown:
    """The changes that the comparison of all layers together already shows, by agent."""

    def __init__(self, changes: list[Change]) -> None:
        self._agents: dict[tuple[str, str | None, bool], set[str]] = {}
        for change in changes:
            if change.direction is not Direction.SAME:
                of_any_item = change.capability, None, change.direction.may_widen
                for edit in (self._edit(change), of_any_item):
                    self._agents.setdefault(edit, set()).update(change.agents)

    def covers(self, agent: str, change: Change) -> bool:
        widens = change.direction.may_widen
        related = _SHOWS_AS.get(change.capability, ())
        if change.capability == "tools":
            related = _TOOL_SHOWS_AS.get(change.item, ())
        edits = [self._edit(change), ("agent", agent, widens)]
        edits += [(capability, None, widens) for capability in related]
        return any(agent in self._agents.get(edit, ()) for edit in edits)

    @staticmethod
    def _edit(change: Change) -> tuple[str, str | None, bool]:
        is_rule = change.capability in ("allow", "ask", "deny")
        rule = change.before + change.after if is_rule else ""
        return change.capability, rule or change.item, change.direction.may_widen


def _in_layer(name: str, found: Iterator[tuple[str, Change]], shown: _Shown) -> list[Change]:
    unseen = ((agent, change) for agent, change in found if not shown.covers(agent, change))
    return [replace(change, layer=name) for change in merge_across_agents(unseen)]


def _layer_changes(reading: Reading, name: str, new: Layer) -> Iterator[tuple[str, Change]]:
    old, compare = reading.layers.get(name, _NEW_NODE), Comparer()
    for agent in (*sorted(old.postures.keys() | new.postures.keys()), UNLISTED_AGENT):
        before, after = old.of(agent), new.of(agent)
        whole = reading.effective.agents.get(agent)
        if whole and after.can_prompt and name != GUARD_LAYER:
            before = _as_it_held(before, whole)
        yield from ((agent, change) for change in compare(before, after))


def _as_it_held(layer: Posture, whole: Posture) -> Posture:
    """Return the layer with the exec mode that was really in force.

    OpenClaw takes the higher `ask` of two layers, so a prompt in one overrides a refusal in the
    other.
    """
    if layer.execution.mode is not ExecMode.ALLOWLIST or not whole.can_prompt:
        return layer
    return replace(layer, execution=replace(layer.execution, mode=whole.execution.mode))


def _exec_tool_changes(old: Reading, new: Reading) -> Iterator[tuple[str, Change]]:
    """Yield a change for each agent that gains or loses the `exec` tool.

    It matters even under `deny`: an administrator's `permissionMode` overrides both layers, but
    cannot add the tool.
    """
    for agent in sorted(old.exec_tools.keys() ^ new.exec_tools.keys()):
        change = grant_change("tools", "exec", "exec", gained=agent in new.exec_tools)
        places = old.exec_tools.get(agent), new.exec_tools.get(agent)
        yield agent, replace(change, old_place=places[0], new_place=places[1])


def _switch_changes(old: Reading, new: Reading, effective: list[Change]) -> Iterator[Change]:
    for name in sorted(old.switches.keys() ^ new.switches.keys()):
        opened = name in new.switches
        switch = (new if opened else old).switches[name]
        change = Change(
            switch.capability,
            Direction.LOOSER,
            f"{name} is closed",
            f"{name} is open to the whole gateway",
            name,
            new_place=switch.key,
            layer=CONFIG_LAYER,
        )
        if not any(_accounts_for(shown, switch, opened) for shown in effective):
            yield change if opened else change.swapped()


def _accounts_for(shown: Change, switch: Switch, opened: bool) -> bool:
    if shown.direction is Direction.SAME:
        # Declaring a node grants nothing, and is what opens the nodes' shell.
        return shown.capability == switch.capability == "node"
    related = shown.capability == switch.capability or switch.key in (
        shown.old_place,
        shown.new_place,
    )
    return related and shown.direction.may_widen == opened
