"""Advice on arguments that were written as for a shell or another tool.

No advice here grants more than the author evidently meant. A narrow pattern is safe in `allow` but
lets more through in `ask` and `deny`, so those get separate advice.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.diagnostics.place import Span
from clawc.language.syntax.tree import PatternSyntax, Spelling, Word
from clawc.model.patterns.pattern import Slot, SlotKind, place_problem

_OPERATOR = re.compile(r"\|[|&]?|&&?")
_REDIRECTION = re.compile(r"[12&]?>>?(?:&[12]| ?[/~]\S*)?|<(?: ?[/~]\S*)?")
# After these, `|` or `>` is a separator or a search term.
_TAKES_A_MARK = re.compile(r"-[deFst]|--(?:delimiter|(?:field-)?separator)|(?:.*/)?(?:tr|grep|rg)")
_EXPIRY_WORDS = ("until", "till", "expires")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def dots_hint(start: str) -> str:
    """Return advice for an argument that is `start` with `...` glued to it."""
    if not start:
        return "write three full stops, with a space on each side"
    if below := _below(start):
        return _instead(below, f"{start}<any>")
    if "://" in start:
        return "list the addresses as `(a | b)`"
    if start[-1].isalnum():
        return (
            f"`({start})...` repeats the argument; a space before `...` allows any further "
            "arguments, including options"
        )
    return _instead(f"{start}<word>", f"{start}<any>")


def star_hint(argument: str) -> str:
    """Return advice for an argument that holds `*`."""
    if not argument.strip("*"):
        return (
            "write `<word>` for one argument, or quote a real asterisk; "
            "in `ask` or `deny`, write `...`"
        )
    start = argument.partition("*")[0]
    widest = re.sub(r"\*+", "<any>", argument)
    if "://" in start and start.count("/") < 3:
        return "list the hosts, as in `(<url https://a.example.com> | <url https://b.example.com>)`"
    goes_deep = argument == f"{start}**" or ("://" in start and argument == f"{start}*")
    below = _below(start) if goes_deep else None
    return _instead(below or re.sub(r"\*+", "<word>", argument), widest)


def _below(start: str) -> str | None:
    """Return the placeholder for all that lies below an address or a folder."""
    if "://" in start and not place_problem(Slot(SlotKind.URL, start)):
        return f"<url {start}>"
    if not start.endswith("/") or "://" in start:
        return None
    if start.startswith("/") and not place_problem(Slot(SlotKind.PATH, start)):
        return f"<path {start.rstrip('/') or '/'}>"
    return f"{start}<relpath>"


def _instead(narrow: str, wide: str) -> str:
    return f"write `{narrow}`; in `ask` or `deny`, write `{wide}`"


def literal_arguments(syntax: PatternSyntax) -> Iterator[Diagnostic]:
    """Warn of words that look like shell syntax, a list or a date, but are only arguments."""
    words = [each if isinstance(each, Word) else None for each in (syntax.program, *syntax.items)]
    for before, word, after in zip(words, words[1:], [*words[2:], None], strict=False):
        if word is None or (before and _TAKES_A_MARK.fullmatch(before.text)):
            continue
        is_last = word is syntax.items[-1]
        if _OPERATOR.fullmatch(word.text) and not is_last:
            hint = "write a rule for each command; each may then also run alone"
            yield _warning(
                "this is passed as an argument; it does not join two commands", word.span, hint
            )
        elif _REDIRECTION.fullmatch(word.text) and not (is_last and word.text in "<>>"):
            hint = "remove it: no rule can allow a command with a redirection"
            yield _warning(
                "this is passed as an argument; it does not redirect anything", word.span, hint
            )
        elif word.text in _EXPIRY_WORDS and after and _DATE.match(after.text):
            hint = "move the date into a comment, and delete the rule on that day"
            message = "rules do not expire, so these words are read as arguments"
            yield _warning(message, word.span.to(after.span), hint)
        elif word.text.startswith("~/") and not (before and before.text in ("-c", "-lc")):
            message = "a listed line has this in quotes, where it is not the home folder"
            yield _warning(message, word.span, "write the whole path, such as `/home/NAME/…`")
        elif word.spelling is not Spelling.BARE and re.fullmatch(r"\*|/.*\*.*", word.text):
            hint = "put it in round brackets if you mean that, or else use a placeholder"
            yield _warning("this is passed as it stands; it is no wildcard", word.span, hint)
    for word, after in pairwise(words[1:]):
        if word and after and word.spelling is Spelling.BARE and word.text.endswith(","):
            hint = "write a line for each command, or quote the word"
            yield _warning("this comma is part of the word; it makes no list", word.span, hint)
    name = re.escape(syntax.program.text.rpartition("/")[2])
    if syntax.regex and re.match(rf"\^(?:\S*/)?{name}(?: |\\s)", syntax.regex.text):
        message = "a regex is held against the arguments alone"
        yield _warning(message, syntax.regex.span, "remove the program from it")


def _warning(message: str, span: Span, hint: str) -> Diagnostic:
    return Diagnostic("literal-argument", message, span, hint, severity=Severity.WARNING)
