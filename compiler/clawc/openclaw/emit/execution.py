"""An agent's commands in both layers: its `tools.exec` block, and each host's approvals."""

from collections.abc import Mapping
from dataclasses import replace

from clawc.model.agent.execution import ExecMode, Execution, Fallback, HostKind
from clawc.model.gateway.documents import JsonObject
from clawc.model.patterns.regex.budget import run_cache
from clawc.model.patterns.rule import Rule
from clawc.openclaw.emit.keys import OwnedKey, literal, owning
from clawc.releases.channels import KeyPath

_SECURITY_AND_ASK = {
    ExecMode.DENY: ("deny", "off"),
    ExecMode.ALWAYS_ASK: ("allowlist", "always"),
    ExecMode.ALLOWLIST: ("allowlist", "off"),
    ExecMode.ASK: ("allowlist", "on-miss"),
    ExecMode.AUTO: ("allowlist", "on-miss"),
    ExecMode.FULL: ("full", "off"),
}


def exec_keys(block: KeyPath) -> list[OwnedKey]:
    return owning(block, "mode security ask host node safeBins strictInlineEval notifyOnExit")


def exec_block(execution: Execution) -> JsonObject:
    block: JsonObject = {}
    if execution.mode is ExecMode.ALWAYS_ASK:  # the one mode that OpenClaw has no name for
        block["security"], block["ask"] = _security_and_ask(execution)
    else:
        block["mode"] = execution.mode.value
    block["host"] = "auto" if execution.host.or_sandbox else execution.host.kind.value
    if execution.host.node is not None:
        block["node"] = literal(execution.host.node)
    block["safeBins"] = sorted(execution.safe_bins)
    block["strictInlineEval"] = execution.inline_eval_asks
    return block


def approvals_document(entries: Mapping[str, JsonObject]) -> JsonObject:
    return {"version": 1, "defaults": _limits(Execution()), "agents": entries}


def gateway_entry(execution: Execution, *, elevated: bool) -> JsonObject:
    match execution.host.kind:
        case HostKind.GATEWAY:
            return host_entry(execution)
        case HostKind.SANDBOX if not elevated:
            # A sender's `/exec host=gateway` beats the pinned host. Only this stops it.
            return host_entry(Execution())
        case _:
            # The gateway's entry limits a node's commands too, and elevated ones run under it.
            return {**_limits(replace(execution, skill_programs=False)), "allowlist": []}


def host_entry(execution: Execution) -> JsonObject:
    """Return an agent's entry for the host that runs its commands."""
    allowlist = [allowlist_entry(rule) for rule in dict.fromkeys(execution.host_rules())]
    return {**_limits(execution), "allowlist": allowlist}


def _limits(execution: Execution) -> JsonObject:
    security, ask = _security_and_ask(execution)
    return {
        "security": security,
        "ask": ask,
        "askFallback": execution.fallback.value,
        "autoAllowSkills": execution.skill_programs,
    }


def _security_and_ask(execution: Execution) -> tuple[str, str]:
    if execution.mode is ExecMode.ALWAYS_ASK and execution.fallback is Fallback.FULL:
        return "full", "always"  # OpenClaw caps the fallback at `security`
    return _SECURITY_AND_ASK[execution.mode]


@run_cache
def allowlist_entry(rule: Rule) -> JsonObject:
    """Return a rule's entry, as one object for equal rules, which is then laid out once."""
    if rule.arguments is None:
        return {"pattern": rule.program}
    return {"pattern": rule.program, "argPattern": rule.arguments}
