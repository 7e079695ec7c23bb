"""Allowlist entries as a policy writes them: plain patterns where a regex has one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from clawc.adopt.language import agent_with, objections
from clawc.adopt.original import Original
from clawc.adopt.remarks import Remarks
from clawc.commands.lifting import Lifted, lift
from clawc.commands.matching import is_hashed
from clawc.commands.printing import rule_text
from clawc.commands.programs import ProgramKind, read_program
from clawc.model.rule import Rule

_SEPARATOR = re.compile(r"\0|\\(?:x00|u0000|0|s[+*]?)")
_REGEX_SYNTAX = re.compile(r"\(\?:|[\\^]|\$$")


def written_rules(
    rules: Sequence[Rule], original: Original, remarks: Remarks, *, on_node: bool
) -> tuple[Rule, ...]:
    """Equal rules are spelt alike, and each is kept once."""
    spelt: dict[str, Rule] = {}
    for rule in rules:
        if unfit := _unfit(rule, original):
            what, why, hint = unfit
            remarks.left_out(what, why, rule.place, hint)
            continue
        lifted = _lifted(rule)
        written = replace(rule, pattern=lifted.pattern) if lifted else rule
        spelt.setdefault(rule_text(written), written)

    def policy_with(texts: Sequence[str]) -> str:
        head = ["exec allowlist", *["on node n"] * on_node]
        return agent_with("\n".join([*head, *(f"allow {text}" for text in texts)]))

    for text, why in list(objections(list(spelt), policy_with, original.target.name)):
        rule = spelt.pop(text)
        remarks.left_out(f"the rule for `{rule.program}`", why, rule.place)
    _note_inexact(list(spelt.values()), remarks)
    return tuple(spelt.values())


@lru_cache(maxsize=4096)
def _lifted(rule: Rule) -> Lifted | None:
    return lift(rule)


def _unfit(rule: Rule, original: Original) -> tuple[str, str, str] | None:
    """What to call the rule, why it stays out, and what to do."""
    kind = read_program(rule.program).kind
    if _may_hold_a_secret(rule, original):
        hint = "write the rule with `<word>` in that place, or move the command into a script"
        return "a rule", "it may hold a secret", hint
    if is_hashed(rule) or kind is ProgramKind.GRANT:
        named = "" if kind is ProgramKind.GRANT else f" of `{rule.program}`"
        hint = "if the command is still needed, write an `allow` line for it"
        return f'an "Always allow"{named}', "only a hash of the command is stored", hint
    if kind is ProgramKind.WINDOWS:
        return f"the rule for `{rule.program}`", "a policy has no Windows paths", ""
    return None


def _may_hold_a_secret(rule: Rule, original: Original) -> bool:
    if read_program(rule.program).kind is ProgramKind.GRANT:
        return False
    if is_hashed(rule) or not rule.arguments:
        return original.secrets.may_be_in(rule.program)
    lifted = _lifted(rule)
    shown = rule_text(replace(rule, pattern=lifted.pattern)) if lifted else ""
    plain = _REGEX_SYNTAX.sub("", _SEPARATOR.sub(" ", rule.arguments))
    return original.secrets.may_be_in(shown or f"{rule.program} {plain}")


def _note_inexact(rules: Sequence[Rule], remarks: Remarks) -> None:
    inexact = [rule for rule in rules if (lifted := _lifted(rule)) and not lifted.exact]
    if inexact:
        count = "1 regex" if len(inexact) == 1 else f"{len(inexact)} regexes"
        remarks.tightened(
            f"{count} became plain patterns, which refuse an argument that is empty or holds a "
            "space where the regex took it for several",
            inexact[0].place,
        )
