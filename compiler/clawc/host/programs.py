"""Finds programs on this machine, by PATH and real path."""

import shutil
from pathlib import Path

from clawc.explain.machine import Machine, Program


def this_machine(directory: Path, search_path: str | None = None) -> Machine:
    """`directory` is where commands start. `search_path` stands in for this process's PATH."""

    def find(name: str) -> Program | None:
        found = name if "/" in name else shutil.which(name, path=search_path)
        return _program(Path(found)) if found else None

    return Machine(find, str(directory.absolute()), str(Path.home()))


def _program(path: Path) -> Program | None:
    try:
        if not path.is_file():
            return None
        return Program(str(path), str(path.resolve()), _is_script(path))
    except OSError:
        return None


def _is_script(path: Path) -> bool:
    try:
        with path.open("rb") as program:
            return program.read(2) == b"#!"
    except PermissionError:
        return False
