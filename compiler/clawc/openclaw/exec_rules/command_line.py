"""Judges one command line. The verdict is never tighter than OpenClaw's, or else is unknown."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.model.agent.execution import ExecMode, HostKind, Verdict
from clawc.model.patterns.printing import command_text
from clawc.openclaw.exec_rules.gateway import judge_on_gateway
from clawc.openclaw.exec_rules.judgement import Grounds, Judgement, Reason, settled
from clawc.openclaw.exec_rules.machine import SHELL_ONLY
from clawc.openclaw.exec_rules.node import judge_on_node
from clawc.openclaw.exec_rules.plan import Plan, plan_line
from clawc.openclaw.exec_rules.prompting import mode_reasons
from clawc.openclaw.exec_rules.wrappers import unwrap


def judge_line(text: str, grounds: Grounds) -> Judgement:
    execution = grounds.execution
    if execution.mode is ExecMode.DENY:
        return settled(Verdict.DENY, *mode_reasons(grounds))
    if execution.host.kind is HostKind.SANDBOX:
        inside = grounds.setting("on", "commands run in the sandbox, where no allowlist applies")
        return settled(Verdict.RUN, *mode_reasons(grounds), inside)
    text = text.encode(errors="replace").decode()
    judge = judge_on_gateway
    if execution.host.kind is HostKind.NODE:
        judge, text = judge_on_node, text.strip()
    plan = plan_line(text, grounds.behaviour)
    strict, lenient = (
        judge(text, plan, replace(grounds, benefit_of_doubt=benefit)) for benefit in (False, True)
    )
    return Judgement(
        strict.verdict if strict.verdict == lenient.verdict else None,
        strict.unanswered if strict.unanswered == lenient.unanswered else None,
        tuple(dict.fromkeys((*strict.because, *_missing_programs(plan, grounds)))),
    )


def _missing_programs(plan: Plan, grounds: Grounds) -> Iterator[Reason]:
    if grounds.execution.mode is ExecMode.FULL or plan.obstacle:
        return
    for step in plan.steps:
        typed = unwrap(step.argv, grounds.behaviour).argv[0]
        if typed not in SHELL_ONLY and not grounds.machine.locate(typed):
            yield Reason(
                f"`{command_text([typed])}` is not on this machine, so clawc used its name as typed"
            )
