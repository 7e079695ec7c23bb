"""Commands: the config and the hosts each limit them, and the tighter wins field by field."""

from collections.abc import Sequence
from typing import NamedTuple

from clawc.diagnostics.place import Key
from clawc.model.agent.execution import BY_SESSION, ExecMode, Execution, Fallback, Host, HostKind
from clawc.model.agent.sandbox import SandboxMode
from clawc.openclaw.read.approvals import ASKS, SECURITIES, HostPolicy, Setting
from clawc.openclaw.read.scope import Scope
from clawc.openclaw.read.section import Section, holder

_DEFAULT_SAFE_BINS = ("cut", "uniq", "head", "tail", "tr", "wc")
_MODES = {
    "full": ("full", "off"),
    "auto": ("allowlist", "on-miss"),
    "ask": ("allowlist", "on-miss"),
    "allowlist": ("allowlist", "off"),
    "deny": ("deny", "off"),
}

PlaceTable = dict[tuple[str, str], Key]


class ConfigPolicy(NamedTuple):
    """What the config alone says of one agent's commands."""

    security: Setting
    ask: Setting
    reviews: bool
    host: Host
    safe_bins: frozenset[str]
    inline_eval_asks: bool


def read_config_policy(scope: Scope, sandbox: SandboxMode, *, elevated: bool) -> ConfigPolicy:
    own, inherited = scope.layers("tools.exec")
    security, ask, reviews = _security_and_ask(own, inherited)
    hosts = holder("host", own, inherited)
    host = _host(hosts, holder("node", own, inherited), sandbox)
    if host.kind is HostKind.SANDBOX and sandbox is SandboxMode.ALL and elevated:
        host = BY_SESSION  # elevated commands run on the gateway, under its limits
    if host.kind is HostKind.SANDBOX and sandbox is SandboxMode.OFF:
        security = Setting("deny", hosts.key("host"))
    bins, strict = holder("safeBins", own, inherited), holder("strictInlineEval", own, inherited)
    named = bins.words("safeBins")
    scope.places["on", ""] = (
        holder("node", own, inherited).key("node") if host.node else hosts.key("host")
    )
    scope.places["safe-bins", ""] = bins.key("safeBins")
    scope.places["inline-eval", ""] = strict.key("strictInlineEval")
    return ConfigPolicy(
        security,
        ask,
        reviews,
        host,
        frozenset(name.lower() for name in (_DEFAULT_SAFE_BINS if named is None else named)),
        strict.flag("strictInlineEval", False, loose=False),
    )


def folded(config: ConfigPolicy, hosts: Sequence[HostPolicy], places: PlaceTable) -> Execution:
    """Combine the config's exec policy with the hosts' approvals, as OpenClaw does.

    `hosts` holds the gateway's policy and then, on a node, the node's. No hosts means no limit.
    """
    if config.host.kind is HostKind.SANDBOX:
        places["exec", ""] = config.security.key
        denied = config.security.value == "deny"
        return Execution(ExecMode.DENY if denied else ExecMode.FULL, host=config.host)
    security = _tightest(SECURITIES, config.security, *(host.security for host in hosts))
    ask = _tightest(ASKS, config.ask, *(host.ask for host in hosts))
    places["exec", ""], places["exec", "ask"] = security.key, ask.key
    mode = _mode(security.value, ask.value, config.reviews)
    if mode is ExecMode.DENY and config.host.or_sandbox and config.security.value != "deny":
        return folded(config._replace(host=Host(HostKind.SANDBOX)), (), places)
    if mode is ExecMode.DENY:
        return Execution(host=config.host)
    if hosts:
        places["fallback", ""] = hosts[0].fallback.key
    fallback = Fallback(hosts[0].fallback.value) if hosts else Fallback.DENY
    if mode is ExecMode.ALWAYS_ASK and fallback is Fallback.FULL:
        fallback = Fallback(security.value)  # OpenClaw caps it there
    if hosts and hosts[-1].auto_allows_skills:
        places["skill-programs", ""] = hosts[-1].auto_allows_skills
    listing = mode is not ExecMode.FULL
    # A node ignores these, but the config alone does not keep a command on its node.
    has_safe_bins = listing and not (hosts and config.host.kind is HostKind.NODE)
    return Execution(
        mode,
        hosts[-1].rules if hosts and listing else (),
        config.safe_bins if has_safe_bins else frozenset(),
        fallback,
        config.inline_eval_asks,
        config.host,
        skill_programs=bool(listing and hosts and hosts[-1].auto_allows_skills),
    )


def host_alone(host: HostPolicy) -> Execution:
    """Return what a host's approvals allow under a config that says `full`.

    What only a config can say is left at its default.
    """
    mode = _mode(host.security.value, host.ask.value, reviews=False)
    if mode in (ExecMode.DENY, ExecMode.FULL):
        return Execution(mode)
    fallback, skill_programs = Fallback(host.fallback.value), bool(host.auto_allows_skills)
    return Execution(mode, host.rules, fallback=fallback, skill_programs=skill_programs)


def _security_and_ask(own: Section, inherited: Section) -> tuple[Setting, Setting, bool]:
    unset = inherited.key("mode")
    security, ask, reviews = Setting("full", unset), Setting("off", unset), False
    for layer in (inherited, own):
        if mode := layer.choice("mode", tuple(_MODES)):
            security, ask = (Setting(value, layer.key("mode")) for value in _MODES[mode])
            reviews = mode == "auto"
            _note_overridden(layer)
            continue
        if value := layer.choice("security", SECURITIES):
            security, reviews = Setting(value, layer.key("security")), False
        if value := layer.choice("ask", ASKS):
            ask, reviews = Setting(value, layer.key("ask")), False
    return security, ask, reviews


def _note_overridden(layer: Section) -> None:
    for name in ("security", "ask"):
        if name in layer:
            message = f"OpenClaw does not accept `{name}` together with `mode`"
            layer.findings.ignored(message, layer.key(name), "keep one of the two")


def _host(hosts: Section, nodes: Section, sandbox: SandboxMode) -> Host:
    kind = HostKind(hosts.choice("host", ("auto", "gateway", "node", "sandbox"), "auto"))
    if kind is HostKind.AUTO and sandbox is SandboxMode.ALL:
        return Host(HostKind.SANDBOX)
    if kind is HostKind.AUTO:
        return Host(kind, or_sandbox=sandbox is SandboxMode.NON_MAIN)
    return Host(kind, nodes.text("node") or None if kind is HostKind.NODE else None)


def _tightest(loosest_first: Sequence[str], *settings: Setting) -> Setting:
    return max(settings, key=lambda setting: loosest_first.index(setting.value))


def _mode(security: str, ask: str, reviews: bool) -> ExecMode:
    if security == "deny":
        return ExecMode.DENY
    if ask == "always":
        return ExecMode.ALWAYS_ASK
    if security == "full":
        return ExecMode.FULL
    if ask == "off":
        return ExecMode.ALLOWLIST
    return ExecMode.AUTO if reviews else ExecMode.ASK


def host_places(host: HostPolicy) -> dict[tuple[str, str], Key]:
    return {
        ("exec", ""): host.security.key,
        ("exec", "ask"): host.ask.key,
        ("fallback", ""): host.fallback.key,
        ("skill-programs", ""): host.auto_allows_skills or host.security.key,
    }
