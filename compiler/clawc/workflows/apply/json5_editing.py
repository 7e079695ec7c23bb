"""Edits JSON5 text to hold other data, and leaves every part that does not change as it stands.

No library does this for us: json-five installs itself as `json5`, and json5kit cannot parse block
comments. The text has been parsed before, so finding its parts takes only a list of tokens.
"""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any

import pyjson5

from clawc.openclaw.emit.rendering import json5_text, json_text

_COMMENT = r"//[^\r\n\u2028\u2029]*+|/\*.*?\*/"
_STRING = r"""\"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_BLANK = re.compile(rf"(?:[\s\ufeff]|{_COMMENT})*+", re.DOTALL)
_REST_OF_LINE = re.compile(rf"(?:[ \t]|{_COMMENT})*+(?=[\r\n\u2028\u2029])", re.DOTALL)
_WORD = re.compile(rf"{_STRING}|[^\s\ufeff,:\]}}/]++", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({_COMMENT})", re.DOTALL)
_INDENT = re.compile(r"[\r\n]([ \t]*)\Z")
_SHORT = 60


@dataclass(frozen=True, slots=True)
class _Member:
    """One entry of a block. Its text is `lead label value gap , trail`.

    `label` is the key with its colon, and `trail` the comment that ends its line.
    """

    lead: str
    label: str
    value: "_Value"
    gap: str = ""
    trail: str = ""
    is_new: bool = False


@dataclass(frozen=True, slots=True)
class _Value:
    """A JSON5 value with its layout.

    `members` and `tail`, the blank before the closing bracket, are those of a block.
    """

    text: str
    members: list[_Member] = field(default_factory=list)
    tail: str = ""
    ends_in_comma: bool = False


def is_same_data(one: Any, other: Any) -> bool:
    """Say whether two values are equal. This is stricter than `==`, which takes 0 for false."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def edited(text: str, old: Any, new: Any) -> str:
    """Return `text`, which holds `old`, changed to hold `new`.

    What is added follows the text's own indentation, line ends and quoting of keys.
    """
    before = _blank(text, 0)
    root = _parse(text, len(before))
    after = text[len(before) + len(root.text) :]
    return before + _Editor(text, root).value(root, old, new, "") + after


def comments_in(text: str) -> list[str]:
    return list(filter(None, _STRING_OR_COMMENT.findall(text)))


def _matched(pattern: re.Pattern[str], text: str, start: int) -> str:
    found = pattern.match(text, start)
    return found[0] if found else ""


def _blank(text: str, start: int) -> str:
    return _matched(_BLANK, text, start)


def _parse(text: str, start: int) -> _Value:
    if text[start] not in "{[":
        return _Value(_matched(_WORD, text, start))
    members, at, has_comma = [], start + 1, False
    while text[at + len(lead := _blank(text, at))] not in "}]":
        at = label_start = at + len(lead)
        if text[start] == "{":
            at += len(_matched(_WORD, text, at))
            at += len(_blank(text, at)) + len(":")
            at += len(_blank(text, at))
        label, value = text[label_start:at], _parse(text, at)
        at += len(value.text)
        gap = _blank(text, at)
        has_comma = text[at + len(gap)] == ","
        at += len(gap) + 1 if has_comma else 0
        trail = _matched(_REST_OF_LINE, text, at)
        at += len(trail)
        members.append(_Member(lead, label, value, gap if has_comma else "", trail))
    return _Value(text[start : at + len(lead) + 1], members, lead, has_comma)


def _key(member: _Member) -> str:
    return str(next(iter(pyjson5.decode(f"{{{member.label}0}}"))))


def _indent_after(lead: str) -> str | None:
    found = _INDENT.search(lead)
    return found[1] if found else None


def _inline(part: _Member | str) -> _Member | str:
    return replace(part, lead=" ") if isinstance(part, _Member) and part.is_new else part


def _identity(item: Any) -> str:
    """Return what tells a list's item from the others, so that an edited one is recognised."""
    if isinstance(item, dict) and isinstance(item.get("match"), dict):  # a binding
        item = [item.get("agentId"), item["match"] | {"accountId": None}]
    elif isinstance(item, dict):
        item = item.get("id", item)
    return json.dumps(item, sort_keys=True)


def _origins(old: list[Any], new: list[Any]) -> dict[int, int]:
    """Return the index in `old` of each item of `new` that was kept, moved or replaced in place."""
    before, after = list(map(_identity, old)), list(map(_identity, new))
    edits = [
        (tag, range(old_start, old_end), range(new_start, new_end))
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
            None, before, after
        ).get_opcodes()
    ]
    origins: dict[int, int] = {}
    removed: dict[str, list[int]] = {}
    for tag, olds, news in edits:
        if tag == "equal":
            origins.update(zip(news, olds, strict=True))
            continue
        for index in olds:
            removed.setdefault(before[index], []).append(index)
    for index, identity in enumerate(after):
        if index not in origins and removed.get(identity):
            origins[index] = removed[identity].pop(0)
    used = set(origins.values())
    for _, olds, news in edits:
        added = [index for index in news if index not in origins]
        origins.update(zip(added, (index for index in olds if index not in used), strict=False))
    return origins


