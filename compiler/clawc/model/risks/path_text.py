"""The paths in the text of a `set`, which a shell or OpenClaw may still expand."""

import posixpath
import re
from collections.abc import Iterator

from clawc.model.agent.tools import Tools, is_free_glob, server_prefix
from clawc.model.keys.classes import items_of
from clawc.model.keys.settings import Settings
from clawc.model.state_paths import plain_path
from clawc.releases.channels import KeyPath

SCRIPT = r"\.([cm]?[jt]sx?|py|sh|rb|jar)$"
NOT_DATA = ("command", "HOME", "PATH")
START_KEYS = ("cwd", "workingDirectory")
_FILE_SERVER = re.compile(r"(?<!mcp/)filesystem\S*")
_FILE_SERVER_IMAGE = "mcp/filesystem"
_MOUNT_SOURCE = re.compile(r"(?:(?:src|source)=|^(?:-v|--volume=)?(?=.+:/))([^,:]+)")
ANYWHERE = "/**"
HOME_VARIABLE = r"\$(?:\{HOME\}|HOME\b)"
_PATH_IN_TEXT = re.compile(
    r"""(?:^|file://|[\s=:,'"(;&|@]|(?:^|\s)-[A-Za-z]+)"""
    r"""((?:/(?!/)|~/|\$\{?HOME\b|\$\{?\w+\}?/)[^\s:,'");&|]*)"""
)
# Any variable may hold a path, unless it is named for a credential or an address.
PATH_VARIABLE = re.compile(
    r"\$\{?(?!(?:\w+_)?(?:TOKEN|(?:API)?KEY|SECRET|PASS(?:WORD)?|URL|URI|DSN|HOST|PORT|USER|ID)\b)"
    r"[A-Za-z_]",
    re.I,
)


def tidied_path(path: str) -> str:
    """Return a path in its normal form, or a glob for any path if a variable decides it."""
    tidied = plain_path(re.sub(f"^{HOME_VARIABLE}", "~", path.strip()))
    return ANYWHERE if re.search(r"\$[{A-Za-z_]", tidied) else tidied


def located(path: str, start: str = "") -> str:
    """Return the path as seen from `start`. The Gateway's own folder may be any, or a workspace."""
    paths = (tidied_path(one) for one in (path, posixpath.join(start, path)))
    return next((one for one in paths if one.startswith(("/", "~"))), ANYWHERE)


def start_folder(key: KeyPath, settings: Settings) -> str:
    """Return the folder in which the key's program starts, or "" for the Gateway's own."""
    found = (settings.get((*key[:end], name)) for end in (-1, -2) for name in START_KEYS)
    return next((str(one.value) for one in found if one and key[0] != "agents"), "")


def served_folders(settings: Settings) -> Iterator[tuple[KeyPath, str]]:
    """Yield each folder that a file server is given, after its key."""
    for key, setting in settings.items():
        command = settings.get((*key[:-1], "command")) if key[::3] == ("mcp", "args") else None
        words = [str(one) for one in (command.value, *items_of(setting.value))] if command else []
        for path in _served_by(words, start_folder(key, settings)) if words else ():
            yield key, "/" if path == ANYWHERE else path


def _served_by(words: list[str], start: str) -> Iterator[str]:
    for at, word in enumerate(words):
        if found := _FILE_SERVER.search(word):
            operands = (*word[found.end() :].split(), *words[at + 1 :])
            yield from (located(one.strip("'\""), start) for one in operands if one[:1] != "-")
            return
        if _FILE_SERVER_IMAGE in word:  # it gets whatever the container mounts
            mounts = (_MOUNT_SOURCE.search(one) for one in " ".join(words[1 : at + 1]).split())
            yield from (located(found[1], start) for found in mounts if found)


def uses_server(tools: Tools, key: KeyPath) -> bool:
    """Return whether the tools may include one of the MCP server that has this key."""
    prefix = f"{server_prefix(key[2])}__"
    is_named = any(entry.startswith(prefix) for entry in tools.external)
    return is_named or tools.grants(f"{prefix}*") or any(map(is_free_glob, tools.external))


def paths_in(text: str) -> Iterator[str]:
    whole = [text] if text.startswith("/") else []
    return map(tidied_path, (*whole, *_PATH_IN_TEXT.findall(text)))
