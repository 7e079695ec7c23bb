"""Agents that may do the same, and the three sections that describe them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from clawc.model.deployment import Deployment
from clawc.model.policy import Policy
from clawc.releases.catalog import RELEASES
from clawc.report.abilities import COLUMNS, NOTHING, Abilities, abilities_of
from clawc.report.ladder import Ladder, Standing
from clawc.report.sheet import (
    Block,
    Card,
    Cards,
    Cell,
    Fact,
    Foreign,
    Paragraph,
    Phrase,
    Section,
    Table,
    Tone,
    counted,
    names,
)
from clawc.report.vocabulary import RUNGS, words_for

_NAMED_ON_A_RUNG = 8
_NAMED_IN_A_ROW = 3
_WORTH_A_REFERENCE = 5


@dataclass(frozen=True, slots=True)
class Group:
    agents: list[str]
    abilities: Abilities
    standing: Standing


def grouped(deployment: Deployment, ladder: Ladder) -> list[Group]:
    """The highest rung first, then the source's order."""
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
        "Each agent stands on the lowest rung that covers how it runs commands, handles files and "
        "wakes. It may use less than its rung allows; whatever it has on top is named."
    )
    headings = ("Rung", "An agent here", "Agents", "On top of the rung")
    blocks: list[Block] = [Paragraph((lead,)), Table("ladder", headings, rows)]
    if unlisted:
        added = "An agent added later, with no settings of its own, would be "
        blocks.append(Paragraph((f"{added}{_standing_text(unlisted)}.",)))
    return Section("How much each agent does alone", blocks)


def _rung_row(rung: str, groups: Sequence[Group]) -> list[Cell]:
    agents = _agents(groups)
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
        [Cell(names(_agents(members), _NAMED_IN_A_ROW)), *(cells[at] for at in used)]
        for cells, members in alike.items()
    ]
    lead = (
        "Agents that read the same here share a row; “Each agent in full” has the lists. "
        "“Files” is about an agent's file tools: a command reaches whatever its program can."
    )
    blocks: list[Block] = [
        Paragraph((lead,)),
        Table("matrix", ["Agents", *(labels[at] for at in used)], rows),
    ]
    if unused := [label.lower() for at, label in enumerate(labels) if at not in used]:
        blocks.append(Paragraph((f"Off for every agent: {', '.join(unused)}.",)))
    return Section("What each agent may do", blocks)


def details_section(groups: Sequence[Group], policy: Policy | None) -> Section:
    first_with: dict[Fact, str] = {}
    cards = [
        Card(_title(group.agents), [*_identity(group, policy), *_facts(group, first_with)])
        for group in groups
    ]
    lead = "Agents that may do exactly the same share an entry. What an entry leaves out is off."
    return Section("Each agent in full", [Paragraph((lead,)), Cards(cards)])


def _title(agents: Sequence[str]) -> Phrase:
    if len(agents) <= _NAMED_IN_A_ROW:
        return names(agents)
    return (Foreign(agents[0]), f" and {counted(len(agents) - 1, 'other')}")


def _identity(group: Group, policy: Policy | None) -> Iterator[Fact]:
    if len(group.agents) > _NAMED_IN_A_ROW:
        yield Fact("Agents", (names(group.agents),))
    yield Fact("Rung", ((_standing_text(group.standing),),))
    if policy:
        levels = sorted({policy.agents[agent].level.name for agent in group.agents})
        if levels != [group.standing.rung]:
            yield Fact("Written from level", (names(levels),))


def _facts(group: Group, first_with: dict[Fact, str]) -> Iterator[Fact]:
    """A long list is spelt out once, and later groups point to it."""
    for fact in group.abilities.facts:
        first = first_with.setdefault(fact, group.agents[0])
        if len(fact.items) >= _WORTH_A_REFERENCE and first != group.agents[0]:
            yield Fact(fact.label, ((f"the same {len(fact.items):,} as ", Foreign(first)),))
        else:
            yield fact


def _standing_text(standing: Standing) -> str:
    extras = ", ".join(_labels(standing.beyond))
    return f"{standing.rung}, with more in: {extras}" if extras else standing.rung


def _labels(capabilities: Iterable[str]) -> list[str]:
    words = map(words_for, capabilities)
    return [(each.noun or each.label).lower() for each in words]


def _agents(groups: Iterable[Group]) -> list[str]:
    return [agent for group in groups for agent in group.agents]
