"""Checks that elevated access is off unless granted, and lists owners and paired senders."""

from collections.abc import Iterator

from clawc.diagnostics.place import Key, Place
from clawc.model.change import Change
from clawc.model.places import place_of
from clawc.model.risks.risk import Risk
from clawc.model.wording import id_text, name_text
from clawc.openclaw.read.wildcard_ids import is_wildcard
from clawc.workflows.audit.environment import references
from clawc.workflows.audit.finding import Finding, fact, failure, unchecked
from clawc.workflows.audit.subject import Subject
from clawc.workflows.drift.bound_chats import BOUND_CHAT
from clawc.workflows.drift.leftovers import PAIRING, PLUGIN_GRANT

_OWNERS = "ownerAllowFrom"


def check_access(subject: Subject) -> Iterator[Finding]:
    yield from subject.widenings(_is_about_access)
    yield from subject.accepted(Risk.ELEVATED, Risk.OPEN_CHANNEL, Risk.OPEN_APPROVAL)
    for agent, posture in subject.deployed.agents.items():
        for channel, sender in sorted(posture.elevated.senders):
            yield fact(f"elevated from {name_text(channel)} {id_text(sender)}").of(agent)
            yield from _wildcard(subject, sender, subject.key(agent, "elevated"))
    yield from _owners(subject)
    for pairing in subject.state.pairings:
        where = {"channel": pairing.channel, "account": pairing.account}
        message = f"{id_text(pairing.sender)} is paired on {pairing.channel} ({pairing.account})"
        yield fact(message, paired=pairing.sender, **where)
    for unread in subject.state.unread:
        if not unread.place.file.startswith("node "):
            yield unchecked(f"part of the installation was not read: {unread.reason}")
    for sender, place in _channel_ids(subject):
        if references(sender):
            yield from _wildcard(subject, sender, place)


def _is_about_access(change: Change) -> bool:
    if change.capability in ("opening", "unknown"):
        # `_wildcard` reports such a variable itself, and says where it is set.
        return "elevated" in change.item and not change.item.startswith("wildcard ")
    return change.capability in ("elevated", BOUND_CHAT, PAIRING, PLUGIN_GRANT)


def _owners(subject: Subject) -> Iterator[Finding]:
    commands = subject.config["commands"]
    owners = commands.ids(_OWNERS) or ()
    for owner in owners:
        yield fact(f"{id_text(owner)} is an owner", commands.key(_OWNERS), owner=owner)
        yield from _wildcard(subject, owner, commands.key(_OWNERS))
    if not owners:
        yield fact("no owner is named", commands.key(_OWNERS))


def _channel_ids(subject: Subject) -> Iterator[tuple[str, Place | None]]:
    for channel in subject.deployed.channels.values():
        lists = {
            "dm": channel.dm_senders,
            "groups": frozenset(channel.groups.senders).union(
                *(senders.listed for senders in channel.groups.senders.values())
            ),
            "prompts": channel.approvers.listed,
        }
        for setting, ids in lists.items():
            yield from ((one, place_of(channel.places, setting, one)) for one in sorted(ids))


def _wildcard(subject: Subject, sender: str, place: Place | None) -> Iterator[Finding]:
    """Yield a finding if a sender's id is, or may be, a wildcard. No value is shown.

    Every definition of a variable counts, since the Gateway may not have this shell's.
    """
    if is_wildcard(sender):
        yield failure(f"{id_text(sender)} stands for everyone", place, "list people's ids instead")
    for name in references(sender):
        definitions = list(subject.environment.definitions(name))
        if not definitions:
            why = (
                f"${{{name}}} is not set here, so clawc cannot tell whether the Gateway has `*` "
                "for it"
            )
            yield unchecked(why, place, f"run the audit with {name} set to the Gateway's value")
        for source, value in definitions:
            if is_wildcard(value):
                message = f"${{{name}}} is a wildcard, so {place} stands for everyone"
                yield failure(message, Key(source, name), "set it to one id")
