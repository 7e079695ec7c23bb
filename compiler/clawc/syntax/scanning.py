"""Finds strings, comments and statement ends in text that may not parse."""

import re

from clawc.diagnostics.place import SourceText, Span

LANDMARK = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)
      | (?P<comment>(?<![^ \t\n])\#[^\n]*)
      | (?P<reference>\$\{\w*\})
      | [{};\n]""",
    re.VERBOSE,
)


def span_between(source: SourceText, start: int, end: int) -> Span:
    def line_and_column(position: int) -> tuple[int, int]:
        text = source.text
        return text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)

    return Span(source, *line_and_column(start), *line_and_column(end))


def statement_end(text: str, start: int, error: int, *, in_block: bool) -> int:
    """Where the statement that holds `error` ends, with any block that it opens."""
    depth = 0
    for landmark in LANDMARK.finditer(text, start):
        mark, position = landmark[0], landmark.start()
        if mark == "{":
            depth += 1
        elif mark == "}" and depth:
            depth -= 1
        elif (
            position >= error and not depth and (mark in (";", "\n") or (in_block and mark == "}"))
        ):
            return position
    return len(text)


def unclosed_braces(text: str, start: int) -> int:
    marks = [landmark[0] for landmark in LANDMARK.finditer(text, start)]
    return marks.count("{") - marks.count("}")
