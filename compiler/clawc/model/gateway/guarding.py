"""Which policies need the guard, the plugin that checks each call, and who answers prompts."""

from collections import defaultdict

from clawc.model.agent.execution import ExecMode
from clawc.model.agent.files import WRITING_TOOLS, FileScope
from clawc.model.agent.heartbeat import TargetKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.gateway.channel import Channel, DirectMessages, admit_several
from clawc.model.gateway.deployment import Deployment
from clawc.releases.channels import ChannelFacts
from clawc.releases.peers import stands_for_many

# The opening of an agent that can exceed its limits on a gateway without the guard.
UNGUARDED = "unguarded"
COMMANDERS = ("commands", "allowFrom")


def needs_guard(deployment: Deployment) -> bool:
    """Return whether the config and the approvals alone would be looser than the deployment."""
    return any(map(_needs_guard, deployment.agents.values())) or bool(
        file_senders(deployment) or shared_agents(deployment)
    )


def shared_agents(deployment: Deployment) -> set[str]:
    """Return the agents to which someone other than an owner can give slash commands.

    No key turns off only those that exceed a policy, such as `/focus` or `/model --runtime`. With
    `message`, the model itself can hide one behind a button.
    """
    shared = filter(admits_more_than_an_owner, deployment.channels.values())
    agents = deployment.agents.items() if deployment.channels else ()
    with_buttons = {agent for agent, posture in agents if posture.uses("message")}
    return with_buttons | {agent for channel in shared for agent in channel.reached_agents}


def admits_more_than_an_owner(channel: Channel) -> bool:
    return (
        channel.dm in (DirectMessages.PAIRING, DirectMessages.OPEN)
        or bool(channel.groups)
        or len(channel.dm_senders) > 1
        or any(stands_for_many(channel.name, sender) for sender in channel.dm_senders)
    )


def file_senders(deployment: Deployment) -> list[str]:
    """Return the agents that could send to a chat a file that their own tools cannot read.

    OpenClaw attaches any file of the default workspace to any agent's reply. It keeps a sandbox's
    reply to that sandbox, but not its answer to another session.
    """
    if not deployment.channels:
        return []
    reached = {agent for one in deployment.channels.values() for agent in one.reached_agents}

    def sends_files(agent: str, posture: Posture) -> bool:
        answers = agent in reached and (agent in deployment.talk or posture.uses("sessions_send"))
        if posture.sandbox.mode is not SandboxMode.OFF and answers:
            return True
        reports = posture.heartbeat.enabled and posture.heartbeat.target.kind is not TargetKind.NONE
        return (
            (agent in reached or reports)
            and len(deployment.agents) > 1
            and posture.files is FileScope.WORKSPACE
            and posture.sandbox.mode is not SandboxMode.ALL
        )

    return [agent for agent, posture in deployment.agents.items() if sends_files(agent, posture)]


def _needs_guard(posture: Posture) -> bool:
    return bool(
        posture.execution.runs_unprompted
        or (posture.has_exec and posture.execution.deny_rules)
        or (posture.has_exec and posture.execution.host.or_sandbox)
        or posture.confirmations
        or posture.web.limited
        or posture.folders
        or posture.hidden
        or posture.uses_any(WRITING_TOOLS)  # OpenClaw runs plugins that it finds in a workspace
        or posture.delegates  # the model chooses the folder that a sub-agent reads and works in
    )


def accounts_by_channel(deployment: Deployment) -> dict[str, list[Channel]]:
    accounts = defaultdict(list)
    for channel in deployment.ways_in:
        accounts[channel.name].append(channel)
    return dict(accounts)


def shared_channels(deployment: Deployment) -> tuple[Channel, ...]:
    """Return the accounts of each channel on which several people can send `/approve`.

    OpenClaw takes one digit of any agent's prompt from any chat, before a plugin sees the message.
    An empty `commands.allowFrom` stops that, but some channels exempt those in their DM list.
    """
    accounts = accounts_by_channel(deployment)

    def is_silenced(name: str) -> bool:
        commanders = deployment.settings.get((*COMMANDERS, name))
        lists = any(one.dm_senders or one.dm is DirectMessages.PAIRING for one in accounts[name])
        return commanders is not None and commanders.value == [] and not lists

    shared = (name for name in accounts if admit_several(accounts[name]) and not is_silenced(name))
    return tuple(channel for name in shared for channel in accounts[name])


def only_prompts_people_answer(channel: Channel, facts: ChannelFacts) -> bool:
    """Return whether nobody else on the channel can answer a prompt that a plugin raises."""
    if facts.limits_plugin_approvers:
        return True
    if channel.dm in (DirectMessages.PAIRING, DirectMessages.OPEN):
        return False
    if not channel.dm_senders <= channel.prompts:
        return False
    if facts.limits_approvers:  # its DM senders answer a plugin's prompts, if it has any
        return bool(channel.dm_senders)
    in_rooms = channel.groups.everyone
    return not (in_rooms.every or in_rooms.listed - channel.prompts)


def prompting_setting(posture: Posture) -> str | None:
    """Return a setting whose prompts come from the guard, and not from OpenClaw's exec tool."""
    if posture.confirmations:
        return "confirm"
    execution = posture.execution
    never_asks = execution.mode in (ExecMode.ALLOWLIST, ExecMode.FULL) or execution.host.or_sandbox
    return "ask" if never_asks and execution.ask_rules else None
