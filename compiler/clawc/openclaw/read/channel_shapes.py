"""How each chat channel's plugin reads its block."""

from collections.abc import Mapping
from typing import NamedTuple

from clawc.openclaw.read.scope import Gateway
from clawc.openclaw.read.section import Section, holder


class Shape(NamedTuple):
    """How a plugin decides whom it admits. The defaults are the loose side of every choice."""

    has_dms: bool = True
    # None where the config has no list that the plugin must follow.
    dm_senders: str | None = "allowFrom"
    dm_default: str = "pairing"
    # The plugin has no `dmPolicy` or `groupPolicy`, and always acts as `dm_default` says.
    has_fixed_policy: bool = False
    # The list is a map, whose keys are the senders.
    senders_are_keys: bool = False
    # Without the list everyone is admitted, or those with a role in this other list.
    absent_list_is_open: bool = False
    role_list: str | None = None
    # The other spellings of "*".
    wildcard: str | None = None
    has_groups: bool = True
    room_maps: tuple[str, ...] = ("groups",)
    # A list that admits rooms beside the map, whose "*" then admits none.
    room_list: str | None = None
    # The map holds settings, and shuts no room out by leaving it unnamed.
    rooms_only_override: bool = False
    rooms_have_channels: bool = False
    rooms_have_topics: bool = False
    rooms_inherit_wildcard: bool = False
    room_senders: str | None = "allowFrom"
    # A room's list picks among the channel's senders, and the list of "*" is not read.
    room_lists_only_narrow: bool = False
    empty_list_closes: bool = False
    group_senders: str | None = "groupAllowFrom"
    falls_back_on_dm_senders: bool = True
    # Those whom `group_senders` lists may give slash commands.
    group_senders_command: bool = True
    # Under `allowlist`: whether listing only rooms, or only senders, admits anything.
    rooms_suffice: bool = True
    senders_suffice: bool = True
    # Under `open`: which lists still hold.
    open_keeps_rooms: bool = False
    open_keeps_senders: bool = False
    open_ignores_room_senders: bool = False
    # Under `open`, those who may write directly can send slash commands in rooms that no list has.
    open_admits_commands: bool = False
    # Whether an account's rooms and `dm` are laid over the channel's, instead of replacing them.
    merges_accounts: bool = False
    # Accounts inherit nothing, and beside them the channel's own block needs this key to be a bot.
    own_bot_key: str | None = None
    # What `accounts.default` is to a channel that has no list: its own bot, or nothing.
    default_account_replaces: bool = False
    default_account_is_ignored: bool = False
    # A key that names the agent, in place of all bindings.
    agent_key: str | None = None
    has_dm_block: bool = False
    has_approvers: bool = False
    targets_approve: bool = False
    dm_senders_approve: bool = False
    person_prefix: str = ""


_BY_SENDER = Shape(room_maps=(), rooms_suffice=False)
_BY_SENDER_AND_ROOM = Shape(room_senders=None, rooms_suffice=False, open_keeps_rooms=True)
_DIRECT_ONLY = Shape(has_groups=False, room_maps=())
_ONE_LIST = _BY_SENDER._replace(
    dm_default="allowlist", has_fixed_policy=True, absent_list_is_open=True
)
_NO_LIST = _ONE_LIST._replace(dm_senders=None, dm_default="open")

