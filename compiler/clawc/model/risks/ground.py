"""Why an agent raises a risk."""

from dataclasses import dataclass

from clawc.diagnostics.diagnostic import Label
from clawc.diagnostics.place import Place
from clawc.model.patterns.rule import Rule


@dataclass(frozen=True, slots=True)
class Ground:
    """One cause of a risk.

    `reason` is a clause about the agent, and `place` is the line or key that grants it.

    What an `accept` covers is told apart by `item` (a tool, a sender, a channel, a delegate) or,
    for commands, by `rule`. Neither changes when the same grant is merely narrowed or reworded.
    `way_out` replaces the risk's own advice. One that `is_derived` is the ground of a graver risk.
    """

    reason: str
    place: Place | None
    item: str = ""
    rule: Rule | None = None
    witness: tuple[str, ...] | None = None
    related: tuple[Label, ...] = ()
    way_out: str = ""
    is_derived: bool = False
