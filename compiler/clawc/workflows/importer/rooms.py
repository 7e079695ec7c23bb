"""The rooms and senders that a policy can say, within those that a config surely admits."""

from dataclasses import replace

from clawc.model.gateway.channel import Channel
from clawc.model.gateway.groups import OTHERS, Groups, common
from clawc.model.gateway.open_rooms import needs_wildcard
from clawc.model.names import NO_NAMES, Names
from clawc.model.places import place_of
from clawc.model.wording import id_text
from clawc.openclaw.emit.enforceable_channels import room_problems
from clawc.openclaw.read.channel_shapes import Account
from clawc.openclaw.read.channels import dm_senders_of
from clawc.openclaw.read.rooms import read_rooms, wildcard_rooms
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted


def with_written_rooms(
    channel: Channel, account: Account, original: Original, remarks: Remarks
) -> Channel:
    if not channel.groups:
        return channel
    gateway = original.gateway
    dm_senders, defaults = dm_senders_of(account, gateway), gateway.config["channels.defaults"]
    groups = read_rooms(account, dm_senders, defaults, at_least=True).groups
    groups = _without_stranded_topics(groups)
    if narrowed := [
        room for room, read in channel.groups.senders.items() if groups.senders_in(room) != read
    ]:
        remarks.left_out(
            f"on {account.title} some or all senders in the rooms {quoted(narrowed)}",
            "a policy lists only the people whom OpenClaw surely admits there",
            place_of(channel.places, "groups", narrowed[0]),
            "add them to `groups allowlist`; `apply` removes the entry of a room that is left out",
        )
    facts = original.target.channels[channel.name]
    groups = _sayable(groups, channel, original, remarks)
    had = wildcard_rooms(account, groups, dm_senders)
    if gaining := [
        room for room in groups.senders if room not in had and needs_wildcard(room, groups, facts)
    ]:
        remarks.left_out(
            f"on {account.title} the rooms {quoted(gaining)}",
            "a build would open them with a `*` sender, which lets strangers give slash commands",
            place_of(channel.places, "groups", gaining[0]),
            "add them to `groups allowlist`, with `from` and their senders",
        )
        groups = replace(groups, senders={**groups.senders, **dict.fromkeys(gaining, NO_NAMES)})
    written = replace(channel, groups=_without_stranded_topics(groups))
    if problem := next(room_problems(written, facts), None):
        remarks.left_out(f"the groups of {account.title}", problem.message, problem.place)
        return replace(channel, groups=Groups())
    return written


def _without_stranded_topics(groups: Groups) -> Groups:
    """Return the groups without the topics of closed rooms, which no policy can open."""
    senders = {
        room: own
        for room, own in groups.senders.items()
        if not _is_topic(room, groups) or groups.senders.get(groups.enclosing(room)[1])
    }
    return replace(groups, senders=senders)


def _is_topic(room: str, groups: Groups) -> bool:
    return groups.divider != "/" and groups.enclosing(room)[1] != room


def _sayable(groups: Groups, channel: Channel, original: Original, remarks: Remarks) -> Groups:
    def kept(ids: frozenset[str], what: str, setting: str) -> frozenset[str]:
        def policy_with(listed: str) -> str:
            return f"channel {channel.name} {{ groups allowlist {setting} {listed} }}"

        place = place_of(channel.places, "groups")
        return original.sayable(ids, what, policy_with, place, remarks, id_text)

    # A topic can be said if its room can.
    named = frozenset(room for room in groups.senders if not _is_topic(room, groups)) - {OTHERS}
    rooms = kept(named, "room", "")
    listed = frozenset().union(*(senders.listed for senders in groups.senders.values()))
    people = kept(listed, "sender", '"*" from' if OTHERS in groups.senders else _some_room(rooms))
    senders = {
        room: own if own.every else Names(own.listed & people)
        for room, own in groups.senders.items()
    }
    for room in named - rooms:  # it would get the senders of the rooms that stand in for it
        own = senders.pop(room)
        for outer in set(groups.enclosing(room)) & senders.keys():
            senders[outer] = common([senders.get(outer, NO_NAMES), own])
    return replace(groups, senders=senders)


def _some_room(rooms: frozenset[str]) -> str:
    return f"{id_text(min(rooms, default=OTHERS))} from"
