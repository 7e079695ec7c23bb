"""An agent's table and a command's verdict, as text and as JSON data."""

from collections.abc import Iterator, Sequence

from clawc.model.agent.execution import Verdict
from clawc.model.gateway.documents import JsonObject
from clawc.model.row import Row
from clawc.openclaw.exec_rules.judgement import Judgement
from clawc.workflows.explain.agent_table import Section
from clawc.workflows.formats.json_data import place_data
from clawc.workflows.formats.terminal import Palette, inert

_WIDEST_COLUMN = 52  # one long rule must not push every place off the screen
_MEANINGS = {
    Verdict.DENY: ("is refused", "red"),
    Verdict.ASK: ("waits for a person's approval", "yellow"),
    Verdict.REVIEW: ("goes to the reviewing model, which may approve it", "yellow"),
    Verdict.RUN: ("runs without a prompt", "green"),
    None: ("may or may not be allowed: clawc cannot tell", "magenta"),
}


def judgement_text(line: str, judged: Judgement, palette: Palette) -> str:
    meaning, colour = _MEANINGS[judged.verdict]
    lines = [
        f"{palette.paint(_word(judged.verdict), colour, bold=True)}: `{inert(line)}` {meaning}"
    ]
    lines += [f"  {inert(str(reason))}" for reason in judged.because]
    if judged.verdict is Verdict.ASK:
        lines.append(f"if nobody answers: {_word(judged.unanswered)}")
    return "\n".join(lines)


def judgement_data(judged: Judgement) -> JsonObject:
    return {
        "verdict": _word(judged.verdict),
        "unanswered": _word(judged.unanswered),
        "because": [str(reason) for reason in judged.because],
        "reasons": [{"text": each.text, **place_data(each.place)} for each in judged.because],
    }


def table_text(heading: str, sections: Sequence[Section], palette: Palette) -> str:
    lines = [palette.paint(inert(heading), bold=True)]
    for section in sections:
        lines += ["", palette.paint(section.title, bold=True), *_aligned(section.rows, palette)]
    return "\n".join(lines)


def table_data(sections: Sequence[Section]) -> JsonObject:
    return {
        section.title.lower().replace(" ", "_"): [
            {"capability": row.capability, "value": row.description, **place_data(row.place)}
            for row in section.rows
        ]
        for section in sections
    }


def _aligned(rows: Sequence[Row], palette: Palette) -> Iterator[str]:
    cells = [(inert(row.capability), inert(row.description), row.place) for row in rows]
    name_width = min(_WIDEST_COLUMN, max(len(name) for name, _, _ in cells))
    value_width = min(_WIDEST_COLUMN, max(len(value) for _, value, _ in cells))
    previous = None
    for name, value, place in cells:
        shown, previous = "" if name == previous else name, name
        source = palette.paint(inert(str(place)), "blue") if place else ""
        yield f"  {shown:{name_width}}  {value:{value_width}}  {source}".rstrip()


def _word(verdict: Verdict | None) -> str:
    return "unknown" if verdict is None else str(verdict)
