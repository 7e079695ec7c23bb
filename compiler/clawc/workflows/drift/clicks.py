"""Joins the allowlist entries that one "Always allow" click adds into one change."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.model.change import Change

_ENTRY = re.compile(r"(.*\.allowlist)\[(\d+)\]")
# A click adds an entry for each program of the line, and then this mark of the whole line.
_MARK = re.compile(r'allow "?=node-command:')
_PROGRAM = re.compile(r'allow .* matching "sha256:|old-grant ')


def with_clicks_joined(changes: Sequence[Change]) -> list[Change]:
    entries = {entry: change for change in changes if (entry := _entry(change))}
    joined: dict[int, Change | None] = {}
    for (agents, file, path, index), mark in entries.items():
        parts: list[Change] = []
        while _MARK.match(mark.after):
            part = entries.get((agents, file, path, index - len(parts) - 1))
            if part is None or not _PROGRAM.match(part.after):
                break
            parts.insert(0, part)
        if parts:
            joined |= dict.fromkeys(map(id, (*parts, mark)))
            joined[id(parts[0])] = replace(parts[0], after="; ".join(one.after for one in parts))
    return [one for change in changes if (one := joined.get(id(change), change))]


def _entry(change: Change) -> tuple[tuple[str, ...], str, str, int] | None:
    """Return the allowlist and the index of the entry that a change adds."""
    place = change.new_place
    if not isinstance(place, Key) or not change.agents:
        return None
    found = _ENTRY.fullmatch(place.for_agent(change.agents[0]).path)
    return (change.agents, place.file, found[1], int(found[2])) if found else None
