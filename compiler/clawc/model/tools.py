"""The tools that an agent is offered, beyond those that `exec`, `browser` and `delegate` bring."""

from dataclasses import dataclass

ANY_EXTERNAL = "*"
PLUGIN_PREFIX = "plugin:"


@dataclass(frozen=True, slots=True)
class Tools:
    """`builtin` holds OpenClaw's own tools one by one, under their names on the newest line.

    `external` holds MCP tools (`server__tool`, `server__*`), whole plugins (`plugin:NAME`) or
    ANY_EXTERNAL, and `excluded` takes such entries back out of a wider one. All are lower case.
    """

    builtin: frozenset[str] = frozenset({"session_status"})
    external: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
