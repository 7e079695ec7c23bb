"""Finds the programs, scripts and modules that run, and that some agent can write."""

import re
from collections.abc import Iterator
from itertools import chain

from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.patterns.known_uses import is_harmless
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import (
    SHARED_FILES,
    holding_folder,
    overlapping_folder,
    writable_place,
)
from clawc.model.risks.code_files import DATA_ENDING, code_files, possible_modules
from clawc.model.risks.command_risks import (
    OWN_SCRIPT,
    UnaskedCommands,
    obeys_where_it_starts,
)
from clawc.model.risks.gateway_code import gateway_code, possible_gateway_code
from clawc.model.risks.ground import Ground
from clawc.model.risks.path_text import tidied_path
from clawc.model.risks.rule_contents import (
    has_relative_operand,
    named_paths,
    scripts_of,
)
from clawc.model.risks.subject import Subject, repositories
from clawc.model.risks.written import DOWNLOADS, job_targets, makes_an_archive, set_workspaces

_ON_PATH = frozenset({"bin", "sbin", ".bin"})


def replaceable_files(subject: Subject) -> Iterator[Ground]:
    """Yield each rule that may run a file from a folder in which some agent writes."""
    folders = subject.written_here
    packages = tuple(one for one in folders if not re.search(f"{DATA_ENDING}$", one))
    # Node obeys the nearest `package.json` above a script.
    projects = (
        *packages,
        *(one.removesuffix("/package.json") for one in folders if one.endswith("/package.json")),
    )
    for rule in subject.commands.rules if folders else ():
        possible = possible_modules(rule.program, *scripts_of(rule)) if subject.needs_proof else ()
        files = dict.fromkeys(possible, projects)
        files = {one: packages if "/*/**." in one else folders for one in code_files(rule)} | files
        for file, written in files.items():
            if folder := holding_folder(file, written):
                writer = "it" if holding_folder(file, subject.own_folders) else "another agent"
                reason = f"{writer} can write in `{folder}`, and so replace `{file}`"
                yield Ground(reason, rule.place, rule=rule)
                break


def folders_on_path(subject: Subject) -> Iterator[Ground]:
    """Yield a ground if some agent writes where a command, even an approved one, finds programs."""
    folders = subject.written_here
    if not (folders and subject.runs_on_host):
        return
    # A relative one lies wherever the command starts.
    paths = map(tidied_path, subject.path_folders)
    prepended = (f"{one}/*" if one.startswith(("/", "~")) else "/**" for one in paths)
    searched = [one for one in folders if _ON_PATH & {*one.split("/")[-2:]}]
    searched += filter(None, (holding_folder(one, folders) for one in prepended))
    for folder in searched[:1]:
        reason = f"an agent can write in `{folder}`, where any program may look for another"
        rule = next(iter(subject.commands.rules), None)
        yield Ground(reason, rule.place if rule else subject.place("exec"), rule=rule)


def shared_scripts(subject: Subject) -> Iterator[Ground]:
    """Yield each rule for a script in a folder such as `/tmp`."""
    for rule in subject.commands.rules:
        for script in (one for one in scripts_of(rule) if holding_folder(one, SHARED_FILES)):
            yield Ground(f"anyone can write where `{script}` lies", rule.place, rule=rule)


def gateway_files(subject: Subject) -> Iterator[Ground]:
    """Yield the Gateway's own code that the agent can write."""
    folders = subject.own_folders
    if subject.needs_proof and subject.posture.browser.enabled:
        folders += (f"{DOWNLOADS}/downloads", *subject.written.by_gateway)
    possible = possible_gateway_code(subject.deployment) if subject.needs_proof else ()
    for file, line in chain(gateway_code(subject.deployment), possible) if folders else ():
        if folder := holding_folder(file, folders):
            place = line or subject.place("folder", folder) or subject.place("exec")
            yield Ground(f"it can write in `{folder}`, where the Gateway runs code", place, file)
    for job in subject.deployment.automations if folders else ():
        if job.rule and (doubt := _code_of_a_job(job.rule, subject)):
            reason = f"the automation `{job.name}` {doubt}"
            yield Ground(reason, job.place, job.name, way_out=OWN_SCRIPT)


def _code_of_a_job(rule: Rule, subject: Subject) -> str | None:
    """Return how a job's command may run what an agent wrote."""
    files = (file for file in code_files(rule) if "/" in file)
    if found := next(filter(None, map(writable_place, files)), None):
        return f"runs `{found[0]}`, which is in {found[1]}"
    if obeys_where_it_starts(rule):
        return "obeys files where it starts, as in a workspace"
    job = UnaskedCommands(Execution(ExecMode.ALLOWLIST, (rule,)), has_writing_tool=False)
    for path in repositories([rule]) if subject.needs_proof else ():
        if overlapping_folder(path, subject.own_folders):
            return f"may obey what an agent writes in the repository `{path}`"
    for path in named_paths(rule):
        if job.runners and overlapping_folder(path, subject.own_folders):
            return f"may run what an agent writes in `{path}`"
        if not is_harmless(rule.program) and overlapping_folder(path, subject.written.linkable):
            return f"may follow a link that a sandbox puts in `{path}`"
    workspaces = set_workspaces(subject.deployment)
    for path in job_targets(rule) if job.writers and not makes_an_archive(rule) else ():
        if overlapping_folder(path, workspaces):
            return f"may copy what an agent writes to `{path}`, where the Gateway looks for code"
    if subject.needs_proof and job.writers and has_relative_operand(rule):
        return "may copy what an agent writes to wherever it starts"
    return None
