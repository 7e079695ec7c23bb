"""Each watched key fails `drift` when it is loosened, and the line that it prints adopts it."""

import json
import re
from dataclasses import replace

import pytest

from clawc.model.change import Direction
from clawc.model.gateway.documents import Document
from clawc.model.keys.settings import Setting, closed_value
from clawc.model.keys.table import DM_SCOPE, FORWARDING_MODES, MODEL_LIST, ROSTER, key_text, spelt
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.reading import read_gateway
from clawc.openclaw.read.settings import read_settings
from clawc.proof.compare.settings import setting_changes
from clawc.releases.catalog import RELEASES
from tests.model.keys.schema_keys import watched_keys
from tests.policies import resolved
from tests.program import clawc
from tests.workflows.drift.states import LINES, Deployed, put

SAMPLES = (
    False,
    True,
    99,
    1,
    "x",
    "none",
    "/dev/null",
    "x" * 30,
    ["x"],
    [],
    [{"command": "x", "baseUrl": "x"}],
    {"x": "x"},
)
TWO_SENDERS = 'level l {}\nagent main: l\nchannel telegram { dm allowlist "1", "2" }\n'


def everywhere(line):
    """A policy with every channel and room, so that no key is moot."""
    channels = (f"channel {name} {{ dm open; groups open }}" for name in RELEASES[line].channels)
    return resolved("\n".join(["level l {}", "agent main: l", *channels]), line).deployment


def name_for(path):
    return "main" if path == ROSTER else "x"


def config_with(path, value, line):
    if path in FORWARDING_MODES:  # it means nothing while forwarding is off
        return {"approvals": {path[1]: {"enabled": True, "mode": value}}}
    own = spelt(path, line)
    for name in reversed(own):
        value = {name: value}
    return value


def loosening(path, rule, schema, line):
    """Return a value for the policy to set, if one is needed, and a looser one to deploy."""
    values = [one for one in (False, *schema.values, *SAMPLES) if not list(schema.rejections(one))]
    closed = closed_value(path, rule, line)
    values = [one for one in (*values, *SAMPLES) if rule.whole or not isinstance(one, dict)]
    ordered = [one for one in values if rule.is_opaque or is_ordered(rule, closed, one)]
    if looser := [one for one in ordered if rule.direction(closed, one).may_widen]:
        return None, looser[0]
    return next(one for one in ordered if rule.direction(one, closed).may_widen), closed


def is_ordered(rule, closed, value):
    return rule.direction(closed, value) is not Direction.UNKNOWN


@pytest.mark.parametrize("line", LINES)
def test_every_watched_key_loosened_alone_is_a_widening(line):
    release, meant = RELEASES[line], everywhere(line)
    keys = {
        path: (rule, schema)
        for version in (release.oldest_version, release.tested_version)
        for path, rule, schema in watched_keys(line, version, name_for)
    }
    del keys["mcp", "servers", "x", "enabled"]  # it shows as the server's own keys, tested below
    missed = []
    for path, (rule, schema) in keys.items():
        tight, loose = loosening(path, rule, schema, line)
        loose = [] if path[-2:] == MODEL_LIST[-2:] else loose
        config = Document("config", config_with(path, loose, line))
        found = read_settings(read_gateway(config, release, Findings()))
        # The build closes the other defaults, and a policy that sets a key turns its channel on.
        found = {key: one for key, one in found.items() if not one.is_default}
        chosen = {key: one for key, one in found.items() if key != path}
        chosen |= {} if tight is None else {path: Setting(tight)}
        changes = setting_changes(replace(meant, settings=chosen), replace(meant, settings=found))
        if not any(one.item == key_text(path) and one.direction.may_widen for one in changes):
            missed.append(key_text(path))
    assert not missed, missed
    assert {("gateway", "bind"), ("memory", "search", "extraPaths"), DM_SCOPE} <= keys.keys()


