"""The files that the Gateway itself runs, with its own rights and outside any agent's limits."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.sandbox import WorkspaceAccess
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import Settings, in_force
from clawc.model.patterns.arguments import argument_bounds, regex_bounds, shared_arguments
from clawc.model.patterns.regex.budget import OverBudgetError, run_cache
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import WORKSPACES, overlapping_folder
from clawc.model.places import place_of
from clawc.model.risks.command_risks import UnaskedCommands, code_files
from clawc.model.risks.ground import Ground
from clawc.model.risks.programs.runners import RUNNER_NAMES
from clawc.model.risks.rule_contents import named_paths, obeyed_paths, program_name
from clawc.model.risks.subject import Subject, set_folders
from clawc.model.variables import runs_code
from clawc.releases.channels import KeyPath

SCRIPT = r"\.([cm]?[jt]s|py|sh|rb|jar)$"
_PROGRAM_KEYS = ("command", "mcpCommand", "executablePath", "extensionPath", "cliPath")
# Any other key that names a path may hold code or a config there.
_DATA_KEYS = ("workspace", "binds", "extraPaths", "args", "file", "filePath", "pathPrepend")
_NAMING_A_SERVER = ("npx", "pnpx", "bunx", "uvx", "uv", "node", "deno", "bun", "python", "java")
_STATE_KEYS = ("agentDir", "store", "keyPath", "tokenFile", "passwordFile")
_LAUNCHING = ("run", "exec", "tool", "x", "dlx", "start")
_BEFORE_THE_SERVER = ("-y", "--yes", "-m", "-jar")
_CODE_FOLDERS = (("plugins", "load", "paths"), ("hooks", "internal", "load", "extraDirs"))
_START_KEYS = ("cwd", "workingDirectory")
_HOOKS = ("hooks", "internal")
_ANYWHERE = "/**"
_CHECKOUT = (
    "^(?:-[Cc]\0[^\0]*\0|-[-Pp][^\0]*\0)*"
    "(?:checkout|switch|restore|reset|pull|merge|rebase|cherry-pick|revert|clone|worktree|mv)\0"
)
_NAMING_A_PLUGIN = "(?:^|\0)(?:\\.|\\.openclaw(?:/[^\0]*)?|openclaw\\.plugin\\.json)\0"
_TO_A_RELATIVE_PATH = "\0[^/~\0][^\0]*\0$|(?:^|\0)(?:-[a-zA-Z]*t|--t)"
_PLANTS = "can write a plugin in a workspace's `.openclaw/extensions`, which the Gateway runs"


def gateway_code(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield a path or glob for each such file, with the line that names it."""
    settings = in_force(deployment.settings)
    for key, setting in settings.items():
        start = _start_folder(key, settings)
        yield from ((file, setting.place) for file in _files_under(key, setting.value, start))
        if _loads_workspace_hooks(key, settings):
            yield f"{WORKSPACES}/hooks/**", setting.place
        command = settings.get((*key[:-1], "command")) if key[-1] == "args" else None
        if command and RUNNER_NAMES.of(posixpath.basename(str(command.value))):
            yield from (
                (file, setting.place)
                for file in _at_or_below(_launched(command.value, setting.value, start))
            )
    for job in deployment.automations:
        files = (*code_files(job.rule), *_at_or_below(obeyed_paths(job.rule))) if job.rule else ()
        yield from ((file, job.place) for file in files)
    if deployment.install_policy:
        yield tidied_path(deployment.install_policy), place_of(deployment.places, "install-policy")


def planted_plugins(subject: Subject) -> Iterator[Ground]:
    """Yield each unasked command, or sandbox, that can write in a workspace's plugin folder.

    OpenClaw runs parts of such a plugin as it starts, whatever the config says, and before the
    interlock can refuse. The guard keeps the file tools out, but cannot see what a command writes.
    """
    posture, host = subject.posture, subject.posture.execution.host
    named = list(set_folders(subject.deployment))
    workspaces = [WORKSPACES, *(folder.path for _, key, folder in named if key[-1] != "binds")]
    # An agent without a workspace of its own gets a folder below the one for all agents.
    workspaces += (f"{one.path}/*" for agent, key, one in named if not agent and "workspace" in key)

    def reaches(*paths: str) -> bool:
        return any(overlapping_folder(f"{one}/.openclaw/extensions", paths) for one in workspaces)

    if posture.has_exec and (host.kind is HostKind.SANDBOX or host.or_sandbox):
        mounts = (one.path for _, key, one in named if key[-1] == "binds" and one.writable)
        if posture.sandbox.workspace is WorkspaceAccess.READ_WRITE or reaches(*mounts):
            way_out = "write `workspace none` or `workspace ro`"
            reason = f"a command in its sandbox {_PLANTS}"
            yield Ground(reason, subject.place("sandbox"), "plugins", way_out=way_out)
    if host.kind is not HostKind.NODE:
        commands = subject.commands
        whole = {one.rule for one in commands.writers if reaches(*named_paths(one.rule))}
        planting = whole | _writing_where_they_start(commands)
        for rule in (rule for rule in commands.rules if rule in planting):
            way_out = "have it `ask` first, or let it write only in a `<path /dir>`"
            yield Ground(f"this command {_PLANTS}", rule.place, rule=rule, way_out=way_out)


