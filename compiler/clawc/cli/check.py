"""`clawc check`."""

from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.options import CeilingOption, TargetOption
from clawc.cli.output import Status, tell
from clawc.cli.progress import showing_progress
from clawc.cli.results import FormatOption, failing_as, show_result
from clawc.diagnostics.diagnostic import Severity, has_errors
from clawc.workflows.formats.results import Findings, Format


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="Policies, or folders to search.", readable=False),
    ],
    target: TargetOption = None,
    ceiling: CeilingOption = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Check policies for mistakes, risks, exceeded ceilings and false assertions."""
    from clawc.workflows import api

    with failing_as(Findings(()), output_format), showing_progress("checking"):
        diagnostics = api.check(*paths, target=target, ceilings=ceiling or ())
    show_result(Findings(diagnostics), output_format)
    if diagnostics and output_format is Format.TEXT:
        first = min(diagnostics, key=lambda found: found.severity is not Severity.ERROR)
        tell(f"To see an example of this mistake and its fix, run `clawc errors {first.code}`.")
    raise typer.Exit(Status.BAD_INPUT if has_errors(diagnostics) else Status.HOLDS)
