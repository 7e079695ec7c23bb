"""How far an agent's file tools reach: the scope, extra folders, and hidden paths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from clawc.model.change import Change, Direction, grant_change, setting_change
from clawc.model.patterns.writable_places import WORKSPACES, overlapping_folder
from clawc.model.row import Row
from clawc.model.wording import string_text
from clawc.releases.tool_table import names

WRITING_TOOLS = frozenset({"write", "edit", "apply_patch"})
FILE_TOOLS = WRITING_TOOLS | {"read"}
# These take files and addresses too, so `hide` and `web` bind them.
MEDIA_TOOLS = names(
    "view_image pdf image_generate video_generate music_generate message memory_get nodes"
)
TOOLS_UNDER_HIDE = FILE_TOOLS | MEDIA_TOOLS | {"ls"}
TOOLS_UNDER_WEB = MEDIA_TOOLS - {"memory_get"} | {"web_fetch"}
_HOME = "~/"  # no file has this name


class FileScope(StrEnum):
    WORKSPACE = "workspace"
    ANYWHERE = "anywhere"

    def changes_from(self, old: "FileScope") -> list[Change]:
        if self is old:
            return []
        direction = Direction.LOOSER if self is FileScope.ANYWHERE else Direction.TIGHTER
        return [setting_change("files", old, self, direction)]

    def rows(self) -> list[Row]:
        return [Row("files", self.value)]


class Folder(NamedTuple):
    """One `folder` grant. `path` is normalised, and starts with `/` or `~/`."""

    path: str
    writable: bool

    def holds(self, path: str) -> bool:
        return f"{path}/".startswith(self.path.rstrip("/") + "/")

    def __str__(self) -> str:
        return f"{string_text(self.path)} {'rw' if self.writable else 'ro'}"


@dataclass(frozen=True, slots=True)
class Folders:
    """Folders beside the workspace. A path gets the widest access of the folders that hold it."""

    listed: frozenset[Folder] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.listed)

    def reach(self, path: str, *, writing: bool = False) -> bool:
        return any(one.holds(path) and one.writable >= writing for one in self.listed)

    def attachable(self) -> list[Folder]:
        """Return the folders that open a workspace or a sandbox to a reply, which needs no tool."""
        sent_from = (WORKSPACES, "~/.openclaw*/sandboxes")
        return [one for one in sorted(self.listed) if overlapping_folder(one.path, sent_from)]

    def overridden(self) -> frozenset[Folder]:
        """Return the `ro` folders that are writable all the same, as they lie in an `rw` one."""
        return frozenset(
            one for one in self.listed if not one.writable and self.reach(one.path, writing=True)
        )

    def changes_from(self, old: "Folders", *, writes: bool = True) -> list[Change]:
        """Return the folders gained and lost. Without `writes`, `ro` and `rw` are alike."""
        lost = [change.swapped() for change in old._beyond(self, writes)]
        return self._beyond(old, writes) + lost

    def _beyond(self, other: "Folders", writes: bool) -> list[Change]:
        changes = []
        for folder in sorted(self.listed - other.listed):
            if not other.reach(folder.path, writing=writes and folder.writable):
                change = grant_change("folder", str(folder), folder.path, gained=True)
                if other.reach(folder.path):
                    change = replace(change, before=f"folder {folder._replace(writable=False)}")
                changes.append(replace(change, witness=(folder.path,)))
        return changes

    def rows(self) -> list[Row]:
        return [Row("folder", str(folder), folder.path) for folder in sorted(self.listed)]


@dataclass(frozen=True, slots=True)
class Hidden:
    """Globs over real paths, each starting with `/`, `~/` or `**/`.

    `*` is any part of one name, and `**`, alone between slashes, is any number of folders. Nothing
    else is special. Letter case is ignored, and what is inside a hidden folder is hidden too.
    """

    globs: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.globs)

    def covers(self, path: str) -> bool:
        """Return whether a path is hidden. For a glob, True proves that all of its paths are."""
        names = _names(path)
        return any(_starts_with(names, _names(glob)) for glob in self.globs)

    def changes_from(self, old: "Hidden") -> list[Change]:
        gone = [glob for glob in sorted(old.globs - self.globs) if not self.covers(glob)]
        added = [glob for glob in sorted(self.globs - old.globs) if not old.covers(glob)]
        return [*map(self._exposure, gone), *map(_hiding, added)]

    def _exposure(self, glob: str) -> Change:
        """Return the change for a glob that is gone, with a path that it no longer hides."""
        change = _hiding(glob).swapped()
        for folders in (["work"], [], ["work", "a"], ["work", "a", "b"]):
            names = (folders if name == "**" else [name] for name in glob.split("/") if name)
            path = "/".join(name for some in names for name in some).replace("*", "x")
            path = path if glob.startswith("~/") else f"/{path}"
            if not self.covers(path):
                return replace(change, witness=(path,))
        return replace(change, direction=Direction.UNKNOWN)

    def rows(self) -> list[Row]:
        return [Row("hide", string_text(glob), glob) for glob in sorted(self.globs)]


def _hiding(glob: str) -> Change:
    return Change("hide", Direction.TIGHTER, "not hidden", f"hide {string_text(glob)}", glob)


def _names(path: str) -> list[str]:
    """Return a path's names. `//` leaves an empty one: to the guard, such a glob hides nothing."""
    inner = path.lower().removeprefix("/").rstrip("/")
    names = inner.split("/") if inner else []
    return [_HOME, *names[1:]] if path.startswith("~/") else names


def _starts_with(names: Sequence[str], glob: Sequence[str]) -> bool:
    """Return whether the glob matches the first of `names`, which may be a glob's too."""
    positions = {0}
    for part in glob:
        if part == "**":
            positions = set(range(min(positions), len(names) + 1))
            continue
        pattern = part.replace("[", "[[]").replace("?", "[?]")
        positions = {at + 1 for at in positions if at < len(names) and _fits(names[at], pattern)}
        if not positions:
            return False
    return True


def _fits(name: str, pattern: str) -> bool:
    """Return whether a pattern matches a name. `*` matches neither `**` nor the home folder."""
    return name == pattern if name in ("**", _HOME) else fnmatchcase(name, pattern)
