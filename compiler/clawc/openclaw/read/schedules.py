"""How often a stored job can run."""

import re
from itertools import pairwise

from clawc.model.agent.heartbeat import LONGEST_INTERVAL_MS
from clawc.openclaw.read.section import Section

_DAY = 24 * 60 * 60
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_RANGE = re.compile(r"(?:\*|([0-9]{1,2})-([0-9]{1,2}))(?:/([1-9][0-9]?))?|([0-9]{1,2})")


def shortest_interval_ms(job: Section) -> int:
    """Return the least time between two scheduled runs of a job, or 0 if there is no such limit."""
    schedule = job["schedule"]
    kind, every = schedule.raw_text("kind"), schedule.data.get("everyMs")
    if job.data.get("pacing"):  # the agent proposes its own next run
        return 0
    if kind == "at":
        return LONGEST_INTERVAL_MS
    if kind == "every" and isinstance(every, int):
        return max(0, min(every, LONGEST_INTERVAL_MS))
    return 1000 * _cron_seconds(schedule.raw_text("expr")) if kind == "cron" else 0


def _cron_seconds(expression: str) -> int:
    """Return the shortest gap on the clock. A day of the month counts as every day."""
    fields = expression.lower().split()
    if len(fields) not in (5, 6):
        return 0
    second, minute, hour, day, _, weekday = ["0", *fields][-6:]
    for number, name in enumerate(_WEEKDAYS):
        weekday = weekday.replace(name, str(number))
    days = {one % 7 for one in _values(weekday if day == "*" else "*", 8)}
    # A gap in one field runs from the last run that the smaller fields allow to the first.
    gaps, spread = [], 0
    for values, unit in (
        (_values(second, 60), 1),
        (_values(minute, 60), 60),
        (_values(hour, 24), 3600),
        ([*sorted(days), min(days) + 7], _DAY),
    ):
        gaps += [(later - earlier) * unit - spread for earlier, later in pairwise(values)]
        spread += (values[-1] - values[0]) * unit
    return min(gaps)


def _values(field: str, size: int) -> list[int]:
    """Return the numbers that a field matches, or all of them if it has another form."""
    found: set[int] = set()
    for part in field.split(","):
        match = _RANGE.fullmatch(part)
        if match is None:
            return list(range(size))
        first, last, step, single = match.groups()
        low, high = int(single or first or 0), int(single or last or size - 1)
        if not low <= high < size:
            return list(range(size))
        found.update(range(low, high + 1, int(step or 1)))
    return sorted(found)
