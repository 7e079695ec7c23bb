"""Rules from policy syntax, and the commands that witnesses stand for."""

import posixpath
from dataclasses import replace

from clawc.model.patterns.exceptions import reach
from clawc.model.patterns.matching import Command, matches
from tests.policies import resolved


def rule(text):
    policy = resolved(f"level l {{\n exec ask\n allow {text}\n}}")
    [found] = policy.levels["l"].posture.execution.rules
    return found


def command_of(argv):
    """A bare name resolves to a directory that no rule of these tests names."""
    name, *arguments = argv
    return Command(name, name if "/" in name else f"/elsewhere/{name}", tuple(arguments))


def exception_matches(exception, command):
    """Return whether an exception applies, by the typed name or the real path. None if unsure."""
    name = posixpath.basename(command.name)
    typed = replace(command, name=name, path=command.path or command.name)
    found = {matches(one, typed) for one in reach(exception)}
    return True if True in found else None if None in found else False
