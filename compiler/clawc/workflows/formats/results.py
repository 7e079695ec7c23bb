"""What a command hands to a format, and the wording that all formats share."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, Severity, has_errors
from clawc.diagnostics.place import Place, SourceText, Span
from clawc.model.change import Change, Direction, overall, widenings_first
from clawc.model.gateway.deployment import UNLISTED_AGENT
from clawc.model.gateway.documents import JsonObject
from clawc.model.wording import first_few

_AGENTS_SHOWN = 6
_BY_HAND = "any agent added to the config by hand"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"
    SARIF = "sarif"


@dataclass(frozen=True, slots=True)
class Findings:
    """The diagnostics that a command found.

    `summary` replaces the count of errors, and `data` adds fields to the JSON.
    """

    diagnostics: tuple[Diagnostic, ...]
    command: str = "check"
    summary: str = ""
    data: JsonObject = field(default_factory=dict)

    @property
    def headline(self) -> str:
        counts = Counter(found.severity for found in self.diagnostics)
        shown = [each for each in Severity if counts[each] or each is not Severity.NOTE]
        return self.summary or ", ".join(counted(counts[each], each) for each in shown)


class Fact(NamedTuple):
    """A summary line, shown beside the changes. Formats escape all of it as users' text."""

    text: str
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    """The changes between two sides, named `old` and `new`, with `advice` on each.

    An error among the `diagnostics` means that a side could not be read. A change that has no line
    in the checkout is pinned to the `subject`. `verbose` keeps text and Markdown unfolded. JSON has
    the fields of `data` in place of the `facts`.
    """

    old: str
    new: str
    changes: tuple[Change, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    command: str = "diff"
    advice: Mapping[Change, str] = field(default_factory=dict)
    subject: SourceText | None = None
    verbose: bool = False
    facts: tuple[Fact, ...] = ()
    data: JsonObject = field(default_factory=dict)

    @property
    def verdict(self) -> Direction:
        return Direction.UNKNOWN if has_errors(self.diagnostics) else overall(self.changes)

    @property
    def in_review_order(self) -> list[Change]:
        return widenings_first(self.changes)

    @property
    def tally(self) -> str:
        if has_errors(self.diagnostics):
            return "not compared"
        counts = Counter(change.direction for change in self.in_review_order)
        if len(counts) < 2:
            return counted(len(self.changes), "change")
        each = ", ".join(f"{count:,} {direction}" for direction, count in counts.items())
        return f"{counted(len(self.changes), 'change')} ({each})"

    @property
    def headline(self) -> str:
        return f"{self.verdict}: {self.tally} from {self.old} to {self.new}"


Result = Findings | Comparison


class Anchor(NamedTuple):
    """A file as a code host names it, and the stretch of it, where that is known."""

    path: str
    span: Span | None = None


Locate = Callable[[Place], Anchor | None]


def as_named(place: Place) -> Anchor:
    return Anchor(place.file, place if isinstance(place, Span) else None)


def counted(number: int, noun: str) -> str:
    return f"{f'{number:,}' if number else 'no'} {noun}{'' if number == 1 else 's'}"


def reach(change: Change, spelt: Callable[[str], str] = str) -> str:
    """Return whom a change affects, and in which layer. `spelt` escapes the users' text."""
    names = [_BY_HAND if agent == UNLISTED_AGENT else spelt(agent) for agent in change.agents]
    whom = first_few(names, _AGENTS_SHOWN) or "the gateway"
    if change.policies:
        whom += f" in {first_few([spelt(name) for name in change.policies], _AGENTS_SHOWN)}"
    return f"{whom}, in the {spelt(change.layer)} layer alone" if change.layer else whom
