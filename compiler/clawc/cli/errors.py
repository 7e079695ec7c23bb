"""`clawc errors`."""

import re
from itertools import groupby
from textwrap import indent
from typing import Annotated

import typer

from clawc.workflows.formats.terminal import inert


def _codes() -> list[str]:
    from clawc.workflows.error_entries import error_entries

    return [entry.code for entry in error_entries()]


def errors(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="[CODE]",
            help="An error code. Leave it out to list them all.",
            autocompletion=_codes,
        ),
    ] = None,
) -> None:
    """Explain an error code, with a wrong and a right example."""
    from clawc.diagnostics.spelling import nearest
    from clawc.workflows.error_entries import error_entries

    entries = {entry.code: entry for entry in error_entries()}
    if code is None:
        width = max(map(len, entries))
        for topic, group in groupby(entries.values(), lambda entry: entry.topic):
            print(topic, *(f"  {one.code:{width}}  {one.summary}" for one in group), "", sep="\n")
        return
    # People paste the whole of `error[code]:`.
    typed = re.sub(r"^\w*\[|\]:?$", "", code).lower()
    if (entry := entries.get(typed)) is None:
        meant = nearest(typed, entries)
        hint = f"did you mean `{meant}`?" if meant else "`clawc errors` lists them"
        raise typer.BadParameter(f"there is no code `{inert(code)}`; {hint}", param_hint="CODE")
    print(f"{entry.code}\n\n{entry.meaning}\n")
    print(
        f"Wrong:\n\n{indent(entry.wrong, '    ')}\nRight:\n\n{indent(entry.right, '    ')}", end=""
    )
