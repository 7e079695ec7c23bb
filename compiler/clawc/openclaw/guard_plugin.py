"""The guard plugin that ships with clawc: its names and its files."""

import hashlib
from collections.abc import Mapping
from functools import cache

from clawc.bundled import bundled_folder

PLUGIN_ID = "clawc-guard"
STATUS_METHOD = f"{PLUGIN_ID}.status"
# OpenClaw's message names only the provider that failed, so the name says what is wrong.
INTERLOCK_PROVIDER = f"{PLUGIN_ID}-must-be-intact"
EXECUTABLE = "interlock.mjs"
# With fewer the interlock may check other folders, and with more it may run other code.
INTERLOCK_VARIABLES = (
    "PATH",
    "HOME",
    "OPENCLAW_CONFIG_PATH",
    "OPENCLAW_PROFILE",
    "OPENCLAW_STATE_DIR",
    "OPENCLAW_WORKSPACE_DIR",
)
# The digest of each release's guard. Builds with one of these are read as if they had today's, so
# take out a guard that turns out to enforce less than the reader assumes.
RELEASED_GUARDS = {"0.2": "b6cc3e42469ade0adff733c5b996222ac8c5a4ce50da9a7342a330c439a634a5"}


@cache
def plugin_files() -> Mapping[str, bytes]:
    """Return the contents of each of the plugin's files, by name."""
    paths = sorted(bundled_folder("guard").glob("[!.]*"))
    return {path.name: path.read_bytes() for path in paths}


def files_digest(files: Mapping[str, bytes]) -> str:
    """Return the SHA-256 of what `sha256sum *` prints for these files, as the plugin does."""
    lines = (f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()
