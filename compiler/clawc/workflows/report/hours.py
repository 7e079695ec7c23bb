"""When agents wake by themselves."""

from collections.abc import Iterator

from clawc.model.agent.heartbeat import MINUTES_A_DAY, Heartbeat, Hours, Target, TargetKind
from clawc.model.gateway.deployment import Deployment
from clawc.model.wording import duration_text
from clawc.workflows.report.gateway import automation_table
from clawc.workflows.report.sheet import (
    Block,
    Cell,
    Foreign,
    Paragraph,
    Phrase,
    Section,
    Strip,
    Table,
    counted,
    names,
)

_NAMED = 4
_UNITS = {"h": "hour", "m": "minute", "s": "second", "ms": "millisecond"}
_TOLD = {
    TargetKind.NONE: "nobody",
    TargetKind.OWNER: "the owner",
    TargetKind.LAST: "whoever wrote last",
}


def hours_section(deployment: Deployment) -> Section:
    return Section("When agents wake by themselves", list(_blocks(deployment)))


def schedule_phrase(heartbeat: Heartbeat) -> Phrase:
    return (*_when(heartbeat), "; reports to ", *_told(heartbeat.target))


def _blocks(deployment: Deployment) -> Iterator[Block]:
    if deployment.automations:
        yield automation_table(deployment)
    alike: dict[Heartbeat, list[str]] = {}
    for agent, posture in deployment.agents.items():
        beat = posture.heartbeat
        if beat.enabled:
            alike.setdefault(Heartbeat(beat.every_ms, beat.hours, beat.target), []).append(agent)
    if not alike:
        yield Paragraph(("No agent has a heartbeat, the timer that wakes it with no message.",))
        return
    yield Paragraph(
        (
            (
                "A heartbeat wakes an agent with no message. Each bar shows one day, in that "
                "heartbeat's time zone."
            ),
        )
    )
    rows = [
        (
            Cell(names(alike[beat], _NAMED)),
            _strip(beat.hours),
            Cell(_when(beat)),
            Cell(_told(beat.target)),
        )
        for beat in sorted(alike, key=_order)
    ]
    yield Table("hours", ("Agents", "Hours", "When", "Reports to"), rows)


def _order(heartbeat: Heartbeat) -> tuple[str, int, int, int]:
    hours = heartbeat.hours or Hours(0, MINUTES_A_DAY, "")
    return hours.zone, hours.start, hours.minutes, heartbeat.every_ms


def _strip(hours: Hours | None) -> Strip:
    start, length = (hours.start, hours.minutes) if hours else (0, MINUTES_A_DAY)
    stretches = (start, min(start + length, MINUTES_A_DAY)), (0, start + length - MINUTES_A_DAY)
    return Strip(tuple((begins, ends) for begins, ends in stretches if begins < ends))


def _when(heartbeat: Heartbeat) -> Phrase:
    duration, hours = duration_text(heartbeat.every_ms), heartbeat.hours
    number = duration.rstrip("hms")
    every = "every " + counted(int(number), _UNITS[duration[len(number) :]]).removeprefix("1 ")
    if hours is None or hours.all_day:
        return (f"{every}, all day",)
    clock = str(hours).partition(" ")[0].replace("-", " to ")
    return (f"{every}, {clock} ", Foreign(hours.zone))


def _told(target: Target) -> Phrase:
    if target.kind is TargetKind.RECIPIENT:
        return (Foreign(target.recipient), " on ", Foreign(target.channel))
    told = _TOLD[target.kind]
    return (told, " on ", Foreign(target.channel)) if target.channel else (told,)
