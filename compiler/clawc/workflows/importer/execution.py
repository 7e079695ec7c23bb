"""An agent's commands, pinned to one host and within what a policy can say."""

from dataclasses import replace

from clawc.model.agent.execution import Execution, Fallback, Host, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.places import place_of
from clawc.openclaw.guard_plugin import PLUGIN_ID
from clawc.workflows.importer.language import agent_with
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks
from clawc.workflows.importer.rules import written_exceptions, written_rules


def written_execution(
    posture: Posture, nodes: frozenset[str], original: Original, remarks: Remarks
) -> Execution:
    """What the mode makes moot is at its default. `nodes` are those that the policy declares."""
    host = _host(posture, nodes, remarks) if posture.has_exec else None
    if host is None:
        return Execution()
    execution = replace(posture.execution, host=host, fallback=_fallback(posture, remarks))
    asking, denying = (
        written_exceptions(rules, original, remarks)
        for rules in (execution.ask_rules, execution.deny_rules)
    )
    if asking is None or denying is None:
        return Execution()
    execution = replace(execution, ask_rules=asking, deny_rules=denying)
    plugins = original.gateway.config["plugins"]
    if execution.runs_unprompted and PLUGIN_ID in map(str.lower, plugins.words("deny") or ()):
        remarks.tightened(
            "commands are denied: they need the guard, and the config denies it by name",
            plugins.key("deny"),
            f"take `{PLUGIN_ID}` out of this list, and import again",
        )
        return Execution()
    asks = execution.inline_eval_asks or not execution.runs_unprompted
    if not execution.rules_matter:
        return replace(execution, rules=(), safe_bins=frozenset(), inline_eval_asks=asks)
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
    """None when no host that a policy can name is known to be within this one."""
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
    if posture.sandbox.mode is SandboxMode.OFF:
        effect = "the model can send a command to any paired node"
        remarks.closed(
            effect,
            "write `on node NAME`: an agent has only one host, and this one now uses the gateway",
        )
    else:
        remarks.tightened(
            "sandboxed sessions run no commands: an agent has one host, and the main session's "
            "is the gateway",
            place,
            "for the reverse, write `exec full` and `on sandbox`, and take `exec` and `process` "
            "out of the `set` for `tools.sandbox.tools.deny`",
        )
    return Host()


def _fallback(posture: Posture, remarks: Remarks) -> Fallback:
    fallback = posture.execution.fallback if posture.can_prompt else Fallback.DENY
    if fallback is not Fallback.FULL:
        return fallback
    remarks.tightened(
        "the fallback `full` became `allowlist`, since OpenClaw treats it that way when there is "
        "an allowlist",
        place_of(posture.places, "fallback"),
    )
    return Fallback.ALLOWLIST
