"""Risks of channels, delegates and `set` lines that come about by way of another line."""

import pytest

from tests.proof.verify.two_agents import WORKSPACE_B, beside, errors


@pytest.mark.parametrize(("mode", "found"), [("non-main", ["delegation"]), ("all", [])])
def test_a_sandboxed_conversation_may_message_the_main_one(mode, found):
    body = f"exec deny; tools sessions_send; sandbox {mode}"
    assert errors(body, beside(body) + "agents-talk a, b") == found


@pytest.mark.parametrize(
    ("body", "rest", "risk"),
    [
        (
            "tools sessions_history; heartbeat every 1h { session main }",
            'channel telegram { dm allowlist "1", "2" }',
            "shared-context",
        ),
        (
            "exec full; sandbox all workspace ro",
            'gateway { set agents.entries.a.workspace = "/tmp" }',
            "weak-sandbox",
        ),
        (
            "",
            'gateway { set gateway.auth.token = "${GW}"; set messages.responsePrefix = "${GW}" }',
            "host-files",
        ),
        ("allow /usr/bin/rm <path /tmp>", "", "weak-logging"),
        ("allow /usr/bin/rm <path /tmp/openclaw>", "", "weak-logging"),
        (
            'tools read; files anywhere; accept host-files "r"',
            'channel telegram { dm allowlist "1", "2" }',
            "shared-context",
        ),
        ('allow * ...; accept command-runner "r"; accept writable-program "r"', "", "full-exec"),
        ('tools pdf; files anywhere; accept host-files "r"', beside(""), "shared-workspace"),
        ('browser profile "openclaw" cdp "http://127.0.0.1:9222"', "", "shared-browser"),
    ],
)
def test_a_forbid_counts_every_tool_and_conversation(body, rest, risk):
    assert (errors(body, rest), errors(body, f"{rest}\nforbid {risk}")) == ([], [risk])


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            "exec full; sandbox all",
            'set agents.defaults.sandbox.backend = "ssh"; accept weak-sandbox "r"\n'
            'set agents.entries.b.sandbox.ssh.target = "root@prod"',
        ),
        (
            "exec full; sandbox all",
            'set agents.defaults.sandbox.docker.user = "0"; accept weak-sandbox "r"\n'
            'set agents.entries.a.sandbox.docker.user = "1000"',
        ),
        ("exec full; sandbox all", 'set agents.entries.b.sandbox.docker.env.ROLE = "admin"'),
        (
            "exec deny",
            'set tools.codeMode = true; accept policy-bypass "r"\n'
            "set agents.entries.a.tools.codeMode = false",
        ),
        (
            "exec deny; tools read",
            'set agents.entries.b = {workspace: "/srv/b", cwd: "/srv/x"}\n'
            'set agents.entries.a.cwd = "/srv/x"',
        ),
    ],
)
def test_a_delegate_may_do_more_by_where_it_works(body, lines):
    assert errors(f"{body}; delegate b", f"{beside(body)}gateway {{ {lines} }}") == ["delegation"]


def test_a_set_may_let_a_sandbox_message_the_main_conversation():
    line = 'set agents.defaults.sandbox.sessionToolsVisibility = "all"; accept shared-context "r"'
    body = "exec deny; sandbox non-main; tools sessions_send"
    assert (errors(body), errors(body, f"gateway {{ {line} }}")) == ([], ["delegation"])


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("tools web_search; confirm web_search", 'set tools.web.search.provider = "${S_ID}"'),
        ("", 'set mcp.servers.Mail.command = "/opt/m"; set mcp.servers.mail.command = "/opt/n"'),
    ],
)
def test_a_name_that_openclaw_may_read_otherwise_is_refused(body, lines):
    assert errors(body, f"gateway {{ {lines} }}") == ["cannot-enforce"]


def test_one_id_on_two_servers_is_two_people():
    rest = "".join(f'channel mattermost account "{n}" {{ dm allowlist "a" }}\n' for n in "xy")
    assert errors("", f'{rest}gateway {{ set session.dmScope = "main" }}') == ["shared-context"]


