"""One difference in meaning between two postures or deployments."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from clawc.diagnostics.place import Place


class Direction(StrEnum):
    SAME = "same"
    TIGHTER = "tighter"
    LOOSER = "looser"
    MIXED = "mixed"
    UNKNOWN = "unknown"

    @property
    def may_widen(self) -> bool:
        return self not in (Direction.SAME, Direction.TIGHTER)


@dataclass(frozen=True, slots=True)
class Change:
    """`capability` and `item` are the keys of `Places`. `before` and `after` are for people.

    One edit that reaches many agents is one change. `agents` is empty when it is gateway-wide.
    `layer` names the document that changed, when it was compared alone.
    """

    capability: str
    direction: Direction
    before: str
    after: str
    item: str = ""
    witness: tuple[str, ...] | None = None
    agents: tuple[str, ...] = ()
    old_place: Place | None = None
    new_place: Place | None = None
    layer: str | None = None


def overall(changes: Iterable[Change]) -> Direction:
    found = {change.direction for change in changes}
    if Direction.UNKNOWN in found:
        return Direction.UNKNOWN
    found.discard(Direction.SAME)
    if len(found) > 1:
        return Direction.MIXED
    return found.pop() if found else Direction.SAME
