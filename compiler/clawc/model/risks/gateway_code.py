"""The files that the Gateway itself runs, with its own rights and outside any agent's limits."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from clawc.diagnostics.place import Place
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.classes import items_of
from clawc.model.keys.settings import Settings, in_force
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import WORKSPACES
from clawc.model.places import place_of
from clawc.model.risks.code_files import code_files, modules_beside, possible_modules
from clawc.model.risks.path_text import (
    ANYWHERE,
    HOME_VARIABLE,
    NOT_DATA,
    PATH_VARIABLE,
    SCRIPT,
    START_KEYS,
    located,
    paths_in,
    served_folders,
    start_folder,
    tidied_path,
)
from clawc.model.risks.programs.runners import RUNNER_NAMES
from clawc.model.risks.rule_contents import (
    obeyed_paths,
)
from clawc.model.variables import runs_code
from clawc.releases.channels import KeyPath

_PROGRAM_KEYS = ("command", "mcpCommand", "executablePath", "extensionPath", "cliPath")
# Any other key that names a path may hold code or a config there.
_DATA_KEYS = ("workspace", "binds", "extraPaths", "args", "file", "filePath", "pathPrepend")
_NAMING_A_SERVER = ("npx", "pnpx", "bunx", "uvx", "uv", "node", "deno", "bun", "python", "java")
_RUNNING_A_FILE = ("node", "python", "bash", "sh", "ruby", "perl")
_IN_PLACE_OF_A_FILE = frozenset({"-m", "-c", "-lc", "-e"})
_LAUNCHING = ("run", "exec", "tool", "x", "dlx", "start")
_BEFORE_THE_SERVER = ("-y", "--yes", "-m", "-jar")
_CODE_FOLDERS = (("plugins", "load", "paths"), ("hooks", "internal", "load", "extraDirs"))
_OF_A_PROJECT = re.compile(rf"{SCRIPT}|\.(?:go|rs|php|pl|java|cs|\w+proj|toml)$|/package\.json$")
_HOOKS = ("hooks", "internal")
_CHOSEN_FOLDER = re.compile(r"(?:^|\s)(?:cd|-C|--(?:directory|project|prefix|cwd|dir))[\s=]+(\S+)")
# OpenClaw keeps compiled code and shell scripts in these, below the folder for temporary files.
_CACHES = ("node-compile-cache", "jiti", "openclaw*/*compile-cache*", "openclaw*/openclaw-*")
_TEMPORARY = ("/tmp", "/private/tmp", "/var/folders/*/*/T", "/private/var/folders/*/*/T")


def gateway_code(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield a path or glob for each such file, with the line that names it."""
    yield from ((f"{folder}/{cache}/**", None) for folder in _TEMPORARY for cache in _CACHES)
    yield "/var/tmp/openclaw-compile-cache/**", None  # where its docs have a server keep that
    # Node looks above OpenClaw's folder for the optional modules that it lacks.
    yield from ((f"{folder}/node_modules/**", None) for folder in ("~", "/opt"))
    settings = in_force(deployment.settings)
    for key, setting in settings.items():
        start = start_folder(key, settings)
        yield from ((file, setting.place) for file in _files_under(key, setting.value, start))
        if _loads_workspace_hooks(key, settings):
            yield f"{WORKSPACES}/hooks/**", setting.place
        command = settings.get((*key[:-1], "command")) if key[-1] == "args" else None
        if command and RUNNER_NAMES.of(posixpath.basename(str(command.value))):
            for path in _launched(command.value, setting.value, start):
                modules = modules_beside(path, posixpath.basename(str(command.value)))
                yield from ((file, setting.place) for file in (*_at_or_below([path]), *modules))
    for job in deployment.automations:
        files = (*code_files(job.rule), *_at_or_below(obeyed_paths(job.rule))) if job.rule else ()
        yield from ((file, job.place) for file in files)
    if deployment.install_policy:
        place = place_of(deployment.places, "install-policy")
        yield from ((file, place) for file in _program_files(deployment.install_policy))


