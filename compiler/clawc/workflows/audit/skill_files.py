"""Finds the skills under one folder, and names them as OpenClaw does."""

import os
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from clawc.system.state.paths import is_present

SKILL_FILE = "SKILL.md"
DEEPEST = 6
MOST_FOLDERS = 2_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^(name|description):[ \t]*(.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Root:
    """A folder that is searched for skills.

    `links` are the folders outside it that a symlink may lead to, or None for any.
    """

    source: str
    path: Path
    links: tuple[Path, ...] | None
    depth: int
    largest_file: int


@dataclass(frozen=True, slots=True)
class Skill:
    """One copy of a skill. `flaw` says why OpenClaw skips it."""

    name: str
    source: str
    folder: Path
    flaw: str = ""


@dataclass(frozen=True, slots=True)
class Scan:
    """The skills found under one root.

    Each name's copies, the winner first. `gaps` are the folders not searched, with why.
    """

    skills: dict[str, list[Skill]]
    folders: list[Path]
    gaps: dict[Path, str]


def scan(root: Root) -> Scan:
    found = Scan({}, [], {})
    # Within one root, the last in order of path wins.
    for folder in sorted(_skill_folders(root, found), key=_collated, reverse=True):
        skill = _skill(folder, root)
        found.skills.setdefault(skill.name, []).append(skill)
    return found


def _collated(folder: Path) -> str:
    return str(folder).casefold()


def _skill_folders(root: Root, found: Scan) -> Iterator[Path]:
    queue = deque([(root.path, root.depth)])
    while queue:
        folder, depth = queue.popleft()
        if len(found.folders) == MOST_FOLDERS:
            found.gaps[root.path] = f"it holds more than {MOST_FOLDERS:,} folders"
            return
        found.folders.append(folder)
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            found.gaps[folder] = str(error.strerror).lower()
            continue
        if is_present(folder / SKILL_FILE):
            yield folder
        elif depth:
            children = [
                folder / name for name in names if name[0] != "." and name != "node_modules"
            ]
            queue += [
                (child, DEEPEST if child == root.path / "skills" else depth - 1)
                for child in filter(os.path.isdir, children)
            ]


def _skill(folder: Path, root: Root) -> Skill:
    def skipped(flaw: str) -> Skill:
        return Skill(folder.name, root.source, folder, flaw)

    if root.links is not None and not lies_in(folder, root.path, *root.links):
        return skipped(
            "it links outside its skill root, to a folder that `skills.load.allowSymlinkTargets` "
            "does not list"
        )
    file = folder / SKILL_FILE
    if not lies_in(file, folder):
        return skipped(f"its {SKILL_FILE} links outside its folder")
    try:
        # A pipe would block whoever opens it.
        if not file.is_file() or file.stat().st_size > root.largest_file:
            return skipped(f"its {SKILL_FILE} is not a file of at most {root.largest_file:,} bytes")
        fields = _front_matter(file.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        return skipped(f"its {SKILL_FILE} cannot be read: {str(error.strerror).lower()}")
    flaw = "" if fields.get("description") else "its front matter has no `description`"
    return Skill(fields.get("name") or folder.name, root.source, folder, flaw)


def lies_in(path: Path, *folders: Path) -> bool:
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(os.path.realpath(folder)) for folder in folders)


def _front_matter(text: str) -> dict[str, str]:
    if not (block := _FRONT_MATTER.match(text)):
        return {}
    try:
        fields = yaml.load(block[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        # OpenClaw still loads much that is not YAML, such as a description with a colon.
        fields = {name: value.strip("\"' ") for name, value in _FIELD.findall(block[1])}
    if not isinstance(fields, dict):
        return {}
    return {name: value.strip() for name, value in fields.items() if isinstance(value, str)}
