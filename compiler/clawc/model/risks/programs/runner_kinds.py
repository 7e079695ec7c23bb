"""The kinds of entry in the table of runners, and the parts that their regexes are made of.

Regexes here read arguments as rules do: each one is followed by a NUL.
"""

import re
from dataclasses import dataclass
from itertools import groupby

ARGUMENT = "[^\0]*\0"
OPERAND = f"[^-\0]{ARGUMENT}"
VALUE = "(?:=[^\0]*)?"
REPORTS = ("--version", "--help")


@dataclass(frozen=True, slots=True)
class Interpreter:
    """Runs the code that its first operand is or names, or else its standard input.

    `lead` are options known to leave that so. A `filter` takes the code itself, and takes more
    from options after it. `reports` only print something. One that `keeps_to_its_script` is known
    to take no other code from where it starts, or from its input.
    """

    names: str
    what: str
    lead: str = "(?:(?:-u|-B|-jar|--)\0)*"
    reports: tuple[str, ...] = REPORTS
    filter: bool = False
    keeps_to_its_script: bool = False


@dataclass(frozen=True, slots=True)
class Wrapper:
    """Runs the command that follows `lead`. A `remote` one hands it to a shell as one line."""

    names: str
    lead: str = ""
    remote: bool = False


@dataclass(frozen=True, slots=True)
class Forms:
    """Runs what the agent chooses when the arguments match `regex`, or whatever they are."""

    names: str
    what: str
    regex: str | None = None


Runner = Interpreter | Wrapper | Forms


def either(*forms: str) -> str:
    return "|".join(forms)


def other_than(words: list[str], never: str) -> str:
    """Return a regex for any text but these words, without the characters in `never`."""
    by_first = {
        first: [word[1:] for word in some]
        for first, some in groupby(sorted(filter(None, words)), lambda word: word[0])
    }
    branches = [f"[^{never}{re.escape(''.join(by_first))}][^{never}]*"]
    branches += (first + other_than(rests, never) for first, rests in by_first.items())
    return f"(?:{either(*branches)}){'' if '' in words else '?'}"


def option(options: str) -> str:
    """Return a regex for one of these options, anywhere among the arguments."""
    return f"(?:^|\0)(?:{options})\0"


def short(letters: str) -> str:
    """Return a regex for one of these short options: alone, bundled, or with its value attached."""
    return f"-[A-Za-z]*[{letters}][^\0]*"


def verb(verbs: str, then: str = "", before: str = f"--[a-z-]+={ARGUMENT}") -> str:
    """Return a regex for a subcommand that follows the global options `before`.

    If `then` is given, it must match some later argument.
    """
    later = f"(?:{ARGUMENT})*(?:{then})\0" if then else ""
    return f"^(?:{before})*(?:{verbs})\0{later}"


def global_options(valued: str, switches: str) -> str:
    return f"--[a-z-]+={ARGUMENT}|(?:{valued})\0{ARGUMENT}|(?:{switches})\0"
