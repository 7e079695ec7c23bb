"""Reads paired senders and nodes from the files that 2026.7 keeps and 2026.9 imports."""

from collections.abc import Iterable
from pathlib import Path

from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import JsonObject
from clawc.model.gateway.state import DEFAULT_ACCOUNT, OperatorDevice, PairedNode, Pairing
from clawc.system.files.documents import parse_document
from clawc.system.files.text import folder_entries, read_text
from clawc.system.state.paths import StatePaths, is_present

_SENDERS_SUFFIX = "-allowFrom.json"


def sender_files(paths: StatePaths) -> list[Path]:
    files = folder_entries(paths.credentials)
    return [file for file in files if file.name.endswith(_SENDERS_SUFFIX)]


def senders_in(file: Path, channels: Iterable[str]) -> list[Pairing]:
    """Return the paired senders in one file.

    The file is named CHANNEL or CHANNEL-ACCOUNT, and either name may hold a dash.
    """
    stem = file.name.removesuffix(_SENDERS_SUFFIX)
    fitting = [name for name in channels if f"{stem}-".startswith(f"{name}-")]
    channel = max(fitting, key=len, default=stem.partition("-")[0])
    account = stem[len(channel) + 1 :] or DEFAULT_ACCOUNT
    senders = _object_in(file).get("allowFrom")
    return [
        Pairing(channel, account, str(sender).strip(), Key(str(file), "allowFrom"))
        for sender in (senders if isinstance(senders, list) else [])
        if str(sender).strip()
    ]


def nodes_in_file(paths: StatePaths) -> list[PairedNode]:
    file = paths.state_dir / "nodes" / "paired.json"
    entries = _object_in(file) if is_present(file) else {}
    return [
        PairedNode(
            node,
            str(entry.get("displayName") or node),
            str(entry.get("platform") or ""),
            Key(str(file), node),
        )
        for node, entry in entries.items()
        if isinstance(entry, dict)
    ]


def operators_in_file(paths: StatePaths) -> list[OperatorDevice]:
    file = paths.state_dir / "devices" / "paired.json"
    entries = _object_in(file) if is_present(file) else {}
    return [
        OperatorDevice(
            device,
            str(entry.get("displayName") or device),
            _texts(entry.get("scopes")),
            Key(str(file)),
        )
        for device, entry in entries.items()
        if isinstance(entry, dict)
        and "operator" in (entry.get("role"), *_texts(entry.get("roles")))
    ]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()


def _object_in(file: Path) -> JsonObject:
    source = read_text(file, DOCUMENT_BYTES)
    return parse_document(source.name, source.text).data
