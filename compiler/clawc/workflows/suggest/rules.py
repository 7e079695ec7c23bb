"""Proposes `allow` rules for the commands that a person approved more than once."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from clawc.model.agent.execution import ExecMode, HostKind, Verdict
from clawc.model.agent.posture import Posture
from clawc.model.patterns.credentials import has_doubtful_word
from clawc.model.patterns.matching import arguments_match
from clawc.model.patterns.printing import command_text, pattern_text, rule_text
from clawc.model.patterns.public_words import with_public_words
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy
from clawc.model.wording import name_text
from clawc.openclaw.exec_rules.machine import Argv
from clawc.openclaw.guard_rules.plain_line import NotPlainError, plain_commands
from clawc.workflows.formats.results import counted
from clawc.workflows.replay.judge import EXEC, Judge
from clawc.workflows.replay.record import Record
from clawc.workflows.suggest import editing
from clawc.workflows.suggest.draft import Draft, unfit
from clawc.workflows.suggest.evidence import Evidence, Line
from clawc.workflows.suggest.patterns import FEWEST_APPROVALS, candidates

_MOST_TRIED = 100  # each takes a whole `check`
_WHOLE_PATH = re.compile(r"(?:/(?!\.\.?(?:/|$))[\w.+@-]+)+")


class RuleProposer:
    def __init__(self, agent: str, draft: Draft, evidence: Evidence, record: Record) -> None:
        self._agent, self._draft, self._evidence, self._record = agent, draft, evidence, record
        self._times = evidence.approved[agent]
        self._before = draft.policy.agents[agent].posture.execution
        self._step_up = _next_level(draft.policy, agent)

    def propose(self) -> None:
        draft, lines = self._draft, self._asking_lines()
        start = draft.text, draft.checked
        rules = self._sound_rules(lines)
        saved = self._prompts_saved(rules, lines)
        if idle := [rule for rule in rules if not saved[rule]]:
            draft.text, draft.checked = start
            for rule in idle:
                self._leave_out(f"allow {rule_text(rule)}", "those commands would still ask")
            rules = [rule for rule in rules if saved[rule] and not self._attempt(rule)]
        if rules and self._before.mode is ExecMode.ALWAYS_ASK:
            draft.proposed.append(f"{self._agent}: listed commands now run, and others still ask")
        for rule in rules:
            saves = f"would have saved {counted(saved[rule], 'prompt')}"
            draft.proposed.append(f"{self._agent}: allow {rule_text(rule)}: {saves}")

    def _asking_lines(self) -> dict[Line, list[Argv]]:
        """Return the commands of each approved line that still asks, and that rules can list."""
        lines = {}
        reasons: Counter[str] = Counter()
        for line, times in self._times.items():
            if self._verdict(self._evidence.judge, line) is not Verdict.ASK:
                continue
            found = unfit(line.text, self._record.secrets) or self._listable(line)
            if isinstance(found, list):
                lines[line] = found
            elif times >= FEWEST_APPROVALS:
                reasons[found] += 1
        for reason, count in reasons.items():
            self._leave_out(counted(count, "approved line"), reason)
        return lines

    def _listable(self, line: Line) -> list[Argv] | str:
        """Return the line's commands, each with its program's real path, or why there are none."""
        try:
            plain_commands(line.text)
        except NotPlainError:
            return "it uses shell syntax that no rule can match"
        workdir = json.loads(line.options or "{}").get("workdir")
        is_elsewhere = self._before.host.kind is HostKind.NODE
        commands = [
            (one.name if is_elsewhere else one.path or "", *one.arguments)
            for one in self._evidence.judge.commands(self._agent, line.text, workdir)
        ]
        if not all(_WHOLE_PATH.fullmatch(argv[0]) for argv in commands):
            return "clawc cannot find its program's real path"
        reasons = (unfit(command_text(argv), self._record.secrets) for argv in commands)
        return next(filter(None, reasons), commands)

    def _sound_rules(self, lines: Mapping[Line, list[Argv]]) -> list[Rule]:
        """Add to the draft each rule that is needed, was never denied, and passes `check`."""
        approvals: Counter[Argv] = Counter()
        for line, commands in lines.items():
            approvals.update(dict.fromkeys(commands, self._times[line]))
        unlisted = {
            argv: times
            for argv, times in approvals.items()
            if not any(_lists(rule, argv) for rule in self._before.rules)
        }
        rules: list[Rule] = []
        found = candidates(unlisted)
        for rule in found[:_MOST_TRIED]:
            if not any(_lists(rule, argv) for argv in unlisted):
                continue
            if has_doubtful_word(rule) and rule.pattern:
                shown = pattern_text(with_public_words(rule.pattern))
                self._leave_out(f"allow {shown}", "an argument could be a password")
                continue
            is_denied = self._evidence.matches_a_denial(rule)
            if reason := "a person denied such a command" if is_denied else self._attempt(rule):
                self._leave_out(f"allow {rule_text(rule)}", reason)
            else:
                rules.append(rule)
                unlisted = {argv: n for argv, n in unlisted.items() if not _lists(rule, argv)}
        if more := found[_MOST_TRIED:]:
            self._leave_out(
                counted(len(more), "rarer rule"), "this run reached its limit on new rules"
            )
        return rules

    def _attempt(self, rule: Rule) -> str:
        if not editing.declares(self._draft.text, self._agent):
            return "another file declares the agent"
        now = self._draft.policy.agents[self._agent].posture
        return self._draft.attempt(partial(self._with_rule, rule), partial(self._excess, now, rule))

    def _with_rule(self, rule: Rule, text: str) -> str:
        agent, level = self._agent, None
        if self._draft.policy.agents[agent].posture.execution.mode is ExecMode.ALWAYS_ASK:
            if own := editing.own_settings(agent, EXEC, text):
                text = editing.replaced(own[0].span, "exec ask")
            elif self._step_up:
                level = name_text(self._step_up)
            else:
                text = editing.add_to_agent(agent, "exec ask", text)
        text = editing.extend(agent, level, text)
        return editing.add_to_agent(agent, f"allow {rule_text(rule)}", text)

    def _excess(self, old: Posture, rule: Rule, edited: Policy) -> str:
        """Return an objection if the edit grants anything but the rule."""
        new = edited.agents[self._agent].posture.execution
        is_alone = {*new.rules} <= {*old.execution.rules, rule}
        if is_alone and new.safe_bins == old.execution.safe_bins:
            return self._draft.stretched_accept(edited)
        return (
            "`exec ask` would also activate `allow` or `safe-bins` lines that have no effect today"
        )

    def _prompts_saved(self, rules: list[Rule], lines: Mapping[Line, list[Argv]]) -> Counter[Rule]:
        judge = Judge(self._draft.policy.deployment, self._record.machine_of)
        saved: Counter[Rule] = Counter()
        for line, commands in lines.items():
            used = [rule for rule in rules if any(_lists(rule, argv) for argv in commands)]
            if used and self._verdict(judge, line) is Verdict.RUN:
                saved.update(dict.fromkeys(used, self._times[line]))
        return saved

    def _verdict(self, judge: Judge, line: Line) -> Verdict | None:
        arguments = {**json.loads(line.options or "{}"), "command": line.text}
        return judge.verdict(self._agent, EXEC, arguments)

    def _leave_out(self, what: str, reason: str) -> None:
        self._draft.left_out.append(f"{self._agent}: {what}: {reason}")


def _lists(rule: Rule, argv: Argv) -> bool:
    is_program = rule.program == argv[0]
    return is_program and (not rule.arguments or bool(arguments_match(rule.arguments, argv[1:])))


def _next_level(policy: Policy, agent: str) -> str | None:
    """Return a level that only adds `exec ask` to the agent's, such as `operator`."""
    own = policy.agents[agent].level
    asking = replace(own.written, execution=replace(own.written.execution, mode=ExecMode.ASK))
    for level in policy.levels.values():
        if (level.parent, level.written, level.accepts) == (own.name, asking, own.accepts):
            return level.name
    return None
