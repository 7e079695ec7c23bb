"""Holds each agent within the level that it is held to, and within every ceiling."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

from clawc.diagnostics.diagnostic import Diagnostic, Label
from clawc.diagnostics.place import Place
from clawc.model.agent.execution import NO_EXCEPTION, Execution, HostKind, Verdict
from clawc.model.agent.posture import Posture
from clawc.model.change import NOT_GRANTED, Change, Direction, widenings
from clawc.model.patterns.exceptions import as_the_guard_reads, lower_case, reach_of_all
from clawc.model.patterns.inclusion import Cover
from clawc.model.patterns.overlap import overlap
from clawc.model.patterns.printing import command_text
from clawc.model.patterns.rule import Rule
from clawc.model.places import place_of
from clawc.model.policy import Agent, Ceiling, Level, Policy
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.wording import first_few
from clawc.proof.compare.postures import Comparer, is_within
from clawc.proof.verify.findings import Finding, gathered, per_situation
from clawc.proof.verify.risks import RaisedRisks, raised_risks
from clawc.proof.verify.set_limits import Excess, GatewayLines, is_unlimited

_OUTCOMES = {
    Verdict.ASK: "would need approval",
    Verdict.REVIEW: "would go to the reviewer",
    Verdict.RUN: "would run",
}
_LIMITS = {
    Verdict.DENY: "refuses it",
    Verdict.ASK: "asks first",
    Verdict.REVIEW: "has it reviewed",
}
# A line of the `gateway` block raises these by putting the Gateway's own files in an agent's reach.
_REACHING = (Risk.HOST_FILES, Risk.WRITABLE_PROGRAM)


def check_bounds(policy: Policy) -> list[Diagnostic]:
    compare = _LimitComparer()
    findings: list[Finding] = [
        (agent, _wider_than_level(agent, line))
        for agent in policy.agents.values()
        if agent.held
        for line in _excess(agent, agent.level, compare)
    ]
    lines = _Lines(policy)
    findings += _widened_by_the_gateway(policy, lines)
    findings += _held_on_other_runtimes(policy)
    on_node: dict[str | None, list[Agent]] = {None: list(policy.agents.values())}
    for agent in policy.agents.values():
        host = agent.posture.execution.host
        if host.kind is HostKind.NODE:
            on_node.setdefault(host.node, []).append(agent)
    for ceiling in policy.ceilings:
        findings += per_situation(
            on_node.get(ceiling.node, ()),
            partial(_situation, ceiling.level),
            partial(_above_ceiling, ceiling, compare),
            partial(_meaning, ceiling.level),
        )
        findings += _beyond_the_posture(lines, ceiling, on_node.get(ceiling.node, []))
    return gathered(policy, findings)


class _Lines:
    """Finds the lines of the `gateway` block that take an agent past a limit."""

    def __init__(self, policy: Policy) -> None:
        self._deployment = policy.deployment
        self._lines = GatewayLines(policy.deployment)

    def beyond_level(self, agent: Agent) -> Iterable[Excess]:
        level = agent.level
        risky = self._lines.behind(self._accepted(agent, level.posture, level.accepts), {})
        return _each_once(self._lines.beyond_level(agent.id, level.posture), risky)

    def beyond_ceiling(self, agent: Agent, ceiling: Ceiling) -> Iterable[Excess]:
        risky = self._lines.behind(self._accepted(agent, ceiling.level.posture), ceiling.settings)
        return _each_once(self._lines.beyond_ceiling(agent.id, ceiling), risky)

    def _accepted(self, agent: Agent, limit: Posture, own: Container[Risk] = ()) -> list[Ground]:
        """Return the grounds of the agent's accepts, but for those of the limit's `own`."""
        risks = [risk for risk in _REACHING if risk in agent.accepts and risk not in own]
        if not risks or is_unlimited(limit):
            return []
        return [ground for risk in risks for ground in self._raised[agent.id].get(risk, ())]

    @cached_property
    def _raised(self) -> dict[str, RaisedRisks]:
        return raised_risks(self._deployment)


def _each_once(first: Iterable[Excess], others: Iterable[Excess]) -> list[Excess]:
    """Return the first excesses, and one of the others for each further line."""
    found = list(first)
    shown = {one.place for one in found}
    return [*found, *{one.place: one for one in others if one.place not in shown}.values()]


def _widened_by_the_gateway(policy: Policy, lines: _Lines) -> Iterator[Finding]:
    """Yield each line of the `gateway` block that gives a held agent more than its level."""
    for agent in policy.agents.values():
        level = agent.level
        for what, why, place in lines.beyond_level(agent) if agent.held else ():
            refusal = Diagnostic(
                "wider-than-level",
                f"may not exceed its level `{level.name}`, but gets more through `{what}`",
                place,
                hint=f"write `agent {agent.id} extends {level.name}`, or remove this line",
                label=why,
                related=(Label(agent.span, "the agent is held to its level here"),),
            )
            yield agent, refusal


def _held_on_other_runtimes(policy: Policy) -> Iterator[Finding]:
    """Yield each held agent that accepts a runtime which its level does not."""
    for agent in policy.agents.values():
        level, accept = agent.level, agent.accepts.get(Risk.OTHER_RUNTIME)
        is_permitted = Risk.OTHER_RUNTIME in level.accepts or is_unlimited(level.posture)
        if agent.held and accept and not is_permitted:
            message = f"may not exceed its level `{level.name}`, but gets another runtime's tools"
            hint = f"write `agent {agent.id} extends {level.name}`, or move this line into a level"
            yield agent, Diagnostic("wider-than-level", message, accept.span, hint=hint)


def _beyond_the_posture(lines: _Lines, ceiling: Ceiling, agents: list[Agent]) -> Iterator[Finding]:
    """Yield each line of the `gateway` block that gives one of the agents more than the ceiling."""
    name = ceiling.level.name
    for agent in agents:
        for what, why, place in lines.beyond_ceiling(agent, ceiling):
            hint = f"remove this line, or have the owner of `{name}` widen the ceiling"
            refusal = Diagnostic(
                "above-ceiling",
                f"exceeds the ceiling `{name}` through `{what}`",
                place,
                hint=hint + " or copy the line to a `--ceiling` file" * what.startswith("set "),
                label=why,
                related=(Label(ceiling.span, "the ceiling is set here"),),
            )
            yield agent, refusal
    for one in agents if not is_unlimited(ceiling.level.posture) else ():
        if accept := one.accepts.get(Risk.OTHER_RUNTIME):
            message = f"exceeds the ceiling `{name}` with the tools of another runtime"
            hint = f"remove the `accept`, and {Risk.OTHER_RUNTIME.way_out}"
            yield one, Diagnostic("above-ceiling", message, accept.span, hint=hint)


def _situation(level: Level, agent: Agent) -> tuple[int, str]:
    return id(agent.posture), _own_name(level, agent)


def _meaning(level: Level, agent: Agent) -> tuple[Posture, str]:
    return agent.posture, _own_name(level, agent)


def _own_name(level: Level, agent: Agent) -> str:
    """Return the agent's id if the level lists it as a delegate, and else an empty string.

    Such a level limits that agent differently from the others, so they cannot share a result.
    """
    return agent.id if agent.id in level.posture.delegates.listed else ""


class _LimitRules:
    """A limit's rules, indexed once, and the verdict on each rule that was held against them."""

    def __init__(self, execution: Execution) -> None:
        self.execution = execution
        self._cover = Cover(execution.rules)
        self._covered: dict[Rule, bool] = {}

    def unsettled(self, execution: Execution) -> Execution:
        """Return the execution less its rules that are within the limit's, whatever else holds."""
        limit = self.execution
        excepted = set(limit.deny_rules) - set(execution.deny_rules)
        excepted |= set(limit.ask_rules) - {*execution.ask_rules, *execution.deny_rules}
        on_gateway = limit.host.kind is HostKind.GATEWAY
        lacking = reach_of_all(as_the_guard_reads(one, on_gateway=on_gateway) for one in excepted)
        rules = tuple(
            rule
            for rule in execution.rules
            if not self._covers(rule) or any(overlap(lower_case(rule), each) for each in lacking)
        )
        return replace(execution, rules=rules)

    def _covers(self, rule: Rule) -> bool:
        covered = self._covered.get(rule)
        if covered is None:
            covered = self._covered[rule] = self._cover.excess(rule) is None
        return covered


