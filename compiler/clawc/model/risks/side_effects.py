"""What a `set` may bring about besides any risk that it raises. Only a `forbid` counts these."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.agent_effects import Keys
from clawc.model.keys.classes import (
    BYPASS,
    EXPOSED,
    PRIVATE_NETWORK,
    UNATTENDED,
    UNCHECKED_CHANNEL,
    WEAK_LOGGING,
    WEAK_SANDBOX,
    Watched,
    items_of,
    names_a_private_folder,
)
from clawc.model.keys.settings import closed_value, in_force, raised_risk, with_named_plugins
from clawc.model.keys.table import entry_at, holders_of, key_text
from clawc.model.risks.ground import Ground
from clawc.model.state_paths import normal_path
from clawc.releases.bundled_plugins import OFFICIAL_PLUGINS
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath

WAY_OUT = "remove the line, or the `forbid`"
# An effect goes by the name of its risk, or by one of these if the risk depends on the agents too.
ANYTHING, DOOR, WAKING, RECALL, SIGN_INS = "anything", "door", "waking", "recall", "sign-ins"
_ANY_FILE = ("command-runner", "host-files", "writable-program", "shared-workspace")

_ADDRESS_NAME = re.compile(r"\w*[uU]rl|host|remoteHost|homeserver|apiRoot|endpoint|domain|relays")
_HOST = re.compile(r"(?:\w+://)?(\[[\w:]+\]|[\w.-]+)(?::\d+)?(?:/.*)?")
_PUBLIC_NAME = re.compile(
    r"feishu|lark|(?!.*\b(local(host|domain)?|lan|home|corp|intranet|internal|private|arpa|test"
    r"|ts\.net|(nip|sslip)\.io|(localtest|lvh)\.me)$)([a-z0-9-]+\.)+[a-z]{2,}"
)
_DATA_FILE = re.compile(
    r"(?!/(proc|sys|dev)/|.*\$\{|.*\b(openclaw|exec-approvals|package|auth-profiles)\.json$)"
    r".*\.(log|jsonl?|txt|sqlite|db|pem|crt)"
)
_MODEL_NAME = re.compile(r"model\w*|primary|fallbacks|\w+Model|defaultProvider")
_NEAR_CHROMES_PORT = range(9100, 9340)
_SERVERS = Keys("mcp.servers.*.command|args|url")
_SMALLEST_LOG = 1_000_000


def _loosens(path: KeyPath, value: Any, line: str) -> bool:
    """Return whether the value raises the key's own risk or, if it has none, is not closed."""
    rule = entry_at(path, line, value)
    if not isinstance(rule, Watched):
        return False
    if rule.risk:
        return raised_risk(path, value, line) is not None
    return rule.direction(closed_value(path, rule, line), value).may_widen


def _is_public(address: str) -> bool:
    found = _HOST.fullmatch(address.strip().lower())
    host = found[1].strip("[]") if found else ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return _PUBLIC_NAME.fullmatch(host) is not None


def _may_be_private(path: KeyPath, value: Any, line: str) -> bool:
    if isinstance(value, bool):
        return value and "PrivateNetwork" in path[-1] and not raised_risk(path, value, line)
    is_address = _ADDRESS_NAME.fullmatch(path[-1])
    return bool(is_address) and not all(_is_public(str(one)) for one in items_of(value))


def _is_no_data_file(path: KeyPath, value: Any, line: str) -> bool:
    return not _DATA_FILE.fullmatch(normal_path(str(value).strip()).lower())


def _may_name_a_runtime(path: KeyPath, value: Any, line: str) -> bool:
    codex = "" if RELEASES[line].defaults.lists_restrict_codex else "|openai.*|codex"
    # A name without a provider may be OpenAI's.
    named = (str(one).strip().lower() for one in items_of(value))
    providers = (one.partition("/")[0] if "/" in one or "$" in one else "openai" for one in named)
    is_model = _MODEL_NAME.fullmatch(path[-1])
    return bool(is_model) and any(re.fullmatch(rf".*(-cli|\$.*){codex}", p) for p in providers)


def _joins_a_chat(path: KeyPath, value: Any, line: str) -> bool:
    """Return whether a webhook may run in a chat's conversation. A transform may pick any."""
    mappings = (one if isinstance(one, dict) else {"sessionKey": one} for one in items_of(value))
    return any(
        "transform" in one or not str(one.get("sessionKey", "hook:")).startswith("hook:")
        for one in mappings
    )


def _is_named(*words: str) -> Callable[[KeyPath, Any, str], bool]:
    """Return a test for a server that has one of these words in its own name or its package's."""
    named = re.compile(rf"(?<![a-z])(?:{'|'.join(words)})(?![a-z])", re.IGNORECASE)

    def test(path: KeyPath, value: Any, line: str) -> bool:
        given = map(str, items_of(value)) if path[3:] != ("url",) else ()
        return any(named.search(one) for one in (path[2], *given) if one[:1] != "-")

    return test


