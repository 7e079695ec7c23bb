"""What clawc needs from `state/openclaw.sqlite`. A table that a release lacks is empty."""

import json
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.state import (
    DEFAULT_ACCOUNT,
    BoundChat,
    OperatorDevice,
    PairedNode,
    Pairing,
    PluginGrant,
    StandingGrant,
    StoredJob,
)
from clawc.system.files.text import too_large
from clawc.system.state.sqlite_reading import read_database

APPROVALS_TABLE = "exec_approvals_config"
_SENDERS_TABLE = "channel_pairing_allow_entries"
_DEVICES_TABLE = "device_pairing_paired"
_JOBS_TABLE = "cron_jobs"
_GRANTS_TABLE = "operator_approval_standing_grants"
_PLUGIN_GRANTS_TABLE = "plugin_binding_approvals"
_BOUND_CHATS_TABLE = "current_conversation_bindings"
_PLUGIN_STATE_TABLE = "plugin_state_entries"
# The line that keeps approvals in a file has the same tables, leaves them empty, and stays at 1.
_FILE_LINE_SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Stored:
    """What was read from OpenClaw's database.

    `approvals` is the document's text, and `version` the release that last opened the store.
    """

    schema: int = 0
    version: str | None = None
    approvals: str | None = field(default=None, repr=False)
    pairings: tuple[Pairing, ...] = ()
    nodes: tuple[PairedNode, ...] = ()
    grants: tuple[StandingGrant, ...] = ()
    jobs: tuple[StoredJob, ...] = ()
    operators: tuple[OperatorDevice, ...] = ()
    plugin_grants: tuple[PluginGrant, ...] = ()
    bound_chats: tuple[BoundChat, ...] = ()

    @property
    def keeps_approvals(self) -> bool | None:
        """Return whether approvals live in this database, or None if no release has set it up."""
        if self.approvals is not None or self.schema > _FILE_LINE_SCHEMA:
            return True
        return False if self.schema else None


def read_stored(path: Path) -> Stored:
    return read_database(path, lambda connection: _Tables(str(path), connection).stored())


