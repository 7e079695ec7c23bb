"""One posture in plain words: a cell for the table, and the details, of each capability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clawc.model.agent.execution import ExecMode
from clawc.model.agent.files import FileScope
from clawc.model.agent.posture import Posture
from clawc.model.row import Row
from clawc.openclaw.exec_rules.rule_wording import with_patterns
from clawc.releases.release import Release
from clawc.workflows.report.hours import schedule_phrase
from clawc.workflows.report.sheet import Cell, Fact, Foreign, Phrase, Tone
from clawc.workflows.report.vocabulary import UNBOUNDED, Words, words_for

NOTHING = Cell(("no",), Tone.OFF)

_FULL_WITH_EXCEPTIONS = (
    "any command runs without asking; its exceptions stop mistakes, but not a hijacked model"
)

_UNGRANTED = Posture().summary()
# What even an empty posture mentions. The other capabilities refine one of these.
COLUMNS = tuple(_UNGRANTED)


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a posture may do, for the report.

    `cells` follow COLUMNS, and `facts` leave out what is off.
    """

    cells: tuple[Cell, ...]
    facts: tuple[Fact, ...]


def abilities_of(posture: Posture, release: Release) -> Abilities:
    execution = with_patterns(posture.execution)
    rows: dict[str, list[Row]] = {}
    for row in replace(posture, execution=execution).rows():
        rows.setdefault(row.capability, []).append(row)
    described = {name: _described(name, its_rows) for name, its_rows in rows.items()}
    described["files"] = _files(posture, release)
    if execution.mode is ExecMode.FULL and (execution.ask_rules or execution.deny_rules):
        described["exec"] = described["exec"][0], ((_FULL_WITH_EXCEPTIONS,),)
    if posture.heartbeat.enabled:
        described["heartbeat"] = Cell(("yes",), Tone.GRANTED), (schedule_phrase(posture.heartbeat),)
    return Abilities(
        tuple(described[name][0] for name in COLUMNS),
        tuple(
            Fact(words_for(name).label, items, words_for(name).one_a_line)
            for name, (_, items) in described.items()
            if items
        ),
    )


def _described(capability: str, rows: Sequence[Row]) -> tuple[Cell, tuple[Phrase, ...]]:
    values = sorted({row.description for row in rows})
    # A listed name is a grant even when it is spelt `none`, and only then has its row an item.
    if not rows[0].item and values in ([_UNGRANTED.get(capability)], ["none"]):
        return NOTHING, ()
    words = words_for(capability)
    known = sorted(words.values[value] for value in values if value in words.values)
    unknown = [value for value in values if value not in words.values]
    others = map(Foreign, sorted(unknown, key=lambda value: value.startswith("except ")))
    runs: list[str | Foreign] = [*known, *others]
    return _cell(rows, words), tuple((run,) for run in runs)


def _cell(rows: Sequence[Row], words: Words) -> Cell:
    first = rows[0]
    if any(row.description in UNBOUNDED and row.item in ("", "any", "*") for row in rows):
        return Cell(("any",), Tone.WIDE)
    if short := words.short.get(first.description, words.otherwise):
        return Cell((short,), Tone.GRANTED)
    if first.item:
        granted = [row for row in rows if not row.description.startswith("except ")]
        return Cell((f"{len(granted):,} listed",), Tone.GRANTED)
    return Cell((Foreign(first.description),), Tone.GRANTED)


def _files(posture: Posture, release: Release) -> tuple[Cell, tuple[Phrase, ...]]:
    """Describe an agent's file access, by its scope and whether any tool reads or writes."""
    writes = bool(posture.tools.builtin & release.writing_tools)
    verb = "changes" if writes else "reads"
    if posture.files is FileScope.ANYWHERE:
        return Cell((f"{verb} any",), Tone.WIDE), (
            ("its tools are not limited to its own folder",),
        )
    if not (writes or posture.uses("read")):
        return NOTHING, ()
    if posture.folders:
        cell = Cell((f"{verb} its own and listed folders",), Tone.GRANTED)
        return cell, (("its tools stay in its own folder and the other folders",),)
    return Cell((f"{verb} its own",), Tone.GRANTED), (("its tools stay in its own folder",),)
