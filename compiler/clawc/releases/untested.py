"""Warns of an OpenClaw release that clawc's tests have not been run against."""

import re

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.releases.catalog import RELEASES

VERSION = re.compile(r"\d{4}\.\d{1,2}\.\d{1,4}(?:-[a-z]{0,10}\.?\d{1,4})?")


def untested_release(version: str | None) -> list[Diagnostic]:
    tested = [release.tested_version for release in RELEASES.values()]
    if version is None or version in tested:
        return []
    named = f"OpenClaw {version}" if VERSION.fullmatch(version) else "this release of OpenClaw"
    message = f"clawc has not been tested with {named}, only with {' and '.join(tested)}"
    hint = "run `clawc probe POLICY` to see that this release obeys the policy"
    return [Diagnostic("untested-release", message, None, hint, severity=Severity.WARNING)]
