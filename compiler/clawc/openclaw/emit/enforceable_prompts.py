"""Channels on which the guard's prompts would reach more people than `prompts` names."""

from collections.abc import Iterator

from clawc.diagnostics.diagnostic import Diagnostic, Label
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.guarding import only_prompts_people_answer, prompting_setting
from clawc.model.places import place_of
from clawc.model.policy import Agent, Policy
from clawc.openclaw.emit.enforceable_postures import at
from clawc.releases.channels import ChannelFacts
from clawc.releases.release import Release


def prompt_problems(policy: Policy, release: Release) -> Iterator[Diagnostic]:
    deployment = policy.deployment
    asking = {name: one for name, one in policy.agents.items() if prompting_setting(one.posture)}
    if not asking:
        return
    for channel in deployment.channels.values():
        if only_prompts_people_answer(channel, release.channels[channel.name]):
            continue
        # Every prompt is forwarded to a channel's `prompts` people, whoever its agent is.
        heard = asking.keys() if channel.prompts else _set_off_from(channel, deployment)
        if agent := next((one for name, one in asking.items() if name in heard), None):
            yield _too_many_approvers(agent, channel, release.channels[channel.name])


def _set_off_from(channel: Channel, deployment: Deployment) -> set[str]:
    """Return the agents whose turn a message on the channel can start, directly or not."""
    found, waiting = set(), list(channel.reached_agents)
    while waiting:
        agent = waiting.pop()
        if agent in deployment.agents and agent not in found:
            found.add(agent)
            delegates = deployment.agents[agent].delegates
            waiting += deployment.agents if delegates.every else delegates.listed
            waiting += deployment.talk.listed if agent in deployment.talk else ()
    return found


def _too_many_approvers(agent: Agent, channel: Channel, facts: ChannelFacts) -> Diagnostic:
    setting = prompting_setting(agent.posture) or ""
    rules = agent.posture.execution.ask_rules
    asked = rules[0].place if setting == "ask" else None
    confirmed = min(agent.posture.confirmations.tools, default="")
    accepting = "" if facts.limits_approvers else ", and `accept open-approval`"
    return Diagnostic(
        "prompts-reach-others",
        f"on {channel.name}, whoever may write to the bot can answer the `{setting}` prompts "
        f"of agent `{agent.id}`",
        place_of(channel.places, "dm") or place_of(channel.places, "channel"),
        hint=f"name the same people in this channel's `prompts` and `dm allowlist`{accepting}, "
        "or use Telegram or Discord, which keep a list of approvers",
        related=(Label(asked or at(agent, setting, confirmed), "this asks a person"),),
    )
