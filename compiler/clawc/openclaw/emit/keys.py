"""Config keys: how an emitter declares those that it owns, and builds a config out of them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from clawc.model.gateway.documents import JsonObject
from clawc.model.wording import REFERENCE
from clawc.releases.channels import KeyPath

Setting = tuple[KeyPath, Any]


# In a path: each agent of the build. The members of `agents.list` go by their `id`.
EACH = "*"


class Merge(StrEnum):
    """How an owned key meets the same key of an existing config."""

    REPLACE = "replace"  # the build's value; the key goes if the build has none
    SET = "set"  # the build's value if it has one, else the base's
    COMMANDERS = "commanders"  # as SET, but without the `*` in the base's list
    DEFAULT = "default"  # the base's value if it has one, else the build's
    CLOSED = "closed"  # the build's value, unless the base's is no looser
    DENIALS = "denials"  # the build's list, then the base's entries that are not in `ours`
    MEMBERS = "members"  # exactly the build's members, each keeping its keys that are not owned
    ROOMS = "rooms"  # the rooms that the build admits, each keeping its keys that are not in `ours`
    ROUTES = "routes"  # the build's bindings, and the base's finer ones that no route replaces


class OwnedKey(NamedTuple):
    """A config key that an emitter controls.

    `ours` are the denials that an earlier build may have left, which must not outlive it. In a path
    that `is_literal`, `*` is a name like any other.
    """

    path: KeyPath
    merge: Merge = Merge.REPLACE
    ours: frozenset[str] = frozenset()
    is_literal: bool = False


def key(dotted: str) -> KeyPath:
    return tuple(dotted.split("."))


def owning(parent: KeyPath, dotted: str, merge: Merge = Merge.REPLACE) -> list[OwnedKey]:
    """Return an owned key below `parent` for each dotted name in the text."""
    return [OwnedKey((*parent, *key(name)), merge) for name in dotted.split()]


def nest(settings: Iterable[Setting]) -> JsonObject:
    """Return one object, with its keys in the order that they first came."""
    root: JsonObject = {}
    for (*parents, last), value in settings:
        block = root
        for parent in parents:
            block = block.setdefault(parent, {})
        block[last] = value
    return root


def literal(text: str) -> str:
    """Return the text escaped so that OpenClaw puts no environment variable into it."""
    return REFERENCE.sub(r"$\g<0>", text)


def has_reference(text: str) -> bool:
    return REFERENCE.search(text) is not None
