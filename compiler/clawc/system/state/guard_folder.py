"""The guard's folder in an installation: what it holds, what is wrong with it, and replacing it."""

import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from clawc.openclaw.guard_plugin import EXECUTABLE, RELEASED_GUARDS, files_digest, plugin_files
from clawc.system.files.writing import PUBLIC, RUNNABLE, reporting_write_errors, write_files
from clawc.system.state.paths import StatePaths, is_present

# Each file's content by its path in the folder. With none, there is no folder.
GuardFiles = Mapping[str, bytes]

# OpenClaw looks for no plugin in a folder whose name ends like this.
_ASIDE_PREFIX, _ASIDE_SUFFIX = ".clawc-staged-", ".bak"
_OTHERS_WRITE = stat.S_IWGRP | stat.S_IWOTH


def files_in(folder: Path) -> GuardFiles:
    """Return every file below the folder that can be read."""
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(found)
        if os.access(file, os.R_OK) and file.is_file()
    }


def known_digest(folder: Path) -> str | None:
    """Return the digest of the folder's guard if that is this clawc's or a released one."""
    files = files_in(folder)
    # The interlock ignores dot files too, but no subfolder.
    digest = files_digest({name: files[name] for name in files if "/" in name or name[0] != "."})
    return digest if digest in (files_digest(plugin_files()), *RELEASED_GUARDS.values()) else None


def guard_flaw(paths: StatePaths, wanted: GuardFiles) -> str | None:
    """Return how the folder differs from what `replace_guard` would leave, or None."""
    if not is_present(paths.guard):
        return "its folder is missing" if wanted else None
    if not wanted:
        return "its folder is still there"
    try:
        return next(_flaws(paths, wanted), None)
    except OSError as error:
        return f"it cannot be read ({str(error.strerror).lower()})"


def replace_guard(paths: StatePaths, files: GuardFiles) -> None:
    """Put a new folder in the old one's place, so that nothing of the old one stays.

    Between the two renames there is no folder, which the interlock refuses.
    """
    folder = paths.guard
    if not files and not is_present(folder):
        return
    with reporting_write_errors(folder):
        folder.parent.mkdir(0o700, exist_ok=True)
        new = Path(mkdtemp(_ASIDE_SUFFIX, _ASIDE_PREFIX, folder.parent))
        try:
            write_files({new / name: (files[name], _mode(name)) for name in files})
            new.chmod(RUNNABLE)
            if folder.is_dir() and not folder.is_symlink():
                folder.rename(mkdtemp(_ASIDE_SUFFIX, _ASIDE_PREFIX, folder.parent))
            else:
                folder.unlink(missing_ok=True)
            if files:
                new.rename(folder)
        finally:
            # Another user's files cannot be deleted, and do no harm there.
            for aside in folder.parent.glob(f"{_ASIDE_PREFIX}*{_ASIDE_SUFFIX}"):
                shutil.rmtree(aside, ignore_errors=True)
            with suppress(OSError):  # unless it is empty, it stays
                folder.parent.rmdir()


def _flaws(paths: StatePaths, wanted: GuardFiles) -> Iterator[str]:
    folder = paths.guard
    # A mounted state directory may be root's, and is then used by whoever runs clawc.
    owner = paths.state_dir.stat().st_uid or (os.geteuid() if os.name == "posix" else 0)
    if not stat.S_ISDIR(folder.lstat().st_mode):
        yield "its folder is a link or a file"
    yield from _access_flaws("its folder", folder, owner, RUNNABLE)
    for name, content in wanted.items():
        file = folder / name
        if not is_present(file):
            yield f"{name} is missing"
        if not stat.S_ISREG(file.lstat().st_mode) or file.stat().st_nlink > 1:
            yield f"{name} is a link or a folder"
        if file.stat().st_size != len(content) or file.read_bytes() != content:
            yield f"{name} was changed, or is from another version of clawc"
        yield from _access_flaws(name, file, owner, _mode(name))
    for name in sorted(
        {file.name for file in folder.iterdir()} - {n.split("/")[0] for n in wanted}
    ):
        yield f"{name} is in its folder, but is not one of the guard's files"


def _access_flaws(name: str, path: Path, owner: int, mode: int) -> Iterator[str]:
    if os.name != "posix":
        return
    status, needed = path.stat(), mode & (stat.S_IRUSR | stat.S_IXUSR)
    if status.st_uid != owner:
        yield f"{name} does not belong to the Gateway's user"
    if status.st_mode & _OTHERS_WRITE or status.st_mode & needed != needed:
        yield f"{name} has mode {stat.S_IMODE(status.st_mode):04o}, and needs {mode:04o}"


def _mode(name: str) -> int:
    return RUNNABLE if name == EXECUTABLE else PUBLIC
