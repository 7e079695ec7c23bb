"""A config and approvals are refused or read, equal themselves, and can be merged into.

An input is a config, a form feed, and the approvals of every host.
"""

import json
from contextlib import suppress

from clawc.diagnostics.diagnostic import InputError
from clawc.model.gateway.documents import Documents
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.read.reading import read
from clawc.proof.compare.layers import compare_readings
from clawc.proof.merge.merging import merge
from clawc.releases.catalog import RELEASES
from clawc.system.files.documents import parse_document
from tests.fuzz.policy import ROOT
from tests.policies import resolved

LONGEST_INPUT = 8192
UNCONFIGURED = read(Documents(parse_document("config", "{}"), parse_document("host", "{}")))
POLICY = resolved(
    "level l { exec ask; allow /usr/bin/df -h }\nagent main: l\n"
    'channel telegram { dm allowlist "1"; groups allowlist "-1" from "1" }'
)
BUILT = emit(POLICY)


def seeds() -> list[bytes]:
    """Whole builds, and each of their settings alone: a short input mutates to more effect."""
    policy = (ROOT / "tests/openclaw/read/every_key.clawpolicy").read_text()
    pairs = []
    for build in (emit(resolved(policy, target)) for target in RELEASES):
        config, approvals = build.config.data, build.gateway.data
        pairs += [(config, approvals), ({}, approvals), *((part, {}) for part in _parts(config, 3))]
    return ["\f".join(map(json.dumps, pair)).encode() for pair in pairs]


def _parts(value: object, depth: int) -> list[object]:
    if not (depth and value and isinstance(value, dict)):
        return [value]
    return [{key: part} for key, inner in value.items() for part in _parts(inner, depth - 1)]


def check(data: bytes) -> None:
    config, _, approvals = data.decode(errors="ignore").partition("\f")
    try:
        base, host = parse_document("config", config), parse_document("host", approvals or "{}")
        reading = read(Documents(base, host, {"mac": host}))
    except InputError:
        return
    assert {change.direction for change in compare_readings(reading, reading)} <= {"unknown"}
    compare_readings(UNCONFIGURED, reading)
    compare_readings(reading, UNCONFIGURED)
    for posture in reading.effective.agents.values():
        posture.rows()
    with suppress(InputError):
        merge(POLICY, BUILT, base)
