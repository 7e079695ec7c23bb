"""Compares two postures. Every check and every diff relies on this one order."""

from dataclasses import replace

from clawc.model.agent.execution import ExecMode
from clawc.model.agent.posture import Posture
from clawc.model.change import Change, widenings, widenings_first
from clawc.model.places import place_of


def compare(old: Posture, new: Posture, *, hosts_alike: bool = False) -> list[Change]:
    """Return every difference in meaning between two postures, widenings first.

    With `hosts_alike`, as for levels and ceilings, a move between the gateway and nodes is ignored.
    """
    if old is new:
        return []
    parts = new.changes_by_part(old, hosts_alike=hosts_alike)
    return widenings_first(_placed(change, old, new) for changes in parts for change in changes)


def _placed(change: Change, old: Posture, new: Posture) -> Change:
    """Return the change with the places that set its old and new values.

    Between exec modes that share one `security`, the place is that of the document's `ask`.
    """
    modes = {old.execution.mode, new.execution.mode}
    if change.capability == "exec" and modes.isdisjoint((ExecMode.DENY, ExecMode.FULL)):
        before, after = (place_of(side.places, "exec", "ask") for side in (old, new))
        return replace(change, old_place=before, new_place=after)
    return change.placed(old.places, new.places)


def is_within(posture: Posture, limit: Posture, *, hosts_alike: bool = False) -> bool:
    """Return whether the posture grants nothing beyond the limit. Undecided counts as False."""
    return not widenings(compare(limit, posture, hosts_alike=hosts_alike))


class Comparer:
    """Runs `compare` once for each pair of posture objects, and caches the result."""

    def __init__(self, *, hosts_alike: bool = False) -> None:
        self._hosts_alike = hosts_alike
        # An entry holds its postures, so that their ids can't be used again.
        self._seen: dict[tuple[int, int], tuple[list[Change], Posture, Posture]] = {}

    def __call__(self, old: Posture, new: Posture) -> list[Change]:
        pair = id(old), id(new)
        if pair not in self._seen:
            self._seen[pair] = compare(old, new, hosts_alike=self._hosts_alike), old, new
        return self._seen[pair][0]
