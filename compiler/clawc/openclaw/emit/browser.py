"""The gateway-wide `browser` keys."""

from collections.abc import Iterable, Iterator

from clawc.model.agent.browser import OWN_PROFILE, Browser
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.gateway.documents import JsonObject
from clawc.openclaw.emit.keys import Merge, OwnedKey, Setting, key, literal, owning
from clawc.releases.release import ConfigShape

# These two attach to a person's own browser, and the model may pick either. They cannot be removed,
# only redefined as blank ones. The ports end the range that OpenClaw keeps for its own browsers.
BUILT_IN_PROFILES = {"user": 18898, "chrome": 18899}
_NAMED_PROFILE_PORT = 18897


def shared_browser(postures: Iterable[Posture]) -> Browser:
    """Return the gateway's one browser. `check_enforceable` ensures that all agents agree on it."""
    browsers = (posture.browser for posture in postures if posture.browser.enabled)
    return max(browsers, key=lambda browser: len(browser.profiles), default=Browser())


def has_sandbox_browser(posture: Posture) -> bool:
    """Return whether the agent browses only in its sandbox, where no profile is in reach."""
    return posture.sandbox.mode is SandboxMode.ALL and not posture.browser.profiles


def browser_keys(browser: Browser) -> Iterator[OwnedKey]:
    yield from owning(key("browser"), "enabled evaluateEnabled")
    if not browser.enabled:
        return
    yield OwnedKey(key("browser.defaultProfile"))
    granted = {profile.name: profile.cdp for profile in browser.profiles}
    for name in sorted({*BUILT_IN_PROFILES, *granted}):
        # A profile granted by its name alone is whatever the base says that it is.
        is_base = name not in BUILT_IN_PROFILES and granted[name] is None
        yield OwnedKey(("browser", "profiles", name), Merge.DEFAULT if is_base else Merge.REPLACE)


def browser_settings(browser: Browser, shape: ConfigShape) -> Iterator[Setting]:
    yield key("browser.enabled"), browser.enabled
    yield key("browser.evaluateEnabled"), browser.evaluate
    if browser.enabled:
        default = min((profile.name for profile in browser.profiles), default=OWN_PROFILE)
        yield key("browser.defaultProfile"), default
        for name, profile in _profiles(browser).items():
            yield ("browser", "profiles", name), {**profile, **shape.browser_profile_extras}


def _profiles(browser: Browser) -> dict[str, JsonObject]:
    profiles = {name: _managed(port) for name, port in BUILT_IN_PROFILES.items()}
    for index, profile in enumerate(sorted(browser.profiles, key=lambda granted: granted.name)):
        if profile.cdp is not None:
            profiles[profile.name] = {"cdpUrl": literal(profile.cdp)}
        elif profile.name in BUILT_IN_PROFILES:
            del profiles[profile.name]
        elif profile.name != OWN_PROFILE:
            profiles[profile.name] = _managed(_NAMED_PROFILE_PORT - index)
    return profiles


def _managed(port: int) -> JsonObject:
    return {"driver": "openclaw", "cdpPort": port}
