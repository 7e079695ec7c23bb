"""Policy files as they were at a git revision: `main:ops.clawpolicy`."""

import os
import posixpath
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import SourceText
from clawc.system.files.policy_files import DiskFiles, is_policy_name, is_searched, typed_path
from clawc.system.files.text import decode_text, too_large, unreadable
from clawc.system.git import repository as git
from clawc.system.git.repository import Entry, Kind

# A colon inside braces belongs to the revision, as in `main@{2026-01-01 10:00}`.
_REVISION_AND_PATH = re.compile(r"((?:[^:{]|\{[^}]*\})*):(.*)", re.DOTALL)
_FROM_HERE = ("./", "../")
_MOST_LINKS = 40  # as on Linux


@dataclass(frozen=True, slots=True)
class RevisionText(SourceText):
    """A file's text at a git revision. `path` is from the repository's top folder."""

    path: str


def policy_files(spec: str | os.PathLike[str]) -> "DiskFiles | RevisionFiles":
    """Return the files of a policy on disk, or of one given as `REVISION:PATH`.

    A colon means a revision unless the string starts as only a path can. What is on disk has no
    say, or a pull request could add a file called `main:limits.clawpolicy`.
    """
    if isinstance(spec, str) and not (spec.startswith(_FROM_HERE) or Path(spec).anchor):
        parts = _REVISION_AND_PATH.fullmatch(spec)
        if parts:
            return RevisionFiles(*parts.groups())
    return DiskFiles(typed_path(spec))


class RevisionFiles:
    """The policy at `path` in `revision`, and what it imported then."""

    def __init__(self, revision: str, path: str) -> None:
        if not (revision and path):
            spec = f"{revision}:{path}"
            message = f"`{spec}` names no {'file' if revision else 'revision'}"
            hint = "write both, as in `main:ops.clawpolicy`; is a variable unset?"
            raise InputError(Diagnostic("unknown-revision", message, None, hint))
        self.revision = revision
        self.work_tree = git.work_tree()
        self._top = git.root_folder(revision)
        self._entries = cache(git.entries)
        self._contents: dict[Entry, bytes] = {}
        self.typed_path = path
        self.path = self._from_top(path)

    @property
    def root(self) -> str:
        return posixpath.basename(self.path)

    @property
    def name(self) -> str:
        return self._name(self.path)

    def exists(self) -> bool:
        return self._find(self.path) is not None

    def is_folder(self) -> bool:
        found = self._find(self.path)
        return found is not None and found[1].kind is Kind.FOLDER

    def below(self, name: str) -> "RevisionFiles":
        """Return a policy in this folder. It shares what has been read from git."""
        member = copy(self)
        member.path = posixpath.normpath(posixpath.join(self.path, name))
        return member

    def policy_names(self) -> list[str]:
        """Return the policies below this folder, and read them all in one call of git."""
        policies = {name: one for name, one in self._searched() if one.kind is not Kind.SUBMODULE}
        self._contents |= git.contents(policies.values(), limits.POLICY_BYTES)
        return sorted(policies)

    def submodules(self) -> dict[str, Entry]:
        """Return the submodules below this folder, whose policies cannot be listed."""
        return {name: one for name, one in self._searched() if one.kind is Kind.SUBMODULE}

    def _searched(
        self, prefix: str = "", above: frozenset[str] = frozenset()
    ) -> Iterator[tuple[str, Entry]]:
        """Yield the policies and submodules, following links to folders except in a circle."""
        try:
            found = self._find(posixpath.join(self.path, prefix))
        except InputError:  # a link to nothing that this repository holds
            return
        if not found or found[1].kind is not Kind.FOLDER or found[0] in above:
            return
        for name, entry in self._entries(found[1]).items():
            if (entry.kind in (Kind.FILE, Kind.LINK) and is_policy_name(name)) or (
                entry.kind is Kind.SUBMODULE and is_searched(name)
            ):
                yield prefix + name, entry
            elif entry.kind is not Kind.FILE and is_searched(name):
                yield from self._searched(f"{prefix}{name}/", above | {found[0]})

    def read(self, path: str) -> SourceText:
        beside = self._beside(path)
        found = self._find(beside)
        if found is None:
            hint = "check the path, and that the file was committed by then"
            raise self._refusal(beside, "there is no such file at that revision", hint)
        real_path, entry = found
        if entry.kind is Kind.FOLDER:
            hint = "name a policy file"
            raise self._refusal(beside, "it is a folder, not a file", hint)
        name = self._name(beside)
        if entry not in self._contents:
            if git.size(entry) > limits.POLICY_BYTES:
                raise too_large(name, limits.POLICY_BYTES)
            self._contents[entry] = git.content(entry)
        text = decode_text(name, self._contents[entry], limits.POLICY_BYTES).text
        return RevisionText(name, text, real_path)

    def identity(self, path: str) -> str:
        try:
            found = self._find(self._beside(path))
        except InputError:  # `read` says why, and at the import's line
            found = None
        return found[0] if found else self._beside(path)

    def _beside(self, path: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), path)

    def _name(self, path: str) -> str:
        return f"{self.revision}:{posixpath.normpath(path)}"

    def _from_top(self, path: str) -> str:
        """Return the path from the top folder.

        It is taken to start there, as in git, unless the top has no such file then or now.
        """
        if not (f"{path}/".startswith(_FROM_HERE) or Path(path).anchor):
            from_top = Path(path).as_posix()
            if self._find(from_top) or os.path.lexists(self.work_tree / from_top):
                return from_top
        return Path(os.path.relpath(path, self.work_tree)).as_posix()

    def _find(self, path: str) -> tuple[str, Entry] | None:
        """Return a file's real path and its entry, following links as a checkout would."""
        trail = [("", self._top)]
        ahead = [(name, False) for name in reversed(path.split("/"))]
        links = 0
        while ahead:
            name, from_link = ahead.pop()
            if from_link and trail[-1][1].kind is not Kind.FOLDER:  # as in `file/../other`
                raise self._refusal(path, "it is a broken link", "commit its target")
            if name == "..":
                trail.pop()
                if not trail:
                    raise self._outside(path)
            elif name not in ("", "."):
                entry = self._child(trail[-1][1], name, path)
                if entry is None and from_link:
                    raise self._refusal(path, "it is a broken link", "commit its target")
                if entry is None:
                    return None
                if entry.kind is Kind.LINK:
                    links += 1
                    ahead += [(step, True) for step in reversed(self._target(entry, path, links))]
                else:
                    trail.append((name, entry))
        return "/".join(name for name, _ in trail[1:]), trail[-1][1]

    def _child(self, parent: Entry, name: str, path: str) -> Entry | None:
        entry = self._entries(parent).get(name) if parent.kind is Kind.FOLDER else None
        if entry and entry.kind is Kind.SUBMODULE:
            hint = "check that revision out with `git worktree add`, update its submodules, and "
            raise self._refusal(path, f"`{name}` is a submodule", hint + "name the file there")
        return entry

    def _target(self, link: Entry, path: str, links: int) -> list[str]:
        if links > _MOST_LINKS or git.size(link) > limits.POLICY_BYTES:
            raise self._refusal(path, "its links never reach a file", "point them at a file")
        target = os.fsdecode(git.content(link))
        if posixpath.isabs(target):
            raise self._outside(path)
        return target.split("/")

    def _outside(self, path: str) -> InputError:
        hint = (
            "keep the policy and its imports inside the repository, so that git has their history"
        )
        return self._refusal(path, "it leads outside the repository", hint)

    def _refusal(self, path: str, reason: str, hint: str) -> InputError:
        return unreadable(self._name(path), reason, hint)
