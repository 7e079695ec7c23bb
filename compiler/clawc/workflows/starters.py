"""The examples, as starting points for a new policy."""

import os
from pathlib import Path

from clawc.bundled import bundled_folder
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.system.files.writing import PUBLIC, write_files

DEFAULT_STARTER = "starter"


def starters() -> dict[str, Path]:
    """Return each example's policy by name: `NAME.clawpolicy`, alone or in a folder NAME."""
    folder = bundled_folder("examples")
    nested = (path for path in folder.glob("*/*.clawpolicy") if path.stem == path.parent.name)
    return {path.stem: path for path in sorted([*folder.glob("*.clawpolicy"), *nested])}


def summary(starter: Path) -> str:
    return starter.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def copy_starter(starter: Path, policy: Path) -> list[Path]:
    """Copy an example's policy and its other files, and return the copies. Overwrite nothing."""
    copies = [(policy, starter)]
    if starter.parent.name == starter.stem:
        others = (path for path in sorted(starter.parent.rglob("*")) if path.is_file())
        copies += [
            (policy.parent / path.relative_to(starter.parent), path)
            for path in others
            if path != starter
        ]
    for copy, original in copies:
        if os.path.lexists(copy) or (copy == policy and original != starter):
            message, hint = (
                f"{copy} already exists",
                "choose another name or folder, or delete it first",
            )
            raise InputError(Diagnostic("would-overwrite", message, Key(str(copy)), hint))
    write_files({copy: (original.read_bytes(), PUBLIC) for copy, original in copies})
    return [copy for copy, _ in copies]
