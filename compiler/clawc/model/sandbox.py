"""Which of an agent's sessions are sandboxed, and what they see of its workspace."""

from dataclasses import dataclass
from enum import StrEnum


class SandboxMode(StrEnum):
    ALL = "all"
    NON_MAIN = "non-main"
    OFF = "off"


class WorkspaceAccess(StrEnum):
    NONE = "none"
    READ_ONLY = "ro"
    READ_WRITE = "rw"


@dataclass(frozen=True, slots=True)
class Sandbox:
    """`workspace` is NONE when the mode is OFF."""

    mode: SandboxMode = SandboxMode.OFF
    workspace: WorkspaceAccess = WorkspaceAccess.NONE
