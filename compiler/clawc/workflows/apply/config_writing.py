"""Replaces the config so that OpenClaw keeps it, and has nothing looser to fall back on."""

import os
import sqlite3
import stat
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import value_at
from clawc.system.files.json_text import parse_json5
from clawc.system.files.text import decode_text
from clawc.system.files.writing import (
    PRIVATE,
    remove_staged_files,
    reporting_write_errors,
    write_files,
)
from clawc.system.state.openclaw_program import OpenClawError
from clawc.system.state.paths import StatePaths
from clawc.system.state.sqlite_reading import read_database
from clawc.workflows.apply.installation import Installation

_CANDIDATE = ".clawc-candidate.json"
_PADDING = b" "
# The cheapest command that loads the config as a Gateway does. `config validate` does not.
_REAL_LOAD = ("agents", "list", "--json")
_LAST_GOOD_SIZE = """
    SELECT max(json_extract(last_known_good_json, '$.bytes')) FROM config_health_entries
    WHERE config_path IN (?, ?)
"""


def mode_of(config: Path) -> int:
    return stat.S_IMODE(config.stat().st_mode)


def require_writable(config: Path) -> None:
    real = config.resolve()
    if not (
        mode_of(real) & stat.S_IWUSR and all(os.access(p, os.W_OK) for p in (real, real.parent))
    ):
        raise InputError(
            Diagnostic(
                "read-only-config",
                f"{config} has to change, but it or its folder is read-only",
                Key(str(config)),
                "deploy the config of `clawc build --base`, then pass --approvals-only",
            )
        )


def require_valid(installation: Installation, content: bytes) -> None:
    """Raise InputError if OpenClaw rejects `content`, and say whose fault that is."""
    rejection = _rejection(installation, content)
    if rejection is None:
        return
    place = Key(str(installation.paths.config))
    if _rejection(installation, installation.content):
        message = f"OpenClaw does not accept the new config: {rejection}"
        hint = "it rejects the present config too; run `openclaw doctor` to find outdated keys"
        raise InputError(Diagnostic("invalid-config", message, place, hint))
    message = f"OpenClaw rejects what clawc would write: {rejection}"
    hint = (
        "your config is valid and unchanged; unless the rejected value comes from your policy or "
        "backup, this is a bug in clawc: report it with the output of `openclaw --version`"
    )
    raise InputError(Diagnostic("rejected-change", message, place, hint))


def _rejection(installation: Installation, content: bytes) -> str | None:
    """Have OpenClaw validate a copy, which stands beside the config so its includes are found."""
    config = installation.paths.config
    remove_staged_files(config.parent)
    candidate = config.with_name(_CANDIDATE)
    openclaw = replace(installation.openclaw, paths=replace(installation.paths, config=candidate))
    write_files({candidate: (content, PRIVATE)})
    try:
        openclaw.run("config", "validate")
    except OpenClawError as error:
        return str(error).replace(_CANDIDATE, config.name)
    finally:
        candidate.unlink(missing_ok=True)
    return None


def write_config(paths: StatePaths, content: bytes, mode: int, fallbacks: Iterable[Path]) -> None:
    """Replace the fallbacks and then the config, so a rollback at any moment gives this config."""
    write_files({**_copies(fallbacks, content), paths.config.resolve(): (content, mode)})


def replace_fallbacks(files: Iterable[Path], content: bytes) -> None:
    write_files(_copies(files, content))


def _copies(fallbacks: Iterable[Path], content: bytes) -> dict[Path, tuple[bytes, int]]:
    """Return the fallbacks to write.

    For a config that OpenClaw takes for damaged, they are removed instead: with one at hand, it
    would roll back each later edit.
    """
    data = parse_json5(decode_text("the config", content, DOCUMENT_BYTES))
    is_sound = value_at(data, ("meta",)) and value_at(data, ("gateway", "mode"))
    copies = {}
    for file in fallbacks:
        with reporting_write_errors(file):
            if not is_sound:
                file.unlink(missing_ok=True)
            elif not file.is_file() or file.read_bytes() != content:
                copies[file] = content, PRIVATE
    return copies


def settle_config(
    installation: Installation, content: bytes, mode: int, fallbacks: tuple[Path, ...]
) -> None:
    """Write the config and have OpenClaw load it.

    OpenClaw records the size of the last good config, and distrusts every later one of under half
    that size. So a much smaller one is padded with spaces, and halved at each load.
    """
    paths = installation.paths
    size = _last_good_size(paths)
    while True:
        padded = content.ljust(size // 2, _PADDING)
        write_config(paths, padded, mode, fallbacks)
        replace(installation.openclaw, keeps_config=False).run(*_REAL_LOAD)
        size, earlier = _last_good_size(paths), size
        if padded == content or paths.config.read_bytes() != padded:
            return
        if size >= earlier:  # OpenClaw distrusts it at any size, so it must find no fallback
            for file in paths.backups:
                file.unlink(missing_ok=True)
            write_config(paths, content, mode, ())
            return
        installation.tell(
            "shrinking the config in steps, so that OpenClaw does not treat it as damaged"
        )


def unpadded(content: bytes) -> bytes:
    """Return the config without the padding of a `settle_config` that was cut short."""
    text = content.rstrip(_PADDING)
    return text if text.endswith((b"\n", b"}")) else content


def _last_good_size(paths: StatePaths) -> int:
    def query(connection: sqlite3.Connection) -> int:
        names = str(paths.config.absolute()), str(paths.config.resolve())
        return int(connection.execute(_LAST_GOOD_SIZE, names).fetchone()[0] or 0)

    try:
        return read_database(paths.database, query)
    except InputError:  # with no record, OpenClaw goes by the `.bak`
        return 0
