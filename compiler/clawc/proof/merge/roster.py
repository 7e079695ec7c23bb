"""A config's agents by id, whichever of the two shapes holds them."""

from collections.abc import Iterator

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.openclaw.read.roster import agent_id
from clawc.proof.merge.blocks import ShapeError, block_at, list_at
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release

ENTRIES = ("agents", "entries")
LIST = ("agents", "list")


def roster_path(release: Release) -> KeyPath:
    return ENTRIES if release.shape.keyed_agents else LIST


def agents_of(config: JsonObject) -> dict[str, JsonObject]:
    """Return the config's agents by id, each without its `id` key."""
    agents: dict[str, JsonObject] = {}
    for path, written, entry in _entries(config):
        if agent_id(written) in agents:
            raise ShapeError(path, "an id that no other agent has")
        agents[agent_id(written)] = {name: entry[name] for name in entry if name != "id"}
    return agents


def with_agents(config: JsonObject, agents: dict[str, JsonObject], path: KeyPath) -> JsonObject:
    """Return a shallow copy of the config whose only roster is `agents`, as an object at `path`."""
    section = dict(block_at({"agents": config.get("agents")}, ("agents",)))
    section.pop(LIST[-1] if path == ENTRIES else ENTRIES[-1], None)
    return {**config, "agents": {**section, path[-1]: agents}}


def as_list(agents: dict[str, JsonObject]) -> list[JsonObject]:
    return [{"id": agent, **entry} for agent, entry in agents.items()]


def _entries(config: JsonObject) -> Iterator[tuple[KeyPath, str, JsonObject]]:
    for index, entry in enumerate(list_at(config, LIST)):
        path = ("agents", f"list[{index}]")
        if not isinstance(entry, dict) or not isinstance(entry.get("id"), str):
            raise ShapeError(path, "an object with an `id`")
        yield path, entry["id"], entry
    if value_at(config, ENTRIES) is not None:
        for written in list(block_at(config, ENTRIES)):
            yield (*ENTRIES, written), written, block_at(config, (*ENTRIES, written))
