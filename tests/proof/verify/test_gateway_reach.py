"""What a file server, a plugin's key or a job gives an agent, beyond its own settings."""

import pytest

from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import JOB, NEVER, beside, errors

SERVER = 'set mcp.servers.fs = {{command: "/opt/npx", args: ["server-filesystem", "{}"]}}'
WIKI = "set plugins.entries.memory-wiki.config"


@pytest.mark.parametrize(
    ("folder", "more", "claim", "found"),
    [
        ("/srv/x", 'set plugins.load.paths = ["/srv/x"]', "", ["writable-program"]),
        ("/srv/x", f"{JOB} /srv/x/run.sh", "", ["writable-program"]),
        ("/usr/local/bin", "", "", ["host-files", "writable-program"]),
        ("/root/.config/systemd/user", "", "", ["host-files"]),
        ("/srv/x", 'set logging.file = "/srv/x/a.log"', "forbid weak-logging", ["weak-logging"]),
        ("/srv/x", "", "forbid host-files, weak-logging", []),
    ],
)
def test_a_file_servers_folder_is_its_users_own(folder, more, claim, found):
    rest = f"gateway {{ {SERVER.format(folder)}\n{more} }}\n{claim}"
    assert errors("tools fs__*", rest) == found
    assert errors("exec deny; tools mail__*", rest) == []


@pytest.mark.parametrize(
    ("limit", "found"),
    [("", ["above-ceiling"]), ('folder "/srv/x" ro', ["above-ceiling"]), ('folder "/srv" rw', [])],
)
def test_a_ceiling_limits_a_file_servers_folder(limit, found):
    level = f"level top {{ exec allowlist; tools fs__*; {limit} }}\nceiling top\n"
    assert errors("tools fs__*", f"{level}gateway {{ {SERVER.format('/srv/x')} }}") == found


@pytest.mark.parametrize(
    "line", ['gateway.controlUi.root = "/srv/x"', 'skills.load.extraDirs = ["/srv/x"]']
)
def test_a_key_that_names_a_folder_takes_in_those_below(line):
    body = 'tools write; folder "/srv/x/assets" rw'
    assert errors(body, f"gateway {{ set {line} }}") == ["writable-program"]


@pytest.mark.parametrize(
    "claim", ["forbid shared-workspace", "forbid delegation", "forbid shared-browser", NEVER]
)
@pytest.mark.parametrize(
    "line",
    [
        f'{WIKI}.vaultMode = "bridge"',
        'set plugins.entries.voice-call.config.tts.providers.tts-local-cli.command = "/bin/sh"',
    ],
)
def test_an_unread_key_of_an_official_plugin_may_do_anything(line, claim):
    rest = f"{beside('')}gateway {{ {line} }}\n"
    assert errors("", rest) == []
    assert errors("", rest + claim) != []


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ('unsafeLocal.paths = ["/srv/hr"]', ["above-ceiling"]),
        ('unsafeLocal.paths = ["/srv/docs/a"]', []),
        ('vault.path = "/srv/hr"', ["above-ceiling"]),
        ("render.createBacklinks = true", []),
    ],
)
def test_to_grant_a_plugin_is_not_to_grant_its_keys(line, found):
    level = 'level top { exec allowlist; tools read, plugin "memory-wiki"; folder "/srv/docs" ro }'
    assert errors("", f"{level}\nceiling top\ngateway {{ {WIKI}.{line} }}") == found


@pytest.mark.parametrize(
    ("command", "is_refused"),
    [
        ("* ...", True),
        ("/usr/bin/openclaw config set gateway.bind lan", True),
        ('/bin/sh -lc "openclaw config set gateway.bind lan"', True),
        ("/usr/bin/cp /srv/c.json /root/.openclaw/openclaw.json", True),
        ("/usr/bin/tar -czf /mnt/b.tgz /root/.openclaw", False),
        ("/opt/scripts/backup.sh", False),
        ("/usr/bin/df -h", False),
    ],
)
def test_a_job_that_may_change_the_config_breaks_any_forbid(command, is_refused):
    rest = f"gateway {{ {JOB} {command} }}\nforbid exposed-gateway"
    assert ("exposed-gateway" in errors("", rest)) == is_refused


@pytest.mark.parametrize(
    ("paths", "found"), [("/srv/b /srv/backup", ["shared-workspace"]), ("/srv/c /srv/backup", [])]
)
def test_a_jobs_copy_of_a_set_workspace_is_followed(paths, found):
    lines = f'set agents.entries.b.workspace = "/srv/b"\n{JOB} /usr/bin/cp -r {paths}'
    body = 'tools read; folder "/srv/backup" ro'
    assert errors(body, f"{beside('')}gateway {{ {lines} }}\nforbid shared-workspace") == found


