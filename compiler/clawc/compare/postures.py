"""The one order on postures, which every check and every diff stands on."""

from clawc.model.change import Change, widenings, widenings_first
from clawc.model.posture import Posture


def compare(old: Posture, new: Posture, *, hosts_alike: bool = False) -> list[Change]:
    """Every difference in meaning, widenings first.

    To levels and ceilings the gateway and the nodes are alike: they pass `hosts_alike`.
    """
    if old is new:
        return []
    parts = new.changes_by_part(old, hosts_alike=hosts_alike)
    return widenings_first(
        change.placed(old.places, new.places) for changes in parts for change in changes
    )


def is_within(posture: Posture, limit: Posture, *, hosts_alike: bool = False) -> bool:
    """False also where it can't be decided."""
    return not widenings(compare(limit, posture, hosts_alike=hosts_alike))


class Comparer:
    """`compare`, worked once for each pair of posture objects."""

    def __init__(self, *, hosts_alike: bool = False) -> None:
        self._hosts_alike = hosts_alike
        # An entry holds its postures, so that their ids can't be used again.
        self._seen: dict[tuple[int, int], tuple[list[Change], Posture, Posture]] = {}

    def __call__(self, old: Posture, new: Posture) -> list[Change]:
        pair = id(old), id(new)
        if pair not in self._seen:
            self._seen[pair] = compare(old, new, hosts_alike=self._hosts_alike), old, new
        return self._seen[pair][0]
