"""Which agents a config lists, and which of them is the default."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from clawc.diagnostics.place import AGENT_PLACEHOLDER, Key
from clawc.model.gateway.documents import JsonObject
from clawc.openclaw.read.section import Section
from clawc.releases.release import ConfigDefaults

MAIN_AGENT = "main"
_VALID_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


class Roster(NamedTuple):
    """The agents of a config.

    `entry` is where an agent's settings stand, with AGENT_PLACEHOLDER for its id.
    """

    agents: Mapping[str, JsonObject]
    entry: Key
    default: str | None
    default_key: Key


def agent_id(written: str) -> str:
    """Return the valid agent id that OpenClaw makes of any text."""
    folded = written.strip().lower()
    if _VALID_ID.fullmatch(folded):
        return folded
    return re.sub(r"[^a-z0-9_-]+", "-", folded).strip("-")[:64] or MAIN_AGENT


def read_roster(config: Section, defaults: ConfigDefaults) -> Roster:
    section = config["agents"]
    as_list = "entries" not in section and ("list" in section or defaults.first_agent_is_default)
    entry = section.key(f"list[{AGENT_PLACEHOLDER}]" if as_list else f"entries.{AGENT_PLACEHOLDER}")
    if "list" in section and not as_list:
        config.findings.unknown(
            "the config has both `list` and `entries`", section.key("list"), inert=True
        )
    agents: dict[str, JsonObject] = {}
    for written, found in _entries(section, as_list):
        if agents.setdefault(agent_id(written), found.data) is not found.data:
            config.findings.unknown("an earlier agent has the same id", found.key())
    agents = agents or {MAIN_AGENT: {}}
    owner = section["defaults.systemAgent"]
    if section.data.get("ownership") == "explicit" and owner.text("agentId"):
        named = agent_id(owner.text("agentId"))
        if named in agents:
            return Roster(agents, entry, named, owner.key("agentId"))
    marked = next((agent for agent, data in agents.items() if data.get("default")), None)
    if marked:
        return Roster(
            agents, entry, marked, Key(entry.file, f"{entry.for_agent(marked).path}.default")
        )
    first = next(iter(agents)) if as_list or len(agents) == 1 else None
    return Roster(agents, entry, first, section.key())


def _entries(section: Section, as_list: bool) -> Iterator[tuple[str, Section]]:
    if as_list:
        return ((found.text("id"), found) for found in section.objects("list"))
    return section["entries"].children()
