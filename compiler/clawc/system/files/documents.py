"""Loads OpenClaw's documents from files: a config, one host's approvals, or a build folder."""

from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key, SourceText
from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.emit import layout
from clawc.system.files.build_contents import CONFIG_NAMES, node_files
from clawc.system.files.includes import with_includes
from clawc.system.files.json_text import parse_json5
from clawc.system.files.text import read_text, reporting_read_errors


def parse_document(name: str, text: str) -> Document:
    """Parse JSON5 text without expanding `$include`. Messages call the document `name`."""
    return _document(name, parse_json5(SourceText(name, text)))


def load_config(
    path: Path, include_roots: tuple[Path, ...] = (), source: SourceText | None = None
) -> Document:
    """Read a config and expand its includes, which may also reach into `include_roots`.

    If `source` is given, it stands in for the file's text.
    """
    source = source or read_text(path, DOCUMENT_BYTES)
    return _document(source.name, with_includes(path, source, include_roots))


def load_approvals(path: Path) -> Document:
    """Read an approvals document, or the output of `openclaw approvals get --json`."""
    source = read_text(path, DOCUMENT_BYTES)
    document = parse_document(source.name, source.text)
    wrapped = document.data.get("file")
    if isinstance(wrapped, dict) and not document.data.keys() & {"version", "defaults", "agents"}:
        return Document(document.name, wrapped)
    return document


def is_build_folder(path: Path) -> bool:
    """Return whether the folder has a file that only a build has.

    `openclaw.json` does not count, since a state directory has one too.
    """
    return any(
        (path / name).exists()
        for name in (
            layout.CONFIG_JSON5,
            layout.GATEWAY_APPROVALS,
            layout.NODE_APPROVALS_FOLDER,
            layout.MANIFEST,
        )
    )


def load_build_folder(path: Path) -> Documents:
    gateway = path / layout.GATEWAY_APPROVALS
    with reporting_read_errors(path):
        config = load_config(_config_file(path))
        nodes = node_files(path)
        present = gateway.exists() or gateway.is_symlink()
    return Documents(
        config,
        load_approvals(gateway) if present else Document(str(gateway), {}),
        {file.stem: load_approvals(file) for file in nodes},
    )


def _config_file(folder: Path) -> Path:
    found = [folder / name for name in CONFIG_NAMES if (folder / name).exists()]
    if len(found) == 1:
        return found[0]
    if found:
        message = f"{folder} has both {' and '.join(CONFIG_NAMES)}"
        hint = "remove the one that is not deployed"
    else:
        message = f"{folder} has no {' or '.join(CONFIG_NAMES)}"
        hint = "give a folder that `clawc build` wrote"
    raise InputError(Diagnostic("not-a-build", message, Key(str(folder)), hint))


def _document(name: str, data: object) -> Document:
    if not isinstance(data, dict):
        message = f"{name} is not a JSON object"
        raise InputError(Diagnostic("bad-document", message, Key(name), "put its keys in `{ }`"))
    return Document(name, data)
