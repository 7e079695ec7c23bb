"""The `heartbeat` setting and its block."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from importlib.resources import files

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.people import one_id
from clawc.language.resolve.values import Values, bad_value, once_each, unknown_name
from clawc.language.syntax.tree import settings_of
from clawc.model.agent.heartbeat import LONGEST_INTERVAL_MS, Heartbeat, Hours, Target, TargetKind

_UNIT_MS = {"ms": 1, "s": 1_000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_DURATION_PART = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,6})?)(ms|[smhd])")
_LONGEST_DURATION = 100
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_HOURS = re.compile(rf"({_TIME})-({_TIME}|24:00)")


def set_heartbeat(draft: Draft, values: Values) -> None:
    heartbeat = Heartbeat()
    draft.mentions.pop(("heartbeat", ""), None)
    block = values.statement.block
    with values.problems.collecting():
        if values.choice("off", "every") == "every":
            heartbeat = Heartbeat(every_ms=interval_ms(values))
        elif block:
            message = "`heartbeat off` takes no block"
            raise InputError(Diagnostic("extra-value", message, block.span, "remove the block"))
        values.finish()
    values.skip_rest()
    for statement in once_each(settings_of(block), values.problems):
        with values.problems.collecting():
            inner = Values(statement, "heartbeat", values.problems)
            heartbeat = _SETTERS[inner.keyword](heartbeat, inner, draft)
            inner.finish()
    draft.sound &= block is None or block.intact
    draft.set(heartbeat=heartbeat)


def interval_ms(values: Values) -> int:
    """Read the duration after `every`."""
    word = values.word("a duration")
    text = word.text.lower()
    parts = _DURATION_PART.findall(text[:_LONGEST_DURATION])
    total = sum(Fraction(amount) * _UNIT_MS[unit] for amount, unit in parts)
    if not parts or "".join(map("".join, parts)) != text:
        values.refuse_known_stray(word)
        message = f"`{word.text}` is not a duration"
        hint = "write a number and `s`, `m`, `h` or `d`, as in `30m` or `1h30m`"
    elif not _UNIT_MS["s"] <= total <= LONGEST_INTERVAL_MS:
        message = "an interval must be between 1 second and 365 days"
        hint = "write an interval such as `30m`"
        hint += ", or `heartbeat off`" if values.keyword == "heartbeat" else ""
    else:
        return round(total)
    raise InputError(Diagnostic("bad-duration", message, word.span, hint))


def _hours(heartbeat: Heartbeat, values: Values, _: Draft) -> Heartbeat:
    word = values.word("a range of hours")
    match = _HOURS.fullmatch(word.text)
    if not match:
        values.refuse_known_stray(word)
    if not match or match[1] == match[2]:
        problem = (
            "start and end at the same time, so the heartbeat never runs"
            if match
            else "are not HH:MM-HH:MM"
        )
        hint = 'write `hours 08:00-22:00 "Europe/Berlin"`; for all day, leave `hours` out'
        values.problems.add(Diagnostic("bad-hours", f"these hours {problem}", word.span, hint))
    if not match and len(values.statement.values) != 2:
        raise InputError  # which value is the zone is anyone's guess
    zone = _zone(values)
    if not match:
        return heartbeat
    start, end = (int(time[:2]) * 60 + int(time[3:]) for time in match.groups())
    return replace(heartbeat, hours=Hours(start, end, zone))


@cache
def time_zones() -> tuple[str, ...]:
    """Return the zones of the tzdata package, not the system's, so that every machine agrees."""
    zones = files("tzdata").joinpath("zones").read_text(encoding="utf-8").split()
    return tuple(zone for zone in zones if zone != "Factory")


def _zone(values: Values) -> str:
    word = values.word('a time zone, such as "Europe/Berlin"')
    if word.text in time_zones() or word.text == "local":
        return word.text
    values.refuse_known_stray(word)
    city = "/" + word.text.lower().replace(" ", "_")
    meant = next((zone for zone in time_zones() if zone.lower().endswith(city)), None)
    found = unknown_name("unknown-zone", "time zone", word, time_zones(), meant)
    hint = 'write an IANA name, such as "Europe/Berlin" or "UTC", or "local" for the host\'s'
    raise InputError(found if found.fix else replace(found, hint=hint))


def _target(heartbeat: Heartbeat, values: Values, draft: Draft) -> Heartbeat:
    words = values.statement.values
    if len(words) == 1 and words[0].text not in draft.scope.release.channels:
        return replace(heartbeat, target=Target(TargetKind(values.choice("none", "owner", "last"))))
    channel = values.word("a channel")
    name = draft.scope.channel_name(channel)
    target = Target(TargetKind.LAST, name)
    if len(words) > 1:
        target = Target(TargetKind.RECIPIENT, name, one_id(values.id(), draft.scope))
    draft.mentions["heartbeat", ""] = channel
    return replace(heartbeat, target=target)


def _context(heartbeat: Heartbeat, values: Values, _: Draft) -> Heartbeat:
    return replace(heartbeat, light_context=values.choice("light", "full") == "light")


def _session(heartbeat: Heartbeat, values: Values, _: Draft) -> Heartbeat:
    return replace(heartbeat, isolated_session=values.choice("isolated", "main") == "isolated")


def _checklist(heartbeat: Heartbeat, values: Values, _: Draft) -> Heartbeat:
    word = values.word("its text")
    if not word.text.strip():
        raise bad_value(word, "this checklist is empty", "say what to check, or leave it out")
    return replace(heartbeat, checklist=word.text)


_SETTERS: Mapping[str, Callable[[Heartbeat, Values, Draft], Heartbeat]] = {
    "hours": _hours,
    "target": _target,
    "context": _context,
    "session": _session,
    "checklist": _checklist,
}
