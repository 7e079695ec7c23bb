"""A resolved policy: the deployment that it asks for, and the limits that it sets itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from clawc.diagnostics.place import SourceText, Span
from clawc.model.agent.execution import Verdict
from clawc.model.agent.posture import Posture
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import Settings
from clawc.model.patterns.rule import Rule
from clawc.model.risks.risk import Risk
from clawc.model.wording import string_text

_ABOUT_PROGRAMS = (
    Risk.COMMAND_RUNNER,
    Risk.HOST_FILES,
    Risk.WRITABLE_PROGRAM,
    Risk.SHARED_WORKSPACE,
    Risk.SHARED_CONTEXT,
    Risk.WEAK_LOGGING,
)


class Accept(NamedTuple):
    risk: Risk
    reason: str
    span: Span

    def __str__(self) -> str:
        return f"accept {self.risk} {string_text(self.reason)}"


@dataclass(frozen=True, slots=True)
class Level:
    """A named posture.

    `accepts` include inherited ones. `span` is the name where it is declared.

    `written` is the posture with the rules that its mode makes moot, which an heir may put to use.
    """

    name: str
    parent: str | None
    posture: Posture
    accepts: Mapping[Risk, Accept]
    span: Span
    written: Posture = Posture()


@dataclass(frozen=True, slots=True)
class Agent:
    """An agent as the policy declares it.

    `held` is the `agent ID: LEVEL` form. `accepts` include its level's.
    """

    id: str
    level: Level
    held: bool
    posture: Posture
    accepts: Mapping[Risk, Accept]
    span: Span


class Ceiling(NamedTuple):
    """A level that no agent may exceed.

    With a `node`, it limits only the agents whose commands run there. `settings` are the `set`
    lines of its `--ceiling` file, which a policy may have too.
    """

    level: Level
    span: Span
    node: str | None = None
    settings: Settings = MappingProxyType({})


class Forbid(NamedTuple):
    risk: Risk
    span: Span


@dataclass(frozen=True, slots=True)
class CommandAssertion:
    """An `assert` about commands.

    `agent` is None for `*`. `runs`, `asks` and `refuses` are RUN, ASK and DENY.
    """

    agent: str | None
    never: bool
    verdict: Verdict
    commands: Rule
    span: Span

    @property
    def never_runs(self) -> bool:
        """Return whether this is a `never runs`, which covers every route to the commands."""
        return self.never and self.verdict is Verdict.RUN


@dataclass(frozen=True, slots=True)
class ToolAssertion:
    """An `assert` about tools.

    `tools` is one tool or a group's members, spelt as in `Tools`; `exec` and its kin count.

    The verb is `confirms`, or else `uses`.
    """

    agent: str | None
    never: bool
    tools: frozenset[str]
    span: Span
    confirms: bool = False


Assertion = CommandAssertion | ToolAssertion


@dataclass(frozen=True, slots=True)
class Policy:
    """A resolved policy.

    `name` is the root file's name without its folder.

    `sources` is keyed by `std.NAME` or by a POSIX path relative to the root file's folder, so it is
    the same from any working directory. `accepts` are those of the gateway-wide risks.
    `people` has the ids of each `people` declaration, by channel.
    """

    name: str
    deployment: Deployment
    agents: Mapping[str, Agent]
    levels: Mapping[str, Level]
    ceilings: tuple[Ceiling, ...]
    forbids: tuple[Forbid, ...]
    assertions: tuple[Assertion, ...]
    sources: Mapping[str, SourceText]
    accepts: Mapping[Risk, Accept] = field(default_factory=dict)
    command_sets: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)
    people: Mapping[str, Mapping[str, frozenset[str]]] = field(default_factory=dict)

    @property
    def needs_proof(self) -> bool:
        """Return whether a `forbid` or a `never runs` depends on what the listed programs do."""
        return any(forbid.risk in _ABOUT_PROGRAMS for forbid in self.forbids) or any(
            isinstance(one, CommandAssertion) and one.never_runs for one in self.assertions
        )
