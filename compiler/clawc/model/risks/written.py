"""The folders in which agents write, by their tools, their rules and the `set` lines."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.agent.files import WRITING_TOOLS, Folder, Folders
from clawc.model.agent.posture import Posture
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.table import ROSTER
from clawc.model.patterns.pattern import Literal
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import ATTACHMENTS, WORKSPACES, overlapping_folder
from clawc.model.risks.command_risks import UnaskedCommands, is_known_use, may_write
from clawc.model.risks.path_text import served_folders, tidied_path
from clawc.model.risks.programs.paths import exposes_state
from clawc.model.risks.rule_contents import has_choice, named_paths, program_name, takes
from clawc.model.state_paths import folded_path, normal_path
from clawc.releases.channels import KeyPath

_WORKSPACE = "~/.openclaw/workspace"
DOWNLOADS = "/tmp/openclaw"
_CHOSEN_REFSPEC = "^(?:-[Cc]\0[^\0]*\0|-[-Pp][^\0]*\0)*push\0(?:[^\0]*\0)*[^\0]*:"
# An option that names the target, or one after an operand.
_OWN_TARGET = "(?:^|\0)(?:-[A-Za-z]*[tT]|--t)|(?:^|\0)[^-\0][^\0]*\0-"
_PROJECT_FILE = re.compile(
    r"/(?:HEAD|config|\w*[Mm]akefile|\.[^/]*|[^/]*\.(?:ya?ml|toml|json|js))$"
)
_PART_OF_A_PROJECT = re.compile(
    r"/(?:\.git|\.hg|node_modules|\.?venv|lib/[^/]*/site-packages)(/.*)?$"
)


@dataclass(frozen=True)
class Written:
    """Where any agent writes. A host goes by its node's name, and None is the Gateway's.

    On the `open_hosts`, some agent can write in every workspace. `by_gateway` are the folders that
    the `gateway` block opens to an agent's files: mounts, and the targets of jobs. A sandbox's
    shell can put links in the `linkable` ones. With `any_revision`, some agent can push a commit
    of its choice to any branch.
    """

    folders: Mapping[str | None, tuple[str, ...]] = field(default_factory=dict)
    open_hosts: frozenset[str | None] = frozenset()
    by_gateway: tuple[str, ...] = ()
    linkable: tuple[str, ...] = ()
    any_revision: bool = False

    @cached_property
    def projects(self) -> Mapping[str | None, tuple[str, ...]]:
        """Return the folders, with its own folder for a file that Git, Compose or npm obeys."""
        return {
            host: tuple(_PROJECT_FILE.sub("", one) or "/" for one in folders)
            for host, folders in self.folders.items()
        }


def with_workspaces(deployment: Deployment) -> Deployment:
    """Return the deployment with each workspace that a `set` names as a `folder` of its agent."""
    named: dict[str | None, dict[str, str]] = defaultdict(dict)
    for owner, key, folder in set_folders(deployment):
        if key[-1] != "binds" and not exposes_state(folder.path, writing=True):
            named[owner][key[-1]] = folder.path

    def given(agent: str, posture: Posture) -> Posture:
        paths = dict(named.get(None, {}))
        if "workspace" in paths and agent != deployment.default_agent:
            paths["workspace"] += f"/{agent}"
        own = {Folder(path, True) for path in (paths | named.get(agent, {})).values()}
        return replace(posture, folders=Folders(posture.folders.listed | own)) if own else posture

    agents = {agent: given(agent, one) for agent, one in deployment.agents.items()} if named else {}
    return replace(deployment, agents=agents) if named else deployment


def written_folders(deployment: Deployment) -> Written:
    """Return each folder in which some agent writes, by a file tool or by a rule."""
    found: dict[str | None, set[str]] = defaultdict(set)
    for posture in postures_under(None, deployment):
        found[None].update(_written_by_tools(posture))
        found[None].update([DOWNLOADS] if posture.browser.enabled else [])
        found[posture.execution.host.node].update(_written_by_rules(posture))
    jobs = Execution(
        ExecMode.ALLOWLIST, tuple(job.rule for job in deployment.automations if job.rule)
    )
    opened: set[str] = set()
    linkable: set[str] = set()
    if may_write(jobs.rules):
        commands = UnaskedCommands(jobs, has_writing_tool=False)
        opened.update(commands.written_folders())
        for rule in (one.rule for one in commands.state_writers):  # which may only read the state
            opened.update(
                path for path in job_targets(rule) if not exposes_state(path, writing=True)
            )
    for agent, key, folder in set_folders(deployment):
        users = postures_under(agent, deployment)
        if key[-1] != "binds":
            found[None].update([folder.path] * any(map(folders_written_by, users)))
        elif folder.writable and any(one.has_exec or one.uses_any(WRITING_TOOLS) for one in users):
            opened.add(folder.path)
            linkable.update([folder.path] * any(one.has_sandbox_shell for one in users))
    found[None].update(path for _, path in served_folders(deployment.settings))
    roots = set(_sandbox_roots(deployment))
    found[None] |= opened | roots
    if any(one.has_sandbox_shell for one in postures_under(None, deployment)):
        linkable |= roots
    sharing = (one.agent for one in deployment.exposures if one.risk == "shared-workspace")
    is_open = any(folders_written_by(deployment.agents[agent]) for agent in sharing)
    is_open = is_open or (WORKSPACES in found[None] and _shares_workspaces(deployment))
    return Written(
        {host: _with_projects(folders) for host, folders in found.items()},
        frozenset([None] if is_open else []),
        _with_projects(opened),
        tuple(sorted(linkable)),
        any(map(_pushes_any_revision, postures_under(None, deployment))),
    )


def _pushes_any_revision(posture: Posture) -> bool:
    git = (rule for rule in posture.execution.rules if program_name(rule) == "git")
    return any(has_choice(rule) and takes(rule, _CHOSEN_REFSPEC) for rule in git)


def _sandbox_roots(deployment: Deployment) -> Iterator[str]:
    """Yield each folder that a `set` chooses for the sandboxes' own workspaces."""
    for path, setting in deployment.settings.items():
        if path[-2:] == ("sandbox", "workspaceRoot"):
            yield posixpath.normpath(str(setting.value))