class _Tables:
    def __init__(self, file: str, connection: sqlite3.Connection) -> None:
        self._file, self._connection = file, connection
        listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self._names = {name for (name,) in listed}

    def stored(self) -> Stored:
        (schema,) = self._connection.execute("PRAGMA user_version").fetchone()
        version = self._text("schema_meta", "app_version", "meta_key = 'primary'")
        approvals = self._text(APPROVALS_TABLE, "raw_json", "config_key = 'current'")
        return Stored(
            schema,
            version,
            approvals,
            self._pairings(),
            self._nodes(),
            self._grants(),
            self._jobs(),
            self._operators(),
            self._plugin_grants(),
            (*self._bound_chats(), *self._bound_threads()),
        )

    def _pairings(self) -> tuple[Pairing, ...]:
        place = Key(self._file, _SENDERS_TABLE)
        rows = self._rows(_SENDERS_TABLE, "channel_key, account_id, entry")
        return tuple(Pairing(str(one), str(two), str(three), place) for one, two, three in rows)

    def _nodes(self) -> tuple[PairedNode, ...]:
        is_node = """role = 'node' OR roles_json LIKE '%"node"%'"""
        rows = self._rows(_DEVICES_TABLE, "device_id, display_name, platform", is_node)
        place = Key(self._file, _DEVICES_TABLE)
        return tuple(
            PairedNode(str(device), str(name or device), str(platform or ""), place)
            for device, name, platform in rows
        )

    def _grants(self) -> tuple[StandingGrant, ...]:
        now = int(time.time() * 1000)
        in_force = f"revoked_at_ms IS NULL AND (expires_at_ms IS NULL OR expires_at_ms > {now})"
        columns = "grant_id, agent_id, cron_job_id, operation_binding"
        place = Key(self._file, _GRANTS_TABLE)
        return tuple(
            StandingGrant(str(grant), str(agent), str(job), _command(binding), place)
            for grant, agent, job, binding in self._rows(_GRANTS_TABLE, columns, in_force)
        )

    def _plugin_grants(self) -> tuple[PluginGrant, ...]:
        place = Key(self._file, _PLUGIN_GRANTS_TABLE)
        rows = self._rows(_PLUGIN_GRANTS_TABLE, "DISTINCT plugin_id, channel, account_id")
        return tuple(PluginGrant(str(one), str(two), str(three), place) for one, two, three in rows)

    def _bound_chats(self) -> Iterator[BoundChat]:
        """Yield the bindings that have not expired. OpenClaw goes by a row's JSON."""
        place, key = (
            Key(self._file, _BOUND_CHATS_TABLE),
            ("channel", "account_id", "conversation_id"),
        )
        for *found, text in self._rows(_BOUND_CHATS_TABLE, f"{', '.join(key)}, record_json"):
            channel, account, chat = ids = tuple(map(str, found))
            record = _decoded(text, dict)
            expires = record.get("expiresAt")
            if not isinstance(expires, int | float) or expires > time.time() * 1000:
                row = dict(zip(key, ids, strict=True))
                yield BoundChat(channel, account, chat, *_bound_to(record), row, place)

    def _bound_threads(self) -> Iterator[BoundChat]:
        """Yield the bindings that Telegram's and Discord's plugins keep for themselves."""
        place, key = Key(self._file, _PLUGIN_STATE_TABLE), ("plugin_id", "namespace", "entry_key")
        columns, where = f"{', '.join(key)}, value_json", "namespace LIKE '%thread-bindings'"
        for *found, text in self._rows(_PLUGIN_STATE_TABLE, columns, where):
            row, record = dict(zip(key, map(str, found), strict=True)), _decoded(text, dict)
            account = str(record.get("accountId") or DEFAULT_ACCOUNT)
            chat = str(record.get("conversationId") or record.get("threadId") or row["entry_key"])
            yield BoundChat(row["plugin_id"], account, chat, *_bound_to(record), row, place)

    def _jobs(self) -> tuple[StoredJob, ...]:
        place = Key(self._file, _JOBS_TABLE)
        rows = self._rows(_JOBS_TABLE, "job_id, name, agent_id, job_json", "enabled")
        return tuple(
            StoredJob(str(job), str(name), {"agentId": agent or "", **_decoded(text, dict)}, place)
            for job, name, agent, text in rows
        )

    def _operators(self) -> tuple[OperatorDevice, ...]:
        is_operator = """role = 'operator' OR roles_json LIKE '%"operator"%'"""
        rows = self._rows(_DEVICES_TABLE, "device_id, display_name, scopes_json", is_operator)
        place = Key(self._file, _DEVICES_TABLE)
        return tuple(
            OperatorDevice(
                str(id_), str(name or id_), tuple(map(str, _decoded(scopes, list))), place
            )
            for id_, name, scopes in rows
        )

    def _text(self, table: str, column: str, where: str) -> str | None:
        rows = self._rows(table, f"CAST({column} AS TEXT)", where)
        text: str | None = rows[0][0] if rows else None
        if text and len(text) > DOCUMENT_BYTES:
            raise too_large(f"{self._file}#{table}", DOCUMENT_BYTES)
        return text

    def _rows(self, table: str, columns: str, where: str = "1") -> list[Any]:
        if table not in self._names:
            return []
        query = f"SELECT {columns} FROM {table} WHERE {where} ORDER BY 1"
        return self._connection.execute(query).fetchall()


def _bound_to(record: dict[str, Any]) -> tuple[str, str | None]:
    """Return a binding's session, and the plugin that owns it, if any."""
    session, metadata = str(record.get("targetSessionKey") or ""), record.get("metadata")
    if isinstance(metadata, dict) and metadata.get("pluginBindingOwner") == "plugin":
        return session, str(metadata.get("pluginId"))
    return session, None


def _command(binding: str) -> str:
    try:
        return str(json.loads(binding)["command"])
    except (ValueError, TypeError, KeyError):
        return ""


def _decoded(text: Any, kind: type) -> Any:
    """Return a column's JSON, or an empty value of that kind if it holds anything else."""
    try:
        value = json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return kind()
    return value if isinstance(value, kind) else kind()
