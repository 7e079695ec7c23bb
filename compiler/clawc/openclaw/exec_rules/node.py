"""The verdict on a line that would run on a paired node."""

from clawc.model.agent.execution import ExecMode, Verdict
from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.openclaw.exec_rules.admission import Admission, Allowlist
from clawc.openclaw.exec_rules.binding import unbindable_payload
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
from clawc.openclaw.exec_rules.safe_bins import DEFAULT_SAFE_BINS
from clawc.openclaw.exec_rules.wrappers import unwrap

_CLOSED_NODE = Reason('the node must also have `tools.exec.mode: "full"` in its own config')


def judge_on_node(text: str, plan: Plan, grounds: Grounds) -> Judgement:
    mode = grounds.execution.mode
    because: tuple[Reason, ...] = (
        *mode_reasons(grounds),
        grounds.setting("on", "commands run on a node"),
    )
    if mode is ExecMode.FULL and grounds.behaviour.nodes_start_closed:
        because += (_CLOSED_NODE,)
    if mode is ExecMode.FULL and not grounds.execution.inline_eval_asks:
        return settled(Verdict.RUN, *because)
    # The gateway looks first, with no PATH and no safe bins. The node then uses its own.
    at_gateway = _admit(plan, Allowlist(grounds, frozenset(), searches_path=False))
    at_node = at_gateway
    if not grounds.behaviour.gateway_vets_nodes:
        at_node = _admit(plan, Allowlist(grounds, DEFAULT_SAFE_BINS))
        if grounds.node_decides and at_node.admitted and mode is not ExecMode.ALWAYS_ASK:
            return settled(Verdict.RUN, *because, *at_node.because)
    if problem := unbindable_payload(text, grounds):
        refusal = Reason(f"a node refuses the line, because {problem}")
        strict = grounds.setting("inline-eval", "`inline-eval ask` makes the node check each line")
        return settled(Verdict.DENY, *because, *[strict] * (mode is ExecMode.FULL), refusal)
    inline = tuple(inline_eval_reasons(plan, grounds))
    audit = tuple(audit_reasons(text, plan, grounds))
    if not (inline or audit or mode_asks(mode, at_gateway)):
        if mode is ExecMode.FULL:
            return settled(Verdict.RUN, *because)
        return settled(
            Verdict.RUN if at_node.admitted else Verdict.DENY, *because, *at_node.because
        )
    because += (*(() if mode is ExecMode.FULL else at_gateway.because), *inline, *audit)
    if mode is ExecMode.AUTO and not audit and _reviewable(text, plan, grounds):
        return settled(Verdict.REVIEW, *because)
    return prompt(grounds, because, listed=at_node.admitted, needs_person=bool(inline))


def _admit(plan: Plan, allowlist: Allowlist) -> Admission:
    grounds, admission = allowlist.grounds, allowlist.admit_line(plan)
    if admission.admitted:
        return admission
    if grounds.skill_programs and allowlist.searches_path:
        return Admission(grounds.benefit_of_doubt, (*admission.because, grounds.skill_programs))
    for rule in grounds.execution.rules:
        if read_program(rule.program).kind in (ProgramKind.GRANT, ProgramKind.WINDOWS):
            doubt = Reason("clawc cannot tell which lines this entry allows on a node", rule.place)
            return Admission(grounds.benefit_of_doubt, (*admission.because, doubt))
    return admission


def _reviewable(text: str, plan: Plan, grounds: Grounds) -> bool:
    if not single_command(text, plan):
        return False
    step = plan.steps[0]
    inner = unwrap(step.argv, grounds.behaviour)
    plain = not (inner.wrappers or inner.blocked or step.has_glob or step.sets_variables)
    pinned = plain and step.argv[0].startswith("/")
    return pinned or not grounds.behaviour.gateway_vets_nodes
