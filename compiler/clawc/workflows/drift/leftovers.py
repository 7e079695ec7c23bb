"""Finds drift outside the config and approvals: pairings, grants, jobs and backups."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from clawc.diagnostics.place import Key
from clawc.model.change import NOT_GRANTED, Change, Direction
from clawc.model.gateway.channel import FROM, Channel, Chat, DirectMessages
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import (
    DEFAULT_ACCOUNT,
    BoundChat,
    Pairing,
    PluginGrant,
    StandingGrant,
    State,
)
from clawc.model.wording import first_few, id_text, name_text, string_text
from clawc.openclaw.read.automations import stored_automations
from clawc.proof.compare.settings import automations_beyond
from clawc.workflows.drift.advice import Advised

PAIRING, PLUGIN_GRANT = "pairing", "plugin-grant"
_CAPABILITIES_NAMED = 5


def leftover_changes(meant: Deployment, state: State) -> Iterator[Advised]:
    if state.stray_file:
        yield _stray_change(state.stray_file, state.release.name)
    yield from map(_grant_change, state.grants)
    yield from map(_plugin_grant_change, state.plugin_grants)
    for job, change in automations_beyond(meant.automations, stored_automations(state)):
        keep = f"to keep it, write `{job.text}` in `gateway {{ … }}`"
        yield change, f"run `openclaw cron remove {shlex.quote(job.id)}`; {keep}"
    for pairing in unwanted_pairings(meant, state):
        yield _pairing_change(pairing, channel_of(pairing, meant))


def unwanted_pairings(meant: Deployment, state: State) -> list[Pairing]:
    """Return the paired senders outside the policy, even those whom the config now shuts out."""

    def is_admitted(pairing: Pairing) -> bool:
        channel = channel_of(pairing, meant)
        return channel.dm in (DirectMessages.PAIRING, DirectMessages.OPEN) or (
            channel.dm is DirectMessages.ALLOWLIST and pairing.sender in channel.dm_senders
        )

    return [pairing for pairing in state.pairings if not is_admitted(pairing)]


def rollback_change(backup: str, wider: Sequence[Change]) -> Advised:
    is_certain = any(change.direction is not Direction.UNKNOWN for change in wider)
    named = first_few(list(dict.fromkeys(one.capability for one in wider)), _CAPABILITIES_NAMED)
    change = Change(
        "rollback",
        Direction.LOOSER if is_certain else Direction.UNKNOWN,
        "no backup is looser than the policy",
        "OpenClaw may restore this backup without notice, and it is looser than the policy in: "
        f"{named}",
        backup,
        new_place=Key(backup),
    )
    return change, "run `clawc apply`, which replaces it, or move it out of that folder yourself"


def _stray_change(file: str, line: str) -> Advised:
    change = Change(
        "stray-file",
        Direction.UNKNOWN,
        "approvals are stored only in the database",
        f"OpenClaw {line} fails every turn after a restart while this file exists, "
        "and `openclaw doctor --fix` may import it",
        file,
        new_place=Key(file),
    )
    return change, "move the file out of the state directory, then run `clawc apply`"


def _grant_change(grant: StandingGrant) -> Advised:
    """Describe a standing grant without its command, which often carries a token."""
    change = Change(
        "standing-grant",
        Direction.LOOSER,
        NOT_GRANTED,
        f"grant {grant.id} lets automation {grant.job} run a command without a prompt",
        grant.id,
        agents=(grant.agent,),
        new_place=grant.place,
    )
    return change, (
        f"revoke it with `openclaw approvals grants revoke {shlex.quote(grant.id)}`; "
        "to keep the command, also write an `allow` for it (`openclaw approvals grants list` "
        "shows it)"
    )


def _plugin_grant_change(grant: PluginGrant) -> Advised:
    """Describe a plugin's grant. No agent's limits apply in a chat that a plugin has taken."""
    change = Change(
        PLUGIN_GRANT,
        Direction.LOOSER,
        NOT_GRANTED,
        f"plugin {name_text(grant.plugin)} may take over any chat on "
        f"{channel_text(grant.channel, grant.account)} without a prompt",
        grant.plugin,
        new_place=grant.place,
    )
    row = {"plugin_id": grant.plugin, "channel": grant.channel, "account_id": grant.account}
    return change, f"{deleting(row, grant.place)}; no policy can grant this"


def channel_text(channel: str, account: str) -> str:
    text = f"channel {name_text(channel)}"
    return text if account == DEFAULT_ACCOUNT else f"{text} account {string_text(account)}"


def _pairing_change(pairing: Pairing, channel: Channel) -> Advised:
    sender, where = id_text(pairing.sender), channel_text(pairing.channel, pairing.account)
    change = Change(
        PAIRING,
        Direction.LOOSER,
        f"dm {channel.dm}",
        f"{sender} is paired on {where}",
        pairing.sender,
        agents=tuple(filter(None, [channel.agent_for(Chat(FROM, pairing.sender))])),
        old_place=channel.places.get(("dm", "")),
        new_place=pairing.place,
    )
    keep = f"to keep the sender, write `dm allowlist {sender}` or `dm pairing` in `{where}`"
    return change, f"{unpairing(pairing)}; {keep}"


def unpairing(pairing: Pairing) -> str:
    """Return the advice for unpairing a sender by hand, since OpenClaw has no command for it."""
    if pairing.place.file.endswith(".json"):
        return f"remove {id_text(pairing.sender)} from `allowFrom` in {pairing.place.file}"
    row = {"channel_key": pairing.channel, "account_id": pairing.account, "entry": pairing.sender}
    return deleting(row, pairing.place)


def deleting(row: Mapping[str, str], table: Key) -> str:
    """Return the advice for deleting a row from OpenClaw's database."""
    tests = " AND ".join(f"{column} = {_sql_text(value)}" for column, value in row.items())
    statement = f"DELETE FROM {table.path} WHERE {tests}"
    command = f"sqlite3 {shlex.quote(table.file)} {_shell_text(statement)}"
    return f"stop the Gateway and run `{command}`"


def _sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _shell_text(text: str) -> str:
    """Quote text for a shell, in double quotes where they are safe: SQL is full of single ones."""
    return shlex.quote(text) if set(text) & set('"$`\\!') else f'"{text}"'


def channel_of(stored: Pairing | BoundChat, meant: Deployment) -> Channel:
    """Return the policy's account, or else its channel, or else one that admits nobody."""
    whole = meant.channels.get((stored.channel, None), Channel(stored.channel))
    return meant.channels.get((stored.channel, stored.account), whole)
