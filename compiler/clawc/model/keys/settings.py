"""The values of config keys that the language has no other words for."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from clawc.diagnostics.place import Place
from clawc.diagnostics.secrets import MASK, masked, without_known
from clawc.model.change import Direction
from clawc.model.keys.classes import (
    KeyClass,
    Table,
    Watched,
    is_secret_name,
    is_secret_object,
    items_of,
)
from clawc.model.keys.extension_keys import NAMING_PLUGINS, plugin_id
from clawc.model.keys.table import MODEL_LIST, entry_at, entry_below, key_text
from clawc.releases.bundled_plugins import OFFICIAL_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath

_REFERENCE = re.compile(r"(\w+ )?\$\{[A-Z_][A-Z0-9_]*\}")
# As in `docker run -e API_TOKEN IMAGE`, where the next word is no value.
_PASSED_VARIABLE = re.compile(r"(?<![^ ])(?:-e|--env) [A-Z][A-Z_]*_[A-Z]+(?= )")
_DIGEST = re.compile(r"(?<=sha256:)[0-9a-f]{64}\b")
# What `enabled: false` turns off, with all that is below it.
_SWITCHED = re.compile(r"(mcp\.servers|(plugins|skills|hooks\.internal)\.entries|channels|hooks)")


@dataclass(frozen=True, slots=True)
class Setting:
    """A `set` line, or a watched key of a config. A secret in `value` is replaced by MASK.

    `is_default` says that the config lacks the key, and OpenClaw's default is not the closed value.
    """

    value: Any
    place: Place | None = field(default=None, compare=False)
    is_default: bool = field(default=False, compare=False)

    @property
    def is_masked(self) -> bool:
        return MASK in json.dumps(self.value)


Settings = Mapping[KeyPath, Setting]
Leaf = tuple[KeyPath, KeyClass | Table | None, Any]


def leaves(value: Any, entry: KeyClass | Table | None, path: KeyPath) -> Iterator[Leaf]:
    """Yield each key at or below `path` with its class, which is None for a key in no class.

    A table stands in place of the class where the value should have been an object.
    """
    is_split = isinstance(entry, dict) or (isinstance(entry, Watched) and not entry.whole)
    if not (is_split and isinstance(value, dict)):
        yield path, entry, value
        return
    for name, member in value.items():
        below = entry_below(entry, name, member)
        is_subtree = isinstance(below, Watched) and (below is entry or below.hidden)
        if member == {} and is_subtree:  # being there may be all that it says
            yield (*path, name), below, member
        else:
            yield from leaves(member, below, (*path, name))


def set_line(path: KeyPath, value: Any) -> str:
    return f"set {key_text(path)} = {json.dumps(value, ensure_ascii=False)}"


def closed_value(path: KeyPath, rule: Watched, line: str) -> Any:
    """Return what a watched key must be, unless the policy has a `set` for it."""
    if rule.floor:
        return rule.closed
    dotted = ".".join(("agents", "defaults", *path[3:]) if path[1:2] == ("entries",) else path)
    return RELEASES[line].defaults.absent_values.get(dotted, rule.closed)


def raised_risk(path: KeyPath, value: Any, line: str) -> Watched | None:
    """Return the class of the first risk that this value raises, or None."""
    return next(risks_raised_by(path, value, line), None)


def risks_raised_by(path: KeyPath, value: Any, line: str) -> Iterator[Watched]:
    """Yield the key's class if this value raises its risk, and those of the plugins it loads."""
    return filter(None, (_own_risk(*one, line) for one in with_named_plugins(path, value)))