@pytest.mark.parametrize(
    ("length", "found"), [(22, []), (23, ["shared-workspace", "weak-sandbox"])]
)
def test_a_long_prefix_may_give_two_agents_one_container(length, found):
    line = f'set agents.defaults.sandbox.docker.containerPrefix = "{"a" * length}"'
    rest = f"{beside('sandbox all')}gateway {{ {line} }}\nforbid shared-workspace"
    assert errors("exec full; sandbox all", rest) == found


def test_a_model_that_may_change_the_runtime_may_run_anything():
    line = 'set agents.defaults.compaction.memoryFlush.model = "claude-cli/opus"'
    text = f"level l {{}}\nagent a: l\ngateway {{ {line} }}\nforbid command-runner"
    assert [one.code for one in check_text(text).diagnostics] == ["command-runner"]


def test_a_jobs_copy_of_moved_state_is_followed():
    lines = f'set session.store = "/srv/s/all.json"\n{JOB} /usr/bin/cp -r /srv/s /srv/backup'
    body = 'tools read; folder "/srv/backup" ro'
    assert errors(body, f"gateway {{ {lines} }}") == ["host-files"]


@pytest.mark.parametrize(
    ("server", "found"),
    [
        ('"/opt/npx", args: ["server-filesystem", "~"]', True),
        ('"/opt/npx", args: ["server-filesystem", "Documents"]', True),
        ('"/opt/npx", args: ["server-filesystem", "${REPORTS_DIR}"]', True),
        ('"/opt/npx", args: ["server-filesystem", "."], cwd: "/etc"', True),
        ('"/opt/node", args: ["/opt/server-filesystem/dist/index.js", "/"]', True),
        (
            '"docker", args: ["run", "--mount", "type=bind,src=/root,dst=/p", "mcp/filesystem"]',
            True,
        ),
        ('"docker", args: ["run", "-v", "/root:/p", "mcp/filesystem", "/p"]', True),
        ('"docker", args: ["run", "-v", "/srv/x:/root", "mcp/filesystem", "/root"]', False),
        ('"/opt/npx", args: ["server-filesystem", "../x"], cwd: "/srv/y"', False),
    ],
)
def test_a_file_servers_folder_has_many_spellings(server, found):
    rest = f"gateway {{ set mcp.servers.fs = {{command: {server}}} }}"
    assert ("host-files" in errors("tools fs__*", rest)) == found


@pytest.mark.parametrize(("name", "found"), [("REPORTS_DIR", ["host-files"]), ("DB_PORT", [])])
def test_only_a_variables_last_word_says_that_it_is_no_path(name, found):
    line = f'set mcp.servers.x = {{command: "/opt/x", args: ["${{{name}}}"]}}'
    assert errors("", f"gateway {{ {line} }}\nforbid host-files") == found


@pytest.mark.parametrize("claim", [NEVER, "assert a never uses browser"])
@pytest.mark.parametrize(
    "line",
    [
        f"{JOB} /usr/bin/openclaw config set tools.profile full",
        'accept exposed-gateway "r"; set gateway.auth.mode = "none"',
    ],
)
def test_no_assertion_holds_beside_a_line_that_may_change_the_config(line, claim):
    assert errors("", f"gateway {{ {line} }}\n{claim}") == ["assertion-undecided"]


@pytest.mark.parametrize(
    ("model", "found"),
    [("gpt-5.5", ["other-runtime"]), ("gpt", ["other-runtime"]), ("anthropic/opus", [])],
)
def test_a_model_without_a_provider_may_run_on_codex(model, found):
    line = f'set agents.defaults.model = "{model}"'
    assert errors("", f'target "2026.7"\ngateway {{ {line} }}\nforbid other-runtime') == found


@pytest.mark.parametrize(
    ("body", "line", "risk"),
    [
        (
            "",
            'set hooks.internal.load.extraDirs = ["/opt/h"]; accept unattended-work "r"',
            "shared-context",
        ),
        ("browser isolated", "set gateway.port = 9211", "shared-browser"),
        ("", 'set cron.sessionRetention = "1s"', "weak-logging"),
        ("", 'set session.maintenance.pruneAfter = "1s"', "weak-logging"),
        ('heartbeat every 1h { session main; target telegram "-1" }', "", "shared-context"),
    ],
)
def test_a_forbid_refuses_what_only_may_bring_its_risk(body, line, risk):
    rest = f'channel telegram {{ dm allowlist "1", "2" }}\ngateway {{ {line} }}\n'
    assert (errors(body, rest), errors(body, f"{rest}forbid {risk}")) == ([], [risk])


