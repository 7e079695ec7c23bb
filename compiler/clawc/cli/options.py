"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from clawc.releases.catalog import RELEASES


def _known_target(target: str | None) -> str | None:
    if target is not None and target not in RELEASES:
        raise typer.BadParameter(f"choose {' or '.join(RELEASES)}")
    return target


PolicyArgument = Annotated[
    Path, typer.Argument(metavar="POLICY", help="A .clawpolicy file.", readable=False)
]
TargetOption = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="LINE",
        help=f"OpenClaw's release line ({' or '.join(RELEASES)}), in place of the policy's.",
        callback=_known_target,
        autocompletion=lambda: list(RELEASES),
    ),
]
CeilingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--ceiling",
        metavar="FILE",
        help="Also apply this file's ceilings and forbids. Takes REVISION:FILE. May be repeated.",
    ),
]