def set_folders(deployment: Deployment) -> Iterator[tuple[str | None, KeyPath, Folder]]:
    """Yield each folder that a `set` makes a workspace or mounts in a sandbox, after its key.

    The agent before them is None if the line is for all agents.
    """
    for path, setting in deployment.settings.items():
        agent = path[2] if path[:2] == ROSTER else None
        if path[0] == "agents" and path[-1] in ("workspace", "cwd") and len(path) <= 4:
            yield agent, path, Folder(posixpath.normpath(str(setting.value)), writable=True)
        elif path[-1] == "binds" and isinstance(setting.value, list):
            for source, *rest in (str(bind).strip().split(":") for bind in setting.value):
                yield agent, path, Folder(posixpath.normpath(source), rest[-1:] != ["ro"])


def set_workspaces(deployment: Deployment) -> tuple[str, ...]:
    return tuple(folder.path for _, key, folder in set_folders(deployment) if key[-1] != "binds")


def attachable_folders(deployment: Deployment) -> tuple[str, ...]:
    """Return the folders from which some agent's reply can carry a file."""
    return (WORKSPACES, *ATTACHMENTS, *set_workspaces(deployment))


def postures_under(agent: str | None, deployment: Deployment) -> Collection[Posture]:
    """Return the distinct postures that a line for this agent bears on. None is every agent."""
    if agent is not None and agent in deployment.agents:
        return [deployment.agents[agent]]
    return {id(one): one for one in deployment.agents.values()}.values()


def usual_workspaces(agent: str | None, deployment: Deployment) -> list[str]:
    """Return the workspaces that only spell out a default. None stands for `agents.defaults`."""
    is_first = agent in (None, deployment.default_agent) or len(deployment.agents) == 1
    return [_WORKSPACE] * is_first + [f"{_WORKSPACE}-{agent}"] * (agent is not None)


def _shares_workspaces(deployment: Deployment) -> bool:
    """Return whether a `set` may put an agent among the usual workspaces, but not in its own."""
    named = (one for one in set_folders(deployment) if one[1][-1] != "binds")
    return len(deployment.agents) > 1 and any(
        overlapping_folder(folder.path, (WORKSPACES,))
        and (
            (key[-1], agent) == ("cwd", None)
            or folded_path(normal_path(folder.path))
            not in map(normal_path, usual_workspaces(agent, deployment))
        )
        for agent, key, folder in named
    )


def folders_written_by(posture: Posture) -> tuple[str, ...]:
    return _with_projects({*_written_by_tools(posture), *_written_by_rules(posture)})


def _with_projects(folders: set[str]) -> tuple[str, ...]:
    """Return the folders, with the whole project for one that holds a project's code or config."""
    return tuple(sorted({_PART_OF_A_PROJECT.sub("", folder) or "/" for folder in folders}))


def _written_by_tools(posture: Posture) -> list[str]:
    if not posture.uses_any(WRITING_TOOLS):
        return [WORKSPACES] if posture.writes_without_file_tools else []
    return [WORKSPACES, *(folder.path for folder in posture.folders.listed if folder.writable)]


def _written_by_rules(posture: Posture) -> Iterator[str]:
    folders = posture.folders.listed
    if may_write(posture.execution.rules):
        commands = UnaskedCommands(posture.execution, has_writing_tool=False)
        yield from [WORKSPACES] if commands.writers else ()
        yield from commands.written_folders()
        writers = {one.rule for one in commands.writers}
        # `ro` binds only the file tools, and a command may start in any `folder`.
        if folders and any(one.rule in writers for one in commands.in_start_folder(writes=True)):
            yield from (folder.path for folder in folders)


def makes_an_archive(rule: Rule) -> bool:
    return program_name(rule) == "tar" and is_known_use(rule)


def job_targets(rule: Rule) -> list[str]:
    """Return the paths to which a rule that writes may write, which a backup's source is not."""
    items = rule.pattern.items if rule.pattern and not rule.pattern.open_ended else ()
    words = [item.text if isinstance(item, Literal) else "" for item in items]
    target = ""
    if makes_an_archive(rule) and words[1:] and words[0].endswith("f"):
        target = words[1]
    elif program_name(rule) in ("cp", "mv", "rsync") and words and not takes(rule, _OWN_TARGET):
        target = words[-1]
    return [tidied_path(target)] if target.startswith("/") else named_paths(rule)
