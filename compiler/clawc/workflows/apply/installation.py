"""The installation to deploy to, as it was found, and the reasons not to touch it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document
from clawc.model.gateway.state import State
from clawc.model.wording import name_text
from clawc.openclaw.read.layers import node_layer
from clawc.releases.catalog import RELEASES, line_for_version
from clawc.releases.release import Release
from clawc.releases.support import untested_release
from clawc.system.files.text import read_text
from clawc.system.state.loading import load_state
from clawc.system.state.openclaw_program import (
    OpenClaw,
    OpenClawError,
    is_companion,
    require_openclaw,
)
from clawc.system.state.paths import StatePaths, is_present
from clawc.workflows.apply.lock import locked

Tell = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Installation:
    """An installation that is locked for deploying.

    `content` is the config file's bytes. `openclaw` may not write the config.
    """

    paths: StatePaths
    openclaw: OpenClaw
    state: State
    content: bytes = field(repr=False)
    tell: Tell

    def read_again(self) -> State:
        return _state(self.paths, self.state.release)

    def ask_nodes(self, names: Iterable[str]) -> dict[str, Document]:
        """Return each node's approvals. Raise InputError naming each node that cannot be used."""
        answers = {name: self._answer(name) for name in names}
        if refusals := [one for one in answers.values() if isinstance(one, Diagnostic)]:
            raise InputError(*refusals)
        return {name: one for name, one in answers.items() if isinstance(one, Document)}

    def _answer(self, name: str) -> Document | Diagnostic:
        node, place = f"node {name_text(name)}", Key(node_layer(name))
        skip = f"`--skip-node {name_text(name)}` deploys the rest"
        if damage := self.state.looks_damaged:
            message = f"asking {node} could make OpenClaw roll the config back, as {damage}"
            hint = f"move that backup out of its folder first; {skip}"
            return Diagnostic("would-roll-back", message, place, hint)
        self.tell(f"reading the approvals of {node}")
        try:
            document = self.openclaw.node_approvals(name)
        except OpenClawError as error:
            hint = f"it must be paired and online, and the Gateway running; {skip}"
            return Diagnostic("node-offline", f"cannot reach {node}: {error}", place, hint)
        if is_companion(document):
            message = f"{node} is a Windows companion app, whose approvals clawc cannot manage"
            hint = "run `openclaw node` there in its place, or take it out of the policy"
            return Diagnostic("companion-node", message, place, hint)
        return document


@contextmanager
def opened(paths: StatePaths, line: str, tell: Tell) -> Iterator[Installation]:
    """Lock an installation and yield it. Raise InputError, before any write, if it is unusable."""
    release = RELEASES[line]
    if not paths.state_dir.is_dir():
        load_state(paths)  # which says what is missing
    with locked(paths.state_dir, tell) as lock:
        content = _content(paths)  # first, so that any later edit is noticed
        state = _state(paths, release)
        _require_own_user(paths)
        openclaw = replace(require_openclaw(paths, keeps_config=True), holds=(lock,))
        version = openclaw.version()
        if refusal := next(_refusals(paths, state, release, version), None):
            raise InputError(refusal)
        notes = tuple(dict.fromkeys((*untested_release(version), *state.notes)))
        yield Installation(paths, openclaw, replace(state, notes=notes), content, tell)


def _content(paths: StatePaths) -> bytes:
    """Return the config's bytes, or none if it is unreadable, which loading the state reports."""
    with suppress(InputError):
        read_text(paths.config, DOCUMENT_BYTES)
        return paths.config.read_bytes()
    return b""


def _state(paths: StatePaths, release: Release) -> State:
    state = load_state(paths, release.name)
    # Until OpenClaw has stored something, only the config's shape speaks for a line.
    has_run = is_present(paths.database) or is_present(paths.approvals_file)
    return state if has_run else replace(state, release=release)


def _require_own_user(paths: StatePaths) -> None:
    if os.geteuid() == 0 and (owner := paths.state_dir.stat().st_uid) != 0:
        message = f"{paths.state_dir} belongs to another user, who could not read what root wrote"
        hint = f"run clawc as that user: `sudo -u '#{owner}' clawc …`"
        raise InputError(Diagnostic("other-user", message, Key(str(paths.state_dir)), hint))


def _refusals(
    paths: StatePaths, state: State, release: Release, version: str
) -> Iterator[Diagnostic]:
    place, installed = Key(state.name), line_for_version(version) or release
    if installed is not release:
        message = f"this is for OpenClaw {release.name}, but the `openclaw` on PATH is {version}"
        hint = f'write `target "{installed.name}"` in the policy, or pass --target {installed.name}'
        yield Diagnostic("wrong-line", message, place, hint)
    if release.approvals_in_database and is_present(paths.approvals_file):
        yield Diagnostic(
            "stray-file",
            f"OpenClaw {release.name} keeps approvals in SQLite, and fails every turn after a "
            f"restart while {paths.approvals_file.name} exists",
            Key(str(paths.approvals_file)),
            "move it out of the state directory, or let `openclaw doctor --fix` import it",
        )
    if state.release.name != release.name:
        message = (
            f"the `openclaw` on PATH is {version}, but {state.name} is for OpenClaw "
            f"{state.release.name}"
        )
        hint = "put the Gateway's own `openclaw` on PATH; after an upgrade, run `openclaw doctor`"
        yield Diagnostic("wrong-line", message, place, hint)
    if state.documents.gateway is None:
        reasons = "; ".join(unknown.reason for unknown in state.unread)
        message = f"the gateway's approvals cannot be read, so they cannot be backed up: {reasons}"
        yield Diagnostic("unreadable", message, place, "fix that first, as OpenClaw's user")
