"""The browser that an agent may drive."""

from dataclasses import dataclass

OWN_PROFILE = "openclaw"


@dataclass(frozen=True, slots=True)
class BrowserProfile:
    """A `cdp` URL read from a config may hold a secret: show only its scheme, host and port."""

    name: str
    cdp: str | None = None


@dataclass(frozen=True, slots=True)
class Browser:
    """`profiles` are those beyond OpenClaw's own managed one, so `isolated` has none."""

    enabled: bool = False
    profiles: frozenset[BrowserProfile] = frozenset()
    evaluate: bool = False
