"""Fits the guard into the keys of a base that clawc shares with its user."""

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document, JsonObject, value_at
from clawc.model.keys.settings import set_line
from clawc.openclaw.emit import guard
from clawc.openclaw.guard_plugin import INTERLOCK_PROVIDER, PLUGIN_ID
from clawc.proof.merge.blocks import list_at, put, take
from clawc.releases.channels import KeyPath

_ALLOWED_PLUGINS = ("plugins", "allow")
_DENIED_PLUGINS = ("plugins", "deny")
_REMOTE = ("gateway", "remote")
_REMOTE_SECRETS = ("password", "token")
_COMMAND = (*guard.PROVIDER, "command")


def fit_guard(base: Document, built: JsonObject, merged: JsonObject) -> list[Diagnostic]:
    """Take the base's earlier guard out of `merged`, and put the build's in. Return warnings."""
    had_guard = value_at(base.data, guard.ENTRY) is not None
    if not value_at(base.data, (*_REMOTE, "url")):
        take(merged, (*_REMOTE, "url"))  # the build's has the default port
    _remove_interlock(merged, _own_url(base.data))
    if had_guard and value_at(built, guard.REDIRECTS) is None and _limited_web(base.data):
        _prune(merged, guard.REDIRECTS)
    if value_at(built, guard.ENTRY) is None:
        if had_guard:
            for path in (("approvals", "plugin"), guard.PROVIDER, guard.SKILL):
                _prune(merged, path)
        # An empty list would let every plugin load.
        if others := [name for name in list_at(merged, _ALLOWED_PLUGINS) if name != PLUGIN_ID]:
            put(merged, _ALLOWED_PLUGINS, others)
        return []
    was_deployed = had_guard or value_at(base.data, guard.PROVIDER)
    warnings = _switch_on_again(merged, base.name) if was_deployed else []
    allowed = list_at(merged, _ALLOWED_PLUGINS)
    if allowed and PLUGIN_ID not in allowed:
        put(merged, _ALLOWED_PLUGINS, [*allowed, PLUGIN_ID])
    if secret := value_at(built, (*_REMOTE, "password")):
        _add_interlock(merged, secret, base.name)
        command = value_at(base.data, _COMMAND)
        if isinstance(command, str) and command.endswith(guard.INTERLOCK_SCRIPT):
            put(merged, guard.PROVIDER, {**value_at(built, guard.PROVIDER), "command": command})
    return warnings


def _switch_on_again(config: JsonObject, file: str) -> list[Diagnostic]:
    """Undo an edit that switched a deployed guard off, which the Gateway has refused."""
    if config["plugins"].get("enabled") is False:
        take(config, ("plugins", "enabled"))
    for name in [*config["plugins"]["entries"]]:
        if name != PLUGIN_ID and name.strip().lower() == PLUGIN_ID:  # OpenClaw folds the two
            take(config, (*guard.ENTRY[:-1], name))
    if denied := list_at(config, _DENIED_PLUGINS):
        others = [name for name in denied if str(name).strip().lower() != PLUGIN_ID]
        put(config, _DENIED_PLUGINS, others or None)
    allowed = list_at(config, _ALLOWED_PLUGINS)
    if not allowed or PLUGIN_ID in allowed:
        return []
    # With the guard added the list would take effect, and load plugins that the policy lacks.
    take(config, _ALLOWED_PLUGINS)
    return [
        Diagnostic(
            "dropped-plugin-list",
            "`plugins.allow` is removed, as it keeps the guard out and the policy has no such list",
            Key(file, ".".join(_ALLOWED_PLUGINS)),
            f"to keep it, write `{set_line(_ALLOWED_PLUGINS, allowed)}` in `gateway {{ … }}`",
            severity=Severity.WARNING,
        )
    ]


def _limited_web(config: JsonObject) -> bool:
    postures = value_at(config, (*guard.ENTRY, "config", "postures"))
    return isinstance(postures, list) and any(value_at(one, ("web",)) for one in postures)


def _own_url(config: JsonObject) -> str:
    return guard.loopback_url(value_at(config, ("gateway", "port")) or guard.DEFAULT_PORT)


def _remove_interlock(config: JsonObject, own_url: str) -> None:
    """Any address but the Gateway's own is the user's, such as a tunnel's on another port."""
    for name in _REMOTE_SECRETS:
        if value_at(config, (*_REMOTE, name, "provider")) == INTERLOCK_PROVIDER:
            take(config, (*_REMOTE, name))
            if value_at(config, _REMOTE) == {"url": own_url}:
                take(config, _REMOTE)


def _add_interlock(config: JsonObject, secret: JsonObject, file: str) -> None:
    free = [name for name in _REMOTE_SECRETS if not value_at(config, (*_REMOTE, name))]
    if not free:
        raise InputError(
            Diagnostic(
                "no-room-for-interlock",
                "the guard's interlock needs `gateway.remote.password` or `.token`, "
                "and the config uses both",
                Key(file, ".".join(_REMOTE)),
                "remove the one that the remote Gateway does not ask for",
            )
        )
    if not value_at(config, (*_REMOTE, "url")):
        put(config, (*_REMOTE, "url"), _own_url(config))
    put(config, (*_REMOTE, free[0]), secret)


def _prune(config: JsonObject, path: KeyPath) -> None:
    """Remove a key, and each object above it that this leaves empty."""
    take(config, path)
    while (path := path[:-1]) and value_at(config, path) == {}:
        take(config, path)
