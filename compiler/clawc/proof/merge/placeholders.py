"""Keeps a base's ids that admit nobody new: placeholders, and those listed beside a "*"."""

from collections.abc import Iterator

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.proof.merge.blocks import put
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

_ELEVATED = ("tools", "elevated")


def keep_placeholders(base: JsonObject, merged: JsonObject, release: Release) -> None:
    for path in (
        *_escaped_senders(base, merged),
        *_ignored_approvers(base, merged, release),
        *_ids_beside_wildcard(base, merged, release),
    ):
        put(merged, path, list(value_at(base, path)))


def _escaped_senders(base: JsonObject, merged: JsonObject) -> Iterator[KeyPath]:
    """Yield the elevated lists that hold only `$${NAME}`, a text that is nobody's id."""
    lists = value_at(base, (*_ELEVATED, "allowFrom"))
    if value_at(merged, (*_ELEVATED, "enabled")) is False and isinstance(lists, dict):
        for channel, ids in lists.items():
            if ids and isinstance(ids, list) and all(str(one).startswith("$${") for one in ids):
                yield *_ELEVATED, "allowFrom", channel


def _ids_beside_wildcard(
    base: JsonObject, merged: JsonObject, release: Release
) -> Iterator[KeyPath]:
    """Yield the open lists of senders that also name some, as ClickClack needs for a bot."""
    for name, facts in release.channels.items():
        accounts = value_at(base, ("channels", name, "accounts"))
        blocks = (
            [(), *(("accounts", one) for one in accounts)] if isinstance(accounts, dict) else [()]
        )
        for block in blocks if facts.dm_senders else ():
            path = ("channels", name, *block, *(facts.dm_senders or ()))
            ids = value_at(base, path)
            if isinstance(ids, list) and "*" in ids and value_at(merged, path) == ["*"]:
                yield path


def _ignored_approvers(base: JsonObject, merged: JsonObject, release: Release) -> Iterator[KeyPath]:
    for name, facts in release.channels.items():
        path = ("channels", name, "execApprovals", "approvers")
        ids = value_at(base, path)
        is_ignored = isinstance(ids, list) and all(facts.ignores_approver(str(one)) for one in ids)
        if is_ignored and value_at(merged, path) == []:
            yield path
