"""Channels and their accounts, within what a policy can say."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from clawc.model.gateway.channel import Channel, ChannelKey, DirectMessages
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.groups import OTHERS, Groups, ids_text
from clawc.model.keys.settings import Setting
from clawc.model.keys.table import key_text
from clawc.model.names import Names
from clawc.model.places import place_of
from clawc.model.wording import id_text, name_text
from clawc.openclaw.emit.enforceable_channels import groups_like_dms, inherits_other_rooms
from clawc.openclaw.read.bindings import read_bindings
from clawc.openclaw.read.channel_shapes import Account
from clawc.openclaw.read.channels import accounts_of, dm_senders_of
from clawc.proof.compare.postures import is_within
from clawc.proof.merge.channels import TOOL_LIMITS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import ChannelFacts, KeyPath
from clawc.workflows.importer.language import objection
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted
from clawc.workflows.importer.rooms import with_written_rooms


def read_accounts(deployment: Deployment, original: Original) -> dict[ChannelKey, Account]:
    bindings = read_bindings(original.gateway)
    return {
        (name, account.name): account
        for name, named in deployment.channels
        if named is None
        for account in accounts_of(name, original.gateway, bindings.get(name, {}))
    }


def written_channels(
    deployment: Deployment, agents: Collection[str], original: Original, remarks: Remarks
) -> dict[ChannelKey, Channel]:
    """Return the channels that the policy declares, each before its accounts."""
    families: dict[str, list[Channel]] = {}
    for key, account in read_accounts(deployment, original).items():
        channel = deployment.channels[key]
        if channel.name in original.target.channels:
            channel = _sayable(_with_known_dms(channel, account, original), original, remarks)
            if original.target.channels[channel.name].rooms_follow_dms:
                channel = replace(channel, groups=groups_like_dms(channel))
            else:
                channel = with_written_rooms(channel, account, original, remarks)
            channel = _routed(channel, agents, original, remarks)
            families.setdefault(channel.name, []).append(channel)
        elif channel.account is None:
            why = "a policy cannot declare it"
            remarks.left_out(f"the channel `{channel.name}`", why, account.own.key())
    return {
        (channel.name, channel.account): channel
        for parent, *accounts in families.values()
        for channel in _family(parent, accounts, original, remarks)
    }


def _with_known_dms(channel: Channel, account: Account, original: Original) -> Channel:
    """Return the channel with an allowlist in place of an `open` that lacks its `*`."""
    senders = frozenset(dm_senders_of(account, original.gateway))
    if channel.dm is not DirectMessages.OPEN or "*" in senders:
        return channel
    return replace(channel, dm=DirectMessages.ALLOWLIST, dm_senders=senders)


def _sayable(channel: Channel, original: Original, remarks: Remarks) -> Channel:
    def kept(ids: Collection[str], what: str, setting: str) -> frozenset[str]:
        place = place_of(channel.places, setting.partition(" ")[0])

        def policy_with(listed: str) -> str:
            needs_rooms = original.target.channels[channel.name].rooms_follow_dms
            rooms = f'; groups allowlist "*" from {listed}' * (needs_rooms and what == "sender")
            return f"channel {channel.name} {{ {setting} {listed}{rooms} }}"

        return original.sayable(ids, what, policy_with, place, remarks, id_text)

    senders = kept(channel.dm_senders, "sender", "dm allowlist")
    is_empty = channel.dm is DirectMessages.ALLOWLIST and not senders
    approving = [person for person in channel.prompts if person in channel.approvers]
    if others := channel.prompts.difference(approving):
        why = "they cannot approve today, and in a policy everyone who gets prompts can"
        remarks.left_out(f"prompts to {quoted(others)}", why, place_of(channel.places, "prompts"))
    prompts = kept(approving, "approver", "prompts")
    silent, approvers = channel.approvers.listed - channel.prompts, prompts
    if not prompts and _falls_back_on_owners(original.target.channels[channel.name]):
        approvers = kept(silent, "approver", "prompts")
    elif silent:
        why = "they get no prompts today, and in a policy only those who get prompts can approve"
        remarks.left_out(
            f"the approvers {quoted(silent)}", why, place_of(channel.places, "prompts")
        )
    return replace(
        channel,
        dm=DirectMessages.OFF if is_empty else channel.dm,
        dm_senders=senders,
        prompts=prompts,
        approvers=Names(approvers),
    )


def _falls_back_on_owners(facts: ChannelFacts) -> bool:
    """Return whether a build with no approvers would let the gateway's owners answer prompts."""
    return facts.limits_approvers and not facts.nobody


