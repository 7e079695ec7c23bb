"""Asks the `git` program about the repository that holds the working directory.

Only a revision's name reaches git from a user. Paths are followed here, one folder at a time.
"""

import os
import re
import subprocess
from collections.abc import Iterable
from enum import StrEnum
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, InputError

_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
# git answers all the same: with a tag in place of a branch, or with a reflog's oldest entry.
_GUESS = re.compile(
    r"^warning: (refname .* is ambiguous|log for .* only goes back .*)", re.I | re.M
)
# A replace ref shows content that a push or a merge does not carry.
_SETTINGS = ("-c", "core.useReplaceRefs=false", "-c", "core.warnAmbiguousRefs=true")
# Warnings are read in English, and `:/` must mean the top folder.
_ENVIRONMENT = {"LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "0"}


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
    """Return the top folder at `revision`. An unknown revision is an error, never empty."""
    if revision.isprintable() and not revision.startswith("-"):
        found = _run("rev-parse", "--verify", f"{revision}^{{tree}}")
        object_id = found.stdout.decode(errors="replace").strip()
        if found.returncode == 0 and _OBJECT_ID.fullmatch(object_id):
            _refuse_a_guess(revision, found.stderr.decode(errors="replace"))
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


def _refuse_a_guess(revision: str, warnings: str) -> None:
    guess = _GUESS.search(warnings)
    if guess and not _OBJECT_ID.fullmatch(revision):  # a full id wins over a ref of that name
        message = f"`{revision}` is ambiguous to git: {guess[1]}"
        hint = "name the commit, or the ref in full: `refs/heads/main`, `refs/remotes/origin/main`"
        raise InputError(Diagnostic("unknown-revision", message, None, hint))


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


def contents(files: Iterable[Entry], limit: int) -> dict[Entry, bytes]:
    """Return the content of each file that git has, and that is no larger than `limit`."""
    wanted = list(files)
    facts = _run("cat-file", "--batch-check=%(objectsize)", given=_ids(wanted)).stdout.splitlines()
    small = [
        (entry, int(size))
        for entry, size in zip(wanted, facts, strict=False)
        if size.isdigit() and int(size) <= limit
    ]
    batch = _run("cat-file", "--batch=", given=_ids(entry for entry, _ in small))
    stream = BytesIO(batch.stdout)  # an empty line, the content and a line end, for each
    return {entry: stream.read(size + 2)[1:-1] for entry, size in small if batch.returncode == 0}


def _ids(entries: Iterable[Entry]) -> bytes:
    return "".join(f"{entry.object_id}\n" for entry in entries).encode()


def left_out_of_checkout(path: str) -> bool:
    """Return whether this path, from the top folder, may be off the disk without being deleted.

    So it is in a sparse checkout, in a submodule, and after `git clone --no-checkout`.
    """
    index = _output("rev-parse", "--git-path", "index").removesuffix(b"\n")
    if not Path(os.fsdecode(index)).exists():
        return True
    top = work_tree()
    ends = top / path, Path(os.path.realpath(top / path))
    on_the_way = {step for end in ends for step in (end, *end.parents)}
    listed = _output("ls-files", "-z", "-t", "--stage", "--full-name", "--", ":/")
    return any(
        top / os.fsdecode(record.partition(b"\t")[2]) in on_the_way
        for record in listed.split(b"\0")
        if record.startswith((b"S ", b"H 160000 "))
    )


def _output(*arguments: str, hint: str = "repair the clone, or fetch what it lacks") -> bytes:
    finished = _run(*arguments)
    if finished.returncode != 0:
        said = " ".join(finished.stderr.decode(errors="replace").split())
        raise InputError(Diagnostic("git-failed", f"git {arguments[0]}: {said}", None, hint))
    return finished.stdout


def _run(*arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            ["git", *_SETTINGS, *arguments],
            input=given,
            capture_output=True,
            env=os.environ | _ENVIRONMENT,
        )
    except OSError as error:
        message = f"cannot run git, which reads `REVISION:FILE`: {str(error.strerror).lower()}"
        raise InputError(Diagnostic("git-failed", message, None, "install git")) from None
