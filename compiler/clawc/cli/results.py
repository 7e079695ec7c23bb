"""`--format` and `--fail-on`: how a command prints its result, and the status that follows."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from clawc.cli.output import Status, palette_for, show_diagnostics, tell
from clawc.diagnostics.diagnostic import InputError
from clawc.model.change import Direction
from clawc.workflows.formats.results import Comparison, Findings, Format, Result


class FailOn(StrEnum):
    LOOSER = "looser"
    CHANGE = "change"
    NEVER = "never"

    def status(self, verdict: Direction) -> Status:
        fails = {
            FailOn.LOOSER: verdict.may_widen,
            FailOn.CHANGE: verdict is not Direction.SAME,
            FailOn.NEVER: False,
        }
        return Status.DOES_NOT_HOLD if fails[self] else Status.HOLDS


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
VerboseOption = Annotated[
    bool,
    typer.Option("--verbose", "-v", help="List every change separately, with where it is set."),
]
FailOnOption = Annotated[
    FailOn,
    typer.Option(
        "--fail-on",
        help="When to exit 3: if anything is looser or unknown, on any change, or never.",
    ),
]


def show_result(result: Result, output_format: Format, *, verbose: bool = False) -> None:
    """Print a result. As text, diagnostics go to standard error."""
    from clawc.workflows.formats.checkout import Checkout
    from clawc.workflows.formats.formats import render

    if isinstance(result, Comparison):
        result = replace(result, verbose=verbose)
    if output_format is not Format.TEXT or isinstance(result, Comparison):
        sys.stdout.write(render(result, output_format, palette_for(sys.stdout), Checkout().anchor))
        sys.stdout.flush()
    if output_format is Format.TEXT:
        show_diagnostics(result.diagnostics)
        if isinstance(result, Findings):
            tell(result.headline)


@contextmanager
def failing_as(empty: Result, output_format: Format) -> Iterator[None]:
    """Print an InputError in the requested machine format, as part of `empty`, and re-raise it."""
    try:
        yield
    except InputError as error:
        if output_format is not Format.TEXT:
            show_result(replace(empty, diagnostics=error.diagnostics), output_format)
        raise
