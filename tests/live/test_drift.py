"""The readers of a state directory agree with what real OpenClaw wrote there."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

from clawc.openclaw.emit.documents import emit
from clawc.releases.catalog import RELEASES
from clawc.system.state.loading import load_state
from clawc.system.state.paths import locate_state
from clawc.system.state.variables import parse_variables
from tests.live.guarded import without_guard
from tests.live.scratch_keys import scratch_keys
from tests.policies import resolved
from tests.program import clawc
from tests.workflows.drift.states import copied, snapshot

POLICY = """
level base { exec ask }
agent ops extends base { default }
agent builder extends base { on node build-mac; allow /usr/bin/uname -a }
node build-mac {}
"""
# OpenClaw's own store of paired senders, which its command line reaches only after a message.
PAIR_A_SENDER = """
import { readdirSync } from "node:fs";
const dist = process.argv[1];
for (const file of readdirSync(dist).filter((name) => /^pairing-store-.*js$/.test(name))) {
  for (const found of Object.values(await import(`${dist}/${file}`))) {
    if (found?.name !== "addChannelAllowFromStoreEntry") continue;
    await found({ channel: "telegram", accountId: "night-shift", entry: "666", env: process.env });
    process.exit(0);
  }
}
process.exit(1);
"""
# Its own service for binding a chat. With no plugin loaded, it takes `webchat` from 2026.8.
BIND_A_CHAT = """
import { readdirSync } from "node:fs";
const dist = process.argv[1];
for (const file of readdirSync(dist).filter((name) => /^session-binding-serv.*js$/.test(name))) {
  for (const found of Object.values(await import(`${dist}/${file}`))) {
    if (found?.name !== "getSessionBindingService") continue;
    const conversation = { channel: "webchat", accountId: "default", conversationId: "c1" };
    await found().bind({ targetSessionKey: "agent:ops:main", targetKind: "session", conversation });
    process.exit(0);
  }
}
process.exit(1);
"""
PARSE_VARIABLES = "JSON.stringify(JSON.parse(fs.readFileSync(0)).map(require('dotenv').parse))"


def test_a_running_gateway_and_its_node(scratch, line, tmp_path, openclaw_on_path, monkeypatch):
    policy = tmp_path / "ops.clawpolicy"
    built = emit(resolved(POLICY, line))
    nodes = {name: copied(node.data) for name, node in built.nodes.items()}
    scratch.deploy(copied(built.config.data), copied(built.gateway.data), nodes)
    policy.write_text(f'target "{line}"\n{POLICY}\ngateway {{ {scratch_keys(scratch)} }}')
    for name, value in scratch.installation.env.items():
        if name != "PATH":
            monkeypatch.setenv(name, value)

    state = load_state(locate_state(None))
    assert (state.release.name, state.unread, state.stray_file) == (line, (), None)
    assert state.documents.gateway.data["agents"] == scratch.approvals()["agents"]
    assert "build-mac" in [node.name for node in state.paired_nodes]

    def widenings(*options):
        result = json.loads(clawc("drift", policy, "--format=json", *options).stdout)
        return [one for one in result["changes"] if one["direction"] not in ("same", "tighter")]

    assert widenings("--node", "build-mac") == []

    # Only without the guard is "Always allow" on offer.
    scratch.deploy(without_guard(built.config.data), copied(built.gateway.data))
    scratch.call_tool("ops", "exec", {"command": "/usr/bin/uname -s"}, answer="allow-always")
    found = widenings()
    clicked = [one for one in found if (one["capability"], one["agent"]) == ("allow", "ops")]
    assert any("/usr/bin/uname" in one["after"] for one in clicked)
    assert {"unguarded", "node build-mac"} <= {one["item"] for one in found}


def test_a_stopped_installation_in_a_read_only_folder(
    installation, program, line, version, tmp_path
):
    approvals = {"version": 1, "defaults": {"security": "deny"}}
    (tmp_path / "approvals.json").write_text(json.dumps(approvals))
    installation.write_config({})
    written = installation.cli("approvals", "set", "--file", str(tmp_path / "approvals.json"))
    assert written.returncode == 0, written.stderr
    node = shutil.which("node", path=program.search_path())
    dist = program.path.resolve().parent / "dist"
    binds = line != "2026.7"
    for script in (PAIR_A_SENDER, *[BIND_A_CHAT] * binds):
        argv = [node, "--input-type=module", "-e", script, dist]
        subprocess.run(argv, env=installation.env, check=True, timeout=120)

    before = snapshot(installation.state_dir)
    folders = [path for path in before if path.is_dir()]
    for folder in folders:
        folder.chmod(0o500)
    state = load_state(locate_state(installation.state_dir))
    for folder in folders:
        folder.chmod(0o700)
    assert snapshot(installation.state_dir) == before
    assert (state.release.name, state.unread) == (line, ())
    assert state.documents.gateway.data["defaults"]["security"] == "deny"
    assert [(one.channel, one.account, one.sender) for one in state.pairings] == [
        ("telegram", "night-shift", "666")
    ]
    bound = [(one.channel, one.chat, one.session) for one in state.bound_chats]
    assert bound == [("webchat", "c1", "agent:ops:main")] * binds
    assert [one.plugin for one in with_a_plugin_grant(installation).plugin_grants] == ["codex"]
    if RELEASES[line].approvals_in_database:
        assert state.version == version
        assert [grant.id for grant in with_a_grant(installation, dist).grants] == ["g-1"]


def with_a_plugin_grant(installation):
    """Return the state after a row is added to OpenClaw's own table."""
    paths = locate_state(installation.state_dir)
    with closing(sqlite3.connect(paths.database)) as store, store:
        store.execute(
            "INSERT INTO plugin_binding_approvals (plugin_root, channel, account_id, plugin_id, "
            "approved_at) VALUES ('/opt/codex', 'telegram', 'default', 'codex', 1)"
        )
    return load_state(paths)


