"""The report's "Each agent in full". Similar groups share an entry and a table of differences."""

from collections.abc import Iterator, Sequence

from clawc.model.policy import Policy
from clawc.workflows.report.groups import Group, agents_of, standing_text
from clawc.workflows.report.sheet import (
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
    counted,
    joined,
    names,
)

_NAMED_IN_A_TITLE = 3
_WORTH_A_TABLE = 4
_WORTH_A_REFERENCE = 8
_NOTATION = (
    "In a listed command, square brackets mark an optional part, round brackets a choice, and "
    "angle brackets a value that the agent picks. Three dots allow more arguments."
)


def details_section(groups: Sequence[Group], policy: Policy | None) -> Section:
    lead = (
        "Agents with the same permissions share an entry. Anything that an entry does not mention "
        "is off."
    )
    if any(fact.one_a_line for group in groups for fact in group.abilities.facts):
        lead += f" {_NOTATION}"
    return Section("Each agent in full", [Paragraph((lead,)), *_blocks(groups, policy)])


def _blocks(groups: Sequence[Group], policy: Policy | None) -> Iterator[Block]:
    families: dict[tuple[Cell, ...], list[Group]] = {}
    for group in groups:
        families.setdefault(group.abilities.cells, []).append(group)
    first_with: dict[Fact, str] = {}
    loners = [one for family in families.values() if len(family) < _WORTH_A_TABLE for one in family]
    if loners:
        yield Cards([_card(group, _facts(group, policy), first_with) for group in loners])
    for family in families.values():
        if len(family) >= _WORTH_A_TABLE:
            yield from _family(family, [_facts(group, policy) for group in family])


def _card(group: Group, facts: Sequence[Fact], first_with: dict[Fact, str]) -> Card:
    shown = [_once(fact, group.agents[0], first_with) for fact in facts]
    if len(group.agents) > _NAMED_IN_A_TITLE:
        shown.insert(0, Fact("Agents", (names(group.agents),)))
    return Card(_title(group.agents), shown)


def _family(family: Sequence[Group], facts: Sequence[Sequence[Fact]]) -> Iterator[Block]:
    """Yield an entry with what similar groups share, and a table of their differences."""
    items = [{fact.label: fact.items for fact in own} for own in facts]
    shared = {
        label: set(first).intersection(*(own.get(label, ()) for own in items))
        for label, first in items[0].items()
    }
    common = [
        Fact(fact.label, tuple(i for i in fact.items if i in shared[fact.label]), fact.one_a_line)
        for fact in facts[0]
        if shared[fact.label]
    ]
    rests = [
        {label: [i for i in its if i not in shared.get(label, ())] for label, its in own.items()}
        for own in items
    ]
    labels = list(dict.fromkeys(label for rest in rests for label in rest if rest[label]))
    yield Cards([Card(_title(agents_of(family)), common)])
    rows = [
        [Cell(names(group.agents)), *(Cell(joined(rest.get(label, ()), "; ")) for label in labels)]
        for group, rest in zip(family, rests, strict=True)
    ]
    headings = [f"{label}, in addition" if shared.get(label) else label for label in labels]
    yield Table("variants", ["Agents", *headings], rows)


def _title(agents: Sequence[str]) -> Phrase:
    if len(agents) <= _NAMED_IN_A_TITLE:
        return names(agents)
    return (Foreign(agents[0]), f" and {counted(len(agents) - 1, 'other')}")


def _facts(group: Group, policy: Policy | None) -> list[Fact]:
    facts = [Fact("Standard level", ((standing_text(group.standing),),))]
    if policy:
        levels = sorted({policy.agents[agent].level.name for agent in group.agents})
        if levels != [group.standing.rung]:
            facts.append(Fact("Based on level", (names(levels),)))
    return [*facts, *group.abilities.facts]


def _once(fact: Fact, agent: str, first_with: dict[Fact, str]) -> Fact:
    """Return the fact, or for a long list that an earlier agent has, a reference to that agent."""
    first = first_with.setdefault(fact, agent)
    if len(fact.items) < _WORTH_A_REFERENCE or first == agent:
        return fact
    return Fact(fact.label, ((f"the same {len(fact.items):,} as ", Foreign(first)),))
