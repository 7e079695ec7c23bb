"""The ways to what any conversation leaves on the host: the log, attachments and commands."""

from collections.abc import Iterator

from clawc.model.agent.execution import ExecMode
from clawc.model.agent.files import FileScope
from clawc.model.agent.posture import Posture
from clawc.model.gateway.deployment import Deployment
from clawc.model.patterns.known_table import SWITCHES
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import ATTACHMENTS, holding_folder, overlapping_folder
from clawc.model.risks.ground import Ground
from clawc.model.risks.path_text import tidied_path
from clawc.model.risks.programs.paths import PRIVATE_PATH
from clawc.model.risks.programs.runner_kinds import either, option, other_than
from clawc.model.risks.rule_contents import (
    has_choice,
    named_paths,
    program_name,
    takes,
    takes_only,
)
from clawc.model.risks.state_reach import read_folders
from clawc.model.risks.subject import Subject
from clawc.model.risks.written import attachable_folders
from clawc.releases.tool_table import names

_KEY = ("logging", "file")
_USUAL_LOGS = ["/tmp/openclaw*/*.log", "~/.openclaw/logs/*.log"]
# Where a service manager keeps what the Gateway prints.
_SYSTEM_COPIES = (
    *(f"/var/log/{name}*" for name in ("syslog", "messages", "daemon.log", "user.log")),
    *(f"{folder}/**" for folder in ("/var/log/journal", "/run/log/journal", "/var/log/pods")),
    *(f"/var/{folder}/containers/**" for folder in ("log", "lib/docker")),
    "/var/lib/containers/storage/**",
    "~/Library/Logs/openclaw/**",
)
_LISTING = names("ls dir vdir tree find gfind fd du rg lsof")
_SHOWING_COMMANDS = names("ps top pgrep pstree w")
_HARM = "the Gateway's log, which may quote any conversation"

_ARGUMENTS = "(?:[^\0]*\0)*"
_NAME = "[A-Za-z][^\0]*\0"
_FILTERS = ["--since", "--until", "--grep", "--priority", "--output", "-S", "-U", "-g", "-p", "-o"]
_PAST_FILTERS = f"^(?:(?:{either(*_FILTERS)})\0[^\0]*\0|{other_than(_FILTERS, chr(0))}\0)*"
# A name or pattern that may take in the Gateway's service, or `+`, which adds other entries.
_WIDE = f"{_PAST_FILTERS}[^\0]*(?:openclaw|[*?+[]|user@|\\.slice|\\.scope)"
# Any other option may take the next word, which would then be no name.
_OPTION = (
    "(?:-[alqft]*n|--(?:lines|tail|since|until|namespace|container|context)|-c)\0[^\0]*\0"
    "|(?:-[alqf]+|--(?:no-pager|user|system|all|full|quiet|follow|timestamps)|--[^\0]*=[^\0]*)\0"
)
_MAY_TAKE_A_VALUE = f"-{other_than([one[1:] for one in sorted(SWITCHES)], chr(0))}"
_SERVICES = f"(?:{_OPTION})*{_NAME}(?:{_OPTION}|{_NAME})*$"  # a number may be a process's id
_CONTAINERS = (
    "(?:^|\0)logs\0",
    f"^{_ARGUMENTS}logs\0(?:{_OPTION})*{_NAME}{_ARGUMENTS}$",
)
# By program: the arguments with which it prints a log, and those that pick one by its name.
_PRINTING = {
    "journalctl": (
        "",
        f"{_PAST_FILTERS}(?:(?:-[bef]*u\0|--(?:user-)?unit[=\0]){_NAME}|-k\0|--disk-usage\0)"
        f"{_ARGUMENTS}$",
    ),
    "systemctl": (
        f"^(?:-[^\0]*\0|{_MAY_TAKE_A_VALUE}\0[^\0]*\0)*status\0",
        f"^(?:{_OPTION})*status\0{_SERVICES}",
    ),
    "service": ("\0status\0", f"^{_NAME}status\0$"),
    **dict.fromkeys(names("docker docker-compose podman podman-compose kubectl oc"), _CONTAINERS),
}


def log_files(deployment: Deployment) -> list[str]:
    """Return a path or glob for each file that may be the Gateway's log."""
    log = deployment.settings.get(_KEY)
    return [tidied_path(str(log.value))] if log else _USUAL_LOGS


