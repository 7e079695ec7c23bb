"""Decodes stored transcript events, plain or compressed, within a size limit."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from zstandard import ZstdDecompressor, ZstdError

from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.openclaw.transcript import Json
from clawc.system.files.text import reporting_read_errors, unreadable

_REPAIR = "restore it from a backup, or run clawc on a copy of the state directory without it"
_CHUNK = 1 << 16
# Four bytes can stand for 128 KB, so this many yield at most 8 MB.
_COMPRESSED_STEP = 256


def file_events(path: Path) -> Iterator[Json]:
    """Yield the events of a JSONL file, which is compressed if its name ends in `.zst`."""
    name = str(path)
    with reporting_read_errors(path):
        if not path.is_file():  # opening a pipe would wait for ever
            raise unreadable(name, "it is missing, or is not a file")
        with path.open("rb") as file:
            chunks = iter(partial(file.read, _CHUNK), b"")
            yield from events_in(name, chunks, is_compressed=path.suffix == ".zst")


def events_in(name: str, chunks: Iterable[bytes], *, is_compressed: bool) -> Iterator[Json]:
    """Yield an event for each line. A last line that is still being written is left out."""
    rest, number = bytearray(), 0
    for chunk in _decompressed(name, chunks) if is_compressed else chunks:
        *ends, unfinished = chunk.split(b"\n")
        for end in ends:
            line, rest, number = rest + end, bytearray(), number + 1
            if line.strip():
                yield decoded_event(name, line, f"line {number}")
        rest += unfinished
        _require_small(name, len(rest))
    if (last := _parsed(rest)) is not None:
        yield last
    elif (cut := rest.strip()) and (is_compressed or not cut.startswith(b"{") or b"\r" in cut):
        raise unreadable(name, f"line {number + 1} is damaged", _REPAIR)


def decoded_event(name: str, stored: object, where: str) -> Json:
    if (event := _parsed(stored)) is None:
        raise unreadable(name, f"{where} is damaged", _REPAIR)
    return event


def decompressed_event(name: str, blob: bytes) -> bytearray:
    whole = bytearray()
    for piece in _decompressed(name, [blob]):
        whole += piece
        _require_small(name, len(whole))
    return whole


def _parsed(stored: object) -> Json | None:
    if isinstance(stored, bytes | bytearray):
        stored = stored.decode("utf-8-sig", errors="replace")
    try:
        event = json.loads(stored) if isinstance(stored, str) else None
    except (ValueError, RecursionError):
        return None
    return event if isinstance(event, dict) else None


def _decompressed(name: str, chunks: Iterable[bytes]) -> Iterator[bytes]:
    stream = ZstdDecompressor().decompressobj()
    try:
        for chunk in chunks:
            for start in range(0, len(chunk), _COMPRESSED_STEP):
                yield stream.decompress(chunk[start : start + _COMPRESSED_STEP])
    except ZstdError:
        raise unreadable(name, "its compressed data is damaged", _REPAIR) from None
    if not stream.eof or stream.unused_data:
        raise unreadable(name, "its compressed data is damaged", _REPAIR)


def _require_small(name: str, size: int) -> None:
    if size > DOCUMENT_BYTES:
        raise unreadable(name, f"one event is larger than {DOCUMENT_BYTES // 2**20} MB", _REPAIR)
