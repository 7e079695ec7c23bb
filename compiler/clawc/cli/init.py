"""`clawc init`."""

from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.output import tell


def init(
    file: Annotated[Path, typer.Argument(help="The policy to write.", readable=False)] = Path(
        "openclaw.clawpolicy"
    ),
) -> None:
    """Write a starter policy that builds."""
    import os
    import shlex

    from clawc.bundled import bundled_folder
    from clawc.diagnostics.diagnostic import Diagnostic, InputError
    from clawc.diagnostics.place import Key
    from clawc.host.writing import PUBLIC, write_files

    if os.path.lexists(file):
        message, hint = f"{file} exists already", "name another file, or delete this one first"
        raise InputError(Diagnostic("would-overwrite", message, Key(str(file)), hint))
    write_files({file: ((bundled_folder("examples") / "starter.clawpolicy").read_bytes(), PUBLIC)})
    tell(f"wrote {file}. Edit it, then run: clawc build {shlex.quote(str(file))} -o build")
