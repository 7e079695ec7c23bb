"""The ways in which an agent can run a command that no rule of its own lists."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.model.agent.execution import Execution, HostKind
from clawc.model.agent.tools import ANY_EXTERNAL, tool_text
from clawc.model.risks.agent_risks import private_mounts, state_writing, unlisted_commands
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.risks.subject import Subject


def way_round(subject: Subject) -> Ground | None:
    """Return one way in which the agent may run any command with nobody's approval.

    `open-arguments` is none: to accept it is the author's word that the program runs nothing.
    """
    posture = subject.posture
    if posture.has_exec and posture.execution.host.or_sandbox:
        reason = "in the sandbox, a script or a shell gets past `ask` and `deny`"
        return Ground(reason, subject.place("on"))
    return next(_ways(subject), None)


def way_to_the_config(subject: Subject) -> Ground | None:
    """Return one way in which the agent may rewrite the config, and so any agent's limits."""
    host = subject.posture.execution.host.kind
    is_lifted = host is HostKind.SANDBOX and bool(subject.posture.elevated)
    if not (is_lifted or host is HostKind.GATEWAY):
        subject = replace(subject, posture=replace(subject.posture, execution=Execution()))
    return next(_ways(subject), None)


def _ways(subject: Subject) -> Iterator[Ground]:
    posture = subject.posture
    yield from unlisted_commands(subject)
    yield from Risk.COMMAND_RUNNER.detect(subject)
    yield from Risk.WRITABLE_PROGRAM.detect(subject)
    yield from state_writing(subject)
    yield from private_mounts(subject)
    for ground in Risk.CONTROL_PLANE.detect(subject):
        if ground.item == ANY_EXTERNAL:
            yield ground
        elif not posture.confirmations.covers(ground.item):
            yield replace(ground, reason=f"`{tool_text(ground.item)}` can start commands elsewhere")
