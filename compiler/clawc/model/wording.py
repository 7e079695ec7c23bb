"""Names, ids and times, spelt as a policy writes them."""

import json
import re
from collections.abc import Sequence

# Bare in a list, these read as "no entries", so a real name of this spelling is quoted.
WORDS_FOR_NOTHING = ("none", "off")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.*-]*")
REFERENCE = re.compile(r"\$\{[A-Z_][A-Z0-9_]*\}")
_UNITS = (("h", 3_600_000), ("m", 60_000), ("s", 1_000), ("ms", 1))


def string_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def name_text(name: str) -> str:
    is_plain = _PLAIN_NAME.fullmatch(name) and name not in WORDS_FOR_NOTHING
    return name if is_plain else string_text(name)


def id_text(identifier: str) -> str:
    if REFERENCE.fullmatch(identifier):
        return identifier
    return string_text(identifier.replace("$${", "${"))


def duration_text(milliseconds: int) -> str:
    unit, size = next((unit, size) for unit, size in _UNITS if milliseconds % size == 0)
    return f"{milliseconds // size}{unit}"


def first_few(texts: Sequence[str], shown: int = 3) -> str:
    """Join texts as `a, b and c`, or as `a, b, c and 7 more` when there are many."""
    if len(texts) > shown + 1:
        texts = [*texts[:shown], f"{len(texts) - shown:,} more"]
    return f"{', '.join(texts[:-1])} and {texts[-1]}" if len(texts) > 1 else "".join(texts)
