"""The tools that sandboxed sessions lack, where an agent's main session is not sandboxed."""

from dataclasses import replace

from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, PLUGIN_PREFIX
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import Setting
from clawc.model.keys.table import ROSTER
from clawc.openclaw.emit.tools import tool_lists
from clawc.openclaw.read.section import holder
from clawc.openclaw.read.tool_filter import passing
from clawc.openclaw.read.tools import sandbox_gate
from clawc.workflows.importer.original import Original


def with_sandbox_denials(meant: Deployment, original: Original) -> Deployment:
    """Return `meant` with a `set` that denies those sessions what they lacked.

    A build opens the sandbox's own gate to all of an agent's tools.
    """
    settings, target = dict(meant.settings), original.target
    for agent, posture in meant.agents.items():
        if posture.sandbox.mode is not SandboxMode.NON_MAIN:
            continue
        scope = original.scope(agent)
        gate = passing(scope.gateway.release, (sandbox_gate(scope),))
        lacked = tool_lists(posture, target).builtin - gate.builtin
        boxed_browser = scope.layers("sandbox.browser")
        if posture.browser.enabled and not any(
            holder(name, *boxed_browser).data.get(name) for name in ("enabled", "allowHostControl")
        ):
            lacked |= {"browser"}
        names = {target.tools[tool] for tool in lacked} | {
            "group:plugins" if entry == ANY_EXTERNAL else entry.removeprefix(PLUGIN_PREFIX)
            for entry in posture.tools.external
            if not gate.grants(entry)
        }
        written = holder("deny", *scope.layers("tools.sandbox.tools")).words("deny") or ()
        if added := sorted(names.difference(written)):
            path = (*ROSTER, agent, "tools", "sandbox", "tools", "deny")
            settings[path] = Setting([*written, *added])
    return replace(meant, settings=settings)
