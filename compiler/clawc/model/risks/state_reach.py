"""The ways in which an agent can read or change OpenClaw's own files."""

import posixpath
from collections.abc import Iterable, Iterator

from clawc.diagnostics.place import Place
from clawc.model.agent.files import FILE_TOOLS, MEDIA_TOOLS, FileScope
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.agent_effects import Keys
from clawc.model.keys.classes import items_of
from clawc.model.patterns.known_uses import is_harmless
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import (
    WORKSPACES,
    holding_folder,
    overlapping_folder,
)
from clawc.model.risks.command_risks import RiskyRule, besides, is_known_use, rule_grounds
from clawc.model.risks.ground import Ground
from clawc.model.risks.moved_state import copies_of, moved_state
from clawc.model.risks.path_text import tidied_path
from clawc.model.risks.programs.paths import exposes_state
from clawc.model.risks.rule_contents import named_paths, program_name, takes
from clawc.model.risks.side_effects import shared_key
from clawc.model.risks.subject import Subject, repositories
from clawc.model.risks.written import attachable_folders, set_folders

_NAME_THE_FILE = "write the arguments out, with `<path /dir>` for a file"
# Any agent can read in the folders that these name.
_SHOWN_TO_ALL = Keys(
    """
    skills.load.extraDirs|allowSymlinkTargets channels.trustedLocalFileRoots|attachmentRoots
    """
)
_NARROWER = "name a narrower folder, such as one under `/srv`"
_TWO_FILES = "^(?:-C\0[^\0]*\0|-[^C\0][^\0]*\0)*diff\0(?:(?:-[^\0]*\0)*[^-\0][^\0]*\0){2}"


def private_mounts(subject: Subject) -> Iterator[Ground]:
    """Yield each `set` that gives some agent a private folder, or a socket, of the host."""
    for _, key, folder in set_folders(subject.deployment):
        writing = folder.writable and ".openclaw" not in folder.path  # a workspace may lie there
        if exposes_state(folder.path, writing=writing) or folder.path.endswith(".sock"):
            reason = f"`{folder.path}` reaches OpenClaw's state, a home or system files"
            yield Ground(reason, subject.deployment.settings[key].place, folder.path)


def state_writing(subject: Subject) -> Iterator[Ground]:
    """Yield the grounds of `host-files` on which the agent can change the config."""
    if subject.writing_tools:
        harm = f"`{subject.writing_tools[-1]}` can reach OpenClaw's own config"
        yield from _file_tool_grounds(subject, harm, writing=True)
    for path, place in subject.served.items():
        if exposes_state(path, writing=True):
            reason = f"a file server lets it write OpenClaw's state or system files in `{path}`"
            yield Ground(reason, place, f"write {path}", way_out=_NARROWER)
    yield from _file_rule_grounds(subject, subject.commands.state_writers)
    yield from _start_folder_grounds(subject, writing=True)
    yield from _moved_state_grounds(subject, subject.own_folders, "write")
    yield from _link_grounds(subject, [one.rule for one in subject.commands.writers], writes=True)
    yield from _linked_roots(subject)


def state_reading(subject: Subject) -> Iterator[Ground]:
    """Yield the other grounds of `host-files`."""
    yield from token_reading_tool(subject)
    yield from _file_rule_grounds(subject, subject.commands.state_readers)
    yield from _start_folder_grounds(subject, writing=False)
    yield from _moved_state_grounds(subject, read_folders(subject), "read")
    yield from _link_grounds(subject, subject.commands.rules, writes=False)


def _link_grounds(subject: Subject, rules: Iterable[Rule], *, writes: bool) -> Iterator[Ground]:
    """Yield each rule that may follow a link that a sandbox made."""
    linkable = () if subject.posture.execution.host.node else subject.written.linkable
    if not linkable:
        return
    relative = {one.rule for one in subject.commands.in_start_folder(writes=writes)}
    starts = (WORKSPACES, *(folder.path for folder in subject.posture.folders.listed))
    for rule in (rule for rule in rules if not is_harmless(rule.program)):
        paths = (*named_paths(rule), *(starts if rule in relative else ()))
        if folder := next(filter(None, (overlapping_folder(one, linkable) for one in paths)), None):
            reason = f"a sandbox can put a link to any file in `{folder}`, and this may follow it"
            yield Ground(reason, rule.place, rule=rule, way_out="mount that folder with `:ro`")


def _linked_roots(subject: Subject) -> Iterator[Ground]:
    """Yield each granted folder that a sandbox can replace with a link to any other."""
    linkable = subject.written.linkable
    if not linkable:
        return
    roots = {one.path: subject.place("folder", one.path) for one in subject.posture.folders.listed}
    for _, key, folder in set_folders(subject.deployment):
        if folder.path in roots or (key[-1] == "binds" and subject.is_in_sandbox):
            roots[folder.path] = subject.deployment.settings[key].place
    for path, place in (roots | subject.served).items():
        if above := holding_folder(posixpath.dirname(path), linkable):
            reason = f"a sandbox can write in `{above}`, and so make `{path}` a link to any folder"
            yield Ground(reason, place, f"write {path}", way_out="move the two apart")


