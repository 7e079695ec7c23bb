"""What an import had to tighten or could not say, each thing once for all its agents."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.diagnostics.place import AGENT_PLACEHOLDER, Key, Place
from clawc.model.wording import first_few

CLOSED = "closed"


@dataclass(slots=True)
class Remarks:
    _agents: dict[Diagnostic, dict[str, None]] = field(default_factory=dict)

    def closed(self, effect: str, keep: str = "") -> None:
        """Name a default of OpenClaw's that the policy ends. `keep` says how to keep it."""
        hint = f"to keep it, {keep}" if keep else "no policy can keep it"
        message = f"`apply` will turn off this default: {effect}"
        self.add(Diagnostic("closed", message, None, hint, severity=Severity.NOTE))

    def tightened(self, message: str, place: Place | None, hint: str = "") -> None:
        self.add(Diagnostic("tightened", message, place, hint, severity=Severity.NOTE))

    def left_out(self, what: str, why: str, place: Place | None, hint: str = "") -> None:
        message = f"left out {what}: {why}"
        self.add(Diagnostic("left-out", message, place, hint, severity=Severity.NOTE))

    def caution(self, message: str, place: Place | None, hint: str = "") -> None:
        """Warn of something that the comparison with the source does not cover."""
        self.add(Diagnostic("review", message, place, hint, severity=Severity.WARNING))

    def add(self, remark: Diagnostic, *agents: str) -> None:
        self._agents.setdefault(remark, {}).update(dict.fromkeys(agents))

    def adopt(self, shared: "Remarks", agent: str) -> None:
        """Take over, for one agent, what was said of settings that several may have."""
        for remark in shared._agents:
            self.add(remark, agent)

    def listed(self) -> list[Diagnostic]:
        return [_naming(remark, list(agents)) for remark, agents in self._agents.items()]


def quoted(names: Iterable[str]) -> str:
    return first_few([f"`{name}`" for name in sorted(names)])


def _naming(remark: Diagnostic, agents: list[str]) -> Diagnostic:
    if not agents or remark.code == CLOSED:
        return remark
    place = remark.place
    if isinstance(place, Key) and AGENT_PLACEHOLDER in place.path:
        place = place.for_agent(min(agents))
    return replace(remark, message=f"for {quoted(agents)}, {remark.message}", place=place)
