"""When an agent wakes by itself, and whom it tells."""

from dataclasses import dataclass
from enum import StrEnum

MINUTES_A_DAY = 24 * 60


@dataclass(frozen=True, slots=True)
class Hours:
    """Minutes after midnight, the end excluded. An end before the start runs past midnight."""

    start: int
    end: int
    zone: str


class TargetKind(StrEnum):
    NONE = "none"
    OWNER = "owner"
    RECIPIENT = "recipient"
    LAST = "last"


@dataclass(frozen=True, slots=True)
class Target:
    kind: TargetKind = TargetKind.NONE
    channel: str = ""
    recipient: str = ""


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """`every_ms` is 0 when it is off, and `hours` is None for all day."""

    every_ms: int = 0
    hours: Hours | None = None
    target: Target = Target()
    light_context: bool = True
    isolated_session: bool = True
    checklist: str | None = None

    @property
    def enabled(self) -> bool:
        return self.every_ms > 0
