"""Reads the `.env` files from which a Gateway takes variables.

OpenClaw uses Node's dotenv. Python's would miss `NAME: value`, backticks and a `#` with no space
before it, and a missed value can be a wildcard or a secret.
"""

import re
from contextlib import suppress
from pathlib import Path

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.system.files.text import reporting_read_errors, too_large

_QUOTED = "|".join(rf"{mark}(?:\\{mark}|[^{mark}])*{mark}" for mark in "'\"`")
_ASSIGNMENT = re.compile(
    rf"^[^\S\n]*+(?:export\s++)?(?P<name>[A-Za-z0-9_.-]++)(?:\s*+=|:\s)"
    rf"(?P<value>\s*+(?:{_QUOTED})(?=[^\S\n]*+(?:#|$))|[^#\n]*)",
    re.MULTILINE,
)


def read_variables(file: Path) -> dict[str, str]:
    """Return the variables that a file sets. OpenClaw skips a missing file, a folder and a pipe."""
    with reporting_read_errors(file):
        if not file.is_file():
            return {}
        if file.stat().st_size > DOCUMENT_BYTES:
            raise too_large(str(file), DOCUMENT_BYTES)
        # OpenClaw reads on past bytes that are not UTF-8.
        return parse_variables(file.read_text(encoding="utf-8-sig", errors="replace"))


def variables_in(file: Path) -> dict[str, str]:
    """Return the variables that a file sets, or none if it cannot be read."""
    with suppress(InputError):
        return read_variables(file)
    return {}


def parse_variables(text: str) -> dict[str, str]:
    found = _ASSIGNMENT.finditer(text.replace("\ufeff", " "))
    return {one["name"]: _unquoted(one["value"].strip()) for one in found}


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\"`"
    inner = value[1:-1] if is_quoted else value
    return inner.replace("\\n", "\n").replace("\\r", "\r") if value.startswith('"') else inner
