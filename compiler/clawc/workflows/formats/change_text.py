"""A comparison for a terminal."""

from collections.abc import Iterator, Sequence

from clawc.diagnostics.place import Place, Span
from clawc.model.change import NOT_GRANTED, Change, Direction
from clawc.model.patterns.printing import command_text
from clawc.workflows.formats.folding import folded
from clawc.workflows.formats.results import Comparison, counted, reach
from clawc.workflows.formats.terminal import Palette, inert

_TIGHTER_IN_FULL = 3
_COLOURS = {
    Direction.LOOSER: "red",
    Direction.MIXED: "yellow",
    Direction.UNKNOWN: "magenta",
    Direction.TIGHTER: "green",
    Direction.SAME: "cyan",
}


def comparison_text(comparison: Comparison, palette: Palette = Palette()) -> str:
    """Render a comparison's verdict and changes, without its diagnostics."""
    headline = palette.paint(inert(comparison.headline), _COLOURS[comparison.verdict], bold=True)
    shown = folded(comparison)
    tighter = [one for one in shown.changes if _is_tighter(one)]
    brief = [] if shown.verbose or len(tighter) <= _TIGHTER_IN_FULL else tighter
    whole = [one for one in shown.in_review_order if not (brief and _is_tighter(one))]
    blocks = [_change(change, shown, palette) for change in whole]
    if facts := [f"{text}  ({place})" if place else text for text, place in shown.facts]:
        blocks.insert(0, "\n".join(map(inert, facts)))
    if brief:
        heading = "Tighter, so this may stop working (--verbose shows where each is set):"
        blocks.append("\n".join([palette.paint(heading, "green", bold=True), *_lines(brief)]))
    return "\n\n".join([headline, *blocks]) + "\n"


def _is_tighter(change: Change) -> bool:
    return change.direction is Direction.TIGHTER


def _lines(changes: Sequence[Change]) -> Iterator[str]:
    """Yield a line for each change, grouped by the agents that it affects."""
    by_reach: dict[str, list[Change]] = {}
    for change in changes:
        if not change.layer:
            by_reach.setdefault(reach(change), []).append(change)
    for whom, own in by_reach.items():
        yield inert(f"  {whom}")
        yield from (inert(f"    {change.before} -> {change.after}") for change in own)
    if spare := sum(bool(change.layer) for change in changes):
        yield f"  and {counted(spare, 'change')} to one layer alone, with no effect today"


def change_rows(change: Change, comparison: Comparison) -> Iterator[tuple[str, str, Place | None]]:
    """Yield the label, text and place of each row that describes a change to people."""
    yield "before", change.before, _telling(change.before, change.old_place)
    yield "after", change.after, _telling(change.after, change.new_place)
    if change.witness:
        yield "witness", command_text(change.witness), None
    if advice := comparison.advice.get(change):
        yield "help", advice, None


def _telling(text: str, place: Place | None) -> Place | None:
    """Return the place to show, or None for "not granted" in a policy, where no line says so."""
    return None if text.endswith(NOT_GRANTED) and isinstance(place, Span) else place


def _change(change: Change, comparison: Comparison, palette: Palette) -> str:
    title = inert(f"{change.direction}[{change.capability}]")
    lines = [
        f"{palette.paint(title, _COLOURS[change.direction], bold=True)}: {inert(reach(change))}"
    ]
    for label, text, place in change_rows(change, comparison):
        where = palette.paint(inert(f"  ({place})"), "blue") if place else ""
        lines.append(f"{label:>9}: {inert(text)}{where}")
    return "\n".join(lines)
