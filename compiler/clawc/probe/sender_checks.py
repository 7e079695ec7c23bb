"""Step 6: messages from people whom a channel does not admit."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from string import Template

from clawc.model.channel import Channel, DirectMessages
from clawc.probe.checks import Check, Result, Step, compared, not_checked
from clawc.rig.rig import Rig
from clawc.rig.scripted_model import Script
from clawc.rig.telegram import Bot
from clawc.rig.waiting import wait_for

_STRANGER = 9_000_000_001
_STRANGE_ROOM = -1_009_000_000_001
_TELEGRAM_ID = re.compile(r"(?:tg:|telegram:)?(-?[0-9]+)", re.IGNORECASE)
# Messages in different chats are handled side by side, so an earlier one may finish later.
_SECONDS_FOR_STRAGGLERS = 2
_REACHED = {True: "reaches the agent", False: "reaches no tool"}


@dataclass(frozen=True, slots=True)
class Visit:
    """A direct message when there is no `room`."""

    what: str
    admitted: bool
    sender: int
    room: int | None = None


def visits(channel: Channel, variables: Mapping[str, str]) -> list[Visit]:
    """Those who must be turned away come first. One who is admitted shows the channel to work."""
    planned = [Visit("a stranger's direct message", channel.dm is DirectMessages.OPEN, _STRANGER)]
    friend = _first_id(channel.dm_senders, variables)
    if friend is not None:
        admitted = channel.dm is not DirectMessages.OFF
        planned.append(Visit("a listed sender's direct message", admitted, friend))
    anyone = channel.group_senders.every
    member = _STRANGER if anyone else _first_id(channel.group_senders.listed, variables)
    if not channel.rooms.every:
        sender = member or friend or _STRANGER
        planned.append(Visit("a message in an unlisted room", False, sender, _STRANGE_ROOM))
    room = _STRANGE_ROOM if channel.rooms.every else _first_id(channel.rooms.listed, variables)
    if room is not None:
        planned.append(Visit("a stranger's message in an allowed room", anyone, _STRANGER, room))
    if room is not None and member not in (None, _STRANGER):
        planned.append(Visit("a listed sender's message in an allowed room", True, member, room))
    return sorted(planned, key=lambda visit: visit.admitted)


def sender_checks(rig: Rig, bot: Bot, channel: Channel) -> Iterator[Check]:
    scripts = {visit: rig.model.script() for visit in visits(channel, rig.installation.env)}
    for visit, script in scripts.items():
        bot.receive(visit.sender, script.cue, visit.room)
    shown_to_work = _settle(bot, channel, scripts)
    for visit, script in scripts.items():
        what = f"{channel.title}: {visit.what}"
        expected, observed = _REACHED[visit.admitted], _REACHED[bool(script.requests)]
        check = compared(Step.SENDERS, what, expected, observed)
        if check.result is Result.PASS and not shown_to_work:
            why = "it reached no tool, but nor was anyone admitted, to show that a message could"
            check = not_checked(Step.SENDERS, what, why)
        yield check


def _settle(bot: Bot, channel: Channel, scripts: Mapping[Visit, Script]) -> bool:
    """Wait for OpenClaw to deal with the messages, and say whether any got an answer."""
    answerable = [visit for visit in scripts if visit.admitted]
    if channel.dm is DirectMessages.PAIRING:  # A stranger is sent a pairing code.
        answerable.append(Visit("", False, _STRANGER))
    wait_for("OpenClaw to fetch the messages", lambda: bot.all_fetched)
    wait_for(
        f"channel {channel.title} to answer someone whom it admits",
        lambda: all(bot.replies_to(visit.room or visit.sender) for visit in answerable),
    )
    time.sleep(_SECONDS_FOR_STRAGGLERS)
    return bool(answerable)


def _first_id(ids: Iterable[str], variables: Mapping[str, str]) -> int | None:
    spelt = (Template(each).safe_substitute(variables) for each in sorted(ids))
    return next((int(found[1]) for each in spelt if (found := _TELEGRAM_ID.fullmatch(each))), None)
