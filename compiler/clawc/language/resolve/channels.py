"""Channels and their accounts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.place import Span
from clawc.language.resolve.identifiers import check_id
from clawc.language.resolve.people import literal_ids, senders
from clawc.language.resolve.scope import Scope
from clawc.language.resolve.values import Values, bad_value, once_each, written_twice
from clawc.language.syntax.tree import Declaration, Statement, settings_of
from clawc.model.gateway.channel import FROM, IN, Channel, ChannelKey, Chat, DirectMessages
from clawc.model.gateway.groups import OTHERS, Groups, union
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.releases.peers import peers_of


def resolve_channels(scope: Scope, default_agent: str | None) -> dict[ChannelKey, Channel]:
    """An account whose channel is not declared gets one that admits nobody."""
    channels: dict[ChannelKey, Channel] = {}
    accounts_last = sorted(scope.channels.items(), key=lambda entry: entry[0][1] is not None)
    for (name, account), declaration in accounts_last:
        with scope.problems.collecting():
            scope.channel_name(declaration.name)
            if declaration.second:
                scope.problems.add(*check_id(declaration.second, "account"))
            closed = Channel(
                name,
                groups=Groups(divider=peers_of(name).divider),
                agent=default_agent,
                places={("channel", ""): declaration.name.span},
            )
            inherited = channels.setdefault((name, None), closed)
            channels[name, account] = _apply(
                replace(inherited, account=account), declaration, scope
            )
    return channels


def _apply(channel: Channel, declaration: Declaration, scope: Scope) -> Channel:
    statements = list(settings_of(declaration.block))
    rooms = [one for one in statements if one.keyword.text == "groups"]
    routes = [one for one in statements if _is_route(one)]
    others = [one for one in statements if one.keyword.text != "groups" and not _is_route(one)]
    places = {**channel.places, ("channel", ""): declaration.name.span}
    errors_before = scope.problems.errors
    for statement in once_each(others, scope.problems):
        places[statement.keyword.text, ""] = statement.span
        with scope.problems.collecting():
            values = Values(statement, "channel", scope.problems)
            channel = _SETTERS[values.keyword](channel, values, scope)
            values.finish()
    channel = replace(channel, places=places)
    channel = _with_groups(channel, rooms, scope) if rooms else channel
    channel = _with_routes(channel, routes, scope, is_whole=scope.problems.errors == errors_before)
    unrouted = channel.agent is None and ("agent", "") not in places
    if unrouted and len(scope.declared["agent"]) > 1:
        message = f"no agent answers on `{channel.name}`"
        hint = "write `agent ID` in this block, or `default` in one agent's block"
        scope.problems.add(Diagnostic("default-needed", message, declaration.name.span, hint))
    return channel


def _dm(channel: Channel, values: Values, scope: Scope) -> Channel:
    dm = values.member(DirectMessages)
    listed = dm is DirectMessages.ALLOWLIST or (dm is DirectMessages.PAIRING and values)
    ids = senders(values, channel.name, scope) if listed else frozenset()
    return replace(channel, dm=dm, dm_senders=ids)


def _with_groups(channel: Channel, statements: list[Statement], scope: Scope) -> Channel:
    """Return the channel with these lines in place of the rooms that it inherits."""
    places = {key: place for key, place in channel.places.items() if key[0] != "groups"}
    admitted: dict[str, Names] = {}
    first: dict[str, Span] = {}
    for statement in statements:
        with scope.problems.collecting():
            values = Values(statement, "channel", scope.problems)
            rooms, people = _rooms_and_senders(values, channel.name, scope)
            values.finish()
            is_off = not people and rooms == {OTHERS}
            if is_off and len(statements) > 1:
                other = next(one for one in statements if one is not statement)
                raise _twice(
                    "`groups off` cannot be combined with another `groups` line",
                    statement,
                    other.span,
                )
            for room in sorted(() if is_off else rooms):
                if room in admitted and bool(admitted[room]) != bool(people):
                    raise _twice(f"the room `{room}` is both open and off", statement, first[room])
                admitted[room] = union([admitted.get(room, NO_NAMES), people])
                first.setdefault(room, statement.span)
    places |= {("groups", room): span for room, span in first.items()}
    places["groups", ""] = first.get(OTHERS, statements[0].span)
    return replace(channel, groups=replace(channel.groups, senders=admitted), places=places)


def _rooms_and_senders(values: Values, channel: str, scope: Scope) -> tuple[frozenset[str], Names]:
    kind, every_room = values.choice("off", "allowlist", "open"), frozenset({OTHERS})
    if kind == "open":
        return every_room, EVERY_NAME
    if kind == "off":
        return literal_ids(values, channel, scope, "a room") if values else every_room, NO_NAMES
    words = values.statement.values
    any_room = len(words) > 2 and words[2].is_bare(FROM) and values.maybe(OTHERS)
    rooms = every_room if any_room else literal_ids(values, channel, scope, "a room")
    return rooms, Names(senders(values, channel, scope)) if values.takes(FROM) else EVERY_NAME


def _is_route(statement: Statement) -> bool:
    after_agent = statement.values[1:2] if statement.keyword.text == "agent" else ()
    return any(word.is_bare(FROM) or word.is_bare(IN) for word in after_agent)


def _with_routes(
    channel: Channel, statements: Iterable[Statement], scope: Scope, *, is_whole: bool
) -> Channel:
    """Return the channel with these routes over those that it inherits."""
    routes: dict[Chat, str] = {}
    spans: dict[Chat, Span] = {}
    for statement in statements:
        with scope.problems.collecting():
            values = Values(statement, "channel", scope.problems)
            agent = scope.require("agent", values.word("an agent"))
            for chat in _chats(values, channel.name, scope):
                if routes.setdefault(chat, agent) != agent:
                    message = f"`{chat.id}` is routed to both `{routes[chat]}` and `{agent}`"
                    raise _twice(message, statement, spans[chat])
                spans.setdefault(chat, statement.span)
            values.finish()
    is_inherited = channel.account is None and any(
        name == channel.name and account for name, account in scope.channels
    )
    if is_whole and not is_inherited:
        for chat in sorted(routes.keys() - channel.admitted(list(routes))):
            scope.problems.add(_unused(chat, spans[chat]))
    places = {**channel.places, **{("agent", str(chat)): span for chat, span in spans.items()}}
    return replace(channel, routes={**channel.routes, **routes}, places=places)


def _chats(values: Values, channel: str, scope: Scope) -> list[Chat]:
    kind = values.choice(FROM, IN)
    if values.maybe(OTHERS):
        return [Chat(kind, OTHERS)]
    if kind == FROM:
        return [Chat(FROM, sender) for sender in sorted(senders(values, channel, scope))]
    return [Chat(IN, room) for room in sorted(literal_ids(values, channel, scope, "a room"))]


def _twice(message: str, statement: Statement, first: Span) -> InputError:
    return InputError(written_twice("set-twice", message, statement.span, first))


def _unused(chat: Chat, span: Span) -> Diagnostic:
    setting = "dm" if chat.kind == FROM else "groups"
    message = f"`{setting}` does not admit `{chat.id}`, so this route is never taken"
    hint = f"a route only picks the agent: correct the id, or add it to `{setting} allowlist`"
    return Diagnostic("unused-route", message, span, hint, severity=Severity.WARNING)


def _agent(channel: Channel, values: Values, scope: Scope) -> Channel:
    return replace(channel, agent=scope.require("agent", values.word("an agent")))


def _also(channel: Channel, values: Values, scope: Scope) -> Channel:
    agents = values.each("an agent", partial(scope.require, "agent"))
    return replace(channel, also=frozenset(agents))


def _prompts(channel: Channel, values: Values, scope: Scope) -> Channel:
    is_silent = len(values.statement.values) > 1 and values.takes("off")
    people = senders(values, channel.name, scope)
    limited = scope.release.channels[channel.name].limits_approvers
    if is_silent and not limited:
        message = f"`{channel.name}` cannot limit who answers a prompt"
        raise bad_value(values.statement.values[0], message, "remove this line")
    if is_silent:
        return replace(channel, prompts=frozenset(), approvers=Names(people))
    return replace(channel, prompts=people, approvers=Names(people) if limited else EVERY_NAME)


_SETTERS: Mapping[str, Callable[[Channel, Values, Scope], Channel]] = {
    "dm": _dm,
    "agent": _agent,
    "also": _also,
    "prompts": _prompts,
}
