"""The commands that can write a plugin or a repository's config in a workspace."""

from collections.abc import Iterator

from clawc.model.agent.execution import HostKind
from clawc.model.agent.sandbox import WorkspaceAccess
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import WORKSPACES, overlapping_folder
from clawc.model.risks.code_files import DATA_ENDING
from clawc.model.risks.command_risks import UnaskedCommands
from clawc.model.risks.ground import Ground
from clawc.model.risks.rule_contents import named_paths, program_name, takes, takes_only
from clawc.model.risks.subject import Subject
from clawc.model.risks.written import set_folders, set_workspaces

_CHECKOUT = (
    "^(?:-[Cc]\0[^\0]*\0|-[-Pp][^\0]*\0)*"
    "(?:checkout|switch|restore|reset|pull|merge|rebase|cherry-pick|revert|clone|worktree|mv)\0"
)
_OBEYED = (".openclaw/extensions", ".openclaw/worktree-setup.sh", ".git", "HEAD")
_PLANTS = "can write a plugin or a git config in a workspace, and the Gateway runs code from both"
_WAY_OUT = "have it `ask` first, or let it write only a `<path /dir>` or a name like `<word>.txt`"

# Neither git nor OpenClaw takes code from such a file, wherever a listed command may start.
_DATA_FILE = f"(?:\\./)?(?:[^./\0][^/\0]*/)*[^/\0]*{DATA_ENDING}"
_WHOLE_PATH = "[/~][^\0]*"
_INERT = f"(?:{_DATA_FILE}|{_WHOLE_PATH}|-[^/\0]*|[0-9]+[KMG]?|)\0"
_ARCHIVE = f"(?:{_DATA_FILE}|{_WHOLE_PATH}|-)"
_ANY = "(?:[^\0]*\0)*"
_WHOLE_COPY = "^(?:--?[A-Za-z][A-Za-z-]*\0)*(?:(?:[\\w.@-]+:)?/[^\0]*\0)+$"
# For these, only one argument is written. A relative target may be a folder, so its sources count.
_INERT_USES = {
    **dict.fromkeys(("cp", "mv"), f"^{_ANY}{_WHOLE_PATH}\0(?:-[^\0]*\0)*$"),
    **dict.fromkeys(("tar", "gtar", "bsdtar"), f"^(?:-v\0)*-?[a-z]*f\0{_ARCHIVE}\0{_ANY}$"),
}


def planted_plugins(subject: Subject) -> Iterator[Ground]:
    """Yield each unasked command, or sandbox, that can write code for the Gateway in a workspace.

    OpenClaw runs parts of a plugin there as it starts, whatever the config says, and it runs git
    there for a new session. The guard keeps the file tools out, but cannot see into a command.
    """
    posture, host = subject.posture, subject.posture.execution.host
    named = list(set_folders(subject.deployment))
    workspaces = [WORKSPACES, *set_workspaces(subject.deployment)]
    # An agent without a workspace of its own gets a folder below the one for all agents.
    workspaces += (f"{one.path}/*" for agent, key, one in named if not agent and "workspace" in key)

    def reaches(*paths: str) -> bool:
        obeyed = (f"{workspace}/{name}" for workspace in workspaces for name in _OBEYED)
        return any(overlapping_folder(one, paths) for one in obeyed)

    for path, place in subject.served.items():
        if reaches(path):
            yield Ground(f"a file server {_PLANTS}", place, path, way_out="serve another folder")
    has_shell = posture.has_exec and (host.kind is HostKind.SANDBOX or host.or_sandbox)
    if has_shell or subject.sandbox_code:
        mounts = (one.path for _, key, one in named if key[-1] == "binds" and one.writable)
        if posture.sandbox.workspace is WorkspaceAccess.READ_WRITE or reaches(*mounts):
            way_out = "write `workspace none` or `workspace ro`"
            reason = f"a command in its sandbox {_PLANTS}"
            yield Ground(reason, subject.place("sandbox"), "plugins", way_out=way_out)
    if host.kind is not HostKind.NODE:
        commands = subject.commands
        whole = {one.rule for one in commands.writers if reaches(*named_paths(one.rule))}
        planting = whole | _writing_where_they_start(commands)
        for rule in (rule for rule in commands.rules if rule in planting):
            yield Ground(f"this command {_PLANTS}", rule.place, rule=rule, way_out=_WAY_OUT)
    is_chosen = subject.written.any_revision and subject.needs_proof
    jobs = (job.rule for job in subject.deployment.automations if job.rule)
    for rule in filter(_checks_out, (*subject.commands.rules, *jobs)) if is_chosen else ():
        reason = "an agent can push any commit to a branch, and this checks out its scripts"
        yield Ground(
            reason, rule.place, rule=rule, way_out="name each branch that `git push` takes"
        )


def _writing_where_they_start(commands: UnaskedCommands) -> set[Rule]:
    """Return the rules that may write such code below the folder in which they start."""
    writers = {one.rule for one in commands.writers}
    if writers:
        writers &= {one.rule for one in commands.in_start_folder(writes=True)}
        writers -= {rule for rule in writers if _copies_between_whole_paths(rule)}
    suspects = writers | set(filter(_checks_out, commands.rules))
    # A known use writes only the files that it names, or those of a fixed revision.
    unknown = {one.rule for one in commands.unknown} if suspects else set()
    return (suspects & unknown) | {rule for rule in writers if not _writes_only_data(rule)}


def _checks_out(rule: Rule) -> bool:
    return program_name(rule) == "git" and takes(rule, _CHECKOUT)


def _copies_between_whole_paths(rule: Rule) -> bool:
    return program_name(rule) in ("cp", "rsync", "scp") and takes_only(rule, _WHOLE_COPY)


def _writes_only_data(rule: Rule) -> bool:
    """Return whether each relative path that a known use may write is known to be inert."""
    own = _INERT_USES.get(program_name(rule))
    return takes_only(rule, f"^(?:{_INERT})*$", *filter(None, [own]))
