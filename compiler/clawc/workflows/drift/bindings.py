"""Finds an `also` whose binding is gone, so that its chats reach a wider agent."""

from collections.abc import Iterator

from clawc.model.change import Change, Direction
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment
from clawc.model.places import place_of
from clawc.model.wording import name_text
from clawc.proof.compare.channels import wider_agents
from clawc.workflows.drift.advice import Advised


def missing_binding_changes(meant: Deployment, found: Deployment) -> Iterator[Advised]:
    """Yield a change for each such `also`. A comparison with the build cannot show it."""
    for channel in meant.channels.values():
        parent = meant.channels[channel.name, None]
        inherited = frozenset() if channel is parent else parent.also
        deployed = [one for one in _deployed(channel, found) if one.admits_anybody]
        bound = {agent for one in deployed for agent in (*one.also, *one.routes.values())}
        for agent in sorted(channel.also - inherited - bound):
            wider = {other for one in deployed for other in wider_agents(found, one, agent)}
            if wider:
                yield _missing(channel, agent, sorted(wider), deployed[0])


def _deployed(channel: Channel, found: Deployment) -> list[Channel]:
    """Return where a binding for this block's `also` may be: for a channel, on any account."""
    if channel.account is None:
        return [one for one in found.channels.values() if one.name == channel.name]
    channels = found.channels
    own = channels.get((channel.name, channel.account)) or channels.get((channel.name, None))
    return [own] if own else []


def _missing(channel: Channel, agent: str, wider: list[str], deployed: Channel) -> Advised:
    name, others = name_text(agent), " or ".join(map(name_text, wider))
    change = Change(
        "also",
        Direction.LOOSER,
        f"channel {channel.title}: also {name}",
        f"channel {channel.title}: no binding leads to {name}, so its chats reach {others}",
        f"{channel.title} {agent}",
        agents=tuple(sorted({agent, *wider})),
        old_place=place_of(channel.places, "also"),
        new_place=place_of(deployed.places, "agent"),
    )
    undo = "put the binding back into the config, as `clawc apply` cannot write it"
    return change, f"{undo}; to keep it this way, remove {name} from `also`"
