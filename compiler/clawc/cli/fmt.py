"""`clawc fmt`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.output import Status, show_diagnostics, tell
from clawc.cli.progress import showing_progress
from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import InputError
from clawc.workflows.formats.terminal import inert

_STANDARD_INPUT = "-"


def fmt(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH",
            help="Policies, or folders to search. `-` formats standard input to standard output.",
        ),
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and exit 3 if a file is unformatted.")
    ] = False,
) -> None:
    """Format policies, keeping their meaning and comments."""
    from clawc.system.files.policy_files import find_policies, typed_path

    if _STANDARD_INPUT not in paths:
        statuses = {_format_file(path, check) for path in find_policies(map(typed_path, paths))}
    elif len(paths) == 1:
        statuses = {_format_standard_input(check)}
    else:
        raise typer.BadParameter("give `-` alone, or only files and folders")
    raise typer.Exit(Status.BAD_INPUT if Status.BAD_INPUT in statuses else max(statuses))


def _format_standard_input(check: bool) -> Status:
    from clawc.language.formatting.formatter import format_policy
    from clawc.system.files.text import decode_text

    content = sys.stdin.buffer.read(limits.POLICY_BYTES + 1)
    source = decode_text("<stdin>", content, limits.POLICY_BYTES)
    formatted = format_policy(source)
    if not check:
        sys.stdout.write(formatted)
    elif formatted.encode() != content:
        return _unformatted(source.name, source.text, formatted)
    return Status.HOLDS


def _format_file(path: Path, check: bool) -> Status:
    from clawc.language.formatting.formatter import format_policy
    from clawc.system.files.text import read_text
    from clawc.system.files.writing import rewrite_file

    try:
        source = read_text(path, limits.POLICY_BYTES)
        with showing_progress("formatting"):
            formatted = format_policy(source)
        if formatted.encode() == path.read_bytes():
            return Status.HOLDS
        if check:
            return _unformatted(source.name, source.text, formatted)
        # A link stays a link: the file that it leads to is replaced.
        rewrite_file(path, formatted.encode())
    except InputError as error:
        show_diagnostics(error.diagnostics)
        return Status.BAD_INPUT
    tell(f"formatted {path}")
    return Status.HOLDS


def _unformatted(name: str, text: str, formatted: str) -> Status:
    pairs = zip([*text.split("\n"), None], [*formatted.split("\n"), None], strict=False)
    line = next((number for number, (old, new) in enumerate(pairs, 1) if old != new), None)
    if line is None:
        print(inert(f"{name}: not formatted: it has Windows line endings or a byte order mark"))
    else:
        last_line = text.count("\n") + 1
        print(inert(f"{name}:{min(line, last_line)}: not formatted"))
    return Status.DOES_NOT_HOLD
