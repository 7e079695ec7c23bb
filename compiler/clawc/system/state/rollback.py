"""Tells whether OpenClaw is about to treat its config as damaged, and roll it back."""

from collections.abc import Sequence
from pathlib import Path

from clawc.model.gateway.documents import Document

_SMALLEST_WATCHED_BYTES = 512


def sign_of_damage(config: Document, backups: Sequence[Document]) -> str | None:
    """Return why OpenClaw would replace the config with a backup, or None.

    Each document's name must be its path.
    """
    for backup in backups:
        name, size = Path(backup.name).name, _size(backup)
        if _has_meta(backup) and not _has_meta(config):
            return f"it lacks the `meta` that {name} has"
        if _gateway_mode(backup) and not _gateway_mode(config):
            return f"it lacks the `gateway.mode` that {name} has"
        if size >= _SMALLEST_WATCHED_BYTES and _size(config) < size // 2:
            return f"it is under half the size of {name}"
    return None


def _has_meta(document: Document) -> bool:
    meta = document.data.get("meta")
    return isinstance(meta, dict) and bool(meta)


def _gateway_mode(document: Document) -> object:
    gateway = document.data.get("gateway")
    return gateway.get("mode") if isinstance(gateway, dict) else None


def _size(document: Document) -> int:
    try:
        return Path(document.name).stat().st_size
    except OSError:
        return 0
