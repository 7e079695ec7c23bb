"""Policy files on disk."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key, SourceText
from clawc.system.files.text import read_text, unreadable

SUFFIX = ".clawpolicy"
_NOT_SEARCHED = frozenset({"node_modules", "site-packages"})


@dataclass(frozen=True, slots=True)
class DiskFiles:
    """The policy at `path`, and what it imports."""

    path: Path

    @property
    def root(self) -> str:
        return self.path.name

    @property
    def name(self) -> str:
        return str(self.path)

    def exists(self) -> bool:
        """Return False only when it is surely missing, and not when it cannot be looked at."""
        try:
            self.path.lstat()
        except OSError as error:
            return not isinstance(error, FileNotFoundError)
        return True

    def is_folder(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (Path's own can raise)

    def below(self, name: str) -> "DiskFiles":
        return DiskFiles(self.path / name)

    def read(self, path: str) -> SourceText:
        whole = self.path.parent / path
        # One name for a file that several folders import, unless a link is on the way.
        if path.startswith("..") and os.path.realpath(os.path.normpath(whole)) == self.identity(
            path
        ):
            whole = Path(os.path.normpath(whole))
        return read_text(whole, limits.POLICY_BYTES)

    def identity(self, path: str) -> str:
        return os.path.realpath(self.path.parent / path)


def typed_path(text: str | os.PathLike[str]) -> Path:
    """Return the path with a leading `~` expanded, which a shell does not do after `=`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for an unknown user)


def find_policies(paths: Iterable[Path], *, through_links: bool = False) -> list[Path]:
    """Return each file as given, and the policies below each folder, skipping hidden folders."""
    below = policies_through_links if through_links else partial(policies_below, on_error=_refuse)
    found: list[Path] = []
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112
        inside = sorted(below(path)) if is_folder else [path]
        if not inside:
            hint = "name a policy file, or write one with `clawc init`"
            message = f"{path} holds no {SUFFIX} file"
            raise InputError(Diagnostic("no-policy", message, Key(str(path)), hint))
        found += inside
    return list(dict.fromkeys(found))


def policies_below(top: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Yield the policies below a folder. Without `on_error`, skip folders that cannot be read."""
    for folder, children, names in os.walk(top, onerror=on_error):
        children[:] = filter(is_searched, children)
        yield from (Path(folder, name) for name in names if is_policy_name(name))


def policies_through_links(folder: Path, above: frozenset[str] = frozenset()) -> Iterator[Path]:
    """Yield the policies below a folder, and below its links to folders, except in a circle."""
    if (real := os.path.realpath(folder)) not in above:
        for _, children, names in islice(os.walk(folder, onerror=_refuse), 1):
            yield from (folder / name for name in names if is_policy_name(name))
            for child in filter(is_searched, children):
                yield from policies_through_links(folder / child, above | {real})


def is_policy_name(name: str) -> bool:
    """Return whether a search takes this file. macOS leaves `._NAME`, and Emacs `.#NAME`."""
    return name.lower().endswith(SUFFIX) and not name.startswith(("._", ".#"))


def is_searched(folder_name: str) -> bool:
    return folder_name[0] != "." and folder_name not in _NOT_SEARCHED


def _refuse(error: OSError) -> None:
    raise unreadable(error.filename, str(error.strerror).lower())
