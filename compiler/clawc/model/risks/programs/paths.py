"""Regexes for an argument that leads to OpenClaw's files, or to files that the host runs.

They take in whatever is not known to be harmless in such places: every hidden entry of a home
folder, and every path that climbs with `..`.
"""

import re

from clawc.model.risks.programs.runner_kinds import either, other_than
from clawc.model.state_paths import is_private_folder, normal_path

_TO = "/(?:\\.?/)*"  # a slash, which may also be spelt `//` or `/./`
_NAME = "[^/\0]*"
_BELOW = "(?:/[^\0]*)?"
# Other names for the root on macOS.
_ROOT = f"(?:{_TO}(?:private|System{_TO}Volumes{_TO}Data))?"
_HOMES = f"{_ROOT}{_TO}(?:home|[Uu]sers|var{_TO}(?:lib|home))"
_HOME = f"(?:~[a-z]*|{_ROOT}(?:{_TO}var)?{_TO}root|{_HOMES}{_TO}[^/.\0]{_NAME})"
# These may hold the environment of the Gateway's service or container.
_SERVICE_SETTINGS = (
    "systemd|sysconfig|environment|default|profile|supervisor|conf\\.d|containers|shadow|openclaw"
)
_CONTAINERS = "docker|containers|containerd|kubelet|rancher"
_DEVICE = other_than(["null", "zero", "stdin", "stdout", "stderr", "random", "urandom"], "/\0")


def _not_starting(word: str) -> str:
    """Return a regex for a file's name, or the rest of one, that does not start with `word`."""
    names = (f"{word[:at]}(?:[^{letter}/\0]{_NAME})?" for at, letter in enumerate(word))
    return f"(?:{either(*names)})"


_HOLDING_THE_STATE = either(
    f"{_ROOT}(?:/|{_TO}(?:var|proc|etc|(?:var{_TO})?run))",
    f"{_TO}(?:private|System(?:{_TO}Volumes(?:{_TO}Data)?)?)",
    f"{_TO}\\.?",
    _HOMES,
    f"{_HOME}(?:{_TO}(?:\\.openclaw{_NAME}|Library))?",
)
_PRIVATE_FOLDERS = either(
    # Commands start in a workspace, which usually lies in the state folder.
    "[^\0]*/\\.\\.|\\.\\./[^\0]*",
    f"{_HOME}{_TO}\\.(?:[^o/\0]{_NAME}|o{_not_starting('penclaw')})",
    f"{_HOME}{_TO}\\.openclaw{_NAME}/{_not_starting('workspace')}",
    f"{_HOME}{_TO}Library{_TO}LaunchAgents",
    f"{_TO}proc{_TO}(?:self|thread-self|kcore|[0-9]+)",
    f"{_TO}etc{_TO}(?:{_SERVICE_SETTINGS}){_NAME}",
    f"(?:{_TO}var)?{_TO}run{_TO}(?:secrets|credentials|host|user|containerd|systemd)",
    f"{_TO}(?:mnt{_TO}wslg?|Library{_TO}Launch(?:Daemons|Agents)|var{_TO}lib{_TO}(?:{_CONTAINERS}))",
    f"{_TO}dev{_TO}{_DEVICE}",
    f"{_TO}(?:cores|var{_TO}(?:crash|lib{_TO}(?:apport|systemd){_TO}coredump))",
)
PRIVATE_PATH = f"(?:(?:{_HOLDING_THE_STATE})(?:{_TO}\\.?)?|(?:{_PRIVATE_FOLDERS}){_BELOW})"

# To write in these is to choose what the Gateway's user, another agent or the system does next.
_STARTUP_FOLDERS = either(
    f"{_HOME}{_TO}(?:\\.[^/\0]+|s?bin)",
    f"{_ROOT}{_TO}(?:etc|usr|s?bin|lib(?:32|64)?|boot|sys|proc|run|snap|nix|Library|Applications)",
    f"{_ROOT}{_TO}(?:opt{_TO}(?:homebrew|local)|var{_TO}(?:spool|run|at|cron|lib{_TO}(?:dpkg|cloud)))",
)
STARTUP_PATH = f"(?:(?:{_STARTUP_FOLDERS}){_BELOW}|{_TO}opt[/.]*)"


def exposes_state(folder: str, *, writing: bool) -> bool:
    """Return whether a folder reaches what is private: all that these regexes match, and more."""
    path = normal_path(folder)
    if writing and ("/.openclaw" in path.lower() or re.fullmatch(STARTUP_PATH, path)):
        return True
    return is_private_folder(path) or re.fullmatch(PRIVATE_PATH, path) is not None
