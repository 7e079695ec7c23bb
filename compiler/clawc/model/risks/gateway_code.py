"""The files that the Gateway itself runs, with its own rights and outside any agent's limits."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from clawc.diagnostics.place import Place
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import in_force
from clawc.model.patterns.rule import Rule
from clawc.model.places import place_of
from clawc.model.risks.command_risks import code_files
from clawc.model.risks.programs.runners import RUNNER_NAMES
from clawc.model.risks.rule_contents import obeyed_paths
from clawc.model.variables import runs_code
from clawc.releases.channels import KeyPath

SCRIPT = r"\.([cm]?[jt]s|py|sh|rb|jar)$"
_PROGRAM_KEYS = ("command", "mcpCommand", "executablePath", "extensionPath", "cliPath")
_LAUNCHING = ("run", "exec", "tool", "x", "dlx", "start")
_BEFORE_THE_SERVER = ("-y", "--yes", "-m", "-jar")
_CODE_FOLDERS = (
    ("plugins", "load", "paths"),
    ("hooks", "internal", "load", "extraDirs"),
    ("hooks", "transformsDir"),
)


def gateway_code(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield a path or glob for each such file, with the line that names it."""
    settings = in_force(deployment.settings)
    for key, setting in settings.items():
        yield from ((file, setting.place) for file in _files_under(key, setting.value))
        command = settings.get((*key[:-1], "command")) if key[-1] == "args" else None
        if command and RUNNER_NAMES.of(posixpath.basename(str(command.value))):
            yield from ((file, setting.place) for file in _at_or_below(_launched(setting.value)))
    for job in deployment.automations:
        files = (*code_files(job.rule), *_at_or_below(obeyed_paths(job.rule))) if job.rule else ()
        yield from ((file, job.place) for file in files)
    if deployment.install_policy:
        yield tidied_path(deployment.install_policy), place_of(deployment.places, "install-policy")


def _launched(arguments: Any) -> Iterator[str]:
    """Yield the paths that a launcher is given. Those after the server's name are the server's."""
    after_option = False
    for word in map(str, arguments if isinstance(arguments, list) else ()):
        yield from map(tidied_path, re.findall(r"(?:^|[=\s])((?:/|~/|\$\{HOME\})\S*)", word))
        if not (word.startswith("-") or after_option or word in _LAUNCHING):
            return
        after_option = word.startswith("-") and word not in _BEFORE_THE_SERVER


def _at_or_below(paths: Iterable[str]) -> Iterator[str]:
    return (glob for path in paths for glob in (path, f"{path}/**"))


def _files_under(key: KeyPath, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _files_under((*key, name), member)
    elif isinstance(value, list):
        for member in value:
            yield from _files_under(key, member)
    elif isinstance(value, str) and value.strip():
        yield from _files_named(key, value)


def _files_named(key: KeyPath, text: str) -> Iterator[str]:
    name, path = key[-1], tidied_path(text)
    if name in _PROGRAM_KEYS:
        yield from code_files(Rule(path, "^\0\0$"))
    elif key in _CODE_FOLDERS:
        yield f"{path}/**"
    elif name == "cwd" or (name in ("args", "mcpArgs") and re.search(SCRIPT, text)):
        # `npx` and `python -m` load code from where they start.
        yield f"{path}/*" if name == "cwd" else tidied_path(text.rpartition("=")[2])
    elif "env" in key[:-1] and runs_code(name):
        yield from (f"{tidied_path(one)}/*" for one in re.split(r"[:= ]", text) if "/" in one)


def tidied_path(path: str) -> str:
    """Return a path in its normal form, or a glob for any path if a variable decides it."""
    tidied = posixpath.normpath(re.sub(r"^\$\{HOME\}", "~", re.sub("/+", "/", path.strip())))
    return "/**" if "${" in tidied else tidied
