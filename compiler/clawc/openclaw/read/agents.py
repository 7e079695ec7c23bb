"""One agent's posture, worked out once for all the agents that have the same settings."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, replace

from clawc.diagnostics.place import Key
from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.posture import COMPANION_TOOLS, Posture
from clawc.model.gateway.deployment import Opening
from clawc.model.gateway.documents import JsonObject
from clawc.model.names import Names
from clawc.openclaw.read import execution
from clawc.openclaw.read.approvals import Approvals, HostPolicy
from clawc.openclaw.read.browser import read_browser
from clawc.openclaw.read.delegation import read_delegates, with_self_unnamed
from clawc.openclaw.read.elevated import read_elevated
from clawc.openclaw.read.execution import ConfigPolicy
from clawc.openclaw.read.exposures import other_runtime
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.heartbeat import beating_agents, read_heartbeat
from clawc.openclaw.read.sandbox import read_sandbox
from clawc.openclaw.read.scope import Gateway, Scope
from clawc.openclaw.read.section import Section
from clawc.openclaw.read.skills import read_skills
from clawc.openclaw.read.tools import granting_key, read_file_scope, read_tools, update_only_key
from clawc.releases.tool_table import names

UNLISTED = "*"
UPDATE_ONLY = "gateway-update"
# The keys of an agent's entry that bear on its posture or its runtime.
_READ = names("tools skills sandbox heartbeat subagents runtime model models modelPolicy")


@dataclass(frozen=True, slots=True, eq=False)
class Configured:
    """What the config alone says of an agent. `posture.execution` is as under wide-open hosts."""

    scope: Scope
    policy: ConfigPolicy
    posture: Posture
    exec_tool: Key | None
    other_runtime: Key | None
    update_only: Key | None


class AgentReader:
    """Reads agents' postures. UNLISTED stands for one added by hand, with no settings."""

    def __init__(
        self, gateway: Gateway, approvals: Approvals, nodes: Mapping[str, Approvals | None]
    ) -> None:
        self._gateway, self._approvals, self._nodes = gateway, approvals, nodes
        self._beating = beating_agents(gateway)
        self._configured: dict[tuple[bytes, bool], Configured] = {}
        self._effective: dict[tuple[object, ...], tuple[Posture, Findings]] = {}

    def configured(self, agent: str) -> Configured:
        entry = self._gateway.roster.agents.get(agent, {})
        settings = {name: value for name, value in entry.items() if name in _READ}
        settings = with_self_unnamed(settings, agent)
        scheduled = self._beating.unlisted or agent in self._beating.agents
        fingerprint = pickle.dumps(settings), scheduled
        if fingerprint not in self._configured:
            self._configured[fingerprint] = self._read(settings, scheduled)
        return self._configured[fingerprint]

    def effective(self, agent: str, configured: Configured) -> Posture:
        hosts = self._hosts(agent, configured.policy)
        fingerprint = configured, *hosts
        if fingerprint not in self._effective:
            self._effective[fingerprint] = self._fold(configured, hosts)
        posture, findings = self._effective[fingerprint]
        if agent == UNLISTED:
            # The gateway's gate is open to it as soon as any agent is elevated, but lifts nothing.
            return posture if configured.exec_tool else replace(posture, elevated=Elevated())
        self._gateway.config.findings.adopt(configured.scope.entry.findings, agent)
        self._gateway.config.findings.adopt(findings, agent)
        if key := configured.update_only:  # `tools gateway` also reads the config
            effect = "the `gateway` tool can update OpenClaw when an owner asks"
            opening = Opening(UPDATE_ONLY, agent, effect, key.for_agent(agent))
            self._gateway.config.findings.openings[opening] = None
            tools = replace(posture.tools, builtin=posture.tools.builtin - {"gateway"})
            posture = replace(posture, tools=tools)
        return posture.as_agent(agent)

    def _read(self, settings: JsonObject, scheduled: bool) -> Configured:
        place = self._gateway.roster.entry
        scope = Scope(self._gateway, Section(settings, place.file, place.path, Findings()))
        sandbox = read_sandbox(scope)
        heartbeat = read_heartbeat(scope, scheduled=scheduled)
        tools = read_tools(scope, sandbox.mode, beats=heartbeat.enabled)
        elevated = read_elevated(scope)
        policy = execution.read_config_policy(scope, sandbox.mode, elevated=bool(elevated))
        posture = Posture(
            execution=execution.folded(policy, (), scope.places),
            sandbox=sandbox,
            tools=replace(
                tools, builtin=tools.builtin.difference(self._gateway.release.setting_tools)
            ),
            files=read_file_scope(scope),
            skills=read_skills(scope),
            browser=read_browser(scope, sandbox.mode, offered="browser" in tools.builtin),
            heartbeat=heartbeat,
            elevated=elevated,
            delegates=read_delegates(scope, offered="sessions_spawn" in tools.builtin),
            withheld=Names(
                frozenset(
                    tool
                    for tool, main in COMPANION_TOOLS.items()
                    if main in tools.builtin and tool not in tools.builtin
                )
            ),
            places=scope.places,
        )
        exec_tool = granting_key(scope, "exec") if "exec" in tools.builtin else None
        update_only = update_only_key(scope) if "gateway" in tools.builtin else None
        return Configured(scope, policy, posture, exec_tool, other_runtime(scope), update_only)

    def _hosts(self, agent: str, policy: ConfigPolicy) -> tuple[HostPolicy, ...]:
        """Return the approvals that limit an agent: the gateway's, and its node's if any."""
        gateway = self._approvals.of(agent)
        if policy.host.kind is not HostKind.NODE:
            return (gateway,)
        name = policy.host.node
        if name is None and len(self._nodes) == 1:
            (name,) = self._nodes
        node = self._nodes.get(name) if name else None
        return (gateway,) if node is None else (gateway, node.of(agent))

    def _fold(
        self, configured: Configured, hosts: tuple[HostPolicy, ...]
    ) -> tuple[Posture, Findings]:
        policy, findings = configured.policy, Findings()
        places = dict(configured.scope.places)
        if configured.exec_tool:
            folded = execution.folded(policy, hosts, places)
        else:
            folded = Execution(host=policy.host)
            places["exec", ""] = configured.scope.entry.key("tools")
        is_unread = policy.host.kind is HostKind.NODE and len(hosts) == 1
        if is_unread and folded.mode is not ExecMode.DENY:
            folded = replace(folded, rules=())
            reason = "the approvals of the node that runs its commands were not read"
            findings.unknown(reason, places["on", ""])
        posture = replace(configured.posture, execution=folded, places=places)
        return posture.with_plainest_host(), findings
