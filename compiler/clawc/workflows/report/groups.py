"""Agents that may do the same, and the ladder and the table that sum them up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from clawc.model.agent.posture import SELF, Posture
from clawc.model.gateway.deployment import Deployment
from clawc.releases.catalog import RELEASES
from clawc.workflows.report.abilities import COLUMNS, NOTHING, Abilities, abilities_of
from clawc.workflows.report.ladder import Ladder, Standing
from clawc.workflows.report.sheet import (
    Block,
    Cell,
    Paragraph,
    Section,
    Table,
    Tone,
    names,
)
from clawc.workflows.report.vocabulary import RUNGS, words_for

_NAMED_ON_A_RUNG = 8
_NAMED_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class Group:
    agents: list[str]
    abilities: Abilities
    standing: Standing


def with_cliques_alike(deployment: Deployment) -> Deployment:
    """Return the deployment with one list of delegates for agents that all name one another.

    Each member's own list calls it SELF, so the sheet would otherwise show every member apart.
    """
    cliques: dict[Posture, list[str]] = {}
    for agent, posture in deployment.agents.items():
        if SELF in posture.delegates.listed:
            alike = replace(posture, delegates=posture.delegates_of(agent))
            cliques.setdefault(alike, []).append(agent)
    agents = dict(deployment.agents)
    for alike, members in cliques.items():
        if len(members) > 1:
            agents |= dict.fromkeys(members, alike)
    return replace(deployment, agents=agents)


def grouped(deployment: Deployment, ladder: Ladder) -> list[Group]:
    """Return the groups of agents that may do the same, highest rung first."""
    release = RELEASES[deployment.target]
    groups: dict[Abilities, Group] = {}
    by_posture: dict[int, Group] = {}
    for agent, posture in deployment.agents.items():
        if id(posture) not in by_posture:
            abilities = abilities_of(posture, release)
            if abilities not in groups:
                groups[abilities] = Group([], abilities, ladder.standing(posture))
            by_posture[id(posture)] = groups[abilities]
        by_posture[id(posture)].agents.append(agent)
    heights = [rung.name for rung in ladder.rungs]
    return sorted(groups.values(), key=lambda group: -heights.index(group.standing.rung))


def ladder_section(groups: Sequence[Group], ladder: Ladder, unlisted: Standing | None) -> Section:
    rows = [
        _rung_row(rung.name, [group for group in groups if group.standing.rung == rung.name])
        for rung in reversed(ladder.rungs)
    ]
    lead = (
        "Each agent is shown at the lowest standard level that covers how it runs commands, "
        "handles files and wakes. It may have less than that level allows. "
        "Anything more is named in the last column."
    )
    headings = ("Standard level", "What that means", "Agents", "Beyond that level")
    blocks: list[Block] = [Paragraph((lead,)), Table("ladder", headings, rows)]
    if unlisted:
        added = "An agent added later, with no settings of its own, would be "
        blocks.append(Paragraph((f"{added}{standing_text(unlisted)}.",)))
    return Section("How much each agent does alone", blocks)


def _rung_row(rung: str, groups: Sequence[Group]) -> list[Cell]:
    agents = agents_of(groups)
    beyond: Counter[str] = Counter()
    for group in groups:
        beyond.update(dict.fromkeys(_labels(group.standing.beyond), len(group.agents)))
    extras = ", ".join(
        label if number == len(agents) else f"{label} ({number:,} of {len(agents):,})"
        for label, number in beyond.most_common()
    )
    tone = Tone.PLAIN if agents else Tone.OFF
    return [
        Cell((rung,), Tone.GRANTED if agents else Tone.OFF),
        Cell((RUNGS[rung],), tone),
        Cell(names(agents, _NAMED_ON_A_RUNG) or ("none",), tone),
        Cell((extras,), tone),
    ]


def matrix_section(groups: Sequence[Group]) -> Section:
    alike: dict[tuple[Cell, ...], list[Group]] = {}
    for group in groups:
        alike.setdefault(group.abilities.cells, []).append(group)
    labels = [words_for(capability).label for capability in COLUMNS]
    used = [at for at in range(len(COLUMNS)) if any(cells[at] != NOTHING for cells in alike)]
    rows = [
        [Cell(names(agents_of(members), _NAMED_IN_A_ROW)), *(cells[at] for at in used)]
        for cells, members in alike.items()
    ]
    lead = (
        "Agents with the same summary share a row; “Each agent in full” has the details. "
        "“Files” covers only an agent's file tools: a command reaches whatever its program can."
    )
    blocks: list[Block] = [
        Paragraph((lead,)),
        Table("matrix", ["Agents", *(labels[at] for at in used)], rows),
    ]
    if unused := [label.lower() for at, label in enumerate(labels) if at not in used]:
        blocks.append(Paragraph((f"Off for every agent: {', '.join(unused)}.",)))
    return Section("What each agent may do", blocks)


def standing_text(standing: Standing) -> str:
    extras = ", ".join(_labels(standing.beyond))
    return f"{standing.rung}, plus: {extras}" if extras else standing.rung


def _labels(capabilities: Iterable[str]) -> list[str]:
    words = map(words_for, capabilities)
    return [(each.noun or each.label).lower() for each in words]


def agents_of(groups: Iterable[Group]) -> list[str]:
    return [agent for group in groups for agent in group.agents]
