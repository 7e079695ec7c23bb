"""How far an agent's file tools reach."""

from enum import StrEnum


class FileScope(StrEnum):
    WORKSPACE = "workspace"
    ANYWHERE = "anywhere"
