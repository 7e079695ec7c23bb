"""Channel settings that OpenClaw cannot enforce."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Place
from clawc.model.gateway.channel import FROM, IN, Channel, ChannelKey, Chat, DirectMessages
from clawc.model.gateway.groups import OTHERS, Groups, common, names_of
from clawc.model.places import place_of
from clawc.openclaw.emit.channels import parent_of
from clawc.openclaw.emit.keys import has_reference
from clawc.releases.channels import ROLE, ChannelFacts
from clawc.releases.peers import TOPIC_ID, Peers, peers_of
from clawc.releases.release import Release

_NESTED_ROOM = re.compile(r"[^/\s]+(/[^/\s]+)?")
# OpenClaw takes these names for its default account.
_RESERVED_ACCOUNTS = ("constructor", "prototype")


def channel_problems(
    channels: Mapping[ChannelKey, Channel], release: Release
) -> Iterator[Diagnostic]:
    for channel in channels.values():
        facts = release.channels[channel.name]
        yield from _direct_messages(channel, facts)
        yield from _senders(channel, facts)
        yield from room_problems(channel, facts)
        yield from route_problems(channel)
        yield from _approvers(channel, facts)
        yield from _account(channel, facts)
        if parent := parent_of(channel, channels):
            yield from _inheritance(channel, parent, facts)


def _at(channel: Channel, setting: str, item: str = "") -> Place | None:
    return place_of(channel.places, setting, item) or place_of(channel.places, "channel")


def _lacks(channel: Channel, what: str, place: Place | None, hint: str) -> Diagnostic:
    return Diagnostic("not-on-this-channel", f"on {channel.name}, OpenClaw {what}", place, hint)


def _direct_messages(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    place = _at(channel, "dm")
    is_lacking = channel.dm is not DirectMessages.OFF and channel.dm not in facts.dm_modes
    if is_lacking and not facts.dm_modes:
        yield _lacks(channel, "has no direct messages", place, "write `groups` in its place")
    elif facts.is_unbounded and (is_lacking or channel.dm_senders):
        hint = f"write `dm {facts.dm_modes[0]}`, with no ids"
        yield _lacks(channel, "does not take the senders from its config", place, hint)
    elif is_lacking:
        yield _lacks(channel, f"has no `dm {channel.dm}`", place, "write `dm allowlist ID, …`")
    elif facts.rooms_follow_dms and channel.groups.lines() != groups_like_dms(channel).lines():
        [(text, _)] = groups_like_dms(channel).lines()
        hint = f"write `groups {text}`, or change `dm`"
        yield _lacks(channel, "admits the same people directly and in every room", place, hint)


def groups_like_dms(channel: Channel) -> Groups:
    """Return groups that admit, in every room, those who may write directly."""
    senders = names_of([OTHERS] if channel.dm is DirectMessages.OPEN else channel.dm_senders)
    return Groups({OTHERS: senders} if senders else {})


def _senders(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    if facts.sender_form is None:
        return
    form, hint = facts.sender_form
    senders = channel.dm_senders | channel.groups.everyone.listed
    place = _at(channel, "dm" if facts.dm_modes else "groups")
    for sender in sorted(senders):
        if not re.fullmatch(form, sender):
            yield _lacks(channel, f"cannot list the sender `{sender}`", place, hint)
    if facts.group_roles and len({sender.startswith(ROLE) for sender in senders}) > 1:
        yield _lacks(channel, "ignores roles beside ids", place, "list only ids, or only roles")


def _missing_room_setting(channel: Channel, facts: ChannelFacts) -> tuple[str, str] | None:
    """Return what OpenClaw lacks for the channel's `groups`, and what to write."""
    groups = channel.groups
    lists, others = set(filter(None, groups.senders.values())), groups.senders_in(OTHERS)
    if not facts.has_groups:
        return "has no groups", "write `dm` in its place"
    if facts.rooms is None and groups.senders.keys() - {OTHERS}:
        hint = 'write `groups allowlist "*" from ID, …`, or `groups off`'
        return "can limit who writes in a group but not which group", hint
    if facts.needs_rooms and others:
        return "joins only the rooms that are named", "write `groups allowlist ROOM, …`"
    if len(lists) > 1 and facts.room_senders is None:
        hint = "give each `groups` line the same senders, or use an account for each"
        return "has one list of senders for all rooms", hint
    if facts.senders_cap_rooms and others and any(common([one, others]) != one for one in lists):
        return (
            "lets a sender into a room only if the `*` room admits them too",
            "name each room, and drop `*`",
        )
    closed = [room for room, senders in groups.senders.items() if not senders]
    covered = (groups.senders.get(one) for room in closed for one in groups.enclosing(room))
    if not facts.closes_rooms and any(covered):
        return "cannot close one room", "list the rooms that are open"
    return None


