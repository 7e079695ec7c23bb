"""Everything that one agent may do. The defaults grant nothing."""

from dataclasses import dataclass, field, replace

from clawc.model.browser import Browser
from clawc.model.elevated import Elevated
from clawc.model.execution import Execution
from clawc.model.files import FileScope
from clawc.model.heartbeat import Heartbeat
from clawc.model.names import NO_NAMES, Names
from clawc.model.places import Places
from clawc.model.sandbox import Sandbox
from clawc.model.tools import Tools

SELF = "self"


@dataclass(frozen=True, slots=True)
class Posture:
    """Agents with the same settings share one object, so work can be cached by identity.

    `delegates` names the agent itself as SELF.
    """

    execution: Execution = Execution()
    sandbox: Sandbox = Sandbox()
    tools: Tools = Tools()
    files: FileScope = FileScope.WORKSPACE
    skills: Names = NO_NAMES
    browser: Browser = Browser()
    heartbeat: Heartbeat = Heartbeat()
    elevated: Elevated = Elevated()
    delegates: Names = NO_NAMES
    places: Places = field(default_factory=dict, compare=False, repr=False)

    def as_agent(self, agent: str) -> "Posture":
        """The same posture, with `agent` among the delegates spelt SELF."""
        if agent not in self.delegates.listed:
            return self
        return replace(self, delegates=Names(self.delegates.listed - {agent} | {SELF}))
