"""Finds every transcript of an agent: in its database, in files, and in archives."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from clawc.openclaw.transcript import Json, as_object
from clawc.system.files.text import folder_entries, unreadable
from clawc.system.history.events import decoded_event, decompressed_event, events_in, file_events
from clawc.system.history.tables import Row, columns_of, rows
from clawc.system.state.paths import is_present

Session = Iterator[Json]

_EVENTS = "transcript_events"
_ARCHIVES = "session_transcript_archives"
_COLD_ARCHIVES = "session_transcript_cold_archives"
_TRANSCRIPT_FILE = re.compile(r".*(?<!\.trajectory)\.jsonl(?:\.(?:reset|deleted)\..*(?<!\.tmp))?")


def sessions_of(agent_folder: Path, *, in_database: bool) -> Iterator[Session]:
    """Yield each session's events. Forks and archives repeat the events of other sessions.

    An archive comes after what it is made from, so a session that moves meanwhile is not missed.
    """
    database, files = agent_folder / "agent" / "openclaw-agent.sqlite", agent_folder / "sessions"
    for folder in (agent_folder, database.parent):
        folder_entries(folder)  # a link to a missing disk would look like an agent with no history
    if is_present(database):
        if columns := columns_of(database, _EVENTS):
            yield from _live(database, columns)
            yield from _archived(database)
            yield from _cold(database, files / "cold")
        elif in_database:
            raise unreadable(str(database), f"it has no table `{_EVENTS}`")
    for path in folder_entries(files):
        if _TRANSCRIPT_FILE.fullmatch(path.name):
            yield file_events(path)


def _live(database: Path, columns: set[str]) -> Iterator[Session]:
    name = str(database)

    def event(row: Row) -> Json:
        _, number, text, blob = row
        stored = decompressed_event(name, blob) if isinstance(blob, bytes) else text
        return decoded_event(name, stored, "an event" if number is None else f"event {number}")

    compressed = "event_zstd" if "event_zstd" in columns else "NULL"
    stored = rows(database, _EVENTS, ("session_id", "seq"), f"event_json, {compressed}")
    return (map(event, session) for _, session in groupby(stored, itemgetter(0)))


def _archived(database: Path) -> Iterator[Session]:
    if columns_of(database, _ARCHIVES):
        columns = "encoding, CAST(archive_blob AS BLOB)"
        for _, encoding, blob in rows(database, _ARCHIVES, ("rowid",), columns):
            yield events_in(str(database), [blob or b""], is_compressed=encoding == "zstd")


def _cold(database: Path, folder: Path) -> Iterator[Session]:
    def events(records: Iterator[Json]) -> Session:
        for record in records:
            if record.get("kind") == "event":
                stored = as_object(record.get("row")).get("event_json")
                yield decoded_event(str(database), stored, "an event in cold storage")

    if columns_of(database, _COLD_ARCHIVES):
        columns = "archive_name, CAST(archive_blob AS BLOB)"
        for _, name, blob in rows(database, _COLD_ARCHIVES, ("rowid",), columns):
            if blob:
                yield events(events_in(str(database), [blob], is_compressed=True))
            else:
                yield events(file_events(folder / Path(str(name)).name))