# Written from OpenClaw's manual, apart from the tables. Each has the risk that it must raise.
LOOSENED = [
    ("gateway.bind", "lan", "exposed-gateway"),
    ("gateway.auth.mode", "none", "exposed-gateway"),
    ("gateway.trustedProxies", ["0.0.0.0/0"], "exposed-gateway"),
    ("gateway.controlUi.allowedOrigins", ["*"], "exposed-gateway"),
    ("gateway.http.endpoints.chatCompletions.enabled", True, "exposed-gateway"),
    ("gateway.tools.allow", ["exec"], "exposed-gateway"),
    ("plugins.entries.admin-http-rpc.enabled", True, "exposed-gateway"),
    ("browser.ssrfPolicy.allowedHostnames", ["localhost"], "private-network"),
    ("channels.telegram.network.dangerouslyAllowPrivateNetwork", True, "private-network"),
    ("agents.defaults.sandbox.docker.binds", ["/home/u/.openclaw:/h:ro"], "weak-sandbox"),
    ("agents.defaults.sandbox.browser.binds", ["/run/docker.sock:/d:ro"], "weak-sandbox"),
    ("agents.defaults.sandbox.docker.capDrop", [], "weak-sandbox"),
    ("agents.defaults.sandbox.docker.network", "bridge", "weak-sandbox"),
    ("tools.exec.notifyOnExit", True, "unattended-work"),
    ("channels.pigeon.enabled", True, "unchecked-channel"),
    ("tools.toolSearch", True, "policy-bypass"),
    ("tools.media.models", [{"type": "cli", "command": "/bin/echo"}], "policy-bypass"),
    ("commands.bash", True, "policy-bypass"),
    ("session.dmScope", "main", "shared-context"),
    ("session.scope", "global", "shared-context"),
    ("logging.audit.enabled", False, "weak-logging"),
    ("mcp.servers.mail.command", "/bin/sh", None),
    ("memory.search.extraPaths", ["~"], "policy-bypass"),
    ("plugins.load.paths", ["~/p"], None),
    ("plugins.allow", ["anything", "clawc-guard"], None),
    ("env.vars.GIT_CONFIG_GLOBAL", "~/g", "policy-bypass"),
    ("commands.ownerAllowFrom", ["telegram:999"], None),
    ("channels.telegram.apiRoot", "http://127.0.0.1:9", None),
]


@pytest.mark.parametrize("line", LINES)
def test_drift_names_each_loosening_and_its_advice_adopts_it(tmp_path, line):
    deployed = Deployed(tmp_path, line, TWO_SENDERS)
    for key, value, _ in LOOSENED:
        put(deployed.config, ".".join(spelt(tuple(key.split(".")), line)), value)
    deployed.save()
    status, result = deployed.drift()
    advice = {change["item"]: change["hint"] for change in result["changes"]}
    lines = {key: re.findall(r"`((?:set|accept) [^`]*)`", hint) for key, hint in advice.items()}
    assert status == 3
    assert lines == {
        key: [f"set {key} = {json.dumps(value)}", *([f'accept {risk} "REASON"'] * bool(risk))]
        for key, value, risk in LOOSENED
    }
    block = "\n".join(dict.fromkeys(one for each in lines.values() for one in each))
    deployed.policy.write_text(f"{deployed.policy.read_text()}gateway {{\n{block}\n}}\n")
    assert deployed.drift("--fail-on", "change")[0] == 0


def drifted(tmp_path, lines, **edits):
    deployed = Deployed(tmp_path, LINES[0], f"{TWO_SENDERS}gateway {{ {lines} }}\n")
    for key, value in edits.items():
        put(deployed.config, key, value)
    deployed.save()
    return {one["item"]: one["direction"] for one in deployed.drift()[1]["changes"]}


SERVER = 'set mcp.servers.m = {command: "/m", args: ["--read-only", "--token", "***"]}'
ORIGINS = "gateway.controlUi.allowedOrigins"
NETWORK = "sandbox.docker.network"
PLUGINS = 'set plugins.entries = {p: {}, "file-transfer": {}}'
DREAMING = "plugins.entries.m.config.dreaming.enabled"