def shown_folders(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    for path, setting in deployment.settings.items():
        if shared_key(path) in _SHOWN_TO_ALL:
            yield from ((tidied_path(str(one)), setting.place) for one in items_of(setting.value))


def read_folders(subject: Subject) -> Iterator[str]:
    """Yield the paths that the agent's folders, mounts and rules let it read or delete."""
    yield from subject.served
    if subject.posture.uses_any(FILE_TOOLS):
        yield from (path for path, _ in shown_folders(subject.deployment))
    if subject.posture.uses_any(FILE_TOOLS) or subject.commands.rules:
        yield from (folder.path for folder in subject.posture.folders.listed)
    else:
        yield from (folder.path for folder in subject.posture.folders.attachable())
    if subject.is_in_sandbox:
        mounts = set_folders(subject.deployment)
        yield from (folder.path for _, key, folder in mounts if key[-1] == "binds")
    for rule in subject.commands.opening_files():
        yield from named_paths(rule)
    if subject.needs_proof:
        yield from repositories(subject.commands.rules)


def _moved_state_grounds(subject: Subject, folders: Iterable[str], verb: str) -> Iterator[Ground]:
    moved = list(moved_state(subject.deployment))
    if verb == "read":
        moved += copies_of([path for path, _ in moved], subject.deployment)
    # The usual state folder holds the workspaces, but no workspace holds it.
    reached = tuple(sorted(set(folders) - {WORKSPACES})) if moved else ()
    attachable = attachable_folders(subject.deployment) if moved and verb == "read" else ()
    for path, place in moved:
        own = holding_folder(path, attachable) if attachable and "*" not in path else None
        if folder := own or (reached and overlapping_folder(path, reached)):
            reason = f"it can {verb} in `{folder}`, and OpenClaw's own files may be in `{path}`"
            yield Ground(reason, place, f"{verb} {path}", way_out="move the two apart")


def _start_folder_grounds(subject: Subject, *, writing: bool) -> Iterator[Ground]:
    """Yield a ground for each private folder in which a command may take a relative path."""
    if subject.posture.execution.host.node:
        relative = subject.commands.in_start_folder(writes=writing)
        for risky in (one for one in relative if not _keeps_to_a_repository(one.rule)):
            reason = f"{risky.reason}, and on a node that may be the home folder"
            yield Ground(reason, risky.rule.place, rule=risky.rule, way_out=_NAME_THE_FILE)
    starts = {one.path: subject.place("folder", one.path) for one in subject.posture.folders.listed}
    for _, key, folder in set_folders(subject.deployment):
        if key[-1] != "binds" and exposes_state(folder.path, writing=False):
            starts[folder.path] = subject.deployment.settings[key].place
    for path in sorted(path for path in starts if exposes_state(path, writing=writing)):
        for risky in subject.commands.in_start_folder(writes=writing)[:1]:
            yield Ground(
                f"{risky.reason}, and it may start in `{path}`",
                starts[path],
                f"{'write' if writing else 'read'} {path}",
                way_out=_NARROWER,
            )


def _keeps_to_a_repository(rule: Rule) -> bool:
    """Return whether the rule is for Git, and cannot compare two files outside a repository."""
    return program_name(rule) == "git" and is_known_use(rule) and not takes(rule, _TWO_FILES)


def token_reading_tool(subject: Subject) -> Iterator[Ground]:
    posture = subject.posture
    tool = next(filter(posture.uses, ("read", *sorted(MEDIA_TOOLS - {"memory_get"}))), None)
    # Without a file tool, OpenClaw keeps the others out of a `folder`.
    if tool and (posture.files is FileScope.ANYWHERE or posture.uses_any(FILE_TOOLS)):
        harm = f"`{tool}` can reach the gateway's token"
        yield from _file_tool_grounds(subject, harm, writing=False)


def _file_tool_grounds(subject: Subject, reason: str, *, writing: bool) -> Iterator[Ground]:
    """`hide` lifts none of these: the token has copies, and a process's files are in /proc."""
    access = "write" if writing else "read"
    if subject.posture.files is FileScope.ANYWHERE:
        yield Ground(reason, subject.place("files"), access)
        return
    for folder in sorted(subject.posture.folders.listed):
        if folder.writable >= writing and exposes_state(folder.path, writing=writing):
            yield Ground(
                f"`folder {folder}` lets it {access} OpenClaw's state, a home or system files",
                subject.place("folder", folder.path),
                f"{access} {folder.path}",
                way_out=_NARROWER,
            )


def _file_rule_grounds(subject: Subject, found: list[RiskyRule]) -> Iterator[Ground]:
    if found and "host-files" not in subject.forbidden:
        found = besides(found, subject.commands.runners)
    return rule_grounds(found, _NAME_THE_FILE)
