"""Results go to standard output, and the rest to standard error."""

import os
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import TextIO

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.workflows.formats.terminal import Palette, diagnostics_text, inert


class Status(IntEnum):
    HOLDS = 0
    BAD_INPUT = 1
    DOES_NOT_HOLD = 3
    BUG = 70


def palette_for(stream: TextIO) -> Palette:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Palette(wanted and stream.isatty())


def tell(message: str) -> None:
    print(inert(message), file=sys.stderr)


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    if text := diagnostics_text(diagnostics, palette_for(sys.stderr)):
        print(text, file=sys.stderr)
