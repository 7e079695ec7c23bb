"""What makes an agent break a `forbid` by way of another agent, an accepted risk or a `set`.

None of this raises a risk in a policy that does not forbid it.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from clawc.diagnostics.place import Place
from clawc.model.agent.files import FILE_TOOLS
from clawc.model.agent.heartbeat import TargetKind
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, tool_text
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.guarding import accounts_by_channel, prompting_setting
from clawc.model.keys.settings import raised_risk
from clawc.model.keys.table import ROSTER, is_folder_key
from clawc.model.names import EVERY_NAME
from clawc.model.patterns.writable_places import WORKSPACES, overlapping_folder
from clawc.model.places import place_of
from clawc.model.risks.agent_risks import running_anything
from clawc.model.risks.ground import Ground
from clawc.model.risks.moved_state import copies_of
from clawc.model.risks.path_text import tidied_path
from clawc.model.risks.risk import Risk
from clawc.model.risks.sender_risks import may_act
from clawc.model.risks.side_effects import DOOR, WAKING, side_effects
from clawc.model.risks.state_reach import read_folders, shown_folders
from clawc.model.risks.subject import Subject
from clawc.model.risks.unread_keys import unread_keys
from clawc.model.state_paths import plain_path
from clawc.proof.verify.delegation import escalations, reachable
from clawc.releases.bundled_plugins import ADMITTING_PLUGINS

# An agent, a forbidden risk that it raises, and why.
_Breach = tuple[str, Risk, Ground]
_Raised = Mapping[str, Mapping[Risk, tuple[Ground, ...]]]

APART = "give each agent folders of its own"
_UNWATCHED = (Risk.UNATTENDED_EXEC, Risk.UNATTENDED_BROWSER)
_IGNORING_BOTS = ("discord", "googlechat", "matrix", "slack")  # by default
_FOR_PROGRAMS = ("a2a", "raft", "reef")
_CALLED = ADMITTING_PLUGINS | {"voice-call", "imap", "webhooks"}
# The plugins whose unread keys may open a way in, by the risk that would follow.
DOOR_PLUGINS = {
    Risk.OPEN_CHANNEL: _CALLED,
    Risk.UNCHECKED_CHANNEL: _CALLED,
    Risk.OPEN_APPROVAL: _CALLED,
    Risk.WEBHOOK: _CALLED - {"voice-call", "imap"},  # the reader knows whom those two start
}


def _raised(deployment: Deployment, risk: Risk) -> Iterator[Ground]:
    return iter(risk.detect(Subject(deployment.unlisted, deployment)))


def agents_against(
    deployment: Deployment, forbidden: frozenset[str], raised: _Raised
) -> Iterator[_Breach]:
    """Yield the further grounds of the forbidden risks of agents."""
    for risk in (Risk.OPEN_CHANNEL, Risk.OPEN_APPROVAL, Risk.WEBHOOK):
        if risk in forbidden:
            yield from _behind_unread_doors(deployment, risk)
    if Risk.SHARED_WORKSPACE in forbidden:
        yield from in_others_folders(deployment)
    if forbidden.isdisjoint((*_UNWATCHED, Risk.DELEGATION)):
        return
    dispatchers = dict(_dispatchers(deployment))
    linked = with_every_link(deployment)
    if Risk.DELEGATION in forbidden and dispatchers:
        for agent, (first, *_) in ((a, all_) for a, all_ in escalations(linked).items() if all_):
            own = dispatchers.get(agent, first)
            yield agent, Risk.DELEGATION, replace(own, related=first.related)
    if not forbidden.isdisjoint(_UNWATCHED):
        yield from (one for one in _woken(linked, raised) if one[1] in forbidden)


def with_every_link(deployment: Deployment) -> Deployment:
    """Return the deployment with `delegate any` for each agent that may give work to any other."""
    agents = deployment.agents
    widened = {
        one: replace(agents[one], delegates=EVERY_NAME) for one, _ in _dispatchers(deployment)
    }
    return replace(deployment, agents={**agents, **widened}) if widened else deployment


def _behind_unread_doors(deployment: Deployment, risk: Risk) -> Iterator[_Breach]:
    """Yield each agent that can act or ask, if some `set` may open a way in to any agent."""
    doors = chain(_raised(deployment, Risk.UNCHECKED_CHANNEL), side_effects(deployment, DOOR))
    unread = unread_keys(deployment, DOOR_PLUGINS[risk])
    door = next(unread if risk is Risk.WEBHOOK else chain(unread, doors), None)
    for agent, posture in deployment.agents.items():
        subject = Subject(posture, deployment, forbidden=frozenset([risk]))
        if door and (
            subject.may_ask or prompting_setting(posture)
            if risk is Risk.OPEN_APPROVAL
            else may_act(posture)
        ):
            yield agent, risk, door


def in_others_folders(deployment: Deployment) -> Iterator[_Breach]:
    """Yield each agent that shares a sandbox, or reads in a folder that a `set` gives another."""
    owned = {
        path: plain_path(str(setting.value))
        for path, setting in deployment.settings.items()
        if (is_folder_key(path) and path[-1] != "cwd") or path[-1] == "workspaceRoot"
    }
    for agent, posture in deployment.agents.items() if len(deployment.agents) > 1 else ():
        theirs = _folders_of_others(deployment, agent, owned)
        for path, place in shown_folders(deployment) if posture.uses_any(FILE_TOOLS) else ():
            if overlapping_folder(path, (WORKSPACES, *theirs)):
                reason = f"`{agent}` reads `{path}`, which may be in another agent's workspace"
                yield agent, Risk.SHARED_WORKSPACE, Ground(reason, place, way_out="move the folder")
        starts = _start_folders(deployment, agent) if posture.has_exec else {}
        read = list(read_folders(Subject(posture, deployment, needs_proof=True)))
        is_near = starts or any(".openclaw" in path for path in read)
        line = next(iter(starts.values()), place_of(posture.places, "exec"))
        for other in (one for one in deployment.agents if one != agent) if is_near else ():
            name = "workspace" if other == deployment.default_agent else f"workspace-{other}"
            theirs.setdefault(f"~/.openclaw/{name}", line)
        theirs |= dict(copies_of(theirs, deployment))
        for path in (*starts, *read) if theirs else ():
            if folder := overlapping_folder(path, tuple(theirs)):
                reason = f"`{agent}` reads `{path}`, and `{folder}` is another agent's"
                yield agent, Risk.SHARED_WORKSPACE, Ground(reason, theirs[folder], way_out=APART)
        is_sandboxed = posture.sandbox.mode is not SandboxMode.OFF
        for place in _sandbox_sharing(deployment, agent) if is_sandboxed else ():
            reason = f"`{agent}` may have a sandbox that other agents share"
            yield agent, Risk.SHARED_WORKSPACE, Ground(reason, place, way_out="remove it")


def _sandbox_sharing(deployment: Deployment, agent: str) -> Iterator[Place | None]:
    for key in (("scope",), ("docker", "containerPrefix"), ("browser", "containerPrefix")):
        shared = ("agents", "defaults", "sandbox", *key)
        default = deployment.settings.get(shared)
        if line := deployment.settings.get((*ROSTER, agent, "sandbox", *key), default):
            is_cut = key[1:] and raised_risk(shared, line.value, deployment.target)
            yield from [line.place] if is_cut or line.value == "shared" else ()


def _start_folders(deployment: Deployment, agent: str) -> dict[str, Place | None]:
    """Return the folders in which a `set` has the agent's commands start."""
    keys = ((*ROSTER, agent, "workspace"), (*ROSTER, agent, "cwd"), ("agents", "defaults", "cwd"))
    found = filter(None, map(deployment.settings.get, keys))
    return {tidied_path(str(one.value)): one.place for one in found}


