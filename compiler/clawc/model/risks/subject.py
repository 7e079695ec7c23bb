"""What a risk's detector looks at."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.files import WRITING_TOOLS, Folder, Folders
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import PLUGIN_PREFIX, meets_plugin
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment, Exposure
from clawc.model.keys.table import ROSTER
from clawc.model.patterns.writable_places import WORKSPACES, overlapping_folder
from clawc.model.places import place_of
from clawc.model.risks.command_risks import UnaskedCommands, may_write
from clawc.model.risks.ground import Ground
from clawc.model.risks.programs.paths import exposes_state
from clawc.model.risks.rule_contents import obeyed_paths
from clawc.releases.bundled_plugins import CONTROL_PLANE_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

# Folders by the node that they are on. None is the Gateway's host.
Written = Mapping[str | None, tuple[str, ...]]

_DOWNLOADS = "/tmp/openclaw"
_PROJECT_FILE = re.compile(
    r"/(?:HEAD|config|\w*[Mm]akefile|\.[^/]*|[^/]*\.(?:ya?ml|toml|json|js))$"
)
_PART_OF_A_PROJECT = re.compile(
    r"/(?:\.git|\.hg|node_modules|\.?venv|lib/[^/]*/site-packages)(/.*)?$"
)


def with_workspaces(deployment: Deployment) -> Deployment:
    """Return the deployment with each workspace that a `set` names as a `folder` of its agent."""
    named = {
        agent: folder.path
        for agent, key, folder in set_folders(deployment)
        if key[-1] != "binds" and not exposes_state(folder.path, writing=True)
    }

    def given(agent: str, posture: Posture) -> Posture:
        below = "" if agent == deployment.default_agent else f"/{agent}"
        path = named.get(agent) or (None in named and named[None] + below)
        if not path:
            return posture
        return replace(posture, folders=Folders(posture.folders.listed | {Folder(path, True)}))

    agents = {agent: given(agent, one) for agent, one in deployment.agents.items()} if named else {}
    return replace(deployment, agents=agents) if named else deployment


def written_folders(deployment: Deployment) -> Written:
    """Return each folder in which some agent writes, by a file tool or by a rule."""
    distinct = {id(one): one for one in deployment.agents.values()}.values()
    found: dict[str | None, set[str]] = defaultdict(set)
    for posture in distinct:
        found[None].update(_written_by_tools(posture))
        found[None].update([_DOWNLOADS] if posture.browser.enabled else [])
        found[posture.execution.host.node].update(_written_by_rules(posture))
    jobs = Execution(
        ExecMode.ALLOWLIST, tuple(job.rule for job in deployment.automations if job.rule)
    )
    if may_write(jobs.rules):
        found[None].update(UnaskedCommands(jobs, has_writing_tool=False).written_folders())
    for agent, _, folder in set_folders(deployment):
        users = [deployment.agents[agent]] if agent and agent in deployment.agents else distinct
        if folder.writable and any(one.has_exec or one.uses_any(WRITING_TOOLS) for one in users):
            found[None].add(folder.path)
    return {host: _with_projects(folders) for host, folders in found.items()}


def hosts_with_shared_workspaces(deployment: Deployment) -> frozenset[str | None]:
    """Return the Gateway's host if some agent there may write in another's workspace."""
    sharing = (one.agent for one in deployment.exposures if one.risk == "shared-workspace")
    writes = any(_written_by_tools(deployment.agents[agent]) for agent in sharing)
    return frozenset([None] if writes else [])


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


def folders_written_by(posture: Posture) -> tuple[str, ...]:
    return _with_projects({*_written_by_tools(posture), *_written_by_rules(posture)})


def _with_projects(folders: set[str]) -> tuple[str, ...]:
    """Return the folders, with the whole project for one that holds a project's code or config."""
    return tuple(sorted({_PART_OF_A_PROJECT.sub("", folder) or "/" for folder in folders}))


def _written_by_tools(posture: Posture) -> list[str]:
    if not posture.uses_any(WRITING_TOOLS):
        return [WORKSPACES] if posture.writes_from_sandbox else []
    return [WORKSPACES, *(folder.path for folder in posture.folders.listed if folder.writable)]


