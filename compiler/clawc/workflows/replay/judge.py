"""The verdicts of one deployment on stored calls, remembered for calls that repeat."""

import json
from collections.abc import Callable
from functools import cache, lru_cache

from clawc.diagnostics.diagnostic import InputError
from clawc.model.agent.execution import HostKind, Verdict
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.guarding import needs_guard
from clawc.model.patterns.matching import Command
from clawc.openclaw.exec_rules.machine import Argv, Machine
from clawc.openclaw.guard_rules.calls import CallJudge
from clawc.openclaw.guard_rules.plain_line import NotPlainError, plain_commands, rough_commands
from clawc.openclaw.read.reading import Reading
from clawc.openclaw.transcript import Json
from clawc.releases.catalog import RELEASES
from clawc.workflows.explain.verdicts import judge_command, loosest_verdict

EXEC = "exec"

_REMEMBERED, _LONGEST_REMEMBERED = 20_000, 1_000
_TEXT_OPTIONS = ("workdir", "host", "node")


class Judge:
    """Judges calls by one deployment. `reading` is its source, if that was not a policy."""

    def __init__(
        self,
        deployment: Deployment,
        machine_of: Callable[[str], Machine],
        reading: Reading | None = None,
    ) -> None:
        self.deployment, self._machine_of, self._reading = deployment, machine_of, reading
        self._tools = cache(self._tool_judge)
        self._remembered = lru_cache(_REMEMBERED)(self._command_verdict)

    def verdict(self, agent: str, tool: str, arguments: Json) -> Verdict | None:
        """Return a call's verdict, or None if clawc cannot tell. An unknown agent is denied."""
        if agent not in self.deployment.agents:
            return Verdict.DENY
        if self.tool_name(agent, tool) != EXEC:
            return self._tools(agent).verdict(tool, arguments).verdict
        if not isinstance(line := arguments.get("command"), str):
            return Verdict.DENY
        options = exec_options(arguments)
        is_short = len(line) + len(options) <= _LONGEST_REMEMBERED
        return (self._remembered if is_short else self._command_verdict)(agent, line, options)

    def tool_name(self, agent: str, typed: str) -> str:
        return self._tools(agent).tool_name(typed) if agent in self.deployment.agents else typed

    def commands(self, agent: str, line: str, workdir: object = None) -> list[Command]:
        """Return the commands of a line, or a guess at those of one that is not plain.

        A command has no `path` if its program is not on this machine, or runs on another.
        """
        try:
            parts = plain_commands(line)
        except NotPlainError:
            parts = rough_commands(line)
        return [self._resolved(agent, argv, workdir) for argv in parts]

    def _resolved(self, agent: str, argv: Argv, workdir: object) -> Command:
        name, machine = argv[0], self._machine_of(agent)
        posture = self.deployment.agents.get(agent)
        if posture and posture.execution.host.kind in (HostKind.NODE, HostKind.SANDBOX):
            return Command(name, None, argv[1:])
        is_relative = "/" in name and not name.startswith(("/", "~"))
        typed = f"{workdir}/{name}" if is_relative and isinstance(workdir, str) else name
        found = machine.locate(typed) if typed.isprintable() else None
        path = (found.shadows or found.real_path) if found else None
        return Command(name, path, argv[1:], machine.home)

    def _tool_judge(self, agent: str) -> CallJudge:
        deployment, reading = self.deployment, self._reading
        return CallJudge(
            deployment.agents[agent],
            RELEASES[deployment.target],
            self._machine_of(agent),
            guarded=bool(reading.guard) if reading else needs_guard(deployment),
        )

    def _command_verdict(self, agent: str, line: str, options: str) -> Verdict | None:
        subject = agent, self.deployment, self._reading, self._machine_of(agent)
        given = json.loads(options or "{}")
        try:
            on_host = judge_command(line, *subject, given).verdict
        except InputError:  # too long to judge
            return None
        loosest = loosest_verdict(on_host, line, *subject, given)
        return on_host if on_host is loosest else None  # it depends on the call's session


def exec_options(arguments: Json) -> str:
    """Return what else decides a command's verdict, as JSON that can be a key, or ""."""
    if len(arguments) == 1:
        return ""
    options: dict[str, object] = {
        name: value for name in _TEXT_OPTIONS if isinstance(value := arguments.get(name), str)
    }
    options |= {name: True for name in ("pty", "elevated") if arguments.get(name)}
    if isinstance(variables := arguments.get("env"), dict) and variables:
        options["env"] = dict.fromkeys(sorted(variables), "")
    return json.dumps(options) if options else ""
