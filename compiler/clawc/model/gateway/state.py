"""What an installation holds: OpenClaw's documents, and the grants that live outside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Unknown
from clawc.model.gateway.documents import Document, Documents, JsonObject
from clawc.releases.release import Release

DEFAULT_ACCOUNT = "default"


@dataclass(frozen=True, slots=True)
class Pairing:
    """A sender whom `openclaw pairing approve` let in."""

    channel: str
    account: str
    sender: str
    place: Key


@dataclass(frozen=True, slots=True)
class PairedNode:
    id: str
    name: str
    platform: str
    place: Key


@dataclass(frozen=True, slots=True)
class OperatorDevice:
    """A browser, app or command line that is paired to operate the Gateway."""

    id: str
    name: str
    scopes: tuple[str, ...]
    place: Key


@dataclass(frozen=True, slots=True)
class StoredJob:
    """An enabled automation. Its `definition` may hold secrets."""

    id: str
    name: str
    definition: JsonObject = field(repr=False)
    place: Key


@dataclass(frozen=True, slots=True)
class StandingGrant:
    """An "Always allow" on an automation's command, which may hold a secret."""

    id: str
    agent: str
    job: str
    command: str = field(repr=False)
    place: Key


@dataclass(frozen=True, slots=True)
class PluginGrant:
    """An "Always allow" that lets a plugin answer any chat of an account in its agent's place."""

    plugin: str
    channel: str
    account: str
    place: Key


@dataclass(frozen=True, slots=True)
class BoundChat:
    """A chat that OpenClaw gave to a `session` or a `plugin` at run time, whatever its route.

    `row` has the columns that find it in its table.
    """

    channel: str
    account: str
    chat: str
    session: str
    plugin: str | None
    row: Mapping[str, str] = field(hash=False)
    place: Key


@dataclass(frozen=True, slots=True)
class State:
    """What was read from an installation.

    `name` is what messages call it, and `version` the release that last ran, if it is known.

    `backups` are the configs that OpenClaw may roll back to, and `looks_damaged` says why it may do
    so at its next start. `stray_file` is an approvals file on a line that keeps none. `unread` says
    why a part is missing, and is placed at "gateway" or "node NAME" when that part is a host's
    approvals.
    """

    name: str
    documents: Documents
    release: Release
    version: str | None = None
    backups: tuple[Document, ...] = ()
    looks_damaged: str | None = None
    stray_file: str | None = None
    pairings: tuple[Pairing, ...] = ()
    paired_nodes: tuple[PairedNode, ...] = ()
    grants: tuple[StandingGrant, ...] = ()
    plugin_grants: tuple[PluginGrant, ...] = ()
    bound_chats: tuple[BoundChat, ...] = ()
    jobs: tuple[StoredJob, ...] = ()
    operators: tuple[OperatorDevice, ...] = ()
    unread: tuple[Unknown, ...] = ()
    notes: tuple[Diagnostic, ...] = ()