def _written_by_rules(posture: Posture) -> Iterator[str]:
    folders = posture.folders.listed
    if may_write(posture.execution.rules):
        commands = UnaskedCommands(posture.execution, has_writing_tool=False)
        yield WORKSPACES
        yield from commands.written_folders()
        writers = {one.rule for one in commands.writers}
        # `ro` binds only the file tools, and a command may start in any `folder`.
        if folders and any(one.rule in writers for one in commands.in_start_folder(writes=True)):
            yield from (folder.path for folder in folders)


@dataclass(frozen=True)
class Subject:
    """A posture, and what the rest of the gateway adds for one agent that has it.

    A gateway-wide risk looks only at `deployment`. `forbidden` names the risks that must be
    reported even where a graver risk of the same rule would stand for them. `written` has the
    `written_folders` of all agents. With `needs_proof`, the policy makes a claim that only a known
    use of a program can support. On the `open_hosts`, some agent can write in every workspace.
    """

    posture: Posture
    deployment: Deployment
    reached_by: tuple[Channel, ...] = ()
    prompted_on: tuple[Channel, ...] = ()
    escalations: tuple[Ground, ...] = ()
    exposures: tuple[Exposure, ...] = ()
    forbidden: frozenset[str] = frozenset()
    jobs: tuple[Automation, ...] = ()
    written: Written = field(default_factory=dict)
    needs_proof: bool = False
    open_hosts: frozenset[str | None] = frozenset()

    @property
    def wakings(self) -> list[tuple[str, Place | None]]:
        """Return the name and place of each automation, and of the heartbeat, named ""."""
        beat = [("", self.place("heartbeat"))] if self.posture.heartbeat.enabled else []
        return [*beat, *((job.name, job.place) for job in self.jobs)]

    @property
    def release(self) -> Release:
        return RELEASES[self.deployment.target]

    def place(self, capability: str, item: str = "") -> Place | None:
        return place_of(self.posture.places, capability, item)

    def exposed(self, risk: str, reason: str) -> Iterator[Ground]:
        """Yield a ground for each key of the kept config that raises this risk."""
        return (Ground(reason, one.place) for one in self.exposures if one.risk == risk)

    @property
    def runs_on_host(self) -> bool:
        return self.posture.has_exec and self.posture.execution.host.kind is not HostKind.SANDBOX

    @property
    def written_here(self) -> tuple[str, ...]:
        """Return the folders in which any agent writes, on the host of this one's commands."""
        return self.written.get(self.posture.execution.host.node, ())

    @cached_property
    def commands(self) -> UnaskedCommands:
        """Return the commands that the agent's rules run on a host without asking."""
        execution = self.posture.execution if self.runs_on_host else Execution()
        # Git, Compose and npm also look for their files in each folder above.
        written = tuple(_PROJECT_FILE.sub("", one) or "/" for one in self.written_here)
        is_shared = bool(written) and any(
            overlapping_folder(path, written)
            for path in (
                *(folder.path for folder in self.posture.folders.listed),
                *(path for rule in execution.rules for path in obeyed_paths(rule)),
            )
        )
        is_shared = is_shared or self.posture.execution.host.node in self.open_hosts
        writes = is_shared or bool(self.writing_tools) or self.posture.writes_from_sandbox
        return UnaskedCommands(execution, has_writing_tool=writes)

    @property
    def path_folders(self) -> list[str]:
        """Return the folders that a `set` puts first on some agent's PATH."""
        settings = self.deployment.settings.items()
        values = (one.value for key, one in settings if key[-1] == "pathPrepend")
        return [str(folder) for value in values if isinstance(value, list) for folder in value]

    @property
    def variables(self) -> list[str]:
        """Return the variables that the model may set for an unasked command. `*` means any."""
        if not (self.runs_on_host and self.posture.execution.rules_matter):
            return []
        return ["*"] if self.posture.env.every else sorted(self.posture.env.listed)

    @property
    def writing_tools(self) -> list[str]:
        return sorted(self.posture.tools.builtin & self.release.writing_tools)

    @property
    def control_plane_tools(self) -> list[str]:
        own = self.posture.tools.builtin & self.release.control_plane_tools
        return sorted([*own, *self.tools_of(*CONTROL_PLANE_PLUGINS)])

    def tools_of(self, *plugins: str) -> list[str]:
        """Return the agent's entries that name one of these plugins, or a tool of one."""
        tools = self.posture.tools
        return sorted(
            entry
            for entry in filter(tools.grants, tools.external)
            if any(meets_plugin(entry, PLUGIN_PREFIX + one) for one in plugins)
        )