def test_a_voice_room_that_joins_another_conversation_bypasses_the_routes():
    line = 'set channels.discord.voice.agentSession.target = "channel:1"'
    rest = f"channel discord {{ groups open }}\ngateway {{ {line} }}"
    assert errors("exec deny", rest) == ["policy-bypass"]


def test_listed_senders_are_owners_on_the_oldest_line():
    rest = 'target "2026.7"\nchannel telegram { dm allowlist "1", "2" }\nforbid policy-bypass\n'
    owner = 'gateway { set commands.ownerAllowFrom = ["telegram:1"] }'
    assert (errors("", rest), errors("", rest + owner)) == (["policy-bypass"], [])


@pytest.mark.parametrize(
    "reach",
    [
        f'folder "{WORKSPACE_B}" ro',
        f"allow /usr/bin/cat <path {WORKSPACE_B}>",
        'allow /usr/bin/cat <text>; accept host-files "r"',
        'files anywhere; accept host-files "r"',
    ],
)
def test_forbid_shared_workspace_sees_the_policys_own_lines(reach):
    found = errors(f"tools read; {reach}", beside("") + "forbid shared-workspace")
    assert found == ["shared-workspace"]


def test_a_delegate_may_do_more_by_its_workspace():
    moved = 'gateway { set agents.entries.b.workspace = "/srv/secret" }'
    assert errors("tools read; delegate b", beside("tools read") + moved) == ["delegation"]


@pytest.mark.parametrize("risk", ["private-network", "delegation", "full-exec", "open-channel"])
def test_an_accepted_bypass_breaks_every_forbid(risk):
    option = 'set browser.extraArgs = ["--host-resolver-rules=MAP * a.lan"]'
    rest = f'gateway {{ {option}; accept policy-bypass "r" }}\n'
    found = [errors("browser isolated", rest + more) for more in ("", f"forbid {risk}")]
    assert found == [[], [risk]]


@pytest.mark.parametrize(
    ("risk", "body", "rest"),
    [
        ("weak-logging", "", 'gateway { set logging.file = "/tmp/openclaw/a.log" }'),
        ("exposed-gateway", "", 'channel nextcloud-talk { dm allowlist "ann" }'),
        (
            "shared-context",
            "tools sessions_send",
            beside("exec allowlist; tools sessions_send")
            + 'agents-talk a, b\nchannel telegram { dm allowlist "1", "2" }',
        ),
        (
            "shared-browser",
            "browser isolated",
            'gateway { set gateway.nodes.browser.mode = "auto"; accept policy-bypass "r" }',
        ),
    ],
)
def test_a_forbid_sees_what_raises_no_risk_by_itself(risk, body, rest):
    assert (errors(body, rest), errors(body, f"{rest}\nforbid {risk}")) == ([], [risk])


@pytest.mark.parametrize("risk", ["full-exec", "command-runner", "control-plane", "delegation"])
def test_another_runtime_breaks_a_forbid_of_what_its_own_tools_can_do(risk):
    assert errors('accept other-runtime "r"', f"forbid {risk}") == [risk]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ('logging.file = "${LOG}"', ["weak-logging"]),
        ('logging.file = "/dev/../dev/null"', ["weak-logging"]),
        ('gateway.controlUi.root = "/home/me/.openclaw"', ["exposed-gateway"]),
        ('skills.load.extraDirs = ["~/.openclaw"]', ["policy-bypass"]),
        ('skills.load.extraDirs = ["~/.claude/skills"]', []),
    ],
)
def test_a_path_in_a_set_raises_the_risk_of_where_it_may_lead(line, found):
    assert errors("", f"gateway {{ set {line} }}") == found


def test_to_delete_in_a_workspace_is_to_reach_it():
    rest = beside("") + 'gateway { set agents.entries.b.workspace = "/srv/w" }\n'
    rule = "allow /usr/bin/rm -r <path /srv/w>"
    assert errors(rule, rest + "forbid shared-workspace") == ["shared-workspace"]
