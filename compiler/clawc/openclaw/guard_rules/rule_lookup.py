"""Finds the rule that matches a command, as the guard does."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from clawc.model.patterns.matching import Command, arguments_match
from clawc.model.patterns.programs import glob_regex
from clawc.model.patterns.regex.running import finds
from clawc.model.patterns.rule import Rule
from clawc.releases.tool_table import names

_ANY_NAME = "*"
# As in `x86_64-linux-gnu-gcc-12`, `vim.basic` and `npm-cli.js`.
_DECORATION = re.compile(r"^\w+-linux-\w+-|(?:-cli|-\d+)?(?:\..*)?\Z", re.ASCII)
_ALIASES = names(
    """
    sh=dash sh=bash awk=gawk awk=mawk vi=vim editor=nano editor=vim pager=less pager=more cc=gcc
    cc=clang
    """
)


class RuleLookup:
    """Rules by their program's name, so that a lookup takes no time for other programs' rules.

    A command's `path` is None on a node and in a sandbox, where the guard can resolve nothing.
    """

    def __init__(self, rules: Iterable[Rule], home: str) -> None:
        self._by_name: dict[str, list[tuple[str, Rule]]] = defaultdict(list)
        for rule in rules:
            glob = with_home(rule.program, home)
            name = posixpath.basename(glob).lower()
            self._by_name[_ANY_NAME if _has_wildcard(name) else name].append((glob, rule))

    def admits(self, command: Command, *, on_other_path: bool = False) -> bool | None:
        """Return whether an `allow` rule matches, or None if clawc cannot tell.

        `on_other_path` says that the agent's PATH may lead a bare name to another folder.
        """
        found: bool | None = False
        for glob, rule in self._near(command):
            if glob == "*" and rule.arguments:
                continue
            if rule.arguments and command.arguments == ("", ""):  # spelt like no arguments
                continue
            is_program = glob == "*" or _names_program(glob, command)
            may_be = on_other_path and _glob_matches(posixpath.basename(glob), command.name)
            if (is_program or may_be) and (fits := _arguments_fit(rule, command)) is not False:
                if is_program and fits:
                    return True
                found = None
        return found

    def is_borrowed_by(self, command: Command) -> bool:
        """Return whether a command is admitted only as the other program that its name links to."""
        typed = posixpath.basename(command.name.rstrip("/"))
        if command.path is None or _is_same_program(typed, posixpath.basename(command.path)):
            return False
        as_typed = replace(command, path=posixpath.join(posixpath.dirname(command.path), typed))
        return self.admits(command) is not False and not self.admits(as_typed)

    def exceptions(self, command: Command) -> Iterator[tuple[Rule, bool]]:
        """Yield each `ask` or `deny` rule that may match, with whether it surely does."""
        for glob, rule in self._near(command):
            if (
                _binds(glob.lower(), command)
                and (fits := _arguments_fit(rule, command)) is not False
            ):
                yield rule, bool(fits)

    def _near(self, command: Command) -> Iterator[tuple[str, Rule]]:
        for name in dict.fromkeys((*_names(command), _ANY_NAME)):
            yield from self._by_name.get(name, ())


def with_home(path: str, home: str) -> str:
    return home.rstrip("/") + path[1:] if path == "~" or path.startswith("~/") else path


def is_literal_path(path: str) -> bool:
    """Return whether a path is absolute and has no `..`, which a link could send anywhere."""
    return path.startswith("/") and ".." not in path.split("/")


def _is_same_program(typed: str, real: str) -> bool:
    plain = _DECORATION.sub("", real)
    is_version = re.fullmatch(f"{re.escape(typed)}[0-9.]*", real) is not None
    return is_version or typed == plain or f"{typed}={plain}" in _ALIASES


def _names(command: Command) -> Iterator[str]:
    for path in (command.name, command.path or command.name):
        yield posixpath.basename(path.rstrip("/")).lower()


def _names_program(glob: str, command: Command) -> bool:
    is_bare = "/" not in command.name
    if "/" not in glob:
        return is_bare and _glob_matches(glob, command.name)
    if command.path is not None:
        return _glob_matches(glob, command.path)
    if is_bare:
        return glob.endswith(f"/{command.name}")
    return is_literal_path(command.name) and _glob_matches(glob, command.name)


def _binds(glob: str, command: Command) -> bool:
    """Return whether an exception's program glob covers the command's program.

    A name counts in any folder, unless the glob stands for a folder's programs. Letter case is
    ignored, as on some file systems.
    """
    last = posixpath.basename(glob)
    if command.path is not None and "/" in glob and _has_wildcard(last):
        return any(_glob_matches(glob, path.lower()) for path in (command.path, command.name))
    return any(_glob_matches(last, name) for name in _names(command))


def _has_wildcard(glob: str) -> bool:
    return "*" in glob or "?" in glob


@lru_cache(maxsize=1 << 14)
def _glob_matches(glob: str, path: str) -> bool:
    return bool(finds(glob_regex(glob), path)) if _has_wildcard(glob) else glob == path


def _arguments_fit(rule: Rule, command: Command) -> bool | None:
    return not rule.arguments or _remembered_match(rule.arguments, command.arguments)


_remembered_match = lru_cache(maxsize=1 << 14)(arguments_match)
