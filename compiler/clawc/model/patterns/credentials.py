"""Writes rules for people to read, leaving out the secrets that they may hold."""

import re
from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import masked, may_hold_secret
from clawc.model.patterns.arguments import argument_bounds
from clawc.model.patterns.known_uses import is_harmless, unknown_use
from clawc.model.patterns.lowering import AmbiguousPatternError, arg_pattern
from clawc.model.patterns.matching import is_hashed
from clawc.model.patterns.pattern import Choice, Item, Joined, Literal, Pattern, Slot, SlotKind
from clawc.model.patterns.printing import pattern_text, rule_text
from clawc.model.patterns.public_words import is_about_secrets, with_public_words
from clawc.model.patterns.regex.budget import OverBudgetError, run_cache
from clawc.model.patterns.rule import Rule

_SEPARATOR = re.compile(r"\0|\\(?:x00|u0000|0|s[+*]?)")
_REGEX_SYNTAX = re.compile(r"\(\?:|[\\^]|\$$")
_REGEX_TOKEN = (
    r"(?s)(?P<gap>\0| |\\(?:x00|u0000|0|s))"
    r"|(?P<wildcard>\[(?!\W\])(?:\\.|[^\]\\])*\]|\\[dDwWS]|\.(?=[*+{]))"
    r"|(?P<branch>\((?:\?<?[:=!])?|[)|])"
    r"|[$^*+?]|\{[\d,]+\}|\\b"
    r"|\[(?P<boxed>\W)\]|\\?(?P<plain>.)"
)
_WILDCARD, _BRANCH = "\0", "\1"


def shown_rule(rule: Rule) -> str:
    """Return a rule as text for a message, without what may be a secret.

    People write tokens into a host's approvals, which no review has seen. So a deployed rule loses
    all its arguments if one looks like a secret, and otherwise each that could be one.
    """
    if not isinstance(rule.place, Key):
        return masked(rule_text(rule))
    if is_shown_whole(rule):
        return rule_text(rule)
    if holds_secret(rule) or _is_doubtful_line(rule.program) or not (pattern := _pattern_of(rule)):
        return f"{pattern_text(Pattern(shown_program(rule)))} (arguments not shown)"
    return pattern_text(with_public_words(pattern))


def is_shown_whole(rule: Rule) -> bool:
    """Return whether a message may show a command that the rule matches."""
    return not isinstance(rule.place, Key) or not (has_doubtful_word(rule) or holds_secret(rule))


def shown_program(rule: Rule) -> str:
    """Return the rule's program. People mistake that field for a whole command line."""
    is_unsafe = may_hold_secret(rule.program, rule.secrets) or _is_doubtful_line(rule.program)
    if is_unsafe and (words := rule.program.split()):
        return masked(words[0], rule.secrets)
    return rule.program


def holds_secret(rule: Rule) -> bool:
    """Return whether some part of the rule looks like a secret, or is a known one."""
    return may_hold_secret(_as_typed(rule), rule.secrets)


@run_cache
def has_doubtful_word(rule: Rule) -> bool:
    """Return whether the rule has a word that nothing shows to be public.

    All the words of a known use are, since no known use takes a password.
    """
    if _is_doubtful_line(rule.program):
        return True
    if is_hashed(rule) or not rule.arguments:
        return False
    pattern = _pattern_of(rule) or _rough_pattern(rule.program, rule.arguments)
    return with_public_words(pattern) != pattern and not _is_known(rule)


def _is_known(rule: Rule) -> bool:
    name = rule.program.rpartition("/")[2]
    if is_about_secrets(name):
        return False
    try:
        # A regex such as `^-u web$` also admits the one argument `'-u web'`. Its pattern does not.
        if pattern := _pattern_of(rule):
            rule = replace(rule, arguments=arg_pattern(pattern))
        return is_harmless(rule.program) or unknown_use(name, argument_bounds(rule).at_most) is None
    except (AmbiguousPatternError, OverBudgetError):
        return False


def _is_doubtful_line(program: str) -> bool:
    """Return whether a program's field is a command line with a doubtful word, and not a path."""
    first, *rest = program.split() or [""]
    is_path = not re.search(r"\s[-/]|://", program) and re.search(r"[/\\]", "".join(rest))
    line = Pattern(first, tuple(map(Literal, rest)))
    return bool(rest) and not is_path and with_public_words(line) != line


def _pattern_of(rule: Rule) -> Pattern | None:
    from clawc.model.patterns.lifting import lift  # slow to load, and a policy's rules need none

    if rule.pattern and rule.pattern.regex is None:
        return rule.pattern
    return lifted.pattern if (lifted := lift(rule)) else None


def _rough_pattern(program: str, regex: str) -> Pattern:
    """Return the words of a regex that has no pattern, in their order. It matches differently."""

    def spelt(token: re.Match[str]) -> str:
        marks = {"gap": " ", "wildcard": _WILDCARD, "branch": _BRANCH}
        return marks.get(token.lastgroup or "") or token["boxed"] or token["plain"] or ""

    def argument(text: str) -> Item:
        if _WILDCARD not in text:
            return Literal(text)
        return Joined((*map(Literal, text.split(_WILDCARD)), Slot(SlotKind.ANY)))

    words = re.sub(_REGEX_TOKEN, spelt, regex).split(" ")
    choices = (tuple((argument(one),) for one in word.split(_BRANCH) if one) for word in words)
    return Pattern(program, tuple(Choice(branches) for branches in choices if branches))


@run_cache
def _as_typed(rule: Rule) -> str:
    """Return the command as near as its regex allows. A hash gives nothing away, so is left out."""
    if is_hashed(rule) or not rule.arguments:
        return rule.program
    if pattern := _pattern_of(rule):
        return rule_text(replace(rule, pattern=pattern))
    return f"{rule.program} {_REGEX_SYNTAX.sub('', _SEPARATOR.sub(' ', rule.arguments))}"
