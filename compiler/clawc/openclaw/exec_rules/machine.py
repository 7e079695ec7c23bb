"""What a verdict needs to know about a machine's programs. The I/O layer supplies it."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass

from clawc.releases.tool_table import names

Argv = tuple[str, ...]

# These are part of the shell, so that not finding one says nothing about another machine.
SHELL_ONLY = names(
    ": . [[ alias builtin cd command declare eval exec exit export local popd pushd readonly set "
    "source type typeset ulimit umask"
)


@dataclass(frozen=True, slots=True)
class Program:
    """A program found on a machine.

    `path` is where the name led, and `real_path` is that with its symbolic links followed.

    A virtual environment or a version manager of the operator's shell, which a Gateway may lack,
    `shadows` the system's program at that real path.
    """

    path: str
    real_path: str
    is_script: bool = False
    shadows: str | None = None


@dataclass(frozen=True, slots=True)
class Machine:
    """The computer on which a command would run.

    `find` takes a bare name, which it looks for on PATH, or an absolute path.

    `real_path` follows the links in an absolute path, whose end need not exist.
    """

    find: Callable[[str], Program | None]
    directory: str
    home: str
    real_path: Callable[[str], str] = posixpath.normpath

    def absolute(self, typed: str) -> str:
        if typed == "~" or typed.startswith("~/"):
            typed = self.home + typed[1:]
        return posixpath.normpath(posixpath.join(self.directory, typed))

    def locate(self, typed: str) -> Program | None:
        return self.find(self.absolute(typed) if "/" in typed else typed)


def program_name(typed: str) -> str:
    """Return the folder-free, lower-case name by which OpenClaw recognises a program."""
    name = re.split(r"[/\\]", typed.rstrip("/\\"))[-1].strip().lower()
    return re.sub(r"\.(exe|cmd|bat|com)$", "", name)
