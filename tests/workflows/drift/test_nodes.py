"""A node's approvals are asked for or handed in, and otherwise unknown."""

import json

import pytest

from tests.workflows.drift.fake_openclaw import fake_openclaw
from tests.workflows.drift.states import put, write_json

COMPANION = {"defaultAction": "deny", "rules": []}


def unread_node(deployed, *options):
    deployed.nodes = {}
    status, result = deployed.drift(*options)
    (change,) = result["changes"]
    assert (status, result["verdict"], change["item"]) == (3, "unknown", "node build-mac")
    return change


def test_a_node_that_was_not_read(deployed):
    change = unread_node(deployed)
    assert change["agents"] == ["builder"]
    assert "--node build-mac" in change["hint"]


def test_a_node_is_asked_on_this_state(newer, monkeypatch):
    answer = {"file": newer.nodes.pop("build-mac")}
    body = f"""
assert sys.argv[1:] == ["approvals", "get", "--node=build-mac", "--json"]
assert os.environ["OPENCLAW_STATE_DIR"] == {str(newer.state_dir)!r}
assert os.environ["OPENCLAW_CONFIG_READONLY"] == "1"
print("[plugins] a warning"); print(json.dumps({answer!r}, indent=2))
"""
    fake_openclaw(newer.root, monkeypatch, body)
    assert newer.drift("--node", "build-mac")[1]["verdict"] == "same"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("sys.exit('node not connected')", "node not connected"),
        ("print('{}')", "printed no approvals"),
        ("print('hello')", "printed no JSON"),
        (f"print(json.dumps({COMPANION}))", "Windows companion"),
    ],
)
def test_a_node_that_gives_no_document(newer, monkeypatch, body, said):
    fake_openclaw(newer.root, monkeypatch, body)
    assert said in unread_node(newer, "--node", "build-mac")["after"]


def test_without_the_program(newer, monkeypatch):
    monkeypatch.setenv("PATH", str(newer.root))
    assert "not on PATH" in unread_node(newer, "--node", "build-mac")["after"]


def test_openclaw_is_not_run_when_it_would_roll_back(older, monkeypatch):
    write_json(older.state_dir / "openclaw.json.bak", older.config)
    put(older.config, "meta", None)
    older.save()
    fake_openclaw(older.root, monkeypatch, f"open({str(older.root / 'ran')!r}, 'w')")
    assert "roll the config back" in unread_node(older, "--node", "build-mac")["after"]
    assert not (older.root / "ran").exists()


def test_a_companion_in_a_file(deployed):
    write_json(deployed.root / "pc.json", COMPANION)
    change = unread_node(deployed, "--node", f"build-mac={deployed.root / 'pc.json'}")
    assert "Windows companion" in change["after"]


def test_a_missing_file_is_bad_input(newer):
    outcome = newer.run("--node", "other=absent.json")
    assert outcome.status == 1
    assert "absent.json" in outcome.stderr


def test_a_node_outside_the_policy_that_runs_anything(newer):
    newer.nodes["laptop"] = {"version": 1}
    newer.save()
    status, result = newer.drift()
    assert (status, result["changes"][0]["layer"]) == (3, "node laptop")


def test_a_paired_node_outside_the_policy_draws_a_warning(deployed):
    deployed.pair_node("Build Mac")
    assert deployed.drift()[1]["diagnostics"] == []
    deployed.pair_node("phone")
    (warning,) = deployed.drift()[1]["diagnostics"]
    assert (warning["code"], "phone" in warning["message"]) == ("undeclared-node", True)


def test_a_node_s_file_that_openclaw_ignores_limits_nothing(deployed):
    file = deployed.root / "exec-approvals.json"
    file.write_text("// Reviewed.\n" + json.dumps(deployed.nodes.pop("build-mac")))
    _, result = deployed.drift("--node", f"build-mac={file}")
    codes = [found["code"] for found in result["diagnostics"]]
    # Ignoring the file opens the node, and also loses its rules.
    expected = ("same", False) if deployed.in_database else ("mixed", True)
    assert (result["verdict"], "ignored-approvals" in codes) == expected
