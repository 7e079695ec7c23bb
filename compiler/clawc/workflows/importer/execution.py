"""An agent's commands, pinned to one host and within what a policy can say."""

from dataclasses import replace

from clawc.model.agent.execution import BY_SESSION, Execution, Fallback, Host, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.places import place_of
from clawc.openclaw.guard_plugin import PLUGIN_ID
from clawc.workflows.importer.language import agent_with
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks
from clawc.workflows.importer.rules import written_exceptions, written_rules


def written_execution(
    posture: Posture, nodes: frozenset[str], original: Original, remarks: Remarks
) -> Execution:
    """Return the exec settings to write, with defaults for what the mode makes moot.

    `nodes` are those that the policy declares.
    """
    host = _host(posture, nodes, remarks) if posture.has_exec else None
    if host is None:
        return Execution()
    fallback = posture.execution.fallback if posture.can_prompt else Fallback.DENY
    execution = replace(posture.execution, host=host, fallback=fallback)
    asking, denying = (
        written_exceptions(rules, original, remarks)
        for rules in (execution.ask_rules, execution.deny_rules)
    )
    if asking is None or denying is None:
        return Execution()
    execution = replace(execution, ask_rules=asking, deny_rules=denying)
    plugins = original.gateway.config["plugins"]
    needs_guard = execution.runs_unprompted or host.or_sandbox
    if needs_guard and PLUGIN_ID in map(str.lower, plugins.words("deny") or ()):
        remarks.tightened(
            "commands are denied: they need the guard, and the config denies it by name",
            plugins.key("deny"),
            f"take `{PLUGIN_ID}` out of this list, and import again",
        )
        return Execution()
    asks = execution.inline_eval_asks or not execution.runs_unprompted
    if not execution.rules_matter:
        unlisted = replace(execution, rules=(), safe_bins=frozenset(), skill_programs=False)
        return replace(unlisted, inline_eval_asks=asks)
    on_node = host.kind is HostKind.NODE
    safe_bins = original.sayable(
        execution.safe_bins,
        "safe bin",
        lambda names: agent_with(f"exec allowlist\nsafe-bins {names}"),
        place_of(posture.places, "safe-bins"),
        remarks,
    )
    rules = written_rules(execution.rules, original, remarks, on_node=on_node)
    return replace(execution, rules=rules, safe_bins=safe_bins, inline_eval_asks=asks)


def _host(posture: Posture, nodes: frozenset[str], remarks: Remarks) -> Host | None:
    """Return the host to write, or None if no host that a policy can name is within this one."""
    host, place = posture.execution.host, place_of(posture.places, "on")
    if host.kind is HostKind.NODE:
        name = host.node or (min(nodes) if len(nodes) == 1 else None)
        if name in nodes:
            return Host(HostKind.NODE, name)
        remarks.tightened(
            f"commands are denied: they run on {host}, which this policy does not declare",
            place,
            "name the node in `tools.exec.node`, and import again with --node NAME[=FILE]",
        )
        return None
    if host.kind is not HostKind.AUTO:
        return host
    effect = "the model can send a command to any paired node"
    remarks.closed(effect, "write `on node NAME`, which sends all of an agent's commands there")
    return BY_SESSION if host.or_sandbox else Host()
