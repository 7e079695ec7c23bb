"""Lists the files in a build folder that could be deployed, whatever its manifest says."""

import os
from pathlib import Path

from clawc.openclaw.emit import layout
from clawc.system.files.text import folder_entries, unreadable

CONFIG_NAMES = (layout.CONFIG_JSON5, layout.CONFIG_JSON)


def node_files(folder: Path) -> list[Path]:
    nodes = folder / layout.NODE_APPROVALS_FOLDER
    blocked = [
        each for each in (nodes.parent, nodes) if os.path.lexists(each) and not each.is_dir()
    ]
    if blocked:
        raise unreadable(str(blocked[0]), "it is not a folder")
    return [file for file in folder_entries(nodes) if file.suffix == ".json"]


def deployable_names(folder: Path) -> list[str]:
    fixed = (*CONFIG_NAMES, layout.GATEWAY_APPROVALS)
    return [
        *(name for name in fixed if os.path.lexists(folder / name)),
        *(file.relative_to(folder).as_posix() for file in node_files(folder)),
        *(layout.guard_file(file.name) for file in (folder / layout.GUARD_FOLDER).glob("*")),
    ]
