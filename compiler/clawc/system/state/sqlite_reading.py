"""Reads a snapshot of another program's SQLite database, without changing any of its files.

A plain read-only connection is not enough: under write-ahead logging it creates the `-wal` and
`-shm` files and writes to the latter, and so it fails in a read-only folder.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from clawc.system.files.text import unreadable

_Found = TypeVar("_Found")

_LOCK_WAIT_SECONDS = 1
_ATTEMPTS = 3
# The header's two format versions, at this offset, are 2 under write-ahead logging.
_FORMAT_OFFSET, _LOGGING = 18, b"\x02\x02"


def read_database(path: Path, query: Callable[[sqlite3.Connection], _Found]) -> _Found:
    """Run a query on a SQLite file without changing it, and return the result.

    Raises InputError when the database is locked, damaged or unreadable.
    """
    try:
        if not path.is_file():
            raise unreadable(str(path), "it is not a file")
        for companion in (_beside(path, suffix) for suffix in ("-journal", "-wal", "-shm")):
            if companion.exists() and not companion.is_file():  # opening a pipe would wait forever
                raise unreadable(str(companion), "it is not a file")
        for _ in range(_ATTEMPTS):
            if not _is_logging(path):
                return _ask(path, "mode=ro", query)
            if _beside(path, "-wal").exists() and _beside(path, "-shm").exists():
                return _ask(path, "mode=ro&readonly_shm=1", query)
            # No program has it open, and nothing stops one from opening it meanwhile.
            before = _stamp(path)
            found = _ask_at_rest(path, query)
            if _stamp(path) == before:
                return found
    except sqlite3.Error as error:
        raise unreadable(str(path), _reason(error)) from None
    except OSError as error:
        raise unreadable(str(path), str(error.strerror).lower()) from None
    raise unreadable(str(path), "it kept changing while it was read")


def _ask_at_rest(path: Path, query: Callable[[sqlite3.Connection], _Found]) -> _Found:
    log = _beside(path, "-wal")
    if not log.exists():
        return _ask(path, "immutable=1", query)
    # The log holds the latest writes, and SQLite must build an index beside it to read them.
    with tempfile.TemporaryDirectory(prefix="clawc-") as folder:
        copy = Path(folder, "copy")
        shutil.copyfile(path, copy)
        shutil.copyfile(log, _beside(copy, "-wal"))
        return _ask(copy, "mode=ro", query)


def _ask(path: Path, options: str, query: Callable[[sqlite3.Connection], _Found]) -> _Found:
    address = f"{path.resolve().as_uri()}?{options}"
    with closing(sqlite3.connect(address, uri=True, timeout=_LOCK_WAIT_SECONDS)) as connection:
        connection.execute("BEGIN")
        return query(connection)


def _is_logging(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(_FORMAT_OFFSET)
        return file.read(len(_LOGGING)) == _LOGGING


def _beside(path: Path, suffix: str) -> Path:
    return Path(f"{path.resolve()}{suffix}")


def _stamp(path: Path) -> list[tuple[int, int]]:
    found = [file.stat() for file in (path, _beside(path, "-wal")) if file.exists()]
    return [(status.st_size, status.st_mtime_ns) for status in found]


def _reason(error: sqlite3.Error) -> str:
    """Describe a SQLite error without its own message, which may quote a stored value."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        return "another program has it locked"
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM", "SQLITE_IOERR")):
        return f"SQLite cannot open it read-only ({name})"
    return "it is damaged, or is not a database of a release that clawc knows"
