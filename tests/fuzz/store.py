"""Whatever OpenClaw's databases and `.env` hold, `drift` and `replay` give a result or refuse.

An input is a byte that picks a table, and then one row, with a form feed between its values.
A value is a blob if it is not UTF-8, a number if it is digits, and NULL if it is empty.
"""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from clawc.diagnostics.diagnostic import InputError
from clawc.system.state.loading import load_state
from clawc.system.state.paths import StatePaths
from clawc.workflows.drift.leftovers import leftover_changes
from clawc.workflows.replay.record import Record
from clawc.workflows.replay.replaying import replay
from tests.policies import resolved
from tests.stored_history import exchange, jsonl

LONGEST_INPUT = 1024
POLICY = resolved('level l { exec ask }\nagent main: l\ngateway { automation "a" command df -h }')
STATE, AGENT = "state/openclaw.sqlite", "agents/main/agent/openclaw-agent.sqlite"
EVENTS = exchange("a", 1, "exec", {"command": "df -h"})
COLD = jsonl({"kind": "event", "row": {"event_json": json.dumps(event)}} for event in EVENTS)
JOB = {"payload": {"kind": "command", "argv": ["df", "-h"]}, "schedule": {"kind": "cron"}}
# Each table's database, and a sound row.
TABLES = {
    "transcript_events": (
        AGENT,
        {"session_id": "a", "seq": 1, "event_json": json.dumps(EVENTS[0]), "event_zstd": ""},
    ),
    "session_transcript_archives": (
        AGENT,
        {"encoding": "zstd", "archive_blob": zstandard.compress(jsonl(EVENTS))},
    ),
    "session_transcript_cold_archives": (
        AGENT,
        {"archive_name": "a.zst", "archive_blob": zstandard.compress(COLD)},
    ),
    "operator_approvals": (
        STATE,
        {"source_agent_id": "main", "source_tool_call_id": "a", "created_at_ms": 2}
        | {"status": "denied", "terminal_reason": "user"}
        | {"presentation_json": '{"commandText": "df -h", "agentId": "main"}'},
    ),
    "cron_jobs": (
        STATE,
        {"job_id": "j", "name": "a", "enabled": 1, "agent_id": "", "job_json": json.dumps(JOB)},
    ),
    "operator_approval_standing_grants": (
        STATE,
        {"grant_id": "g", "agent_id": "main", "cron_job_id": "j", "revoked_at_ms": ""}
        | {"expires_at_ms": "", "operation_binding": '{"command": "id"}'},
    ),
    "device_pairing_paired": (
        STATE,
        {"device_id": "d", "display_name": "D", "platform": "linux", "role": "operator"}
        | {"roles_json": '["node"]', "scopes_json": '["operator.admin"]'},
    ),
    "schema_meta": (STATE, {"meta_key": "primary", "app_version": "2026.9.6"}),
}


def seeds() -> list[bytes]:
    rows = (row.values() for _, row in TABLES.values())
    return [
        bytes([number])
        + b"\f".join(one if isinstance(one, bytes) else str(one).encode() for one in row)
        for number, row in enumerate(rows)
    ]


def _value(stored: bytes) -> object:
    if stored.isdigit() and len(stored) < 19:
        return int(stored)
    with suppress(UnicodeDecodeError):
        return stored.decode() or None
    return stored


def _write(folder: Path, chosen: str, row: bytes) -> None:
    for table, (database, columns) in TABLES.items():
        if table in (chosen, "transcript_events", "schema_meta"):
            (folder / database).parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(folder / database)) as connection, connection:
                connection.executescript("PRAGMA synchronous = OFF; PRAGMA user_version = 15")
                connection.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
                if table == chosen:
                    values = [*map(_value, row.split(b"\f", len(columns) - 1))]
                    marks = ", ".join("?" * len(values))
                    names = ", ".join([*columns][: len(values)])
                    connection.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", values)


def check(data: bytes) -> None:
    with TemporaryDirectory() as name:
        paths = StatePaths(Path(name), Path(name, "openclaw.json"))
        paths.config.write_text("{}")
        paths.variables_file.write_bytes(data[1:])
        _write(paths.state_dir, [*TABLES][sum(data[:1]) % len(TABLES)], data[1:])
        with suppress(InputError):
            state = load_state(paths)
            list(leftover_changes(POLICY.deployment, state))
            replay(POLICY, Record(state, paths, window_ms=2**45))
