"""Who can reach whom, with every name spelt out."""

from collections.abc import Iterator, Sequence

from clawc.model.agent.execution import Host
from clawc.model.agent.posture import SELF
from clawc.model.gateway.channel import Channel, DirectMessages
from clawc.model.gateway.groups import OTHERS
from clawc.model.gateway.state import Pairing
from clawc.model.names import Names
from clawc.workflows.report.reach import Reach, admits_strangers, by_agent
from clawc.workflows.report.reach_picture import reach_picture
from clawc.workflows.report.sheet import (
    Block,
    Bullets,
    Cell,
    Foreign,
    Paragraph,
    Phrase,
    Section,
    Table,
    Tone,
    joined,
    names,
)
from clawc.workflows.report.vocabulary import words_for

_WORTH_MERGING = 5


def reach_section(reach: Reach, pairings: Sequence[Pairing]) -> Section:
    lead = "Besides the ways shown here, whoever operates the gateway can talk to every agent."
    blocks = [
        Paragraph((lead,)),
        reach_picture(reach),
        *_senders(reach, pairings),
        *_between_agents(reach),
        _computers(reach),
    ]
    return Section("Who can reach whom", blocks)


def _senders(reach: Reach, pairings: Sequence[Pairing]) -> Iterator[Block]:
    rows = list(_channel_rows(reach.channels))
    every, blank = Cell(("any agent",), Tone.WIDE), Cell(("",))
    for name in reach.unchecked:
        writers = Cell(("perhaps anyone: clawc cannot read this channel's lists",), Tone.WIDE)
        rows.append([Cell((Foreign(name),)), writers, every, blank])
    if reach.doors:
        writers = Cell(("perhaps strangers, because of ", *names(reach.doors)), Tone.WIDE)
        rows.append([Cell(("the gateway itself",)), writers, every, blank])
    if reach.hooked:
        senders = ("any program that holds the webhook's token",)
        rows.append([Cell(("webhooks",)), Cell(senders), Cell(names(reach.hooked)), Cell(("",))])
    if rows:
        headings = ("Way in", "Who may write", "Reaches", "Who approves commands")
        yield Table("senders", headings, rows, "From people to agents")
    else:
        yield Paragraph(("No chat channel leads to an agent.",))
    if pairings:
        paired = [
            (Foreign(one.sender), " on ", *_channel_name(one.channel, one.account))
            for one in pairings
        ]
        yield Bullets(paired, "People who have been paired")


def _channel_rows(channels: Sequence[Channel]) -> Iterator[list[Cell]]:
    """Yield a row for each channel. Many accounts that admit the same people share one."""
    alike: dict[tuple[str, Cell, Cell], list[Channel]] = {}
    for channel in (part for one in channels for part in by_agent(one)):
        key = channel.name, _writers(channel), Cell(_approvers(channel))
        alike.setdefault(key, []).append(channel)
    for (name, writers, approvers), accounts in alike.items():
        if len(accounts) >= _WORTH_MERGING:
            title = Cell((Foreign(name), f", {len(accounts):,} accounts"))
            yield [title, writers, Cell(joined(map(_route, accounts), "; ")), approvers]
        else:
            for one in accounts:
                title = Cell(_channel_name(name, one.account))
                yield [title, writers, Cell(_reached(one)), approvers]


def _writers(channel: Channel) -> Cell:
    writers = joined([*_direct(channel), *_in_groups(channel)], "; ")
    return Cell(writers or ("nobody",), Tone.WIDE if admits_strangers(channel) else Tone.PLAIN)


def _reached(channel: Channel) -> Phrase:
    return names(sorted(channel.reached_agents)) or ("no agent",)


def _route(channel: Channel) -> Phrase:
    """Return the agents that an account reaches, and its name if that differs from theirs."""
    if channel.account is None or channel.reached_agents == {channel.account}:
        return _reached(channel)
    return (*_reached(channel), " through ", Foreign(channel.account))


def _channel_name(name: str, account: str | None) -> Phrase:
    return (Foreign(name),) if account is None else (Foreign(name), " account ", Foreign(account))


def _direct(channel: Channel) -> Iterator[Phrase]:
    if channel.dm is DirectMessages.OPEN:
        yield ("anyone, by direct message",)
    elif channel.dm is not DirectMessages.OFF and channel.dm_senders:
        yield names(sorted(channel.dm_senders))
    if channel.dm is DirectMessages.PAIRING:
        yield ("anyone whom an operator has paired",)


def _in_groups(channel: Channel) -> Iterator[Phrase]:
    groups = channel.groups
    alike: dict[Names, list[str]] = {}
    for room, senders in sorted(groups.senders.items()):
        if senders and room != OTHERS:
            alike.setdefault(senders, []).append(room)
    if others := groups.senders_in(OTHERS):
        differing = [room for room, senders in sorted(groups.senders.items()) if senders != others]
        but = (" but ", *names(differing)) if differing else ()
        yield (*_all_or(others, "anyone"), " in any group chat", *but)
    for senders, rooms in alike.items():
        if senders != others:
            yield (*_all_or(senders, "anyone"), " in the group chat ", *names(rooms))


def _approvers(channel: Channel) -> Phrase:
    if channel.approvers:
        return _all_or(channel.approvers, "anyone who may write")
    return ("nobody named",)


def _between_agents(reach: Reach) -> Iterator[Block]:
    rows = [
        [Cell(names(callers)), Cell(("may start",)), Cell(_delegates(reach, listed))]
        for listed, callers in reach.delegations.items()
    ]
    if len(reach.circle) > 1:
        rows.append([Cell(names(reach.circle)), Cell(("may message",)), Cell(("one another",))])
    if rows:
        yield Table("list", ("Agents", "Can", "Whom"), rows, "From agent to agent")
    else:
        yield Paragraph(("No agent may start or message another.",))


def _delegates(reach: Reach, listed: Names) -> Phrase:
    if listed.every:
        return ("any agent",)
    own = ("copies of itself",) if SELF in listed else ()
    return joined(filter(None, (own, names(reach.delegates(listed)))))


def _computers(reach: Reach) -> Block:
    if not reach.hosts:
        return Paragraph(("No agent may run commands.",))
    nodes = [host for host in reach.hosts if host.node is not None]
    merged = len(nodes) >= _WORTH_MERGING
    rows = [
        [Cell(_host_name(host)), Cell(names(agents) or ("none",))]
        for host, agents in reach.hosts.items()
        if host.node is None or not merged
    ]
    if merged:
        pairs = (
            (*(names(reach.hosts[host]) or ("none",)), " on ", Foreign(host.node or ""))
            for host in nodes
        )
        rows.append([Cell((f"{len(nodes):,} paired computers",)), Cell(joined(pairs, "; "))])
    return Table("list", ("Commands run on", "Agents"), rows, "From agents to computers")


def _host_name(host: Host) -> Phrase:
    if host.node is not None:
        return ("the paired computer ", Foreign(host.node))
    return (words_for("on").values[str(host)],)


def _all_or(listed: Names, everyone: str) -> Phrase:
    return (everyone,) if listed.every else names(sorted(listed.listed))
