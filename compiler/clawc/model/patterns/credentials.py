"""Writes rules for people to read, leaving out the secrets that they may hold."""

import re
from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import MASK, masked, may_hold_secret
from clawc.model.patterns.arguments import argument_bounds
from clawc.model.patterns.known_uses import is_harmless, unknown_use
from clawc.model.patterns.matching import is_hashed
from clawc.model.patterns.pattern import Pattern
from clawc.model.patterns.printing import pattern_text, rule_text
from clawc.model.patterns.regex.budget import OverBudgetError, run_cache
from clawc.model.patterns.rule import Rule

_SEPARATOR = re.compile(r"\0|\\(?:x00|u0000|0|s[+*]?)")
_REGEX_SYNTAX = re.compile(r"\(\?:|[\\^]|\$$")
_SUBCOMMAND = re.compile(r"[(\[]*[a-z][a-z_.-]*[)\]]*")
# An option, a slot, a path, an address, a number below 1000 or a short word, with any brackets.
_PUBLIC = re.compile(
    r"""[(\["]*(?:--?[\w-]+|(?:--?[\w-]+=)?(?:[^<]*<.*|(?:[/~]|\./|https?://).*|\d{1,3}"""
    r"""|[A-Za-z.|_-]{0,5}|[a-z]?[\w-]*\.[a-z]{2,7}))[)\]".]*"""
)


def shown_rule(rule: Rule) -> str:
    """Return a rule as text for a message, without what may be a secret.

    People write tokens into a host's approvals, which no review has seen. So a deployed rule loses
    all its arguments if one looks like a secret, and otherwise each that could be one.
    """
    if not isinstance(rule.place, Key):
        return masked(rule_text(rule))
    doubtful = _doubtful_arguments(rule)
    if holds_secret(rule):
        return f"{pattern_text(Pattern(shown_program(rule)))} (arguments not shown)"
    words = (_as_typed(rule) if doubtful else rule_text(rule)).split(" ")
    return " ".join(MASK if at in doubtful else word for at, word in enumerate(words))


def is_shown_whole(rule: Rule) -> bool:
    """Return whether a message may show a command that the rule matches."""
    return not isinstance(rule.place, Key) or not (_doubtful_arguments(rule) or holds_secret(rule))


@run_cache
def _doubtful_arguments(rule: Rule) -> frozenset[int]:
    """Return the positions of the words that nothing shows to be public.

    Options, paths, short words and the first two subcommands are, and so is all of a known use.
    """
    words = _as_typed(rule).split(" ")
    first_option = next((at for at, word in enumerate(words) if word.startswith("-")), len(words))
    doubtful = frozenset(
        at
        for at, word in enumerate(words)
        if at and not _PUBLIC.fullmatch(word)
        if not (at < min(3, first_option) and _SUBCOMMAND.fullmatch(word))
    )
    return frozenset() if doubtful and _is_known(rule) else doubtful


def _is_known(rule: Rule) -> bool:
    name = rule.program.rpartition("/")[2]
    try:
        return is_harmless(rule.program) or unknown_use(name, argument_bounds(rule).at_most) is None
    except OverBudgetError:
        return False


def shown_program(rule: Rule) -> str:
    """Return the rule's program. People mistake that field for a whole command line."""
    if may_hold_secret(rule.program, rule.secrets) and (words := rule.program.split()):
        return masked(words[0], rule.secrets)
    return rule.program


def holds_secret(rule: Rule) -> bool:
    return may_hold_secret(_as_typed(rule), rule.secrets)


@run_cache
def _as_typed(rule: Rule) -> str:
    """Return the command as near as its regex allows. A hash gives nothing away, so is left out."""
    if is_hashed(rule) or not rule.arguments:
        return rule.program
    from clawc.model.patterns.lifting import lift  # slow to load, and a policy's rules need none

    if lifted := lift(rule):
        return rule_text(replace(rule, pattern=lifted.pattern))
    return f"{rule.program} {_REGEX_SYNTAX.sub('', _SEPARATOR.sub(' ', rule.arguments))}"
