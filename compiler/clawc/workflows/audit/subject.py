"""What is audited: a policy, and the installation that should follow it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from clawc.diagnostics.place import Key, Place
from clawc.model.change import Change, widenings
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import State
from clawc.model.patterns.printing import command_text
from clawc.model.places import place_of
from clawc.model.policy import Policy
from clawc.model.risks.risk import Risk
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.reading import read
from clawc.openclaw.read.section import Section
from clawc.proof.verify.risks import RaisedRisks, raised_risks
from clawc.system.state.openclaw_program import OpenClaw
from clawc.system.state.paths import StatePaths
from clawc.workflows.audit.account import Account
from clawc.workflows.audit.environment import Environment
from clawc.workflows.audit.finding import Finding, Outcome, failure
from clawc.workflows.audit.skill_folders import SkillFolders
from clawc.workflows.drift.comparison import drift
from clawc.workflows.formats.results import Comparison


@dataclass(frozen=True)
class Subject:
    policy: Policy
    state: State
    paths: StatePaths
    account: Account
    openclaw: OpenClaw | None

    @cached_property
    def deployed(self) -> Deployment:
        return read(self.state.documents, self.state.release).effective

    @cached_property
    def drift(self) -> Comparison:
        return drift(self.policy, self.state, self.paths)

    @cached_property
    def config(self) -> Section:
        return Section.of(self.state.documents.config, Findings())

    @cached_property
    def environment(self) -> Environment:
        return Environment(self.config, self.paths.state_dir, self.account.home)

    @cached_property
    def skill_folders(self) -> SkillFolders:
        return SkillFolders(
            self.config,
            self.state.release,
            self.paths.state_dir.absolute(),
            self.environment,
            self.account.home,
            self.openclaw.program if self.openclaw else None,
        )

    @cached_property
    def _raised(self) -> dict[str, RaisedRisks]:
        return raised_risks(self.policy.deployment)

    def key(self, agent: str, capability: str, item: str = "") -> Place:
        """Return where the config sets this capability for a deployed agent."""
        place = place_of(self.deployed.agents[agent].places, capability, item)
        return place.for_agent(agent) if isinstance(place, Key) else self.config.key()

    def accepted(self, *risks: Risk) -> Iterator[Finding]:
        """Yield a finding, with its reason, for each of these risks that the policy accepts."""
        for agent, raised in self._raised.items():
            for risk in risks:
                if risk in raised and (accept := self.policy.agents[agent].accepts.get(risk)):
                    data = {"risk": risk.value, "reason": accept.reason}
                    message = f"{risk}: {accept.reason}"
                    yield Finding(Outcome.ACCEPTED, message, accept.span, data=data).of(agent)

    def widenings(self, is_wanted: Callable[[Change], bool]) -> Iterator[Finding]:
        """Yield a failure for each wanted change that `drift` would fail on."""
        for change in filter(is_wanted, widenings(self.drift.changes)):
            layer = f" in the {change.layer} layer" if change.layer else ""
            message = f"{change.direction}{layer}: {change.after} (policy: {change.before})"
            if change.witness:
                message += f", for example `{command_text(change.witness)}`"
            place = change.new_place or self.config.key()
            yield failure(message, place, self.drift.advice[change]).of(*change.agents)