def _folders_of_others(
    deployment: Deployment, agent: str, owned: Mapping[tuple[str, ...], str]
) -> dict[str, Place | None]:
    found = {}
    for key, folder in owned.items():
        owners = key[2:3] if key[:2] == ROSTER else deployment.agents
        for owner in (one for one in owners if one != agent):
            is_below = key[:2] != ROSTER and owner != deployment.default_agent
            is_below = is_below and key[-1] != "workspaceRoot"
            found[f"{folder}/{owner}" if is_below else folder] = deployment.settings[key].place
    return found


def _with_tools(
    deployment: Deployment, agent: str, tools: Iterable[str], effect: str
) -> Iterator[tuple[str, Ground]]:
    subject = Subject(deployment.agents[agent], deployment)
    every = subject.posture.tools.external & {ANY_EXTERNAL}
    for tool in [*tools, *subject.tools_of("workboard"), *every][:1]:
        reason = f"`{agent}` has `{tool_text(tool)}`, which {effect}"
        yield agent, Ground(reason, subject.place("tools", tool), tool, way_out="remove the tool")


def _chat_writers(deployment: Deployment) -> Iterator[tuple[str, Ground]]:
    """Yield each agent whose text on a channel may be a message to another account's agent."""
    for name, channels in accounts_by_channel(deployment).items():
        in_rooms = [channel for channel in channels if channel.groups]
        # On Telegram, one bot sees another only in a room that is a broadcast channel.
        is_deaf = _ignores_bots(name, deployment) or (name == "telegram" and not in_rooms)
        if is_deaf or not channels[1:]:
            continue
        for channel in in_rooms if in_rooms[1:] else ():
            reason = f"its replies on `{channel.title}` may be messages to another account's agent"
            way_out = "turn off any `allowBots`, or leave the rooms to one account"
            ground = Ground(reason, place_of(channel.places, "groups"), way_out=way_out)
            yield from ((agent, ground) for agent in sorted(channel.reached_agents))
        for agent, place in _writing_unasked(name, deployment):
            reason = f"`{agent}` can write to another account on `{name}`"
            yield agent, Ground(reason, place, way_out="remove this, or that account")


