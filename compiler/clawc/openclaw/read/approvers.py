"""Who is sent approval prompts on a channel, and who can answer them."""

from typing import NamedTuple

from clawc.diagnostics.place import Key
from clawc.model.gateway.groups import names_of
from clawc.model.gateway.state import DEFAULT_ACCOUNT
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.openclaw.read.bindings import account_id
from clawc.openclaw.read.channel_shapes import Account
from clawc.openclaw.read.section import Section, id_text
from clawc.releases.channels import ChannelFacts

# No host under this domain can exist, so neither can a person there.
_NOBODY = ".invalid"


class Prompts(NamedTuple):
    people: frozenset[str]
    approvers: Names
    key: Key


def read_prompts(
    account: Account, dm_senders: tuple[str, ...], config: Section, facts: ChannelFacts
) -> Prompts:
    shape = account.shape
    targets = _people(account, _targets(account, config["approvals.exec"]))
    forwarding = config.key("approvals.exec.targets")
    if not shape.has_approvers:
        return Prompts(targets, EVERY_NAME if targets else NO_NAMES, forwarding)
    client = account.holder("execApprovals")["execApprovals"]
    named = _real_approvers(client, facts)
    asked_for = client.data.get("enabled", facts.owners_approve) is not False
    if not named and shape.dm_senders_approve:
        named = dm_senders
    elif not named and (targets or asked_for):
        # Owners can always answer, and a policy leaves them be until prompts rely on them.
        named = _owners(account.channel, config)
    approvers = _people(account, named)
    sends = asked_for or ("enabled" not in client and bool(client.ids("approvers")))
    return Prompts(
        targets | approvers - {"*"} if sends else targets,
        names_of(tuple(approvers | targets if shape.targets_approve else approvers)),
        client.key("approvers") if named else forwarding,
    )


def _real_approvers(client: Section, facts: ChannelFacts) -> tuple[str, ...]:
    written = client.ids("approvers") or ()
    real = tuple(person for person in written if not facts.ignores_approver(person))
    if real != written:
        message = "OpenClaw drops an approver who is not named by id"
        client.findings.ignored(message, client.key("approvers"), "write the person's id")
    return real


def _people(account: Account, ids: tuple[str, ...]) -> frozenset[str]:
    prefix = account.shape.person_prefix
    return frozenset(person.removeprefix(prefix) for person in ids if not person.endswith(_NOBODY))


def _targets(account: Account, forwarding: Section) -> tuple[str, ...]:
    mode = forwarding.choice("mode", ("both", "targets", "session"), "session")
    if not forwarding.flag("enabled", False) or mode == "session":
        return ()
    found = []
    # The channel's own block is also the default account's, unless that has one.
    has_own = account.name or DEFAULT_ACCOUNT in account.root["accounts"]
    name = account.name if has_own else DEFAULT_ACCOUNT
    for target in forwarding.objects("targets"):
        only = target.text("accountId")
        ours = not only or account_id(only) == name
        if ours and target.text("channel").lower() == account.channel:
            found.append(id_text(target.data.get("to")) or target.raw_text("to"))
    return tuple(filter(None, found))


def _owners(channel: str, config: Section) -> tuple[str, ...]:
    owners = config["commands"].ids("ownerAllowFrom") or ()
    unqualified = (owner.removeprefix(f"{channel}:") for owner in owners)
    return tuple(owner for owner in unqualified if ":" not in owner.removeprefix("user:"))
