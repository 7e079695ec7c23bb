"""An installation's past calls, each with the verdict that it got at the time."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clawc.diagnostics.secrets import KnownSecrets
from clawc.model.agent.execution import ExecMode, Fallback, Verdict
from clawc.model.gateway.state import State
from clawc.openclaw.exec_rules.machine import Machine
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.reading import read
from clawc.openclaw.read.section import Section
from clawc.openclaw.transcript import Call, Outcome
from clawc.system.files.programs import this_machine
from clawc.system.history.store import History
from clawc.system.state.loading import gateway_approvals
from clawc.system.state.paths import StatePaths
from clawc.workflows.audit.environment import Environment
from clawc.workflows.audit.skill_folders import SkillFolders
from clawc.workflows.replay.judge import Judge

DAY_MS = 24 * 3_600_000
ANSWERS = (Outcome.APPROVED, Outcome.DENIED, Outcome.UNANSWERED)

_PROMPTS_KEPT_MS = 30 * DAY_MS


class Past(NamedTuple):
    """A stored call and its verdict then, if known. `is_doubtful`: a prompt may be unrecorded."""

    agent: str
    call: Call
    verdict: Verdict | None
    is_doubtful: bool = False


class Record:
    """An installation and its history.

    Calls count from `start`, in milliseconds since 1970. `reviewed` agents have `exec auto`.
    """

    def __init__(self, state: State, paths: StatePaths, window_ms: int) -> None:
        gateway_approvals(state)  # without them, no past verdict is known
        self.state, self._paths = state, paths
        self._now = int(time.time() * 1000)
        self.start = self._now - window_ms
        self.machine_of = cache(self._machine)
        reading = read(state.documents, state.release)
        self.deployed = Judge(reading.effective, self.machine_of, reading)
        self.reviewed = {
            agent
            for agent, posture in reading.effective.agents.items()
            if posture.execution.mode is ExecMode.AUTO
        }
        self._history = History(paths, state)
        self._configured = paths.config.stat().st_mtime * 1000
        config, home = Section.of(state.documents.config, Findings()), Path.home()
        folder = paths.state_dir.absolute()
        self._workspaces = SkillFolders(
            config, state.release, folder, Environment(config, folder, home), home, None
        ).workspaces
        self._this_machine = this_machine(folder)
        variables = {"env": dict(state.documents.config.variables)}
        self.secrets = [*state.documents.secrets(), *KnownSecrets(variables)]

    def calls(self) -> Iterator[Past]:
        """Yield every stored call. One from before `start` has no verdict."""
        for agent, call in self._history.calls():
            yield self._past(agent, call) if call.at >= self.start else Past(agent, call, None)

    def _past(self, agent: str, call: Call) -> Past:
        if call.outcome in ANSWERS:
            return Past(agent, call, Verdict.ASK)
        if call.outcome is Outcome.REFUSED:
            return Past(agent, call, Verdict.DENY)
        stores_answers = self.state.release.approvals_in_database
        had_no_prompt = stores_answers and call.at > self._now - _PROMPTS_KEPT_MS
        if call.outcome is Outcome.RAN and had_no_prompt and agent not in self.reviewed:
            return Past(agent, call, Verdict.RUN)
        deployed = self.deployed.verdict(agent, call.tool, call.arguments)
        if call.outcome is Outcome.UNKNOWN or deployed is Verdict.REVIEW:
            return Past(agent, call, deployed)
        if deployed is not Verdict.ASK or had_no_prompt:
            return Past(agent, call, Verdict.RUN)
        if stores_answers:
            return Past(agent, call, deployed, is_doubtful=True)
        # This line stores no approval, but a call that had to ask and then ran must have had one.
        fallback = self.deployed.deployment.agents[agent].execution.fallback
        if call.at < self._configured or fallback is not Fallback.DENY:
            return Past(agent, call, deployed, is_doubtful=True)
        return Past(agent, replace(call, outcome=Outcome.APPROVED), deployed)

    def _machine(self, agent: str) -> Machine:
        usual = self._paths.state_dir.absolute() / f"workspace-{agent}"
        return replace(self._this_machine, directory=str(self._workspaces.get(agent) or usual))
