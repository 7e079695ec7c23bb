"""Everything about one agent that an operator would ask, as sections of rows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clawc.model.agent.execution import ExecMode, HostKind
from clawc.model.gateway.deployment import Deployment, Opening
from clawc.model.gateway.guarding import UNGUARDED
from clawc.model.keys.settings import raised_risk
from clawc.model.keys.table import key_text
from clawc.model.patterns.unlisted import BUILTINS
from clawc.model.places import place_of
from clawc.model.policy import Policy
from clawc.model.row import Row
from clawc.model.wording import name_text, string_text
from clawc.openclaw.exec_rules.prompting import MODE_MEANINGS
from clawc.openclaw.exec_rules.rule_wording import with_patterns
from clawc.releases.catalog import RELEASES
from clawc.workflows.explain.agents import for_agent, settings_of


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    rows: tuple[Row, ...]


def agent_table(agent: str, deployment: Deployment, policy: Policy | None) -> list[Section]:
    """Return an agent's table, without its empty sections."""
    sections = {
        "Capabilities": _capabilities(agent, deployment),
        "Reached through": _routes(agent, deployment),
        "Gateway settings": _settings(agent, deployment),
        "Held to": _limits(agent, policy) if policy else (),
        "Accepted risks": _accepts(agent, policy) if policy else (),
        "Left open": [
            *_risky_settings(agent, deployment),
            *(() if policy else _openings(agent, deployment)),
        ],
        "Not understood": _unknowns(agent, deployment),
    }
    placed = (
        Section(title, tuple(replace(row, place=for_agent(row.place, agent)) for row in rows))
        for title, rows in sections.items()
    )
    return [section for section in placed if section.rows]


def _capabilities(agent: str, deployment: Deployment) -> Iterator[Row]:
    posture = deployment.agents[agent]
    execution = posture.execution
    unguarded = Opening(UNGUARDED, agent) in deployment.openings
    for row in replace(posture, execution=with_patterns(execution)).rows():
        yield row
        if row.capability == "exec":
            yield Row("commands", MODE_MEANINGS[execution.mode])
            if execution.mode is ExecMode.FULL and (execution.ask_rules or execution.deny_rules):
                yield Row(
                    "commands",
                    "`ask` and `deny` stop mistakes, but a hijacked model can get around them",
                )
        if row.capability == "on" and execution.rules_matter and unguarded:
            yield Row("builtins", " ".join(BUILTINS))
            on_node = execution.host.kind is HostKind.NODE
            if on_node and not RELEASES[deployment.target].exec_behaviour.gateway_vets_nodes:
                yield Row("safe-bins", "whichever the node's own config lists")


def _routes(agent: str, deployment: Deployment) -> Iterator[Row]:
    for job in deployment.automations:
        if job.agent == agent:
            yield Row("automation", string_text(job.name) + job.frequency, place=job.place)
    for channel in deployment.ways_in:
        if way_in := channel.ways_in().get(agent):
            own_lines = set(map(str, channel.rows()))
            for row in way_in.rows():
                is_routed_away = row.description == "off" and str(row) not in own_lines
                if row.capability in ("dm", "groups", "prompts") and not is_routed_away:
                    yield replace(row, capability=channel.title, description=str(row))
    if deployment.default_agent == agent:
        place = place_of(deployment.places, "default")
        yield Row("default", "every message that no channel routes to another agent", place=place)
    for name, other in deployment.agents.items():
        if name != agent and agent in other.delegates:
            place = for_agent(place_of(other.places, "delegate", agent), name)
            yield Row("delegate", f"{name_text(name)} may spawn it", name, place)
    if agent in deployment.talk:
        others = ", ".join(name_text(name) for name in sorted(deployment.talk.listed - {agent}))
        place = place_of(deployment.places, "agents-talk")
        yield Row("agents-talk", "any agent" if deployment.talk.every else others, place=place)


def _settings(agent: str, deployment: Deployment) -> Iterator[Row]:
    """Yield the agent's `set` keys, except risky ones, which go under "Left open"."""
    own = settings_of(agent, deployment)
    for path, setting in deployment.open_settings.items():
        if path in own and not raised_risk(path, setting.value, deployment.target):
            value = json.dumps(setting.value, ensure_ascii=False)
            yield Row(key_text(path), value, place=setting.place)


def _limits(agent: str, policy: Policy) -> Iterator[Row]:
    declared = policy.agents[agent]
    if declared.held:
        yield Row("level", name_text(declared.level.name), place=declared.span)
    for ceiling in policy.ceilings:
        if ceiling.node in (None, declared.posture.execution.host.node):
            yield Row("ceiling", name_text(ceiling.level.name), place=ceiling.span)


def _accepts(agent: str, policy: Policy) -> Iterator[Row]:
    for risk, accept in policy.agents[agent].accepts.items():
        yield Row(risk.value, string_text(accept.reason), place=accept.span)


def _risky_settings(agent: str, deployment: Deployment) -> Iterator[Row]:
    own = settings_of(agent, deployment)
    for path, setting in deployment.open_settings.items():
        if path in own and (watched := raised_risk(path, setting.value, deployment.target)):
            yield Row(key_text(path), watched.effect, place=setting.place)


def _openings(agent: str, deployment: Deployment) -> Iterator[Row]:
    for opening in sorted(deployment.openings, key=lambda opening: opening.name):
        if opening.agent in (agent, None):
            yield Row(opening.name, opening.effect, place=opening.place)
    for exposure in sorted(deployment.exposures, key=lambda exposure: exposure.risk):
        if exposure.agent == agent:
            yield Row("risk", exposure.risk, place=exposure.place)


def _unknowns(agent: str, deployment: Deployment) -> Iterator[Row]:
    for unknown in deployment.unknowns:
        if unknown.agent in (agent, None):
            yield Row("unknown", unknown.reason, place=unknown.place)
