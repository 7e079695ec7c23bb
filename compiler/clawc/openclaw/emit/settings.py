"""The watched keys: those that every build closes, and those that the policy sets."""

from collections.abc import Iterator
from typing import Any

from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import JsonObject
from clawc.model.gateway.guarding import needs_guard
from clawc.model.keys.agent_keys import NO_MODEL
from clawc.model.keys.extension_keys import GUARD_ID
from clawc.model.keys.implied import without_implied
from clawc.model.keys.settings import Setting
from clawc.model.keys.table import (
    DM_SCOPE,
    FORWARDING_MODES,
    MODEL_LIST,
    ROSTER,
    entry_of,
    floor_keys,
    spelt,
)
from clawc.openclaw.emit.keys import Merge, OwnedKey
from clawc.releases.channels import KeyPath
from clawc.releases.config_schema import schemas_of
from clawc.releases.release import Release

_PLUGIN_LIST = ("plugins", "allow")


def setting_keys(deployment: Deployment, release: Release) -> Iterator[OwnedKey]:
    """Yield all but the list of models, which the merge fills from the models of the base."""
    for path in _closed(deployment, release):
        if path not in deployment.settings and path != MODEL_LIST:
            yield OwnedKey(path, Merge.CLOSED)
    for path, setting in without_implied(deployment.settings).items():
        if path != MODEL_LIST:
            keeps_base = setting.is_masked or entry_of(path) == path
            merge = Merge.DEFAULT if keeps_base else Merge.REPLACE
            yield OwnedKey(_on_line(path, release), merge, is_literal=True)


def with_settings(config: JsonObject, deployment: Deployment, release: Release) -> JsonObject:
    """Return the config with these keys written. Its blocks are shared, so none is changed."""
    closed = {path: Setting(value) for path, value in _closed(deployment, release).items()}
    for path, setting in {**closed, **without_implied(deployment.settings)}.items():
        if path == MODEL_LIST and release.shape.model_list_is_a_map:
            for model in setting.value:
                config = _with_value(config, ("agents", "defaults", "models", model), None)
        elif path == _PLUGIN_LIST and setting.value and needs_guard(deployment):
            config = _with_value(config, path, list(dict.fromkeys([*setting.value, GUARD_ID])))
        elif setting.value is not None:
            config = _with_value(config, _on_line(path, release), setting.value)
        if path in FORWARDING_MODES and setting.value != "targets":
            config = _with_value(config, (*path[:-1], "enabled"), True)
    return config


def _closed(deployment: Deployment, release: Release) -> dict[KeyPath, Any]:
    schemas = schemas_of(release.name).values()
    closed = {
        path: rule.closed
        for path, rule in floor_keys().items()
        if all(schema.at(*path) for schema in schemas)
    }
    if deployment.has_several_senders:
        closed[DM_SCOPE] = "per-channel-peer"
    return {**closed, MODEL_LIST: [NO_MODEL]}


def _on_line(path: KeyPath, release: Release) -> KeyPath:
    path = spelt(path, release.name)
    is_listed = path[:2] == ROSTER and not release.shape.keyed_agents
    return ("agents", "list", *path[2:]) if is_listed else path


def _with_value(block: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy of the block with the value at the path. None only makes an object there."""
    if not path:
        return block if value is None else value
    name, rest = path[0], path[1:]
    if isinstance(block, list):  # the agents, which go by their ids
        return [_with_value(one, rest, value) if one["id"] == name else one for one in block]
    return {**block, name: _with_value(block.get(name, {}), rest, value)}
