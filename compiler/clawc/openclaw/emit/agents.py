"""Each agent's entry in the config, with every value written out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

from clawc.model.agent.files import FILE_TOOLS, FileScope
from clawc.model.agent.posture import SELF, Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import JsonObject
from clawc.openclaw.emit.execution import exec_block, exec_keys
from clawc.openclaw.emit.heartbeat import heartbeat_block, heartbeat_keys
from clawc.openclaw.emit.keys import EACH, Merge, OwnedKey, Setting, key, literal, owning
from clawc.openclaw.emit.tools import tool_list_keys, tool_lists
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

T = TypeVar("T")


def per_agent(agents: Mapping[str, Posture], lower: Callable[[Posture], T]) -> dict[str, T]:
    """Return `lower(posture)` by agent, calling it once for each distinct posture.

    `main` comes first, since 2026.7 falls back on the first agent.
    """
    once = cache(lower)  # agents whose own blocks are alike have equal postures, placed apart
    lowered = {id(posture): once(posture) for posture in distinct_postures(agents)}
    order = sorted(agents, key=lambda agent: (agent != "main", agent))
    return {agent: lowered[id(agents[agent])] for agent in order}


def distinct_postures(agents: Mapping[str, Posture]) -> list[Posture]:
    return list({id(posture): posture for posture in agents.values()}.values())


def roster_keys(release: Release) -> Iterator[OwnedKey]:
    if release.shape.keyed_agents:
        yield from owning(key("agents"), "ownership defaults.systemAgent.agentId")
    roster = key("agents.entries" if release.shape.keyed_agents else "agents.list")
    yield OwnedKey(roster, Merge.MEMBERS)
    entry = (*roster, EACH)
    yield from tools_keys((*entry, "tools"), release)
    yield from inherited_keys(entry)
    yield from owning(entry, "default tools.sandbox.tools.allow tools.sandbox.tools.alsoAllow")
    yield from owning(
        (*entry, "sandbox"), "mode workspaceAccess browser.enabled browser.allowHostControl"
    )


def tools_keys(block: KeyPath, release: Release) -> Iterator[OwnedKey]:
    """Yield the owned keys that the global `tools` and each agent's have in common."""
    yield from tool_list_keys(block, release)
    yield from exec_keys((*block, "exec"))
    yield from owning(block, "fs.workspaceOnly elevated")


def inherited_keys(block: KeyPath) -> Iterator[OwnedKey]:
    """Yield the owned keys that `agents.defaults` and each agent have in common."""
    yield from owning(block, "skills subagents.allowAgents subagents.requireAgentId")
    yield from heartbeat_keys((*block, "heartbeat"))


def roster_settings(deployment: Deployment, release: Release) -> Iterator[Setting]:
    distinct: dict[str, JsonObject] = {}

    def shared_entry(posture: Posture) -> JsonObject:
        entry = _entry(posture, release)  # it has no rules, so many postures give the same
        return distinct.setdefault(repr(entry), entry)

    entries = per_agent(deployment.agents, shared_entry)
    if not entries:
        return
    for agent, posture in deployment.agents.items():
        if SELF in posture.delegates.listed:
            delegates = posture.delegates.listed - {SELF} | {agent}
            entries[agent] = {**entries[agent], "subagents": subagents_block(delegates)}
    default = deployment.default_agent
    if not release.shape.keyed_agents:
        listed = [
            {"id": agent, **({"default": True} if agent == default else {}), **entry}
            for agent, entry in entries.items()
        ]
        yield key("agents.list"), listed
        return
    if default is not None:
        yield key("agents.defaults.systemAgent.agentId"), default
    if len(entries) > 1:
        yield key("agents.ownership"), "explicit"
    yield key("agents.entries"), entries


def subagents_block(delegates: Iterable[str]) -> JsonObject:
    # A spawn that names no agent skips the list and starts a copy of the caller.
    return {"allowAgents": sorted(delegates), "requireAgentId": True}


def elevated_block(senders: frozenset[tuple[str, str]]) -> JsonObject:
    if not senders:
        return {"enabled": False}
    allow_from: dict[str, list[str]] = {}
    for channel, sender in sorted(senders):
        allow_from.setdefault(channel, []).append(sender)
    return {"enabled": True, "allowFrom": allow_from}


def _entry(posture: Posture, release: Release) -> JsonObject:
    entry: JsonObject = {"tools": _tools_block(posture, release)}
    if not posture.skills.every:
        entry["skills"] = sorted(map(literal, posture.skills.listed))
    entry["heartbeat"] = heartbeat_block(posture.heartbeat, release.shape)
    entry["sandbox"] = _sandbox_block(posture)
    entry["subagents"] = subagents_block(
        ["*"] if posture.delegates.every else posture.delegates.listed
    )
    return entry


def _tools_block(posture: Posture, release: Release) -> JsonObject:
    lists = tool_lists(posture, release)
    block: JsonObject = {
        "profile": "minimal",
        "alsoAllow": list(lists.allow),
        "deny": list(lists.deny),
        "exec": exec_block(posture.execution),
        "fs": {"workspaceOnly": _stays_in_workspace(posture)},
        "elevated": elevated_block(posture.elevated.senders),
    }
    if posture.sandbox.mode is not SandboxMode.OFF and lists.allow:
        # The sandbox has a gate of its own, which by default drops web, memory and MCP tools.
        block["sandbox"] = {"tools": {"allow": list(lists.allow)}}
    return block


def _stays_in_workspace(posture: Posture) -> bool:
    """Return whether the config can confine the agent's file tools to its workspace.

    OpenClaw has no list of folders, so the guard alone confines an agent that has some.
    """
    has_folders = posture.folders and posture.uses_any(FILE_TOOLS)
    return posture.files is FileScope.WORKSPACE and not has_folders


def _sandbox_block(posture: Posture) -> JsonObject:
    sandbox, browser = posture.sandbox, posture.browser
    if sandbox.mode is SandboxMode.OFF:
        return {"mode": "off"}
    on_host = bool(browser.profiles)
    return {
        "mode": sandbox.mode.value,
        "workspaceAccess": sandbox.workspace.value,
        "browser": {"enabled": browser.enabled and not on_host, "allowHostControl": on_host},
    }