def with_named_plugins(path: KeyPath, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the key and its value, and the same for the switch of each plugin that it loads."""
    yield path, value
    if path in NAMING_PLUGINS:
        named = {plugin_id(str(one)) for one in items_of(value)}
        is_any = any("${" in one for one in named)
        for plugin in sorted(OFFICIAL_PLUGINS if is_any else named):
            yield ("plugins", "entries", plugin, "enabled"), True


def _own_risk(path: KeyPath, value: Any, line: str) -> Watched | None:
    rule = entry_at(path, line, value)
    if not isinstance(rule, Watched) or rule.risk is None:
        return None
    widens = rule.direction(closed_value(path, rule, line), value).may_widen
    may_be_anything = any(isinstance(word, str) and "${" in word for word in items_of(value))
    is_raised = rule.raises is None or may_be_anything or rule.raises(value)
    return rule if widens and is_raised else None


def departures(settings: Settings, line: str) -> dict[KeyPath, Setting]:
    """Return the settings of watched keys that are in force and not at their closed values."""
    found = {}
    for path, setting in sorted(in_force(settings).items()):
        rule = entry_at(path, line, setting.value)
        if not isinstance(rule, Watched) or (path == MODEL_LIST and setting.value):
            continue
        if rule.direction(closed_value(path, rule, line), setting.value) is not Direction.SAME:
            found[path] = setting
    return found


def is_readable(value: Any, rule: Watched) -> bool:
    """Return whether the value has a place in the key's order, if that has one for every value."""
    return rule.is_opaque or rule.direction(rule.closed, value) is not Direction.UNKNOWN


def in_force(settings: Settings) -> dict[KeyPath, Setting]:
    """Return the settings, but for those of a plugin, server, hook or channel that is off."""
    off = switched_off(settings)
    return {
        path: setting
        for path, setting in settings.items()
        if not any(
            path[:end] in off and (path[end:] != ("enabled",) or path[0] in ("mcp", "channels"))
            for end in range(2, 5)
        )
    }


def switched_off(settings: Settings) -> set[KeyPath]:
    return {
        path[:-1]
        for path, setting in settings.items()
        if path[-1] == "enabled"
        and setting.value is False
        and _SWITCHED.fullmatch(".".join(path[:-2]))
    }


def is_reference(value: Any) -> bool:
    """Return whether a value says where a secret is, as `${NAME}` does, and holds none itself."""
    if isinstance(value, dict):
        return is_secret_object(value) or all(map(is_reference, value.values()))
    return isinstance(value, str) and _REFERENCE.fullmatch(value) is not None


def without_secrets(value: Any, rule: Watched, known: Iterable[str] = ()) -> Any:
    """Return the value with MASK in place of each secret. `known` are those of its config."""
    if rule.hidden:
        return _all_masked(value)
    if isinstance(value, dict):
        return {
            name: _all_masked(member)
            if is_secret_name(name)
            else without_secrets(member, rule, known)
            for name, member in value.items()
        }
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return _masked_words(value, rule, known)
    if isinstance(value, list):
        return [without_secrets(item, rule, known) for item in value]
    return _masked_words([value], rule, known)[0] if isinstance(value, str) else value


def _all_masked(secret: Any) -> Any:
    if is_reference(secret) or isinstance(secret, bool):
        return secret
    if isinstance(secret, list) and any(isinstance(one, dict) for one in secret):
        return [_all_masked(one) for one in secret]
    return (
        {name: _all_masked(one) for name, one in secret.items()}
        if isinstance(secret, dict)
        else MASK
    )


def _masked_words(words: list[str], rule: Watched, known: Iterable[str]) -> list[str]:
    """Mask words as one command line, since an option shows that the next word is a secret."""
    if not rule.may_hold_secrets:  # many ids look like one
        return [without_known(word, known) for word in words]
    line = _DIGEST.sub(" " * 64, " ".join(words))
    line = _PASSED_VARIABLE.sub(lambda found: " " * len(found[0]), line)
    stars, start, shown = masked(line, known, keep_width=True), 0, []
    for word in words:
        end = start + len(word)
        is_public = stars[start:end] == line[start:end]
        shown.append(word if is_public else re.sub(r"\*+", MASK, stars[start:end]))
        start = end + 1
    return shown
