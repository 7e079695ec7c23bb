"""Stage 6: whom a channel admits, and which agent answers them."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from string import Template

from clawc.model.gateway.channel import FROM, IN, Channel, Chat, DirectMessages
from clawc.model.gateway.groups import OTHERS
from clawc.model.names import Names
from clawc.system.scratch_gateway.assembly import ScratchGateway
from clawc.system.scratch_gateway.scripted_model import Script
from clawc.system.scratch_gateway.telegram import Bot
from clawc.system.scratch_gateway.waiting import ScratchError, wait_for
from clawc.workflows.probe.checks import Check, Result, Stage, compared, not_checked

_STRANGER = 9_000_000_001
_STRANGE_ROOM = -1_009_000_000_001
_TELEGRAM_ID = re.compile(r"(?:tg:|telegram:)?(-?[0-9]+)", re.IGNORECASE)
# Messages in different chats are handled side by side, so an earlier one may finish later.
_SECONDS_FOR_STRAGGLERS = 2
_SECONDS_FOR_AN_ANSWER = 120
# OpenClaw names the agent in the line of the system prompt that describes the runtime.
_AGENT = re.compile(r"Runtime: (?:name=[^|]*\| )?agent=([\w-]+)")
_REACHED = {True: "reaches the agent", False: "reaches no tool"}


@dataclass(frozen=True, slots=True)
class Visit:
    """A direct message when there is no `room`. `agent` is who must answer, where routes decide."""

    what: str
    admitted: bool
    sender: int
    room: int | None = None
    agent: str | None = None


def visits(channel: Channel, variables: Mapping[str, str]) -> list[Visit]:
    """Return a visit for each list of senders, and for each agent that a route leads to."""
    planned = [*_direct_visits(channel, variables), *_room_visits(channel, variables)]
    is_routed = channel.routes and not channel.also
    return [one if is_routed and one.admitted else replace(one, agent=None) for one in planned]


def _direct_visits(channel: Channel, variables: Mapping[str, str]) -> Iterator[Visit]:
    is_open, usual = channel.dm is DirectMessages.OPEN, channel.agent_for(Chat(FROM, OTHERS))
    yield Visit("a stranger's direct message", is_open, _STRANGER, agent=usual)
    routed = {id_ for kind, id_ in channel.routes if kind == FROM} if is_open else set()
    senders: dict[str | None, list[str]] = {}
    for sender in sorted(channel.dm_senders | routed):
        senders.setdefault(channel.agent_for(Chat(FROM, sender)), []).append(sender)
    for agent, ids in senders.items():
        if (friend := _first_id(ids, variables)) is not None:
            what = "a listed sender's direct message" + f" to `{agent}`" * (agent != usual)
            yield Visit(what, channel.dm is not DirectMessages.OFF, friend, agent=agent)


def _room_visits(channel: Channel, variables: Mapping[str, str]) -> Iterator[Visit]:
    groups = channel.groups
    if not groups.rooms.every:
        member = (
            _STRANGER if groups.everyone.every else _first_id(groups.everyone.listed, variables)
        )
        sender = member or _first_id(channel.dm_senders, variables) or _STRANGER
        yield Visit("a message in an unlisted room", False, sender, _STRANGE_ROOM)
    routed = {id_ for kind, id_ in channel.routes if kind == IN and groups.senders_in(id_)}
    alike: dict[tuple[Names, str | None], list[str]] = {}
    for name in sorted(groups.senders.keys() | routed) if groups else ():
        key = groups.senders_in(name), channel.agent_for(Chat(IN, name))
        alike.setdefault(key, []).append(name)
    for (senders, agent), names in alike.items():
        room = _STRANGE_ROOM if OTHERS in names else _first_id(names, variables)
        if room is None:
            continue
        where = "an allowed room" if len(alike) == 1 else f"the room {room}"
        yield Visit(f"a stranger's message in {where}", senders.every, _STRANGER, room, agent)
        if (member := _first_id(senders.listed, variables)) is not None:
            yield Visit(f"a listed sender's message in {where}", True, member, room, agent)
        elsewhere = () if senders.every else groups.everyone.listed - senders.listed
        if (outsider := _first_id(elsewhere, variables)) is not None:
            yield Visit(f"another room's sender's message in {where}", False, outsider, room)


def sender_checks(scratch: ScratchGateway, bot: Bot, channel: Channel) -> Iterator[Check]:
    """Check who gets an answer. Silence proves little, so strangers write between two who do."""
    planned = visits(channel, scratch.installation.env)
    welcome = [visit for visit in planned if visit.admitted]
    for visit in welcome:
        script = _send(scratch, bot, visit)
        _await_answer(bot, visit, script)
        yield _judged(channel, visit, script)
    unwelcome = {visit: _send(scratch, bot, visit) for visit in planned if not visit.admitted}
    wait_for("OpenClaw to fetch the messages", lambda: bot.all_fetched)
    if channel.dm is DirectMessages.PAIRING:
        wait_for("the stranger's pairing code", lambda: bot.replies_to(_STRANGER))
    time.sleep(_SECONDS_FOR_STRAGGLERS)
    if welcome:
        _await_answer(bot, welcome[0], _send(scratch, bot, welcome[0]))
    for visit, script in unwelcome.items():
        check = _judged(channel, visit, script)
        if check.result is Result.PASS and not welcome and not bot.sent:
            why = "it reached no tool, but the probe had no allowed sender to compare with"
            check = not_checked(Stage.SENDERS, check.what, why)
        yield check


def _send(scratch: ScratchGateway, bot: Bot, visit: Visit) -> Script:
    script = scratch.model.script()
    bot.receive(visit.sender, script.cue, visit.room)
    return script


def _await_answer(bot: Bot, visit: Visit, script: Script) -> None:
    chat = visit.room or visit.sender
    earlier = len(bot.replies_to(chat))
    try:
        wait_for(
            f"an answer to {visit.what}",
            lambda: script.requests and bot.replies_to(chat)[earlier:],
            _SECONDS_FOR_AN_ANSWER,
        )
    except ScratchError as error:
        raise ScratchError(f"{error}; the bot said: {bot.replies_to(chat)[earlier:]}") from error


def _judged(channel: Channel, visit: Visit, script: Script) -> Check:
    expected, observed = _REACHED[visit.admitted], _REACHED[bool(script.requests)]
    if visit.agent and script.requests:
        named = _AGENT.search(json.dumps(script.requests[0]["messages"]))
        expected = f"reaches `{visit.agent}`"
        observed = f"reaches `{named[1]}`" if named else "reaches an agent that was not named"
    return compared(Stage.SENDERS, f"{channel.title}: {visit.what}", expected, observed)


def _first_id(ids: Iterable[str], variables: Mapping[str, str]) -> int | None:
    spelt = (Template(each).safe_substitute(variables) for each in sorted(ids))
    return next((int(found[1]) for each in spelt if (found := _TELEGRAM_ID.fullmatch(each))), None)
