"""The ways in which an agent can run a command that no rule of its own lists."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.model.agent.execution import ExecMode, Verdict
from clawc.model.agent.tools import ANY_EXTERNAL, tool_text
from clawc.model.risks.agent_risks import state_writing
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.risks.subject import Subject


def way_round(subject: Subject) -> Ground | None:
    """Return one way in which the agent may run any command with nobody's approval.

    `open-arguments` is none: to accept it is the author's word that the program runs nothing.
    """
    return next(_ways(subject), None)


def _ways(subject: Subject) -> Iterator[Ground]:
    posture, execution = subject.posture, subject.posture.execution
    if execution.verdicts(listed=False).unanswered >= Verdict.REVIEW:
        by_mode = execution.mode in (ExecMode.FULL, ExecMode.AUTO)
        keyword, value = ("exec", execution.mode) if by_mode else ("fallback", execution.fallback)
        reason = f"under `{keyword} {value}`, a script or a shell gets past `ask` and `deny`"
        yield Ground(reason, subject.place(keyword))
    if posture.has_exec and execution.host.or_sandbox:
        reason = "in the sandbox, a script or a shell gets past `ask` and `deny`"
        yield Ground(reason, subject.place("on"))
    yield from Risk.COMMAND_RUNNER.detect(subject)
    yield from Risk.WRITABLE_PROGRAM.detect(subject)
    yield from state_writing(subject)
    for ground in Risk.CONTROL_PLANE.detect(subject):
        if ground.item == ANY_EXTERNAL:
            yield ground
        elif not posture.confirmations.covers(ground.item):
            yield replace(ground, reason=f"`{tool_text(ground.item)}` can start commands elsewhere")
