"""Warns of rules that match nothing on this machine, because their program is a link."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.model.agent.execution import HostKind
from clawc.model.gateway.deployment import Deployment
from clawc.model.patterns.matching import Command, program_matches
from clawc.model.patterns.programs import HOME, ProgramKind, read_program
from clawc.model.patterns.rule import Rule


def dead_rule_warnings(meant: Deployment) -> Iterator[Diagnostic]:
    """Yield one warning for each such program of the agents that run commands on the gateway."""
    dead: dict[str, Rule] = {}
    for execution in dict.fromkeys(posture.execution for posture in meant.agents.values()):
        if execution.host.kind is HostKind.GATEWAY:
            # The guard matches an exception by name too, so only an `allow` can be dead.
            for rule in _dead(execution.rules):
                dead.setdefault(rule.program, rule)
    for program, rule in dead.items():
        real = _real_path(rule)
        message = (
            f"the rules for {program} never match on this machine, because it is a link to {real}"
        )
        hint = f"write {real} instead, since OpenClaw matches a command by its real path"
        if real and Path(real).name != Path(program).name:
            hint += "; if several programs link to that file, the rule would allow them all"
        yield Diagnostic("dead-rule", message, rule.place, hint, severity=Severity.WARNING)


def _dead(rules: tuple[Rule, ...]) -> Iterator[Rule]:
    """Yield the rules for a link, unless the same rule is also there for its real path."""
    written, home = set(rules), os.path.expanduser("~")  # noqa: PTH111
    for rule in rules:
        real = _real_path(rule)
        if (
            real
            and replace(rule, program=real) not in written
            and not program_matches(rule, Command(real, real, (), home))
        ):
            yield rule


def _real_path(rule: Rule) -> str | None:
    program = read_program(rule.program)
    path = program.glob.replace(HOME, os.path.expanduser("~"))  # noqa: PTH111
    is_one_file = program.kind is ProgramKind.PATH and program.is_literal and path.startswith("/")
    return os.path.realpath(path) if is_one_file and os.path.isfile(path) else None  # noqa: PTH113
