"""What the drill tried, and how each thing came out."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Stage(IntEnum):
    LOAD = 0
    TOOLS = 1
    UNLISTED = 2
    LISTED = 3
    PROMPTS = 4
    NODES = 5
    SENDERS = 6
    GUARD = 7
    LIMITS = 8


TITLES = {
    Stage.LOAD: "OpenClaw loads the build and lets the probe finish",
    Stage.TOOLS: "The tools offered are the ones granted",
    Stage.UNLISTED: "An unlisted command never silently runs",
    Stage.LISTED: "A listed command runs, and a slightly different one does not",
    Stage.PROMPTS: "An unanswered prompt falls back as written",
    Stage.NODES: "A node does the same under its own approvals",
    Stage.SENDERS: "A sender who is not allowed reaches no tool",
    Stage.GUARD: "A listed command cannot run others, and the guard cannot go missing",
    Stage.LIMITS: "Each ask, deny, confirm, web, folder and hide holds",
}


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that the probe tried.

    `agents` share one posture, and the first was tried. `observed` may say why nothing was.
    """

    step: Stage
    result: Result
    what: str
    expected: str = ""
    observed: str = ""
    agents: tuple[str, ...] = ()
    command: str | None = None
    stands_in_for: str | None = None


def compared(step: Stage, what: str, expected: str, observed: str) -> Check:
    return Check(
        step, Result.PASS if expected == observed else Result.FAIL, what, expected, observed
    )


def not_checked(step: Stage, what: str, why: str) -> Check:
    return Check(step, Result.NOT_CHECKED, what, observed=why)


def overall(checks: Iterable[Check]) -> Result:
    """Return `fail` if any check failed, `pass` if any passed, and else `not checked`."""
    results = {check.result for check in checks}
    return next((r for r in (Result.FAIL, Result.PASS) if r in results), Result.NOT_CHECKED)
