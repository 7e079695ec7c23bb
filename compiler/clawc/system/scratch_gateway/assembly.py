"""A scratch installation, its Gateway, its nodes and the scripted model."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from clawc.system.scratch_gateway.gateway import Gateway
from clawc.system.scratch_gateway.installation import Installation, Json, Program
from clawc.system.scratch_gateway.node import Node
from clawc.system.scratch_gateway.scripted_model import ScriptedModel
from clawc.system.scratch_gateway.turn import Answer, Outcome, Turn, take_turn
from clawc.system.scratch_gateway.waiting import ScratchError, wait_for


@contextmanager
def open_scratch_gateway(
    program: Program, env: Mapping[str, str] | None = None
) -> Iterator["ScratchGateway"]:
    """Yield one with nothing running yet. Leaving the block ends its processes and deletes it."""
    with ExitStack() as cleanup:
        # OpenClaw compares real paths, and binds sockets here, so the path must be short too.
        root = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="clawc-"))).resolve()
        yield ScratchGateway(Installation(program, root, env), cleanup)


class ScratchGateway:
    def __init__(self, installation: Installation, cleanup: ExitStack) -> None:
        self.installation = installation
        self.model = ScriptedModel()
        cleanup.callback(self.model.close)
        self.gateway = Gateway(installation, self.model.url)
        cleanup.callback(self.gateway.stop)
        self.nodes: dict[str, Node] = {}
        self._cleanup = cleanup

    def deploy(
        self,
        config: Mapping[str, Any],
        approvals: Json | None = None,
        nodes: Mapping[str, Json] | None = None,
    ) -> None:
        """Put these in force, starting the Gateway and pairing the nodes if need be."""
        self.gateway.set_config(config)
        if not self.gateway.running:
            self.gateway.start()
        self.set_approvals(approvals or {"version": 1})
        for name, document in (nodes or {}).items():
            self.node(name).set_approvals(document)

    def require_variables(self, defaults: Mapping[str, str]) -> None:
        """Define those that are not defined yet. That stops a Gateway, until the next `deploy`."""
        if missing := defaults.keys() - self.installation.env.keys():
            self.installation.env.update({name: defaults[name] for name in missing})
            self.gateway.stop()

    def restart(self) -> None:
        self.gateway.stop()
        self.gateway.start()
        for node in self.nodes.values():
            node.wait_until_paired()

    def node(self, name: str) -> Node:
        """Return the node of that name, starting it on first use."""
        if name not in self.nodes:
            root = Path(tempfile.mkdtemp(prefix="node-", dir=self.installation.root))
            installation = Installation(self.installation.program, root, self.installation.env)
            self.nodes[name] = Node(name, installation, self.gateway)
            self._cleanup.callback(self.remove_node, name)
        return self.nodes[name]

    def remove_node(self, name: str) -> None:
        if node := self.nodes.pop(name, None):
            node.stop()

    def approvals(self) -> Json:
        """Return the approvals document that the running Gateway holds."""
        return dict(self.gateway.rpc.call("exec.approvals.get")["file"])

    def set_approvals(self, document: Json) -> None:
        stored = self.gateway.rpc.call("exec.approvals.get")
        self.gateway.rpc.call("exec.approvals.set", file=document, baseHash=stored["hash"])

    def call_tool(
        self,
        agent: str,
        tool: str | None,
        arguments: Json | None = None,
        *,
        answer: Answer | None = "deny",
        session: str | None = None,
    ) -> Turn:
        """Have the model call a tool, offered or not. The session is a new one unless named."""
        script = self.model.script(tool, arguments)
        new_key = f"agent:{agent}:turn-{script.number}"
        key = self._idle_session(agent, session) if session else new_key
        turn = take_turn(self.gateway, key, script.cue, script, answer)
        if not turn.requests:
            raise ScratchError(f"a message to {agent} never reached the model: {turn.reply}")
        return turn

    def say(self, agent: str, text: str, *, session: str, answer: Answer | None = "deny") -> Turn:
        """Send the operator's own text, such as a slash command."""
        key = self._idle_session(agent, session)
        return take_turn(self.gateway, key, text, self.model.script(), answer)

    def _idle_session(self, agent: str, session: str) -> str:
        """Wait until the session has no active run, and return its key.

        A run outlasts its last event, and a message sent meanwhile is queued as another run.
        """
        key = f"agent:{agent}:{session}"

        def is_idle() -> bool:
            rows = self.gateway.rpc.call("sessions.list", search=key)["sessions"]
            return not any(row["key"] == key and row.get("hasActiveRun") for row in rows)

        wait_for(f"the last turn in {key} to end", is_idle)
        return key

    def offered_tools(self, agent: str, *, session: str | None = None) -> frozenset[str]:
        return self.call_tool(agent, None, session=session).offered

    def run_command(self, agent: str, line: str, *, session: str | None = None) -> Outcome:
        """Have the agent call `exec`, refuse any prompt, and return the outcome."""
        return self.call_tool(agent, "exec", {"command": line}, session=session).outcome

    def scheduled_heartbeats(self) -> dict[str, int]:
        """Return each recurring heartbeat's interval in milliseconds, by agent."""
        rpc = self.gateway.rpc
        if not self.gateway.release.shape.heartbeat_needs_cron:
            agents = rpc.call("status")["heartbeat"]["agents"]
            return {agent["agentId"]: agent["everyMs"] for agent in agents if agent["everyMs"]}
        if not rpc.call("cron.status")["enabled"]:
            return {}
        return {
            job["agentId"]: job["schedule"]["everyMs"]
            for job in rpc.call("cron.list")["jobs"]
            if job["payload"]["kind"] == "heartbeat" and job["enabled"]
        }
