"""How a channel opens rooms to anyone. A `*` sender also lets strangers give slash commands."""

from clawc.model.gateway.groups import Groups
from clawc.releases.channels import ChannelFacts


def has_open_policy(groups: Groups, facts: ChannelFacts) -> bool:
    """Return whether `groupPolicy: "open"` admits just those whom the groups do."""
    lists = groups.senders.values()
    if groups.is_open:
        return all(senders.every for senders in lists)
    return facts.open_keeps_rooms and bool(groups) and all(one.every for one in lists if one)


def needs_wildcard(room: str, groups: Groups, facts: ChannelFacts) -> bool:
    """Return whether a build opens this room with a `*` sender, for lack of another way."""
    if not (facts.group_policy and groups.senders_in(room).every) or has_open_policy(groups, facts):
        return False
    outer = groups.enclosing(room)
    if facts.opens_rooms:
        return not groups.senders_in(outer[1]).every
    return not facts.rooms_start_open or any(groups.senders_in(one).listed for one in outer)
