"""The detectors of the risks that belong to the whole gateway."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain, combinations, islice

from clawc.model.agent.heartbeat import TargetKind
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import tool_text
from clawc.model.gateway.channel import SELF_HOSTED, Channel, DirectMessages
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.channel_keys import LOOPBACK
from clawc.model.keys.classes import BYPASS, EXPOSED, SHARED_CONTEXT, UNATTENDED, UNCHECKED_CHANNEL
from clawc.model.keys.settings import in_force, risks_raised_by, set_line
from clawc.model.keys.table import DM_SCOPE, ROSTER, SANDBOX_VISIBILITY, VISIBILITY, key_text
from clawc.model.places import place_of
from clawc.model.risks.chat_traces import (
    attachable_log,
    attachment_listing,
    jobs_at_the_log,
    log_reading,
    process_listing,
)
from clawc.model.risks.ground import Ground
from clawc.model.risks.mcp_servers import agents_as_servers
from clawc.model.risks.side_effects import RECALL, SIGN_INS, side_effects
from clawc.model.risks.state_reach import state_reading
from clawc.model.risks.subject import Subject
from clawc.model.risks.unread_keys import channel_variables
from clawc.model.risks.written import with_workspaces
from clawc.releases.peers import stands_for_many

_READING = frozenset({"sessions_history", "sessions_list", "sessions_search"})
# The other conversation's answer comes back to the caller.
_ASKING = frozenset({"sessions_send"})
_REMEMBERING = ("llm-task", "memory-core", "memory-lancedb", "memory-wiki", "workboard")
_MESSAGE_ACTIONS = ("tools", "message", "actions", "allow")
_ONLY_SENDING = ("send", "reply", "thread-reply", "react", "poll", "sticker")
# By default these have a port of their own on every address.
_LISTENING_CHANNELS = ("msteams", "nextcloud-talk")


def set_keys(risk: str) -> Callable[[Subject], Iterator[Ground]]:
    """Return the detector of a risk that the tables of keys give to some values, or a build has."""

    def detect(subject: Subject) -> Iterator[Ground]:
        deployment, is_forbidden = subject.deployment, risk in subject.forbidden
        for path, setting in in_force(deployment.settings).items():
            rules = risks_raised_by(path, setting.value, deployment.target)
            rule = next((one for one in rules if one.risk == risk), None)
            if rule is None:
                continue
            if path == DM_SCOPE and not deployment.has_several_senders:
                continue
            if risk == SHARED_CONTEXT and "search" in path and not has_others(deployment):
                continue
            item = set_line(path, setting.value).removeprefix("set ")
            if setting.is_default:
                reason = f"`{key_text(path)}` is on by default, so {rule.effect}"
                yield Ground(reason, setting.place, item, way_out=f"add `{set_line(path, False)}`")
            else:
                reason = f"with `{key_text(path)}`, {rule.effect}"
                yield Ground(reason, setting.place, item, way_out="remove the line")
        if risk == SHARED_CONTEXT:
            yield from _session_tools(deployment, is_forbidden=is_forbidden)
        if risk == SHARED_CONTEXT and is_forbidden:
            yield from side_effects(deployment, RECALL) if has_others(deployment) else ()
            yield from chain(_colliding_senders(deployment), _colliding_rooms(deployment))
            yield from _other_chat_tools(deployment)
        if risk == EXPOSED and is_forbidden:
            yield from _listening_channels(subject)
        if risk == BYPASS:
            yield from agents_as_servers(deployment)
        if risk == UNCHECKED_CHANNEL:
            yield from channel_variables(deployment)

    return detect


def signed_in_browsers(subject: Subject) -> Iterator[Ground]:
    """Yield each `set` that breaks a `forbid shared-browser`."""
    if subject.posture.browser.enabled and "shared-browser" in subject.forbidden:
        yield from side_effects(subject.deployment, SIGN_INS)


def _listening_channels(subject: Subject) -> Iterator[Ground]:
    deployment = subject.deployment
    for channel in deployment.ways_in:
        host = deployment.settings.get(("channels", channel.name, "webhookHost"))
        if channel.name in _LISTENING_CHANNELS and not (host and host.value in LOOPBACK):
            reason = f"the channel `{channel.name}` listens on every address"
            place = place_of(channel.places, "channel") or place_of(channel.places, "dm")
            yield Ground(reason, place, channel.name, way_out="remove the channel")


def unattended_work(subject: Subject) -> Iterator[Ground]:
    """Yield the settings and command automations that act with nobody asking.

    An automation that wakes an agent counts among that agent's risks instead.
    """
    yield from set_keys(UNATTENDED)(subject)
    for job in subject.deployment.automations:
        if job.rule:
            reason = f"the automation `{job.name}` runs a command to which no agent's limits apply"
            yield Ground(reason, job.place, job.name, job.rule)


def has_others(deployment: Deployment, agents: Collection[str] | None = None) -> bool:
    """Return whether a room, or more than one sender, reaches these agents or any agent."""
    senders: set[tuple[str | None, ...]] = set()
    for channel in deployment.ways_in:
        if agents is not None and channel.reached_agents.isdisjoint(agents):
            continue
        if channel.groups or channel.dm in (DirectMessages.PAIRING, DirectMessages.OPEN):
            return True
        if channel.dm is DirectMessages.ALLOWLIST:
            if any(stands_for_many(channel.name, sender) for sender in channel.dm_senders):
                return True
            senders |= channel.dm_people
    return len(senders) > 1 or bool(deployment.unchecked_channels)


def _session_tools(deployment: Deployment, *, is_forbidden: bool) -> Iterator[Ground]:
    """Yield each session tool that the build's own visibility lets into another's conversation.

    A `set` of a wider visibility is a ground by itself. Messaging is what `agents-talk` is for, and
    the main conversation is usually the owner's, so those two count only against a `forbid`.
    """
    visibility = _value(deployment, VISIBILITY, "all" if deployment.talk else "tree")
    if visibility == "all" and deployment.talk:
        why = "`agents-talk` lets every agent see all its conversations"
    elif visibility == "tree" and is_forbidden:
        why = "the main conversation sees all the others of its agent"
    else:
        return
    leaves_sandbox = (
        _value(deployment, SANDBOX_VISIBILITY, "all" if deployment.talks_from_sandbox else "")
        == "all"
    )
    members = {agent for agent in deployment.agents if agent in deployment.talk}
    counted = _READING | _ASKING if is_forbidden else _READING
    for agent, posture in deployment.agents.items():
        tools = sorted(posture.tools.builtin & counted)
        if not tools or (posture.sandbox.mode is SandboxMode.ALL and not leaves_sandbox):
            continue
        if has_others(deployment, members if agent in members else {agent}):
            yield Ground(
                f"{why}, and `{agent}` has `{tools[0]}`",
                place_of(posture.places, "tools", tools[0]),
                agent,
                way_out='remove the tool, or set `tools.sessions.visibility = "self"`'
                if visibility == "tree"
                else "remove the tool, or `agents-talk`",
            )


def _colliding_senders(deployment: Deployment) -> Iterator[Ground]:
    """Yield the channels on which two people with the same id would share a conversation."""
    scope = _value(deployment, DM_SCOPE, "per-channel-peer")
    if scope not in ("per-peer", "per-channel-peer"):
        return
    sharing: dict[tuple[str, str], list[Channel]] = defaultdict(list)
    for channel in deployment.ways_in:
        if channel.dm is not DirectMessages.OFF:
            for agent in sorted(channel.reached_agents):
                sharing[agent, "" if scope == "per-peer" else channel.name].append(channel)
    for first, *others in sharing.values():
        for other in others:
            if other.name != first.name or other.name in SELF_HOSTED:
                yield Ground(
                    f"one id on `{first.title}` and `{other.title}` has one conversation, "
                    "but may be two people",
                    place_of(other.places, "dm"),
                    other.title,
                    way_out=f"write `{set_line(DM_SCOPE, 'per-account-channel-peer')}`",
                )


def _colliding_rooms(deployment: Deployment) -> Iterator[Ground]:
    """Yield each account whose rooms may have the names, and so the conversations, of another's."""
    hosted = [one for one in deployment.ways_in if one.groups and one.name in SELF_HOSTED]
    for first, other in combinations(hosted, 2):
        if first.name == other.name and first.reached_agents & other.reached_agents:
            reason = (
                f"rooms of one name on `{first.title}` and `{other.title}` are one conversation"
            )
            place = place_of(other.places, "groups")
            yield Ground(reason, place, other.title, way_out="give each account its own agent")


