"""Whether the guard that a config names is intact on the disk, and in force in the Gateway."""

import json
import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.place import Key
from clawc.model.change import Change, Direction
from clawc.model.gateway.documents import JsonObject, value_at
from clawc.model.gateway.state import State
from clawc.openclaw.emit.files import guard_files
from clawc.openclaw.guard_plugin import (
    EXECUTABLE,
    PLUGIN_ID,
    STATUS_METHOD,
    files_digest,
)
from clawc.system.state.guard_folder import GuardFiles, guard_flaw
from clawc.system.state.interlock import INTERLOCK_COMMAND, foreign_interlock, is_built_for
from clawc.system.state.openclaw_program import OpenClaw, OpenClawError, require_openclaw
from clawc.system.state.paths import StatePaths
from clawc.system.state.running_gateway import is_gateway_running
from clawc.system.state.workspaces import workspace_plugins
from clawc.workflows.drift.advice import Advised

CAPABILITY = "guard"
RESTART = "restart the Gateway (`openclaw gateway restart`)"


class GuardStatus(StrEnum):
    """What a running Gateway has. Each value completes "the running Gateway …"."""

    IN_FORCE = "has the guard in force"
    ABSENT = "has not loaded the guard, so nothing checks its calls"
    OTHER_POLICY = "runs the guard with a policy that differs from the config's"
    OTHER_CODE = "runs another version of the guard's code"


def guard_changes(state: State, paths: StatePaths) -> Iterator[Advised]:
    """Yield what is wrong with the guard outside the config, whose keys the reader judges."""
    config = state.documents.config.data
    if not (files := guard_files(config)):
        return
    if flaw := guard_flaw(paths, files):
        after = f"the guard is not intact: {flaw}"
        advice = "`clawc apply` installs it again; until then the Gateway may refuse to start"
        yield _change(Direction.LOOSER, after, "files", paths.guard), advice
    if not is_built_for(state.documents.config, files):
        after = "the config was built for another version of the guard"
        advice = (
            "run `clawc apply`; if the config is read-only, build it again with this version of "
            "clawc"
        )
        yield _change(Direction.LOOSER, after, "version", paths.config), advice
    if command := foreign_interlock(state.documents.config, paths):
        after, own = f"the config looks for the guard at {command}", paths.guard / EXECUTABLE
        advice = (
            "`clawc apply` corrects it; for a read-only config, set "
            f"`{'.'.join(INTERLOCK_COMMAND)}` to {own.absolute()} in the --base config"
        )
        yield _change(Direction.LOOSER, after, "interlock", paths.config), advice
    planted = workspace_plugins(state.documents.config, paths.state_dir)
    for folder in planted:
        after = f"a workspace has plugins, which OpenClaw runs as it starts: {folder}"
        advice = (
            "an agent may have written them; move the folder away before you run `openclaw`, and "
            "install those that are yours with `openclaw plugins install`"
        )
        yield _change(Direction.LOOSER, after, str(folder), folder), advice
    if is_gateway_running(paths) and not planted:  # `openclaw` would run them
        yield from _running_changes(state, paths, files)


def guard_status(openclaw: OpenClaw, config: JsonObject, files: GuardFiles) -> GuardStatus:
    """Ask the running Gateway. Raises OpenClawError if it does not answer."""
    try:
        answer = openclaw.json("gateway", "call", STATUS_METHOD, "--json")
    except OpenClawError as error:
        if "unknown method" in str(error):
            return GuardStatus.ABSENT
        raise
    stored = value_at(config, ("plugins", "entries", PLUGIN_ID, "config"))
    # OpenClaw takes the escape off `$${NAME}` as it loads the config.
    if value_at(answer, ("policy",)) != json.loads(json.dumps(stored).replace("$${", "${")):
        return GuardStatus.OTHER_POLICY
    is_current = value_at(answer, ("code",)) == files_digest(files)
    return GuardStatus.IN_FORCE if is_current else GuardStatus.OTHER_CODE


def _running_changes(state: State, paths: StatePaths, files: GuardFiles) -> Iterator[Advised]:
    def unasked(why: str, advice: str) -> Advised:
        after = f"the running Gateway did not say whether it has the guard: {why}"
        return _change(Direction.UNKNOWN, after, "running", paths.state_dir), advice

    if state.looks_damaged:
        yield unasked("running `openclaw` could roll the config back", "run `clawc apply`")
        return
    if os.name == "posix" and paths.state_dir.stat().st_uid not in (0, os.geteuid()):
        yield unasked("it is another user's", "run clawc as the user who runs OpenClaw")
        return
    try:
        openclaw = require_openclaw(paths, keeps_config=True)
        status = guard_status(openclaw, state.documents.config.data, files)
    except InputError as error:
        yield unasked(str(error), "run clawc where `openclaw gateway call health` works")
        return
    if status is not GuardStatus.IN_FORCE:
        change = _change(
            Direction.LOOSER, f"the running Gateway {status}", "running", paths.state_dir
        )
        yield change, f"run `clawc apply`; if it has just run, {RESTART}"


def _change(direction: Direction, after: str, item: str, place: Path) -> Change:
    before = "the guard is intact and in force"
    return Change(CAPABILITY, direction, before, after, item, new_place=Key(str(place)))
