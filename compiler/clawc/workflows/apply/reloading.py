"""Whether a running Gateway has taken the config and the guard that are on the disk."""

import time
from enum import Enum, auto

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.model.gateway.documents import Document, Documents, value_at
from clawc.openclaw.read.reading import read
from clawc.system.state.guard_folder import GuardFiles
from clawc.system.state.interlock import is_built_for
from clawc.system.state.openclaw_program import OpenClawError
from clawc.system.state.running_gateway import gateway_lock, is_gateway_running
from clawc.workflows.apply.installation import Installation
from clawc.workflows.drift.guard import GuardStatus, guard_status

RELOAD_SECONDS, RESTART_SECONDS = 45, 90
_RETRY_SECONDS = 1
_RESTART = "gateway.restart.request"
_MANUAL_MODES = ("off", "hot")


class Reload(Enum):
    TAKEN = auto()
    NEEDS_RESTART = auto()
    UNTOLD = auto()  # no Gateway answered, or this line does not say


def reloads_by_itself(config: Document) -> bool:
    return value_at(config.data, ("gateway", "reload", "mode")) not in _MANUAL_MODES


def await_reload(installation: Installation, *, has_changed: bool) -> Reload:
    """Wait for a running Gateway to take the config. `has_changed`: it was written just now."""
    is_automatic = reloads_by_itself(installation.state.documents.config)
    if not installation.state.release.reports_applied_config:
        is_behind = has_changed and not is_automatic and _snapshot(installation)
        return Reload.NEEDS_RESTART if is_behind else Reload.UNTOLD
    deadline = time.monotonic() + (RELOAD_SECONDS if is_automatic else 0)
    while applied := (snapshot := _snapshot(installation)).get("appliedConfigHash"):
        if applied == snapshot.get("configRevisionHash"):
            return Reload.TAKEN
        if time.monotonic() >= deadline:
            return Reload.NEEDS_RESTART
        time.sleep(_RETRY_SECONDS)
    return Reload.UNTOLD


def is_guard_stale(installation: Installation, files: GuardFiles) -> bool:
    """Say whether a running Gateway answers with another guard than the one on the disk."""
    if not files or not is_gateway_running(installation.paths):
        return False
    status = _status(installation, installation.state.documents.config, files)
    return status not in (None, GuardStatus.IN_FORCE)


def await_guard(installation: Installation, documents: Documents, files: GuardFiles) -> Reload:
    """Wait until a running Gateway has this guard, or has none if `files` is empty.

    New code loads only at a start, and on most releases so does a new plugin. A Gateway that may
    restart itself is therefore asked to, unless the interlock would keep it from starting again.
    """
    config = documents.config
    would_start = not files or (
        is_built_for(config, files) and read(documents, installation.state.release).guard
    )
    is_automatic = reloads_by_itself(installation.state.documents.config)
    wanted = GuardStatus.IN_FORCE if files else GuardStatus.ABSENT
    deadline, wrong_answers = time.monotonic() + (RELOAD_SECONDS if is_automatic else 0), 0
    while (status := _status(installation, config, files)) is not wanted:
        wrong_answers += status is not None
        # The first wrong answer may be from before a reload that is under way.
        if is_automatic and would_start and status and wrong_answers == 2:
            installation.tell("restarting the Gateway, as it does not yet have this guard")
            _answers(installation, _RESTART)
            deadline = time.monotonic() + RESTART_SECONDS
        elif time.monotonic() >= deadline and not (is_automatic and status and wrong_answers == 1):
            return Reload.NEEDS_RESTART
        time.sleep(_RETRY_SECONDS)
    return Reload.TAKEN


def restart_gateway(installation: Installation) -> None:
    """Have the running Gateway restart, and wait for it. Raise InputError if it does not."""
    before, deadline = gateway_lock(installation.paths), time.monotonic() + RESTART_SECONDS
    _answers(installation, _RESTART)
    while gateway_lock(installation.paths) in (before, None) or not _answers(
        installation, "health"
    ):
        if time.monotonic() >= deadline:
            message = "the Gateway did not restart, so it would run the new config with no guard"
            hint = "stop the Gateway, run this again, and start it"
            raise InputError(Diagnostic("restart-needed", message, None, hint))
        time.sleep(_RETRY_SECONDS)


def _answers(installation: Installation, method: str) -> bool:
    try:
        installation.openclaw.run("gateway", "call", method, "--json")
    except OpenClawError:
        return False
    return True


def _status(installation: Installation, config: Document, files: GuardFiles) -> GuardStatus | None:
    try:
        return guard_status(installation.openclaw, config.data, files)
    except OpenClawError:  # it may be restarting
        return None


def _snapshot(installation: Installation) -> dict[str, object]:
    try:
        answer = installation.openclaw.json("gateway", "call", "config.get", "--json")
    except OpenClawError:
        return {}
    return answer if isinstance(answer, dict) else {}
