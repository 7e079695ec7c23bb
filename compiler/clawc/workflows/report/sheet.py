"""A report as plain data. Each format draws these blocks, and knows nothing about agents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    NAME = "name"
    CODE = "code"
    QUOTE = "quote"
    REMARK = "remark"  # one of clawc's messages, which cites users' text in backticks


@dataclass(frozen=True, slots=True)
class Foreign:
    """Text that a user wrote any part of. A bare `str` in a phrase is always clawc's own."""

    text: str
    kind: Kind = Kind.NAME


Phrase = tuple[str | Foreign, ...]


class Tone(StrEnum):
    PLAIN = "plain"
    OFF = "off"
    GRANTED = "granted"
    WIDE = "wide"


@dataclass(frozen=True, slots=True)
class Cell:
    phrase: Phrase
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True, slots=True)
class Strip:
    """Stretches of one day, in minutes after midnight."""

    stretches: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Paragraph:
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class Bullets:
    items: Sequence[Phrase]
    title: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """A table of the sheet.

    `style` names its look in HTML. A column of strips is headed by the hours.
    """

    style: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell | Strip]]
    title: str = ""


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    items: tuple[Phrase, ...]
    one_a_line: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    title: Phrase
    facts: Sequence[Fact]


@dataclass(frozen=True, slots=True)
class Cards:
    cards: Sequence[Card]


@dataclass(frozen=True, slots=True)
class Box:
    title: str
    note: str = ""
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True, slots=True)
class Link:
    """A line between two boxes.

    Its ends are (column, row). A `relayed` link leads from an agent to an agent.
    """

    start: tuple[int, int]
    end: tuple[int, int]
    relayed: bool = False


@dataclass(frozen=True, slots=True)
class Picture:
    """The picture of who reaches whom.

    Only HTML draws it, so the tables that follow must hold all that it shows.
    """

    headings: Sequence[str]
    columns: Sequence[Sequence[Box]]
    links: Sequence[Link]
    caption: str


Block = Paragraph | Bullets | Table | Cards | Picture


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    blocks: Sequence[Block]
    alert: bool = False


@dataclass(frozen=True, slots=True)
class Figure:
    number: int
    label: str


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    source: str
    introduction: Phrase
    figures: Sequence[Figure]
    sections: Sequence[Section]
    footer: Phrase


def joined(phrases: Iterable[Phrase], separator: str = ", ") -> Phrase:
    return tuple(run for phrase in phrases for run in (separator, *phrase))[1:]


def names(texts: Sequence[str], most: int | None = None) -> Phrase:
    """Join names as `a, b, c`, or as `a, b and 7 more` when there are over `most`."""
    if most is None or len(texts) <= most:
        return joined((Foreign(text),) for text in texts)
    return (*names(texts[: most - 1]), f" and {len(texts) - most + 1:,} more")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_code(text: str) -> Phrase:
    """Turn one of clawc's own sentences into a phrase, with its backticked parts as code."""
    parts = enumerate(text.split("`"))
    return tuple(Foreign(part, Kind.CODE) if index % 2 else part for index, part in parts if part)
