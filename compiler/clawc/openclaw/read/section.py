"""Typed access to one object of a document, which may hold anything.

A value that cannot be read is recorded as unknown, by its key and never by its content, and the
caller gets the loose reading in its place.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document, JsonObject
from clawc.openclaw.read.findings import Findings

REFERENCE = re.compile(r"(?<!\$)\$\{[A-Z_][A-Z0-9_]*\}")
_ESCAPED_REFERENCE = re.compile(r"\$(?=\$\{[A-Z_][A-Z0-9_]*\})")
_LARGEST_EXACT_INTEGER = 2**53


class Section:
    __slots__ = ("_children", "data", "file", "findings", "path")

    def __init__(self, data: JsonObject, file: str, path: str, findings: Findings) -> None:
        self.data = data
        self.file = file
        self.path = path
        self.findings = findings
        self._children: dict[str, Section] = {}

    @classmethod
    def of(cls, document: Document, findings: Findings) -> "Section":
        return cls(document.data, document.name, "", findings)

    def __contains__(self, name: str) -> bool:
        return name in self.data

    def __getitem__(self, dotted: str) -> "Section":
        """Return the object at a dotted path, or an empty one if it is absent."""
        found = self
        for name in dotted.split("."):
            found = found.child(name)
        return found

    def key(self, name: str = "") -> Key:
        return Key(self.file, self._path_of(name))

    def child(self, name: str) -> "Section":
        if name not in self._children:
            self._children[name] = self._nested(name, self.data.get(name, {}))
        return self._children[name]

    def children(self) -> Iterator[tuple[str, "Section"]]:
        return ((name, self.child(name)) for name in self.data)

    def objects(self, name: str) -> list["Section"]:
        items = self.items(name) or ()
        return [self._nested(f"{name}[{index}]", item) for index, item in enumerate(items)]

    def flag(self, name: str, default: bool, *, loose: bool = True) -> bool:
        value = self.data.get(name, default)
        if isinstance(value, bool):
            return value
        self.unreadable(name, "true or false")
        return loose

    def choice(self, name: str, loosest_first: Sequence[str], default: str = "") -> str:
        if name not in self.data:
            return default
        if self.data[name] in loosest_first:
            return str(self.data[name])
        self.unreadable(name, f"one of {', '.join(loosest_first)}")
        return loosest_first[0]

    def raw_text(self, name: str) -> str:
        """Return a string with its `${NAME}` references as written, or "" if it is absent."""
        value = self.data.get(name, "")
        if isinstance(value, str):
            return value.strip()
        self.unreadable(name, "a string")
        return ""

    def text(self, name: str) -> str:
        return self._literal(name, self.raw_text(name))

    def items(self, name: str) -> Sequence[Any] | None:
        """Return a list, or None if it is absent or unreadable. A lone string is a list of one."""
        if name not in self.data:
            return None
        value = self.data[name]
        if isinstance(value, list | tuple):
            return value
        lone = isinstance(value, str) and not REFERENCE.search(value)
        self.unreadable(name, "a list", inert=lone)
        return [value] if lone else None

    def ids(self, name: str) -> tuple[str, ...] | None:
        """Return a list of senders' or rooms' ids. Numbers count, and references are kept."""
        items = self.items(name)
        if items is None:
            return ("*",) if name in self.data else None
        found = [id_text(item) for item in items]
        if None in found:
            self.unreadable(name, "a list of strings")
        return tuple(item for item in found if item)

    def words(self, name: str) -> tuple[str, ...] | None:
        """Return a list of names whose meaning matters. A `${NAME}` among them is unknown."""
        found = self.ids(name)
        return None if found is None else tuple(self._literal(name, word) for word in found)

    def unreadable(self, name: str, expected: str, *, inert: bool = False) -> None:
        value = self.data.get(name)
        if isinstance(value, str) and REFERENCE.search(value):
            self._from_environment(name)
        else:
            self.findings.unknown(f"`{name}` should be {expected}", self.key(name), inert=inert)

    def _path_of(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path and name else self.path + name

    def _nested(self, name: str, value: object) -> "Section":
        if not isinstance(value, dict):
            self.unreadable(name, "an object", inert=value == [])
            value = {}
        return Section(value, self.file, self._path_of(name), self.findings)

    def _literal(self, name: str, text: str) -> str:
        if REFERENCE.search(text):
            self._from_environment(name)
        return unescaped(text)

    def _from_environment(self, name: str) -> None:
        self.findings.unknown(f"`{name}` depends on the Gateway's environment", self.key(name))


def holder(name: str, own: Section, inherited: Section) -> Section:
    """Return the agent's own section if it has the key, and else the inherited one."""
    return own if name in own.data else inherited


def unescaped(text: str) -> str:
    return _ESCAPED_REFERENCE.sub("", text) if "$" in text else text


def id_text(value: object) -> str | None:
    if isinstance(value, str):
        return value.strip()
    if type(value) is int and abs(value) <= _LARGEST_EXACT_INTEGER:
        return str(value)
    return None
