"""Checks that each allowed program exists, and is written by its real path."""

import os
import shlex
import stat
from collections.abc import Iterator
from pathlib import Path

from clawc.model.patterns.credentials import shown_program
from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy
from clawc.model.wording import first_few, name_text
from clawc.system.files.programs import this_machine
from clawc.workflows.audit.account import ROOT, Account
from clawc.workflows.audit.allowed_programs import (
    MOST_ENTRIES,
    Allowed,
    admits,
    allowed_programs,
    hosts_with_rules,
)
from clawc.workflows.audit.finding import Finding, fact, failure, unchecked, warning
from clawc.workflows.audit.subject import Subject


def check_programs(subject: Subject) -> Iterator[Finding]:
    meant, home = subject.policy.deployment, subject.environment.home
    for allowed in allowed_programs(subject.policy, None, home):
        yield from (finding.of(*allowed.agents) for finding in _spelling(allowed, home))
    if program := meant.install_policy:
        rule = Rule(program, None, place=meant.places.get(("install-policy", "")))
        files = tuple(Path(found) for found in (program,) if os.path.isfile(found))  # noqa: PTH113
        yield from _spelling(Allowed(rule, (), files), home)
    yield from programs_elsewhere(subject.policy)


def check_node_programs(policy: Policy, node: str, account: Account) -> Iterator[Finding]:
    for allowed in allowed_programs(policy, node, account.home):
        findings = [*_spelling(allowed, account.home), *_node_refusals(allowed, account)]
        yield from (finding.of(*allowed.agents) for finding in findings)


def programs_elsewhere(policy: Policy) -> Iterator[Finding]:
    for node, programs in hosts_with_rules(policy).items():
        if node is not None:
            why = (
                f"{first_few(list(programs))} on node {name_text(node)} cannot be checked from "
                "this host"
            )
            fix = f"run `clawc audit POLICY --on-node {shlex.quote(node)}` on that node"
            yield unchecked(why, policy.deployment.places.get(("node", node)), fix)


def _spelling(allowed: Allowed, home: Path) -> Iterator[Finding]:
    written, place = shown_program(allowed.rule), allowed.rule.place
    if allowed.files is None:
        why = (
            f"{written} is too broad to check: clawc searches one folder of at most "
            f"{MOST_ENTRIES:,} entries"
        )
        yield unchecked(why, place, "name the programs, or a narrower folder")
    elif read_program(written).kind is ProgramKind.NAME:
        yield _bare_name(allowed)
    elif not allowed.files:
        flaw = "matches no file" if allowed.folder else "does not exist, or is not a file"
        yield failure(
            f"{written} {flaw}", place, "install it, correct the path, or remove the rule"
        )
    else:
        yield from _real_paths(allowed, allowed.files, home)


def _bare_name(allowed: Allowed) -> Finding:
    written, place = shown_program(allowed.rule), allowed.rule.place
    for file in allowed.files or ():
        message = (
            f"{written} is a bare name, so it allows whichever program comes first on the PATH"
        )
        return failure(
            message, place, f"write {os.path.realpath(file)}, its real path on this host"
        )
    message = f"{written} is a bare name, and is not on this PATH"
    return failure(message, place, "install it and write its real path, or remove the rule")


def _real_paths(allowed: Allowed, files: tuple[Path, ...], home: Path) -> Iterator[Finding]:
    rule = allowed.rule
    real = {file: Path(os.path.realpath(file)) for file in files}
    matched = [file for file in files if file == real[file] or admits(rule, real[file], home)]
    usable = [file for file in matched if file.stat().st_mode & 0o111]
    if usable:
        found = (
            f"matches {first_few(list(map(str, usable)))}"
            if allowed.folder
            else "exists, and is a real path"
        )
        yield fact(f"{shown_program(rule)} {found}", programs=list(map(str, usable)))
    elif matched:
        fix = f"run `chmod +x {shlex.quote(str(matched[0]))}`, or remove the rule"
        yield failure(f"{matched[0]} is not executable", rule.place, fix)
    for file in sorted(real.keys() - set(matched)):
        message = f"{file} leads through a symlink, but OpenClaw matches the real path"
        yield (warning if usable else failure)(message, rule.place, f"write {real[file]}")


def _node_refusals(allowed: Allowed, account: Account) -> Iterator[Finding]:
    """Yield a failure for each program that a node refuses because it could change."""
    machine = this_machine(account.home)
    for file in allowed.files or ():
        program = machine.locate(str(file))
        if program and program.is_script:
            message = f"a node refuses {file}, as it is a script"
            yield failure(
                message, allowed.rule.place, "allow a compiled program, or remove the rule"
            )
        elif own := next((one for one in (file, file.parent) if _is_own(one, account)), None):
            message = f"a node refuses {file}, as the node's own user can write {own}"
            fix = (
                "make root the owner of the program and its folder, and run the node as another "
                "user"
            )
            yield failure(message, allowed.rule.place, fix)


def _is_own(path: Path, account: Account) -> bool:
    status = path.stat()
    if account.uid in (ROOT, status.st_uid) or status.st_mode & stat.S_IWOTH:
        return True
    return account.uid == os.geteuid() and os.access(path, os.W_OK)
