"""Accepts that come to cover something new, or stop covering it."""

from collections.abc import Iterator, Mapping

from clawc.model.change import Change, Direction
from clawc.model.patterns.credentials import shown_rule
from clawc.model.patterns.inclusion import Cover
from clawc.model.policy import Accept, Policy
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.wording import first_few
from clawc.proof.compare.merging import merge_across_agents
from clawc.proof.verify.risks import RaisedRisks, gateway_risks, raised_risks

_NOT_ACCEPTED = "not accepted"


def accept_changes(old: Policy, new: Policy) -> list[Change]:
    agents = (*old.agents.values(), *new.agents.values())
    if not (old.accepts or new.accepts or any(agent.accepts for agent in agents)):
        return []
    before, after = _Coverage(old), _Coverage(new)
    lost = ((agent, change.swapped()) for agent, change in before.beyond(after))
    changes = [*after.beyond(before), *lost]
    return [
        *(change for agent, change in changes if agent is None),
        *merge_across_agents((agent, change) for agent, change in changes if agent is not None),
    ]


class _Coverage:
    """The grounds that each agent's accepts cover. The agent None is the gateway itself."""

    def __init__(self, policy: Policy) -> None:
        self._accepts: dict[str | None, Mapping[Risk, Accept]] = {None: policy.accepts}
        self._raised: dict[str | None, RaisedRisks] = {None: gateway_risks(policy.deployment)}
        for agent, raised in raised_risks(policy.deployment, needs_proof=True).items():
            self._accepts[agent], self._raised[agent] = policy.agents[agent].accepts, raised

    def beyond(self, other: "_Coverage") -> Iterator[tuple[str | None, Change]]:
        """Yield what is covered here and not there, as changes from there to here."""
        described: dict[tuple[int, int], str] = {}
        for agent, accepts in self._accepts.items():
            for risk, accept in accepts.items():
                ours, theirs = self._covered(agent, risk), other._covered(agent, risk)
                pair = id(ours), id(theirs)
                if pair not in described:
                    described[pair] = _described(_uncovered(ours, theirs))
                earlier = other._accepts.get(agent, {}).get(risk)
                if described[pair] or earlier is None:
                    unseen = "what a kept config raises" if risk.config_may_raise else ""
                    yield agent, _change(earlier, accept, described[pair] or unseen)

    def _covered(self, agent: str | None, risk: Risk) -> tuple[Ground, ...]:
        return self._raised[agent].get(risk, ()) if risk in self._accepts.get(agent, {}) else ()


def _uncovered(grounds: tuple[Ground, ...], covered: tuple[Ground, ...]) -> list[Ground]:
    commands = Cover(ground.rule for ground in covered if ground.rule)
    items = {ground.item for ground in covered}
    return [
        ground
        for ground in grounds
        if (commands.excess(ground.rule) if ground.rule else ground.item not in items)
    ]


def _described(grounds: list[Ground]) -> str:
    return first_few(
        [f"`{shown_rule(ground.rule)}`" if ground.rule else ground.reason for ground in grounds]
    )


def _change(earlier: Accept | None, accept: Accept, newly_covered: str) -> Change:
    """Return the change for a new or edited `accept`.

    One that covers nothing new is `same`, and is listed so that a reviewer sees its reason.
    """
    return Change(
        "accept",
        Direction.LOOSER if newly_covered else Direction.SAME,
        str(earlier) if earlier else _NOT_ACCEPTED,
        f"{accept} covers: {newly_covered or 'nothing'}",
        accept.risk.value,
        old_place=earlier.span if earlier else None,
        new_place=accept.span,
    )
