"""Options that several commands take."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated

import typer

from clawc.releases.catalog import RELEASES
from clawc.system.files.policy_files import typed_path


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


def with_home_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command, with `~` expanded in each of its paths."""

    def expanded(value: object) -> object:
        if isinstance(value, list):
            return list(map(expanded, value))
        return typed_path(value) if isinstance(value, Path) else value

    @wraps(command)
    def run(**options: object) -> None:
        command(**{name: expanded(value) for name, value in options.items()})

    return run


def _known_target(target: str | None) -> str | None:
    if target is not None and target not in RELEASES:
        raise typer.BadParameter(f"choose {' or '.join(RELEASES)}")
    return target


PolicyArgument = Annotated[
    Path, typer.Argument(metavar="POLICY", help="A .clawpolicy file.", readable=False)
]
PolicyOrRevisionArgument = Annotated[
    str, typer.Argument(metavar="POLICY", help="A policy file, or a git REVISION:PATH.")
]
TextOrJsonOption = Annotated[TextOrJson, typer.Option("--format", help="How to print the result.")]
TargetOption = Annotated[
    str | None,
    typer.Option(
        "--target",
        metavar="LINE",
        help=(
            "The OpenClaw release line to use in place of the policy's `target`: "
            f"{', '.join(RELEASES)}."
        ),
        callback=_known_target,
        autocompletion=lambda: list(RELEASES),
    ),
]
CeilingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--ceiling",
        metavar="FILE",
        help=(
            "Also enforce the ceilings, `forbid` lines and assertions in FILE, or in a git "
            "REVISION:FILE. May be repeated."
        ),
    ),
]
