"""Finds options and paths that a rule leaves to the model."""

import string
from functools import cache, reduce
from operator import or_

from clawc.model.patterns.arguments import (
    argument_lists,
    regex_bounds,
    shared_arguments,
    spelt_arguments,
)
from clawc.model.patterns.inclusion import Argv
from clawc.model.patterns.known_uses import KNOWN_PROGRAMS, known_uses
from clawc.model.patterns.regex.automaton import State
from clawc.model.patterns.regex.budget import Budget, run_cache
from clawc.model.patterns.regex.characters import NUL, lowest, one_of
from clawc.model.patterns.regex.search import find_word
from clawc.model.risks.programs.paths import PRIVATE_PATH
from clawc.model.risks.programs.runner_kinds import other_than

_LETTERS = one_of(string.ascii_letters)
_IN_NAME = _LETTERS | one_of(string.digits + "_.-")
_DASH = one_of("-")
_MOST_LISTED_LETTERS = 8  # as in `-[abc]`; a wider class is the model's choice

_NUL = "\0"
# Options whose value is taken for prose or a time, and not for a path.
_PROSE = "since until message title subject body text query grep comment description format"


def chosen_option(arguments: State) -> Argv | None:
    """Return arguments with an option whose name the rule leaves open, if there are any.

    The value of a named option, as in `--lines=<int>`, is no such choice.
    """
    budget = Budget()
    # Each state comes with the name so far: "" at an argument's start, None outside a name.
    pending: list[tuple[State, str | None]] = [(arguments, "")]
    seen: set[tuple[State, bool, bool]] = set()
    while pending:
        state, name = pending.pop()
        if (key := (state, name is None, not name)) in seen:
            continue
        seen.add(key)
        budget.spend(len(state.moves))
        classes = (characters & _LETTERS for characters, _ in state.moves)
        letters = reduce(or_, (one for one in classes if one.bit_count() > 1), 0)
        is_open = name and letters.bit_count() > _MOST_LISTED_LETTERS
        if is_open and (found := _with_option(arguments, name or "")) is not None:
            return found
        for characters, target in state.moves:
            pending.append((target, None))
            if characters & NUL:
                pending.append((target, ""))
            if name is not None and (onward := characters & (_IN_NAME if name else _DASH)):
                pending.append((target, name + chr(lowest(onward))))
    return None


def private_path(name: str, arguments: State) -> Argv | None:
    """Return arguments that name OpenClaw's files, in a use of the program that is not known."""
    return _private_path(name if KNOWN_PROGRAMS.get(name) else "", arguments)


@run_cache
def _private_path(name: str, arguments: State) -> Argv | None:
    """Search once for all the programs that have no known use."""
    naming = regex_bounds(_naming_a_private_path()).at_most
    word = find_word([arguments, naming, argument_lists()], known_uses(name), Budget())
    return None if word is None else spelt_arguments(word)


@cache
def _naming_a_private_path() -> str:
    prose = [f"--{name}" for name in _PROSE.split()]
    start = f"(?:^|(?:^|\0){other_than(prose, _NUL)}\0)"
    joined = f"(?:-[A-Za-z]|{other_than(prose, _NUL + ':/')}[=@])?"
    return f"{start}{joined}{PRIVATE_PATH}\0"


def _with_option(arguments: State, start: str) -> Argv | None:
    return shared_arguments(arguments, regex_bounds(f"(?:^|\0){start}[A-Za-z]").at_most)
