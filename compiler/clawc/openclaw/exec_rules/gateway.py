"""The verdict on a line that would run on the gateway's own machine."""

import hashlib
from collections.abc import Iterator

from clawc.model.agent.execution import ExecMode, Fallback, Verdict
from clawc.openclaw.exec_rules.admission import Admission, Allowlist
from clawc.openclaw.exec_rules.binding import unbindable_prompt
from clawc.openclaw.exec_rules.judgement import Grounds, Judgement, Reason, settled
from clawc.openclaw.exec_rules.plan import Plan
from clawc.openclaw.exec_rules.prompting import (
    audit_reasons,
    inline_eval_reasons,
    mode_asks,
    mode_reasons,
    prompt,
    single_command,
)
from clawc.openclaw.exec_rules.shells import shell_call
from clawc.openclaw.exec_rules.wrappers import innermost, unwrap

_GLOB = Reason("the shell would expand an argument, so OpenClaw cannot run the line as checked")
_IN_SHELL = Reason("OpenClaw cannot be sure that `sh -c` will run the programs that it checked")
_HEREDOC = Reason("an argument that starts with `<<` needs approval")


def judge_on_gateway(text: str, plan: Plan, grounds: Grounds) -> Judgement:
    execution, behaviour = grounds.execution, grounds.behaviour
    mode = execution.mode
    grant = _standing_grant(text, grounds)
    admission = grant or Allowlist(grounds, execution.safe_bins).admit_line(plan)
    because = mode_reasons(grounds) + (() if mode is ExecMode.FULL else admission.because)
    checked = admission.admitted and not grant and mode is not ExecMode.FULL
    hitches = tuple(_hitches(plan, admission, grounds)) if checked else ()
    inline = tuple(inline_eval_reasons(plan, grounds))
    audit = tuple(audit_reasons(text, plan, grounds))
    because += (*hitches, *inline, *audit)
    if not (hitches or inline or audit or mode_asks(mode, admission)):
        runs = admission.admitted or mode is ExecMode.FULL
        return settled(Verdict.RUN if runs else Verdict.DENY, *because)
    never_asks = mode is ExecMode.ALLOWLIST and execution.fallback is Fallback.DENY
    if never_asks and behaviour.refuses_expansions and _GLOB in hitches:
        return settled(Verdict.DENY, *because)
    if behaviour.binds_prompts and (problem := unbindable_prompt(plan, grounds)):
        refusal = Reason(f"OpenClaw refuses the line instead of asking, because {problem}")
        return settled(Verdict.DENY, *because, refusal)
    if mode is ExecMode.AUTO and not audit and _reviewable(text, plan, grounds):
        return settled(Verdict.REVIEW, *because)
    # Only a deployment that asks about everything yet has no allowlist falls back to `full`.
    hindered = hitches and behaviour.binds_prompts
    unhindered = mode is ExecMode.ALWAYS_ASK and execution.fallback is Fallback.FULL
    needs_person = bool(inline or (hindered and not unhindered))
    return prompt(grounds, because, listed=admission.admitted, needs_person=needs_person)


def _standing_grant(text: str, grounds: Grounds) -> Admission | None:
    digest = hashlib.sha256(text.strip().encode()).hexdigest()[:16]
    for rule in grounds.execution.rules:
        if rule.program == f"=command:{digest}":
            return Admission(
                True, (Reason('an "Always allow" granted exactly this line', rule.place),)
            )
    return None


def _hitches(plan: Plan, admission: Admission, grounds: Grounds) -> Iterator[Reason]:
    """Yield what keeps OpenClaw from rewriting an admitted line to name the files it checked."""
    pins_builtins = grounds.behaviour.pins_builtins
    rewritten_in_shell = plan.in_shell and (pins_builtins or not admission.by_builtin)
    # In a shell, the first step that must be rewritten ends the attempt.
    if any(step.has_glob for step in (plan.steps[:1] if rewritten_in_shell else plan.steps)):
        yield _GLOB
    elif rewritten_in_shell:
        yield _IN_SHELL
    if any(word.startswith("<<") for step in plan.steps for word in step.argv):
        yield _HEREDOC


def _reviewable(text: str, plan: Plan, grounds: Grounds) -> bool:
    behaviour = grounds.behaviour
    if not behaviour.binds_prompts:
        return single_command(text, plan)
    calls = [shell_call(innermost(step.argv), behaviour) for step in plan.steps]
    if any(call and call.payload and call.reads_startup for call in calls):
        return False
    return (
        not any(unwrap(step.argv, behaviour).blocked for step in plan.steps) and not plan.in_shell
    )
