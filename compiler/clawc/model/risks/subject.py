"""What a risk's detector looks at."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import Execution, HostKind
from clawc.model.agent.files import WRITING_TOOLS
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import PLUGIN_PREFIX
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment, Exposure
from clawc.model.places import place_of
from clawc.model.risks.command_risks import UnaskedCommands, may_write
from clawc.model.risks.ground import Ground
from clawc.releases.catalog import RELEASES
from clawc.releases.release import Release

# Whatever `exec` and `files` say, one runs shell pipelines and the other writes files on nodes.
_CONTROL_PLANE_PLUGINS = frozenset({f"{PLUGIN_PREFIX}lobster", f"{PLUGIN_PREFIX}file-transfer"})


def written_folders(postures: Iterable[Posture]) -> tuple[str, ...]:
    """Return each folder in which one of these agents writes, by a file tool or by a rule."""
    distinct = {id(one): one for one in postures}.values()
    return tuple(sorted({folder for one in distinct for folder in _written_by(one)}))


def _written_by(posture: Posture) -> Iterator[str]:
    folders = posture.folders.listed
    if posture.uses_any(WRITING_TOOLS):
        yield from (folder.path for folder in folders if folder.writable)
    if may_write(posture.execution.rules):
        commands = UnaskedCommands(posture.execution, has_writing_tool=False)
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
    `written_folders` of all agents.
    """

    posture: Posture
    deployment: Deployment
    reached_by: tuple[Channel, ...] = ()
    prompted_on: tuple[Channel, ...] = ()
    escalations: tuple[Ground, ...] = ()
    exposures: tuple[Exposure, ...] = ()
    forbidden: frozenset[str] = frozenset()
    jobs: tuple[Automation, ...] = ()
    written: tuple[str, ...] = ()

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

    @cached_property
    def commands(self) -> UnaskedCommands:
        """Return the commands that the agent's rules run unasked on a host."""
        execution = self.posture.execution if self.runs_on_host else Execution()
        writes = bool(self.writing_tools) or self.posture.writes_from_sandbox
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
        tools = self.posture.tools
        plugins = filter(tools.grants, _CONTROL_PLANE_PLUGINS & tools.external)
        return sorted([*tools.builtin & self.release.control_plane_tools, *plugins])