def _ignores_bots(channel: str, deployment: Deployment) -> bool:
    switches = (key for key, one in deployment.settings.items() if one.value)
    admitting = {key[1] for key in switches if key[-1] == "allowBots"}
    return channel in _IGNORING_BOTS and admitting.isdisjoint((channel, "defaults"))


def _writing_unasked(channel: str, deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield each agent whose tool, heartbeat or job writes on the channel, with that line."""
    yield from ((job.agent, job.place) for job in deployment.automations if job.agent)
    for agent, posture in deployment.agents.items():
        if posture.uses("message"):
            yield agent, place_of(posture.places, "tools", "message")
        target = posture.heartbeat.target
        if target.kind is TargetKind.RECIPIENT and target.channel == channel:
            yield agent, place_of(posture.places, "heartbeat")


def _instruction_writers(deployment: Deployment) -> Iterator[tuple[str, Ground]]:
    """Yield each agent that writes, and reaches a workspace with another agent's instructions."""
    places = {agent: ground.place for agent, _, ground in in_others_folders(deployment)}
    sharing = (one for one in deployment.exposures if one.risk == Risk.SHARED_WORKSPACE)
    for agent, place in (places | {one.agent: one.place for one in sharing}).items():
        posture = deployment.agents[agent]
        subject = Subject(posture, deployment)
        if subject.own_folders or posture.has_sandbox_shell or subject.commands.unknown:
            reason = f"`{agent}` may write the instructions in another agent's workspace"
            yield agent, Ground(reason, place, way_out=APART)


def _dispatchers(deployment: Deployment) -> Iterator[tuple[str, Ground]]:
    """Yield each agent that may give work to any agent, whatever `delegate` says."""
    yield from _chat_writers(deployment)
    yield from _instruction_writers(deployment)
    for agent, posture in deployment.agents.items():
        subject = Subject(posture, deployment)
        tools = subject.control_plane_tools + subject.channel_tools
        yield from _with_tools(deployment, agent, tools, "may give work to any agent")


def schedulers(deployment: Deployment) -> Iterator[tuple[str, Ground]]:
    for agent, posture in deployment.agents.items():
        tools = posture.tools.builtin & {"automations"}
        yield from _with_tools(deployment, agent, tools, "schedules work")


def _wakings(deployment: Deployment, raised: _Raised) -> Iterator[tuple[str, Ground]]:
    """Yield each agent that may take a turn that no person asked for."""
    yield from schedulers(deployment)
    feature = next(
        chain(_raised(deployment, Risk.UNATTENDED_WORK), side_effects(deployment, WAKING)), None
    )
    for channel in (one for one in deployment.ways_in if one.name in _FOR_PROGRAMS):
        ground = Ground(f"a program can write on `{channel.title}`", place_of(channel.places, "dm"))
        yield from ((agent, ground) for agent in sorted(channel.reached_agents))
    jobs = {job.agent: job for job in deployment.automations}
    for agent, posture in deployment.agents.items():
        subject = Subject(posture, deployment, jobs=(jobs[agent],) if agent in jobs else ())
        for _, place in subject.wakings:
            yield agent, Ground(f"`{agent}` wakes by itself", place)
        for hook in raised[agent].get(Risk.WEBHOOK, ())[:1]:
            yield agent, Ground(f"a webhook can start `{agent}`", hook.place)
        if feature:
            yield agent, replace(feature, way_out=feature.way_out or "turn that off")


def _woken(deployment: Deployment, raised: _Raised) -> Iterator[_Breach]:
    """Yield each agent with a browser or unlisted commands that a waking leads to."""
    woken: dict[str, Ground] = {}
    for agent, cause in _wakings(deployment, raised):
        if agent not in woken:
            woken[agent] = cause
            onward = replace(cause, reason=f"{cause.reason}, and it can hand work to this agent")
            for other, _ in reachable(deployment, agent):
                woken.setdefault(other, onward)
    for agent, cause in woken.items():
        subject = Subject(deployment.agents[agent], deployment, jobs=(Automation(""),))
        yield from ((agent, risk, cause) for risk in _UNWATCHED if any(risk.detect(subject)))
        escapes = subject.posture.has_exec and any(side_effects(deployment, Risk.FULL_EXEC))
        is_open = raised[agent].keys() & {Risk.COMMAND_RUNNER, Risk.WRITABLE_PROGRAM}
        if escapes or is_open or any(running_anything(subject)):
            yield agent, Risk.UNATTENDED_EXEC, cause
