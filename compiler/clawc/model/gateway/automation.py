"""A scheduled job that a policy permits, or that an installation has stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from clawc.diagnostics.place import Place
from clawc.model.patterns.credentials import shown_rule
from clawc.model.patterns.rule import Rule
from clawc.model.wording import duration_text, name_text, string_text


@dataclass(frozen=True, slots=True)
class Automation:
    """A stored job.

    The job wakes an agent, or runs a command that `rule` matches. One that does both is two.

    One that wakes an agent does so at most once in `every_ms`. With 0 there is no such limit.
    A stored job has its `id`. Names need not be unique.
    """

    name: str
    agent: str | None = None
    rule: Rule | None = None
    every_ms: int = 0
    id: str = field(default="", compare=False)
    place: Place | None = field(default=None, compare=False)

    @property
    def text(self) -> str:
        """Return the policy line that declares this automation."""
        work = (
            f"command {shown_rule(replace(self.rule, place=self.place))}"
            if self.rule
            else f"agent {name_text(self.agent or '')}"
        )
        return f"automation {string_text(self.name)} {work}{self.frequency}"

    @property
    def frequency(self) -> str:
        """Return the end of the line that limits how often the job runs, if there is one."""
        return f" every {duration_text(self.every_ms)}" if self.every_ms else ""


def joint_interval_ms(intervals: Sequence[int]) -> int:
    """Return the mean time between the runs of several schedules, rounded down to a second.

    It is 0 if one of them has no limit.
    """
    if not all(intervals):
        return 0
    return int(1 / sum(Fraction(1000, one) for one in intervals)) * 1000
