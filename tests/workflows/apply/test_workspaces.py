"""`apply` takes a nested workspace out of its parent, with its files."""

import pyjson5
import pytest

POLICY = "import std.levels\nagent main: observer { default }\nagent ops: observer\n"


@pytest.fixture
def nested(each_line):
    site, parent = each_line, each_line.root / "ws"
    (parent / "ops").mkdir(parents=True)
    (parent / "ops" / "MEMORY.md").write_text("remember")
    listed = [{"id": "main", "default": True}, {"id": "ops"}]
    site.write_config(agents={"defaults": {"workspace": str(parent)}, "list": listed})
    return site


def workspace_of_ops(site):
    agents = pyjson5.loads(site.config.read_text())["agents"]
    entries = agents.get("entries") or {entry["id"]: entry for entry in agents["list"]}
    return entries["ops"].get("workspace")


def test_it_is_moved_and_a_restored_config_still_finds_it(nested):
    policy, moved = nested.policy(POLICY), nested.root / "ws-ops"
    assert nested.run("apply", policy, "--dry-run").status == 0
    assert not moved.exists()
    assert nested.run("apply", policy, "--yes").status == 0
    assert workspace_of_ops(nested) == str(moved)
    assert (moved / "MEMORY.md").read_text() == "remember"
    assert nested.run("drift", policy).status == 0
    assert nested.run("restore", "latest", "--yes").status == 0
    assert workspace_of_ops(nested) is None
    assert (nested.root / "ws" / "ops" / "MEMORY.md").read_text() == "remember"
    assert nested.run("apply", policy, "--yes").status == 0
    assert (moved / "MEMORY.md").read_text() == "remember"


def test_a_folder_in_the_way_stops_it(nested):
    (nested.root / "ws-ops").mkdir()
    before = nested.config.read_bytes()
    outcome = nested.run("apply", nested.policy(POLICY), "--yes")
    assert (outcome.status, nested.config.read_bytes()) == (1, before)
    assert "ws-ops exists" in outcome.stderr


def test_a_workspace_that_links_to_the_state_is_refused(each_line):
    link = each_line.root / "ws"
    link.symlink_to(each_line.state_dir)
    each_line.write_config(agents={"defaults": {"workspace": str(link)}})
    outcome = each_line.run("apply", each_line.policy(POLICY), "--yes")
    assert outcome.status == 1
    assert "may hold OpenClaw's state" in outcome.stderr
