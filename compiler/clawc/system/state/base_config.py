"""Loads the config that a build is merged into, and finds where its agents' workspaces are."""

import os
from dataclasses import replace
from pathlib import Path

from clawc.model.gateway.documents import Document
from clawc.proof.merge.workspaces import StateFolders
from clawc.releases.catalog import RELEASES
from clawc.system.files.documents import load_config
from clawc.system.state.paths import StatePaths, include_roots, is_present
from clawc.system.state.variables import read_variables
from clawc.system.state.workspaces import located


def load_base(config: Path, target: str) -> tuple[Document, StateFolders]:
    """Read the `--base` config, and work out the folders of its installation.

    With no `workspace` beside the config, the installation is assumed to be in the usual place.
    """
    document, paths = load_config(config, include_roots()), StatePaths(config.parent, config)
    if not is_present(paths.state_dir / "workspace"):
        return document, StateFolders()
    document = replace(document, variables=read_variables(paths.variables_file))
    return located(document, (paths.state_dir, config)), workspace_folders(paths.state_dir, target)


def workspace_folders(state_dir: Path, target: str) -> StateFolders:
    usual = StateFolders()
    is_usual = state_dir.resolve() == Path(usual.state).expanduser().resolve()
    state = usual.state if is_usual else state_dir.resolve().as_posix()
    if named := os.environ.get("OPENCLAW_WORKSPACE_DIR", "").strip():
        return StateFolders(state, named)
    if RELEASES[target].shape.keyed_agents or is_present(state_dir / "workspace"):
        return StateFolders(state, f"{state}/workspace")
    # The older line keeps it under the home folder, wherever the state is.
    profile = os.environ.get("OPENCLAW_PROFILE", "").strip()
    suffix = "" if profile.lower() in ("", "default") else f"-{profile}"
    return StateFolders(state, usual.workspace + suffix)