def possible_gateway_code(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield whatever else may be such code. A claim cannot trust that a path is only data."""
    settings = in_force(deployment.settings)
    served = set(served_folders(settings))
    programs = [(job.rule.program, job.place) for job in deployment.automations if job.rule]
    if deployment.install_policy:
        programs.append((deployment.install_policy, place_of(deployment.places, "install-policy")))
    for key, setting in settings.items():
        if key[-1] in _PROGRAM_KEYS:
            programs.append((tidied_path(str(setting.value)), setting.place))
        is_given = key[-1] in ("args", "mcpArgs") or "env" in key[:-1]
        is_given = is_given or (key[-1] in START_KEYS and key[0] != "agents")
        for text in items_of(setting.value) if is_given and key[-1] not in NOT_DATA else ():
            for path in (one for one in paths_in(str(text)) if (key, one) not in served):
                # A source file or a manifest stands for its project.
                code = posixpath.dirname(path) if _OF_A_PROJECT.search(path) else path
                yield from ((file, setting.place) for file in _at_or_below([code]))
    yield from ((file, place) for one, place in programs for file in possible_modules(one))


def _program_files(program: str, start: str = "") -> tuple[str, ...]:
    path = located(program, start) if "/" in program else tidied_path(program)
    return code_files(Rule(path, "^\0\0$"))


def _loads_workspace_hooks(key: KeyPath, settings: Settings) -> bool:
    """Return whether the key enables a hook. One in a workspace may claim any hook's entry."""
    switch = settings.get((*_HOOKS, "enabled"))
    is_entry = key[:3] == (*_HOOKS, "entries") and key[4:] == ("enabled",)
    return is_entry and settings[key].value is True and not (switch and switch.value is False)


def _launched(command: Any, arguments: Any, start: str) -> Iterator[str]:
    """Yield the paths that a launcher is given. Those after the server's name are the server's."""
    launcher = RUNNER_NAMES.of(posixpath.basename(str(command)))
    words = list(map(str, arguments)) if isinstance(arguments, list) else []
    names_a_server = launcher in _NAMING_A_SERVER
    runs_a_file = launcher in _RUNNING_A_FILE and _IN_PLACE_OF_A_FILE.isdisjoint(words)
    after_option, before = False, ""
    for word in words:
        yield from paths_in(word)
        folders = _CHOSEN_FOLDER.findall(f"{before} {word}")
        yield from (located(one.strip("'\";"), start) for one in folders)
        if PATH_VARIABLE.search(re.sub(HOME_VARIABLE, "", word)):
            yield ANYWHERE
        before = word
        yield from (located(one, start) for one in re.findall(r"(?:^|[=\s])(\.\.?/\S*)", word))
        is_more = word.startswith("-") or after_option or word in _LAUNCHING
        if runs_a_file and not is_more:
            yield located(word, start)
            runs_a_file = False
        if names_a_server and not (is_more or RUNNER_NAMES.of(word)):
            return
        after_option = word.startswith("-") and word not in _BEFORE_THE_SERVER


def _at_or_below(paths: Iterable[str]) -> Iterator[str]:
    return (glob for path in paths for glob in (path, f"{path}/**"))


def _files_under(key: KeyPath, value: Any, start: str) -> Iterator[str]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _files_under((*key, name), member, start)
    elif isinstance(value, list):
        for member in value:
            yield from _files_under(key, member, start)
    elif isinstance(value, str) and value.strip():
        yield from _files_named(key, value, start)


def _files_named(key: KeyPath, text: str, start: str) -> Iterator[str]:
    name = key[-1]
    if name in _PROGRAM_KEYS:
        yield from _program_files(text, start)
    elif key in _CODE_FOLDERS:
        yield from (f"{located(text)}/**", *modules_beside(located(text)))
    elif key == ("hooks", "transformsDir"):
        yield f"{located(text, '~/.openclaw/hooks/transforms')}/**"
    elif name in START_KEYS:
        if key[0] != "agents":  # `npx` and `python -m` load code from where they start
            yield f"{located(text)}/*"
    elif name in ("args", "mcpArgs") and re.search(SCRIPT, text) and "://" not in text:
        yield located(text.rpartition("=")[2], start)
    elif "env" in key[:-1] and runs_code(name):
        for one in re.split(r"[:= ]", text):
            if "/" in one or re.search(SCRIPT, one) or name.endswith("PATH"):
                yield f"{located(one, start)}/*"
    elif name not in _DATA_KEYS:
        yield from _at_or_below(paths_in(text))
