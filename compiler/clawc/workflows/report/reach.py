"""Who can reach whom: senders to agents, agents to agents, and agents to computers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from clawc.model.agent.execution import Host, HostKind
from clawc.model.agent.posture import SELF, Posture
from clawc.model.gateway.channel import Channel, DirectMessages
from clawc.model.gateway.deployment import Deployment
from clawc.model.names import Names
from clawc.model.risks.risk import Risk
from clawc.model.risks.subject import Subject


@dataclass(frozen=True, slots=True)
class Reach:
    """Who can reach whom in a deployment.

    `delegations` maps a list of delegates to the agents that have it.
    """

    agents: Sequence[str]
    channels: Sequence[Channel]
    hooked: Sequence[str]
    circle: Sequence[str]
    delegations: Mapping[Names, Sequence[str]]
    hosts: Mapping[Host, Sequence[str]]
    unchecked: Sequence[str]
    doors: Sequence[str]

    def delegates(self, listed: Names) -> list[str]:
        return list(self.agents) if listed.every else sorted(listed.listed - {SELF})


def reach_of(deployment: Deployment) -> Reach:
    delegations: dict[Names, list[str]] = {}
    hosts: dict[Host, list[str]] = {}
    for agent, posture in deployment.agents.items():
        if posture.delegates:
            delegations.setdefault(posture.delegates, []).append(agent)
        for host in _hosts(posture):
            hosts.setdefault(host, []).append(agent)
    for node in deployment.nodes:
        hosts.setdefault(Host(HostKind.NODE, node), [])
    return Reach(
        list(deployment.agents),
        list(deployment.channels.values()),
        sorted(one.agent for one in deployment.exposures if one.risk == Risk.WEBHOOK),
        [agent for agent in deployment.agents if agent in deployment.talk],
        delegations,
        hosts,
        list(deployment.unchecked_channels),
        gateway_doors(deployment),
    )


def gateway_doors(deployment: Deployment) -> list[str]:
    """Return the keys by which strangers may reach the Gateway itself, and so every agent."""
    grounds = Risk.EXPOSED_GATEWAY.detect(Subject(deployment.unlisted, deployment))
    return [ground.item for ground in grounds]


def by_agent(channel: Channel) -> list[Channel]:
    """Return the channel in parts, one for each agent that its routes lead to."""
    parts = {id(part): part for _, part in sorted(channel.ways_in().items())}
    return list(parts.values()) or [channel]


def admits_strangers(channel: Channel) -> bool:
    return channel.dm is DirectMessages.OPEN or channel.groups.is_open


def _hosts(posture: Posture) -> Iterator[Host]:
    if posture.has_exec:
        host = posture.lifted_execution.host
        if host.or_sandbox:
            yield Host(HostKind.SANDBOX)
        yield Host(host.kind, host.node)
