"""Which agents an agent may spawn, and which may message each other."""

from fnmatch import fnmatchcase

from clawc.diagnostics.place import AGENT_PLACEHOLDER
from clawc.model.agent.posture import SELF
from clawc.model.gateway.documents import JsonObject
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.openclaw.read.roster import agent_id
from clawc.openclaw.read.scope import Gateway, Scope
from clawc.openclaw.read.section import holder

_VISIBILITIES = ("all", "agent", "tree", "self")


def with_self_unnamed(entry: JsonObject, agent: str) -> JsonObject:
    """Return the entry with a placeholder for the agent's own id among its delegates.

    Agents that may each spawn themselves then have equal entries.
    """
    subagents = entry.get("subagents")
    allowed = subagents.get("allowAgents") if isinstance(subagents, dict) else None
    if not isinstance(allowed, list) or agent not in allowed:
        return entry
    unnamed = [AGENT_PLACEHOLDER if name == agent else name for name in allowed]
    return entry | {"subagents": entry["subagents"] | {"allowAgents": unnamed}}


def read_delegates(scope: Scope, *, offered: bool) -> Names:
    own, inherited = scope.layers("subagents")
    listing = holder("allowAgents", own, inherited)
    scope.places["delegate", ""] = listing.key("allowAgents")
    if not offered:
        return NO_NAMES
    allowed = listing.words("allowAgents")
    if allowed is None:
        return Names(frozenset({SELF}))
    if "*" in allowed:
        return EVERY_NAME
    named = {agent_id(name) for name in allowed if name != AGENT_PLACEHOLDER}
    delegates = {agent for agent in named if agent in scope.gateway.roster.agents}
    if SELF in delegates:
        reason = f"an agent named `{SELF}` cannot be told apart from `delegate self`"
        listing.findings.unknown(reason, listing.key("allowAgents"))
    # A spawn that names no agent is the caller's own, and skips the list.
    must_name = holder("requireAgentId", own, inherited).flag("requireAgentId", False, loose=False)
    if AGENT_PLACEHOLDER in allowed or not must_name:
        delegates.add(SELF)
    return Names(frozenset(delegates))


def session_visibility(gateway: Gateway) -> str:
    section = gateway.config["tools.sessions"]
    return section.choice("visibility", _VISIBILITIES, gateway.defaults.session_visibility)


def read_talk(gateway: Gateway) -> Names:
    if not gateway.is_on("tools.agentToAgent.enabled") or session_visibility(gateway) != "all":
        return NO_NAMES
    allowed = gateway.config["tools.agentToAgent"].words("allow")
    if not allowed or "*" in allowed:
        return EVERY_NAME
    agents = gateway.roster.agents
    members = {name for name in allowed if name in agents}
    for pattern in allowed:
        if "*" in pattern:
            members.update(agent for agent in agents if fnmatchcase(agent, pattern.lower()))
    return Names(frozenset(members))