def _routed(
    channel: Channel, agents: Collection[str], original: Original, remarks: Remarks
) -> Channel:
    routes = {
        chat: agent
        for chat, agent in channel.routes.items()
        if agent in agents and chat.id not in original.secrets
    }
    also = frozenset(agent for agent in channel.also if agent in agents)
    is_whole = (routes, also) == (channel.routes, channel.also)
    channel = replace(channel, routes=routes, also=also, bindings=None)
    if channel.agent in agents and is_whole:
        _note_finer_bindings(channel, original, remarks)
        return replace(channel, also=frozenset()) if _has_one_agent(channel) else channel
    if channel.admits_anybody:
        remarks.tightened(
            f"{channel.title} now admits nobody, because some of its chats go to no agent of this "
            "policy",
            place_of(channel.places, "channel"),
            "write its `agent`, `dm` and `groups`",
        )
    return replace(_closed(channel), agent=None)


def _has_one_agent(channel: Channel) -> bool:
    return {*channel.also, *channel.routes.values()} <= {channel.agent}


def _note_finer_bindings(channel: Channel, original: Original, remarks: Remarks) -> None:
    """Warn of a binding that only the config holds, if its chats would get more without it."""
    read = original.reading.effective
    found = read.channels[channel.name, channel.account].bindings or {}
    usual = [read.agents[one] for one in {channel.agent, *channel.routes.values()} if one]
    for terms, agents in found.items() if channel.admits_anybody else ():
        is_wider = any(not is_within(one, read.agents[agent]) for one in usual for agent in agents)
        if is_wider and not terms.startswith("topic "):  # a `set` holds a topic's agent
            remarks.caution(
                f"no route can express the binding for {terms} on {channel.title}. "
                "It stays in the config, and a build without it sends those chats to the "
                "channel's own agent",
                place_of(channel.places, "also", terms),
                "deploy with `apply` or `build --base`, which keep it",
            )


def _closed(channel: Channel) -> Channel:
    return replace(channel, dm=DirectMessages.OFF, dm_senders=frozenset(), groups=Groups())


def _family(
    parent: Channel, accounts: list[Channel], original: Original, remarks: Remarks
) -> Iterator[Channel]:
    """Yield a channel and its accounts, narrowed where OpenClaw cannot let them differ."""
    facts = original.target.channels[parent.name]
    prompts = parent.prompts.intersection(*(account.prompts for account in accounts))
    if prompts != parent.prompts:
        message = (
            f"on {parent.name}, only the accounts that have `prompts` send them to all of these"
        )
        remarks.tightened(message, place_of(parent.places, "prompts"))
    approvers = Names(prompts)
    if _falls_back_on_owners(facts) and not prompts and parent.approvers:
        if all(account.approvers for account in accounts):
            approvers = parent.approvers
        else:
            message = f"owners can now answer prompts on {parent.name}, as on one of its accounts"
            hint = 'write `prompts off "ID"`, which its accounts inherit'
            remarks.caution(message, place_of(parent.places, "prompts"), hint)
    parent = replace(parent, prompts=prompts, approvers=approvers)
    declared = []
    for account in accounts:
        if not (why := objection(f"channel {account.title} {{}}", original.target.name)):
            declared.append(_capped(account, parent, facts, remarks))
        elif account.changes_from(parent) or _routing(account) != _routing(parent):
            message = f"{parent.name} admits nobody, as its accounts differ and {why}"
            remarks.tightened(message, place_of(account.places, "channel"))
            parent = _closed(parent)
    if facts.accounts_inherit_rooms and any(inherits_other_rooms(one, parent) for one in declared):
        message = f"on {parent.name}, only accounts have groups: they would inherit its rooms"
        remarks.tightened(message, place_of(parent.places, "groups"))
        parent = replace(parent, groups=Groups())
    if facts.ignores_default_account and not parent.admits_anybody:
        declared = list(map(_closed, declared))
    yield from (parent, *declared)