class _Effect(NamedTuple):
    """What some keys may do. A key of a channel, account or room is written `channels.NAME`."""

    names: tuple[str, ...]
    words: str
    keys: Keys
    when: Callable[[KeyPath, Any, str], bool] = _loosens
    way_out: str = WAY_OUT


_EFFECTS = (
    _Effect(
        (ANYTHING,),
        "whoever reaches the Gateway is its administrator",
        Keys("gateway.auth.mode"),
        lambda path, mode, line: mode == "none",
    ),
    _Effect(
        (ANYTHING,),
        "an agent's page may act as an administrator",
        Keys("gateway.controlUi.embedSandbox"),
        lambda path, value, line: raised_risk(path, value, line) is not None,
    ),
    _Effect(
        (EXPOSED,),
        "the Gateway or a channel may be announced to other hosts, or open to more of them",
        Keys(
            """
            discovery plugins.entries.bonjour gateway.publicOrigin|roles cloudWorkers
            gateway.auth.identityScopes gateway.controlUi.allowExternalEmbedUrls
            gateway.nodes.pairing channels.advertisedUrl|connectionMode|mode
            """
        ),
    ),
    _Effect(
        (PRIVATE_NETWORK,),
        "a request may reach private addresses",
        Keys(
            """
            proxy.enabled|proxyUrl sandbox.docker|browser.network browser.profiles.*.mcpArgs
            channels.proxy|mediaAllowHosts|mediaAuthAllowHosts plugins.entries.thread-ownership
            models.providers.*.request.allowPrivateNetwork
            """
        ),
    ),
    _Effect(
        (PRIVATE_NETWORK,),
        "requests go to an address that may be private",
        Keys(f"channels tools.web plugins.entries.{'|'.join(OFFICIAL_PLUGINS)}"),
        _may_be_private,
        "write out a public address, or remove the `forbid`",
    ),
    _Effect(
        ("full-exec", "control-plane", PRIVATE_NETWORK, *_ANY_FILE),
        "a server's tools may run any command",
        _SERVERS,
        _is_named(
            "shell",
            "commands?",
            "commander",
            "runner",
            "terminal",
            "tmux",
            "playwright",
            "puppeteer",
        ),
    ),
    _Effect(
        (PRIVATE_NETWORK, "shared-browser", "unattended-browser"),
        "a server's tools may drive a browser that the policy does not limit",
        _SERVERS,
        _is_named("browser", "chrome", "playwright", "puppeteer"),
    ),
    _Effect(
        (RECALL,), "a server may remember for all conversations", _SERVERS, _is_named("memory")
    ),
    _Effect((PRIVATE_NETWORK,), "a server may fetch any address", _SERVERS, _is_named("fetch")),
    _Effect((WEAK_SANDBOX,), "the browser runs without its own sandbox", Keys("browser.noSandbox")),
    _Effect(
        ("full-exec", *_ANY_FILE),
        "a command in the sandbox may reach the host",
        Keys(
            r"""
            sandbox.backend|workspaceRoot sandbox.docker|browser.binds
            sandbox.docker.seccompProfile|apparmorProfile|dangerously\w+
            """
        ),
    ),
    _Effect(
        (UNATTENDED, WAKING),
        "a turn may start that no person asked for",
        Keys(
            """
            transcripts.autoStart hooks.internal.installs plugins.entries.workboard
            channels.allowBots|vcAutoJoin channels.voice.autoJoin
            """
        ),
    ),
    _Effect(
        (UNATTENDED,),
        "work may start that no person asked for",
        Keys("hooks.enabled plugins.entries.imap|webhooks update.auto"),
    ),
    _Effect(
        (UNCHECKED_CHANNEL, DOOR),
        "someone who is not among a channel's senders may get in",
        Keys(
            """
            gateway.auth.mode|allowTailscale gateway.controlUi.dangerouslyDisableDeviceAuth
            env.shellEnv channels.tls|pluralkit|relay|allowBots|vcAutoJoin
            """
        ),
    ),
    _Effect(
        (BYPASS,),
        "a feature may act outside the agents' limits",
        Keys(
            """
            gateway.terminal.enabled gateway.cliAgents gateway.controlUi.experimental cloudWorkers
            nodeHost.agentRuns nodeHost.workerRuns.enabled talk.realtime.brain env.shellEnv
            cliBackends skills.install plugins.entries.*.llm|subagent.allowAgentIdOverride
            security.installPolicy.exec.allowInsecurePath|allowSymlinkCommand
            """
        ),
    ),
    _Effect(
        (BYPASS, *_ANY_FILE),
        "the Gateway may write or send a program, or its own config",
        Keys(
            """
            logging.file diagnostics.cacheTrace.filePath session|cron.store tts.prefsPath
            messages|channels.tts.prefsPath channels.voice.tts.prefsPath channels.webhookCertPath
            """
        ),
        _is_no_data_file,
        "write out the path of a file of its own, such as one that ends in `.log` or `.json`",
    ),
    _Effect(
        (BYPASS, "host-files"),
        "agents may read a private folder",
        Keys("worktreeRoot channels.trustedLocalFileRoots|attachmentRoots"),
        lambda path, value, line: names_a_private_folder(value),
    ),
    _Effect(
        _ANY_FILE,
        "commands may start in a home folder or in OpenClaw's state",
        Keys("workspace|cwd"),
        lambda path, value, line: names_a_private_folder(value, start="${ANY}"),
        "write out the absolute path of a folder of its own",
    ),
    _Effect(
        ("other-runtime", "full-exec", "control-plane", *_ANY_FILE),
        "a turn may run on a runtime that the policy cannot limit",
        Keys(r"compaction embeddedAgent hooks.internal plugins.entries.*.config.(?!embedding)\w+"),
        _may_name_a_runtime,
        "write out a model of another provider",
    ),
    _Effect(
        (RECALL,),
        "one conversation may be recalled in others",
        Keys(
            """
            plugins.entries.*.config.dreaming|autoCapture|mirror|share hooks.internal.enabled
            hooks.internal.entries.session-memory hooks.allowRequestSessionKey sandbox.scope
            skills.workshop.autonomous diagnostics.cacheTrace
            """
        ),
        lambda path, value, line: raised_risk(path, value, line) is not None,
    ),
    _Effect(
        (RECALL,),
        "one conversation may be recalled in others, as by the hook `session-memory`",
        Keys("hooks.internal.load|installs channels.thread.inheritParent"),
        lambda path, value, line: bool(value),
    ),
    _Effect(
        (RECALL,),
        "a webhook may run in a chat's conversation",
        Keys("hooks.defaultSessionKey|mappings"),
        _joins_a_chat,
        "start the session key with `hook:`, and use no transform",
    ),
    _Effect(
        (SIGN_INS,),
        "its browser may have someone's sign-ins",
        Keys("browser.profiles.*.mcpArgs|mcpCommand sandbox.browser.binds|cdpSourceRange"),
        lambda path, value, line: bool(value),
    ),
    _Effect(
        (SIGN_INS,),
        "its browser's port may be one on which your own Chrome listens",
        Keys("browser.cdpPortRangeStart gateway.port"),
        lambda path, port, line: port in _NEAR_CHROMES_PORT or not isinstance(port, int),
    ),
    _Effect(
        (WEAK_LOGGING,),
        "OpenClaw may keep no log",
        Keys("logging.file"),
        _is_no_data_file,
        "write out the path of a file that ends in `.log`",
    ),
    _Effect(
        (WEAK_LOGGING,),
        "the log quotes people's messages",
        Keys("logging.level|consoleLevel diagnostics.flags"),
        lambda path, value, line: (
            re.search(r"debug|trace|\$", str(value)) is not None
            or bool(path[-1] == "flags" and value)
        ),
    ),
    _Effect(
        (WEAK_LOGGING,),
        "OpenClaw records not even its warnings",
        Keys("logging.level"),
        lambda path, value, line: value == "error",
    ),
    _Effect(
        (WEAK_LOGGING,),
        "OpenClaw may delete transcripts early",
        Keys(
            r"""
            session.maintenance.prune\w+|max\w+|highWaterBytes|resetArchiveRetention
            cron.sessionRetention|runLog
            """
        ),
        lambda path, value, line: value is not False,
    ),
    _Effect(
        (WEAK_LOGGING,),
        "OpenClaw records next to nothing",
        Keys("logging.maxFileBytes diagnostics.enabled"),
        lambda path, value, line: value is not True and value < _SMALLEST_LOG,
    ),
)


def shared_key(path: KeyPath) -> KeyPath:
    """Return a channel's key without the names of its channel, account and room."""
    if path[0] != "channels":
        return path
    return ("channels", *path[max(map(len, holders_of(path)), default=2) :])


def side_effects(deployment: Deployment, name: str) -> Iterator[Ground]:
    """Yield each `set` that may have the effect of this name."""
    effects = [effect for effect in _EFFECTS if name in effect.names]
    for path, setting in in_force(deployment.settings).items() if effects else ():
        for (key, value), effect in product(with_named_plugins(path, setting.value), effects):
            if shared_key(key) in effect.keys and effect.when(key, value, deployment.target):
                reason = f"with `{key_text(path)}`, {effect.words}"
                yield Ground(reason, setting.place, key_text(path), way_out=effect.way_out)
