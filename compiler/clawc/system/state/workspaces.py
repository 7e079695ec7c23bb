"""Agents' workspaces on this machine: where they really are, and moving one."""

import os
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document, value_at
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.folders import written_folders
from clawc.openclaw.read.section import Section
from clawc.proof.merge.workspaces import Move
from clawc.system.files.policy_files import typed_path
from clawc.system.state.paths import is_present, spellings


def located(config: Document, own_files: tuple[Path, ...]) -> Document:
    """Return an installation's config, with the real places of its files and workspaces."""
    named = {one: _path(one) for one in written_folders(Section.of(config, Findings()))}
    links = {
        written: real
        for written, path in named.items()
        if path.is_absolute() and (real := os.path.realpath(path)) != str(path)
    }
    return replace(config, own_paths=spellings(own_files), real_paths=links)


def workspace_plugins(config: Document, state_dir: Path) -> list[Path]:
    """Return each workspace's plugin folder that has something in it."""
    workspaces = set(map(_path, written_folders(Section.of(config, Findings()))))
    workspaces.update(state_dir.absolute().glob("workspace*"))
    if shared := value_at(config.data, ("agents", "defaults", "workspace")):
        workspaces.update(_path(str(shared)).glob("*"))
    folders = {one / ".openclaw" / "extensions" for one in workspaces if one.is_absolute()}
    own = os.path.realpath(state_dir / "extensions")
    return sorted(one for one in folders if any(one.glob("*")) and os.path.realpath(one) != own)


def require_movable(move: Move) -> None:
    if _has_files(move) and is_present(_path(move.new)):
        message = f"the workspace of `{move.agent}` must leave {move.old}, but {move.new} exists"
        hint = "move it to a folder of your choice, and set the agent's `workspace` to that"
        raise InputError(Diagnostic("shared-workspace", message, Key(move.new), hint))


def move_workspace(move: Move) -> None:
    """Move a workspace and leave a link, so that a running Gateway and a backup still find it."""
    if _has_files(move):
        require_movable(move)
        old, new = _path(move.old), _path(move.new)
        old.rename(new)
        old.symlink_to(new, target_is_directory=True)


def _has_files(move: Move) -> bool:
    """Return whether there is a folder to move: an earlier run may have moved it."""
    old = _path(move.old)
    return is_present(old) and os.path.realpath(old) != os.path.realpath(_path(move.new))


def _path(written: str) -> Path:
    return typed_path(written.replace("\0", ""))
