"""The comment that opens an imported policy: what to review, and what was tightened."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.diagnostics.place import Key
from clawc.language.formatting.style import WIDTH
from clawc.workflows.formats.terminal import inert
from clawc.workflows.importer.remarks import CLOSED

KEPT_KEY = "kept-key"

_OPENING = (
    "Imported by `clawc import`. Review each `accept`: remove its cause, or write why it is safe "
    "enough. Then delete this comment."
)


def header(remarks: Sequence[Diagnostic]) -> str:
    """Return the comment. Closed defaults are the same for everyone, so it leaves them out."""
    kept = [remark for remark in remarks if remark.code == KEPT_KEY]
    others = [remark for remark in remarks if remark.code not in (KEPT_KEY, CLOSED)]
    sections = {
        "To fix in the config:": kept,
        "To review:": [remark for remark in others if remark.severity is Severity.WARNING],
        "Tightened or left out:": [one for one in others if one.severity is Severity.NOTE],
    }
    lines = textwrap.wrap(_OPENING, WIDTH - 2)
    for title, listed in sections.items():
        if listed:
            lines += [title, *(line for remark in listed for line in _item(remark))]
    return "".join(f"# {line}".rstrip() + "\n" for line in lines) + "\n"


def _item(remark: Diagnostic) -> Iterator[str]:
    """Yield a remark's lines. A file is named without its folder, which is this machine's."""
    place = remark.place
    where = (place.path or PurePath(place.file).name) if isinstance(place, Key) else ""
    text = remark.message + (f" ({where})" if where else "")
    yield from textwrap.wrap(
        inert(text),
        WIDTH - 2,
        initial_indent="- ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
