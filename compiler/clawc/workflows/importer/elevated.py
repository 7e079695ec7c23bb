"""Elevated access: the senders who have it, lifting no more than they did."""

from dataclasses import replace

from clawc.model.agent.elevated import EVERYONE, Elevated
from clawc.model.agent.execution import ExecMode, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.places import place_of
from clawc.model.wording import id_text, name_text
from clawc.openclaw.read.execution import read_config_policy
from clawc.openclaw.read.scope import Scope
from clawc.workflows.importer.language import agent_with
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks


def without_wider_lift(
    posture: Posture, scope: Scope, on_gateway: ExecMode, remarks: Remarks
) -> Posture:
    """Drop the elevated access of an agent `on sandbox` if the policy would make it wider.

    Such an agent has `exec full`, so its elevated commands would be unlimited too.
    """
    execution = posture.execution
    if not (posture.elevated and posture.has_exec and execution.host.kind is HostKind.SANDBOX):
        return posture
    config = read_config_policy(scope, posture.sandbox.mode, elevated=True)
    is_unlimited = config.security.value == "full" and config.ask.value != "always"
    if is_unlimited and on_gateway is ExecMode.FULL:
        return posture
    why = "the gateway refuses or limits elevated commands, and `on sandbox` would not"
    remarks.left_out("elevated access", why, place_of(posture.places, "elevated"))
    return replace(posture, elevated=Elevated())


def written_elevated(posture: Posture, original: Original, remarks: Remarks) -> Elevated:
    channels = sorted({channel for channel, _ in posture.elevated.senders})
    return Elevated(
        frozenset(
            (channel, sender)
            for channel in channels
            for sender in _senders(channel, posture, original, remarks)
        )
    )


def _senders(
    channel: str, posture: Posture, original: Original, remarks: Remarks
) -> frozenset[str]:
    senders = {sender for name, sender in posture.elevated.senders if name == channel}
    is_open = EVERYONE in senders
    return original.sayable(
        [EVERYONE] if is_open else senders,
        "elevated sender",
        lambda ids: agent_with(f"elevated from {name_text(channel)} {ids}"),
        place_of(posture.places, "elevated"),
        remarks,
        str if is_open else id_text,
    )