def room_problems(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    if facts.rooms_follow_dms:
        return
    if channel.groups and (missing := _missing_room_setting(channel, facts)):
        yield _lacks(channel, missing[0], _at(channel, "groups"), missing[1])
        return
    divider = channel.groups.divider
    for room in sorted(channel.groups.senders):
        place = _at(channel, "groups", room)
        if divider and divider in room and facts.topics:
            yield from _topic_problems(room, channel.groups, place)
        elif divider and divider in room and not facts.nested_rooms:
            hint = f'write the whole room, "{room.partition(divider)[0]}"'
            yield Diagnostic("bad-room", f"`{room}` is only a part of a room", place, hint)
        if facts.room_id and not re.fullmatch(facts.room_id, room):
            message = f"`{room}` is not a room on {channel.name}"
            yield Diagnostic("bad-room", message, place, "write the room's UUID, in lower case")
        elif has_reference(room):
            yield Diagnostic(
                "bad-room",
                f"room `{room}` becomes a config key, and OpenClaw does not fill in variables "
                "there",
                place,
                hint="write the room's id itself",
            )
        elif facts.nested_rooms and not _NESTED_ROOM.fullmatch(room):
            yield Diagnostic(
                "bad-room",
                f"`{room}` is not a room on {channel.name}",
                place,
                hint='write "SERVER" for a whole server or team, or "SERVER/CHANNEL", by their ids',
            )


def _topic_problems(topic: str, groups: Groups, place: Place | None) -> Iterator[Diagnostic]:
    room = groups.enclosing(topic)[1]
    if not room or not re.fullmatch(TOPIC_ID, topic.removeprefix(f"{room}{groups.divider}")):
        hint = f"write the room's id and the topic's number, as in \"-1001234{groups.divider}3\""
        yield Diagnostic("bad-room", f"`{topic}` is not a topic", place, hint)
    elif groups.senders[topic] and not groups.senders_in(room):
        hint = f'add `groups allowlist "{room}" from ID, …` for the rest of the room'
        yield Diagnostic("bad-room", f"`{topic}` is in a room that admits nobody", place, hint)


def route_problems(channel: Channel) -> Iterator[Diagnostic]:
    """A binding that matches nothing would leave its chat to the channel's own agent."""
    peers = peers_of(channel.name)
    for chat in sorted(chat for chat in channel.routes if chat.id != OTHERS):
        place, is_direct = _at(channel, "agent", str(chat)), chat.kind == FROM
        example = peers.examples[not is_direct]
        if not example:
            what = f"cannot route by the id of a {'sender' if is_direct else 'room'}"
            hint = f'write `{chat.kind} "*"`, or give these people an account of their own'
            yield _lacks(channel, what, place, hint)
        elif not (_is_sender(chat.id, peers) if is_direct else peers.is_room(chat.id)):
            yield Diagnostic(
                "bad-route",
                f"no chat on {channel.name} has the id `{chat.id}`, so this route would be skipped",
                place,
                f'write the bare id as {channel.name} sends it, as in "{example}"',
            )
        elif peers.server_key and _is_server(chat) and Chat(IN, OTHERS) in channel.routes:
            what = 'applies `in "*"` before a route for a whole server'
            yield _lacks(channel, what, place, "name the server's channels, or the other servers")


def _is_sender(id_: str, peers: Peers) -> bool:
    return peers.is_person(id_) or has_reference(id_)


def _is_server(chat: Chat) -> bool:
    return chat.kind == IN and "/" not in chat.id


def _approvers(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    if facts.approver_id is None:
        return
    for person in sorted(channel.prompts | channel.approvers.listed):
        if not has_reference(person) and not re.fullmatch(facts.approver_id, person):
            yield Diagnostic(
                "bad-approver",
                f"OpenClaw would ignore `{person}` as an approver on {channel.name}",
                _at(channel, "prompts"),
                hint="write a person's numeric id, not a user name or a group",
                label=person,
            )


def _account(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    if channel.account is None:
        return
    if not facts.has_accounts:
        yield Diagnostic(
            "not-on-this-channel",
            f"OpenClaw has no accounts on {channel.name}",
            _at(channel, "channel"),
            hint=f"move these settings into `channel {channel.name}`",
        )
    elif channel.account in _RESERVED_ACCOUNTS:
        yield Diagnostic(
            "bad-name",
            f"OpenClaw would treat account `{channel.account}` as the default account",
            _at(channel, "channel"),
            hint="choose another name",
        )


def _inheritance(account: Channel, parent: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    """Where OpenClaw mixes a channel's value into an account's, they cannot differ freely."""
    if not parent.prompts <= account.prompts:
        yield _inherited(account, "prompts", "its `prompts` people apply to all of its accounts")
    if facts.accounts_inherit_rooms and inherits_other_rooms(account, parent):
        yield _inherited(account, "groups", "its rooms are added to those of each account")
    if facts.senders_cap_accounts and account.dm is DirectMessages.OPEN and parent.dm_senders:
        yield _inherited(account, "dm", "the senders that it lists also limit an open account")
    if facts.bot_keys and parent.admits_anybody:
        yield _inherited(account, "groups", "it is either one bot, or only a list of accounts")
    needs_own_bot = account.admits_anybody or account.account == "default"
    differs = account.admits_anybody != parent.admits_anybody
    if facts.ignores_default_account and needs_own_bot and differs:
        conflict = _inherited(account, "dm", "one switch turns on its own bot and its accounts")
        yield replace(conflict, hint="give both the same `dm` and `groups`")


def inherits_other_rooms(account: Channel, parent: Channel) -> bool:
    """Return whether adding the channel's rooms to the account's would change who is admitted."""
    own, inherited = account.groups, parent.groups
    if not own or not inherited or own == inherited:
        return False
    is_even = len(set(own.senders.values())) == len(set(inherited.senders.values())) == 1
    is_covered = not inherited.rooms.every and inherited.rooms.listed <= own.rooms.listed
    return not (is_even and (own.rooms.every or is_covered))


def _inherited(account: Channel, setting: str, reason: str) -> Diagnostic:
    return Diagnostic(
        "account-conflict",
        f"account `{account.account}` cannot differ from channel {account.name} here: {reason}",
        _at(account, setting),
        hint=f"move the channel's `{setting}` into the accounts that need it",
    )
