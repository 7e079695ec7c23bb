"""Reads an installation, from its state directory or from bare files. It writes nothing."""

import codecs
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Unknown
from clawc.model.gateway.documents import Document, Documents
from clawc.model.gateway.state import OperatorDevice, PairedNode, Pairing, State
from clawc.openclaw.read.layers import GATEWAY_LAYER
from clawc.openclaw.read.release_line import last_writer, line_of
from clawc.releases.catalog import DEFAULT_TARGET, RELEASES, line_for_version
from clawc.releases.release import Release
from clawc.releases.support import untested_release
from clawc.system.files.documents import load_approvals, load_config, parse_document
from clawc.system.files.includes import included_files
from clawc.system.files.text import read_text
from clawc.system.state import pairings as pairing_files
from clawc.system.state.database import APPROVALS_TABLE, Stored, read_stored
from clawc.system.state.paths import (
    APPROVALS_FILE,
    StatePaths,
    include_roots,
    is_present,
    profile_state_dir,
)
from clawc.system.state.rollback import sign_of_damage
from clawc.system.state.variables import read_variables
from clawc.system.state.workspaces import located

_GATEWAY = Key(GATEWAY_LAYER)
_Noted = tuple[Document, tuple[Diagnostic, ...]]


def load_state(paths: StatePaths, target: str | None = None) -> State:
    """Read an installation. `target` is the release line to assume if the state does not tell.

    Raises InputError if the config cannot be read. Any other unreadable part goes into `unread`.
    """
    return _StateReader(paths).state(target)


def load_files(config: Path, approvals: Path | None, target: str | None = None) -> State:
    """Read a lone config and its approvals. Without `approvals`, the gateway counts as unread."""
    document = load_config(config, include_roots())
    release = line_of(document.data, target or DEFAULT_TARGET)
    gateway, notes = given_approvals(approvals, release) if approvals else (None, ())
    version = _written_by(document)
    return State(
        str(config),
        Documents(document, gateway),
        release,
        version,
        unread=() if gateway else (Unknown("no approvals file was given", _GATEWAY),),
        notes=(*untested_release(version), *notes),
    )


def given_approvals(file: Path, release: Release) -> _Noted:
    """Read the approvals that a user names, with any warning.

    One with the name of OpenClaw's own file is read as strictly as OpenClaw reads that.
    """
    document = load_approvals(file)
    return (
        _as_host_reads(file, document, release) if file.name == APPROVALS_FILE else (document, ())
    )


def gateway_approvals(state: State) -> Document:
    """Return the gateway's approvals, or raise InputError with why they were not read."""
    if state.documents.gateway is None:
        reason = "; ".join(one.reason for one in state.unread if one.place == _GATEWAY)
        hint = "run clawc as OpenClaw's user, and try again if the store was busy"
        raise InputError(Diagnostic("unreadable", reason, Key(state.name), hint))
    return state.documents.gateway


