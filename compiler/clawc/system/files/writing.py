"""Writes files so that none is ever half written."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key

PRIVATE = 0o600
PUBLIC = 0o644
RUNNABLE = 0o755
_STAGED_PREFIX, _STAGED_SUFFIX = ".clawc-staged-", ".tmp"


def write_files(files: Mapping[Path, tuple[bytes, int]]) -> None:
    """Give each path its content and mode, replacing none until all are on the disk.

    A file that is replaced keeps its owner and group, as far as this user may set them. A failure
    leaves no folder that was made for the files.
    """
    staged: dict[Path, Path] = {}
    folders = {folder for path in files for folder in path.parents}
    missing = [folder for folder in folders if not os.path.lexists(folder)]
    try:
        for path, (content, mode) in files.items():
            with reporting_write_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                descriptor, name = mkstemp(_STAGED_SUFFIX, _STAGED_PREFIX, path.parent)
                staged[path] = Path(name)
                with os.fdopen(descriptor, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(descriptor)
                _copy_owner(path, staged[path])
                staged[path].chmod(mode)
        for path in files:
            with reporting_write_errors(path):
                staged[path].replace(path)
                del staged[path]
    except BaseException:
        for leftover in staged.values():
            leftover.unlink(missing_ok=True)
        for folder in sorted(missing, reverse=True):
            with suppress(OSError):  # it was never made, or is not empty
                folder.rmdir()
        raise


def rewrite_file(path: Path, content: bytes) -> None:
    """Replace a file's content and keep its mode. A link stays, and its target is replaced."""
    write_files({path.resolve(): (content, stat.S_IMODE(path.stat().st_mode))})


def remove_staged_files(folder: Path) -> None:
    """Delete what `write_files` left in the folder when it was killed."""
    for leftover in folder.glob(f"{_STAGED_PREFIX}*{_STAGED_SUFFIX}"):
        leftover.unlink(missing_ok=True)


def _copy_owner(old: Path, new: Path) -> None:
    with suppress(FileNotFoundError, PermissionError):
        before = old.lstat()
        if os.name == "posix" and stat.S_ISREG(before.st_mode):
            os.chown(new, -1, before.st_gid)  # apart, as only root can do the next
            os.chown(new, before.st_uid, -1)


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot write {path}: {str(error.strerror).lower()}"
        hint = "check the path, its permissions and the disk's free space"
        raise InputError(Diagnostic("unwritable", message, Key(str(path)), hint)) from None
