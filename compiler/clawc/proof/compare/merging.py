"""Merges the changes that one edit causes in many agents."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from clawc.diagnostics.place import Key, Place
from clawc.model.change import Change, Direction


def merge_across_agents(found: Iterable[tuple[str, Change]]) -> list[Change]:
    """Merge (agent, change) pairs that come from one edit into one change each.

    A key keeps its placeholder when it stands for several agents.
    """
    edits: dict[Hashable, tuple[Change, dict[str, None]]] = {}
    for agent, change in found:
        edits.setdefault(edit_behind(change), (change, {}))[1][agent] = None
    return [_for_agents(change, sorted(agents)) for change, agents in edits.values()]


def edit_behind(change: Change) -> Hashable:
    """Return what tells one edit from another: the change, and the place that caused it."""
    dropped = change.direction is Direction.TIGHTER and change.item
    cause = (change.old_place if dropped else None) or change.new_place or change.old_place
    what = change.capability, change.item, change.direction, change.before, change.after
    return what, change.witness, cause


def _for_agents(change: Change, agents: list[str]) -> Change:
    def filled(place: Place | None) -> Place | None:
        return place.for_agent(agents[0]) if isinstance(place, Key) and len(agents) == 1 else place

    return replace(
        change,
        agents=tuple(agents),
        old_place=filled(change.old_place),
        new_place=filled(change.new_place),
    )
