"""Names that are usually symlinks. OpenClaw matches the file that they lead to."""

import posixpath
import re
from functools import lru_cache

from clawc.model.patterns.rule import Rule

# Names that distributions point at a version or an alternative.
_ALTERNATIVES = {
    "python": ("python2.*", "python3.*"),
    "python2": ("python2.*",),
    "python3": ("python3.*",),
    "sh": ("dash", "bash"),
    "awk": ("gawk", "mawk"),
    "vi": ("vim", "vim.*"),
    "vim": ("vim.*",),
    "nc": ("nc.*",),
    "npm": ("npm-cli.js",),
    "npx": ("npx-cli.js",),
    "editor": ("nano", "vim.*"),
    "pager": ("less", "more"),
    "which": ("which.*",),
    "gcc": ("*-gcc", "*gcc-*"),
    "cc": ("*gcc", "*gcc-*", "clang", "clang-*"),
}
# Links to a program that acts by the name under which it is called.
_ACTING_BY_NAME = (
    "pkill",
    "pidof",
    "reboot",
    "poweroff",
    "halt",
    "shutdown",
    "unxz",
    "xzcat",
    "unzstd",
    "zstdcat",
    "lsmod",
)
_MOVED = {"/usr/bin/java": "/usr/lib/jvm/**/java", "/usr/sbin/ip": "/usr/bin/ip"}
# Folders of links, and where those lead: merged /usr, Homebrew's cellar and snaps.
_LINK_FOLDERS = {
    "/(s?bin)/": r"/usr/\1/",
    "(/opt/homebrew|/home/linuxbrew/\\.linuxbrew)/s?bin/": r"\1/Cellar/**/",
    "/snap/bin/": "/snap/*/*/**/",
}


@lru_cache(maxsize=1024)
def usual_targets(program: str) -> tuple[str, ...]:
    """Return globs for the other files that a path or a bare name usually leads to."""
    if program in _MOVED:
        return (_MOVED[program],)
    for folder, target in _LINK_FOLDERS.items():
        if found := re.match(folder, program):
            moved = found.expand(target) + program[found.end() :]
            return (moved, *_renamed(moved))
    return _renamed(program) if posixpath.dirname(program) in ("", "/usr/bin") else ()


def link_advice(program: str) -> str | None:
    """Return how to write a program whose path is usually a link, or None for any other."""
    if "/" not in program:
        return None
    if posixpath.basename(program) in _ACTING_BY_NAME:
        return "write its bare name"
    return "write its real path" if usual_targets(program) else None


def with_targets(rule: Rule) -> list[Rule]:
    """Return the rule, and the same for each usual target: /usr/bin/rm for `/bin/rm`."""
    return [rule, *(Rule(target, rule.arguments) for target in usual_targets(rule.program))]


def _renamed(program: str) -> tuple[str, ...]:
    folder, name = posixpath.split(program)
    return tuple(posixpath.join(folder, other) for other in _ALTERNATIVES.get(name, ()))