def attachable_log(deployment: Deployment) -> Iterator[Ground]:
    """Yield the `set` that puts the log where a reply can carry it."""
    log = deployment.settings.get(_KEY)
    if log and holding_folder(log_files(deployment)[0], attachable_folders(deployment)):
        way_out = "move the log, as to `~/.openclaw/logs`"
        yield Ground(f"a reply can attach {_HARM}", log.place, "logging.file", way_out=way_out)


def jobs_at_the_log(deployment: Deployment) -> Iterator[Ground]:
    """Yield each automation that may copy, print or delete the log."""
    for job in deployment.automations:
        paths = tuple(named_paths(job.rule)) if job.rule else ()
        is_named = paths and any(holding_folder(file, paths) for file in log_files(deployment))
        if is_named or (job.rule and _may_print_the_log(job.rule)):
            reason = f"the automation `{job.name}` may copy or change {_HARM}"
            way_out = "run it outside OpenClaw, as from a timer"
            yield Ground(reason, job.place, job.name, way_out=way_out)


def log_reading(subject: Subject) -> Iterator[Ground]:
    """Yield each folder or rule by which the agent may read the log."""
    log = subject.deployment.settings.get(_KEY)
    folders = tuple(read_folders(subject))
    for file in (*log_files(subject.deployment), *_SYSTEM_COPIES):
        if folder := holding_folder(file, folders):
            place = subject.place("folder", folder) or (log.place if log else subject.place("exec"))
            yield Ground(f"`{folder}` holds {_HARM}", place, way_out="move the two apart")
    for rule in filter(_may_print_the_log, subject.beside_the_gateway.commands.rules):
        way_out = "name each service or container in the rule"
        yield Ground(f"this command may show {_HARM}", rule.place, rule=rule, way_out=way_out)


def attachment_listing(subject: Subject) -> Iterator[Ground]:
    """Yield each tool or rule that may list any chat's attachments."""
    posture = subject.posture
    starts = [folder.path for folder in posture.folders.listed]
    is_near = any(overlapping_folder(path, ATTACHMENTS) for path in starts)
    if posture.uses("ls") and (is_near or posture.files is FileScope.ANYWHERE):
        reason = "`ls` may name another chat's attachments, and a reply can carry them"
        yield Ground(reason, subject.place("tools", "ls"), "ls", way_out="remove the tool")
    for folder in (one for one in read_folders(subject) if overlapping_folder(one, ATTACHMENTS)):
        reason = f"`{folder}` may hold other chats' attachments or transcripts"
        place = subject.place("folder", folder) or subject.place("exec")
        yield Ground(reason, place, folder, way_out="name a narrower folder")
    for rule in subject.beside_the_gateway.commands.rules:
        if program_name(rule) in _LISTING and (
            takes(rule, option(either(PRIVATE_PATH, "\\.\\.")))
            or any(overlapping_folder(path, ATTACHMENTS) for path in (*named_paths(rule), *starts))
        ):
            reason = "this command may name another chat's attachments, and a reply can carry them"
            way_out = "write `<relpath>` or `<path /dir>` for its folder"
            yield Ground(reason, rule.place, rule=rule, way_out=way_out)


def process_listing(subject: Subject) -> Iterator[Ground]:
    """Yield each rule that shows running commands, if those may hold a conversation's words."""
    rules = subject.beside_the_gateway.commands.rules
    listing = [rule for rule in rules if _shows_commands(rule)]
    agents = subject.deployment.agents.values() if listing else ()
    if any(map(_chooses_arguments, agents)):
        reason = "this command shows the arguments of other conversations' commands"
        yield from (Ground(reason, rule.place, rule=rule, way_out="`deny` it") for rule in listing)


def _shows_commands(rule: Rule) -> bool:
    name = program_name(rule)
    return name in _SHOWING_COMMANDS or (
        name in ("docker", "podman") and takes(rule, "^(?:container\0)?top\0")
    )


def _chooses_arguments(posture: Posture) -> bool:
    execution = posture.execution
    runs_unlisted = posture.has_exec and execution.mode is not ExecMode.ALLOWLIST
    return runs_unlisted or any(map(has_choice, execution.rules))


def _may_print_the_log(rule: Rule) -> bool:
    if program_name(rule) not in _PRINTING:
        return False
    printing, by_name = _PRINTING[program_name(rule)]
    if program_name(rule) in ("kubectl", "oc") and takes(rule, option("(?:-l|--sel)[^\0]*")):
        return takes(rule, printing)  # a label names no container
    return takes(rule, printing) and (takes(rule, _WIDE) or not takes_only(rule, by_name))
