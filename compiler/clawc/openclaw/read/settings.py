"""Sorts a config's keys by class: the values of the watched ones, and those in no class."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import secrets_in, without_known
from clawc.model.keys.agent_keys import AGENT_ENTRY
from clawc.model.keys.channel_keys import NOT_CHANNELS
from clawc.model.keys.classes import SECRET, Owned, Watched
from clawc.model.keys.extension_keys import (
    DEFAULT_MEMORY,
    ENTRY_TABLES,
    dreaming_switch,
    is_misspelt_plugin,
)
from clawc.model.keys.implied import with_implied
from clawc.model.keys.settings import (
    Leaf,
    Setting,
    is_readable,
    is_reference,
    leaves,
    without_secrets,
)
from clawc.model.keys.table import (
    BIND,
    DM_SCOPE,
    FOLDER_NAMES,
    FORWARDING_MODES,
    MODEL_LIST,
    ROSTER,
    SANDBOX_VISIBILITY,
    VISIBILITY,
    entry_at,
    entry_of,
    floor_keys,
    schema_at,
    spelt,
    table_for,
    unspelt,
)
from clawc.openclaw.read.bindings import account_id
from clawc.openclaw.read.delegation import read_talk
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.foreign_keys import foreign_setting
from clawc.openclaw.read.scope import Gateway
from clawc.openclaw.read.section import Section
from clawc.releases.channels import KeyPath
from clawc.releases.config_schema import Schema
from clawc.releases.release import Release

_DREAMING = dreaming_switch(DEFAULT_MEMORY)


def read_settings(gateway: Gateway) -> dict[KeyPath, Setting]:
    line, found = gateway.release.name, list(_leaves(gateway))
    kept = [value for _, entry, value in found if _is_secret(entry) and not is_reference(value)]
    known = set(secrets_in(kept, is_secret=True))
    settings = {}
    for path, entry, value in found:
        if isinstance(entry, Watched) and value is not None and is_readable(value, entry):
            public = without_secrets(value, entry, known)
            settings[_as_policy_spells(path, gateway.release)] = Setting(
                public, _key(gateway, path)
            )
        elif entry is None or isinstance(entry, Watched | dict):
            _report(gateway, path, entry, value)
    for path, value in _open_defaults(gateway):
        place = _key(gateway, spelt(path, line))
        settings.setdefault(path, Setting(value, place, is_default=True))
    for path, value in _implied(gateway):
        if settings.get(path, Setting(None)).is_default or path not in settings:
            settings[path] = value
    for path in FORWARDING_MODES:
        if gateway.config["approvals"].child(path[1]).data.get("enabled", False) is False:
            settings.pop(path, None)
        else:
            settings.setdefault(path, Setting("session", _key(gateway, path)))
    return with_implied(settings, line, _entry_keys(gateway, found))


def _entry_keys(gateway: Gateway, found: Iterable[Leaf]) -> dict[KeyPath, Setting]:
    """Return each key of a hook or plugin, or the entry itself if it holds only empty objects."""
    keys = [path for path, _, _ in found if entry_of(path)]
    filled = set(map(entry_of, keys))
    entries = ((*one, name) for one in ENTRY_TABLES for name in gateway.config[".".join(one)].data)
    keys += [entry for entry in entries if entry not in filled]
    return {path: Setting(None, _key(gateway, entry_of(path))) for path in keys}


def _is_secret(entry: object) -> bool:
    return entry is SECRET or (isinstance(entry, Watched) and entry.hidden)


def read_folders(gateway: Gateway, secrets: Iterable[str]) -> dict[KeyPath, Setting]:
    """Return the keys that place agents' files, as a policy would `set` them."""
    holders: dict[KeyPath, Mapping[str, Any]] = {
        ("agents", "defaults"): gateway.config["agents.defaults"].data,
        **{(*ROSTER, agent): entry for agent, entry in gateway.roster.agents.items()},
    }
    return {
        path: Setting(without_known(str(block[name]), secrets), _key(gateway, path))
        for holder, block in holders.items()
        for name in FOLDER_NAMES
        if name in block
        for path in [(*holder, name)]
    }


def _as_policy_spells(path: KeyPath, release: Release) -> KeyPath:
    """Return the path with the newest line's names, and an account's id as OpenClaw folds it."""
    is_accounts = path[0] == "channels" and path[2:3] == ("accounts",) and len(path) > 3
    if is_accounts and path[1] in release.channels:
        path = (*path[:3], account_id(path[3]), *path[4:])
    return unspelt(path, release.name)