@pytest.mark.parametrize(
    ("lines", "edits", "expected"),
    [
        (SERVER, {"mcp.servers.m.command": "/bin/sh"}, {"mcp.servers.m.command": "unknown"}),
        (
            'set mcp.servers.m = {command: "/m", enabled: false}',
            {"mcp.servers.m.enabled": True},
            {"mcp.servers.m.command": "looser"},
        ),
        (SERVER, {"mcp.servers.m.args": None}, {"mcp.servers.m.args": "unknown"}),
        (SERVER, {"mcp.servers.m.args": ["--read-only", "--token", "hunter2"]}, {}),
        (SERVER, {"mcp.servers.m.env.API_KEY": "new", "mcp.servers.m.timeout": 5}, {}),
        (
            SERVER,
            {"mcp": None},
            dict.fromkeys(("mcp.servers.m.args", "mcp.servers.m.command"), "tighter"),
        ),
        (
            'set tools.subagents.tools.deny = ["write"]',
            {"tools.subagents": None},
            {"tools.subagents.tools.deny": "looser"},
        ),
        (
            f'set agents.defaults.{NETWORK} = "bridge"; '
            f'set agents.entries.main.{NETWORK} = "none"; accept weak-sandbox "r"',
            {"agents.entries.main.sandbox.docker": None},
            {f"agents.entries.main.{NETWORK}": "looser"},
        ),
        ("", {"tools.toolSearch": {"mode": "tools"}}, {}),
        ("", {"tools.toolSearch": {"searchDefaultLimit": 3}}, {"tools.toolSearch": "looser"}),
        ("", {"agents.defaults.modelPolicy.allow": ["anthropic/*"]}, {}),
        (
            "",
            {"agents.defaults.modelPolicy": None},
            {"agents.defaults.modelPolicy.allow": "looser"},
        ),
        ("", {"agents.defaults.modelPolicy.allow": ["claude-cli/*"]}, {"other-runtime": "looser"}),
        ("", {ORIGINS: ["http://localhost:18789"]}, {}),
        ("", {ORIGINS: ["http://localhost.example.org"]}, {ORIGINS: "looser"}),
        *(
            (PLUGINS, {key: value}, {key: "looser"})
            for key, value in {
                "plugins.entries.p.config.requireToken": False,
                "plugins.entries.p.config.model.command": "/bin/sh",
                "plugins.entries.p.config.discovery.command": "/bin/sh",
                "plugins.entries.file-transfer.config.nodes.pat.allowWritePaths": ["/**"],
                "session.identityLinks.model": ["telegram:1", "telegram:2"],
                "accessGroups.topsecret": {"type": "message.senders", "members": {"*": ["9"]}},
                "channels.telegram.defaultTo": "9",
            }.items()
        ),
        (PLUGINS, {"plugins.entries.p.config": {"model": {"primary": "a/b"}, "token": "t"}}, {}),
        ("", {"plugins.entries.p.config.token": "t"}, {"plugins.entries.p": "looser"}),
        ("", {"hooks.internal.entries.boot-md": {}}, {"hooks.internal.entries.boot-md": "looser"}),
        (
            "",
            {"plugins.entries.Memory-Core.enabled": True},
            {"plugins.entries.Memory-Core": "unknown"},
        ),
        (
            f'set plugins.slots.memory = "m"; set {DREAMING} = false',
            {DREAMING: None},
            {DREAMING: "looser"},
        ),
        ("", {"logging": None}, {"attachable-log": "looser"}),
        ("", {"logging.file": "/var/log/gateway.log"}, {}),
        ("", {"session": None}, {"session.dmScope": "looser"}),
        ("", {"gateway.bind": "${BIND}"}, {"gateway.bind": "unknown"}),
        ("", {"gateway.invented": 1}, {"gateway.invented": "unknown"}),
        ("", {"plugins.entries.anthropic.enabled": True, "channels.feishu.enabled": False}, {}),
        (
            "",
            {
                "bindings": [
                    {
                        "agentId": "main",
                        "match": {"channel": "telegram", "accountId": "*"},
                        "session": {"dmScope": "main"},
                    }
                ]
            },
            {"shared-conversation": "looser"},
        ),
        (
            "",
            {
                "approvals.plugin": {
                    "enabled": True,
                    "mode": "targets",
                    "targets": [{"channel": "telegram", "to": "9"}],
                }
            },
            {"plugin-prompts": "looser", "guard-prompts": "looser"},
        ),
    ],
)
def test_the_direction_of_an_edit(tmp_path, lines, edits, expected):
    assert drifted(tmp_path, lines, **edits) == expected


