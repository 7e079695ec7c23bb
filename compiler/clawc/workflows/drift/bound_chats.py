"""Compares the chats that OpenClaw bound at run time with the policy's routes."""

from collections.abc import Iterator

from clawc.model.change import Change, Direction
from clawc.model.gateway.channel import FROM, IN, Channel, Chat
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import BoundChat, State
from clawc.model.wording import id_text, name_text
from clawc.openclaw.read.roster import agent_id
from clawc.proof.compare.channels import wider_agents
from clawc.releases.peers import peers_of
from clawc.workflows.drift.advice import Advised
from clawc.workflows.drift.leftovers import channel_of, channel_text, deleting

BOUND_CHAT = "bound-chat"


def bound_chat_changes(meant: Deployment, state: State) -> Iterator[Advised]:
    """Yield a change for each chat that is bound away from the agent that the policy gives it."""
    for bound in state.bound_chats:
        channel = channel_of(bound, meant)
        if not channel.admits_anybody:
            continue
        usual = _usual_agents(channel, bound.chat)
        direction, target = _move(meant, bound, usual)
        if direction is Direction.SAME:
            continue
        chat = f"chat {id_text(bound.chat)} on {channel_text(bound.channel, bound.account)}"
        change = Change(
            BOUND_CHAT,
            direction,
            f"{chat} reaches {' or '.join(map(name_text, usual)) or 'no agent'}",
            f"{chat} is bound to {target}",
            f"{bound.channel} {bound.account} {bound.chat}",
            agents=tuple(usual),
            new_place=bound.place,
        )
        yield change, deleting(bound.row, bound.place)


def _usual_agents(channel: Channel, chat_id: str) -> list[str]:
    """Return the agents that the chat may reach unbound. For an unfamiliar id, that is all."""
    peers, chat = peers_of(channel.name), None
    if peers.is_person(chat_id) and chat_id in channel.dm_senders:
        chat = Chat(FROM, chat_id)
    elif peers.is_room(chat_id) and not (peers.is_person(chat_id) or peers.has_threads):
        chat = Chat(IN, chat_id)
    if chat is None:
        return sorted(channel.reached_agents)
    return sorted(channel.also.union(filter(None, [channel.agent_for(chat)])))


def _move(meant: Deployment, bound: BoundChat, usual: list[str]) -> tuple[Direction, str]:
    """Return the direction of the move, and what answers the chat now."""
    if bound.plugin:
        return Direction.LOOSER, f"plugin {name_text(bound.plugin)}"
    scope, name, kind, *_ = *bound.session.strip().lower().split(":"), "", ""
    if scope != "agent" or not name:
        return Direction.UNKNOWN, "a session whose agent clawc cannot tell"
    agent = agent_id(name)
    if kind == "acp":
        return Direction.UNKNOWN, f"an ACP session of {name_text(agent)}, which no policy limits"
    if agent not in meant.agents:
        return Direction.UNKNOWN, f"{name_text(agent)}, which the policy lacks"
    moves = {_direction(meant, one, agent) for one in usual}
    if Direction.TIGHTER in moves:
        moves.discard(Direction.SAME)
    return moves.pop() if len(moves) == 1 else Direction.UNKNOWN, name_text(agent)


def _direction(meant: Deployment, before: str, after: str) -> Direction:
    """Return how a move between two agents goes. As for a route, equal ones are mixed."""
    if before == after:
        return Direction.SAME
    gains = bool(wider_agents(meant, Channel("", agent=after), before))
    loses = bool(wider_agents(meant, Channel("", agent=before), after))
    return Direction.MIXED if gains == loses else Direction.of(gains=gains, loses=loses)
