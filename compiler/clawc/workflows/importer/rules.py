"""Allowlist entries as a policy writes them: plain patterns where a regex has one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clawc.model.patterns.credentials import has_doubtful_word, holds_secret, shown_rule
from clawc.model.patterns.lifting import lift
from clawc.model.patterns.matching import is_hashed
from clawc.model.patterns.printing import rule_text
from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.model.patterns.rule import Rule
from clawc.openclaw.exec_rules.rule_wording import with_pattern
from clawc.workflows.formats.results import counted
from clawc.workflows.importer.language import agent_with, objection, objections
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks, quoted


class _Unfit(NamedTuple):
    what: str
    why: str
    hint: str = ""


_SECRET = _Unfit(
    "rule",
    "it may hold a secret",
    "write the rule with `<word>` in that place, or move the command into a script",
)
_HASHED = _Unfit(
    '"Always allow" grant',
    "only a hash of the command is stored",
    "if the command is still needed, write an `allow` line for it",
)
_WINDOWS = _Unfit("rule", "a policy has no Windows paths")
_COMMAND_LINE = _Unfit(
    "rule",
    "OpenClaw reads a `pattern` as a program's name, so one with arguments matches nothing",
    "to make it run, write an `allow` line, as in `allow /usr/bin/git status`",
)


def written_rules(
    rules: Sequence[Rule], original: Original, remarks: Remarks, *, on_node: bool
) -> tuple[Rule, ...]:
    """Return the rules that a policy can have, each once, and note the others."""
    spelt: dict[str, Rule] = {}
    refused: dict[_Unfit, list[Rule]] = {}
    for rule in rules:
        if unfit := _unfit(rule):
            refused.setdefault(unfit, []).append(rule)
        elif not left_out_in_doubt(rule, "the rule", original, remarks):
            written = _plainest(rule)
            spelt.setdefault(rule_text(written), written)

    def policy_with(texts: Sequence[str]) -> str:
        head = ["exec allowlist", *["on node n"] * on_node]
        return agent_with("\n".join([*head, *(f"allow {text}" for text in texts)]))

    for text, why in objections(list(spelt), policy_with, original.target.name):
        rule = spelt.pop(text)
        unfit = _COMMAND_LINE if " " in rule.program else _Unfit("rule", why)
        refused.setdefault(unfit, []).append(rule)
    for unfit, alike in refused.items():
        _note_refused(unfit, alike, remarks)
    _note_inexact(list(spelt.values()), remarks)
    return tuple(spelt.values())


def written_exceptions(
    rules: Sequence[Rule], original: Original, remarks: Remarks
) -> tuple[Rule, ...] | None:
    """Return `ask` or `deny` rules that match no less. None means that commands must be denied."""
    spelt: dict[str, Rule] = {}
    for rule in rules:
        written = with_pattern(rule)
        if holds_secret(rule):
            message = (
                "an `ask` or `deny` rule may hold a secret, so it now covers every use of its "
                "program"
            )
            remarks.tightened(message, rule.place)
            written = Rule(rule.program, None, place=rule.place, secrets=rule.secrets)
        text = rule_text(written)
        if _unfit(written) or objection(agent_with(f"deny {text}"), original.target.name):
            message = (
                "commands are denied: a policy cannot express one of their `ask` or `deny` rules"
            )
            remarks.tightened(message, rule.place)
            return None
        spelt.setdefault(text, written)
    return tuple(spelt.values())


def left_out_in_doubt(rule: Rule, what: str, original: Original, remarks: Remarks) -> bool:
    """Return whether a rule is left out for a word that could be a password, and note it if so."""
    if original.keep_arguments or not has_doubtful_word(rule):
        return False
    hint = "read it there; if none is a secret, import again with --keep-arguments"
    why = "an argument could be a password"
    remarks.left_out(f"{what} `{shown_rule(rule)}`", why, rule.place, hint)
    return True


def _plainest(rule: Rule) -> Rule:
    """Return the rule with a pattern in place of its regex, if one matches no more."""
    lifted = lift(rule)
    return replace(rule, pattern=lifted.pattern) if lifted else rule


def _unfit(rule: Rule) -> _Unfit | None:
    kind = read_program(rule.program).kind
    if kind is ProgramKind.GRANT:
        return _HASHED
    if holds_secret(rule):
        return _SECRET
    if is_hashed(rule):
        return _HASHED
    return _WINDOWS if kind is ProgramKind.WINDOWS else None


def _note_refused(unfit: _Unfit, rules: list[Rule], remarks: Remarks) -> None:
    """Note rules that were left out. One that may hold a secret is named only by its place."""
    if unfit is _SECRET:
        for rule in rules:
            remarks.left_out("a rule", unfit.why, rule.place, unfit.hint)
        return
    # What follows the first word may be anything that was typed.
    programs = {
        first
        for rule in rules
        if read_program(rule.program).kind is not ProgramKind.GRANT
        for first in rule.program.split()[:1]
    }
    # A click also stores a mark of its whole line.
    number = sum(not rule.program.startswith("=node-command:") for rule in rules) or len(rules)
    what = counted(number, unfit.what) + (f" for {quoted(programs)}" if programs else "")
    remarks.left_out(what, unfit.why, rules[0].place, unfit.hint)


def _note_inexact(rules: Sequence[Rule], remarks: Remarks) -> None:
    inexact = [rule for rule in rules if (lifted := lift(rule)) and not lifted.exact]
    if inexact:
        programs = quoted({rule.program for rule in inexact})
        remarks.tightened(
            f"regexes for {programs} became plain patterns, which differ only in refusing some "
            "arguments that are empty or hold a space",
            inexact[0].place,
        )