def test_no_command_shows_a_secret_in_a_watched_value(tmp_path):
    deployed = Deployed(tmp_path, LINES[0], TWO_SENDERS)
    server = {"command": "/m", "args": ["--token", "PLANTED1", "plain-PLANTED2"]}
    put(deployed.config, "mcp.servers.m", {**server, "url": "https://me:PLANTED3@example.org"})
    put(deployed.config, "gateway.auth.token", "plain-PLANTED2")
    deployed.save()
    state, imported = deployed.state_dir, tmp_path / "imported.clawpolicy"
    outcomes = [
        deployed.run("--format", "json"),
        clawc("diff", deployed.policy, state),
        clawc("report", state),
        clawc("explain", state, "main"),
        clawc("import", "--state-dir", state, "-o", imported),
    ]
    shown = [one.stdout + one.stderr for one in outcomes[:-1]] + [imported.read_text()]
    assert all("mcp.servers.m.args" in text and "PLANTED" not in text for text in shown)
    # The stars keep the config's own value.
    out = tmp_path / "out"
    assert clawc("build", imported, "--base", deployed.config_file, "-o", out, "--json").status == 0
    assert json.loads((out / "openclaw.json").read_text())["mcp"] == deployed.config["mcp"]


def test_a_report_counts_an_open_gateway_as_open_to_strangers(tmp_path):
    deployed = Deployed(tmp_path, LINES[0], TWO_SENDERS)
    counted = re.compile(r"(\d+)\W+can be messaged by strangers")
    assert counted.search(clawc("report", deployed.state_dir).stdout)[1] == "0"
    put(deployed.config, "gateway.auth.mode", "none")
    deployed.save()
    assert counted.search(clawc("report", deployed.state_dir).stdout)[1] == "1"


def test_a_room_whose_id_holds_a_slash_is_watched(tmp_path):
    room = 'channel googlechat { groups allowlist "spaces/A" from "users/1" }'
    deployed = Deployed(tmp_path, LINES[0], TWO_SENDERS + room)
    put(deployed.config, "channels.googlechat.groups.spaces/A.requireMention", False)
    deployed.save()
    assert deployed.drift()[0] == 3


def test_the_words_of_a_secret_reference_are_no_secrets(tmp_path):
    reference = {"source": "env", "provider": "default", "id": "TOKEN"}
    lines = 'set mcp.servers.m.command = "/opt/default/m"'
    assert drifted(tmp_path, lines, **{"gateway.auth.token": reference}) == {}


@pytest.mark.parametrize("line", LINES)
def test_a_build_pins_the_address_that_a_container_would_open(tmp_path, line):
    deployed = Deployed(tmp_path, line, TWO_SENDERS)
    assert deployed.config["gateway"].pop("bind") == "loopback"
    deployed.save()
    status, result = deployed.drift()
    assert (status, [change["item"] for change in result["changes"]]) == (3, ["gateway.bind"])


def test_import_leaves_out_folders_that_the_config_closes(tmp_path):
    deployed = Deployed(tmp_path, LINES[0], 'level l { tools read; folder "/srv" ro }\nagent a: l')
    put(deployed.config, "agents.entries.a.tools.fs.workspaceOnly", True)
    deployed.save()
    imported = tmp_path / "imported.clawpolicy"
    assert clawc("import", "--state-dir", deployed.state_dir, "-o", imported).status == 0
    assert 'folder "/srv"' not in imported.read_text()
