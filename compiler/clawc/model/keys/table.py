"""Looks a key up in the tables. Paths are as the newest line spells them, unless `spelt`."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from clawc.diagnostics.spelling import nearest
from clawc.model.keys.channel_keys import (
    ADDRESS,
    ADDRESS_NAMES,
    CHAT_MAPS,
    DETAIL,
    INNER_MAPS,
    NOT_CHANNELS,
    ROOM_MAPS,
    UNCHECKED,
    declarable_channel,
)
from clawc.model.keys.classes import ANY_NAME, GRANT, KeyClass, Table, Watched
from clawc.model.keys.extension_keys import ENTRY_TABLES, is_misspelt_plugin
from clawc.model.keys.gateway_keys import CONFIG
from clawc.model.wording import string_text
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath
from clawc.releases.config_schema import Rejection, Schema, schemas_of

ROSTER = ("agents", "entries")
BIND = ("gateway", "bind")
CODE_MODE = ("tools", "codeMode")
DM_SCOPE = ("session", "dmScope")
VISIBILITY = ("tools", "sessions", "visibility")
SANDBOX_VISIBILITY = ("agents", "defaults", "sandbox", "sessionToolsVisibility")
ELEVATED_DEFAULT = ("agents", "defaults", "elevatedDefault")
FORWARDING_MODES = (("approvals", "exec", "mode"), ("approvals", "plugin", "mode"))
PLUGINS_ENABLED = ("plugins", "enabled")
MODEL_LIST = ("agents", "defaults", "modelPolicy", "allow")
FOLDER_NAMES = ("workspace", "cwd", "agentDir")

_BARE_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_PART = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"|[^."]+')
_OVERRIDES_THE_ROOT = ("tools", "memory", "tts")


@cache
def table_for(line: str) -> Table:
    declarable = {name: declarable_channel(name) for name in RELEASES[line].channels}
    return {**CONFIG, "channels": {ANY_NAME: UNCHECKED, **declarable, **NOT_CHANNELS}}


def entry_below(
    entry: KeyClass | Table | None, name: str, value: Any = None
) -> KeyClass | Table | None:
    """Return what a table, or a class that covers a subtree, has for one of its keys."""
    if isinstance(entry, Mapping):
        if is_misspelt_plugin(entry, name):
            return None
        if value == {} and any(entry is table for table in ENTRY_TABLES.values()):
            return _bare(entry.get(name, entry[ANY_NAME]))
        if name in entry:
            return entry[name]
        entry = entry.get(ANY_NAME)
    if entry is DETAIL and name in ADDRESS_NAMES:
        return ADDRESS
    if isinstance(entry, Watched) and not entry.whole:
        return entry.of_member(name, value)
    return entry


def _bare(entry: KeyClass | Table) -> KeyClass | Table:
    """Return the class of a hook's or plugin's being listed, which may turn it on."""
    switch = entry.get("enabled") if isinstance(entry, Mapping) else None
    if not isinstance(switch, Watched) or switch.closed is True:
        return entry
    return GRANT.as_whole()._replace(risk=switch.risk, effect=switch.effect)


def entry_of(path: KeyPath) -> KeyPath:
    """Return the key of the hook or plugin that this key is or lies in, or ()."""
    holders = (one for one in ENTRY_TABLES if path[: len(one)] == one and path != one)
    return next((path[: len(one) + 1] for one in holders), ())


def is_bare_entry(entry: KeyPath, line: str) -> bool:
    """Return whether merely listing this hook or plugin is watched."""
    return isinstance(entry_at(entry, line, {}), Watched)


def entry_at(path: KeyPath, line: str, value: Any = None) -> KeyClass | Table | None:
    """Return a key's class, or the table of the keys below it. None is a key in no class."""
    entry: KeyClass | Table | None = table_for(line)
    for depth, name in enumerate(path, 1):
        entry = entry_below(entry, name, value if depth == len(path) else {path[depth]: None})
    return entry


