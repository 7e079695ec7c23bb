"""Elevated access: named senders on one channel, lifting no more than they did."""

from dataclasses import replace

from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import ExecMode, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.places import place_of
from clawc.model.wording import id_text, name_text
from clawc.openclaw.read.execution import read_config_policy
from clawc.openclaw.read.scope import Scope
from clawc.workflows.importer.language import agent_with
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted


def without_wider_lift(
    posture: Posture, scope: Scope, on_gateway: ExecMode, remarks: Remarks
) -> Posture:
    """Drop a sandboxed agent's elevated access if the policy would make it wider.

    A policy's sandbox is `exec full`, so its elevated commands would be unlimited too.
    """
    execution = posture.execution
    if not (posture.elevated and posture.has_exec and execution.host.kind is HostKind.SANDBOX):
        return posture
    config = read_config_policy(scope, posture.sandbox.mode)
    is_unlimited = config.security.value == "full" and config.ask.value != "always"
    if is_unlimited and on_gateway is ExecMode.FULL:
        return posture
    why = "elevated commands had their own limits on the gateway, which a policy cannot express"
    remarks.left_out("elevated access", why, place_of(posture.places, "elevated"))
    return replace(posture, elevated=Elevated())


def written_elevated(posture: Posture, original: Original, remarks: Remarks) -> Elevated:
    place = place_of(posture.places, "elevated")
    by_channel = {
        channel: _senders(channel, posture, original, remarks)
        for channel in sorted({channel for channel, _ in posture.elevated.senders})
    }
    by_channel = {channel: senders for channel, senders in by_channel.items() if senders}
    if not by_channel:
        return Elevated()
    kept = max(by_channel, key=lambda channel: len(by_channel[channel]))
    if others := by_channel.keys() - {kept}:
        why = "a policy gives an agent elevated access from only one channel"
        remarks.left_out(f"elevated access from {quoted(others)}", why, place)
    return Elevated(frozenset((kept, sender) for sender in by_channel[kept]))


def _senders(
    channel: str, posture: Posture, original: Original, remarks: Remarks
) -> frozenset[str]:
    return original.sayable(
        (sender for name, sender in posture.elevated.senders if name == channel),
        "elevated sender",
        lambda ids: agent_with(f"elevated from {name_text(channel)} {ids}"),
        place_of(posture.places, "elevated"),
        remarks,
        id_text,
    )
