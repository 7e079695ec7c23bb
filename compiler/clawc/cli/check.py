"""`clawc check`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.options import CeilingOption, TargetOption
from clawc.cli.output import Status, show_diagnostics, tell
from clawc.diagnostics.diagnostic import InputError, Severity
from clawc.render.diagnostics_json import diagnostics_data


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def check(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Policies, or folders to search.", readable=False),
    ],
    target: TargetOption = None,
    ceiling: CeilingOption = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.TEXT,
) -> None:
    """Report every error, risk, broken ceiling and failed assertion."""
    from clawc import api

    try:
        diagnostics = api.check(*paths, target=target, ceilings=ceiling or ())
    except InputError as error:
        diagnostics = error.diagnostics
    errors = sum(found.severity is Severity.ERROR for found in diagnostics)
    if output_format is Format.JSON:
        print(json.dumps(diagnostics_data(diagnostics), indent=2))
    else:
        show_diagnostics(diagnostics)
        tell(f"{_count(errors, 'error')}, {_count(len(diagnostics) - errors, 'warning')}")
    raise typer.Exit(Status.BAD_INPUT if errors else Status.HOLDS)


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
