"""The settings that follow from other keys, in a policy and in a config alike."""

from collections.abc import Mapping

from clawc.model.keys.extension_keys import DEFAULT_MEMORY, MEMORY_SLOT, dreaming_switch
from clawc.model.keys.settings import Setting, Settings
from clawc.model.keys.table import entry_of, holders_of, is_bare_entry
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath

# OpenClaw writes this by itself, and does not count it as choosing the plugin.
_CATALOG = ("plugins", "entries", "codex", "config", "sessionCatalog")


def with_implied(
    settings: Settings, line: str, keys: Mapping[KeyPath, Setting] | None = None
) -> dict[KeyPath, Setting]:
    """Return the settings with those that they imply. `keys` adds a config's unwatched keys."""
    found = {path: one for path, one in settings.items() if entry_of(path) != path}
    for path, setting in (settings if keys is None else keys).items():
        entry = entry_of(path)
        is_bare = entry and (*entry, "enabled") not in settings and is_bare_entry(entry, line)
        if is_bare and path[: len(_CATALOG)] != _CATALOG:
            found.setdefault(entry, Setting({}, setting.place))
    for path, setting in settings.items():
        if path[:2] == ("channels", "discord") and len(path) > 2:
            block = path[: len(holders_of(path)[-1]) + 1]
            if block[-1] == "voice":  # any key of the block turns voice on
                found.setdefault((*block, "enabled"), Setting(True, setting.place, is_default=True))
    slot = settings.get(MEMORY_SLOT, Setting(DEFAULT_MEMORY))
    plugin = str(slot.value).strip()
    dreams = RELEASES[line].defaults.absent_values.get(".".join(dreaming_switch(DEFAULT_MEMORY)))
    # A build cannot close this one, since another plugin's schema may reject the key.
    if dreams and plugin != DEFAULT_MEMORY and plugin.lower() not in ("", "none"):
        found.setdefault(dreaming_switch(plugin), Setting(True, slot.place, is_default=True))
    return found


def without_implied(settings: Settings) -> dict[KeyPath, Setting]:
    """Return the settings that a policy or a build must write."""
    chosen = {path: one for path, one in settings.items() if not one.is_default}
    filled = {entry_of(path) for path in chosen if entry_of(path) != path}
    return {path: one for path, one in chosen.items() if path not in filled}
