"""The browser. The model picks the profile, so every profile that exists counts."""

from clawc.model.agent.browser import OWN_PROFILE, Browser, BrowserProfile
from clawc.model.agent.sandbox import SandboxMode
from clawc.openclaw.read.scope import Scope
from clawc.openclaw.read.section import Section, holder, unescaped
from clawc.openclaw.read.tools import granting_key

_ATTACHED_UNLESS_REDEFINED = ("user", "chrome")
_DRIVERS = ("existing-session", "extension", "openclaw", "clawd")
_DEFAULT_GATEWAY_PORT, _CDP_PORT_OFFSET = 18789, 11


def read_browser(scope: Scope, sandbox: SandboxMode, *, offered: bool) -> Browser:
    config = scope.gateway.config
    section = config["browser"]
    scope.places["browser", ""] = section.key("enabled")
    if not offered:
        return Browser()
    if not (
        section.flag("enabled", True) and config["plugins.entries.browser"].flag("enabled", True)
    ):
        return Browser()
    scope.places["browser", ""] = granting_key(scope, "browser")
    scope.places["browser", "evaluate"] = section.key("evaluateEnabled")
    control = holder("allowHostControl", *scope.layers("sandbox.browser"))
    controls_host = sandbox is not SandboxMode.OFF and control.flag("allowHostControl", False)
    evaluates = section.flag("evaluateEnabled", True)
    if sandbox is SandboxMode.ALL and not controls_host:  # the profiles are on the host
        return Browser(True, evaluate=evaluates)
    defined = section["profiles"]
    profiles = set()
    for name in {OWN_PROFILE, *_ATTACHED_UNLESS_REDEFINED, *defined.data}:
        profile = defined.child(name)
        cdp = profile.raw_text("cdpUrl")
        if name == OWN_PROFILE:
            cdp = cdp or section.raw_text("cdpUrl") or _attached_address(profile, config)
        if cdp or not _is_managed_here(name, profile, section):
            profiles.add(BrowserProfile(name, unescaped(cdp) or None))
            scope.places["browser", name] = profile.key()
    if BrowserProfile(OWN_PROFILE) in profiles:
        effect = "OpenClaw's own profile attaches to a browser that it did not start"
        scope.entry.findings.opening("attached-browser", effect, defined.child(OWN_PROFILE).key())
    if controls_host and not profiles:
        effect = "a sandboxed session can drive the host's browser"
        scope.entry.findings.opening("host-browser", effect, control.key("allowHostControl"))
    return Browser(True, frozenset(profiles), evaluates)


def _attached_address(profile: Section, config: Section) -> str:
    """Return where OpenClaw's own profile looks for a browser under `attachOnly`, or ""."""
    browser = config["browser"]
    if not (_only_attaches(profile, browser) and _has_own_driver(profile)):
        return ""
    gateway_port = config["gateway"].data.get("port", _DEFAULT_GATEWAY_PORT)
    derived = gateway_port + _CDP_PORT_OFFSET if type(gateway_port) is int else None
    port = profile.data.get("cdpPort") or browser.data.get("cdpPortRangeStart") or derived
    return f"http://127.0.0.1:{port}" if type(port) is int else ""


def _is_managed_here(name: str, profile: Section, browser: Section) -> bool:
    """Return whether a built-in profile name stands for a browser that OpenClaw itself starts."""
    if name != OWN_PROFILE and not (
        name in _ATTACHED_UNLESS_REDEFINED and name in browser["profiles"]
    ):
        return False
    return _has_own_driver(profile) and not _only_attaches(profile, browser)


def _only_attaches(profile: Section, browser: Section) -> bool:
    return profile.flag("attachOnly", browser.flag("attachOnly", False))


def _has_own_driver(profile: Section) -> bool:
    return profile.choice("driver", _DRIVERS, "openclaw") in ("openclaw", "clawd")