def _writing_where_they_start(commands: UnaskedCommands) -> set[Rule]:
    """Return the rules that may write a plugin below the folder in which they start."""
    writers = {one.rule for one in commands.writers}
    if writers:
        writers &= {one.rule for one in commands.in_start_folder(writes=True)}
    git = (rule for rule in commands.rules if program_name(rule) == "git")
    suspects = writers | {rule for rule in git if _takes(rule, _CHECKOUT)}
    # A known use writes only the files that it names, or those of a fixed revision.
    unknown = {one.rule for one in commands.unknown} if suspects else set()
    return (suspects & unknown) | set(filter(_may_name_a_plugin, writers))


def _may_name_a_plugin(rule: Rule) -> bool:
    """Return whether the rule may write a plugin's file, or its folder, by a relative path."""
    is_copy = program_name(rule) in ("cp", "mv", "ln", "install")
    return _takes(rule, _NAMING_A_PLUGIN) and (not is_copy or _takes(rule, _TO_A_RELATIVE_PATH))


@run_cache
def _takes(rule: Rule, arguments: str) -> bool:
    """Return whether the rule may admit arguments that the regex matches."""
    try:
        required = argument_bounds(rule).at_most, regex_bounds(arguments).at_most
        return shared_arguments(*required) is not None
    except OverBudgetError:
        return True


def moved_state(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield each path to which a `set` moves OpenClaw's state, or to which a job may copy it."""
    for key, setting in deployment.settings.items():
        is_secret_file = key[:2] == ("secrets", "providers") and key[-1] == "path"
        if isinstance(setting.value, str) and (is_secret_file or key[-1] in _STATE_KEYS):
            yield tidied_path(setting.value), setting.place
    for job in (job for job in deployment.automations if job.rule):
        execution = Execution(ExecMode.ALLOWLIST, (job.rule,) if job.rule else ())
        commands = UnaskedCommands(execution, has_writing_tool=False)
        for risky in commands.state_writers:
            yield from ((path, job.place) for path in named_paths(risky.rule))


def _loads_workspace_hooks(key: KeyPath, settings: Settings) -> bool:
    """Return whether the key enables a hook. One in a workspace may claim any hook's entry."""
    switch = settings.get((*_HOOKS, "enabled"))
    is_entry = key[:3] == (*_HOOKS, "entries") and key[4:] == ("enabled",)
    return is_entry and settings[key].value is True and not (switch and switch.value is False)


def _start_folder(key: KeyPath, settings: Settings) -> str:
    """Return the folder in which the key's program starts, or "" for the Gateway's own."""
    found = (settings.get((*key[:end], name)) for end in (-1, -2) for name in _START_KEYS)
    return next((str(one.value) for one in found if one and key[0] != "agents"), "")


def _located(path: str, start: str = "") -> str:
    """Return the path as seen from `start`. The Gateway's own folder may be any, or a workspace."""
    paths = (tidied_path(one) for one in (path, posixpath.join(start, path)))
    return next((one for one in paths if one.startswith(("/", "~"))), _ANYWHERE)


def _launched(command: Any, arguments: Any, start: str) -> Iterator[str]:
    """Yield the paths that a launcher is given. Those after the server's name are the server's."""
    names_a_server = RUNNER_NAMES.of(posixpath.basename(str(command))) in _NAMING_A_SERVER
    after_option = False
    for word in map(str, arguments if isinstance(arguments, list) else ()):
        yield from _paths_in(word)
        yield from (_located(one, start) for one in re.findall(r"(?:^|[=\s])(\.\.?/\S*)", word))
        is_more = word.startswith("-") or after_option or word in _LAUNCHING
        if names_a_server and not (is_more or RUNNER_NAMES.of(word)):
            return
        after_option = word.startswith("-") and word not in _BEFORE_THE_SERVER


def _paths_in(text: str) -> Iterator[str]:
    return map(tidied_path, re.findall(r"(?:^|[=\s])((?:/|~/|\$\{HOME\})\S*)", text))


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
        program = _located(text, start) if "/" in text else tidied_path(text)
        yield from code_files(Rule(program, "^\0\0$"))
    elif key in _CODE_FOLDERS:
        yield f"{_located(text)}/**"
    elif key == ("hooks", "transformsDir"):
        yield f"{_located(text, '~/.openclaw/hooks/transforms')}/**"
    elif name in _START_KEYS:
        if key[0] != "agents":  # `npx` and `python -m` load code from where they start
            yield f"{_located(text)}/*"
    elif name in ("args", "mcpArgs") and re.search(SCRIPT, text) and "://" not in text:
        yield _located(text.rpartition("=")[2], start)
    elif "env" in key[:-1] and runs_code(name):
        for one in re.split(r"[:= ]", text):
            if "/" in one or re.search(SCRIPT, one) or name.endswith("PATH"):
                yield f"{_located(one, start)}/*"
    elif name not in _DATA_KEYS:
        yield from _paths_in(text)


def tidied_path(path: str) -> str:
    """Return a path in its normal form, or a glob for any path if a variable decides it."""
    tidied = posixpath.normpath(re.sub(r"^\$\{HOME\}", "~", re.sub("/+", "/", path.strip())))
    return _ANYWHERE if "${" in tidied else tidied
