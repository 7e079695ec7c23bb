"""What the reader meets besides settings: openings, keys that it cannot read, and notes."""

from dataclasses import replace
from typing import TypeVar

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Opening, Unknown

_Finding = TypeVar("_Finding", Opening, Unknown, Diagnostic)


class Findings:
    """What the reader noticed along the way.

    Each is kept once, in the order met, however many agents inherit its key.
    """

    __slots__ = ("notes", "openings", "unknowns")

    def __init__(self) -> None:
        self.openings: dict[Opening, None] = {}
        self.unknowns: dict[Unknown, None] = {}
        self.notes: dict[Diagnostic, None] = {}

    def opening(self, name: str, effect: str, key: Key) -> None:
        self.openings[Opening(name, None, effect, key)] = None

    def unknown(self, reason: str, key: Key, *, inert: bool = False) -> None:
        self.unknowns[Unknown(reason, key, None, inert)] = None
        _refuse_past_the_limit(len(self.unknowns), key)

    def ignored(self, message: str, key: Key, hint: str) -> None:
        self.notes[Diagnostic("ignored-key", message, key, hint, severity=Severity.NOTE)] = None
        _refuse_past_the_limit(len(self.notes), key)

    def adopt(self, shared: "Findings", agent: str) -> None:
        """Take over, for one agent, what was found in settings that several may have."""
        for opening in shared.openings:
            self.openings[replace(_placed(opening, agent), agent=agent)] = None
        for unknown in shared.unknowns:
            self.unknowns[replace(_placed(unknown, agent), agent=agent)] = None
        for note in shared.notes:
            self.notes[_placed(note, agent)] = None


def _refuse_past_the_limit(count: int, key: Key) -> None:
    if count > limits.DOCUMENT_FINDINGS:
        message = f"stopped after {limits.DOCUMENT_FINDINGS:,} keys that clawc cannot read"
        hint = "check that this file is an OpenClaw config or approvals file"
        raise InputError(Diagnostic("too-many-errors", message, Key(key.file), hint))


def _placed(finding: _Finding, agent: str) -> _Finding:
    place = finding.place
    return replace(finding, place=place.for_agent(agent)) if isinstance(place, Key) else finding
