"""A CUE model that exports the same two documents as the fleet policy builds.

Its four levels are copied from a small build, so CUE neither lowers patterns nor checks itself.
"""

import json
from pathlib import Path

from benchmarks.policies import FLEET_LEVELS, agent_name

_EXPANSION = """
config: agents: entries: {for name, level in _agents {(name): _levels[level].entry}}
approvals: agents: {for name, level in _agents {(name): _levels[level].approvals}}
"""


def cue_model(small_build: Path, agents: int) -> str:
    """`small_build` is the `--json` build of a fleet with an agent on each level."""
    documents = built_documents(small_build)
    entries = documents["config"]["agents"].pop("entries")
    approvals = documents["approvals"].pop("agents")
    levels = {
        f"level{each}": {"entry": entries[name], "approvals": approvals[name]}
        for each in range(FLEET_LEVELS)
        for name in [agent_name(each)]
    }
    roster = {agent_name(each): f"level{each % FLEET_LEVELS}" for each in range(agents)}
    fields = {**documents, "_levels": levels, "_agents": roster}
    written = (f"{name}: {json.dumps(value, indent=1)}\n" for name, value in fields.items())
    return "".join(written) + _EXPANSION


def built_documents(build: Path) -> dict:
    files = {"config": "openclaw.json", "approvals": "approvals/gateway.json"}
    return {name: json.loads((build / file).read_bytes()) for name, file in files.items()}
