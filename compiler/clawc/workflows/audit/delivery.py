"""Checks that no heartbeat delivers to a group, unless the policy names that group."""

import re
from collections.abc import Iterator

from clawc.model.agent.heartbeat import Target, TargetKind
from clawc.workflows.audit.finding import Finding, fact, failure
from clawc.workflows.audit.subject import Subject

# For each channel, the recipients that can only be one person, and those that can only be a room.
# Whatever fits neither, such as Discord's bare number or Telegram's @name, may be a room.
_SYNTAX = {
    "telegram": (r"(tg:)?\d+(:topic:\d+|:\d+)?", r"(tg:)?(group:.+|-\d+(:.+)?)"),
    "whatsapp": (r"\+?\d+(@s\.whatsapp\.net|@c\.us|@lid)?", r".+@(g\.us|newsletter)"),
    "signal": (r"\+?\d+|(uuid|username):.+", r"group:.+"),
    "imessage": (r"\+\d+|[^:]+@[^:]+", r"chat_guid:.*;\+;.+"),
    "discord": (r"user:.+|<@!?\d+>", r"channel:.+|#.+"),
    "slack": (r"user:.+|<@\w+>", r"channel:[cg].+|#.+"),
    "matrix": (r"(user:)?@.+", r"(channel:)?#.+"),
    "msteams": (r"user:.+", r".+@thread\.(tacv2|skype|v2)"),
    "googlechat": (r"users/.+", r"(?!)"),
    "mattermost": (r"user:.+|@.+", r"#.+"),
    "irc": (r"(user:)?[a-z_][\w-]*", r"(channel:)?[#&].+"),
}


def check_delivery(subject: Subject) -> Iterator[Finding]:
    for agent, posture in subject.deployed.agents.items():
        if posture.heartbeat.enabled:
            yield _delivery(subject, agent, posture.heartbeat.target).of(agent)


def is_group(channel: str, recipient: str) -> bool | None:
    """Return whether a recipient is a group, or None if its id does not show that."""
    if channel not in _SYNTAX:
        return None
    person, room = _SYNTAX[channel]
    spelt = recipient.strip().lower().removeprefix(f"{channel}:")
    if re.fullmatch(room, spelt):
        return True
    return False if re.fullmatch(person, spelt) else None


def _delivery(subject: Subject, agent: str, target: Target) -> Finding:
    meant = subject.policy.deployment.agents.get(agent)
    is_meant = meant is not None and meant.heartbeat.enabled and meant.heartbeat.target == target
    place = subject.key(agent, "heartbeat", "target")
    if target.kind is TargetKind.NONE:
        return fact("delivers to nobody")
    if target.kind is TargetKind.OWNER:
        return fact("delivers to the owner, never in a group")
    if target.kind is TargetKind.LAST:
        if is_meant and not _hears_groups(subject, agent):
            return fact("delivers to the last conversation, and no group reaches this agent")
        message = "the heartbeat delivers to the last conversation, which may be a group"
        return failure(message, place, "write `target CHANNEL ID`, and run `clawc apply`")
    group = is_group(target.channel, subject.environment.expanded(target.recipient) or "")
    kind = {True: "a group", False: "one person", None: "possibly a group"}[group]
    if is_meant:
        return fact(f"delivers to {target} ({kind}), as the policy says")
    if group is False:
        return fact(f"delivers to {target} ({kind}), not to the policy's target")
    message = f"the heartbeat delivers to {target} ({kind}), which the policy does not name"
    return failure(message, place, f"run `clawc apply`; to keep it, write `target {target}`")


def _hears_groups(subject: Subject, agent: str) -> bool:
    return any(
        channel.groups and (channel.agent is None or agent in channel.reached_agents)
        for channel in subject.deployed.channels.values()
    )
