"""Holds the risks that agents raise against the policy's `accept` and `forbid` lines."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Place, Span
from clawc.model.agent.posture import Posture
from clawc.model.policy import Accept, Forbid, Policy
from clawc.model.risks.command_risks import UnaskedCommands
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk, RiskScope
from clawc.model.wording import first_few
from clawc.proof.verify.findings import gathered, per_situation
from clawc.proof.verify.risks import RaisedRisks, gateway_risks, posture_risks, raised_risks
from clawc.releases.catalog import RELEASES

_OUTSIDE_THE_POLICY = {
    Risk.POLICY_BYPASS: set(Risk),
    Risk.OTHER_RUNTIME: {
        Risk.FULL_EXEC,
        Risk.UNATTENDED_EXEC,
        Risk.UNATTENDED_BROWSER,
        Risk.SHARED_BROWSER,
        Risk.DELEGATION,
        Risk.COMMAND_RUNNER,
        Risk.OPEN_ARGUMENTS,
        Risk.CONTROL_PLANE,
        Risk.ANY_SKILL,
        Risk.SHARED_WORKSPACE,
    },
}


def check_risks(policy: Policy) -> list[Diagnostic]:
    forbids = {forbid.risk: forbid for forbid in reversed(policy.forbids)}
    raised = raised_risks(policy.deployment, frozenset(forbids), needs_proof=policy.needs_proof)

    def refusals(risks: RaisedRisks, accepts: Mapping[Risk, Accept]) -> Iterator[Diagnostic]:
        every = _with_implied(risks, forbids)
        # One error is enough for a line that no `accept` can save.
        lost = {one.place for risk in forbids for one in every.get(risk, ()) if not one.is_derived}
        for risk, grounds in every.items():
            accept, forbid = accepts.get(risk), forbids.get(risk)
            for line in _by_line(grounds) if accept is None or forbid is not None else ():
                if line[0].place not in lost or not all(one.is_derived for one in line):
                    yield _refusal(risk, line, accept, forbid)
                lost |= {line[0].place} if forbid else set()

    by_agent = per_situation(
        policy.agents.values(),
        lambda agent: (id(raised[agent.id]), frozenset(agent.accepts)),
        lambda agent: refusals(raised[agent.id], agent.accepts),
    )
    on_gateway = gateway_risks(policy.deployment, frozenset(forbids))
    unneeded = [accept for risk, accept in policy.accepts.items() if risk not in on_gateway]
    of_agents = gathered(policy, by_agent)
    marked = {(found.code, found.place) for found in of_agents}
    return [
        *of_agents,
        *(
            replace(refusal, message=f"the gateway {refusal.message}")
            for refusal in refusals(on_gateway, policy.accepts)
            if (refusal.code, refusal.place) not in marked
        ),
        *map(_unneeded, unneeded + _unneeded_accepts(policy, raised)),
    ]


def _with_implied(risks: RaisedRisks, forbidden: Collection[Risk]) -> RaisedRisks:
    """Return the risks, and each forbidden one that a feature outside the policy may bring."""
    implied = {
        risk: risks[cause]
        for cause, brought in _OUTSIDE_THE_POLICY.items()
        if cause in risks
        for risk in forbidden
        if risk in brought
    }
    return {**implied, **risks}


def _by_line(grounds: tuple[Ground, ...]) -> list[list[Ground]]:
    lines: dict[Place | None, list[Ground]] = {}
    for ground in grounds:
        lines.setdefault(ground.place, []).append(ground)
    return list(lines.values())


def _refusal(
    risk: Risk, grounds: list[Ground], accept: Accept | None, forbid: Forbid | None
) -> Diagnostic:
    first = grounds[0]
    others = [f"`{ground.item}`" for ground in grounds[1:] if ground.item]
    block = "`gateway { … }`" if risk.gateway_wide else "the agent or its level"
    way_out = first.way_out or risk.way_out
    refusal = Diagnostic(
        risk.value,
        f"raises the {'forbidden ' if forbid else ''}risk `{risk}`: {first.reason}",
        first.place,
        hint=f'{way_out}; or write `accept {risk} "REASON"` in {block}',
        label=f"the same goes for {first_few(others)}" if others else "",
        related=first.related,
        witness=first.witness,
    )
    if forbid is None:
        return refusal
    related = [*first.related, Label(forbid.span, "it is forbidden here")]
    if accept is not None and accept.span != first.place:
        related.append(Label(accept.span, "so this `accept` has no effect"))
    if risk.scope is RiskScope.KEPT_CONFIG and not first.way_out:
        way_out = "remove the `accept`"
    return replace(
        refusal, hint=f"{way_out}: a forbidden risk cannot be accepted", related=tuple(related)
    )


def _unneeded_accepts(policy: Policy, raised: Mapping[str, RaisedRisks]) -> list[Accept]:
    """Return the accepts that cover nothing.

    A level's is needed when the level raises the risk, or an agent that inherits it does.
    """
    inherited: dict[Span, Accept] = {}
    needed: set[Span] = set()
    for agent in policy.agents.values():
        inherited |= {accept.span: accept for accept in agent.accepts.values()}
        needed |= {
            accept.span for risk, accept in agent.accepts.items() if risk in raised[agent.id]
        }
        # A kept workspace may hold a listed program, a plugin or an MCP server.
        has_programs = agent.posture.execution.rules or policy.deployment.settings
        if has_programs and Risk.WRITABLE_PROGRAM in agent.accepts:
            needed.add(agent.accepts[Risk.WRITABLE_PROGRAM].span)
        # A `--ceiling` file may make a claim that needs it.
        vouching = agent.accepts.get(Risk.OPEN_ARGUMENTS)
        if vouching and vouching.span not in needed and _has_unknown_program(agent.posture):
            needed.add(vouching.span)
    written = dict(inherited)
    release = RELEASES[policy.deployment.target]
    for level in (level for level in policy.levels.values() if level.accepts):
        own = posture_risks(level.posture, release)
        for risk, accept in level.accepts.items():
            written[accept.span] = accept
            if risk in own or (
                risk.scope is RiskScope.SURROUNDINGS and accept.span not in inherited
            ):
                needed.add(accept.span)
    return [
        accept
        for span, accept in written.items()
        if span not in needed and accept.risk.scope is not RiskScope.KEPT_CONFIG
    ]


def _has_unknown_program(posture: Posture) -> bool:
    return bool(UnaskedCommands(posture.execution, has_writing_tool=False).unknown)


def _unneeded(accept: Accept) -> Diagnostic:
    return Diagnostic(
        "unneeded-accept",
        f"nothing here raises the risk `{accept.risk}`",
        accept.span,
        hint="remove it: it would let a later change take this risk unnoticed",
        severity=Severity.WARNING,
    )