class _LimitComparer:
    """Finds what a posture has beyond a limit, in time that doesn't grow with the limit's rules."""

    def __init__(self) -> None:
        self._compare = Comparer(hosts_alike=True)
        self._rules: dict[int, _LimitRules] = {}

    def __call__(self, limit: Posture, posture: Posture) -> list[Change]:
        if limit is posture or (limit.execution.rules and self._is_plainly_within(limit, posture)):
            return []
        return widenings(self._compare(limit, posture))

    def _is_plainly_within(self, limit: Posture, posture: Posture) -> bool:
        """Return True if a quick comparison shows that the posture is within the limit.

        It drops the rules that the limit plainly covers, and compares the rest with the limit less
        its rules, which is no looser than the limit.
        """
        if id(limit.execution) not in self._rules:
            self._rules[id(limit.execution)] = _LimitRules(limit.execution)
        rest = self._rules[id(limit.execution)].unsettled(posture.execution)
        bare = replace(limit, execution=replace(limit.execution, rules=()))
        return is_within(replace(posture, execution=rest), bare, hosts_alike=True)


def _excess(agent: Agent, level: Level, compare: _LimitComparer) -> list[list[Change]]:
    """Return what the agent has beyond the level, or may have, by the line that grants it."""
    lines: dict[Place | None, list[Change]] = {}
    for change in compare(level.posture.as_agent(agent.id), agent.posture):
        if change.capability == "on" and change.new_place is None:  # it follows from `sandbox`
            change = replace(change, new_place=place_of(agent.posture.places, "sandbox"))
        if change.after == NO_EXCEPTION:  # only an `allow` line can be at fault for what is absent
            granting = [rule.place for rule in agent.posture.execution.rules]
            change = change if change.new_place in granting else replace(change, new_place=None)
        lines.setdefault(change.new_place, []).append(change)
    return [sorted(line, key=lambda change: change.capability == "on") for line in lines.values()]


