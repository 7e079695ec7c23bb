"""Whether anyone but OpenClaw's user and root can change what a path leads to."""

import os
import shlex
import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from clawc.diagnostics.place import Key
from clawc.workflows.audit.account import Account
from clawc.workflows.audit.finding import Finding, failure, unchecked

_MOST_LINKS = 40
_ACCESS_LIST = "system.posix_acl_access"


class Writers:
    """Finds paths that untrusted users can write.

    Reports each loose path once, for the first thing found to depend on it.
    """

    def __init__(self, account: Account) -> None:
        self._account = account
        self._reported: set[Path] = set()
        self._trees: set[Path] = set()
        self._strangers_in = cache(self._group_strangers)

    def of_path(self, path: Path, what: str) -> Iterator[Finding]:
        try:
            for step, is_holder in _steps(path.absolute()):
                if step not in self._reported and (flaw := self._flaw(step, is_holder)):
                    self._reported.add(step)
                    yield _failure(step, *flaw, path.absolute(), what)
        except OSError as error:
            why = f"cannot look at {what} {path}: {str(error.strerror).lower()}"
            yield unchecked(why, Key(str(path)), "run the audit as OpenClaw's user")

    def of_tree(self, folder: Path, what: str) -> Iterator[Finding]:
        if folder in self._trees:
            return
        self._trees.add(folder)
        yield from self.of_path(folder, what)
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(set(folders) - {".git"})
            for name in (*folders, *sorted(files)):
                yield from self.of_path(Path(parent, name), f"part of {what}")

    def _flaw(self, path: Path, is_holder: bool) -> tuple[str, str] | None:
        """Return how another user can change the entry and the command that fixes it, or None."""
        status = path.lstat()
        mode, is_link = status.st_mode, stat.S_ISLNK(status.st_mode)
        # A link's owner can replace it only where the sticky bit leaves that to owners.
        if is_link and not path.parent.stat().st_mode & stat.S_ISVTX:
            return None
        if not self._account.trusts(status.st_uid):
            owner = shlex.quote(_user_name(self._account.uid))
            return f"belongs to {_user_name(status.st_uid)}", f"chown -h {owner}"
        if is_link or (is_holder and mode & stat.S_ISVTX):
            return None
        if mode & stat.S_IWOTH:
            return "is writable by everyone", "chmod go-w"
        if mode & stat.S_IWGRP:
            if _has_access_list(path):
                return "is writable through its access control list", "chmod g-w"
            if group := self._strangers_in(status.st_gid):
                return f"is writable by group {group}", "chmod g-w"
        return None

    def _group_strangers(self, gid: int) -> str | None:
        """Return the group's name, or None if it is a trusted user's private group."""
        import grp
        import pwd

        try:
            group = grp.getgrgid(gid)
        except KeyError:
            return str(gid)
        users = pwd.getpwall()
        trusted = {user.pw_name for user in users if self._account.trusts(user.pw_uid)}
        members = {*group.gr_mem, *(user.pw_name for user in users if user.pw_gid == gid)}
        # A directory service may hide a shared group's members, so the name must match too.
        return None if trusted >= {group.gr_name, *members} else group.gr_name


def _steps(path: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each entry that resolving `path` passes, and whether it only leads to the next.

    The last is the file itself, or the folder in which someone could create it.
    """
    here, pending, links = Path(path.anchor), list(reversed(path.parts[1:])), 0
    while pending and links <= _MOST_LINKS:
        entry = Path(os.path.normpath(here / pending.pop()))
        try:
            is_link = stat.S_ISLNK(entry.lstat().st_mode)
        except (FileNotFoundError, NotADirectoryError):
            break
        yield here, True
        if is_link:
            yield entry, True
            pending += reversed(entry.readlink().parts)
            links += 1
        else:
            here = entry
    yield here, False


def _failure(step: Path, flaw: str, command: str, path: Path, what: str) -> Finding:
    role = f"it is {what}" if step == path else f"it leads to {what} {path}"
    fix = f"run `{command} {shlex.quote(str(step))}`"
    if step != path:
        fix += f", or keep {what} elsewhere"
    if step.lstat().st_mode & stat.S_ISVTX and step != path:
        fix = f"keep {what} outside this shared folder, or create it before someone else does"
    return failure(f"{step} {flaw}, and {role}", Key(str(step)), fix)


def _has_access_list(path: Path) -> bool:
    """Return whether the file has an access control list. If so, its group bits are the mask."""
    with suppress(OSError):
        return hasattr(os, "listxattr") and _ACCESS_LIST in os.listxattr(path)
    return False


def _user_name(uid: int) -> str:
    import pwd

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)
