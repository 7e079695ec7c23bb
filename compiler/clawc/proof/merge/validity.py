"""Finds what would make OpenClaw reject a config."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document, JsonObject, value_at
from clawc.model.keys.table import key_text
from clawc.releases.catalog import RELEASES
from clawc.releases.config_schema import Rejection, ValuePath, schemas_of


def rejected_keys(config: Document, line: str) -> list[Diagnostic]:
    """Return no errors if some release of the line takes the config, else the nearest one's."""
    fewest: list[Rejection] | None = None
    for schema in reversed(list(schemas_of(line).values())):
        found = list(schema.rejections(config.data))
        fewest = found if fewest is None or len(found) < len(fewest) else fewest
        if not found:
            break
    faults = [
        *(fewest or ()),
        *_double_lists(config.data, ()),
        *_missing_bot_keys(config.data, line),
    ]
    return [_error(fault, config.name, line) for fault in faults]


def require_complete(config: Document, line: str) -> None:
    """Raise InputError if a build without a base lacks a key that one of its `set` lines needs."""
    hint = "`set` that key too, or build with `--base` on a config that has it"
    if errors := rejected_keys(config, line):
        raise InputError(*(replace(error, hint=hint) for error in errors))


def _double_lists(value: Any, path: ValuePath) -> Iterator[Rejection]:
    """Yield a rejection for each tools block that has both `allow` and `alsoAllow`.

    OpenClaw refuses this, although its schema does not say so.
    """
    if isinstance(value, dict):
        if value.get("allow") and value.get("alsoAllow") and "tools" in path:
            yield Rejection((*path, "alsoAllow"), "cannot stand beside `allow`")
        for name, member in value.items():
            yield from _double_lists(member, (*path, name))
    elif isinstance(value, list) and path == ("agents", "list"):
        for index, entry in enumerate(value):
            yield from _double_lists(entry, (*path, index))


def _missing_bot_keys(config: JsonObject, line: str) -> Iterator[Rejection]:
    """Yield the keys that a channel needs unless it has accounts, which the schema cannot say."""
    for name, facts in RELEASES[line].channels.items():
        block = value_at(config, ("channels", name))
        if isinstance(block, dict) and block.keys() - {"enabled"} and "accounts" not in block:
            missing = (one for one in facts.bot_keys if one not in block)
            yield from (Rejection(("channels", name, one), "is required") for one in missing)


def _error(fault: Rejection, file: str, line: str) -> Diagnostic:
    hint = "correct it, or remove it"
    if fault.is_unknown_key:
        hint = "remove it, or let `openclaw doctor --fix` move a key that an older release had"
    name = key_text(fault.path)
    message = f"OpenClaw {line} would reject this config: `{name}` {fault.reason}"
    hint = f"did you mean `{fault.meant}`?" if fault.meant else hint
    return Diagnostic("rejected-key", message, Key(file, name), hint)