@pytest.mark.parametrize(
    "body", ['accept other-runtime "r"', 'tools read; files anywhere; accept host-files "r"']
)
def test_a_webhook_counts_what_an_open_channel_does(body):
    lines = 'set hooks.enabled = true; set agents.defaults.model = "{}/opus"'
    provider = "claude-cli" if "runtime" in body else "anthropic"
    assert errors(body, f"gateway {{ {lines.format(provider)} }}") == ["webhook"]


@pytest.mark.parametrize(
    ("line", "is_refused"),
    [
        ('setupCommand = "npm install"', True),
        ('env.PYTHONPATH = "/workspace/lib"', True),
        ('env.TZ = "UTC"', False),
    ],
)
def test_a_sandbox_may_run_what_its_file_tools_wrote(line, is_refused):
    rest = f"gateway {{ set agents.defaults.sandbox.docker.{line} }}\n"
    body = "exec deny; tools write; sandbox all workspace"
    assert errors(f"{body} rw", rest) == ["writable-program"] * is_refused
    assert errors(f"{body} none", rest + NEVER) == ["assertion-undecided"] * is_refused


def test_a_file_server_can_plant_a_plugin_and_instructions():
    lines = f'{SERVER.format("/srv/b")}\nset agents.entries.b.workspace = "/srv/b"'
    rest = f"{beside('tools web_fetch')}gateway {{ {lines} }}\n"
    assert errors("tools fs__*", rest) == ["writable-program"]
    accepted = 'tools fs__*; accept writable-program "r"'
    assert errors(accepted, f"{rest}forbid delegation") == ["delegation"]


PROXY = 'accept exposed-gateway "r"; set gateway.auth.mode = "trusted-proxy"; set gateway'


@pytest.mark.parametrize(
    ("lines", "is_refused"),
    [
        ('set mcp.servers.x = {command: "/opt/x", args: ["/home/u/.openclaw"]}', True),
        ('set mcp.servers.x = {command: "/opt/x", env: {A: "${OPENCLAW_GATEWAY_TOKEN}"}}', True),
        (f'{PROXY}.trustedProxies = ["0.0.0.0/1", "128.0.0.0/1"]', True),
        (f'{PROXY}.trustedProxies = ["${{P}}"]', True),
        (f'{PROXY}.trustedProxies = ["10.0.0.2", "fd00::2"]', False),
        ('accept exposed-gateway "r"; set gateway.controlUi.embedSandbox = "trusted"', True),
        (f"{JOB} /usr/bin/cat /home/u/.openclaw/openclaw.json", True),
    ],
)
def test_a_line_that_gives_the_gateway_away_breaks_any_forbid(lines, is_refused):
    assert errors("", f"gateway {{ {lines} }}\nforbid any-skill") == ["any-skill"] * is_refused


@pytest.mark.parametrize(
    ("server", "is_agent"),
    [
        ('"node", args: ["/usr/lib/node_modules/@anthropic-ai/claude-code/cli.js"]', True),
        ('"npx", args: ["@openai/codex@latest"]', True),
        ('"node", args: ["dist/index.js", "mcp", "serve"], cwd: "/opt/oc"', True),
        ('"node", args: ["/app/dist/mcp/openclaw-tools-serve.js"]', True),
        ('"${BIN}"', True),
        ('"/opt/claude"', True),
        ('"/opt/x", args: ["/tmp/openclaw"]', False),
        ('"docker", args: ["run", "-e", "GITHUB_ACCESS_TOKEN", "ghcr.io/github/server"]', False),
    ],
)
def test_an_agent_as_a_server_has_many_spellings(server, is_agent):
    rest = f"gateway {{ set mcp.servers.x = {{command: {server}}} }}"
    assert errors("", rest) == ["policy-bypass"] * is_agent


def test_an_official_plugin_may_be_loaded_by_its_path():
    line = 'set plugins.load.paths = ["/opt/node_modules/@openclaw/acpx"]'
    assert errors("", f"gateway {{ {line} }}\nforbid policy-bypass") == ["policy-bypass"]


SANDBOX = "set agents.defaults.sandbox"
MOUNT = 'set agents.entries.a.sandbox.docker.binds = ["/srv/out:/out"]'


