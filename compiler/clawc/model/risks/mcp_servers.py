"""The MCP servers that are OpenClaw itself or a shell, or that are given OpenClaw's folders."""

import posixpath
import re
from collections.abc import Iterator

from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.classes import items_of
from clawc.model.keys.table import key_text
from clawc.model.patterns.writable_places import overlapping_folder
from clawc.model.risks.ground import Ground
from clawc.model.risks.moved_state import moved_state
from clawc.model.risks.path_text import NOT_DATA, PATH_VARIABLE, SCRIPT, start_folder, tidied_path
from clawc.model.risks.written import set_workspaces
from clawc.releases.channels import KeyPath

# As MCP servers, these offer other conversations, approvals or a shell.
_AGENT_PROGRAM = re.compile(
    r"(?:^|bin/|node_modules/|@[\w-]+/)(?:openclaw|claude|claude-code|codex)(?:[@/]|$)"
    r"|(?:^|/)openclaw(?:\.mjs$|/(?:dist|scripts|src)/)|-tools-serve\.",
    re.IGNORECASE,
)
_OPENCLAWS_ENTRY = re.compile(r"dist/(?:index|entry)\.m?js .*\bmcp\b.* serve\b")
_BETWEEN_WORDS = re.compile(r"""[\s=:,;&|'"]+|(?:^|(?<=\s))-[A-Za-z]+(?=[/~$.])""")
_STATE = ("~/.openclaw*", "/proc")


def agents_as_servers(deployment: Deployment) -> Iterator[Ground]:
    """Yield each MCP server that is OpenClaw itself or a coding agent."""
    for key, setting in deployment.settings.items():
        if key[:2] == ("mcp", "servers") and key[3:] in (("command",), ("args",)):
            words = _words(setting.value)
            name = posixpath.basename(words[0]) if key[-1] == "command" and words else ""
            is_openclaws = _OPENCLAWS_ENTRY.search(" ".join(words))
            if "$" in name or is_openclaws or any(map(_AGENT_PROGRAM.search, (name, *words))):
                reason = f"with `{key_text(key)}`, tools may run commands or answer prompts"
                yield Ground(reason, setting.place, key_text(key), way_out="remove the server")


def _words(value: object) -> list[str]:
    texts = (one for one in items_of(value) if isinstance(one, str))
    return [word for text in texts for word in (text, *_BETWEEN_WORDS.split(text))]


def servers_reaching_openclaw(deployment: Deployment) -> Iterator[Ground]:
    """Yield each key of an MCP server that gives it OpenClaw's state or a workspace."""
    settings = deployment.settings
    keys = [key for key in settings if key[:2] == ("mcp", "servers") and key[3:4] != ("url",)]
    if not keys:
        return
    own = (*_STATE, *set_workspaces(deployment), *(path for path, _ in moved_state(deployment)))
    for key in keys:
        start = start_folder(key, settings)
        if any(_reaches(word, key, start, own) for word in _words(settings[key].value)):
            reason = f"with `{key_text(key)}`, the server may reach OpenClaw's state or a workspace"
            way_out = "give the server the absolute path of a folder of its own, or remove it"
            yield Ground(reason, settings[key].place, key_text(key), way_out=way_out)


def _reaches(word: str, key: KeyPath, start: str, folders: tuple[str, ...]) -> bool:
    """Return whether a word is a path that overlaps one of the folders. A script is no data."""
    if key[-1] in NOT_DATA or re.search(SCRIPT, word):
        return False
    if re.match(r"\.\.?(?:/|$)|\.openclaw", word):
        word = posixpath.join(start, word)
        if not word.startswith(("/", "~")):
            return True  # the Gateway's own folder is often the home
    is_variable = PATH_VARIABLE.match(word) and ("/" in word or key[-1] in ("args", "cwd"))
    is_path = word.startswith(("/", "~")) or is_variable
    return bool(is_path and overlapping_folder(tidied_path(word), folders))
