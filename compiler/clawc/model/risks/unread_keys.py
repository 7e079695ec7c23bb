"""The `set` lines whose effect clawc cannot tell, and which a `forbid` therefore refuses."""

from collections.abc import Collection, Iterator

from clawc.model.gateway.deployment import Deployment
from clawc.model.keys import orders
from clawc.model.keys.agent_effects import Keys
from clawc.model.keys.classes import Watched
from clawc.model.keys.extension_keys import NAMING_PLUGINS, plugin_id
from clawc.model.keys.settings import in_force
from clawc.model.keys.table import entry_at, key_text
from clawc.model.risks.ground import Ground
from clawc.releases.bundled_plugins import ADMITTING_PLUGINS, OFFICIAL_PLUGINS, SERVING_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath

_WAY_OUT = "remove the line, or the `forbid`"
_BUNDLED_HOOKS = Keys(
    "hooks.internal.entries."
    "boot-md|bootstrap-extra-files|command-logger|compaction-notifier|session-memory"
)
# These choose among what the plugin already does.
_UNRELATED = Keys(
    """
    plugins.entries.*.config.webSearch|xSearch.mode|maxResults|maxTurns|region|safeSearch
    hooks.internal.entries.session-memory.messages|llmSlug
    channels.signal.transport.kind
    """
)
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
        is_channel = path[0] == "channels" and path[1] in RELEASES[deployment.target].channels
        rule = entry_at(path, deployment.target, setting.value)
        is_detail = isinstance(rule, Watched) and rule.order is orders.detailing
        if named & loaded:
            reason = f"clawc cannot tell what the plugin `{min(named & loaded)}` opens"
        elif (
            is_detail and path not in _UNRELATED and (named or is_channel or path in _BUNDLED_HOOKS)
        ):
            reason = f"clawc cannot tell what `{key_text(path)}` opens"
        else:
            continue
        yield Ground(reason, setting.place, key_text(path), way_out=_WAY_OUT)


def _plugins_named(path: KeyPath, value: object) -> set[str]:
    if path in NAMING_PLUGINS:
        return {plugin_id(str(one)) for one in (value if isinstance(value, list) else [value])}
    return set(map(plugin_id, path[2:3])) if path[:2] == ("plugins", "entries") else set()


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
