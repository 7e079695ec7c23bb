"""What OpenClaw 2026.8 makes of a config, and where it finds skills."""

from dataclasses import replace

from clawc.releases.line_2026_9 import RELEASE as LATER
from clawc.releases.tool_table import names

LATER_TOOLS = names("ls plugins theme")
_NEXT = LATER.as_of("2026.9.1").defaults

DEFAULTS = replace(
    _NEXT,
    profiles={name: tools - LATER_TOOLS for name, tools in _NEXT.profiles.items()},
    ungrouped=frozenset(),
    sandbox_allows=_NEXT.sandbox_allows - LATER_TOOLS,
)
DEFAULTS_BEFORE = {
    "2026.8.2": replace(DEFAULTS, session_visibility="tree", line_rooms_inherit=False)
}

_SHIPPED = LATER.skills.shipped - names("control-ui crabbox-apps visualize")
SKILLS = replace(LATER.skills, shipped=_SHIPPED | names("session-logs video-frames"))
