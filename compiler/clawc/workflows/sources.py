"""Loads a SOURCE: anything that a command can read a deployment from."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Deployment, Unknown
from clawc.model.gateway.documents import Document
from clawc.model.gateway.state import State
from clawc.model.policy import Policy
from clawc.openclaw.emit.layout import GUARD_FOLDER
from clawc.openclaw.read.automations import stored_automations
from clawc.openclaw.read.reading import Reading, read
from clawc.proof.pipeline import resolve_policy
from clawc.releases.catalog import RELEASES
from clawc.system.files.documents import is_build_folder, load_build_folder
from clawc.system.files.policy_files import DiskFiles
from clawc.system.git import repository as git
from clawc.system.git.revision_files import RevisionFiles, policy_files
from clawc.system.state.guard_folder import known_digest
from clawc.system.state.interlock import expected_digests, foreign_interlock, interlock_command
from clawc.system.state.paths import StatePaths, is_present, locate_state
from clawc.workflows.fleet import Files, gateways_in, is_fleet


@dataclass(frozen=True)
class Source:
    """A loaded SOURCE argument.

    It has a `policy` or a `reading`, by what it was loaded from, and perhaps a `state`.
    `interlock` is the path that a build folder gives the guard's interlock.
    """

    name: str
    policy: Policy | None = None
    reading: Reading | None = None
    state: State | None = None
    interlock: str | None = None

    @cached_property
    def deployment(self) -> Deployment:
        if self.policy:
            return self.policy.deployment
        assert self.reading
        if self.state is None:
            return self.reading.effective
        return replace(self.reading.effective, automations=stored_automations(self.state))


def load_source(spec: str, target: str | None = None) -> Source:
    """Load one source. A policy loads even if `check` would refuse it for a risk."""
    return _load(spec, policy_files(spec), target)


def load_pair(
    before: Files, after: Files, specs: tuple[str, str], target: str | None
) -> tuple[Source | None, Source | None]:
    """Load both sides of a comparison. At most one is None: a file that is new, or deleted."""
    old, new = specs
    require_one_meaning(before, after)
    is_new, is_deleted = is_absent(before, after), is_absent(after, before)
    if is_new and is_deleted:
        hint = "check the path: after `REVISION:` it starts at the repository's top, or at `./`"
        raise InputError(Diagnostic("unreadable", f"neither {old} nor {new} exists", None, hint))
    first = None if is_new else _load(old, before, target)
    second = None if is_deleted else _load(new, after, target)
    if first and second and first.interlock and second.interlock not in (None, first.interlock):
        # Only the Gateway's host can tell whether that path is its guard's.
        reason = f"the guard's interlock moved from {first.interlock} to {second.interlock}"
        second = _with_guard_unknown(second, reason, Key(new))
    return first, second


def load_fleet(spec: str, target: str | None = None) -> dict[str, Policy]:
    """Return each gateway of a folder of policies by its path, or nothing for another source."""
    folder = policy_files(spec)
    return (
        gateways_in(folder, lambda files: resolve_policy(files, target))[0]
        if is_fleet(folder)
        else {}
    )


def require_one_meaning(before: Files, after: Files) -> None:
    """Refuse a path that leads to different files in two revisions."""
    if not (isinstance(before, RevisionFiles) and isinstance(after, RevisionFiles)):
        return
    if before.typed_path == after.typed_path and before.path != after.path:
        message = f"the same path leads to two files: {before.name} and {after.name}"
        hint = "start it with `./` or `../`, or run clawc in the repository's top folder"
        raise InputError(Diagnostic("unreadable", message, None, hint))


def _load(spec: str, files: Files, target: str | None) -> Source:
    if isinstance(files, DiskFiles) and files.is_folder():
        return _load_folder(spec, files.path, target)
    policy = resolve_policy(files, target).required()
    return Source(spec, policy=policy)


def _load_folder(spec: str, folder: Path, target: str | None) -> Source:
    """Load a build folder or a state directory."""
    paths = locate_state(folder)
    has_store = is_present(paths.database) or is_present(paths.approvals_file)
    if not has_store and (is_build_folder(folder) or not is_present(paths.config)):
        documents = load_build_folder(folder)
        reading = read(documents, RELEASES[target] if target else None)
        interlock = interlock_command(documents.config)
        source = Source(spec, reading=reading, interlock=interlock)
        return _checking_guard(source, documents.config, folder / GUARD_FOLDER)
    reading, state = _read_state(paths, target)
    source = Source(spec, reading=reading, state=state)
    if command := foreign_interlock(state.documents.config, paths):
        reason = f"the guard's interlock is {command}, which is not this installation's"
        source = _with_guard_unknown(source, reason, Key(str(paths.config)))
    return _checking_guard(source, state.documents.config, paths.guard)


def _checking_guard(source: Source, config: Document, folder: Path) -> Source:
    """Add an unknown unless the folder has a guard that clawc knows and the config expects."""
    if source.reading is None or source.reading.guard is None:
        return source
    digest = known_digest(folder)
    if digest is None:
        reason = "the guard's files are missing, changed, or from an unknown version of clawc"
    elif expected_digests(config) - {digest}:
        reason = "the config was built for another version of the guard"
    else:
        return source
    return _with_guard_unknown(source, reason, Key(str(folder)))


def _with_guard_unknown(source: Source, reason: str, place: Key) -> Source:
    """Return the source with one more unknown, if it relies on a guard."""
    if source.reading is None or source.reading.guard is None:
        return source
    unknowns = (*source.reading.effective.unknowns, Unknown(reason, place))
    effective = replace(source.reading.effective, unknowns=unknowns)
    return replace(source, reading=replace(source.reading, effective=effective))


def _read_state(paths: StatePaths, target: str | None) -> tuple[Reading, State]:
    # This loads SQLite, which other sources do not need.
    from clawc.system.state.loading import gateway_approvals, load_state

    state = load_state(paths, target)
    gateway_approvals(state)  # raises if they could not be read
    reading = read(state.documents, state.release)
    return replace(reading, notes=(*state.notes, *reading.notes)), state


def is_absent(files: Files, other: Files, *, anywhere: bool = False) -> bool:
    """Return whether a file is new or deleted.

    One that is not on disk is a typing error, unless the other side is its own past. `anywhere`
    drops that condition, for a file in a folder that is there.
    """
    if isinstance(files, RevisionFiles):
        return not files.exists()
    return (
        isinstance(other, RevisionFiles)
        and not files.exists()
        and (
            anywhere
            or os.path.realpath(files.path) == os.path.realpath(other.work_tree / other.path)
        )
        and not git.left_out_of_checkout(other.path)
    )
