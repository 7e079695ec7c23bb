"""Brings a build folder up to date, and touches no file that clawc didn't write."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.place import Key
from clawc.openclaw.emit.layout import GUARD_FOLDER, MANIFEST, guard_file
from clawc.openclaw.emit.manifest import digest, read_manifest
from clawc.openclaw.guard_plugin import EXECUTABLE
from clawc.system.files.build_contents import deployable_names
from clawc.system.files.text import read_text
from clawc.system.files.writing import (
    PRIVATE,
    PUBLIC,
    RUNNABLE,
    reporting_write_errors,
    write_files,
)


class FolderUpdate(NamedTuple):
    """What a build does to a folder.

    Of the `outdated` files, clawc never wrote the `foreign` ones, and someone changed the
    `changed_by_hand` ones after it did. `left_over` files are no longer built. Nor are `edited`
    ones, but they are someone else's.
    """

    folder: Path
    files: Mapping[str, bytes]
    outdated: tuple[str, ...]
    foreign: tuple[str, ...]
    changed_by_hand: tuple[str, ...]
    left_over: tuple[str, ...]
    edited: tuple[str, ...]

    @property
    def stale(self) -> tuple[str, ...]:
        return self.outdated + self.left_over + self.edited

    @property
    def warnings(self) -> list[Diagnostic]:
        return [
            Diagnostic(
                "edited-output",
                f"{self.folder / name} is not part of this build; "
                "someone edited or added it, so clawc did not delete it",
                Key(str(self.folder / name)),
                "delete it, so that nobody deploys it",
                severity=Severity.WARNING,
            )
            for name in self.edited
        ]

    def _refusals(self, force: bool) -> list[Diagnostic]:
        edited = () if force else self.changed_by_hand
        return [
            *(_would_overwrite(self.folder / name) for name in self.foreign),
            *(_would_lose_edit(self.folder / name) for name in edited),
        ]

    def _remove_left_over(self) -> None:
        for name in self.left_over:
            with reporting_write_errors(self.folder / name):
                # On a disk that ignores case, a renamed node's old file is its new one.
                if not any(_same_file(self.folder, name, new) for new in self.outdated):
                    (self.folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # unless it is empty, it stays
            (self.folder / GUARD_FOLDER).rmdir()

    def _to_write(self) -> list[str]:
        """Return the files whose content or mode is wrong, as the mode is after a git checkout."""
        outdated = set(self.outdated)
        return [
            name
            for name in self.files
            if name in outdated or (self.folder / name).stat().st_mode & 0o777 != _mode(name)
        ]


def carry_out(updates: Sequence[FolderUpdate], *, force: bool = False) -> None:
    """Write all the folders or none. `force` overwrites what was changed by hand."""
    if refusals := [found for update in updates for found in update._refusals(force)]:
        raise InputError(*refusals)
    write_files(
        {
            update.folder / name: (update.files[name], _mode(name))
            for update in updates
            for name in update._to_write()
        }
    )
    for update in updates:
        update._remove_left_over()


def require_apart(top: Path, names: Collection[str]) -> None:
    """Refuse builds below `top` of which one would lie in another, on any disk."""
    folded = {name.casefold(): name for name in names}
    for name in names:
        around = (PurePosixPath(name), *PurePosixPath(name).parents)
        others = {folded.get(str(folder).casefold(), name) for folder in around} - {name}
        if others or PurePosixPath(name).name in ("", "..") or name.endswith(("/", "/.")):
            message = (
                f"the build folder of `{name}` would be inside that of `{min(others, default='.')}`"
            )
            hint = "rename or move one of the policies"
            raise InputError(Diagnostic("would-overwrite", message, Key(str(top / name)), hint))


def abandoned_builds(top: Path, names: Collection[str]) -> list[Diagnostic]:
    """Return a warning for each build below `top` whose policy is gone."""
    wanted = {top / name for name in names}
    return [
        Diagnostic(
            "edited-output",
            f"{manifest.parent} holds a build whose policy is gone; clawc did not delete it",
            Key(str(manifest)),
            "delete it, so that nobody deploys it",
            severity=Severity.WARNING,
        )
        for manifest in sorted(top.rglob(MANIFEST))
        if manifest.parent not in wanted and deployable_names(manifest.parent)
    ]


def plan_update(folder: Path, files: Mapping[str, bytes]) -> FolderUpdate:
    present = {name: _content(folder / name) for name in files}
    outdated = tuple(name for name in files if present[name] != files[name])
    recorded = _recorded_outputs(folder) if outdated else {}
    digests = {name.casefold(): recorded[name] for name in recorded}
    ours = {*digests, MANIFEST}
    foreign = tuple(
        name
        for name in outdated
        if os.path.lexists(folder / name) and (present[name] is None or name.casefold() not in ours)
    )
    changed_by_hand = tuple(
        name
        for name in outdated
        if name.casefold() in digests and _is_changed(present[name], digests[name.casefold()])
    )
    dropped = {name: _content(folder / name) for name in recorded if name not in files}
    left_over = tuple(
        name for name, old in dropped.items() if old and not _is_changed(old, recorded[name])
    )
    unbuilt = sorted(set(deployable_names(folder)) - {*files, *left_over})
    # On a disk that ignores case, a built file may be listed under its old spelling.
    respelt = {name.casefold(): name for name in files if present[name] is not None}
    edited = tuple(
        name for name in unbuilt if not _same_file(folder, name, respelt.get(name.casefold(), ""))
    )
    return FolderUpdate(folder, files, outdated, foreign, changed_by_hand, left_over, edited)


def _is_changed(content: bytes | None, recorded: str) -> bool:
    """Say whether a file differs from its digest by more than the line ends that git may change."""
    return content is not None and digest(content.replace(b"\r\n", b"\n")) != recorded


def _recorded_outputs(folder: Path) -> Mapping[str, str]:
    if not os.path.lexists(folder / MANIFEST):
        return {}
    source = read_text(folder / MANIFEST, limits.DOCUMENT_BYTES)
    return read_manifest(source.name, source.text).outputs


def _content(path: Path) -> bytes | None:
    with reporting_write_errors(path):
        return path.read_bytes() if path.is_file() else None


def _same_file(folder: Path, old: str, new: str) -> bool:
    return old.casefold() == new.casefold() and (folder / old).samefile(folder / new)


def _mode(name: str) -> int:
    """Return a file's mode. OpenClaw's audit faults a config or approvals that others can read."""
    if name == guard_file(EXECUTABLE):
        return RUNNABLE
    return PUBLIC if name == MANIFEST or name.startswith(guard_file("")) else PRIVATE


def _would_overwrite(path: Path) -> Diagnostic:
    message = f"{path} exists, and the folder's manifest does not show that clawc wrote it"
    hint = "build into another folder, or move this away; `clawc apply` updates an installation"
    return Diagnostic("would-overwrite", message, Key(str(path)), hint)


def _would_lose_edit(path: Path) -> Diagnostic:
    message = f"{path} was edited after clawc wrote it, and building would lose the edit"
    hint = "move the edit into the policy or a --base config, then build with --force"
    return Diagnostic("would-overwrite", message, Key(str(path)), hint)
