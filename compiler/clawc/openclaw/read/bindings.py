"""Which agent answers: a chat's binding beats an account's, which beats the channel's."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from clawc.diagnostics.place import Key
from clawc.model.gateway.channel import FROM, IN, Chat
from clawc.model.gateway.groups import OTHERS, Groups
from clawc.model.gateway.state import DEFAULT_ACCOUNT
from clawc.openclaw.read.roster import agent_id
from clawc.openclaw.read.scope import Gateway
from clawc.openclaw.read.section import REFERENCE, Section, id_text
from clawc.releases.peers import Peers

ANY_ACCOUNT = "*"
FINER_MATCHES = ("peer", "guildId", "teamId", "roles")
PEER_KINDS = {"direct": FROM, "dm": FROM, "group": IN, "channel": IN}
_BROADCASTING_CHANNELS = ("whatsapp", "feishu")


class Binding(NamedTuple):
    """`match` has the binding's terms beyond the channel and account, with `peer` as a Chat."""

    agent: str
    key: Key
    match: Mapping[str, Chat | str] = {}
    acp: bool = False
    position: int = 0

    @property
    def terms(self) -> str:
        return " ".join(f"{name} {term}" for name, term in self.match.items())

    def chats(self, peers: Peers, groups: Groups) -> list[Chat] | None:
        """Return the chats that it routes, or None if routes cannot say what it matches."""
        peer, server = self.match.get("peer"), self.match.get(peers.server_key or "")
        if self.match.keys() - {"peer", peers.server_key} or isinstance(peer, str):
            return None
        if peer is None:
            chats = [Chat(IN, str(server))]
        elif not peers.server_key or peer.kind == FROM or peer.id == OTHERS:
            chats = [] if server else [peer]
        elif server or not groups.senders_in(OTHERS):
            servers = [server] if server else _servers_with(peer.id, groups)
            chats = [Chat(IN, f"{one}/{peer.id}") for one in servers]
        else:
            return None
        is_exact = all(_is_peer(chat, peers) for chat in chats) and server != OTHERS
        return chats if chats and is_exact else None


Bindings = dict[str, dict[str, list[Binding]]]


def _servers_with(channel: str, groups: Groups) -> list[str]:
    """Return the admitted servers that a channel may be in."""
    rooms = [room.partition("/") for room in groups.senders]
    named = [server for server, _, inner in rooms if inner == channel]
    return named or [server for server, _, inner in rooms if not inner and groups.senders[server]]


def _is_peer(chat: Chat, peers: Peers) -> bool:
    if chat.id == OTHERS:
        return True
    if chat.kind == IN:
        return peers.is_room(chat.id)
    return peers.is_person(chat.id) or bool(peers.person and REFERENCE.fullmatch(chat.id))


def account_id(written: str) -> str:
    """Accounts are folded as agents are, but for their default."""
    return agent_id(written) if written.strip(" -") else DEFAULT_ACCOUNT


def read_bindings(gateway: Gateway) -> Bindings:
    """Return the bindings by channel and then by account, in the order written."""
    found: Bindings = defaultdict(lambda: defaultdict(list))
    for channel, account, binding in (*_bindings(gateway), *_broadcasts(gateway)):
        found[channel][account].append(binding)
    return found


def _bindings(gateway: Gateway) -> Iterator[tuple[str, str, Binding]]:
    for position, section in enumerate(gateway.config.objects("bindings")):
        match = section["match"]
        account = match.text("accountId")
        agent = agent_id(section.text("agentId"))
        if agent not in gateway.roster.agents:
            message = f"this binding names `{agent}`, which is not an agent"
            section.findings.ignored(message, section.key("agentId"), "name one, or remove it")
            # One line falls back on the default agent, and the other makes up a `main`.
            agent = gateway.roster.default or agent
        acp = section.choice("type", ("acp", "route")) == "acp"
        terms = {**({"type": "acp"} if acp else {}), **_terms(match)}
        yield (
            match.text("channel").lower(),
            account if account == ANY_ACCOUNT else account_id(account),
            Binding(agent, section.key("agentId"), terms, acp, position),
        )


def _terms(match: Section) -> dict[str, Chat | str]:
    terms: dict[str, Chat | str] = {
        name: id_text(value) or json.dumps(value, sort_keys=True)
        for name in FINER_MATCHES
        if (value := match.data.get(name))
    }
    if isinstance(peer := match.data.get("peer"), dict):
        kind, id_ = PEER_KINDS.get(str(peer.get("kind"))), id_text(peer.get("id"))
        if kind and id_:
            terms["peer"] = Chat(kind, id_)
    return terms


def _broadcasts(gateway: Gateway) -> Iterator[tuple[str, str, Binding]]:
    section = gateway.config["broadcast"]
    for peer in section.data:
        if peer == "strategy":
            continue
        named, qualified, _ = peer.partition(":")
        entry = section.data[peer]
        agents = (
            section.child(peer).words("agents") if isinstance(entry, dict) else section.words(peer)
        )
        for channel in (named.lower(),) if qualified else _BROADCASTING_CHANNELS:
            for agent in agents or ():
                binding = Binding(agent_id(agent), section.key(peer), {"broadcast": peer})
                yield channel, ANY_ACCOUNT, binding
