"""Keeps a base's placeholder ids, which match nobody, under a feature that the build turns off."""

from collections.abc import Iterator

from clawc.model.gateway.documents import JsonObject
from clawc.proof.merge.blocks import put, value_at
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

_ELEVATED = ("tools", "elevated")


def keep_placeholders(base: JsonObject, merged: JsonObject, release: Release) -> None:
    for path in (*_escaped_senders(base, merged), *_ignored_approvers(base, merged, release)):
        put(merged, path, list(value_at(base, path)))


def _escaped_senders(base: JsonObject, merged: JsonObject) -> Iterator[KeyPath]:
    """Yield the elevated lists that hold only `$${NAME}`, a text that is nobody's id."""
    lists = value_at(base, (*_ELEVATED, "allowFrom"))
    if value_at(merged, (*_ELEVATED, "enabled")) is False and isinstance(lists, dict):
        for channel, ids in lists.items():
            if ids and isinstance(ids, list) and all(str(one).startswith("$${") for one in ids):
                yield *_ELEVATED, "allowFrom", channel


def _ignored_approvers(base: JsonObject, merged: JsonObject, release: Release) -> Iterator[KeyPath]:
    for name, facts in release.channels.items():
        path = ("channels", name, "execApprovals", "approvers")
        ids = value_at(base, path)
        is_ignored = isinstance(ids, list) and all(facts.ignores_approver(str(one)) for one in ids)
        if is_ignored and value_at(merged, path) == []:
            yield path
