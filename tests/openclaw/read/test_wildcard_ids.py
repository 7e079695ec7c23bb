"""An id that the policy leaves to a variable, where clawc can see the variable's value."""

import json
import os

import pytest

from clawc.diagnostics.limits import DOCUMENT_BYTES
from tests.program import clawc
from tests.workflows.drift.states import Deployed

POLICY = "level l {}\nagent a: l\nchannel telegram { dm allowlist ${WHO} }\n"


@pytest.mark.parametrize(
    ("env", "verdict"),
    [
        ({"WHO": "*"}, "looser"),
        ({"vars": {"WHO": " telegram:* "}}, "looser"),
        ({"vars": {"WHO": "111", "OTHER": "*"}}, "same"),
    ],
)
def test_a_wildcard_in_the_configs_own_env(env, verdict, tmp_path):
    policy, build = tmp_path / "p.clawpolicy", tmp_path / "build"
    accept = 'accept policy-bypass "r"'
    declared = f"gateway {{ set env = {json.dumps(env)}; {accept} }}" if verdict == "same" else ""
    policy.write_text(POLICY + declared)
    assert clawc("build", policy, "-o", build, "--json").status == 0
    config = tmp_path / "openclaw.json"
    config.write_text(json.dumps(json.loads((build / "openclaw.json").read_text()) | {"env": env}))
    approvals = build / "approvals" / "gateway.json"
    drift = clawc("drift", policy, "--config", config, "--approvals", approvals, "--format", "json")
    found = json.loads(drift.stdout)
    assert found["verdict"] == verdict
    assert any(one["item"].startswith("wildcard ") for one in found["changes"]) != bool(declared)
    merged = clawc("build", policy, "-o", tmp_path / "merged", "--base", config)
    assert (merged.status == 0) == (verdict == "same")


def test_a_wildcard_in_the_state_directorys_env_file(tmp_path):
    deployed = Deployed(tmp_path, "2026.9", POLICY)
    assert deployed.drift()[1]["verdict"] == "same"
    file = deployed.state_dir / ".env"
    for content in (b'export WHO="*"\r\n', b"# caf\xe9\nWHO: *#for now"):
        file.write_bytes(content)
        assert deployed.drift()[1]["verdict"] == "looser"
    os.truncate(file, DOCUMENT_BYTES + 1)
    assert deployed.drift()[1]["verdict"] == "unknown"
