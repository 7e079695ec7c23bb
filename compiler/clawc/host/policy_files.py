"""Policy files on disk."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from clawc import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key, SourceText
from clawc.host.text import read_text, unreadable

SUFFIX = ".clawpolicy"
_NOT_SEARCHED = frozenset({"node_modules", "site-packages"})


@dataclass(frozen=True, slots=True)
class DiskFiles:
    """The policy at `path`, and what it imports."""

    path: Path

    @property
    def root(self) -> str:
        return self.path.name

    def read(self, path: str) -> SourceText:
        return read_text(self.path.parent / path, limits.POLICY_BYTES)

    def identity(self, path: str) -> str:
        return os.path.realpath(self.path.parent / path)


def find_policies(paths: Iterable[Path]) -> list[Path]:
    """Each file as given, and the policies below each folder, hidden folders aside."""
    found: list[Path] = []
    for path in paths:
        inside = sorted(_walk(path)) if os.path.isdir(path) else [path]  # noqa: PTH112
        if not inside:
            hint = "name a policy file, or write one with `clawc init`"
            message = f"{path} holds no {SUFFIX} file"
            raise InputError(Diagnostic("no-policy", message, Key(str(path)), hint))
        found += inside
    return list(dict.fromkeys(found))


def _walk(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, str(error.strerror).lower())

    for folder, children, names in os.walk(top, onerror=refuse):
        children[:] = [each for each in children if each[0] != "." and each not in _NOT_SEARCHED]
        yield from (Path(folder, name) for name in names if name.lower().endswith(SUFFIX))
