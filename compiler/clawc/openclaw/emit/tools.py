"""The allow and deny lists that leave an agent exactly its tools."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from clawc.model.agent.execution import ExecMode
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import ANY_EXTERNAL, PLUGIN_PREFIX, Tools
from clawc.openclaw.emit.keys import Merge, OwnedKey, owning
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

# Matches no tool. Codex keeps its own shell under a profile, and drops it if a wildcard is denied.
NO_NATIVE_TOOLS = "clawc-no-native-tools*"
# MCP tools count as a plugin's. Unlike "*", this admits no built-in tool that a later release adds.
_EVERY_PLUGIN = "group:plugins"


class ToolLists(NamedTuple):
    """An agent's allow and deny lists, in the line's spelling. `builtin` uses the newest's."""

    builtin: frozenset[str]
    allow: tuple[str, ...]
    deny: tuple[str, ...]


def tool_list_keys(block: KeyPath, release: Release) -> list[OwnedKey]:
    ours = frozenset({*spelt(routine_denials(release), release), NO_NATIVE_TOOLS})
    denials = OwnedKey((*block, "deny"), Merge.DENIALS, ours)
    return [*owning(block, "profile allow alsoAllow"), denials]


def tool_lists(posture: Posture, release: Release) -> ToolLists:
    settings = {
        "exec": posture.execution.mode is not ExecMode.DENY,
        "browser": posture.browser.enabled,
        "delegate": bool(posture.delegates),
    }
    brought = frozenset(
        tool for tool, setting in release.setting_tools.items() if settings[setting]
    )
    return _tool_lists(posture.tools, brought - posture.withheld.listed, release.name)


def global_denials(lists: Iterable[ToolLists], release: Release) -> list[str]:
    """Return the tools to deny for all agents: only those that none of them has."""
    unused = release.unasked_tools.difference({"session_status"}, *(x.builtin for x in lists))
    return [*spelt(unused, release), NO_NATIVE_TOOLS]


def routine_denials(release: Release) -> frozenset[str]:
    """Return the tools that clawc denies whenever a policy does not grant them."""
    return release.unasked_tools.union(release.setting_tools, release.implied_tools.values())


def spelt(tools: Iterable[str], release: Release) -> list[str]:
    return sorted(release.tools[tool] for tool in tools)


@lru_cache(maxsize=1024)
def _tool_lists(tools: Tools, brought: frozenset[str], target: str) -> ToolLists:
    release = RELEASES[target]
    builtin = (tools.builtin | brought).intersection(release.tools)
    external = _entries(tools.external)
    bundled = (
        provided
        for plugin, provided in release.plugin_tools.items()
        if plugin in external or _EVERY_PLUGIN in external
    )
    ungranted = routine_denials(release).union(*bundled) - builtin
    # A merge takes the marker for the end of clawc's own denials, and keeps only what follows.
    excluded = [*_entries(tools.excluded), NO_NATIVE_TOOLS] if tools.excluded else []
    return ToolLists(
        builtin,
        allow=(*spelt(builtin, release), *external),
        deny=(*spelt(ungranted, release), *excluded),
    )


def _entries(external: frozenset[str]) -> list[str]:
    """Return the allow-list entries for plugin and MCP tools. A plugin's id means all its tools."""
    if ANY_EXTERNAL in external:
        return [_EVERY_PLUGIN]
    return sorted(entry.removeprefix(PLUGIN_PREFIX) for entry in external)
