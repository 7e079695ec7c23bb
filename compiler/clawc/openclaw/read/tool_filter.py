"""OpenClaw's tool policy is a row of filters, and a tool must pass every one.

Built-in tools are known, so they are tried one by one. Plugin and MCP tools are not, so their
lists are intersected as patterns, and an overlap that cannot be ruled out is kept.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from clawc.model.agent.tools import (
    ANY_EXTERNAL,
    EVERY_MCP_SERVER,
    PLUGIN_PREFIX,
    Tools,
    covering,
    entry_covers,
    is_free_glob,
    overlapping,
)
from clawc.releases.release import Release

_EVERY_PLUGIN = "group:plugins"
_MCP_SEPARATOR = "__"
# Denied only because any wildcard there turns off Codex's own shell.
_NO_TOOL = "clawc-no-native-tools*"


class Filter(NamedTuple):
    """One allow list and deny list of tools. An empty `allow` admits everything."""

    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def passing(release: Release, filters: tuple[Filter, ...]) -> Tools:
    """Return the tools that pass all the filters, including those that settings bring."""
    builtin, external = frozenset(release.tools), frozenset({ANY_EXTERNAL})
    denied: frozenset[str] = frozenset()
    for step in filters:
        if step.allow:
            allowed = builtin_tools(release, step.allow)
            builtin &= allowed | {"apply_patch"} if "write" in allowed else allowed
            external = _intersection(external, _external(release, step.allow))
        builtin -= builtin_tools(release, step.deny)
        denied |= _external(release, step.deny) - {_NO_TOOL}
    kept = _widest(entry for entry in external if not covering(denied, entry))
    return Tools(builtin, kept, _widest(overlapping(kept, denied)))


def builtin_tools(release: Release, entries: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_builtin_of(release, entry.lower()) for entry in entries))


def is_unknown_group(release: Release, entry: str) -> bool:
    name = entry.lower()
    return name.startswith("group:") and name != _EVERY_PLUGIN and name not in release.groups


@lru_cache(maxsize=4096)
def _builtin_of(release: Release, entry: str) -> frozenset[str]:
    admits = release.defaults.admits
    if entry == _EVERY_PLUGIN:
        return frozenset().union(*admits.values()) - {"show_widget"}
    if entry in release.aliases:
        return frozenset({release.aliases[entry]})
    named = frozenset(tool for tool, spelt in release.tools.items() if entry_covers(entry, spelt))
    grouped = release.groups.get(entry, frozenset()) - release.defaults.ungrouped
    return named | grouped | admits.get(entry, frozenset())


def _external(release: Release, entries: Iterable[str]) -> frozenset[str]:
    found = set()
    for entry in map(str.lower, entries):
        if entry in (ANY_EXTERNAL, _EVERY_PLUGIN):
            found.add(ANY_EXTERNAL)
        elif "*" in entry or _MCP_SEPARATOR in entry:
            found.add(entry)
        elif not (entry in release.tools or entry in release.aliases or entry.startswith("group:")):
            found.add(PLUGIN_PREFIX + entry)
    return frozenset(found)


def _intersection(ours: frozenset[str], theirs: frozenset[str]) -> frozenset[str]:
    certain = {entry for entry in ours if covering(theirs, entry)}
    certain |= {entry for entry in theirs if covering(ours, entry)}
    vague = [entry for entry in ours - certain if _is_vague(entry)]
    return frozenset(certain | {entry for entry in theirs if vague and _is_vague(entry)})


def _is_vague(entry: str) -> bool:
    """Return whether clawc cannot tell which tools the entry names.

    A plain name may be a plugin or one of its tools, and an odd glob may match anything.
    """
    if entry.startswith(PLUGIN_PREFIX):
        return entry != EVERY_MCP_SERVER
    return entry == ANY_EXTERNAL or is_free_glob(entry)


def _widest(entries: Iterable[str]) -> frozenset[str]:
    found = frozenset(entries)
    return frozenset(
        entry
        for entry in found
        if all(entry_covers(entry, wider) for wider in covering(found, entry))
    )