def _capped(account: Channel, parent: Channel, facts: ChannelFacts, remarks: Remarks) -> Channel:
    if not (facts.senders_cap_accounts and account.dm is DirectMessages.OPEN and parent.dm_senders):
        return account
    message = f"{account.title} admits only its channel's senders, which limit an open account"
    remarks.tightened(message, place_of(account.places, "dm"))
    return replace(account, dm=DirectMessages.ALLOWLIST, dm_senders=parent.dm_senders)


def _routing(channel: Channel) -> object:
    return channel.agent, channel.routes, channel.also


def without_admitting_settings(meant: Deployment, remarks: Remarks) -> Deployment:
    """Return the deployment without each `set` that would create a room or bot that it lacks."""
    settings: dict[KeyPath, Setting] = {}
    for path, setting in meant.settings.items():
        if path[0] == "channels" and (path[1], None) in meant.channels and _admits(path, meant):
            if heirs := _inheriting_keys(path, meant):
                settings |= dict.fromkeys(heirs, setting)
                continue
            why = "writing it would open a room or account that the policy closes"
            remarks.left_out(f"the key `{key_text(path)}`", why, setting.place)
        else:
            settings[path] = setting
    return replace(meant, settings=settings)


def _inheriting_keys(path: KeyPath, meant: Deployment) -> list[KeyPath]:
    """Return the same key in each named room, if it is a limit on tools that they take from `*`."""
    account = path[3] if path[2] == "accounts" else None
    at = 3 if account is None else 5
    if path[at : at + 2] not in [(OTHERS, name) for name in TOOL_LIMITS]:
        return []
    groups = (meant.channels.get((path[1], account)) or meant.channels[path[1], None]).groups
    rooms = sorted({(*path[:at], groups.enclosing(room)[1]) for room in groups.rooms.listed})
    taken = {one[: at + 2] for one in meant.settings}
    return [
        (*room, *path[at + 1 :])
        for room in rooms
        if taken.isdisjoint({(*room, "tools"), (*room, path[at + 1])})
    ]


def _admits(path: KeyPath, meant: Deployment) -> bool:
    name, facts = path[1], RELEASES[meant.target].channels[path[1]]
    account, rest = (path[3], path[4:]) if path[2] == "accounts" else (None, path[2:])
    if facts.bot_keys:
        has_accounts = any(one == name and named for one, named in meant.channels)
        return account is None and has_accounts and rest[0] in (*facts.bot_keys, "requireMention")
    groups = (meant.channels.get((name, account)) or meant.channels[name, None]).groups
    if not groups or len(rest) < 3 or rest[0] != facts.rooms:
        return False
    if facts.nested_rooms and rest[2] == "channels" and len(rest) > 4:
        room = rest[1] if rest[3] == OTHERS else f"{rest[1]}/{rest[3]}"
        has_entry = rest[3] != OTHERS and room in groups.senders
        return not (has_entry or groups.senders_in(room))
    wholes = {groups.enclosing(room)[1] for room in groups.rooms.listed}
    return not groups.rooms.every and rest[1] not in wholes


def channel_lines(channel: Channel, inherited: Channel) -> list[str]:
    """Return the statements that make `channel` of what it inherits."""
    own, usual = _settings(channel), _settings(inherited)
    lines = [
        line for key in ("dm", "groups", "agent") if own[key] != usual[key] for line in own[key]
    ]
    routed: dict[tuple[str, str, bool], list[str]] = {}
    # An account cannot drop its channel's route, so it overrides each that it does not follow.
    for chat in sorted(channel.routes.keys() | inherited.routes.keys()):
        agent = channel.agent_for(chat)
        if agent and agent != inherited.routes.get(chat):
            routed.setdefault((agent, chat.kind, chat.id == OTHERS), []).append(chat.id)
    lines += [
        f"agent {name_text(agent)} {kind} {ids_text(ids)}"
        for (agent, kind, _), ids in sorted(routed.items())
    ]
    return lines + [
        line for key in ("also", "prompts") if own[key] != usual[key] for line in own[key]
    ]


def _settings(channel: Channel) -> dict[str, list[str]]:
    rows = channel.rows()
    return {
        "dm": [str(row) for row in rows if row.capability == "dm"],
        "groups": [str(row) for row in rows if row.capability == "groups"],
        "agent": [f"agent {name_text(channel.agent)}"] if channel.agent else [],
        "also": [f"also {', '.join(map(name_text, sorted(channel.also)))}"] * bool(channel.also),
        "prompts": [str(row) for row in rows if row.capability == "prompts" and channel.approvers],
    }
