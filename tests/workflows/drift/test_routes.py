"""A binding that moves or goes is drift, whether the policy has a route for it or only `also`."""

import json

import pytest

from tests.program import clawc
from tests.workflows.drift.states import Deployed

POLICY = """
level reader { tools read }
agent main extends reader { default; tools write }
agent docs: reader
channel telegram { groups allowlist "-5", "-6" from "1"; %s }
"""
ROOM = {"channel": "telegram", "peer": {"kind": "group", "id": "-5"}}


@pytest.mark.parametrize("line", ["also docs", 'agent docs in "-5"'])
@pytest.mark.parametrize(("agent", "witnesses"), [("docs", []), ("main", [["1", "in", "-5"]])])
def test_a_room_s_binding(tmp_path, line, agent, witnesses):
    deployed = Deployed(tmp_path, "2026.9", POLICY % line)
    deployed.config["bindings"].insert(0, {"agentId": agent, "match": ROOM | {"accountId": "*"}})
    deployed.save()
    (tmp_path / "p.clawpolicy").write_text(POLICY % line)
    arguments = "--state-dir", deployed.state_dir, "--format", "json"
    found = json.loads(clawc("drift", tmp_path / "p.clawpolicy", *arguments).stdout)
    assert [change["witness"] for change in found["changes"] if change["witness"]] == witnesses
    assert found["verdict"] == ("looser" if witnesses else "same")


SLACK = """
level reader { tools read }
agent main extends reader { default; tools write }
agent docs: reader
channel slack { groups allowlist "C1"; %s }
channel slack account "work" { %s }
"""


@pytest.mark.parametrize(
    ("lines", "bound_account", "missing"),
    [
        (("also docs", ""), "*", []),
        (("also docs", ""), "work", []),
        (("also docs", ""), None, ["slack docs"]),
        (("", "also docs"), "work", []),
        (("", "also docs"), None, ['slack account "work" docs']),
        (("agent docs; also main", ""), None, []),
        (("", "groups off; also docs"), None, []),
    ],
)
def test_a_deleted_binding_is_drift_if_its_chats_reach_a_wider_agent(
    tmp_path, lines, bound_account, missing
):
    deployed = Deployed(tmp_path, "2026.9", SLACK % lines)
    if bound_account:
        match = {"channel": "slack", "accountId": bound_account, "teamId": "T1"}
        deployed.config["bindings"].append({"agentId": "docs", "match": match})
    deployed.save()
    (tmp_path / "p.clawpolicy").write_text(SLACK % lines)
    arguments = "--state-dir", deployed.state_dir, "--format", "json"
    found = json.loads(clawc("drift", tmp_path / "p.clawpolicy", *arguments).stdout)
    assert [change["item"] for change in found["changes"]] == missing
    assert found["verdict"] == ("looser" if missing else "same")
