"""Lays a document out as JSON, or as JSON5 with comments.

`json` and `json5` write the keys and values. The layout is done here, because neither writes
comments, and both would lay out a shared block again for every agent.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import json5

from clawc.model.gateway.documents import JsonObject

# Keyed by the keys and list indexes that lead to a value. Each comment is one line.
Comments = Mapping[tuple[str | int, ...], str]
# Writes a string, number, boolean or null. The flag says that it is a key.
_Spelling = Callable[[Any, bool], str]

_ONE_LINE_WIDTH = 80
_BLOCKS = (dict, list, tuple)
_JSON5 = json5.JSON5Encoder()


def json_text(value: object) -> str:
    """Return the value as strict JSON, with a final newline."""
    return _Layout({}, _in_json).text(value, ()) + "\n"


def json5_text(value: object, comments: Comments) -> str:
    """Return the value as JSON5. The comment for the empty path heads the text."""
    heading = f"// {comments[()]}\n" if () in comments else ""
    return f"{heading}{_Layout(comments, _in_json5).text(value, ())}\n"


def in_comment(text: str) -> str:
    """Return the text quoted and in ASCII, since JSON5 also ends a comment at U+2028 and U+2029."""
    return json.dumps(text)


def _in_json(value: Any, _: bool) -> str:
    return json.dumps(value)


def _in_json5(value: Any, is_key: bool) -> str:
    # json5 writes NUL as `\0`, which no digit may follow.
    if isinstance(value, str) and "\0" in value:
        return json.dumps(value)
    # OpenClaw's parser knows fewer letters than Python, so only an ASCII key goes unquoted.
    return _JSON5.encode(value, set(), 0, as_key=is_key and value.isascii())


class _Layout:
    def __init__(self, comments: Comments, spelling: _Spelling) -> None:
        self._comments = comments
        self._spelt = lru_cache(maxsize=None, typed=True)(spelling)
        self._blocks: dict[tuple[int, int], str] = {}
        self._commented = {path[:-1] for path in comments}

    def text(self, value: Any, path: tuple[str | int, ...]) -> str:
        return self._block(value, path) if isinstance(value, _BLOCKS) else self._spelt(value, False)

    def _block(self, block: JsonObject | Sequence[Any], path: tuple[str | int, ...]) -> str:
        same_block = id(block), len(path)
        if text := self._blocks.get(same_block):
            return text
        is_object, spelt = isinstance(block, dict), self._spelt
        members = block.items() if isinstance(block, dict) else enumerate(block)
        indent = "\n" + "  " * (len(path) + 1)
        lines = []
        for name, value in members:
            is_block = isinstance(value, _BLOCKS)
            line = self._block(value, (*path, name)) if is_block else spelt(value, False)
            if is_object:
                line = f"{spelt(name, True)}: {line}"
            if path in self._commented and (comment := self._comments.get((*path, name))):
                line = f"// {comment}{indent}{line}"
            lines.append(line)
        text = self._blocks[same_block] = _enclosed(lines, "{}" if is_object else "[]", indent)
        return text


def _enclosed(lines: list[str], brackets: str, indent: str) -> str:
    """Return the members in their brackets, on one line if they fit."""
    if sum(map(len, lines)) <= _ONE_LINE_WIDTH - len(indent):
        one_line = ", ".join(lines)
        if "\n" not in one_line:
            padding = " " if brackets == "{}" and lines else ""
            return f"{brackets[0]}{padding}{one_line}{padding}{brackets[1]}"
    return f"{brackets[0]}{indent}{(',' + indent).join(lines)}{indent[:-2]}{brackets[1]}"
