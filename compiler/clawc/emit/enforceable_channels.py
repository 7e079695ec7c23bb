"""Channel settings that OpenClaw cannot enforce."""

import re
from collections.abc import Iterable, Iterator, Mapping

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Place
from clawc.emit.channels import parent_of
from clawc.emit.keys import has_reference
from clawc.model.channel import Channel, ChannelKey, DirectMessages
from clawc.model.places import place_of
from clawc.releases.channels import ChannelFacts
from clawc.releases.release import Release

# OpenClaw trims an id, drops it if blank, and gives these a meaning beyond one person or room.
_NOT_ONE_ID = re.compile(r"\s*(\*|accessGroup:.*)?\s*", re.DOTALL)
_NESTED_ROOM = re.compile(r"[^/*\s][^/]*(/[^/*\s][^/]*)?")
# OpenClaw rewrites any other name, and two names could then be one account.
_ACCOUNT = re.compile(r"(?!(constructor|prototype)$)[a-z0-9][a-z0-9_-]{0,63}")


def channel_problems(
    channels: Mapping[ChannelKey, Channel], release: Release
) -> Iterator[Diagnostic]:
    for channel in channels.values():
        facts = release.channels[channel.name]
        yield from id_problems(channel.dm_senders, _at(channel, "dm"))
        yield from id_problems(channel.group_senders.listed, _at(channel, "groups"))
        yield from id_problems(channel.rooms.listed, _at(channel, "groups"))
        yield from id_problems(channel.prompts, _at(channel, "prompts"))
        yield from _rooms(channel, facts)
        yield from _approvers(channel, facts)
        yield from _account(channel, facts)
        if parent := parent_of(channel, channels):
            yield from _inheritance(channel, parent, facts)


def id_problems(ids: Iterable[str], place: Place | None) -> Iterator[Diagnostic]:
    for name in sorted(filter(_NOT_ONE_ID.fullmatch, ids)):
        yield Diagnostic(
            "not-one-id",
            f'OpenClaw would not take "{name}" for one person or room',
            place,
            hint="list each id; to admit everyone to a channel, write `open`",
        )


def _at(channel: Channel, setting: str) -> Place | None:
    return place_of(channel.places, setting) or place_of(channel.places, "channel")


def _rooms(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    place = _at(channel, "groups")
    if channel.rooms.listed and facts.rooms is None:
        yield Diagnostic(
            "not-on-this-channel",
            f"on {channel.name}, OpenClaw can limit who writes in a group but not which group",
            place,
            hint='write `groups allowlist "*" from ID, …`, or `groups off`',
        )
        return
    for room in sorted(channel.rooms.listed):
        if has_reference(room):
            yield Diagnostic(
                "bad-room",
                f"room `{room}` becomes a config key, where OpenClaw substitutes no variable",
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


def _approvers(channel: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    if facts.approver_id is None:
        return
    for person in sorted(channel.prompts):
        is_reference = has_reference(person) and "$$" not in person
        if not is_reference and not re.fullmatch(facts.approver_id, person):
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
    elif not _ACCOUNT.fullmatch(channel.account):
        yield Diagnostic(
            "bad-account",
            f"OpenClaw would rename account `{channel.account}`",
            _at(channel, "channel"),
            hint="use up to 64 lower-case letters, digits, `-` and `_`",
        )


def _inheritance(account: Channel, parent: Channel, facts: ChannelFacts) -> Iterator[Diagnostic]:
    """Where OpenClaw mixes a channel's value into an account's, they cannot differ freely."""
    if not parent.prompts <= account.prompts:
        yield _inherited(account, "prompts", "the people whom it prompts hold for all its accounts")
    drops_rooms = parent.rooms.every or not parent.rooms.listed <= account.rooms.listed
    if facts.accounts_inherit_rooms and account.rooms.listed and drops_rooms:
        yield _inherited(account, "groups", "its rooms are added to those of each account")
    if facts.senders_cap_accounts and account.dm is DirectMessages.OPEN and parent.dm_senders:
        yield _inherited(account, "dm", "the senders that it lists also limit an open account")


def _inherited(account: Channel, setting: str, reason: str) -> Diagnostic:
    return Diagnostic(
        "account-conflict",
        f"account `{account.account}` cannot differ from channel {account.name} here: {reason}",
        _at(account, setting),
        hint=f"move the channel's `{setting}` into the accounts that need it",
    )
