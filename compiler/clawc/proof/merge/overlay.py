"""Lays a build's config over a base, one owned key at a time."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import JsonObject, value_at
from clawc.model.gateway.groups import OTHERS
from clawc.model.keys.classes import Watched
from clawc.model.keys.table import entry_at
from clawc.openclaw.emit.browser import shared_browser
from clawc.openclaw.emit.documents import owned_keys
from clawc.openclaw.emit.keys import EACH, Merge, OwnedKey
from clawc.proof.merge.blocks import block_at, list_at, put, take
from clawc.proof.merge.browser import fit_browser
from clawc.proof.merge.channels import fold_account_ids, merged_bindings, merged_rooms
from clawc.proof.merge.denials import DIVIDER, merged_denials, merged_tool_denials
from clawc.proof.merge.models import list_models
from clawc.proof.merge.placeholders import keep_placeholders
from clawc.proof.merge.roster import LIST, agents_of, as_list, roster_path, with_agents
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath
from clawc.releases.release import Release


def overlaid(base: JsonObject, built: JsonObject, deployment: Deployment) -> JsonObject:
    """Return the base with the build's keys applied. Raise ShapeError where it cannot take one."""
    release = RELEASES[deployment.target]
    roster = roster_path(release)
    merged = deepcopy(base)
    merged = with_agents(merged, agents_of(merged), roster)
    _respell(merged, release)
    fold_account_ids(merged, {name for name, _ in deployment.channels})
    overlay = _Overlay(
        merged,
        with_agents(built, agents_of(built), roster),
        release,
        channels=frozenset(name for name, _ in deployment.channels),
        adopted=DIVIDER in list_at(merged, ("tools", "deny")),
    )
    for owned in owned_keys(deployment):
        for path in [owned.path] if owned.is_literal else _paths(overlay.built, owned.path):
            put(merged, path, overlay.value(path, owned))
    for line in RELEASES.values():
        if value_at(merged, holder := line.shape.node_command_denials[:-1]) == {}:
            take(merged, holder)
    fit_browser(base, merged, shared_browser(deployment.agents.values()))
    keep_placeholders(base, merged, release)
    list_models(merged, deployment, release)
    if roster == LIST:
        put(merged, LIST, as_list(value_at(merged, LIST)))
    return merged


def _respell(config: JsonObject, release: Release) -> None:
    """Rename clawc's keys to this line's names, since it would reject another line's."""
    denials = release.shape.node_command_denials
    for other in (line.shape for line in RELEASES.values() if line is not release):
        if other.node_command_denials != denials and list_at(config, other.node_command_denials):
            moved = take(config, other.node_command_denials)
            put(config, denials, [*list_at(config, denials), *moved])
    if not release.shape.keyed_agents:
        take(config, ("agents", "ownership"))
        take(config, ("agents", "defaults", "systemAgent"))


def _paths(built: JsonObject, pattern: KeyPath) -> Iterator[KeyPath]:
    if EACH not in pattern:
        yield pattern
        return
    at = pattern.index(EACH)
    for member in value_at(built, pattern[:at]) or ():
        yield (*pattern[:at], member, *pattern[at + 1 :])


@dataclass(frozen=True, slots=True)
class _Overlay:
    merged: JsonObject
    built: JsonObject
    release: Release
    channels: frozenset[str]
    adopted: bool

    def value(self, path: KeyPath, owned: OwnedKey) -> Any:
        built, base = value_at(self.built, path), value_at(self.merged, path)
        match owned.merge:
            case Merge.REPLACE:
                return built
            case Merge.SET:
                return base if built is None else built
            case Merge.COMMANDERS:
                named = [one for one in list_at(self.merged, path) if one != OTHERS]
                return (named or None) if built is None else built
            case Merge.DEFAULT:
                return base or built
            case Merge.CLOSED:
                rule = entry_at(path, self.release.name)
                assert isinstance(rule, Watched)
                return built if base is None or rule.direction(built, base).may_widen else base
            case Merge.DENIALS:
                return self._denials(path, built or [], owned.ours) or built
            case Merge.MEMBERS:
                return built and {name: block_at(self.merged, (*path, name)) for name in built}
            case Merge.ROOMS:
                return merged_rooms(self.merged, path, built or {}, owned.ours) or None
            case Merge.ROUTES:
                kept = list_at(self.merged, path)
                return merged_bindings(built or [], kept, self.channels) or None

    def _denials(self, path: KeyPath, built: list[str], ours: frozenset[str]) -> list[Any]:
        base = list_at(self.merged, path)
        if path == self.release.shape.node_command_denials:
            return merged_denials(built, base, ours)
        return merged_tool_denials(built, base, ours, self.release, adopted=self.adopted)
