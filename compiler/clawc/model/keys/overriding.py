"""Where a more specific block of keys may replace a general one, instead of adding to it.

OpenClaw merges some such blocks key by key and takes others whole, differently for each channel
and release. So this says only which keys may affect each other.
"""

import re
from typing import NamedTuple

from clawc.model.keys.table import ROSTER, holders_of
from clawc.releases.channels import KeyPath

_NUMERIC_ID = re.compile(r"-?\d+")
_SUBAGENT_TOOLS = ("tools", "subagents", "tools", "allow")


class Block(NamedTuple):
    """The keys below `path`, which may replace other blocks of their `family`."""

    family: KeyPath
    path: KeyPath

    def may_replace(self, other: "Block") -> bool:
        """Return whether two blocks of one family may apply to the same call."""
        for at, names in enumerate(zip(self.path, other.path, strict=False)):
            if names[0] != names[1]:
                holder = self.path[:at]
                if holder == ROSTER or holder[2:] == ("accounts",):
                    return holder != ROSTER and "default" in names
                return not all(map(_NUMERIC_ID.fullmatch, names))
        return self != other


def block_of(path: KeyPath) -> Block | None:
    """Return the block that a key lies in, or None if the key always stands by itself."""
    if path[:2] == ("commands", "allowFrom"):
        return Block(path[:2], path)
    start = 3 if path[:2] == ROSTER else 0
    if path[start : start + 2] == ("tools", "byProvider") and len(path) > start + 2:
        provider = path[start + 2].partition("/")[0].strip().lower()
        return Block(("byProvider", provider), path[: start + 3])
    holders = holders_of(path) if path[0] == "channels" else []
    if not holders:
        return None
    holder = holders[-1]
    name = path[len(holder)]
    if len(holder) == 2 or holder[2:-1] == ("accounts",):
        return Block((*path[:2], name), (*holder, name))
    return Block(path[:2], (*holder, name) if name == "toolsBySender" else holder)


def lifts_a_built_in_limit(path: KeyPath, line: str) -> bool:
    """Return whether this allowlist also grants: a subagent gets a tool that it is else denied."""
    return (path, line) == (_SUBAGENT_TOOLS, "2026.7")
