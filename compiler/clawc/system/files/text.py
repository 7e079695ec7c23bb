"""Reads a text file within a size limit, or lists a folder, and says why it cannot."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key, SourceText


def read_text(path: Path, limit: int) -> SourceText:
    name = str(path)
    with reporting_read_errors(path):
        # Opening a pipe or a device could block for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            kind = "a folder" if path.is_dir() else "a device or a pipe"
            raise unreadable(name, f"it is {kind}, not a file")
        with path.open("rb") as file:
            return decode_text(name, file.read(limit + 1), limit)


def folder_entries(folder: Path) -> list[Path]:
    """Return what a folder holds, in order, or nothing if it is absent."""
    with reporting_read_errors(folder):
        return sorted(folder.iterdir()) if folder.is_symlink() or folder.exists() else []


@contextmanager
def reporting_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError) and path.is_symlink()
        reason = "it is a broken link" if dangling else str(error.strerror).lower()
        raise unreadable(str(path), reason) from None


def decode_text(name: str, content: bytes, limit: int) -> SourceText:
    if len(content) > limit:
        raise too_large(name, limit)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        message = f"{name} is not UTF-8 (line {line}); it may be UTF-16 or a Windows code page"
        raise InputError(Diagnostic("not-utf8", message, Key(name), "save it as UTF-8")) from None
    return SourceText(name, text.replace("\r\n", "\n").replace("\r", "\n"))


def too_large(name: str, limit: int) -> InputError:
    message = f"{name} is larger than {limit // 2**20} MB"
    return InputError(Diagnostic("too-large", message, Key(name), "split it into several files"))


def unreadable(
    name: str, reason: str, hint: str = "check the path and its permissions"
) -> InputError:
    return InputError(Diagnostic("unreadable", f"cannot read {name}: {reason}", Key(name), hint))
