"""Keeps each agent's memory and credentials in place, and apart, when the roster changes.

One agent, the owner, has the default workspace, and the rest have one named for them. Who the owner
is depends on the number of agents and on the roster's shape.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.openclaw.read.roster import MAIN_AGENT
from clawc.proof.merge.blocks import put
from clawc.proof.merge.roster import ENTRIES, LIST, agents_of

_DEFAULTS = ("agents", "defaults")
_WORKSPACE = (*_DEFAULTS, "workspace")


@dataclass(frozen=True, slots=True)
class StateFolders:
    """The Gateway's state directory, and its workspace when none is configured.

    `can_move` says that the caller is on that machine, and will move the workspaces it is told to.
    """

    state: str = "~/.openclaw"
    workspace: str = "~/.openclaw/workspace"
    can_move: bool = False


class Move(NamedTuple):
    agent: str
    old: str
    new: str


def pin_workspaces(base: JsonObject, merged: JsonObject, folders: StateFolders) -> dict[str, str]:
    """Write down in `merged` each workspace that would move or be nested, and return them."""
    before, after = agents_of(base) or {MAIN_AGENT: {}}, agents_of(merged)
    owners = _owner(base, before), _owner(merged, after)
    old, new = _lead(base, before), _lead(merged, after)
    shared = _shared(base)
    pins = {}
    if (old != new or owners[0] != owners[1]) and old is not None and old in after:
        pins[old] = _text(value_at(base, _WORKSPACE)) or folders.workspace
    if owners[0] != owners[1] and owners[0] is not None and owners[0] in after:
        _pin_stores(merged, owners[0], owners[1])
    # The new lead would otherwise move, or move in with the old one.
    if old != new and new is not None and (new in before or pins):
        pins[new] = f"{shared}/{new}" if shared else f"{folders.state}/workspace-{new}"
    if shared:
        # OpenClaw would put a new agent's workspace inside the default one.
        added = (agent for agent in after if agent not in before)
        pins |= {agent: f"{shared}-{agent}" for agent in added if agent != new or agent in pins}
    pins = {agent: pin for agent, pin in pins.items() if not _text(after[agent].get("workspace"))}
    _write_down(merged, pins)
    return pins


def unnest_workspaces(merged: JsonObject, reaching: Collection[str]) -> list[Move]:
    """Take each workspace `PARENT/ID` out of the workspace PARENT of one of the `reaching` agents.

    This edits `merged`. The caller has to move the folders.
    """
    agents, shared = agents_of(merged), _shared(merged)
    owner = _lead(merged, agents)
    workspaces = {
        agent: _text(entry.get("workspace")).rstrip("/")
        or (shared and (shared if agent == owner else f"{shared}/{agent}"))
        for agent, entry in agents.items()
    }
    parents = {workspaces[agent] for agent in reaching} - {""}
    moves = [
        Move(agent, workspace, f"{parent}-{agent}")
        for agent, workspace in workspaces.items()
        for parent, _, name in [workspace.rpartition("/")]
        if name == agent and parent in parents and "${" not in parent
    ]
    _write_down(merged, {move.agent: move.new for move in moves})
    return moves


def _shared(config: JsonObject) -> str:
    return _text(value_at(config, _WORKSPACE)).rstrip("/")


def _write_down(config: JsonObject, workspaces: dict[str, str]) -> None:
    listed = {entry["id"]: entry for entry in value_at(config, LIST) or ()}
    for agent, workspace in workspaces.items():
        (listed or value_at(config, ENTRIES))[agent]["workspace"] = workspace


def _lead(config: JsonObject, agents: dict[str, JsonObject]) -> str | None:
    """Return the agent whose chats run in the default workspace, also when nobody owns that."""
    named = _text(value_at(config, (*_DEFAULTS, "systemAgent", "agentId")))
    return _owner(config, agents) or (named if named in agents else None)


def _owner(config: JsonObject, agents: dict[str, JsonObject]) -> str | None:
    marked = [agent for agent, entry in agents.items() if entry.get("default")]
    if marked and value_at(config, ("agents", "ownership")) != "explicit":
        return marked[0]
    return next(iter(agents)) if len(agents) == 1 or value_at(config, LIST) else None


def _pin_stores(merged: JsonObject, old: str, new: str | None) -> None:
    """Keep inherited credentials and a shared session store with the old default agent.

    With keyed agents, OpenClaw would move both to the new default, or to `main` if there is none.
    """
    if value_at(merged, ENTRIES) is None or old == (new or MAIN_AGENT):
        return
    store = _text(value_at(merged, ("session", "store")))
    is_shared = bool(store) and "{agentId}" not in store
    for role in ("authInheritance", "sessionStore") if is_shared else ("authInheritance",):
        path = (*_DEFAULTS, role, "agentId")
        put(merged, path, value_at(merged, path) or old)


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
