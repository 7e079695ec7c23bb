"""Which rooms a channel listens in, and to whom."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from clawc.diagnostics.place import Key
from clawc.model.gateway.groups import OTHERS, Groups, common, names_of, union
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.openclaw.read.channel_shapes import Account
from clawc.openclaw.read.section import Section
from clawc.releases.peers import TOPIC_ID, peers_of

_POLICIES = ("open", "allowall", "allowlist", "disabled")
_OPEN = ("open", "allowall")


class Rooms(NamedTuple):
    groups: Groups
    places: dict[tuple[str, str], Key]


def read_rooms(
    account: Account, dm_senders: tuple[str, ...], defaults: Section, *, at_least: bool = False
) -> Rooms:
    """Return who may write in some part of each room, or `at_least` who may in all of it."""
    section, divider = account.holder("groupPolicy"), peers_of(account.channel).divider
    policy = section.choice("groupPolicy", _POLICIES) or defaults.choice("groupPolicy", _POLICIES)
    places = {("groups", ""): section.key("groupPolicy")}
    if account.shape.has_fixed_policy and account.shape.has_groups:
        senders = names_of(dm_senders)
        groups = Groups({OTHERS: senders} if senders else {})
        return Rooms(groups, {("groups", ""): account.own.key()})
    if not account.shape.has_groups:
        return Rooms(Groups(), places)
    if policy == "disabled":
        _find_reopened(account)
        return Rooms(Groups(divider=divider), places)
    reader = _Reader(account, _channel_senders(account, dm_senders), policy in _OPEN, at_least)
    parts: dict[str, list[Names]] = {}
    for room, senders, key in reader.named_rooms():
        parts.setdefault(room, []).append(senders)
        places["groups", room] = key
    rooms = {room: (common if at_least else union)(lists) for room, lists in parts.items()}
    for room in reader.rooms_without_entry():
        rooms.setdefault(room, reader.usual_senders)
    if account.shape.open_admits_commands and reader.is_open and dm_senders and not at_least:
        rooms.setdefault(OTHERS, names_of(dm_senders))
    if account.shape.room_list and not reader.is_open and OTHERS in rooms:
        _keep_listed(rooms, account.holder(account.shape.room_list).ids(account.shape.room_list))
    return Rooms(Groups(rooms, divider), places)


def _keep_listed(rooms: dict[str, Names], listed: tuple[str, ...] | None) -> None:
    """Where a list admits rooms, the "*" entry only gives those rooms their senders."""
    if OTHERS not in (listed or ()):
        del rooms[OTHERS]


def room_sections(account: Account) -> Iterator[tuple[str, Section]]:
    for name in account.shape.room_maps:
        own = account.holder(name)[name]
        yield from own.children()
        if own is not account.root[name] and (account.shape.merges_accounts or not own.data):
            yield from account.root[name].children()


def wildcard_rooms(account: Account, groups: Groups, dm_senders: tuple[str, ...]) -> dict[str, Key]:
    """Return the open rooms that have a `*` sender, and the key that lists it."""
    shape, found = account.shape, {}
    if shape.has_fixed_policy:
        return {}
    name = shape.group_senders
    if name and shape.group_senders_command and _channel_senders(account, dm_senders).every:
        found = dict.fromkeys(groups.senders, account.holder(name).key(name))
    if name := shape.room_senders:
        for room, holder in _list_holders(account, name, groups.divider):
            if OTHERS in (holder.ids(name) or ()):
                found[room] = holder.key(name)
    return {room: key for room, key in found.items() if groups.senders_in(room).every}


def _list_holders(
    account: Account, name: str, divider: str | None
) -> Iterator[tuple[str, Section]]:
    """Yield each room and each part of one, with the entry whose list `name` applies there."""
    inner = "channels" if account.shape.rooms_have_channels else "topics"
    for room, section in room_sections(account):
        yield room, section
        for part, own in section[inner].children():
            whole = room if OTHERS in (room, part) else f"{room}{divider}{part}"
            yield whole, own if name in own else section


def _channel_senders(account: Account, dm_senders: tuple[str, ...]) -> Names:
    shape = account.shape
    if shape.group_senders is None:
        return NO_NAMES
    listed = account.holder(shape.group_senders).ids(shape.group_senders)
    # Where the map admits no room, an empty list is the only way to shut the others out.
    falls_back = shape.falls_back_on_dm_senders and not (listed == () and shape.rooms_only_override)
    return names_of(listed or (dm_senders if falls_back else ()))


@dataclass(frozen=True, slots=True)
class _Reader:
    account: Account
    channel_senders: Names
    is_open: bool
    at_least: bool

    @property
    def usual_senders(self) -> Names:
        """Those of a room that has no list of its own."""
        shape = self.account.shape
        if self.is_open and not shape.open_keeps_senders:
            return EVERY_NAME
        unlimited = self.is_open or shape.rooms_suffice
        return self.channel_senders or (EVERY_NAME if unlimited else NO_NAMES)

    def rooms_without_entry(self) -> tuple[str, ...]:
        """Return the rooms that are admitted although the map of rooms may not name them."""
        shape, entries = self.account.shape, dict(room_sections(self.account))
        if self.is_open:
            has_list = any(map(_is_enabled, entries.values())) or (self.at_least and entries)
            return () if has_list and shape.open_keeps_rooms else (OTHERS,)
        if shape.rooms_only_override or (shape.senders_suffice and not entries):
            return (OTHERS,) if self.channel_senders or not shape.rooms_suffice else ()
        return ()

    def named_rooms(self) -> Iterator[tuple[str, Names, Key]]:
        """Yield each room once for itself, and once for each part that has senders of its own."""
        shape, entries = self.account.shape, list(room_sections(self.account))
        others = next((section for name, section in entries if name == OTHERS), None)
        inherited, listed = self.usual_senders, EVERY_NAME
        if others and shape.rooms_inherit_wildcard:
            inherited = (self._senders if self.at_least else self._own_senders)(others, inherited)
            listed = self._own_senders(others, listed)
        for name, section in entries:
            if peers_of(self.account.channel).is_placeholder(name):
                continue
            ignored = name == OTHERS and shape.room_lists_only_narrow and _is_enabled(section)
            senders = inherited if ignored else self._senders(section, inherited, listed)
            own = self._own_senders(section, listed)
            inner = section["channels"] if shape.rooms_have_channels else None
            if inner is None or not inner.data or not _is_enabled(section):
                yield name, senders, section.key()
            else:
                yield from self._inner_rooms(name, inner, senders, own)
            if _is_enabled(section):
                yield from self._topics(name, section["topics"], senders, own)
        if shape.room_list:
            holder, named = self.account.holder(shape.room_list), dict(entries)
            senders = self._senders(others, inherited) if others else inherited
            for name in holder.ids(shape.room_list) or ():
                if name not in named:
                    yield name, senders, holder.key(shape.room_list)

    def _topics(
        self, room: str, topics: Section, inherited: Names, listed: Names
    ) -> Iterator[tuple[str, Names, Key]]:
        """Yield the topics with senders of their own. One with no id counts as its whole room."""
        usual = topics.data.get(OTHERS)
        usual = usual if isinstance(usual, dict) else {}
        others = self._senders(topics.child(OTHERS), inherited, listed)
        divider = peers_of(self.account.channel).divider
        for number, own in topics.children():
            topic = Section(usual | own.data, own.file, own.path, own.findings)
            senders = self._senders(topic, inherited, listed)
            has_id = self.account.shape.rooms_have_topics and re.fullmatch(TOPIC_ID, number)
            if has_id and room != OTHERS and {senders, others} != {inherited}:
                yield f"{room}{divider}{number}", senders, topic.key()
            elif senders != inherited:
                yield room, senders, topic.key()

    def _inner_rooms(
        self, server: str, inner: Section, inherited: Names, listed: Names
    ) -> Iterator[tuple[str, Names, Key]]:
        keeps_list = self.at_least or not self.is_open or self.account.shape.open_keeps_rooms
        if OTHERS not in inner and keeps_list:
            yield server, NO_NAMES, inner.key()
        for part, section in inner.children():
            whole = server if OTHERS in (server, part) else f"{server}/{part}"
            yield whole, self._senders(section, inherited, listed), section.key()

    def _senders(self, room: Section, inherited: Names, listed: Names = EVERY_NAME) -> Names:
        """Return a room's senders. `listed` is an outer room's own list, which outlasts `open`."""
        policy = room.choice("groupPolicy", _POLICIES)
        if not _is_enabled(room) or (policy == "disabled" and self.at_least):
            return NO_NAMES
        if policy in _OPEN:
            return self._own_senders(room, listed) if self.at_least else EVERY_NAME
        if policy == "allowlist" and self.is_open and self.at_least:
            inherited = self.channel_senders
        return self._own_senders(room, inherited)

    def _own_senders(self, room: Section, inherited: Names) -> Names:
        shape = self.account.shape
        people = room.ids(shape.room_senders) if shape.room_senders else None
        roles = tuple(f"role:{role}" for role in room.ids("roles") or ())
        if (people is None and not roles) or (self.is_open and shape.open_ignores_room_senders):
            return inherited
        own = names_of((*(people or ()), *roles))
        if not own and self.at_least:
            return NO_NAMES if shape.empty_list_closes else inherited
        # An empty list overrides the one above it, and on some channels then admits everyone.
        own = own or EVERY_NAME
        is_capped = shape.room_lists_only_narrow and self.channel_senders
        return common([own, self.channel_senders]) if is_capped else own


def _is_enabled(room: Section) -> bool:
    return room.flag("enabled", room.data.get("allow") is not False)


def _find_reopened(account: Account) -> None:
    for name, room in room_sections(account):
        for section in (room, *(topic for _, topic in room["topics"].children())):
            if section.choice("groupPolicy", _POLICIES, "disabled") != "disabled":
                effect = "this room is open although its channel's groups are off"
                section.findings.opening(f"room {account.title} {name}", effect, section.key())
