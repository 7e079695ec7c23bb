"""Masks each literal argument of a command that nothing shows to be public.

A password can be any word, so this looks for what is not one: options, paths, addresses, small
numbers, and the words in a subcommand's position.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clawc.diagnostics.secrets import MASK
from clawc.model.patterns.pattern import Choice, Item, Joined, Literal, Pattern, Repeat, Slot

_SUBCOMMANDS = 2
_VERBS = (
    "add check create delete describe disable enable export get help history import info inspect "
    "install json list logs query reload remove report restart run search send set show start "
    "status stop summary sync update upgrade version"
)
_BEFORE_A_NAME = ("logs", "reload", "restart", "start", "status", "stop")
# A word with one dash and many letters may be an option with its value, as in `-pswordfish`.
_OPTION = r"--[\w-]*|-\w{0,4}"
_PUBLIC = (
    rf"{_OPTION}|[\W_]*|{_VERBS.replace(' ', '|')}"
    r"|(?:[/~]|\.\.?/)(?:[^:=]|:/)*|https?://.*"  # `/p:swordfish` is an option, and no path
    r"|[\w./@-]*\.(?:[a-z]{2,4}\d?|local|service|timer)"  # a file, a host or a mailbox
    r"|\d{1,3}(?:(?:\.\d{1,3}){3}|[a-zA-Z]?)"
)
_SHORT_WORD = r"[A-Za-z._-]{0,5}"
_SUBCOMMAND = r"[a-z][a-z_.-]*"
_WRAPPED_PROGRAM = r"(?:/usr|/usr/local|/opt/homebrew)?/s?bin/[^/]+"  # as after `sudo`
_BESIDE_A_SLOT = r"[\w./=+-]*"
# After one of these, any later word may be a password. `echo` hands one to a pipe.
_ABOUT_SECRETS = r"(?i)pass|pw|secret|token|auth|login|unlock|unseal|crypt|user|^(?:echo|printf)$"


class _Position(NamedTuple):
    """What the words so far say about the next one."""

    subcommands_left: int
    after_short_option: bool = False
    about_secrets: bool = False

    def after(self, word: str) -> "_Position":
        is_option = word.startswith("-")
        left = 0 if is_option else max(self.subcommands_left - 1, int(word in _BEFORE_A_NAME))
        return _Position(
            _SUBCOMMANDS if re.fullmatch(_WRAPPED_PROGRAM, word) else left,
            is_option and not word.startswith("--"),
            self.about_secrets or (not is_option and is_about_secrets(word)),
        )


def is_about_secrets(word: str) -> bool:
    """Return whether a program or subcommand of this name is likely to take a password."""
    return re.search(_ABOUT_SECRETS, word.rpartition("/")[2]) is not None


def with_public_words(pattern: Pattern) -> Pattern:
    """Return the pattern with `***` for each literal that may be a secret."""
    start = _Position(_SUBCOMMANDS, about_secrets=is_about_secrets(pattern.program))
    return replace(pattern, items=_masked_items(pattern.items, start)[0])


def _masked_items(items: Sequence[Item], at: _Position) -> tuple[tuple[Item, ...], _Position]:
    shown = []
    for item in items:
        masked, at = _masked_item(item, at)
        shown.append(masked)
    return tuple(shown), at


def _masked_item(item: Item, at: _Position) -> tuple[Item, _Position]:
    """Return the item as it may be shown, and the position after it."""
    match item:
        case Literal(text):
            return item if _is_public(text, at) else Literal(MASK), at.after(text)
        case Joined(parts):
            texts = (part.text for part in parts if isinstance(part, Literal))
            is_public = all(re.fullmatch(f"{_BESIDE_A_SLOT}|{_PUBLIC}", one) for one in texts)
            return item if is_public else Literal(MASK), at.after("")
        case Repeat(repeated):
            masked, after = _masked_item(repeated, at)
            return Repeat(masked) if isinstance(masked, Slot | Joined | Choice) else masked, after
        case Choice(branches, optional):
            shown, ends = zip(*(_masked_items(one, at) for one in branches), strict=True)
            lefts, after_short, about_secrets = zip(*ends, *[at] * optional, strict=True)
            after = _Position(min(lefts), any(after_short), any(about_secrets))
            return Choice(shown, optional), after
        case _:
            return item, at.after("")


def _is_public(word: str, at: _Position) -> bool:
    if option := re.fullmatch(rf"({_OPTION})=(.*)", word, re.DOTALL):
        word, at = option[2], at.after(option[1])
    if re.fullmatch(_PUBLIC, word):
        return True
    if at.after_short_option or at.about_secrets or word.startswith("-"):
        return False
    return bool(
        re.fullmatch(_SHORT_WORD, word) or (at.subcommands_left and re.fullmatch(_SUBCOMMAND, word))
    )
