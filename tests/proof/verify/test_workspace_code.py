"""The Gateway takes code from workspaces: plugins, hooks, and whatever a relative path names."""

import pytest

from clawc.model.gateway.guarding import needs_guard
from clawc.model.risks.subject import Subject
from clawc.proof.pipeline import check_text
from tests.policies import resolved


def policy(body, rest=""):
    return f"level l {{ {body} }}\nagent a extends l\n{rest}"


def codes(body, rest=""):
    return sorted({found.code for found in check_text(policy(body, rest)).diagnostics})


@pytest.mark.parametrize(
    "setting",
    [
        "hooks.internal.entries.mine.enabled = true",
        "hooks.internal.entries.session-memory.enabled = true",
        'mcp.servers.m.command = "./s"',
        'mcp.servers.m = {command: "node", args: ["s.js"]}',
        'mcp.servers.m = {command: "node", args: ["./server"]}',
        'mcp.servers.m = {command: "npx", args: ["tool"], cwd: "workspace"}',
        'mcp.servers.m = {command: "workspace/s", cwd: "~/.openclaw"}',
        'plugins.load.paths = ["mine"]',
        'hooks.internal.load.extraDirs = ["."]',
        'browser.executablePath = "bin/chrome"',
    ],
)
def test_code_that_may_lie_in_a_workspace_is_a_risk_for_a_writer(setting):
    line = f"gateway {{ set {setting} }}"
    assert "writable-program" in codes("tools write", line)
    assert "writable-program" not in codes("tools read", line)


@pytest.mark.parametrize(
    "setting",
    [
        "hooks.internal.entries.mine.enabled = false",
        "hooks.internal = {enabled: false, entries: {mine: {enabled: true}}}",
        'hooks.transformsDir = "mine"',
        'mcp.servers.m = {command: "./s", args: ["s.js"], cwd: "/opt/m"}',
        'mcp.servers.m = {command: "npx", args: ["-y", "@scope/files"]}',
    ],
)
def test_other_code_is_not(setting):
    assert set(codes("tools write", f"gateway {{ set {setting} }}")) <= {"unattended-work"}


@pytest.mark.parametrize(
    ("body", "plants"),
    [
        ("exec allowlist; allow /usr/bin/tee <relpath>", True),
        ("exec allowlist; allow /usr/bin/cp -r <relpath> <relpath>", True),
        ("exec allowlist; allow /usr/bin/git mv <relpath> <relpath>", True),
        ("exec allowlist; allow /usr/bin/git checkout <word>", True),
        ("exec allowlist; allow /usr/bin/cp -r a .openclaw/extensions", True),
        ("exec allowlist; allow /usr/bin/tee <word>", True),
        ("exec allowlist; allow /usr/bin/tee config", True),
        ("exec allowlist; allow /usr/bin/tee .openclaw/extensions/x/y.json", True),
        ("exec allowlist; allow /usr/bin/tee extensions/x/index.mjs", True),
        ("exec allowlist; allow /usr/bin/gunzip HEAD.gz", True),
        ("exec allowlist; allow /usr/bin/cp <relpath> out.txt", True),
        ("exec allowlist; allow /usr/bin/curl -o HEAD https://example.org/", True),
        ("exec allowlist; allow /usr/bin/tar -cf <word> src", True),
        ("exec allowlist; allow /usr/bin/tar -cf src.tar src", False),
        ("exec allowlist; allow /usr/bin/cp <relpath> <path /srv/out>", False),
        ("exec allowlist; allow /usr/bin/tee -a notes/<word>.md", False),
        ("exec allowlist; allow /usr/bin/git pull", False),
        ("exec allowlist; allow /usr/bin/tee notes.txt", False),
        ("exec full; sandbox all workspace rw", True),
        ("exec allowlist; allow /usr/bin/tee <path /srv/out>", False),
        ("exec ask; allow /usr/bin/cat <relpath>; tools write", False),
        ("exec allowlist; allow /usr/bin/git commit -m <text>", False),
        ("exec full; sandbox all workspace ro", False),
    ],
)
def test_which_commands_can_write_a_plugin_or_a_git_config(body, plants):
    assert ("writable-program" in codes(body)) is plants


@pytest.mark.parametrize(
    "body", ["exec allowlist; allow /usr/bin/tee <relpath>", "exec full; sandbox all workspace rw"]
)
@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("forbid command-runner", "command-runner"),
        ("forbid host-files", "host-files"),
        ("forbid writable-program", "writable-program"),
        ("level none {}\nagent b: none\nassert b never runs rm ...", "assertion-undecided"),
    ],
)
def test_no_claim_holds_beside_such_a_command(body, claim, code):
    assert code in codes(f'{body}; accept writable-program "r"', claim)


@pytest.mark.parametrize(("tool", "needed"), [("write", True), ("edit", True), ("read", False)])
def test_a_tool_that_writes_files_brings_the_guard(tool, needed):
    assert needs_guard(resolved(policy(f"tools {tool}")).deployment) is needed


@pytest.mark.parametrize(
    ("body", "rest", "needed"),
    [
        ("", 'agent b: l { default }\nchannel telegram { dm allowlist "1" }', True),
        ("", "agent b: l { default }", False),
        ("", 'channel telegram { dm allowlist "1" }', False),
        ("sandbox all", 'agent b: l { default }\nchannel telegram { dm allowlist "1" }', False),
    ],
)
def test_a_chat_on_a_gateway_with_several_agents_brings_the_guard(body, rest, needed):
    assert needs_guard(resolved(policy(body, rest)).deployment) is needed


def test_a_delegate_brings_the_guard():
    assert needs_guard(resolved(policy("delegate self")).deployment)


@pytest.mark.parametrize(
    ("folder", "plants"), [("/srv/w", True), ("/srv/w/.git/info", True), ("/srv/w/notes", False)]
)
def test_a_whole_path_counts_if_it_holds_what_the_gateway_obeys(folder, plants):
    body = f"exec allowlist; allow /usr/bin/tee <path {folder}>"
    found = codes(body, 'gateway { set agents.entries.a.workspace = "/srv/w" }')
    assert ("writable-program" in found) is plants


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        ("sandbox all", False),
        ("sandbox all; tools message", True),
        ("sandbox all; tools sessions_send", True),
        ("tools message", True),
    ],
)
def test_an_agent_that_can_send_messages_brings_the_guard(body, needed):
    text = f'level l {{ {body} }}\nagent a: l\nchannel telegram {{ dm allowlist "1"; agent a }}'
    assert needs_guard(resolved(text).deployment) is needed


@pytest.mark.parametrize(("target", "needed"), [("none", False), ('telegram "1"', True)])
def test_a_heartbeat_that_reports_beside_another_agent_brings_the_guard(target, needed):
    text = f"""level l {{}}
    agent a extends l {{ sandbox all }}
    agent b extends l {{ heartbeat every 1h {{ target {target} }} }}
    channel telegram {{ dm allowlist "1"; agent a }}"""
    assert needs_guard(resolved(text).deployment) is needed


@pytest.mark.parametrize("tool", ["secrets", "group:runtime"])
def test_the_store_of_secrets_belongs_to_the_control_plane(tool):
    deployment = resolved(f"level l {{ tools {tool} }}\nagent a: l").deployment
    assert Subject(deployment.agents["a"], deployment).control_plane_tools == ["secrets"]
