"""What a risk's detector looks at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import Execution, HostKind
from clawc.model.agent.files import FILE_TOOLS
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import EVERY_MCP_SERVER, PLUGIN_PREFIX, meets_plugin
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment, Exposure
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import overlapping_folder
from clawc.model.places import place_of
from clawc.model.risks.command_risks import UnaskedCommands
from clawc.model.risks.ground import Ground
from clawc.model.risks.path_text import served_folders, uses_server
from clawc.model.risks.rule_contents import obeyed_paths, program_name
from clawc.model.risks.written import Written, folders_written_by
from clawc.model.variables import runs_code
from clawc.releases.bundled_plugins import CONTROL_PLANE_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.release import Release

_ASKING_TOOLS = ("skill_workshop", "openclaw", "terminal", f"{PLUGIN_PREFIX}onepassword")
# Git acts on its whole repository, whose top may be any folder below a home or a system folder.
_PROJECT = re.compile(
    r"(?:~|/(?:home|Users|var|Volumes|mnt|media)/[^/]+|/srv|/opt|/root|/data|/tmp)?/[^/]+"
)


def repositories(rules: Iterable[Rule], starts: Iterable[str] = ()) -> list[str]:
    """Return the widest repository around each folder in which a rule may start Git."""
    git = [rule for rule in rules if program_name(rule) == "git"]
    paths = (*starts, *(path for rule in git for path in obeyed_paths(rule))) if git else ()
    return [found[0] for path in paths if (found := _PROJECT.match(path))]


def _runs_in_a_sandbox(key: tuple[str, ...]) -> bool:
    is_variable = key[-3:-1] == ("docker", "env")
    return key[-2:] == ("docker", "setupCommand") or (is_variable and runs_code(key[-1]))


@dataclass(frozen=True)
class Subject:
    """A posture, and what the rest of the gateway adds for one agent that has it.

    A gateway-wide risk looks only at `deployment`. `forbidden` names the risks that must be
    reported even where a graver risk of the same rule would stand for them. With `needs_proof`,
    the policy makes a claim that only a known use of a program can support.
    """

    posture: Posture
    deployment: Deployment
    reached_by: tuple[Channel, ...] = ()
    prompted_on: tuple[Channel, ...] = ()
    escalations: tuple[Ground, ...] = ()
    exposures: tuple[Exposure, ...] = ()
    forbidden: frozenset[str] = frozenset()
    jobs: tuple[Automation, ...] = ()
    written: Written = field(default_factory=Written)
    needs_proof: bool = False
    shared_channels: tuple[Channel, ...] = ()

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
    def reaches_a_host(self) -> bool:
        return self.runs_on_host or bool(self.posture.elevated)

    @property
    def beside_the_gateway(self) -> "Subject":
        """Return the agent without any commands on a node. Its tools act on the Gateway's host."""
        if not self.posture.execution.host.node:
            return self
        return replace(self, posture=replace(self.posture, execution=Execution()))

    @property
    def written_here(self) -> tuple[str, ...]:
        """Return the folders in which any agent writes, on the host of this one's commands."""
        return self.written.folders.get(self.posture.execution.host.node, ()) or self.own_folders

    @cached_property
    def own_folders(self) -> tuple[str, ...]:
        """Return the folders in which this agent writes, or to which its files may get."""
        own = (*folders_written_by(self.posture), *self.served)
        return (*own, *self.written.by_gateway) if own or self.is_in_sandbox else own

    @cached_property
    def served(self) -> dict[str, Place | None]:
        """Return the folders that a file server opens to the agent, each with its line."""
        settings, tools = self.deployment.settings, self.posture.tools
        found = served_folders(settings) if tools.external else ()
        return {path: settings[key].place for key, path in found if uses_server(tools, key)}

    @property
    def is_in_sandbox(self) -> bool:
        """Return whether a command or a file tool of the agent may reach a sandbox's mounts."""
        posture = self.posture
        return posture.sandbox.mode is not SandboxMode.OFF and (
            posture.has_exec or posture.uses_any(FILE_TOOLS)
        )

    @property
    def sandbox_code(self) -> Place | None:
        """Return a `set` under which the agent's sandbox may run the files that it writes."""
        if self.posture.sandbox.mode is SandboxMode.OFF or not self.writing_tools:
            return None
        settings = self.deployment.settings.items()
        return next((one.place for key, one in settings if _runs_in_a_sandbox(key)), None)

    @cached_property
    def commands(self) -> UnaskedCommands:
        """Return the commands that the agent's rules run on a host without asking."""
        execution = self.posture.execution if self.runs_on_host else Execution()
        host = self.posture.execution.host.node
        written = self.written.projects.get(host, ())
        starts = [folder.path for folder in self.posture.folders.listed]
        is_shared = bool(written) and any(
            overlapping_folder(path, written)
            for path in (
                *starts,
                *(path for rule in execution.rules for path in obeyed_paths(rule)),
                *(repositories(execution.rules, starts) if self.needs_proof else ()),
                *["~"] * bool(host),  # on a node, a relative path may start in the home folder
            )
        )
        is_shared = is_shared or host in self.written.open_hosts
        writes = is_shared or bool(self.writing_tools) or self.posture.writes_without_file_tools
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

    @property
    def asking_tools(self) -> list[str]:
        """Return the tools that ask for approval by themselves or, under a `forbid`, that may."""
        tools = self.posture.tools
        found = list(filter(tools.grants, _ASKING_TOOLS))
        if "open-approval" in self.forbidden:
            plugins = (one for one in sorted(tools.external) if "__" not in one)
            found += (
                *self.control_plane_tools,
                *(one for one in plugins if one != EVERY_MCP_SERVER),
            )
            # The guard asks about input to a running command.
            found += ["process"] * (self.posture.can_prompt and self.posture.uses("process"))
        return found

    @property
    def may_ask(self) -> bool:
        return self.posture.can_prompt or bool(self.asking_tools)

    @property
    def channel_tools(self) -> list[str]:
        """Return the agent's entries for a channel's plugin, whose tools act as its account."""
        named = tuple(PLUGIN_PREFIX + channel.name for channel in self.deployment.ways_in)
        return sorted(one for one in self.posture.tools.external if one.startswith(named))

    def tools_of(self, *plugins: str) -> list[str]:
        """Return the agent's entries that name one of these plugins, or a tool of one."""
        tools = self.posture.tools
        return sorted(
            entry
            for entry in filter(tools.grants, tools.external)
            if any(meets_plugin(entry, PLUGIN_PREFIX + one) for one in plugins)
        )