def _wider_than_level(agent: Agent, line: list[Change]) -> Diagnostic:
    level = agent.level
    claim = "can't be shown to stay within it" if _undecided(line) else "grants more"
    refusal = Diagnostic(
        "wider-than-level",
        f"may not exceed its level `{level.name}`, but {claim}",
        line[0].new_place or agent.span,
        hint=f"write `agent {agent.id} extends {level.name}`, or move this line into a level",
    )
    return _with_evidence(refusal, line, agent, level, "the level")


def _above_ceiling(ceiling: Ceiling, compare: _LimitComparer, agent: Agent) -> Iterator[Diagnostic]:
    level = ceiling.level
    of_node = f" of node `{ceiling.node}`" if ceiling.node else ""
    for line in _excess(agent, level, compare):
        claim = "can't be shown to stay within" if _undecided(line) else "exceeds"
        refusal = Diagnostic(
            "above-ceiling",
            f"{claim} the ceiling `{level.name}`{of_node} in `{line[0].capability}`",
            line[0].new_place,
            hint="narrow the agent, or have whoever set the ceiling widen it, "
            f"as with `level wider extends {level.name} {{ … }}` and `ceiling wider`",
            related=(Label(ceiling.span, "the ceiling is set here"),),
        )
        yield _with_evidence(refusal, line, agent, level, "the ceiling")


def _undecided(line: list[Change]) -> bool:
    return all(change.direction is Direction.UNKNOWN for change in line)


def _with_evidence(
    refusal: Diagnostic, line: list[Change], agent: Agent, level: Level, noun: str
) -> Diagnostic:
    """Add what is granted, the line that limits it and the witness."""
    change = line[0]
    limiting = change.old_place
    if limiting is None and change.capability in ("allow", "safe-bins"):
        limiting = place_of(level.posture.places, "exec")
    if limiting is None or limiting == change.new_place:
        limiting = level.span
    refusal = replace(
        refusal,
        label=_verdict_contrast(change, agent, level, noun) or _contrast(line, noun),
        related=(Label(limiting, f"`{level.name}` sets the limit here"), *refusal.related),
        witness=change.witness,
    )
    if _undecided(line):
        return replace(refusal, hint=f"use exactly the rule that {noun} has, or a simpler pattern")
    if change.after == NO_EXCEPTION:
        command = f"`{command_text(change.witness)}`" if change.witness else "a command"
        label = f"{command} gets past {noun}'s `{change.before}`"
        return replace(refusal, label=label, hint=f"give the agent `{change.before}` too")
    return refusal


def _verdict_contrast(change: Change, agent: Agent, level: Level, noun: str) -> str:
    """Return both verdicts on a command that only the agent lists, or "" for another change."""
    if change.witness is None or change.capability not in ("allow", "safe-bins"):
        return ""
    command = f"`{command_text(change.witness)}`"
    granted = agent.posture.execution.verdicts(listed=True).answered
    limit = level.posture.execution.verdicts(listed=False).answered
    if granted <= limit:
        return f"{command} would run when nobody answers; {noun} {_LIMITS[limit]}"
    return f"{command} {_OUTCOMES[granted]}; {noun} {_LIMITS[limit]}"


def _contrast(line: list[Change], noun: str) -> str:
    change = line[0]
    if change.direction is Direction.UNKNOWN:
        return f"clawc cannot decide whether {noun} allows `{change.after}`"
    if change.before == NOT_GRANTED:
        return f"{noun} doesn't grant {first_few([f'`{change.after}`' for change in line])}"
    example = f", as `{command_text(change.witness)}` shows" if change.witness else ""
    return f"`{change.after}` goes beyond {noun}'s `{change.before}`{example}"
