"""Asks the `git` program about the repository that holds the working directory.

Only a revision's name reaches git from a user. Paths are followed here, one folder at a time.
"""

import os
import re
import subprocess
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, InputError

_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")


class Kind(StrEnum):
    """The leading digits of a tree entry's mode."""

    FOLDER = "04"
    FILE = "10"
    LINK = "12"
    SUBMODULE = "16"


class Entry(NamedTuple):
    kind: Kind
    object_id: str


def work_tree() -> Path:
    hint = "run clawc inside the repository, or write `./NAME` for a file with `:` in its name"
    top = _output("rev-parse", "--show-toplevel", hint=hint)
    return Path(os.path.realpath(os.fsdecode(top.removesuffix(b"\n"))))


def root_folder(revision: str) -> Entry:
    """The top folder at `revision`. An unknown revision is an error, never an empty folder."""
    if revision.isprintable() and not revision.startswith("-"):
        found = _run("rev-parse", "--verify", "--quiet", f"{revision}^{{tree}}")
        object_id = found.stdout.decode(errors="replace").strip()
        if found.returncode == 0 and _OBJECT_ID.fullmatch(object_id):
            return Entry(Kind.FOLDER, object_id)
    if _output("rev-parse", "--is-shallow-repository").strip() == b"true":
        message = f"this clone is shallow, and has no revision `{revision}`"
        hint = (
            "fetch it with `git fetch --depth=1 origin BRANCH` and name it FETCH_HEAD, or clone "
            "in full (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"
        )
        raise InputError(Diagnostic("shallow-clone", message, None, hint))
    hint = (
        "check its spelling, or `git fetch` it and name it `origin/BRANCH`; "
        "write `./NAME` for a file with `:` in its name"
    )
    raise InputError(
        Diagnostic("unknown-revision", f"git has no revision `{revision}`", None, hint)
    )


def entries(folder: Entry) -> dict[str, Entry]:
    found = {}
    for record in _output("ls-tree", "-z", "--full-tree", folder.object_id).split(b"\0")[:-1]:
        facts, _, name = record.partition(b"\t")
        mode, _, object_id = facts.decode().split()
        found[os.fsdecode(name)] = Entry(Kind(mode[:2]), object_id)
    return found


def size(entry: Entry) -> int:
    return int(_output("cat-file", "-s", entry.object_id))


def content(entry: Entry) -> bytes:
    return _output("cat-file", "blob", entry.object_id)


def left_out_of_checkout(path: str) -> bool:
    """Whether a sparse checkout keeps this path, from the top folder, off the disk."""
    return _output("ls-files", "-t", "--", f":(top,literal){path}").startswith(b"S")


def _output(*arguments: str, hint: str = "mend the clone, or fetch what it lacks") -> bytes:
    finished = _run(*arguments)
    if finished.returncode != 0:
        said = " ".join(finished.stderr.decode(errors="replace").split())
        raise InputError(Diagnostic("git-failed", f"git {arguments[0]}: {said}", None, hint))
    return finished.stdout


def _run(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        message = f"cannot run git, which reads `REVISION:FILE`: {str(error.strerror).lower()}"
        raise InputError(Diagnostic("git-failed", message, None, "install git")) from None