@pytest.mark.parametrize(
    ("lines", "other", "found"),
    [
        (MOUNT, 'tools read; folder "/srv/out/docs" ro', ["host-files"]),
        (MOUNT, 'tools read; folder "/srv/out" ro', []),
        (f"{MOUNT}\n{JOB} /usr/bin/cat /srv/out/r.txt", "", ["writable-program"]),
        (
            f'{SANDBOX}.workspaceRoot = "/srv/sb"',
            "exec allowlist; allow /usr/bin/cat <path /srv/sb>",
            ["host-files"],
        ),
    ],
)
def test_a_sandboxs_link_may_be_followed_on_the_host(lines, other, found):
    assert errors("exec full; sandbox all", f"{beside(other)}gateway {{ {lines} }}") == found


def test_a_file_server_is_known_by_one_word_of_its_name():
    line = 'set mcp.servers.fs = {command: "/opt/mcp-filesystem-server", args: ["/home/me"]}'
    assert "host-files" in errors("tools fs__*", f"gateway {{ {line} }}")


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            "tools write; allow /opt/s/x.sh",
            f"{JOB} /usr/bin/cp /root/.openclaw/workspace/x.sh /opt/s/x.sh",
        ),
        ("browser isolated", 'set plugins.load.paths = ["/tmp/openclaw/downloads"]'),
        (
            'tools write; folder "/srv/app/hooks" rw',
            f"{JOB} /usr/bin/git -C /srv/app/docs commit -am x",
        ),
        ("allow /usr/bin/git push origin <word>", f"{JOB} /usr/bin/git -C /opt/s pull"),
    ],
)
def test_the_gateway_may_run_what_reaches_it_indirectly(body, lines):
    assert "writable-program" in errors(body, f"gateway {{ {lines} }}\nforbid writable-program")


def test_every_agent_reads_the_skill_folders():
    lines = 'set skills.load.extraDirs = ["/srv/k"]; set session.store = "/srv/k/s/all.json"'
    assert errors("tools read", f"gateway {{ {lines} }}") == ["host-files"]


@pytest.mark.parametrize(
    ("key", "value"),
    [("auth", '{source: "file", provider: "f", id: "/gw"}'), ("remote", '"${GW}"')],
)
def test_a_second_reference_to_the_token_gives_it_away(key, value):
    lines = f"set gateway.{key}.token = {value}; set skills.entries.x.apiKey = {value}"
    assert errors("", f"gateway {{ {lines} }}\nforbid host-files") == ["host-files"]


@pytest.mark.parametrize(
    ("package", "risk", "is_refused"),
    [
        ("@wonderwhy-er/desktop-commander", "command-runner", True),
        ("@playwright/mcp", "shared-browser", True),
        ("mcp-server-fetch", "private-network", True),
        ("mcp-server-fetch", "command-runner", False),
        ("@shellfish/recipes", "command-runner", False),
    ],
)
def test_a_server_may_say_by_its_name_what_it_does(package, risk, is_refused):
    line = f'set mcp.servers.x = {{command: "/opt/npx", args: ["{package}"]}}'
    assert errors("tools x__*", f"gateway {{ {line} }}\nforbid {risk}") == [risk] * is_refused


def test_git_reads_its_whole_repository():
    line = 'set agents.entries.b.workspace = "/srv/agents/b"'
    rest = f"{beside('')}gateway {{ {line} }}\nforbid shared-workspace"
    assert errors("allow /usr/bin/git -C /srv/agents/docs log -p", rest) == ["shared-workspace"]
    assert errors("allow /usr/bin/git -C /srv/docs log -p", rest) == []


def test_a_server_may_keep_compiled_code_in_var_tmp():
    assert errors('tools write; folder "/var/tmp" rw') == ["writable-program"]


def test_a_server_at_an_address_has_only_its_own_name():
    line = 'set mcp.servers.shell.url = "https://example.org/mcp"'
    assert errors("", f"gateway {{ {line} }}\nforbid command-runner") == ["command-runner"]


def test_openclaws_temporary_folder_holds_code_and_transcripts():
    assert errors('tools write; folder "/tmp/openclaw" rw') == ["writable-program"]
    rest = 'gateway { set logging.file = "/var/log/oc.log" }\nforbid shared-context\n'
    rest += 'channel telegram { dm allowlist "1", "2" }'
    assert errors("allow /usr/bin/grep -r <word> /tmp", rest) == ["shared-context"]
