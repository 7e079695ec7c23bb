"""Keeps a base's browser choices where they affect the build's keys."""

from clawc.model.agent.browser import OWN_PROFILE, Browser
from clawc.model.gateway.documents import JsonObject, value_at
from clawc.openclaw.emit.browser import BUILT_IN_PROFILES
from clawc.proof.merge.blocks import put

_DEFAULT = ("browser", "defaultProfile")
_PROFILES = ("browser", "profiles")
_BESIDE_AN_ADDRESS = frozenset({"attachOnly", "cdpPort", "color", "headless"})


def fit_browser(base: JsonObject, merged: JsonObject, browser: Browser) -> None:
    """Edit `merged`. The base's default profile stays, unless the policy brings one new one."""
    if not browser.enabled:
        return
    granted = {profile.name for profile in browser.profiles}
    default = value_at(base, _DEFAULT) or OWN_PROFILE
    are_the_bases = all(value_at(base, (*_PROFILES, name)) for name in granted)
    if default in list(granted) or (default == OWN_PROFILE and (are_the_bases or len(granted) > 1)):
        put(merged, _DEFAULT, default)
    for profile in browser.profiles:
        own = value_at(base, (*_PROFILES, profile.name))
        if profile.cdp and isinstance(own, dict) and own.get("cdpUrl") in (None, profile.cdp):
            for name in sorted(_BESIDE_AN_ADDRESS & own.keys()):
                put(merged, (*_PROFILES, profile.name, name), own[name])
    if value_at(base, ("browser", "attachOnly")) is True:
        # The blank stand-ins for these would attach to whatever listens on their ports.
        for name in BUILT_IN_PROFILES.keys() - granted:
            put(merged, (*_PROFILES, name, "attachOnly"), False)