def find_setting_openings(gateway: Gateway) -> None:
    """Report the owned keys that would undo a watched one, or a policy's `prompts`."""
    config = gateway.config
    homes: set[str] = set()
    for binding in config.objects("bindings"):
        scopes, agent = binding["session"].data, binding.raw_text("agentId")
        # One person may keep an agent's main conversation.
        is_alone = binding["match.peer"].data.get("kind") in ("direct", "dm") and agent not in homes
        is_alone = is_alone and binding["match.peer"].data.get("id") != "*"
        if scopes.get("groupScope") == "main" or (scopes.get("dmScope") == "main" and not is_alone):
            effect = "this route's senders share the agent's main conversation"
            config.findings.opening("shared-conversation", effect, binding.key("session"))
        if scopes.get("dmScope") == "main":
            homes.add(agent)
    prompted = config["approvals.exec"].items("targets") or ()
    plugin = config["approvals.plugin"]
    if any(target not in prompted for target in plugin.items("targets") or ()):
        effect = "a plugin's prompts go to someone who does not get the prompts for commands"
        config.findings.opening("plugin-prompts", effect, plugin.key("targets"))


def _leaves(gateway: Gateway) -> Iterator[Leaf]:
    config = gateway.config.data
    if isinstance(agents := config.get("agents"), dict):
        config = {**config, "agents": {**agents, "entries": {}}}
    yield from leaves(config, table_for(gateway.release.name), ())
    # A build's agents share their blocks, and most of those hold only owned keys.
    quiet: set[int] = set()
    for agent, entry in gateway.roster.agents.items():
        for name, value in entry.items():
            if id(value) in quiet:
                continue
            found = leaves(value, AGENT_ENTRY.get(name), (*ROSTER, agent, name))
            telling = [leaf for leaf in found if not isinstance(leaf[1], Owned)]
            if not telling and isinstance(value, dict):
                quiet.add(id(value))
            yield from telling


def _key(gateway: Gateway, path: KeyPath) -> Key:
    if path[:2] == ROSTER and len(path) > 2:
        entry = gateway.roster.entry.for_agent(path[2])
        return Key(entry.file, ".".join((entry.path, *path[3:])))
    return gateway.config.key(".".join(path))


def _report(gateway: Gateway, path: KeyPath, entry: object, value: Any) -> None:
    """Record a key in no class, or a value that cannot be read, as unknown."""
    is_agents = path[:2] == ROSTER
    findings = Findings() if is_agents else gateway.config.findings
    name, place = path[-1], _key(gateway, path[:-1])
    section = Section({name: value}, place.file, place.path, findings)
    table = entry_at(path[:-1], gateway.release.name)
    if isinstance(table, dict) and is_misspelt_plugin(table, name):
        reason = f"`{name}` overrides another entry: write it in lower case, without spaces"
        findings.unknown(reason, section.key(name))
    elif entry is None:
        foreign_setting(section, name, frozenset(table if isinstance(table, dict) else ()))
    elif isinstance(entry, dict):
        section.child(name)
    elif value is not None:
        section.unreadable(name, _expected(path, gateway.release))
    if is_agents:
        gateway.config.findings.adopt(findings, path[2])


def _expected(path: KeyPath, release: Release) -> str:
    schema = schema_at(unspelt(path, release.name), release.name, release.tested_version)
    if isinstance(schema, Schema) and schema.values:
        return schema.expected
    return "one of the values that OpenClaw accepts for it"


def _open_defaults(gateway: Gateway) -> Iterator[tuple[KeyPath, Any]]:
    """Yield what an absent key means, where that is not its closed value."""
    absent = gateway.defaults.absent_values
    memory = str(gateway.config["plugins.slots"].data.get("memory") or "").strip()
    for path in floor_keys():
        is_moot = path == _DREAMING and memory not in ("", DEFAULT_MEMORY)
        if ".".join(path) in absent and not is_moot:
            yield path, absent[".".join(path)]
    if gateway.defaults.session_visibility != "tree":
        yield VISIBILITY, gateway.defaults.session_visibility
    if gateway.config["gateway.tailscale"].data.get("mode", "off") == "off":
        yield BIND, "auto"  # every address in a container, and loopback elsewhere
    yield DM_SCOPE, "main"
    yield MODEL_LIST, []


def _implied(gateway: Gateway) -> Iterator[tuple[KeyPath, Setting]]:
    """Yield the settings that follow from other keys."""
    config, release = gateway.config, gateway.release
    for name, block in config["channels"].children():
        if name not in release.channels and name not in NOT_CHANNELS:
            yield ("channels", name, "enabled"), Setting(True, block.key())
    discord = config["channels.discord"]
    accounts = {("accounts", account_id(name)): one for name, one in discord["accounts"].children()}
    for holder, block in [((), discord), *accounts.items()]:
        if "voice" in block:
            yield (
                ("channels", "discord", *holder, "voice", "enabled"),
                Setting(True, block.key("voice")),
            )
    if read_talk(gateway):  # a policy's `agents-talk` would imply "all"
        yield SANDBOX_VISIBILITY, Setting("spawned", _key(gateway, SANDBOX_VISIBILITY))
    models = config["agents.defaults.models"]
    if gateway.defaults.models_are_the_list and (
        listed := [one for one in models.data if one.strip()]
    ):
        yield MODEL_LIST, Setting(listed, models.key())
