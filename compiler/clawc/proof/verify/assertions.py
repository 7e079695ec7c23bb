"""Holds each agent to the policy's `assert` statements."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.model.gateway.deployment import Deployment
from clawc.model.patterns.programs import name_glob, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Agent, CommandAssertion, Policy, ToolAssertion
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.risks.rule_contents import has_choice
from clawc.model.risks.subject import Subject
from clawc.model.risks.written import with_workspaces, written_folders
from clawc.proof.verify.command_claims import has_open_name, judge_commands, way_round_found
from clawc.proof.verify.delegation import reachable
from clawc.proof.verify.findings import Finding, gathered
from clawc.proof.verify.forbids import with_every_link
from clawc.proof.verify.gateway_forbids import SCRIPTED_JOB, lifting_every_limit, settings_against
from clawc.proof.verify.indirect_runs import related_commands
from clawc.proof.verify.rule_index import RuleIndex
from clawc.proof.verify.tool_claims import judge_tools
from clawc.proof.verify.ways_round import hosts_taken_over, way_round
from clawc.releases.catalog import RELEASES

# Only the kept config may show these, so an `accept` has to be taken at its word.
_UNSEEN_WAYS = (Risk.OTHER_RUNTIME, Risk.WRITABLE_PROGRAM)
_RULE_FIELDS = ("rules", "ask_rules", "deny_rules")
_VOUCHED = "vouched"
_GIVE_UP_ONE = "remove the marked line and what needs it, or the assertion"


def check_assertions(policy: Policy) -> list[Diagnostic]:
    judged = (*_about_tools(policy), *_CommandAssertions(_with_workspaces(policy)).findings())
    # One finding for each agent and assertion, of which a doubt about the runtime comes first.
    unseen = {(agent.id, found.place): (agent, found) for agent, found in _out_of_sight(policy)}
    rest = (one for one in judged if (one[0].id, one[1].place) not in unseen)
    return gathered(policy, [*unseen.values(), *rest])


def _out_of_sight(policy: Policy) -> Iterator[Finding]:
    """Yield each assertion about an agent that may have tools which the policy does not grant."""
    elsewhere = [one for one in policy.agents.values() if Risk.OTHER_RUNTIME in one.accepts]
    lifted = (
        _lifted_by(policy, lifting_every_limit(policy.deployment)) if policy.assertions else None
    )
    for assertion in policy.assertions:
        is_a_limit = isinstance(assertion, ToolAssertion) and (
            assertion.never or assertion.confirms
        )
        for agent in policy.agents.values() if lifted and is_a_limit else elsewhere:
            accept = agent.accepts.get(Risk.OTHER_RUNTIME)
            way = Ground(f"it accepts `{accept.risk}`", accept.span) if accept else lifted
            if way and assertion.agent in (None, agent.id):
                doubt = Diagnostic(
                    "assertion-undecided",
                    f"may have tools and prompts that clawc cannot see: {way.reason}",
                    assertion.span,
                    hint=way.way_out if way.way_out == SCRIPTED_JOB else _GIVE_UP_ONE,
                    related=(Label(way.place, "this line makes that possible"),)
                    if way.place
                    else (),
                )
                yield agent, doubt


def _lifted_by(policy: Policy, others: Iterator[Ground]) -> Ground | None:
    """Return an accepted bypass, or else the first of the other lines that lift a limit."""
    if bypass := policy.accepts.get(Risk.POLICY_BYPASS):
        return Ground(f"the gateway accepts `{bypass.risk}`", bypass.span)
    return next(others, None)


def _with_workspaces(policy: Policy) -> Policy:
    deployment = with_workspaces(policy.deployment)
    if deployment is policy.deployment:
        return policy
    agents = {
        id_: replace(one, posture=deployment.agents[id_]) for id_, one in policy.agents.items()
    }
    return replace(policy, deployment=deployment, agents=agents)


def _about_tools(policy: Policy) -> Iterator[Finding]:
    release = RELEASES[policy.deployment.target]
    assertions = [each for each in policy.assertions if isinstance(each, ToolAssertion)]
    groups = _grouped(policy.agents.values() if assertions else (), _tool_situation)
    for assertion in assertions:
        for agents in groups if assertion.agent is None else [[policy.agents[assertion.agent]]]:
            if found := judge_tools(assertion, agents[0].posture, release):
                yield from ((agent, found) for agent in agents)


def _tool_situation(agent: Agent) -> Hashable:
    posture = agent.posture
    brought = posture.has_exec, posture.browser.enabled, bool(posture.delegates)
    return posture.tools, posture.withheld, posture.confirmations, posture.sandbox, brought


def _grouped(agents: Iterable[Agent], situation: Callable[[Agent], Hashable]) -> list[list[Agent]]:
    groups = defaultdict(list)
    for agent in agents:
        groups[situation(agent)].append(agent)
    return list(groups.values())


class _View(NamedTuple):
    """What assertions about commands can see of an agent.

    `rules` has, for each assertion's number, the rules near it and the fields that they are in.
    A rule that the author vouches for is there again, under `_VOUCHED`.
    Agents with the same `settings` and rules get the same result.
    """

    settings: int
    way_round: Ground | None
    rules: dict[int, list[tuple[str, Rule]]]
    situation: int


class _CommandAssertions:
    """Judges an assertion once for all the agents that differ only in rules about other things."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._assertions = [one for one in policy.assertions if isinstance(one, CommandAssertion)]
        self._spellings = [
            (number, rule)
            for number, one in enumerate(self._assertions)
            for rule in (related_commands(one.commands) if one.never_runs else [one.commands])
        ]
        self._index = RuleIndex(rule for _, rule in self._spellings)
        self._by_name: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, one in enumerate(self._assertions):
            self._by_name[_name(one.commands).lower()][_name(one.commands)].append(number)
        self._written = written_folders(policy.deployment)
        self._needs_ways = any(assertion.never_runs for assertion in self._assertions)
        self._near: dict[int, list[int]] = {}
        self._numbers: dict[Hashable, int] = {}
        self._views: dict[Hashable, _View] = {}
        self._judged: dict[Hashable, Diagnostic | None] = {}

    def findings(self) -> Iterator[Finding]:
        agents = self._policy.agents
        for_all = any(assertion.agent is None for assertion in self._assertions)
        groups = _grouped(agents.values() if for_all else (), lambda a: self._view(a).situation)
        for number, assertion in enumerate(self._assertions):
            if assertion.agent is not None:
                yield from self._for_one(number, agents[assertion.agent])
                continue
            # Every delegate is held to this assertion too.
            for group in groups:
                if found := self._judge(number, group[0]):
                    yield from ((agent, found) for agent in group)

    def _for_one(self, number: int, agent: Agent) -> Iterator[Finding]:
        assertion, found = self._assertions[number], self._judge(number, agent)
        target = self._policy.deployment.target
        hosts = [None, agent.posture.execution.host.node]
        if assertion.never_runs and not _is_error(found):
            for other, step in reachable(self._linked, agent.id):
                hosts.append(self._policy.agents[other].posture.execution.host.node)
                if _is_error(self._judge(number, self._policy.agents[other])):
                    way = Ground(f"it can hand the work to `{other}`, which may run it", step)
                    found = way_round_found(assertion, way, agent.posture, target)
                    break
        for host in hosts if assertion.never_runs else ():
            if not _is_error(found) and (taken := self._taken_over.get(host)):
                found = way_round_found(assertion, taken, agent.posture, target)
        if found:
            yield agent, found

    @cached_property
    def _linked(self) -> Deployment:
        return with_every_link(self._policy.deployment)

    @cached_property
    def _taken_over(self) -> dict[str | None, Ground]:
        """Return, by host, a way in which some agent can lift the limits of the others there."""
        found = hosts_taken_over(self._policy.deployment, self._written)
        for agent in self._policy.agents.values():
            for risk in (risk for risk in _UNSEEN_WAYS if risk in agent.accepts):
                host = None if risk is Risk.OTHER_RUNTIME else agent.posture.execution.host.node
                way = Ground(f"`{agent.id}` accepts `{risk}`", agent.accepts[risk].span)
                found.setdefault(host, way)
        return found

    @cached_property
    def _way_of_the_gateway(self) -> Ground | None:
        """Return a line of the `gateway` block that may let any agent run any command."""
        policy = self._policy
        return _lifted_by(policy, settings_against(policy.deployment, Risk.COMMAND_RUNNER))

    def _judge(self, number: int, agent: Agent) -> Diagnostic | None:
        view = self._view(agent)
        near = view.rules.get(number, ())
        key = number, view.settings, *near
        if key not in self._judged:
            posture = agent.posture
            rules, asking, denying, vouched = (
                tuple(rule for field, rule in near if field == name)
                for name in (*_RULE_FIELDS, _VOUCHED)
            )
            seen = replace(posture.execution, rules=rules, ask_rules=asking, deny_rules=denying)
            self._judged[key] = judge_commands(
                self._assertions[number],
                replace(posture, execution=seen),
                view.way_round,
                self._policy.deployment.target,
                vouched,
            )
        return self._judged[key]

    def _view(self, agent: Agent) -> _View:
        unseen = [agent.accepts[risk] for risk in _UNSEEN_WAYS if risk in agent.accepts]
        key = id(agent.posture), *map(id, unseen)
        if key not in self._views:
            subject = Subject(
                agent.posture, self._policy.deployment, written=self._written, needs_proof=True
            )
            way = way_round(subject) if self._needs_ways else None
            if unseen and not way:
                way = Ground(f"it accepts `{unseen[0].risk}`", unseen[0].span)
            self._views[key] = self._new_view(subject, way or self._way_of_the_gateway)
        return self._views[key]

    def _new_view(self, subject: Subject, way: Ground | None) -> _View:
        execution = subject.posture.execution
        rules, relevant = defaultdict(list), []
        fields = {field: getattr(execution, field) for field in _RULE_FIELDS}
        fields[_VOUCHED] = _vouched(subject) if self._needs_ways else ()
        for field, listed in fields.items():
            for rule in listed:
                if id(rule) not in self._near:
                    self._near[id(rule)] = sorted(self._assertions_near(rule))
                if self._near[id(rule)]:
                    relevant.append((field, rule))
                for number in self._near[id(rule)]:
                    rules[number].append((field, rule))
        bare = replace(execution, rules=(), ask_rules=(), deny_rules=())
        host = replace(execution.host, node=None)
        settings = self._number(
            (replace(bare, host=host), subject.posture.folders, way and way.reason)
        )
        return _View(settings, way, rules, self._number((settings, *relevant)))

    def _assertions_near(self, rule: Rule) -> set[int]:
        """Return their numbers. As an exception, a rule also binds other cases and folders."""
        if has_open_name(rule):
            return set(range(len(self._assertions)))
        cases = self._by_name.get(_name(rule).lower(), {})
        return {
            *(self._spellings[at][0] for at in self._index.near(rule)),
            *(one for name, numbers in cases.items() if name != _name(rule) for one in numbers),
        }

    def _number(self, value: Hashable) -> int:
        """Return a number that equal values share, and that is cheap to hash."""
        return self._numbers.setdefault(value, len(self._numbers))


def _vouched(subject: Subject) -> list[Rule]:
    """Return the rules that need `accept open-arguments`: the author's word on other spellings."""
    commands = subject.commands
    raising = (
        *commands.open_ended,
        *commands.unchecked,
        *(one for one in commands.unknown if has_choice(one.rule)),
    )
    found = {one.rule.whole or one.rule for one in raising}
    found -= {one.rule.whole or one.rule for one in commands.state_readers if found}
    return [rule for rule in subject.posture.execution.rules if rule in found]


def _name(rule: Rule) -> str:
    return name_glob(read_program(rule.program))


def _is_error(found: Diagnostic | None) -> bool:
    return found is not None and found.severity is Severity.ERROR
