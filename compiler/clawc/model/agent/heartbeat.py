"""When an agent wakes by itself, and whom it tells."""

import re
from dataclasses import dataclass
from enum import StrEnum

from clawc.diagnostics.place import Key, Place
from clawc.diagnostics.secrets import masked
from clawc.model.change import Change, Direction, setting_change
from clawc.model.row import Row
from clawc.model.wording import duration_text, id_text, name_text, string_text

MINUTES_A_DAY = 24 * 60
LONGEST_INTERVAL_MS = 365 * MINUTES_A_DAY * 60_000


@dataclass(frozen=True, slots=True)
class Hours:
    """A range of hours, in minutes after midnight.

    The end is excluded. An end before the start runs past midnight.
    """

    start: int
    end: int
    zone: str

    @property
    def minutes(self) -> int:
        """Return the range's length. OpenClaw never wakes an agent if the start equals the end."""
        length = self.end - self.start
        return length if length >= 0 else length + MINUTES_A_DAY

    @property
    def all_day(self) -> bool:
        return self.minutes == MINUTES_A_DAY

    def within(self, other: "Hours") -> bool:
        if self.minutes == 0 or other.all_day:
            return True
        later_by = (self.start - other.start) % MINUTES_A_DAY
        return self.zone == other.zone and later_by + self.minutes <= other.minutes

    def __str__(self) -> str:
        start, end = (f"{time // 60:02}:{time % 60:02}" for time in (self.start, self.end))
        return f"{start}-{end} {string_text(self.zone)}"


_ALL_DAY = Hours(0, MINUTES_A_DAY, "UTC")


class TargetKind(StrEnum):
    NONE = "none"
    OWNER = "owner"
    RECIPIENT = "recipient"
    LAST = "last"


@dataclass(frozen=True, slots=True)
class Target:
    """Who gets a heartbeat's report. LAST with a `channel` is whoever wrote there last."""

    kind: TargetKind = TargetKind.NONE
    channel: str = ""
    recipient: str = ""

    def within(self, other: "Target") -> bool:
        is_among_last = other.kind is TargetKind.LAST and other.channel in ("", self.channel)
        return self == other or self.kind is TargetKind.NONE or is_among_last

    def __str__(self) -> str:
        if self.kind is TargetKind.RECIPIENT:
            return f"{name_text(self.channel)} {id_text(self.recipient)}"
        return name_text(self.channel) if self.channel else self.kind.value


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """A heartbeat's settings. `every_ms` is 0 when it is off, and `hours` None when unset."""

    every_ms: int = 0
    hours: Hours | None = None
    target: Target = Target()
    light_context: bool = True
    isolated_session: bool = True
    checklist: str | None = None

    @property
    def enabled(self) -> bool:
        return self.every_ms > 0

    def changes_from(self, old: "Heartbeat") -> list[Change]:
        if self.enabled != old.enabled:
            direction = Direction.LOOSER if self.enabled else Direction.TIGHTER
            return [setting_change("heartbeat", old, self, direction)]
        if not self.enabled:
            return []
        before, after = old._parts(), self._parts()
        return [
            Change(
                "heartbeat",
                Direction.of(gains=self._wider(old, part), loses=old._wider(self, part)),
                f"heartbeat {before[part]}",
                f"heartbeat {after[part]}",
                part,
            )
            for part in after
            if after[part] != before[part]
            or (part == "checklist" and self.checklist != old.checklist)
        ]

    def _wider(self, other: "Heartbeat", part: str) -> bool:
        if part == "every":
            return self.every_ms < other.every_ms
        if part == "hours":
            return not (self.hours or _ALL_DAY).within(other.hours or _ALL_DAY)
        return part == "target" and not self.target.within(other.target)

    def _parts(self) -> dict[str, str]:
        all_day = self.hours is None or self.hours.all_day
        checklist = "none" if self.checklist is None else string_text(masked(self.checklist))
        values = {
            "every": duration_text(self.every_ms),
            "hours": "all day" if all_day else self.hours,
            "target": self.target,
            "context": "light" if self.light_context else "full",
            "session": "isolated" if self.isolated_session else "main",
            "checklist": checklist,
        }
        return {part: f"{part} {value}" for part, value in values.items()}

    def rows(self) -> list[Row]:
        if not self.enabled:
            return [Row("heartbeat", "off")]
        return [Row("heartbeat", text, part) for part, text in self._written().items()]

    def _written(self) -> dict[str, str]:
        """Return the interval, and the parts that are not at their defaults."""
        defaults = Heartbeat()._parts()
        return {part: text for part, text in self._parts().items() if text != defaults[part]}

    def __str__(self) -> str:
        if not self.enabled:
            return "off"
        every, *block = self._written().values()
        return f"{every} {{ {'; '.join(block)} }}" if block else every


def without_prompt(text: str, place: Place | None) -> str:
    """Return the text without a config's heartbeat prompt, in which people write tokens."""
    if not isinstance(place, Key):
        return text
    return re.sub(r'checklist ".*"', "checklist (text not shown)", text, flags=re.DOTALL)
