"""Checks that no other user can write what OpenClaw trusts, and finds agents that can."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from clawc.diagnostics.place import Key
from clawc.model.agent.execution import ExecMode, HostKind
from clawc.model.agent.files import FileScope
from clawc.model.agent.sandbox import SandboxMode, WorkspaceAccess
from clawc.model.patterns.credentials import shown_program
from clawc.model.policy import Policy
from clawc.model.risks.risk import Risk
from clawc.model.wording import name_text
from clawc.system.files.includes import included_files
from clawc.system.state.paths import StatePaths, is_present
from clawc.workflows.audit.account import Account
from clawc.workflows.audit.allowed_programs import Allowed, allowed_programs
from clawc.workflows.audit.finding import Finding, Outcome, failure, unchecked, warning
from clawc.workflows.audit.programs import programs_elsewhere
from clawc.workflows.audit.skill_files import lies_in
from clawc.workflows.audit.skills import allowed_names, loaded_copies, unsearched
from clawc.workflows.audit.subject import Subject
from clawc.workflows.audit.writers import Writers

_EVERYWHERE = Path("/")


def check_permissions(subject: Subject) -> Iterator[Finding]:
    writers, folders = Writers(subject.account), subject.skill_folders
    programs = allowed_programs(subject.policy, None, subject.environment.home)
    yield from _state_files(subject.paths, writers)
    if is_present(subject.paths.guard):
        yield from writers.of_tree(subject.paths.guard, "the guard")
    for file in included_files(subject.paths.config, subject.paths.include_roots):
        yield from writers.of_path(file, "an included config")
    for file in filter(is_present, subject.environment.files):
        yield from writers.of_path(file, "the Gateway's environment")
    for program in (subject.policy.deployment.install_policy, subject.deployed.install_policy):
        if program and (path := subject.environment.path(program)):
            yield from writers.of_path(path, "the install-policy program")
    for root in folders.every_root:
        scanned = folders.scan(root)
        for skill in (copy for copies in scanned.skills.values() for copy in copies):
            yield from writers.of_tree(skill.folder, f"skill {name_text(skill.name)}")
        for folder in scanned.folders:
            yield from writers.of_path(folder, "a skill folder")
    yield from _programs(programs, writers)
    yield from unsearched(folders)
    yield from programs_elsewhere(subject.policy)
    yield from _agents_own_writes(subject, programs)
    yield from subject.accepted(Risk.HOST_FILES, Risk.WRITABLE_PROGRAM)


def check_node_permissions(
    policy: Policy, node: str, paths: StatePaths, account: Account
) -> Iterator[Finding]:
    writers = Writers(account)
    yield from _state_files(paths, writers)
    yield from _programs(allowed_programs(policy, node, account.home), writers)
    if policy.deployment.nodes[node].publishes_skills:
        yield from writers.of_tree(paths.state_dir / "skills", "the published skills")


def _state_files(paths: StatePaths, writers: Writers) -> Iterator[Finding]:
    """Yield a finding for each state file that another user could write or create."""
    yield from writers.of_path(paths.state_dir, "the state directory")
    yield from writers.of_path(paths.config, "the config")
    for backup in paths.backups:
        yield from writers.of_path(backup, "a backup that OpenClaw may restore")
    for store in (paths.approvals_file, paths.database, Path(f"{paths.database}-wal")):
        yield from writers.of_path(store, "the approvals store")
    yield from writers.of_tree(paths.credentials, "the credentials and pairings")


def _programs(programs: Iterable[Allowed], writers: Writers) -> Iterator[Finding]:
    for allowed in programs:
        if allowed.folder:
            yield from writers.of_path(allowed.folder, "a folder of allowed programs")
        for file in allowed.files or ():
            yield from writers.of_path(file, "an allowed program")
        if allowed.files is None:
            why = f"the programs that {shown_program(allowed.rule)} matches cannot be listed"
            yield unchecked(why, allowed.rule.place).of(*allowed.agents)


def _agents_own_writes(subject: Subject, programs: list[Allowed]) -> Iterator[Finding]:
    declared = [agent for agent in subject.policy.agents if agent in subject.deployed.agents]
    reaches = {agent: reach for agent in declared if (reach := _reach(subject, agent))}
    for agent, reach in reaches.items():
        yield from (finding.of(agent) for finding in _own_skills(subject, agent, reach))
    for allowed in programs:
        places = (allowed.folder,) if allowed.folder else allowed.files or ()
        for agent in filter(reaches.__contains__, dict.fromkeys(allowed.agents)):
            # Writing anywhere is a risk of its own, which the policy had to accept.
            if reaches[agent] != _EVERYWHERE and any(
                lies_in(one, reaches[agent]) for one in places
            ):
                yield _own_program(subject, agent, allowed).of(agent)


def _own_skills(subject: Subject, agent: str, reach: Path) -> Iterator[Finding]:
    for name in allowed_names(subject, agent):
        skill = f"skill {name_text(name)}"
        for winner in loaded_copies(subject.skill_folders, agent, name)[:1]:
            fix = "remove its tools that write, or sandbox it with `workspace ro`"
            if lies_in(winner.folder, reach):
                message = f"the agent can write {skill}, which it loads"
                yield warning(message, Key(str(winner.folder)), fix)
            else:
                message = f"the agent can replace {skill} by writing a copy into its workspace"
                yield warning(message, fix=fix)


def _own_program(subject: Subject, agent: str, allowed: Allowed) -> Finding:
    message = (
        f"the agent can write {shown_program(allowed.rule)}, which is in its workspace, and run it"
    )
    if accept := subject.policy.agents[agent].accepts.get(Risk.WRITABLE_PROGRAM):
        return Finding(Outcome.ACCEPTED, f"{message}: {accept.reason}", accept.span)
    return failure(message, allowed.rule.place, "move the program out of the workspace")


def _reach(subject: Subject, agent: str) -> Path | None:
    """Return the folder on this host that a deployed agent can write unasked, or None."""
    posture = subject.deployed.agents[agent]
    execution, sandbox = posture.execution, posture.sandbox
    has_shell = execution.mode is ExecMode.FULL and execution.host.kind is not HostKind.NODE
    has_tool = any(map(posture.uses, subject.state.release.writing_tools))
    is_confined = sandbox.mode is SandboxMode.ALL
    if has_shell and execution.host.kind is not HostKind.SANDBOX:
        return _EVERYWHERE
    if has_tool and not is_confined and posture.files is FileScope.ANYWHERE:
        return _EVERYWHERE
    if (
        (has_tool and not is_confined)
        or posture.writes_from_sandbox
        or ((has_tool or has_shell) and sandbox.workspace is WorkspaceAccess.READ_WRITE)
    ):
        return subject.skill_folders.workspaces[agent]
    return None
