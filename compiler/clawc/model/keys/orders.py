"""Which of two values of a watched key is the looser one. None stands for an absent key."""

import json
from collections.abc import Callable
from typing import Any

from clawc.model.change import Direction

# Called only with two values that differ, the old one first.
Order = Callable[[Any, Any], Direction]


def unordered(before: Any, after: Any) -> Direction:
    return Direction.UNKNOWN


def granting(before: Any, after: Any) -> Direction:
    """Compare values of a key that grants something when set, such as a program to run.

    Two different values cannot be ranked.
    """
    if before is None or after is None:
        return Direction.of(gains=before is None, loses=after is None)
    return Direction.UNKNOWN


def detailing(before: Any, after: Any) -> Direction:
    """Compare values of a key that is a detail of something else, such as a program's arguments.

    Removing the detail alone is unknown. The comparison of settings makes it tighter when the whole
    thing is removed.
    """
    return Direction.LOOSER if before is None else Direction.UNKNOWN


def limiting(before: Any, after: Any) -> Direction:
    """Compare values of a key that limits something when set. Two values cannot be ranked."""
    return granting(after, before)


def ladder(*tightest_first: Any) -> Order:
    """Return the order of these values. Those in one tuple are as tight as each other."""
    ranks = {
        json.dumps(value): rank
        for rank, rung in enumerate(tightest_first)
        for value in (rung if isinstance(rung, tuple) else (rung,))
    }
    return lambda *values: at_most(*(ranks.get(json.dumps(value)) for value in values))


def by_parts(*each: Order) -> Order:
    """Return the order of tuples whose parts each have one of these orders."""

    def order(before: Any, after: Any) -> Direction:
        found = {one(old, new) for one, old, new in zip(each, before, after, strict=True)}
        if Direction.UNKNOWN in found:
            return Direction.UNKNOWN
        return Direction.of(gains=Direction.LOOSER in found, loses=Direction.TIGHTER in found)

    return order


def at_most(before: Any, after: Any) -> Direction:
    """Compare two numeric limits. The higher one is looser."""
    if {type(before), type(after)} <= {int, float}:
        return Direction.of(gains=after > before, loses=after < before)
    return Direction.UNKNOWN


def at_least(before: Any, after: Any) -> Direction:
    """Compare two numeric minimums. The lower one is looser."""
    return at_most(after, before)


def grant_list(before: Any, after: Any) -> Direction:
    """Compare two lists in which each member grants something."""
    old, new = _members(before), _members(after)
    if old is None or new is None:
        return Direction.UNKNOWN
    return Direction.of(gains=bool(new - old), loses=bool(old - new))


def denial_list(before: Any, after: Any) -> Direction:
    """Compare two lists in which each member takes something away."""
    return grant_list(after, before)


def allow_list(before: Any, after: Any) -> Direction:
    """Compare two allowlists, where no list or a `*` grants everything.

    OpenClaw takes an empty list for everything under some keys, and for nothing under others.
    """
    if None in (_members(before), _members(after)):
        return Direction.UNKNOWN
    if [] in (before, after):
        is_sure = None in (before, after)
        return limiting(before, after) if is_sure else Direction.UNKNOWN
    every = [one is None or '"*"' in (_members(one) or ()) for one in (before, after)]
    if any(every):
        return Direction.of(gains=not every[0], loses=not every[1])
    return grant_list(before, after)


def _members(value: Any) -> set[str] | None:
    if not isinstance(value, list | None):
        return None
    return {json.dumps(member, sort_keys=True) for member in value or ()}
