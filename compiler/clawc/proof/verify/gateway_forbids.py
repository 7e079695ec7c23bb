"""What makes the gateway as a whole break a `forbid`, although it raises no risk without one."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode, WorkspaceAccess
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.agent_effects import Keys
from clawc.model.keys.classes import items_of
from clawc.model.keys.settings import raised_risk, set_line
from clawc.model.keys.table import key_text
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import holding_folder
from clawc.model.places import place_of
from clawc.model.risks.agent_risks import taking_the_gateway
from clawc.model.risks.chat_traces import attachable_log, jobs_at_the_log, log_files
from clawc.model.risks.command_risks import UnaskedCommands
from clawc.model.risks.gateway_risks import has_others
from clawc.model.risks.ground import Ground
from clawc.model.risks.mcp_servers import servers_reaching_openclaw
from clawc.model.risks.programs.paths import exposes_state
from clawc.model.risks.programs.runners import takes_a_command
from clawc.model.risks.risk import Risk
from clawc.model.risks.rule_contents import (
    has_choice,
    has_relative_operand,
    named_paths,
    program_name,
)
from clawc.model.risks.side_effects import ANYTHING, WAY_OUT, side_effects
from clawc.model.risks.state_reach import private_mounts
from clawc.model.risks.subject import Subject
from clawc.model.risks.unread_keys import unread_keys
from clawc.model.risks.written import (
    job_targets,
    postures_under,
    set_folders,
    with_workspaces,
    written_folders,
)
from clawc.proof.verify.forbids import APART, DOOR_PLUGINS, in_others_folders, schedulers

SCRIPTED_JOB = "have the job run one fixed script of your own, such as `/opt/scripts/NAME.sh`"
_ABOUT_COMMANDS = (
    Risk.FULL_EXEC,
    Risk.COMMAND_RUNNER,
    Risk.HOST_FILES,
    Risk.WRITABLE_PROGRAM,
    Risk.CONTROL_PLANE,
)
# No plugin's key brings these about, or `forbids` judges such keys for each agent.
_WITHOUT_UNREAD_KEYS = (
    Risk.ANY_SKILL,
    Risk.ELEVATED,
    Risk.OPEN_ARGUMENTS,
    Risk.OPEN_FALLBACK,
    Risk.OPEN_APPROVAL,
    Risk.OPEN_CHANNEL,
    Risk.WEBHOOK,
)
_BINDS = ("agents", "defaults", "sandbox", "docker", "binds")
_OWNERS = ("commands", "ownerAllowFrom")
_WITH_LISTED_OWNERS = ("2026.7",)
_TOKEN_KEYS = Keys("gateway.auth|remote.token|password")
_ONE_ADDRESS = re.compile(r"[\d.]+(?:/32)?|[\da-fA-F:]*:[\da-fA-F:.]*(?:/128)?")
_TOKEN_VARIABLES = "OPENCLAW_GATEWAY_(?:TOKEN|PASSWORD)"


def gateway_against(
    deployment: Deployment, forbidden: frozenset[str]
) -> dict[Risk, tuple[Ground, ...]]:
    """Return the further grounds on which the `gateway` block breaks each `forbid`."""
    risks = (risk for risk in Risk if risk in forbidden)
    return {risk: found for risk in risks if (found := tuple(_against(deployment, risk)))}


def lifting_every_limit(deployment: Deployment) -> Iterator[Ground]:
    """Yield each line of the `gateway` block beside which no claim can be shown to hold."""
    yield from side_effects(deployment, ANYTHING)
    yield from servers_reaching_openclaw(deployment)
    yield from _token_copies(deployment)
    yield from _wide_proxies(deployment)
    yield from _open_jobs(deployment)


def _wide_proxies(deployment: Deployment) -> Iterator[Ground]:
    """Yield the list of proxies, if a whole network may say that it is an administrator."""
    mode = deployment.settings.get(("gateway", "auth", "mode"))
    proxies = deployment.settings.get(("gateway", "trustedProxies"))
    listed = items_of(proxies.value) if proxies and mode and mode.value == "trusted-proxy" else ()
    if proxies and not all(_ONE_ADDRESS.fullmatch(str(one)) for one in listed):
        reason = "any host of a trusted network can claim to be an administrator"
        yield Ground(reason, proxies.place, way_out="list the proxy's own address")


def settings_against(deployment: Deployment, risk: Risk) -> Iterator[Ground]:
    """Yield each line that may bring the risk about, although it does not raise it."""
    yield from side_effects(deployment, risk)
    yield from lifting_every_limit(deployment)
    if risk is Risk.WEAK_SANDBOX or risk in _ABOUT_COMMANDS:
        yield from _mounted_workspaces(deployment)
    if risk not in _WITHOUT_UNREAD_KEYS:
        yield from unread_keys(deployment, DOOR_PLUGINS.get(risk))


def _against(deployment: Deployment, risk: Risk) -> Iterator[Ground]:
    yield from settings_against(deployment, risk)
    if risk is Risk.HOST_FILES:
        yield from _copying_jobs(deployment)
    if risk is Risk.POLICY_BYPASS and deployment.target in _WITH_LISTED_OWNERS:
        yield from _listed_owners(deployment)
    if risk is Risk.UNATTENDED_WORK:
        yield from (ground for _, ground in schedulers(deployment))
    if risk is Risk.WEAK_SANDBOX and any(map(_is_sandboxed, deployment.agents.values())):
        yield from private_mounts(Subject(deployment.unlisted, deployment))
    if risk is Risk.WEAK_LOGGING:
        yield from attachable_log(deployment)
        yield from _erasable_log(deployment)
    if risk is Risk.SHARED_CONTEXT:
        for one in sorted(deployment.exposures, key=lambda one: one.agent):
            if one.risk == Risk.SHARED_WORKSPACE:
                yield Ground(f"`{one.agent}` may read another's memory", one.place, way_out=APART)
        yield from (ground for _, _, ground in in_others_folders(deployment))
        for subject in _subjects(deployment) if has_others(deployment) else ():
            yield from _taking_the_host(subject, "read any conversation")


def _subjects(deployment: Deployment) -> list[Subject]:
    """Return each agent, with its workspace among its folders."""
    deployment = with_workspaces(deployment)
    written = written_folders(deployment)
    return [
        Subject(one, deployment, written=written, needs_proof=True)
        for one in deployment.agents.values()
    ]


def _taking_the_host(subject: Subject, harm: str) -> Iterator[Ground]:
    """Yield one way in which the agent can run any command beside the Gateway."""
    for way in islice(taking_the_gateway(subject), 1):
        yield replace(way, reason=f"{way.reason}, so it can {harm}", way_out="remove that access")


def _is_sandboxed(posture: Posture) -> bool:
    return posture.sandbox.mode is not SandboxMode.OFF


def _open_jobs(deployment: Deployment) -> Iterator[Ground]:
    """Yield each automation whose command may do anything, such as reconfigure OpenClaw."""
    for job in deployment.automations:
        if job.rule and (doubt := _doubt_about(job.rule)):
            reason = f"the automation `{job.name}` may do anything, as {doubt}"
            yield Ground(reason, job.place, job.name, way_out=SCRIPTED_JOB)


def _doubt_about(rule: Rule) -> str | None:
    job = UnaskedCommands(Execution(ExecMode.ALLOWLIST, (rule,)), has_writing_tool=False)
    found = [*job.runners, *job.unknown, *job.state_readers]
    if has_choice(rule) or "*" in rule.program:
        found += (*job.state_writers, *job.open_ended)
    elif any(exposes_state(path, writing=True) for path in job_targets(rule)):
        found += job.state_writers
    return found[0].reason if found else None


def _copying_jobs(deployment: Deployment) -> Iterator[Ground]:
    """Yield each automation that may copy the token to some place that clawc cannot follow."""
    rules = {job.rule: job for job in deployment.automations if job.rule}
    jobs = UnaskedCommands(Execution(ExecMode.ALLOWLIST, tuple(rules)), has_writing_tool=False)
    relative = (one for one in jobs.writers if has_relative_operand(one.rule))
    # `moved_state` follows one copy, but not a second job.
    copies = jobs.state_writers if len(jobs.writers) > 1 else []
    inline = (one for one in jobs.unchecked if takes_a_command(program_name(one.rule)))
    for one in chain(jobs.runners, inline, relative, copies):
        job = rules[one.rule]
        reason = f"the automation `{job.name}` may copy the token to where an agent reads"
        yield Ground(
            reason, job.place, job.name, way_out="run it outside OpenClaw, as from a timer"
        )


def _listed_owners(deployment: Deployment) -> Iterator[Ground]:
    """Yield each channel whose several senders are all owners, as the config names none there."""
    setting = deployment.settings.get(_OWNERS)
    owners = [str(one).lower() for one in items_of(setting.value)] if setting else []
    for channel in deployment.channels.values():
        senders = set(channel.dm_senders).union(
            *(one.listed for one in channel.groups.senders.values())
        )
        is_named = any(":" not in one or one.startswith(f"{channel.name}:") for one in owners)
        if len(senders) > 1 and not is_named:
            reason = f"each listed sender on `{channel.title}` may give an owner's commands"
            way_out = f"write `{set_line(_OWNERS, [f'{channel.name}:YOUR_ID'])}`"
            place = place_of(channel.places, "dm") or place_of(channel.places, "groups")
            yield Ground(reason, place, channel.title, way_out=way_out)


def _mounted_workspaces(deployment: Deployment) -> Iterator[Ground]:
    """Yield each workspace that a sandbox mounts, and that would be a risk as any other mount."""
    for agent, key, folder in set_folders(deployment):
        users = postures_under(agent, deployment) if key[-1] != "binds" else ()
        is_mounted = any(one.sandbox.workspace is not WorkspaceAccess.NONE for one in users)
        if is_mounted and raised_risk(_BINDS, [folder.path], deployment.target):
            reason = f"a sandbox mounts `{folder.path}`, which may hold code or a socket"
            way_out = "move the workspace to a data folder such as `/srv`"
            yield Ground(reason, deployment.settings[key].place, way_out=way_out)


def _token_copies(deployment: Deployment) -> Iterator[Ground]:
    """Yield each `set` that names a variable with the Gateway's token or password."""
    settings = deployment.settings
    texts = {path: json.dumps([path, one.value]) for path, one in settings.items()}
    secrets = [path for path in settings if path in _TOKEN_KEYS]
    references = [
        settings[path].value for path in secrets if isinstance(settings[path].value, dict)
    ]
    own = (texts[path] for path in secrets)
    named = {name for text in own for name in re.findall(r'(?:\$\{|"id": ")(\w+)', text)}
    variables = re.compile(
        "|".join([_TOKEN_VARIABLES, *(rf'(?:\$\{{|"id": "){name}\b' for name in named)])
    )
    for path, text in texts.items():
        if path[0] != "gateway" and (variables.search(text) or settings[path].value in references):
            reason = f"`{key_text(path)}` may give the Gateway's token away"
            yield Ground(reason, deployment.settings[path].place, way_out=WAY_OUT)


def _erasable_log(deployment: Deployment) -> Iterator[Ground]:
    """Yield each agent or job that can write or delete where the Gateway's log lies."""
    log = deployment.settings.get(("logging", "file"))
    files = log_files(deployment)
    yield from jobs_at_the_log(deployment)
    for agent, subject in zip(deployment.agents, _subjects(deployment), strict=True):
        rules = subject.commands.opening_files(altering=True)
        starts = subject.posture.folders.listed if any(map(has_relative_operand, rules)) else ()
        named = (path for rule in rules for path in named_paths(rule))
        folders = (*subject.own_folders, *named, *(folder.path for folder in starts))
        yield from _taking_the_host(subject, "change the log")
        for folder in islice(filter(None, (holding_folder(one, folders) for one in files)), 1):
            reason = f"`{agent}` can write in `{folder}`, and so change the log"
            place = log.place if log else subject.place("folder", folder) or subject.place("exec")
            yield Ground(reason, place, way_out="`set logging.file` to another place")
