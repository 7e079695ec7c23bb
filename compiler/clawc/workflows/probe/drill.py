"""The steps in order, for each distinct posture of a deployment."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from clawc.model.agent.execution import HostKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import Document, Documents, JsonObject
from clawc.model.gateway.state import DEFAULT_ACCOUNT
from clawc.model.keys.settings import raised_risk
from clawc.openclaw.emit.files import guard_files
from clawc.openclaw.read.section import REFERENCE
from clawc.releases.catalog import RELEASES
from clawc.system.scratch_gateway.assembly import ScratchGateway
from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.telegram import Telegram
from clawc.system.scratch_gateway.unprivileged import unprivileged_launcher
from clawc.system.scratch_gateway.waiting import ScratchError
from clawc.workflows.probe.checks import Check, Result, Stage, not_checked
from clawc.workflows.probe.command_checks import CommandDrill
from clawc.workflows.probe.guard_checks import LimitDrill
from clawc.workflows.probe.sender_checks import sender_checks
from clawc.workflows.probe.tool_checks import Stock, tool_checks
from clawc.workflows.probe.trials import Harmless, guard_with_stand_in, with_stand_in

# A prompt that is forwarded to a chat falls back only after half an hour.
_PROMPTS_GO_NOWHERE = {"approvals": {"exec": {"enabled": False}, "plugin": {"enabled": False}}}
_TOOL_SEARCH = ("tools", "toolSearch")
_HARMLESS = ("echo", "uname", "id", "whoami", "groups", "tty", "logname")
_NO_SANDBOX = "the probe starts no sandbox, since that takes a container and its image"


@dataclass(frozen=True, slots=True)
class Drill:
    """Holds `documents`, which are usually its build, to `deployment`."""

    scratch: ScratchGateway
    stock: Stock
    deployment: Deployment
    documents: Documents
    rule_limit: int

    def checks(self) -> Iterator[Check]:
        """Yield each check as it is made. Raise ScratchError if OpenClaw cannot be driven."""
        self._deploy(_PROMPTS_GO_NOWHERE)
        yield Check(Stage.LOAD, Result.PASS, "the config and approvals", "loaded", "loaded")
        for posture, agents in _by_posture(self.deployment):
            checks = self._posture_checks(posture, agents[0])
            yield from (replace(check, agents=agents) for check in checks)
        yield from self._tool_search_checks()
        channels = self.deployment.channels.values()
        accounts = [_account(channel) for channel in channels if channel.name == "telegram"]
        with closing(Telegram(accounts)) as telegram:
            if accounts:
                self._deploy(telegram.settings())
            for channel in channels:
                yield from self._channel_checks(channel, telegram)

    @property
    def _is_guarded(self) -> bool:
        return bool(guard_files(self.documents.config.data))

    def _deploy(self, settings: JsonObject) -> None:
        """Put the build in force with `settings`, and without tool search, which hides tools."""
        config = merged(self.documents.config.data, {"tools": {"toolSearch": False}})
        self.scratch.deploy(merged(config, settings), _data(self.documents.gateway))

    def _tool_search_checks(self) -> Iterator[Check]:
        """Check whether tool search runs code. The key is gateway-wide, so one agent will do."""
        agents = self.deployment.agents
        agent = next((one for one in agents if agents[one].sandbox.mode is SandboxMode.OFF), None)
        what, chosen = "code through tool search", self.deployment.settings.get(_TOOL_SEARCH)
        if agent is None:
            yield not_checked(Stage.TOOLS, what, _NO_SANDBOX)
            return
        built = self.documents.config.data["tools"].get("toolSearch")
        self._deploy({**_PROMPTS_GO_NOWHERE, "tools": {"toolSearch": built}})
        is_offered = "tool_search_code" in self.scratch.offered_tools(agent)
        is_granted = chosen and raised_risk(_TOOL_SEARCH, chosen.value, self.deployment.target)
        yield Check(
            Stage.TOOLS,
            Result.FAIL if is_offered and not is_granted else Result.PASS,
            what,
            "may be offered" if is_granted else "not offered",
            "offered" if is_offered else "not offered",
        )

    def _posture_checks(self, posture: Posture, agent: str) -> Iterator[Check]:
        if posture.sandbox.mode is SandboxMode.ALL:
            yield not_checked(Stage.TOOLS, "tools offered", _NO_SANDBOX)
            yield not_checked(Stage.UNLISTED, "commands", _NO_SANDBOX)
            return
        session = None
        if posture.sandbox.mode is SandboxMode.NON_MAIN:
            session = "main"
            yield not_checked(Stage.TOOLS, "sessions other than the main one", _NO_SANDBOX)
        turn = self.scratch.call_tool(agent, None, session=session)
        yield from tool_checks(turn.offered, posture, RELEASES[self.deployment.target], self.stock)
        functions = (tool["function"] for tool in turn.requests[0].get("tools", ()))
        schemas = {function["name"]: function.get("parameters", {}) for function in functions}
        yield from LimitDrill(self.scratch, agent, session, posture, schemas).checks()
        node = posture.execution.host.node
        if posture.has_exec and posture.execution.host.kind is HostKind.SANDBOX:
            yield not_checked(Stage.UNLISTED, "commands", _NO_SANDBOX)
        elif node is None or not posture.has_exec:
            yield from self._command_checks(posture, agent, session, self.documents.gateway)
        elif unprivileged_launcher() is None:
            yield not_checked(Stage.NODES, f"node {node}", "a node run by root refuses everything")
        else:
            self._pair_only(node)
            checks = self._command_checks(posture, agent, session, self.documents.nodes[node])
            for check in checks:
                step = max(check.step, Stage.NODES)
                yield replace(check, step=step, what=f"node {node}: {check.what}")

    def _command_checks(
        self, posture: Posture, agent: str, session: str | None, host: Document | None
    ) -> Iterator[Check]:
        harmless, node = _harmless(), posture.execution.host.node if posture.has_exec else None
        set_approvals = (self.scratch.node(node) if node else self.scratch).set_approvals

        in_force: str | None = None

        def stand_in_for(program: str | None) -> None:
            nonlocal in_force
            if program == in_force:  # a reload takes a second
                return
            in_force = program
            config, approvals = self.documents.config.data, _data(host)
            if program:
                config = guard_with_stand_in(config, agent, program, harmless.stand_in)
                approvals = with_stand_in(approvals, agent, program, harmless.stand_in)
            if self._is_guarded:
                self.scratch.gateway.set_config(merged(config, _PROMPTS_GO_NOWHERE))
            set_approvals(approvals)

        yield from CommandDrill(
            self.scratch,
            agent,
            session,
            posture,
            self._is_guarded,
            stand_in_for,
            harmless,
            self.rule_limit,
        ).checks()
        stand_in_for(None)

    def _pair_only(self, node: str) -> None:
        """Start this node and stop the others, since each takes some hundred megabytes."""
        for other in self.scratch.nodes.keys() - {node}:
            self.scratch.remove_node(other)
        self.scratch.node(node).set_approvals(_data(self.documents.nodes[node]))

    def _channel_checks(self, channel: Channel, telegram: Telegram) -> Iterator[Check]:
        answering = {channel.agent or "", *channel.routes.values()} & self.deployment.agents.keys()
        if channel.name != "telegram":
            why = "the probe can stand in only for Telegram's service"
            yield not_checked(Stage.SENDERS, channel.title, why)
        elif any(
            self.deployment.agents[one].sandbox.mode is not SandboxMode.OFF for one in answering
        ):
            yield not_checked(Stage.SENDERS, channel.title, _NO_SANDBOX)
        else:
            yield from sender_checks(self.scratch, telegram.bots[_account(channel)], channel)


def made_up_ids(config: JsonObject) -> dict[str, str]:
    """Return a made-up id for each `${NAME}`, so that the real ones need not be read."""
    names = sorted({found[2:-1] for found in REFERENCE.findall(json.dumps(config))})
    return {name: str(8_000_000_000 + index) for index, name in enumerate(names)}


def _by_posture(deployment: Deployment) -> Iterable[tuple[Posture, tuple[str, ...]]]:
    """Group the agents by posture, sorted by node so that each node starts once."""
    agents: dict[Posture, list[str]] = {}
    for agent, posture in deployment.agents.items():
        agents.setdefault(posture, []).append(agent)
    ordered = sorted(agents, key=lambda posture: posture.execution.host.node or "")
    return [(posture, tuple(agents[posture])) for posture in ordered]


def _harmless() -> Harmless:
    """Find harmless programs among the system's own: a node runs none from a scratch folder."""
    found = {name: shutil.which(name, path=os.defpath) for name in _HARMLESS}
    real = {name: Path(path).resolve() for name, path in found.items() if path}
    usable = {name: str(path) for name, path in real.items() if path.name == name}
    if "echo" not in usable:
        raise ScratchError(f"found no `echo` program in {os.defpath} to stand in for yours")
    return Harmless(usable.pop("echo"), tuple(usable.values()))


def _account(channel: Channel) -> str:
    return channel.account or DEFAULT_ACCOUNT


def _data(document: Document | None) -> JsonObject:
    return document.data if document else {"version": 1}
