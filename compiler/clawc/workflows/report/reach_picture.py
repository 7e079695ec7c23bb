"""Who can reach whom, as three columns of boxes. A column that would be too long is merged."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from clawc.model.agent.execution import Host, HostKind
from clawc.model.agent.posture import SELF
from clawc.model.gateway.channel import Channel, DirectMessages
from clawc.workflows.report.reach import Reach, admits_strangers, by_agent
from clawc.workflows.report.sheet import Box, Link, Picture, Tone, counted

MOST_BOXES = 12

_SENDERS, _AGENTS, _HOSTS = range(3)
_HOST_BOXES = {
    HostKind.GATEWAY: Box("gateway", "where OpenClaw itself runs"),
    HostKind.SANDBOX: Box("sandbox", "set apart from the computer"),
    HostKind.AUTO: Box("any computer", "the model picks", Tone.WIDE),
    HostKind.NODE: Box("any node", "any paired computer", Tone.WIDE),
}
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class _End:
    """A box in an outer column, and the agents that it is linked with."""

    box: Box
    agents: frozenset[str]
    relayed: bool = False


def reach_picture(reach: Reach) -> Picture:
    senders, hosts = list(_sender_ends(reach)), list(_host_ends(reach))
    clusters = _agent_clusters(reach, senders, hosts)
    row_of = {agent: row for row, agents in enumerate(clusters) for agent in agents}

    def rows(agents: Iterable[str]) -> list[int]:
        return sorted({row_of[agent] for agent in agents if agent in row_of})

    hosts.sort(key=lambda end: _middle(rows(end.agents)))
    links = [
        *(
            Link((_SENDERS, at), (_AGENTS, row), end.relayed)
            for at, end in enumerate(senders)
            for row in rows(end.agents)
        ),
        *(
            Link((_AGENTS, row), (_HOSTS, at))
            for at, end in enumerate(hosts)
            for row in rows(end.agents)
        ),
        *(
            Link((_AGENTS, start), (_AGENTS, end), relayed=True)
            for listed, callers in reach.delegations.items()
            for start in rows(callers)
            for end in rows(reach.delegates(listed)) + [start] * (SELF in listed)
        ),
    ]
    columns = [
        [end.box for end in senders],
        [_agent_box(agents) for agents in clusters],
        [end.box for end in hosts],
    ]
    caption = "A dashed line leads from an agent to one that it may start or message."
    if len(clusters) < len(reach.agents) or len(senders) < len(reach.channels):
        caption += " Where a box holds several, a line means at least one of them."
    headings = ("Who may write", "Agents", "Where commands run")
    return Picture(headings, columns, list(dict.fromkeys(links)), caption)


def _merged(items: Sequence[_Item], *keys: Callable[[_Item], Hashable]) -> list[list[_Item]]:
    """Group items by the first key that gives few enough groups, or else by the last key."""
    groups: dict[Hashable, list[_Item]] = {}
    for key in keys:
        groups = {}
        for item in items:
            groups.setdefault(key(item), []).append(item)
        if len(groups) <= MOST_BOXES:
            break
    return list(groups.values())


def _sender_ends(reach: Reach) -> Iterator[_End]:
    leading = [part for one in reach.channels for part in by_agent(one) if part.reached_agents]
    for channels in _merged(
        leading, id, lambda one: (one.name, admits_strangers(one)), admits_strangers
    ):
        reached = frozenset(agent for channel in channels for agent in channel.reached_agents)
        yield _End(_channel_box(channels), reached)
    if reach.hooked:
        yield _End(Box("webhooks", "programs with the token"), frozenset(reach.hooked))
    if len(reach.circle) > 1:
        box = Box("one another", f"{counted(len(reach.circle), 'agent')} may talk")
        yield _End(box, frozenset(reach.circle), relayed=True)


def _channel_box(channels: Sequence[Channel]) -> Box:
    first = channels[0]
    if len(channels) == 1:
        title = first.name if first.account is None else f"{first.name}: {first.account}"
    elif all(channel.name == first.name for channel in channels):
        title = f"{first.name}: {len(channels):,} accounts"
    else:
        title = counted(len(channels), "channel")
    if admits_strangers(first):
        return Box(title, "anyone", Tone.WIDE)
    audiences = dict.fromkeys(who for channel in channels for who in _audiences(channel))
    return Box(title, ", ".join(audiences))


def _audiences(channel: Channel) -> Iterator[str]:
    if channel.dm is not DirectMessages.OFF and channel.dm_senders:
        yield "listed people"
    if channel.dm is DirectMessages.PAIRING:
        yield "paired people"
    if channel.groups:
        yield "groups"


def _host_ends(reach: Reach) -> Iterator[_End]:
    for hosts in _merged(list(reach.hosts), id, lambda host: (host.kind, host.node is None)):
        agents = frozenset(agent for host in hosts for agent in reach.hosts[host])
        yield _End(_host_box(hosts), agents)


def _host_box(hosts: Sequence[Host]) -> Box:
    if hosts[0].node is None:
        return _HOST_BOXES[hosts[0].kind]
    if len(hosts) == 1:
        return Box(hosts[0].node, "a paired computer")
    return Box(counted(len(hosts), "node"), "paired computers")


def _agent_clusters(
    reach: Reach, senders: Sequence[_End], hosts: Sequence[_End]
) -> list[list[str]]:
    """Return the agents for each box, in the order of their senders so that few lines cross."""
    ins, outs = _rows_by_agent(senders), _rows_by_agent(hosts)
    callers = {agent for agents in reach.delegations.values() for agent in agents}
    called = {agent for listed in reach.delegations for agent in reach.delegates(listed)}

    def exposure(agent: str) -> tuple[bool, bool]:
        return bool(ins[agent]), any(senders[row].box.tone is Tone.WIDE for row in ins[agent])

    return _merged(
        sorted(reach.agents, key=lambda agent: (_middle(ins[agent]), _middle(outs[agent]))),
        lambda agent: agent,
        lambda agent: (ins[agent], outs[agent], agent in callers, agent in called),
        lambda agent: (ins[agent], outs[agent]),
        lambda agent: (ins[agent], bool(outs[agent])),
        lambda agent: (exposure(agent), outs[agent]),
        lambda agent: (exposure(agent), bool(outs[agent])),
    )


def _rows_by_agent(ends: Sequence[_End]) -> dict[str, tuple[int, ...]]:
    rows: dict[str, tuple[int, ...]] = defaultdict(tuple)
    for row, end in enumerate(ends):
        for agent in end.agents:
            rows[agent] += (row,)
    return rows


def _middle(rows: Sequence[int]) -> float:
    return sum(rows) / len(rows) if rows else float("inf")


def _agent_box(agents: Sequence[str]) -> Box:
    others = f"and {counted(len(agents) - 1, 'other')}" if len(agents) > 1 else ""
    return Box(agents[0], others, Tone.GRANTED)