class _StateReader:
    def __init__(self, paths: StatePaths) -> None:
        self._paths = paths
        self._unread: list[Unknown] = []
        self._notes: list[Diagnostic] = []

    def state(self, target: str | None) -> State:
        paths, config = self._paths, self._config()
        stored = self._stored()
        known = stored or Stored()
        release = self._release(config, known, target)
        version = known.version or _written_by(config)
        backups = tuple(self._backups())
        is_stray = release.approvals_in_database and is_present(paths.approvals_file)
        return State(
            str(paths.state_dir),
            Documents(config, self._approvals(release, stored)),
            release,
            version,
            backups=backups,
            looks_damaged=sign_of_damage(config, backups),
            stray_file=str(paths.approvals_file) if is_stray else None,
            pairings=(*known.pairings, *self._pairings(config, release)),
            paired_nodes=(*known.nodes, *self._nodes()),
            grants=known.grants,
            plugin_grants=known.plugin_grants,
            bound_chats=known.bound_chats,
            jobs=known.jobs,
            operators=(*known.operators, *self._operators()),
            # Last, as everything above adds to them.
            unread=tuple(self._unread),
            notes=(*untested_release(version), *self._other_profile(), *self._notes),
        )

    def _config(self) -> Document:
        paths = self._paths
        if is_present(paths.config) and is_present(paths.state_dir):
            config = load_config(paths.config, paths.include_roots)
            own = (
                paths.state_dir,
                paths.config,
                *included_files(paths.config, paths.include_roots),
            )
            with self._reading(Key(str(paths.variables_file))):
                config = replace(config, variables=read_variables(paths.variables_file))
            return located(config, own)
        missing = paths.config if is_present(paths.state_dir) else paths.state_dir
        message = f"found no OpenClaw installation: {missing} does not exist"
        hint = "name its state directory with --state-dir, and a config elsewhere with --config"
        raise InputError(Diagnostic("no-installation", message, Key(str(missing)), hint))

    def _stored(self) -> Stored | None:
        if not is_present(self._paths.database):
            return Stored()
        with self._reading(_GATEWAY):
            return read_stored(self._paths.database)
        return None

    def _release(self, config: Document, stored: Stored, target: str | None) -> Release:
        """Return the line. The store outranks the config, which may be written for a wrong one."""
        in_database = stored.keeps_approvals
        if in_database is None:
            has_file = is_present(self._paths.approvals_file)
            assumed = _lines(in_database=False)[0].name if has_file else target
            return line_of(config.data, assumed or DEFAULT_TARGET)
        lines = _lines(in_database=in_database)
        if stored.version and (ran := line_for_version(stored.version)) and ran in lines:
            return ran.as_of(stored.version)
        return line_of(config.data, target or DEFAULT_TARGET, lines)

    def _approvals(self, release: Release, stored: Stored | None) -> Document | None:
        # A store that was not read may be a newer line's, which would ignore the file.
        if stored is None:
            return None
        with self._reading(_GATEWAY):
            if not release.approvals_in_database:
                return self._approvals_file(release)
            name = f"{self._paths.database}#{APPROVALS_TABLE}"
            if stored.approvals is None:
                return Document(name, {})
            return parse_document(name, stored.approvals)
        return None

    def _approvals_file(self, release: Release) -> Document:
        file = self._paths.approvals_file
        if not is_present(file):
            return Document(str(file), {})
        document = parse_document(str(file), read_text(file, DOCUMENT_BYTES).text)
        document, notes = _as_host_reads(file, document, release)
        self._notes += notes
        return document

    def _backups(self) -> Iterator[Document]:
        for file in self._paths.present_backups():
            try:
                yield load_config(file, self._paths.include_roots)
            except InputError as error:
                # OpenClaw cannot restore what is no config at all.
                if error.diagnostics[0].code not in ("bad-json", "bad-document"):
                    self._unread.append(Unknown(str(error), Key(str(file))))

    def _pairings(self, config: Document, release: Release) -> Iterator[Pairing]:
        configured = config.data.get("channels")
        channels = {*release.channels, *(configured if isinstance(configured, dict) else ())}
        with self._reading(Key(str(self._paths.credentials))):
            for file in pairing_files.sender_files(self._paths):
                with self._reading(Key(str(file))):
                    yield from pairing_files.senders_in(file, channels)

    def _nodes(self) -> Iterator[PairedNode]:
        with self._reading(Key(str(self._paths.state_dir / "nodes"))):
            yield from pairing_files.nodes_in_file(self._paths)

    def _operators(self) -> Iterator[OperatorDevice]:
        with self._reading(Key(str(self._paths.state_dir / "devices"))):
            yield from pairing_files.operators_in_file(self._paths)

    def _other_profile(self) -> Iterator[Diagnostic]:
        profile, read = profile_state_dir(), self._paths.state_dir
        if profile and profile != read and is_present(profile):
            message = (
                f"clawc read {read}, not {profile}, because OPENCLAW_PROFILE alone does not "
                "change the state directory"
            )
            hint = "name the profile's folder with --state-dir if you meant it"
            yield Diagnostic("other-profile", message, None, hint, severity=Severity.WARNING)

    @contextmanager
    def _reading(self, place: Key) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._unread.append(Unknown(str(error), place))


def _lines(*, in_database: bool) -> list[Release]:
    return [line for line in RELEASES.values() if line.approvals_in_database == in_database]


def _written_by(config: Document) -> str | None:
    """Return the OpenClaw version that last wrote the config, or None if it may be clawc's mark.

    A config that clawc built bears its line's first release, which says nothing of the host.
    """
    version = last_writer(config.data)
    is_ours = any(version == line.oldest_version for line in RELEASES.values())
    return None if is_ours else version


def _as_host_reads(file: Path, document: Document, release: Release) -> _Noted:
    """Return the document, or an empty one and a warning if OpenClaw would ignore its file."""
    if release.approvals_in_database or (flaw := _not_plain_json(file.read_bytes())) is None:
        return document, ()
    message = f"{file} {flaw}, so OpenClaw {release.name} ignores all of it"
    hint = "save it as plain JSON, or run `clawc apply`"
    note = Diagnostic("ignored-approvals", message, Key(str(file)), hint, severity=Severity.WARNING)
    return Document(str(file), {}), (note,)


def _not_plain_json(content: bytes) -> str | None:
    if content.startswith(codecs.BOM_UTF8):
        return "starts with a byte order mark"
    try:
        json.loads(content, parse_constant=int)
    except ValueError:
        return "has a comment, a trailing comma or other JSON5 syntax"
    return None
