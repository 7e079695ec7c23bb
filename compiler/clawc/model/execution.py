"""Which commands an agent may run, and where."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from clawc.model.rule import Rule


class Verdict(IntEnum):
    DENY = 0
    ASK = 1
    REVIEW = 2
    RUN = 3

    def __str__(self) -> str:
        return self.name.lower()


class ExecMode(StrEnum):
    DENY = "deny"
    ALWAYS_ASK = "always-ask"
    ALLOWLIST = "allowlist"
    ASK = "ask"
    AUTO = "auto"
    FULL = "full"


class Fallback(StrEnum):
    """What happens to a prompt that nobody answers."""

    DENY = "deny"
    ALLOWLIST = "allowlist"
    FULL = "full"


class HostKind(StrEnum):
    GATEWAY = "gateway"
    SANDBOX = "sandbox"
    NODE = "node"
    AUTO = "auto"  # the model picks; a policy cannot say this


@dataclass(frozen=True, slots=True)
class Host:
    """`node` is None on a NODE host when a config leaves the choice of node open."""

    kind: HostKind = HostKind.GATEWAY
    node: str | None = None


@dataclass(frozen=True, slots=True)
class Execution:
    mode: ExecMode = ExecMode.DENY
    rules: tuple[Rule, ...] = ()
    safe_bins: frozenset[str] = frozenset()
    fallback: Fallback = Fallback.DENY
    inline_eval_asks: bool = True
    host: Host = Host()
