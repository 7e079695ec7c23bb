"""The `set` lines whose effect clawc cannot tell, and which a `forbid` therefore refuses."""

import posixpath
import re
from collections.abc import Collection, Iterator

from clawc.model.gateway.deployment import Deployment
from clawc.model.keys import orders
from clawc.model.keys.agent_effects import Keys
from clawc.model.keys.channel_keys import NOT_CHANNELS
from clawc.model.keys.classes import Watched, items_of
from clawc.model.keys.settings import in_force, with_named_plugins
from clawc.model.keys.table import entry_at, key_text
from clawc.model.risks.ground import Ground
from clawc.model.risks.side_effects import WAY_OUT
from clawc.releases.bundled_plugins import ADMITTING_PLUGINS, OFFICIAL_PLUGINS, SERVING_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath

_BUNDLED_HOOKS = Keys(
    "hooks.internal.entries."
    "boot-md|bootstrap-extra-files|command-logger|compaction-notifier|session-memory"
)
# These tune what the plugin already does. `side_effects` judges an address.
_UNRELATED = Keys(
    r"""
    plugins.entries.*.config.webSearch|webFetch|xSearch|codeExecution|embedding
    plugins.entries.*.config.baseUrl|endpoint|region|lang(uage)?|voice|\w*[oO]utputFormat|thinking
    plugins.entries.active-memory.config.enabled|agents|queryMode|prompt\w+|modelFallback\w*
    plugins.entries.diffs.config.defaults plugins.entries.llm-task.config
    plugins.entries.memory-core.config.memoryPolicy plugins.entries.memory-lancedb.config.autoRecall
    plugins.entries.memory-wiki.config.render|search|context
    hooks.internal.entries.session-memory.llmSlug channels.signal.transport.kind|url|cliPath
    """
)
_LISTENING = re.compile("port$", re.IGNORECASE)
# Later lines start a channel from its variables only with `--ambient-channels`.
_WITH_AMBIENT_CHANNELS = ("2026.7",)
_OTHER_PREFIXES = {"TWILIO_": "sms", "GOOGLE_CHAT_": "googlechat", "ZCA_": "zalouser"}


def unread_keys(deployment: Deployment, plugins: Collection[str] | None = None) -> Iterator[Ground]:
    """Yield each key of OpenClaw's own plugins, hooks and channels whose effect is unknown.

    With `plugins`, only their keys count. An MCP server or an outside plugin is the author's word.
    """
    loaded = ADMITTING_PLUGINS | SERVING_PLUGINS
    for path, setting in in_force(deployment.settings).items():
        if path[-1] == "enabled" and setting.value is False:
            continue
        named = _plugins_named(path, setting.value) & OFFICIAL_PLUGINS
        if plugins is not None and named.isdisjoint(plugins):
            continue
        is_channel = path[0] == "channels" and path[1] not in NOT_CHANNELS
        is_ours = named or is_channel or path in _BUNDLED_HOOKS
        if named & loaded:
            reason = f"clawc cannot tell what the plugin `{min(named & loaded)}` opens"
        elif is_channel and path[1] not in RELEASES[deployment.target].channels:
            reason = f"clawc cannot tell what the channel `{path[1]}` opens"
        elif is_ours and is_unread(path, setting.value, deployment.target):
            reason = f"clawc cannot tell what `{key_text(path)}` opens"
        else:
            continue
        yield Ground(reason, setting.place, key_text(path), way_out=WAY_OUT)


def is_unread(path: KeyPath, value: object, line: str) -> bool:
    """Return whether no table gives the key a meaning, so that it may do anything."""
    rule = entry_at(path, line, value)
    is_detail = isinstance(rule, Watched) and rule.order is orders.detailing
    is_amount = type(value) in (int, float) and not _LISTENING.search(path[-1])
    return is_detail and not is_amount and path not in _UNRELATED


def _plugins_named(path: KeyPath, value: object) -> set[str]:
    if path == ("plugins", "load", "paths"):
        return {posixpath.basename(str(one).rstrip("/ ")).lower() for one in items_of(value)}
    keys = (key for key, _ in with_named_plugins(path, value))
    return {name for key in keys if key[:2] == ("plugins", "entries") for name in key[2:3]}


def channel_variables(deployment: Deployment) -> Iterator[Ground]:
    """Yield each variable from which OpenClaw may start a channel that the policy lacks."""
    if deployment.target not in _WITH_AMBIENT_CHANNELS:
        return
    known = (*RELEASES[deployment.target].channels, "qqbot")
    prefixes = {f"{name.upper().replace('-', '_')}_": name for name in known} | _OTHER_PREFIXES
    declared = {channel.name for channel in deployment.ways_in}
    for path, setting in deployment.settings.items():
        variable = path[-1].upper().removeprefix("OPENCLAW_") if path[0] == "env" else ""
        for prefix, channel in prefixes.items():
            if variable.startswith(prefix) and channel not in declared:
                yield Ground(
                    f"`{key_text(path)}` may start the undeclared channel `{channel}`",
                    setting.place,
                    key_text(path),
                    way_out="declare the channel, or remove the line",
                )
