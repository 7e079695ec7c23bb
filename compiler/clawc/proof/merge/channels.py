"""Lays a build's rooms and bindings over those of a base."""

from collections.abc import Collection, Hashable
from copy import deepcopy
from typing import Any

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.model.gateway.groups import OTHERS
from clawc.openclaw.emit.channels import ROUTE_MARK
from clawc.openclaw.read.bindings import ANY_ACCOUNT, FINER_MATCHES, PEER_KINDS, account_id
from clawc.proof.merge.blocks import block_at, put
from clawc.releases.channels import KeyPath
from clawc.releases.peers import peers_of

TOOL_LIMITS = ("tools", "toolsBySender")
_INNER, _TOPICS = "channels", "topics"


def fold_account_ids(config: JsonObject, channels: Collection[str]) -> None:
    """Rename each account to its id, as `Work` to `work`, or the build would add a second one."""
    for path in (("channels", name, "accounts") for name in channels):
        accounts = value_at(config, path)
        if isinstance(accounts, dict) and len(set(map(account_id, accounts))) == len(accounts):
            folded = {account_id(name): block for name, block in accounts.items()}
            accounts.clear()
            accounts.update(folded)


def merged_rooms(
    config: JsonObject, path: KeyPath, built: JsonObject, ours: frozenset[str]
) -> JsonObject:
    """Return the rooms that the build admits, each with the base's keys that are not `ours`.

    An entry admits its room, so another room keeps its settings only if all rooms are on, or off.
    """
    rooms = {}
    if built and path[2:3] == ("accounts",) and len(path) == 5 and not value_at(config, path):
        put(config, path, _inherited_rooms(config, (*path[:2], path[-1])))
    base = block_at(config, path) if value_at(config, path) else {}
    placeholders = [name for name in base if peers_of(path[1]).is_placeholder(name)]
    for name in dict.fromkeys([*built, *(base if OTHERS in built or not built else placeholders)]):
        kept = block_at(config, (*path, name))
        if not built and _INNER in ours and _has_variable(name, kept):
            rooms[name] = kept
            continue
        if name in placeholders:
            rooms[name] = kept if built else _without(kept, frozenset({"groupPolicy"}))
            continue
        own: JsonObject = built[name] if name in built else built.get(OTHERS, {})
        room = _without(kept, ours)
        if built and OTHERS not in built and isinstance(base.get(OTHERS), dict):
            room = _with_default_limits(room, base[OTHERS])
        # A whole server keeps the settings of its channels, as long as they list the others too.
        is_whole = _INNER in ours and value_at(kept, (_INNER, OTHERS)) is not None
        inner = own.get(_INNER) or ({OTHERS: {}} if is_whole else None)
        if name in built or room or inner:
            rooms[name] = _laid_over(room, own)
        if inner:
            rooms[name][_INNER] = merged_rooms(config, (*path, name, _INNER), inner, ours)
    return rooms


def _with_default_limits(room: JsonObject, others: JsonObject) -> JsonObject:
    """Return a room with the limits on tools that it took from `*`, whose entry is removed."""
    if "tools" in room:
        return room
    limits = {name: deepcopy(others[name]) for name in TOOL_LIMITS if name in others}
    own, usual = room.get("toolsBySender"), limits.get("toolsBySender")
    if isinstance(own, dict) and isinstance(usual, dict) and OTHERS not in own:
        room = {**room, "toolsBySender": usual | own}
    return room | {name: limit for name, limit in limits.items() if name not in room}


def _without(room: JsonObject, names: frozenset[str]) -> JsonObject:
    """Return a room's entry without these keys, in itself and in its topics."""
    rest = {key: value for key, value in room.items() if key not in names}
    if isinstance(topics := rest.get(_TOPICS), dict):
        rest[_TOPICS] = {
            number: _without(one, names) if isinstance(one, dict) else one
            for number, one in topics.items()
        }
    return rest


def _has_variable(server: str, entry: JsonObject) -> bool:
    """Return whether a server or one of its channels is named `${NAME}`, as in no build."""
    inner = entry.get(_INNER)
    return any("${" in name for name in (server, *(inner if isinstance(inner, dict) else ())))


def _inherited_rooms(config: JsonObject, path: KeyPath) -> JsonObject:
    """Return a channel's rooms, for an account whose own map will now take their place."""
    rooms = deepcopy(value_at(config, path) or {})
    for room in rooms.values():
        room.pop("enabled", None)
    return dict(rooms)


def _laid_over(base: Any, built: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(built, dict)):
        return deepcopy(built)
    return base | {key: _laid_over(base.get(key), value) for key, value in built.items()}


def merged_bindings(
    built: list[JsonObject], base: list[Any], channels: Collection[str]
) -> list[Any]:
    """Return the build's bindings, then the base's that no build wrote and no route replaces."""
    ours = {(_account(one), _chat(one)): dict(one) for one in built}
    kept = []
    for binding in base:
        chat = _chat(binding)
        route = ours.get((_account(binding), chat)) or ours.get((ANY_ACCOUNT, chat))
        is_finer = any(value_at(binding, ("match", name)) for name in FINER_MATCHES)
        if _channel(binding) not in channels or value_at(binding, ("type",)) == "acp":
            kept.append(binding)
        elif route and route["agentId"] == binding.get("agentId"):
            route.update({key: binding[key] for key in ("session", "comment") if key in binding})
        elif is_finer and not route and binding.get("comment") != ROUTE_MARK:
            kept.append(binding)
    return [*ours.values(), *kept]


def _channel(binding: Any) -> str:
    return str(value_at(binding, ("match", "channel"))).strip().lower()


def _account(binding: Any) -> str:
    written = str(value_at(binding, ("match", "accountId")) or "").strip()
    return written if written == ANY_ACCOUNT else account_id(written)


def _chat(binding: Any) -> Hashable:
    """Return what a binding matches, in a form that its other spellings share."""
    peer, *others = (value_at(binding, ("match", name)) for name in FINER_MATCHES)
    kind, id_ = PEER_KINDS.get(str(value_at(peer, ("kind",)))), str(value_at(peer, ("id",))).strip()
    return _channel(binding), kind, id_, *(str(term or "") for term in others)
