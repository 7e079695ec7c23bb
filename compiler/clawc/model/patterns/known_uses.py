"""Decides, by the table of known uses, whether some arguments are a safe use of a program."""

import re
from collections import defaultdict
from itertools import takewhile

from clawc.model.patterns.arguments import argument_lists, regex_bounds, spelt_arguments
from clawc.model.patterns.inclusion import Argv
from clawc.model.patterns.known_table import (
    ACTIONS,
    ANY_OPTION,
    HARMLESS,
    KNOWN_USES,
    SWITCHES,
    KnownUse,
)
from clawc.model.patterns.regex.automaton import State
from clawc.model.patterns.regex.budget import Budget, run_cache
from clawc.model.patterns.regex.search import Union, find_word

_ARGUMENT = "[^\0]*\0"
_IN_A_SUBCOMMAND = re.compile(r"[a-z][a-z-]*|\*")
ONLY_REPORTS = "^--(?:version|help)\0$"
# Elsewhere, a file of one of those names may be any program.
_SYSTEM_FOLDER = re.compile(r"|(?:/usr)?/s?bin|/usr/lib/cargo/bin/coreutils")

# By exact name: `cat2` or `ps.js` may be any program.
KNOWN_PROGRAMS: dict[str, list[KnownUse]] = defaultdict(list)
for _use in KNOWN_USES:
    for _name in _use.names.split():
        KNOWN_PROGRAMS[_name].append(_use)


def is_harmless(program: str) -> bool:
    """Return whether the program is safe with any arguments."""
    folder, _, name = program.rpartition("/")
    return name in HARMLESS and _SYSTEM_FOLDER.fullmatch(folder) is not None


def unknown_use(name: str, arguments: State) -> Argv | None:
    """Return arguments that are no known use of the program, if the rule admits any."""
    word = find_word([arguments, argument_lists()], known_uses(name), Budget())
    return None if word is None else spelt_arguments(word)


@run_cache
def known_uses(name: str) -> Union:
    """Return the arguments with which the program is known to be safe."""
    uses = KNOWN_PROGRAMS.get(name)
    # Another program may load code from where it starts, even to print its version.
    forms = (ONLY_REPORTS, *map(use_regex, uses)) if uses else ()
    return Union(regex_bounds(form).at_least for form in forms)


def is_action(name: str, words: list[str]) -> bool:
    """Return whether a command that starts with these words differs from one with other words.

    That holds for a program that clawc doesn't know, since its rules are the author's word.
    """
    if name not in KNOWN_PROGRAMS or name == "service":
        return not re.search("[*?]", name)
    actions = (action.split() for action in ACTIONS.get(name, "").split(","))
    return any(action and words[: len(action)] == action for action in actions)


def subcommand_length(name: str, first: str) -> int:
    """Return how many words of a command that starts with `first` have a fixed position.

    That is 2 for `kubectl get pods`, and 0 for `make a`, whose targets come in any order.
    """
    verbs = [verb.split() for use in KNOWN_PROGRAMS.get(name, ()) for verb in use.verbs.split(", ")]
    words = (takewhile(_IN_A_SUBCOMMAND.fullmatch, verb) for verb in verbs if verb[:1] == [first])
    lengths = (len(list(some)) for some in words)
    return 0 if name == "make" else max(lengths, default=1)


def use_regex(use: KnownUse) -> str:
    """Return a regex for the arguments of a known use."""
    if use.options == ANY_OPTION:
        return f"^(?:{_ARGUMENT})*$"
    operand = f"(?:{use.operand}|)\0"
    options = _options(use.options.split(), operand)
    rest = f"(?:{'|'.join([*options, operand])})*$"
    if not use.verbs:
        return f"^{rest}"
    # A short option may mean something else before a verb.
    before = [
        f"{one.removesuffix('=')}\0" if one in SWITCHES or one[-1] == "=" else f"{one}={operand}"
        for one in use.options.split()
        if re.match("--.|.*=", one)
    ]
    if use.lead:
        before.append(f"(?:{'|'.join(use.lead.split())})\0[^-\0]{_ARGUMENT}")
    between = f"(?:{'|'.join(options)})*" if options else ""
    verbs = (
        between.join(operand if word == "*" else f"{word}\0" for word in verb.split(" "))
        for verb in use.verbs.split(", ")
    )
    return f"^(?:{'|'.join(before)})*(?:{'|'.join(verbs)}){rest}"


def _options(options: list[str], operand: str) -> list[str]:
    """Return a regex for each kind of option, with a value that is joined to it."""
    forms = []
    if long := [one for one in options if one.startswith("--") and one[-1] != "="]:
        forms.append(f"(?:{'|'.join(long)})(?:\0|={operand})")
    for one in (one for one in options if one not in long):
        forms.append(f"{one[:-1]}\0" if one.endswith("=") else f"-[{one[1:]}]+[0-9]*\0")
    return forms
