"""What a config's interlock expects of the guard: which files it has, and where they are."""

import os
from pathlib import Path

from clawc.model.gateway.documents import Document, value_at
from clawc.openclaw.guard_plugin import EXECUTABLE, INTERLOCK_PROVIDER, PLUGIN_ID, files_digest
from clawc.system.state.guard_folder import GuardFiles
from clawc.system.state.paths import StatePaths

INTERLOCK_COMMAND = ("secrets", "providers", INTERLOCK_PROVIDER, "command")
_SECRETS = (
    ("gateway", "remote", "password"),
    ("gateway", "remote", "token"),
    ("skills", "entries", PLUGIN_ID, "apiKey"),
)
_USUAL_STATE = Path("${HOME}/.openclaw")


def expected_digests(config: Document) -> set[str]:
    """Return the digest in each secret of the interlock's. A sound config has one."""
    return {
        str(value_at(config.data, (*path, "id")))
        for path in _SECRETS
        if value_at(config.data, (*path, "provider")) == INTERLOCK_PROVIDER
    }


def is_built_for(config: Document, files: GuardFiles) -> bool:
    return expected_digests(config) == {files_digest(files)}


def interlock_command(config: Document) -> str | None:
    """Return the interlock's path. There is none on 2026.7, where OpenClaw finds it by itself."""
    command = value_at(config.data, INTERLOCK_COMMAND)
    return command if isinstance(command, str) else None


def foreign_interlock(config: Document, paths: StatePaths) -> str | None:
    """Return the interlock's path in the config, if that is not the one in this installation."""
    if (command := interlock_command(config)) is None:
        return None
    script = Path(command)
    if script.is_relative_to(_USUAL_STATE):
        # The Gateway's HOME is out of sight, and need not be this user's.
        is_usual = paths.state_dir.absolute().name == _USUAL_STATE.name
        home = paths.state_dir.absolute().parent if is_usual else Path.home()
        script = home.joinpath(*script.parts[1:])
    is_ours = os.path.realpath(script) == os.path.realpath(paths.guard / EXECUTABLE)
    return None if is_ours else command