def _other_chat_tools(deployment: Deployment) -> Iterator[Ground]:
    """Yield each tool that reads other conversations whatever the sessions' visibility is."""
    if not has_others(deployment):
        return
    yield from chain(attachable_log(deployment), jobs_at_the_log(deployment))
    for job in (job for job in deployment.automations if job.agent):
        reason = f"the automation `{job.name}` may run in one conversation, and report to another"
        yield Ground(reason, job.place, job.name, way_out="use a heartbeat in its place")
    for agent, posture in with_workspaces(deployment).agents.items():
        subject = Subject(posture, deployment, needs_proof=True)
        for tool in (
            *subject.control_plane_tools,
            *filter(posture.uses, ("transcripts", "browser")),  # all chats share a browser's tabs
            *subject.tools_of(*_REMEMBERING),
            *subject.channel_tools,
        ):
            reason = f"`{agent}` has `{tool_text(tool)}`, which may reach other conversations"
            place = subject.place("tools", tool) or subject.place(tool)
            yield Ground(reason, place, agent, way_out="remove the tool")
        beat = posture.heartbeat
        if beat.target.kind is TargetKind.RECIPIENT and not beat.isolated_session:
            reason = (
                f"the heartbeat of `{agent}` reports from the main conversation to another chat"
            )
            yield Ground(reason, subject.place("heartbeat"), agent, way_out="remove `session main`")
        yield from islice(
            chain(log_reading(subject), attachment_listing(subject), process_listing(subject)), 1
        )
        for ground in islice(state_reading(subject), 1):
            yield replace(ground, reason=f"`{agent}` may read any transcript, as {ground.reason}")
        shared = _value(deployment, _MESSAGE_ACTIONS, None)
        actions = _value(deployment, (*ROSTER, agent, *_MESSAGE_ACTIONS), shared)
        listed = actions if isinstance(actions, list) else []
        if posture.uses("message") and not (listed and all(one in _ONLY_SENDING for one in listed)):
            yield Ground(
                f"`{agent}` has `message`, whose actions may read other chats",
                subject.place("tools", "message"),
                agent,
                way_out=f"add `{set_line(_MESSAGE_ACTIONS, ['send'])}`",
            )


def _value(deployment: Deployment, path: tuple[str, ...], built: object) -> object:
    return deployment.settings[path].value if path in deployment.settings else built