class _Editor:
    def __init__(self, text: str, root: _Value) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._step = next(filter(None, (_indent_after(one.lead) for one in root.members)), "  ")
        self._is_strict = all(member.label.startswith('"') for member in root.members)

    def value(self, written: _Value, old: Any, new: Any, indent: str) -> str:
        """Return the text for `new` in the place of `written`, on a line with this indent."""
        if is_same_data(old, new):
            return written.text
        if type(old) is not type(new) or not (written.members or written.tail.strip()):
            return self._fresh(new, indent)
        indents = (_indent_after(member.lead) for member in written.members)
        inner = next((each for each in indents if each is not None), None)
        entries = self._entries if isinstance(new, dict) else self._items
        parts = list(entries(written, old, new, indent, inner or indent + self._step))
        added = [part for part in parts if isinstance(part, _Member) and part.is_new]
        addition = "".join(member.label + member.value.text for member in added)
        tail = written.tail
        if not written.members:  # its comments stay ahead of what is added
            parts, tail = [tail, *parts], self._newline + indent
        elif inner is None and len(addition) <= _SHORT and "\n" not in addition:
            parts = [_inline(part) for part in parts]
        elif inner is None and "\n" not in tail:
            tail = tail.rstrip(" ") + self._newline + indent
        return self._block(written, parts, tail, indent)

    def _entries(
        self, written: _Value, old: Any, new: Any, indent: str, inner: str
    ) -> Iterator[_Member | str]:
        keys = list(map(_key, written.members))
        in_force = dict(zip(keys, written.members, strict=True))  # the last of a repeated key
        for key, member in zip(keys, written.members, strict=True):
            if key not in new:
                yield member.lead
            elif member is in_force[key]:
                yield self._changed(member, old[key], new[key], indent)
            else:
                yield member
        for key in (key for key in new if key not in old):
            label = self._fresh({key: 0}, "").strip("{}0 \t\r\n") + " "
            yield self._added(label, new[key], inner)

    def _items(
        self, written: _Value, old: Any, new: Any, indent: str, inner: str
    ) -> Iterator[_Member | str]:
        origins = _origins(old, new)
        gone = deque(sorted(set(range(len(old))).difference(origins.values())))
        for index, item in enumerate(new):
            if (origin := origins.get(index)) is None:
                yield self._added("", item, inner)
                continue
            while gone and gone[0] < origin:
                yield written.members[gone.popleft()].lead
            yield self._changed(written.members[origin], old[origin], item, indent)
        yield from (written.members[index].lead for index in gone)

    def _changed(self, member: _Member, old: Any, new: Any, indent: str) -> _Member:
        own = _indent_after(member.lead)
        text = self.value(member.value, old, new, indent if own is None else own)
        return replace(member, value=_Value(text))

    def _added(self, label: str, value: Any, indent: str) -> _Member:
        text = self._fresh(value, indent)
        return _Member(self._newline + indent, label, _Value(text), is_new=True)

    def _block(self, written: _Value, parts: list[_Member | str], tail: str, indent: str) -> str:
        """Join members. A string stands for a removed one, and is the blank that led up to it."""
        last = next((part for part in reversed(parts) if isinstance(part, _Member)), None)
        pieces: list[str] = []
        for part in parts:
            if isinstance(part, str):
                pieces.append(part.rstrip())
            else:
                comma = "," if part is not last or written.ends_in_comma else ""
                pieces += part.lead, part.label + part.value.text + part.gap + comma + part.trail
        return written.text[0] + self._joined([*pieces, tail + written.text[-1]], indent)

    def _joined(self, pieces: list[str], indent: str) -> str:
        """Join pieces, with a line break wherever a `//` comment would swallow the next one."""
        joined: list[str] = []
        for piece in filter(None, pieces):
            last = comments_in(joined[-1])[-1:] if joined and "//" in joined[-1] else []
            is_open = last and last[0].startswith("//") and joined[-1].endswith(last[0])
            if is_open and piece[0] not in "\r\n\u2028\u2029":
                joined.append(self._newline + indent)
            joined.append(piece)
        return "".join(joined)

    def _fresh(self, value: Any, indent: str) -> str:
        text = (json_text(value) if self._is_strict else json5_text(value, {})).rstrip()
        return re.sub(
            r"\n( *)", lambda line: self._newline + indent + self._step * (len(line[1]) // 2), text
        )
