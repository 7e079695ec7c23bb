"""What is wrong with a merged config, said in terms of the base's keys."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Key, Place, Span
from clawc.model.change import Change, Direction
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import Document
from clawc.model.policy import Policy
from clawc.model.risks.risk import RISKS_BY_NAME
from clawc.model.wording import first_few, name_text
from clawc.openclaw.emit.documents import emit
from clawc.proof.compare.settings import SET, adoption
from clawc.proof.merge.blocks import list_at
from clawc.proof.merge.roster import ENTRIES, LIST, agents_of
from clawc.proof.verify.self_check import self_check


def undeclared_agents(policy: Policy, base: Document) -> Iterator[Diagnostic]:
    for agent in agents_of(base.data):
        if agent not in policy.agents:
            is_keyed = base.data["agents"].get("entries")
            path = f"{'.'.join(ENTRIES)}.{agent}" if is_keyed else f"{'.'.join(LIST)}[{agent}]"
            yield Diagnostic(
                "undeclared-agent",
                f"the config has an agent `{agent}` that the policy does not declare",
                Key(base.name, path),
                f"declare it, as in `agent {name_text(agent)}: locked`, or remove its entry",
            )


def undeclared_channels(policy: Policy, merged: Deployment, file: str) -> dict[str, Diagnostic]:
    declared = {name for name, _ in policy.deployment.channels}
    return {
        name: Diagnostic(
            "undeclared-channel",
            f"the config has a channel `{name}` that the policy does not declare",
            Key(file, f"channels.{name}"),
            f"declare it, as in `channel {name} {{ dm pairing }}`, or set its `enabled` to false",
        )
        for name, _ in merged.channels
        if name not in declared
    }


def widening(change: Change, policy: Policy, file: str, found: Deployment) -> Diagnostic:
    """Return the error for a change from the policy to what was `found` in the config."""
    place = _place(change, file)
    if change.capability == SET:
        message = (
            f"the config's `{change.item}` differs from the policy, which has: {change.before}"
        )
        hint = f"remove the key from the config; {adoption(change, found)}"
        return Diagnostic("kept-key-widens", message, place, hint)
    if change.capability == "accept":
        return _exposure(change, policy, place)
    if change.direction is Direction.UNKNOWN:
        reason = change.after.removeprefix(f"{change.new_place}: ")
        message = f"clawc cannot tell what this key in your config permits{_whom(change)}: {reason}"
        hint = "correct the key or remove it: clawc does not deploy what it cannot check"
        return Diagnostic("kept-key-unknown", message, place, hint)
    is_opening = change.capability == "opening"
    said = f" (the policy has: {change.before})"
    return Diagnostic(
        "kept-key-widens",
        f"this key in your config grants more than the policy{_whom(change)}: {change.after}"
        + ("" if is_opening else said),
        place,
        "no policy can grant this: remove the key, or set it to a value that turns this off"
        if is_opening
        else "remove the key from the config, or grant the same in the policy",
        related=(Label(change.old_place),) if isinstance(change.old_place, Span) else (),
        witness=change.witness,
    )


def granted_by_sets(policy: Policy) -> Iterator[Change]:
    """Yield what the `set` lines grant and the rest of the policy withholds, at the nearest line.

    Turning hooks on starts agents, and a key below a room's id admits that room.
    """
    deployment = policy.deployment
    changes = self_check(policy, emit(policy)) if policy.agents and deployment.settings else []
    plain = replace(policy, deployment=replace(deployment, settings={}))
    if changes and self_check(plain, emit(plain)):
        return  # the fault is clawc's own, and the build says so
    for change in changes:
        key = _place(change, "")
        keys = (
            key.path.replace("agents.list[", "agents.entries.").replace("]", "")
            if isinstance(key, Key)
            else ""
        )
        nearest = max(deployment.settings, key=lambda path: _shared_start(".".join(path), keys))
        yield replace(change, new_place=deployment.settings[nearest].place or key)


def widening_sets(policy: Policy) -> Iterator[Diagnostic]:
    """Yield an error for each thing that is `granted_by_sets`."""
    for change in granted_by_sets(policy):
        place = change.new_place or Key("")
        if change.capability == "accept":
            yield _exposure(change, policy, place)
        else:
            message = (
                f"this `set` grants more than the rest of the policy{_whom(change)}: {change.after}"
            )
            yield Diagnostic(
                "set-widens",
                message,
                place,
                "remove it, or grant the same with the policy's own settings",
            )


def _shared_start(one: str, other: str) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def narrowing(change: Change, config: Document) -> Diagnostic:
    is_denied = change.item in list_at(config.data, ("tools", "deny"))
    return Diagnostic(
        "kept-key-narrows",
        f"this key in your config takes away what the policy grants{_whom(change)}: "
        f"{change.before}",
        Key(config.name, "tools.deny") if is_denied else _place(change, config.name),
        "to make the grant work, remove the denial or limit from the config",
        severity=Severity.WARNING,
    )


def _exposure(change: Change, policy: Policy, place: Place) -> Diagnostic:
    risk = RISKS_BY_NAME[change.item]
    reason = risk.summary[0].lower() + risk.summary[1:]
    forbids = [
        Label(one.span, "it is forbidden here") for one in policy.forbids if one.risk is risk
    ]
    accept = f'; or write `accept {risk} "REASON"` in the agent or its level'
    return Diagnostic(
        risk.value,
        f"the config raises the risk `{risk}`{_whom(change)}: {reason}",
        place,
        risk.way_out + ("" if forbids else accept),
        related=tuple(forbids),
    )


def _place(change: Change, file: str) -> Place:
    place = change.new_place
    if not isinstance(place, Key):
        return Key(file)
    return place.for_agent(change.agents[0]) if change.agents else place


def _whom(change: Change) -> str:
    return f" for {first_few([f'`{agent}`' for agent in change.agents])}" if change.agents else ""
