"""The one record that every output format renders."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from clawc.diagnostics.place import Place, Span
from clawc.diagnostics.secrets import may_hold_secret, quotes_masked


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Label:
    place: Place
    text: str = ""


@dataclass(frozen=True, slots=True)
class Replacement:
    """An edit that mends the problem, for editors."""

    span: Span
    text: str


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    message: str
    place: Place | None
    hint: str = ""
    label: str = ""
    related: tuple[Label, ...] = ()
    severity: Severity = Severity.ERROR
    witness: tuple[str, ...] | None = None
    fix: Replacement | None = None

    def __post_init__(self) -> None:
        """Mask secrets once, for every output format."""
        for name in ("message", "hint", "label"):
            object.__setattr__(self, name, quotes_masked(getattr(self, name)))
        if self.witness and may_hold_secret(" ".join(self.witness)):
            object.__setattr__(self, "witness", None)


class InputError(Exception):
    """A bad policy or an unreadable input: exit status 1."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n".join(found.message for found in diagnostics))
        self.diagnostics = diagnostics


class CompilerBugError(Exception):
    """clawc broke its own promise: exit status 70."""


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(found.severity is Severity.ERROR for found in diagnostics)


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Return the diagnostics sorted by place, without duplicates."""

    def position(found: Diagnostic) -> tuple[str, int, int]:
        if isinstance(found.place, Span):
            return found.place.file, found.place.line, found.place.column
        return found.place.file if found.place else "", 0, 0

    return tuple(sorted(dict.fromkeys(diagnostics), key=position))
