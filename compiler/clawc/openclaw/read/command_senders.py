"""Who may send slash commands, which start turns and can pass by a channel's own lists."""

from clawc.model.gateway.channel import Channel, DirectMessages
from clawc.model.gateway.open_rooms import needs_wildcard
from clawc.openclaw.read.channel_shapes import Account
from clawc.openclaw.read.rooms import wildcard_rooms
from clawc.openclaw.read.section import Section
from clawc.releases.channels import ChannelFacts

# Where `commands.allowFrom` takes the place of the channel's lists, and how an id may start there.
# On the other channels it only picks among those who were admitted.
_PREFIXES = {"telegram": ("telegram:", "tg:"), "discord": ("discord:", "user:")}


def find_command_senders(account: Account, channel: Channel, config: Section) -> None:
    commands = config["commands"]
    if channel.name not in _PREFIXES or channel.dm is DirectMessages.OPEN or _is_template(account):
        return
    lists = commands["allowFrom"]
    name = channel.name if channel.name in lists else "*"
    strangers = _ids(channel.name, lists.ids(name) or ()) - _admitted(channel, commands)
    if channel.dm is DirectMessages.PAIRING:
        strangers &= {"*"}  # the operator may pair whom they like
    for sender in sorted(strangers):
        who = "anyone" if sender == "*" else f"`{sender}`"
        effect = f"{who} can send slash commands on {account.title}, despite its list of senders"
        config.findings.opening(f"command-sender {account.title} {sender}", effect, lists.key(name))


def find_wildcard_senders(account: Account, channel: Channel, facts: ChannelFacts) -> None:
    """Note each `*` sender in a room that a build would open without one."""
    for room, key in wildcard_rooms(account, channel.groups, ()).items():
        if not needs_wildcard(room, channel.groups, facts):
            effect = f"a `*` sender lets anyone give slash commands in `{room}` on {account.title}"
            account.own.findings.opening(f"room-commands {account.title} {room}", effect, key)


def _is_template(account: Account) -> bool:
    """Return whether a channel's block has no bot, and only holds what its accounts inherit."""
    has_bot = any(name in account.root for name in ("botToken", "tokenFile", "token"))
    return account.name is None and bool(account.root["accounts"].data) and not has_bot


def _admitted(channel: Channel, commands: Section) -> set[str]:
    listed = (*channel.dm_senders, *(commands.ids("ownerAllowFrom") or ()))
    # Only Telegram takes a direct command from someone whom it admits in a room alone.
    in_rooms = () if channel.name == "telegram" else tuple(channel.groups.everyone.listed)
    return _ids(channel.name, (*listed, *in_rooms)) - {"*"}


def _ids(channel: str, written: tuple[str, ...]) -> set[str]:
    """Return the ids that apply to a channel, without their prefixes."""
    bare = set(written)
    for prefix in _PREFIXES[channel]:
        bare = {one[len(prefix) :] if one.lower().startswith(prefix) else one for one in bare}
    return {one for one in bare if ":" not in one or one.startswith("accessGroup:")}
