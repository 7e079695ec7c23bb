"""Who can reach which agent through a chat channel."""

from dataclasses import dataclass, field
from enum import StrEnum

from clawc.model.names import NO_NAMES, Names
from clawc.model.places import Places


class DirectMessages(StrEnum):
    OFF = "off"
    ALLOWLIST = "allowlist"
    PAIRING = "pairing"
    OPEN = "open"


@dataclass(frozen=True, slots=True)
class Channel:
    """A channel, or one account of it with everything that it inherits filled in.

    Groups are off when `rooms` is empty and open when it is every room. `group_senders` is
    everyone unless `from` limits it. `agent` is who answers, the default agent included, and
    `also` are the other agents that finer bindings may reach. `prompts` are sent approval prompts,
    and `approvers` can answer them. Places use "dm", "groups", "agent", "also", "prompts", and
    "channel" for the declaration.
    """

    name: str
    account: str | None = None
    dm: DirectMessages = DirectMessages.OFF
    dm_senders: frozenset[str] = frozenset()
    rooms: Names = NO_NAMES
    group_senders: Names = NO_NAMES
    agent: str | None = None
    also: frozenset[str] = frozenset()
    prompts: frozenset[str] = frozenset()
    approvers: Names = NO_NAMES
    places: Places = field(default_factory=dict, compare=False, repr=False)


ChannelKey = tuple[str, str | None]
