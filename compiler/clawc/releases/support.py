"""Says when an OpenClaw is too old for clawc, or is one that clawc was not tested with."""

import re

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.releases.catalog import VERSIONS
from clawc.releases.release import version_number

VERSION = re.compile(r"\d{4}\.\d{1,2}\.\d{1,4}(?:-[a-z]{0,10}\.?\d{1,4})?")


def too_old(version: str) -> Diagnostic | None:
    """Return the refusal of an OpenClaw that lacks keys which every build has, or None."""
    if not () < version_number(version) < version_number(VERSIONS[0]):
        return None
    message = f"`openclaw` is {version}, and clawc needs {VERSIONS[0]} or later"
    return Diagnostic("old-openclaw", message, None, "upgrade it with `openclaw update`")


def untested_release(version: str | None) -> list[Diagnostic]:
    """Return a warning, unless the version is absent or is a stable release of a known line."""
    if version is None or version in VERSIONS:
        return []
    named = f"OpenClaw {version}" if VERSION.fullmatch(version) else "this release of OpenClaw"
    tested = f"the stable releases from {VERSIONS[0]} to {VERSIONS[-1]}"
    message = f"clawc has not been tested with {named}, only with {tested}"
    hint = "run `clawc probe POLICY` to check that this release obeys the policy"
    return [Diagnostic("untested-release", message, None, hint, severity=Severity.WARNING)]
