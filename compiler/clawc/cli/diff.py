"""`clawc diff`."""

from typing import Annotated

import typer

from clawc.cli.options import TargetOption
from clawc.cli.progress import showing_progress
from clawc.cli.results import (
    FailOn,
    FailOnOption,
    FormatOption,
    VerboseOption,
    failing_as,
    show_result,
)
from clawc.workflows.formats.results import Comparison, Format

_SOURCE = "A policy, a folder of policies, a git REVISION:PATH, a build or a state directory."


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=_SOURCE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=_SOURCE)],
    fail_on: FailOnOption = FailOn.LOOSER,
    output_format: FormatOption = Format.TEXT,
    target: TargetOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Show whether any agent may do more under NEW than under OLD."""
    from clawc.workflows.diff.comparison import diff as compare

    with failing_as(Comparison(old, new), output_format), showing_progress("comparing"):
        comparison = compare(old, new, target=target)
    show_result(comparison, output_format, verbose=verbose)
    raise typer.Exit(fail_on.status(comparison.verdict))
