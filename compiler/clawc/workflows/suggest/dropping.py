"""Proposes taking away the grants that an agent had and never used."""

from functools import partial

from clawc.diagnostics.place import Span
from clawc.language.syntax.tree import PatternSyntax
from clawc.model.agent.posture import Posture
from clawc.model.patterns.printing import rule_text
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy
from clawc.workflows.replay.record import Record
from clawc.workflows.replay.unused import Grant, Usage
from clawc.workflows.suggest import editing
from clawc.workflows.suggest.draft import Draft, unfit


def propose_drops(agent: str, draft: Draft, usage: Usage, record: Record) -> None:
    """Drop each unused grant from the draft, unless it is not deployed yet."""
    deployed = record.deployed.deployment.agents.get(agent)
    for grant in usage.unused():
        if deployed is None or not _has(deployed, grant):
            continue
        if not editing.declares(draft.text, agent):
            reason = "another file declares the agent"
        else:
            edit = partial(_without, agent, grant, draft.policy.agents[agent].posture)
            reason = unfit(grant.text, record.secrets) or draft.attempt(
                edit, partial(_still_granted, agent, grant)
            )
        remarks = draft.left_out if reason else draft.proposed
        remarks.append(f"{agent}: drop {grant.text}: {reason or 'never used'}")


def _has(posture: Posture, grant: Grant) -> bool:
    if isinstance(grant.granted, Rule):
        return grant.granted in posture.execution.rules
    return posture.tools.grants(grant.granted)


def _still_granted(agent: str, grant: Grant, edited: Policy) -> str:
    return "another line grants it too" if _has(edited.agents[agent].posture, grant) else ""


def _without(agent: str, grant: Grant, posture: Posture, text: str) -> str:
    """Delete the grant where the agent's own block writes it out, and otherwise add a `drop`."""
    if isinstance(grant.granted, Rule):
        rule = next((one for one in posture.execution.rules if one == grant.granted), grant.granted)
        for line in editing.own_settings(agent, "allow", text):
            if isinstance(line.commands[0], PatternSyntax) and _is_on(rule.place, line.span, text):
                return editing.removed(line.span)
        return editing.add_to_agent(agent, f"drop allow {rule_text(rule)}", text)
    for line in editing.own_settings(agent, "tools", text):
        kept = [word for word in line.values if word.text.lower() != grant.granted]
        if not kept:
            return editing.removed(line.span)
        is_simple = line.span.line == line.span.end_line and all(
            word.after_comma for word in line.values[1:]
        )
        if is_simple and len(kept) < len(line.values):
            listed = ", ".join(editing.written(word.span) for word in kept)
            return editing.replaced(line.span, f"tools {listed}")
    return editing.add_to_agent(agent, f"drop {grant.text}", text)


def _is_on(place: object, statement: Span, text: str) -> bool:
    return (
        isinstance(place, Span)
        and place.source.text == text
        and (place.end_line, place.end_column) == (statement.end_line, statement.end_column)
    )
