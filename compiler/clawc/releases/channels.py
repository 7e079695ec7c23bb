"""How a chat channel spells who may reach an agent."""

import re
from typing import NamedTuple

KeyPath = tuple[str, ...]
# Goes before a role's name in a list of senders.
ROLE = "role:"


class ChannelFacts(NamedTuple):
    """Key names are relative to the channel's block, or to one of its accounts."""

    # What `dm` may be, other than `off`.
    dm_modes: tuple[str, ...] = ("allowlist", "pairing", "open")
    # None where the plugin has no such key.
    dm_policy: KeyPath | None = ("dmPolicy",)
    dm_senders: KeyPath | None = ("allowFrom",)
    # The senders are the keys of a map, in which the owner keeps a token for each.
    senders_have_tokens: bool = False
    # What a sender's id must look like, and what to write in place of another.
    sender_form: tuple[str, str] | None = None
    # What `dm off` writes. An empty allowlist serves where the policy has no other way to say it.
    dm_off: str = "disabled"
    has_groups: bool = True
    group_policy: str | None = "groupPolicy"
    # Those who may write directly may write in every room, and nobody else may.
    rooms_follow_dms: bool = False
    # The map whose keys are the admitted rooms. None where a room cannot be required.
    rooms: str | None = "groups"
    # The bot joins only the rooms of that map, which takes no "*".
    needs_rooms: bool = False
    # What the map's keys must look like, where OpenClaw rejects others.
    room_id: str | None = None
    # A list that admits rooms too, beside the map.
    room_list: str | None = None
    # The list of senders for all rooms, and the one that takes its place in a room.
    group_senders: str | None = "groupAllowFrom"
    room_senders: str | None = "allowFrom"
    # The list of roles, which counts only if the list of senders is absent.
    group_roles: str | None = None
    # The channel's senders are admitted in every room, whether the map names it or not.
    senders_admit_any_room: bool = False
    # A room's list only picks among the channel's senders.
    senders_cap_rooms: bool = False
    # Under `groupPolicy: "open"`, the list of senders only says who may give slash commands.
    open_lists_commanders: bool = False
    # Under `groupPolicy: "open"`, the map still says which rooms are admitted.
    open_keeps_rooms: bool = False
    # An admitted room is open to anyone unless a list says otherwise.
    rooms_start_open: bool = False
    # A room can be opened by a `groupPolicy` of its own.
    opens_rooms: bool = False
    # A room has `enabled`.
    closes_rooms: bool = True
    # A room may be "SERVER" or "SERVER/CHANNEL".
    nested_rooms: bool = False
    # The map, in a room, of the topics that may have senders of their own.
    topics: str | None = None
    # Chats among a few people are neither direct messages nor rooms, and have their own switch.
    group_dms: bool = False
    has_accounts: bool = True
    # A block is one bot, which needs these keys, or else only holds accounts that inherit nothing.
    bot_keys: tuple[str, ...] = ()
    # The default account is the channel's own block, whatever `accounts.default` says.
    ignores_default_account: bool = False
    # A key that names the agent, in place of all bindings.
    agent_key: str | None = None
    # An account's rooms are added to the channel's, where other channels replace them.
    accounts_inherit_rooms: bool = False
    # An account's "*" gives way to the senders that the channel lists.
    senders_cap_accounts: bool = False
    limits_approvers: bool = False
    # That list also says who answers a plugin's prompts, such as the guard's.
    limits_plugin_approvers: bool = False
    # What an approver's id looks like, where OpenClaw drops others and falls back to the owners.
    approver_id: str | None = None
    # Without approvers, the gateway's owners answer prompts, and by default are sent them.
    owners_approve: bool = False
    # An approver who cannot exist, where an empty list would mean everyone who may send a DM.
    nobody: str | None = None
    # Goes before a person's id in an address, where a bare id would be taken for a room.
    person_prefix: str = ""

    @property
    def is_unbounded(self) -> bool:
        """Whether no key limits the senders, so that the channel is only on or off."""
        return bool(self.dm_modes) and self.dm_senders is None

    def ignores_approver(self, person: str) -> bool:
        """Return whether OpenClaw surely drops this approver, in whatever way it unwraps an id."""
        if self.approver_id is None or "${" in person or "*" in person:
            return False
        return not any(re.fullmatch(self.approver_id, word) for word in re.findall(r"\w+", person))
