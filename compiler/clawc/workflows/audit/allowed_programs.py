"""The files on this machine that a policy's `allow` rules stand for."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from clawc.model.agent.execution import HostKind
from clawc.model.patterns.matching import Command, program_matches
from clawc.model.patterns.programs import HOME, ProgramKind, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy

MOST_ENTRIES = 20_000


@dataclass(frozen=True, slots=True)
class Allowed:
    """One allowed program, and the files that it matches.

    `folder` is where a glob starts. `files` is None if there are too many to list.
    """

    rule: Rule
    agents: tuple[str, ...]
    files: tuple[Path, ...] | None
    folder: Path | None = None


def hosts_with_rules(policy: Policy) -> dict[str | None, dict[str, tuple[Rule, list[str]]]]:
    """Return each allowed program's first rule and its agents, by node (None is the gateway)."""
    hosts: dict[str | None, dict[str, tuple[Rule, list[str]]]] = {}
    for agent, posture in policy.deployment.agents.items():
        execution = posture.execution
        if execution.host.kind is not HostKind.SANDBOX:
            for rule in execution.rules:
                programs = hosts.setdefault(execution.host.node, {})
                programs.setdefault(rule.program, (rule, []))[1].append(agent)
    return hosts


def allowed_programs(policy: Policy, node: str | None, home: Path) -> list[Allowed]:
    programs = hosts_with_rules(policy).get(node, {})
    return [_located(rule, tuple(agents), home) for rule, agents in programs.values()]


def admits(rule: Rule, path: Path, home: Path) -> bool:
    return program_matches(rule, Command(str(path), str(path), (), str(home)))


def _located(rule: Rule, agents: tuple[str, ...], home: Path) -> Allowed:
    program = read_program(rule.program)
    if program.kind is ProgramKind.NAME:
        found = shutil.which(program.glob)
        return Allowed(rule, agents, (Path(found),) if found else ())
    glob = program.glob.replace(HOME, str(home))
    if program.kind is not ProgramKind.PATH or not glob.startswith("/"):
        return Allowed(rule, agents, None)
    if program.is_literal:
        return Allowed(rule, agents, (Path(glob),) if os.path.isfile(glob) else ())  # noqa: PTH113
    fixed = re.split(r"[*?]", glob, maxsplit=1)[0].rpartition("/")[0]
    folder, files = Path(fixed or "/"), []
    depth = MOST_ENTRIES if "**" in glob else glob.count("/") - fixed.count("/")
    for count, entry in enumerate(_entries(folder, depth)):
        if count == MOST_ENTRIES:
            return Allowed(rule, agents, None, folder)
        if admits(rule, entry, home) and os.path.isfile(entry):  # noqa: PTH113
            files.append(entry)
    return Allowed(rule, agents, tuple(files), folder)


def _entries(folder: Path, depth: int) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        yield from (Path(parent, name) for name in sorted(folders + files))
        if len(Path(parent).parts) - len(folder.parts) + 1 >= depth:
            folders.clear()
        folders.sort()