@cache
def floor_keys() -> Mapping[KeyPath, Watched]:
    """Return the keys that every build closes. An agent inherits these, so it has none itself."""

    def below(table: Table, parent: KeyPath) -> Iterator[tuple[KeyPath, Watched]]:
        for name, entry in table.items():
            if isinstance(entry, Watched) and entry.floor:
                yield (*parent, name), entry
            elif isinstance(entry, dict) and name != ANY_NAME:
                yield from below(entry, (*parent, name))

    return dict(below(CONFIG, ()))


def schema_at(path: KeyPath, line: str, version: str) -> Schema | Rejection:
    """Return what one release accepts for a key, or why it has no such key."""
    schema = schemas_of(line)[version]
    own: list[str | int] = list(spelt(path, line))
    if path[:2] == ROSTER and len(own) > 2 and not schema.at(*ROSTER):
        own[1:3] = "list", 0
    for step in own:
        below = schema.at(step)
        if below is None:
            return Rejection(path, "is not a key", True, nearest(str(step), schema.names))
        schema = below
    return schema


def spelt(path: KeyPath, line: str) -> KeyPath:
    """Return the path as this line spells it. Its agents still go by their ids."""
    return _renamed(path, RELEASES[line].renamed_keys)


def unspelt(path: KeyPath, line: str) -> KeyPath:
    return _renamed(path, {own: newest for newest, own in RELEASES[line].renamed_keys.items()})


def _renamed(path: KeyPath, renames: Mapping[str, str]) -> KeyPath:
    for old, new in renames.items():
        start = old.split(".")
        if len(path) >= len(start) and all(
            a in (b, ANY_NAME) for a, b in zip(start, path, strict=False)
        ):
            names = (
                path[at] if name == ANY_NAME else name for at, name in enumerate(new.split("."))
            )
            return (*names, *path[len(start) :])
    return path


def key_text(path: tuple[str | int, ...]) -> str:
    """Return the path as a policy writes it. A number is a place in a list."""
    steps = (
        f"[{step}]"
        if isinstance(step, int)
        else f".{step if _BARE_NAME.fullmatch(step) else string_text(step)}"
        for step in path
    )
    return "".join(steps).removeprefix(".")


def key_path(text: str) -> KeyPath:
    """Return the path that a policy's dotted key names."""
    return tuple(json.loads(part) if part[0] == '"' else part for part in _PART.findall(text))


def is_folder_key(path: KeyPath) -> bool:
    """Return whether the key places an agent's files. It is free, so drift does not compare it."""
    holder = ROSTER if len(path) == 4 else ("agents", "defaults")
    return path[:2] == holder and len(path) in (3, 4) and path[-1] in FOLDER_NAMES


def holders_of(path: KeyPath) -> list[KeyPath]:
    """Return the agent, or the channel, account and rooms, that a key lies in, outermost first."""
    if path[:2] == ROSTER:
        return [path[:3]]
    if path[0] != "channels" or len(path) < 3 or path[1] in NOT_CHANNELS:
        return []
    holders = [path[:2]]
    for maps in (("accounts",), (*ROOM_MAPS, *CHAT_MAPS), INNER_MAPS):
        end = len(holders[-1])
        if len(path) > end + 2 and path[end] in maps:
            holders.append(path[: end + 2])
    return holders


def inherited_from(path: KeyPath) -> Iterator[KeyPath]:
    """Yield the keys whose value this one takes when it is absent, nearest first."""
    holders = holders_of(path)
    if not holders:
        return
    rest = path[len(holders[-1]) :]
    if path[:2] == ROSTER:
        yield rest if rest[0] in _OVERRIDES_THE_ROOT else ("agents", "defaults", *rest)
        return
    for holder in reversed(holders):
        if holder != holders[-1]:
            yield (*holder, *rest)
        if len(holder) > 2 and holder[-2] != "accounts":  # a room
            yield (*holder[:-1], ANY_NAME, *rest)
    if len(holders) > 2 and path[2] == "accounts":
        yield from ((*path[:2], *path[4:]), *inherited_from((*path[:2], *path[4:])))
    yield ("channels", "defaults", *rest)
