"""Decides, by the table of file uses, which files some arguments let the agent reach."""

import re

from clawc.model.patterns.arguments import regex_bounds, shared_arguments
from clawc.model.patterns.inclusion import Argv
from clawc.model.patterns.regex.automaton import State
from clawc.model.risks.programs.file_table import AFTER_A_SCRIPT, ALTERING_USES, FILE_USES, FileUse
from clawc.model.risks.programs.names import ProgramNames
from clawc.model.risks.programs.paths import PRIVATE_PATH, STARTUP_PATH
from clawc.model.risks.programs.runner_kinds import either, option, other_than
from clawc.model.risks.programs.runners import Danger

_USES = {name: use for use in FILE_USES for name in use.names.split()}
FILE_PROGRAMS = ProgramNames(_USES)
_ALTERING = {name: use for use in ALTERING_USES for name in use.names.split()}
ALTERING_PROGRAMS = ProgramNames(_ALTERING)
_PARENT = "\\.\\."
_RELATIVE_FILE = "[0-9]*[^-/0-9\0][^\0]*"
# A number is an option's value, unless no option comes before it, or the program has none such.
_LONE_NUMBER = "(?:^|(?:^|\0)[^-\0][^\0]*\0)[0-9]+\0"
_WITHOUT_NUMBERS = ("cp", "mv", "rm", "tee")
_NO_WHOLE_PATH = "^(?:(?:[^/\0][^\0]*)?\0)*$"
# An option of `grep` or `rg` may take the next argument, unless it is known not to.
_SWITCHES = """
    color count ignore-case line-number recursive fixed-strings extended-regexp invert-match
    files-with-matches hidden json no-heading
"""
_MAY_TAKE_A_VALUE = either(
    "-[A-Za-z]*[^-\0EFGHILPRSabchilnoqrsvwx0-9]", "--" + other_than(_SWITCHES.split(), "=\0")
)
_OPTIONS = f"(?:-[^\0]*\0|(?:{_MAY_TAKE_A_VALUE})\0[^\0]*\0)*"
_ONLY_A_PATTERN = f"^{_OPTIONS}(?:[^\0]*\0{_OPTIONS})?$"  # even one like `/a`


def writing(name: str, arguments: State) -> Danger | None:
    """Return arguments with which the program writes some file."""
    use = _USES[name]
    found = shared_arguments(arguments, _matching(use.writes)) if use.writes else None
    return None if found is None else Danger("can write a file", found)


def in_start_folder(name: str, arguments: State, *, writes: bool) -> Danger | None:
    """Return arguments with which the program may write, or else read, where it starts."""
    use = _USES[name]
    found = _at_relative_path(name, use, arguments, writes=writes)
    if found is None and (without_a_file := use.writes if writes else use.walks):
        no_file = either(_NO_WHOLE_PATH, *[_ONLY_A_PATTERN] * (use.before_path == AFTER_A_SCRIPT))
        found = shared_arguments(arguments, _matching(no_file), _matching(without_a_file))
    verb = "write" if writes else "read"
    return None if found is None else Danger(f"can {verb} files where it starts", found)


def reaching_state(name: str, arguments: State, *, writes: bool, own: list[str]) -> Danger | None:
    """Return arguments with which the program writes, or else reads, OpenClaw's own files.

    `own` are such paths outside the usual homes.
    """
    harm = "replace OpenClaw's own config" if writes else "read the gateway's token"
    # The config itself makes the plainest example.
    harms = {"~/\\.openclaw/openclaw\\.json": harm, PRIVATE_PATH: harm}
    harms |= {f"{re.escape(path)}[^\0]*": harm for path in own}
    if (
        shared_arguments(arguments, _matching(option(f"(?:--[a-z-]+=|-[A-Za-z])?{_PARENT}")))
        is not None
    ):
        harms[_PARENT] = harm
    if writes:
        harms[STARTUP_PATH] = "change a file that the host runs"
    use = _USES[name]
    for path, what in harms.items():
        if (found := _at_path(use, arguments, path, writes=writes)) is not None:
            return Danger(f"can {what}", found)
    if writes and use.writes and use.anywhere:
        found = shared_arguments(arguments, _matching(use.writes), _matching(use.anywhere))
        if found is not None:
            return Danger(f"writes where its input says, and so can {harm}", found)
    return None


def altering_state(name: str, arguments: State, *, own: list[str]) -> Danger | None:
    """Return arguments with which the program deletes OpenClaw's files, or changes their mode."""
    paths = either(
        PRIVATE_PATH, STARTUP_PATH, _PARENT, *(f"{re.escape(path)}[^\0]*" for path in own)
    )
    found = _at_path(_ALTERING[name], arguments, f"(?:{paths})", writes=True)
    return (
        None
        if found is None
        else Danger("can delete or alter OpenClaw's or the system's files", found)
    )


def _at_relative_path(name: str, use: FileUse, arguments: State, *, writes: bool) -> Argv | None:
    found = _at_path(use, arguments, _RELATIVE_FILE, writes=writes)
    if found is None and (
        name in _WITHOUT_NUMBERS or shared_arguments(arguments, _matching(_LONE_NUMBER))
    ):
        return _at_path(use, arguments, "[0-9]+", writes=writes)
    return found


def altering_start_folder(name: str, arguments: State) -> Danger | None:
    """Return arguments with which the program does the same by a relative path."""
    use = _ALTERING[name]
    found = _at_relative_path(name, use, arguments, writes=True)
    if found is None and use.walks and use.writes:
        found = shared_arguments(arguments, _matching(use.walks), _matching(use.writes))
    return None if found is None else Danger("can delete or expose files where it starts", found)


def _at_path(use: FileUse, arguments: State, path: str, *, writes: bool) -> tuple[str, ...] | None:
    required = [arguments, _matching(f"(?:{use.before_path}){path}\0")]
    if not writes:
        return shared_arguments(*required)
    return shared_arguments(*required, _matching(use.writes)) if use.writes else None


def _matching(regex: str) -> State:
    return regex_bounds(regex).at_most
