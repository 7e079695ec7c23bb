"""The keys that clawc writes do on a running Gateway what the emitter takes them to do.

Where a key closes something, the test also takes the key away and sees it open.
"""

import json
import re

import pytest

from clawc.openclaw.emit.documents import emit
from clawc.openclaw.emit.files import build_files
from clawc.releases.catalog import RELEASES
from clawc.releases.release import version_number
from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.scripted_model import text_of
from clawc.system.scratch_gateway.waiting import wait_for
from tests.openclaw.emit.samples import built, entry_of, everything
from tests.policies import resolved

POLICY = """
level nothing {}
agent main: nothing { default }
agent writer extends nothing { tools write, canvas }
agent boxed extends nothing { exec full; sandbox all; tools web_fetch }
agent split extends nothing {
  sandbox non-main; on session; exec allowlist; allow /usr/bin/uname; deny id ...
}
agent surfer extends nothing { browser isolated }
agent boss extends nothing { delegate runner; tools read }
agent runner extends nothing { exec full; tools read, web_fetch }
agent watcher extends nothing {
  heartbeat every 12h { checklist "Look at ${HOME} twice." }
}
"""
BY_HAND = "by-hand"


def stand_in_sandbox(folder):
    """Config for a sandbox without Docker: OpenClaw's SSH backend, with a local shell for `ssh`."""
    command = folder / "ssh"
    command.write_text('#!/bin/sh\nfor last; do :; done\nSTAND_IN_SANDBOX=1 exec sh -c "$last"\n')
    command.chmod(0o700)
    ssh = {"target": "127.0.0.1", "command": str(command), "workspaceRoot": str(folder / "root")}
    return {"agents": {"defaults": {"sandbox": {"backend": "ssh", "ssh": ssh}}}}


class Deployed:
    def __init__(self, scratch, line, folder):
        self.scratch, self.line, self.folder = scratch, line, folder

    def __call__(self, policy=POLICY, edit=None):
        config, approvals = built(policy, self.line)
        config = merged(config, stand_in_sandbox(self.folder))
        if edit:
            edit(config)
        self.scratch.deploy(config, approvals)
        return self.scratch


@pytest.fixture(scope="module")
def deploy(scratch, line, tmp_path_factory):
    return Deployed(scratch, line, tmp_path_factory.mktemp("sandbox"))


def add_agent_by_hand(config):
    if "list" in config["agents"]:
        config["agents"]["list"].append({"id": BY_HAND})
    else:
        config["agents"]["entries"][BY_HAND] = {}


@pytest.mark.line_ends
def test_every_setting_and_channel_passes_validation_as_json5(installation, line):
    policy = resolved(everything(line), line)
    files = build_files(policy, emit(policy), as_json=False)
    installation.config_path.write_bytes(files["openclaw.json5"])
    installation.install_guard()
    installation.env["ADMIN"] = "5"
    finished = installation.cli("config", "validate")
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_release_data_equals_the_catalogue(deploy, line, version):
    release = RELEASES[line].as_of(version)
    catalogue = deploy().gateway.rpc.call("tools.catalog", agentId="main")
    sections = {
        f"group:{group['id']}": {tool["id"] for tool in group["tools"]}
        for group in catalogue["groups"]
        if group["source"] == "core"
    }
    ours = {
        group: {release.tools[tool] for tool in tools - release.defaults.ungrouped}
        for group, tools in release.groups.items()
        if group != "group:openclaw"
    }
    # The catalogue leaves these out until a GitHub identity is set up.
    ours["group:sessions"] -= {"github_identity_status", "github_publish"}
    if version != release.tested_version:  # which may have gained a tool, but not moved one
        ours = {group: tools & set().union(*sections.values()) for group, tools in ours.items()}
    assert sections == ours


def test_the_release_data_knows_every_tool_that_is_not_a_plugins(deploy, line):
    def open_up(config):
        config["tools"]["deny"] = []
        entry_of(config, "main")["tools"] = {"profile": "full", "exec": {"mode": "full"}}

    scratch = deploy(edit=open_up)
    groups = scratch.gateway.rpc.call("tools.catalog", agentId="main")["groups"]
    of_plugins = {tool["id"] for g in groups if g["source"] == "plugin" for tool in g["tools"]}
    offered = scratch.offered_tools("main")
    assert "exec" in offered
    assert offered - of_plugins <= set(RELEASES[line].tools.values())


def test_an_agent_added_by_hand_gets_nothing_and_implied_tools_stay_out(deploy):
    scratch = deploy(edit=add_agent_by_hand)
    assert scratch.offered_tools(BY_HAND) == {"session_status"}
    assert scratch.offered_tools("writer") == {"session_status", "write", "canvas"}
    assert BY_HAND not in scratch.scheduled_heartbeats()


def test_any_tool_brings_none_that_belong_to_a_setting(deploy, line, version):
    policy = "level all { tools any }\nagent main: all { default }\n"
    policy += "agent surfer extends all { browser isolated }"
    scratch = deploy(policy, add_agent_by_hand)
    offered = scratch.offered_tools("main")
    assert {"read", "gateway", "file_fetch"} <= offered
    assert not offered & RELEASES[line].setting_tools.keys()
    inherited = RELEASES[line].as_of(version).defaults.profiles["minimal"] & {"gateway"}
    assert scratch.offered_tools(BY_HAND) == {"session_status", *inherited}


