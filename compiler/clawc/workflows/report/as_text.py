"""A sheet for a terminal or a plain-text mail."""

import io
import textwrap
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from clawc.workflows.formats.terminal import inert
from clawc.workflows.report.sheet import (
    Block,
    Bullets,
    Card,
    Cards,
    Cell,
    Foreign,
    Kind,
    Paragraph,
    Phrase,
    Sheet,
    Strip,
    Table,
)
from clawc.workflows.report.strips import scale_columns, strip_text

WIDTH = 100
_LABEL_WIDTH = 23
_MARKS = {Kind.QUOTE: ("“", "”"), Kind.CODE: ("`", "`")}


def as_text(sheet: Sheet) -> str:
    parts = [
        _underlined(sheet.title, "="),
        _wrapped(_plain(sheet.introduction)),
        "\n".join(f"{figure.number:>6,} {figure.label}" for figure in sheet.figures),
    ]
    for section in sheet.sections:
        parts.append("\n" + _underlined(section.title, "-"))
        parts += [part for block in section.blocks for part in _parts(block) if part]
    return "\n\n".join([*parts, _plain(sheet.footer)]) + "\n"


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Paragraph():
            yield _wrapped(_plain(block.phrase))
        case Bullets():
            yield block.title and f"{block.title}:"
            yield "\n".join(_wrapped(_plain(item), "  • ") for item in block.items)
        case Table():
            yield block.title and f"{block.title}:"
            yield _table(block)
        case Cards():
            yield from map(_card, block.cards)


def _table(table: Table) -> str:
    grid, scales = (
        Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0)),
        scale_columns(table),
    )
    for at, heading in enumerate(table.headings):
        grid.add_column(scales.get(at, heading), overflow="fold", no_wrap=at in scales)
    for row in table.rows:
        grid.add_row(*(Text(_cell(cell)) for cell in row))
    page = io.StringIO()
    Console(file=page, width=WIDTH - 2, height=25, color_system=None).print(grid)
    return "\n".join(_defused(f"  {line}".rstrip()) for line in page.getvalue().splitlines())


def _cell(cell: Cell | Strip) -> str:
    return _plain(cell.phrase) if isinstance(cell, Cell) else strip_text(cell)


def _card(card: Card) -> str:
    lines = [_wrapped(_plain(card.title))]
    for fact in card.facts:
        texts = [_plain(item) for item in fact.items]
        label = f"  {fact.label}".ljust(_LABEL_WIDTH)
        for text in texts if fact.one_a_line else [", ".join(texts)]:
            lines.append(_wrapped(text, label))
            label = " " * len(label)
    return "\n".join(lines)


def _plain(phrase: Phrase) -> str:
    return inert("".join(run if isinstance(run, str) else _foreign(run) for run in phrase))


def _foreign(run: Foreign) -> str:
    opening, closing = _MARKS.get(run.kind, ("", ""))
    return f"{opening}{run.text}{closing}"


def _wrapped(text: str, lead: str = "") -> str:
    indent = " " * len(lead)
    lines = textwrap.wrap(
        text, WIDTH, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False
    )
    return "\n".join(map(_defused, lines))


def _defused(line: str) -> str:
    """Escape a leading `::`, which a CI runner would obey however far it is indented."""
    return line.replace("::", r"\::", 1) if line.lstrip().startswith("::") else line


def _underlined(title: str, rule: str) -> str:
    return f"{title}\n{rule * len(title)}"