SHAPES: Mapping[str, Shape] = {
    "telegram": Shape(
        rooms_have_topics=True,
        open_keeps_rooms=True,
        empty_list_closes=True,
        has_approvers=True,
        targets_approve=True,
    ),
    "whatsapp": _BY_SENDER_AND_ROOM,
    "imessage": _BY_SENDER_AND_ROOM,
    "signal": _BY_SENDER,
    "mattermost": _BY_SENDER,
    "discord": Shape(
        room_maps=("guilds",),
        open_admits_commands=True,
        open_keeps_rooms=True,
        rooms_have_channels=True,
        room_senders="users",
        group_senders=None,
        senders_suffice=False,
        has_dm_block=True,
        has_approvers=True,
        person_prefix="user:",
    ),
    "slack": Shape(
        room_maps=("channels",),
        rooms_inherit_wildcard=True,
        room_senders="users",
        group_senders=None,
        senders_suffice=False,
        has_dm_block=True,
        has_approvers=True,
        targets_approve=True,
    ),
    "matrix": Shape(
        room_maps=("groups", "rooms"),
        room_senders="users",
        falls_back_on_dm_senders=False,
        senders_suffice=False,
        merges_accounts=True,
        has_dm_block=True,
        has_approvers=True,
        targets_approve=True,
        dm_senders_approve=True,
    ),
    "msteams": Shape(
        room_maps=("teams",),
        rooms_have_channels=True,
        room_senders=None,
        rooms_suffice=False,
        person_prefix="user:",
    ),
    "googlechat": Shape(
        room_senders="users",
        falls_back_on_dm_senders=False,
        open_keeps_senders=True,
        has_dm_block=True,
    ),
    "irc": Shape(
        rooms_inherit_wildcard=True, falls_back_on_dm_senders=False, open_keeps_senders=True
    ),
    "feishu": Shape(
        room_list="groupAllowFrom",
        group_senders="groupSenderAllowFrom",
        group_senders_command=False,
        falls_back_on_dm_senders=False,
        senders_suffice=False,
        open_keeps_senders=True,
    ),
    "line": Shape(
        rooms_only_override=True,
        empty_list_closes=True,
        rooms_suffice=False,
    ),
    "nextcloud-talk": Shape(
        room_maps=("rooms",),
        room_lists_only_narrow=True,
        rooms_suffice=False,
        open_keeps_rooms=True,
        open_ignores_room_senders=True,
    ),
    "zalouser": Shape(
        room_senders=None,
        falls_back_on_dm_senders=False,
        rooms_suffice=False,
        senders_suffice=False,
        open_keeps_senders=True,
    ),
    "buzz": Shape(
        has_dms=False,
        room_senders="groupAllowFrom",
        empty_list_closes=True,
        falls_back_on_dm_senders=False,
        rooms_suffice=False,
        senders_suffice=False,
        open_keeps_rooms=True,
        open_ignores_room_senders=True,
    ),
    "zalo": _BY_SENDER,
    "nostr": _DIRECT_ONLY,
    "sms": _DIRECT_ONLY,
    "synology-chat": _DIRECT_ONLY._replace(dm_senders="allowedUserIds", dm_default="allowlist"),
    "clickclack": _ONE_LIST._replace(
        wildcard=r"(?i)((clickclack|cc):\s*)?(dm:\s*)?\*", agent_key="agentId"
    ),
    "twitch": _ONE_LIST._replace(has_dms=False, role_list="allowedRoles", own_bot_key="username"),
    "a2a": _DIRECT_ONLY._replace(
        dm_senders="peers", dm_default="allowlist", has_fixed_policy=True, senders_are_keys=True
    ),
    # The settings that its ship stores override each list in the config.
    "tlon": _NO_LIST._replace(default_account_is_ignored=True),
    "raft": _NO_LIST._replace(has_groups=False, default_account_replaces=True),
    "reef": _DIRECT_ONLY._replace(dm_senders=None, has_fixed_policy=True),
}


def shape_of(channel: str, gateway: Gateway) -> Shape:
    if channel != "line":
        return SHAPES[channel]
    return SHAPES[channel]._replace(
        falls_back_on_dm_senders=gateway.defaults.line_groups_use_dm_senders,
        rooms_inherit_wildcard=gateway.defaults.line_rooms_inherit,
    )


class Account(NamedTuple):
    """One account's block over its channel's. For the channel itself, both are the same."""

    channel: str
    name: str | None
    shape: Shape
    own: Section
    root: Section

    @property
    def title(self) -> str:
        return self.channel if self.name is None else f"{self.channel}/{self.name}"

    def holder(self, name: str) -> Section:
        return self.own if self.shape.own_bot_key else holder(name, self.own, self.root)

    def dm_holder(self, name: str) -> Section:
        if self.shape.merges_accounts:
            return holder(name, self.own["dm"], self.root["dm"])
        return self.holder("dm")["dm"]