def test_the_sandbox_gate_lets_granted_tools_through(deploy):
    assert deploy().offered_tools("boxed") == {"session_status", "web_fetch", "exec", "process"}
    scratch = deploy(edit=lambda config: entry_of(config, "boxed")["tools"].pop("sandbox"))
    assert "web_fetch" not in scratch.offered_tools("boxed")


def test_a_sender_cannot_leave_the_sandbox_even_with_the_host_document_opened(deploy):
    scratch = deploy()
    inside = scratch.call_tool("boxed", "exec", {"command": "printenv STAND_IN_SANDBOX"})
    assert inside.details["exitCode"] == 0
    scratch.say("boxed", "/exec host=gateway", session="leaving")
    assert scratch.run_command("boxed", "/usr/bin/uname", session="leaving") == "deny"
    scratch.set_approvals({"version": 1, "defaults": {"security": "full", "ask": "off"}})
    assert scratch.run_command("boxed", "/usr/bin/uname", session="leaving") == "deny"


def test_commands_follow_the_session_and_only_the_gateway_has_a_list(deploy):
    scratch, sign = deploy(), "printenv STAND_IN_SANDBOX"
    assert scratch.run_command("split", "/usr/bin/uname", session="main") == "run"
    assert scratch.run_command("split", sign, session="main") == "deny"
    assert scratch.call_tool("split", "exec", {"command": sign}).details["exitCode"] == 0
    assert scratch.run_command("split", "id") == "deny"
    scratch.say("split", "/exec host=gateway", session="leaving")
    assert scratch.run_command("split", sign, session="leaving") == "deny"


def test_an_isolated_browser_has_no_profile_that_attaches_to_a_persons(deploy):
    def drivers(scratch):
        listed = scratch.call_tool("surfer", "browser", {"action": "profiles"}).details["profiles"]
        return {profile["name"]: profile["driver"] for profile in listed}

    assert drivers(deploy()) == dict.fromkeys(("openclaw", "user", "chrome"), "openclaw")
    on_node = deploy.scratch.call_tool("surfer", "browser", {"action": "status", "target": "node"})
    assert "disabled" in on_node.result
    opened = drivers(deploy(edit=lambda config: config["browser"].pop("profiles")))
    assert (opened["user"], opened["chrome"]) == ("existing-session", "extension")


def test_an_agent_spawns_only_its_delegates_which_keep_its_tool_limits(deploy):
    scratch = deploy()

    def spawn(**target):
        child = scratch.model.script()
        return child, scratch.call_tool("boss", "sessions_spawn", {"task": child.cue, **target})

    for target in ({}, {"agentId": "boss"}, {"agentId": "writer"}):
        assert spawn(**target)[1].details["status"] == "forbidden", target
    assert spawn(agentId="runner", runtime="acp")[1].details.get("status") != "accepted"
    child, turn = spawn(agentId="runner")
    assert turn.details["status"] == "accepted"
    offered = wait_for("the child's turn", lambda: child.offered)
    assert "read" in offered
    assert not offered & {"exec", "web_fetch"}


def test_the_default_agent_is_the_policys(deploy, version):
    policy = "level nothing {}\nagent a: nothing\nagent b: nothing { default }"
    listed = deploy(policy).gateway.rpc.call("agents.list")
    if (2026, 8) <= version_number(version) < (2026, 9, 5):  # None stands in for the default.
        assert listed["selectionRequired"]
    else:
        assert listed["defaultId"] == "b"


def test_a_checklist_arrives_as_written_and_a_beat_gets_no_extra_tool(deploy):
    def beat_quickly_with_the_tool_on_offer(config):
        entry_of(config, "watcher")["heartbeat"]["every"] = "5s"
        config["messages"] = {"visibleReplies": "message_tool"}

    scratch = deploy(edit=beat_quickly_with_the_tool_on_offer)

    def beats():
        sent = (
            r for r in scratch.model.requests if r["path"].startswith(scratch.gateway.model_path)
        )
        return [
            r for r in sent if re.search("Look at|heartbeat poll", json.dumps(r["messages"][1:]))
        ]

    request = wait_for("a heartbeat", beats)[0]
    deploy()
    prompt = "\n".join(map(text_of, request["messages"][1:]))
    assert "Look at ${HOME} twice." in prompt
    assert "If nothing needs attention" in prompt
    assert {tool["function"]["name"] for tool in request["tools"]} == {"session_status"}


def test_nothing_but_the_policys_heartbeat_is_scheduled(deploy):
    scratch = deploy()
    assert scratch.scheduled_heartbeats() == {"watcher": 12 * 3_600_000}
    jobs = scratch.gateway.rpc.call("cron.list")["jobs"]
    assert [job["name"] for job in jobs if job["payload"]["kind"] != "heartbeat"] == []