def with_a_grant(installation, dist):
    """The row is the test's. The table is OpenClaw's, which makes it on first use."""
    code = "".join(file.read_text() for file in dist.glob("openclaw-state-db-*js"))
    start = "CREATE TABLE IF NOT EXISTS operator_approval_standing_grants ("
    table = start + code.partition(start)[2].partition(";")[0].replace("\\n", " ")
    paths = locate_state(installation.state_dir)
    columns = (
        "grant_id, minted_by_approval_id, agent_id, cron_job_id, job_config_revision,"
        "operation_binding, created_at_ms"
    )
    with closing(sqlite3.connect(paths.database)) as store, store:
        store.execute(table)
        store.execute(
            f"INSERT INTO operator_approval_standing_grants ({columns})"
            "VALUES ('g-1', 'a', 'ops', 'job', 'r', '{}', 1)"
        )
    return load_state(paths)


def test_variables_are_read_as_openclaws_dotenv_reads_them(program):
    parts = ["A", "b.1", "export ", "\\n", *"==: \t\n\n#*\\'\"`"]
    draw = random.Random(1)
    texts = ["A" + "".join(draw.choices(parts, k=draw.randint(1, 12))) for _ in range(20_000)]
    node = shutil.which("node", path=program.search_path())
    parsed = subprocess.check_output(
        [node, "-p", PARSE_VARIABLES],
        input=json.dumps(texts),
        cwd=program.path.resolve().parent,
        text=True,
    )
    expected = dict(zip(texts, json.loads(parsed), strict=True))
    assert {text: found for text, found in expected.items() if parse_variables(text) != found} == {}


def test_a_profile_in_the_environment_does_not_move_the_state(installation, monkeypatch):
    installation.write_config({})
    shutil.copytree(installation.state_dir, installation.home / ".openclaw-work")
    del installation.env["OPENCLAW_STATE_DIR"], installation.env["OPENCLAW_CONFIG_PATH"]
    installation.env["OPENCLAW_PROFILE"] = "work"
    monkeypatch.setenv("OPENCLAW_PROFILE", "work")
    monkeypatch.setenv("OPENCLAW_HOME", str(installation.home))
    printed = installation.cli("config", "file").stdout.strip()
    assert printed.endswith(str(locate_state(None).config.relative_to(installation.home)))
