"""A `forbid` refuses each line of the `gateway` block that may bring its risk about."""

import pytest

from clawc.model.risks.risk import Risk
from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import JOB, WORKSPACE_B, beside, errors

AGENTS = """
import std.levels
agent a extends operator { default; browser isolated; tools write }
agent b extends locked { sandbox all }
channel telegram { dm allowlist "1", "2" }
"""
NO_BROWSER = AGENTS.replace("browser isolated; ", "")
BYPASS = '; accept policy-bypass "r"'
SANDBOX = "set agents.defaults.sandbox"
WEAK = '; accept weak-sandbox "r"'
SEARCH = "set plugins.entries.searxng.config.webSearch.baseUrl"


def codes(line, forbidden="", agents=AGENTS):
    claim = f"forbid {forbidden}" if forbidden else ""
    found = check_text(f"{agents}gateway {{ {line} }}\n{claim}").diagnostics
    return {one.code for one in found if one.severity == "error"}


@pytest.mark.parametrize(
    ("risks", "line"),
    [
        ("command-runner, host-files, writable-program", f"{JOB} /usr/bin/bash ..."),
        ("open-arguments, full-exec", f"{JOB} /usr/local/bin/backup <text>"),
        ("unattended-browser", f"{JOB} /opt/scripts/wake.sh"),
        ("command-runner, other-runtime, open-channel", f"set acp.enabled = true{BYPASS}"),
        ("elevated, host-files", 'set gateway.auth.mode = "none"; accept exposed-gateway "r"'),
        ("exposed-gateway", 'set gateway.publicOrigin = "https://a.example"'),
        ("exposed-gateway", 'set discovery.mdns.mode = "full"'),
        ("exposed-gateway", 'set gateway.nodes.pairing.sshVerify = {cidrs: ["0.0.0.0/0"]}'),
        ("private-network", 'set proxy.proxyUrl = "http://a.example:3128"'),
        ("private-network", f'{SANDBOX}.docker.network = "bridge"{WEAK}'),
        ("private-network", 'set channels.telegram.accounts.x.apiRoot = "http://127.0.0.1"'),
        ("private-network", "set plugins.entries.comfy.config.allowPrivateNetwork = true"),
        *(
            ("private-network", f'{SEARCH} = "{address}"')
            for address in (
                *("http://[::1]:80", "http://0x7f.1", "http://wiki", "HTTP://Wiki.LAN/"),
                *("${URL}", "http://a.localhost.", "http://a.example.org\\\\.lan"),
            )
        ),
        ("weak-sandbox", "set browser.noSandbox = true"),
        ("weak-sandbox", 'set agents.entries.b.workspace = "/var/spool/cron"'),
        ("full-exec, command-runner", f'{SANDBOX}.backend = "ssh"{WEAK}'),
        ("host-files", f'{SANDBOX}.docker.env.A_TOKEN = "${{OPENCLAW_GATEWAY_TOKEN}}"'),
        ("unattended-work, unattended-browser", "set plugins.entries.workboard.enabled = true"),
        ("unattended-work", 'set plugins.allow = ["telegram", " Workboard"]'),
        ("host-files", 'set mcp.servers.m = {command: "npx", args: ["files", "/Users/me/"]}'),
        ("unattended-work", 'set hooks = {enabled: true, allowedAgentIds: ["b"]}'),
        ("unchecked-channel, open-channel, open-approval", "set env.shellEnv.enabled = true"),
        ("policy-bypass", 'set talk.realtime.brain = "direct-tools"'),
        ("host-files, weak-logging", 'set logging.file = "~/.bashrc"'),
        ("policy-bypass", 'set session.store = "~/.openclaw/OpenClaw.json"'),
        ("host-files", 'set channels.telegram.trustedLocalFileRoots = ["/home/*"]'),
        ("other-runtime", 'set agents.defaults.compaction.memoryFlush.model = " Claude-CLI/x"'),
        ("other-runtime", 'set plugins.entries.active-memory.config.model = "${M}"'),
        ("full-exec", 'set plugins.entries.acpx.config.permissionMode = "approve-all"'),
        ("shared-context", 'set hooks.defaultSessionKey = "agent:a:main"'),
        ("shared-context", f'{SANDBOX}.scope = "shared"{WEAK}'),
        ("shared-workspace", 'set skills.load.extraDirs = ["~/.openclaw/workspace-b"]'),
        ("shared-browser", f'{SANDBOX}.browser.binds = ["/srv/profile:/p:ro"]'),
        ("weak-logging", "set logging.maxFileBytes = 1"),
        ("weak-logging", 'set logging.file = "~/.openclaw/workspace/a.log"'),
    ],
)
def test_only_a_forbid_refuses(risks, line):
    forbidden = set(risks.split(", "))
    assert codes(line) - {"writable-program", "webhook"} == set()
    assert forbidden <= codes(line, risks)


@pytest.mark.parametrize("risk", ["open-channel", "open-approval"])
def test_a_weakened_check_on_senders_may_admit_anyone(risk):
    line = "set channels.discord.dangerouslyAllowNameMatching = true"
    line += '; accept unchecked-channel "r" }\nchannel discord { dm allowlist "1"'
    assert (codes(line), codes(line, risk)) == (set(), {risk})


@pytest.mark.parametrize(
    ("folder", "found"),
    [
        *((one, {"host-files"}) for one in ("${W}", ".", " ${HOME}", "/Users/me")),
        *((one, set()) for one in ("/srv/a", "${HOME}/a", "~/.openclaw/workspace")),
    ],
)
def test_a_command_starts_in_the_workspace(folder, found):
    text = (
        "level l { exec ask; allow /usr/bin/cat <relpath> }\nagent a extends l\nforbid host-files\n"
    )
    text += f'gateway {{ set agents.defaults.workspace = "{folder}" }}'
    assert {one.code for one in check_text(text).diagnostics} == found


def test_the_agents_alone_break_no_forbid():
    assert codes("", ", ".join(Risk), NO_BROWSER) == set()


@pytest.mark.parametrize(
    "line",
    [
        'set mcp.servers.m = {command: "npx", args: ["-y", "files"], env: {A_TOKEN: "${T}"}}',
        'set models.providers.m = {baseUrl: "http://127.0.0.1:11434", models: []}',
        'set memory.search = {provider: "ollama", remote: {baseUrl: "http://127.0.0.1:11434"}}',
        f'{SEARCH} = "https://search.example.org/q"',
        "set plugins.entries.diffs.config.defaults = {theme: 'dark', fontSize: 12}",
        "set plugins.entries.active-memory.config = {agents: ['a'], maxSummaryChars: 200}",
        "set agents.defaults.params.extra_body = {top_k: 5, reasoning: {effort: 'low'}}",
        'set logging = {file: "/var/log/openclaw/gateway.log", maxFileBytes: 50000000}',
        'set discovery.mdns.mode = "off"; set channels.telegram.webhookHost = "127.0.0.1"',
        'set commands.allowFrom.telegram = ["1"]',
        'set skills.load.extraDirs = ["~/.claude/skills", "/srv/skills"]',
        f'{SANDBOX}.docker = {{image: "mine", user: "1000:1000", binds: ["/srv/data:/d:ro"]}}',
    ],
)
def test_an_ordinary_line_passes_every_forbid(line):
    assert codes(line, ", ".join(Risk), NO_BROWSER) == set()


@pytest.mark.parametrize("command", ["/opt/scripts/backup.sh now", "/usr/bin/df -h <path /srv>"])
def test_a_scripted_or_harmless_job_is_no_runner(command):
    assert "command-runner" not in codes(f"{JOB} {command}", "command-runner")


@pytest.mark.parametrize(
    ("line", "risk"),
    [
        (f'{SANDBOX}.docker.user = "1000:0"', "weak-sandbox"),
        (f'{SANDBOX}.docker.user = "-0"', "weak-sandbox"),
        ("set plugins.entries.IMAP.enabled = true", "unknown-key"),
        ('set gateway.controlUi.root = "."', "exposed-gateway"),
        ('set skills.load.extraDirs = ["/home/skills"]', "policy-bypass"),
        ('set skills.load.extraDirs = [" ~/.ssh"]', "policy-bypass"),
        ('set memory.search.extraPaths = [{path: "${DIR}"}]', "policy-bypass"),
    ],
)
def test_raised_without_a_forbid(line, risk):
    assert risk in codes(line)


TWO_SENDERS = 'channel telegram { dm allowlist "1", "2" }\nforbid shared-context\n'


@pytest.mark.parametrize(
    ("body", "lines", "is_refused"),
    [
        ('tools read; folder "/var/log/oc" ro', 'set logging.file = "/var/log/oc/gw.log"', True),
        ('tools read; folder "/var/log/app" ro', 'set logging.file = "/var/log/oc/gw.log"', False),
        (
            "tools read",
            'set logging.file = "/srv/w/gw.log"; set agents.defaults.workspace = "/srv/w"',
            True,
        ),
        ("allow /usr/bin/journalctl --user -u openclaw-gateway", "", True),
        ("allow /usr/bin/journalctl -u <word>", "", True),
        ("allow /usr/bin/journalctl --user -n 50", "", True),
        ("allow /usr/bin/journalctl -u nginx -n <int> --since <text>", "", False),
        ("allow /usr/bin/systemctl status <word>", "", True),
        ("allow /usr/bin/systemctl is-active <word>", "", False),
        ("allow /usr/bin/docker logs <word>", "", True),
        ("allow /usr/bin/docker logs --tail <int> web", "", False),
        ("allow /usr/bin/docker logs <int>", "", True),
        ("allow /usr/bin/journalctl --user --utc -n <int>", "", True),
        ("allow /usr/bin/journalctl -u user@<int>.service", "", True),
        ("allow /usr/bin/journalctl -u nginx + _PID=<int>", "", True),
        ("allow /usr/bin/systemctl --user status <int>", "", True),
        ("allow /usr/bin/systemctl --user status -a", "", True),
        ("allow /usr/bin/systemctl status nginx -n <int>", "", False),
        ("", 'set logging.file = "~/.openclaw/canvas/x.log"', True),
        ("", 'set logging.file = "/srv/w/x.log"; set agents.defaults.workspace = "/srv/w"', True),
        ("browser isolated", "", True),
        ("allow /usr/bin/systemctl --user -n 200 status openclaw-gateway", "", True),
        ("allow /usr/bin/systemctl --user restart <word>", "", False),
        ("allow /usr/bin/journalctl --grep -k", "", True),
        ("allow /usr/bin/docker-compose logs", "", True),
        ('exec full; accept full-exec "r"', "", True),
        ('allow /usr/bin/bash ...; accept command-runner "r"', "", True),
        ("allow /usr/bin/docker compose logs --tail all", "", True),
        ("allow /usr/bin/systemctl --user status --all --type service", "", True),
        ("", f'set logging.file = "/var/log/oc/a.log"; {JOB} cp /var/log/oc/a.log /srv', True),
        ("allow /usr/bin/ls ...", "", True),
        ("allow /usr/bin/du -a <path /tmp>", "", True),
        ("allow /usr/bin/ls -l (<relpath> | <path /srv/docs>)", "", False),
        ("tools s__*", 'set mcp.servers.s = {command: "openclaw", args: ["mcp", "serve"]}', True),
    ],
)
def test_logs_tabs_and_openclaws_server_show_other_conversations(body, lines, is_refused):
    found = errors(body, f"{TWO_SENDERS}gateway {{ {lines} }}")
    assert "shared-context" in found if is_refused else found == []


@pytest.mark.parametrize(
    ("server", "is_refused"),
    [
        ('command: "node", args: ["/usr/lib/node_modules/openclaw/dist/index.js", "mcp"]', True),
        ('command: "sh", args: ["-c", "openclaw mcp serve"]', True),
        ('command: "claude", args: ["mcp", "serve"]', True),
        ('command: "/opt/fs", args: ["/home/me/.openclaw/extensions"]', True),
        ('command: "/opt/fs", args: ["~/.openclaw/workspace-b"]', True),
        ('command: "/opt/fs", args: ["${HOME}"]', True),
        ('command: "/opt/fs", args: ["/var/lib"]', True),
        ('command: "/opt/fs", args: ["${PWD}"]', True),
        ('command: "sh", args: ["-c", "fs $HOME/.openclaw"]', True),
        ('command: "docker", args: ["run", "-v/root:/p", "fs"]', True),
        ('command: "/opt/fs", args: ["${HOME}/docs", "--token", "${FS_TOKEN}"]', False),
        ('command: "/opt/fs", args: ["/srv/ws/docs"]', True),
        ('command: "/opt/fs", args: ["."]', True),
        ('command: "/opt/fs", cwd: "/home/me"', True),
        ('command: "/opt/fs", env: {ROOT: "/root"}', True),
        ('command: "docker", args: ["run", "-v", "/home/me:/data", "fs"]', True),
        ('command: "/opt/fs", args: ["."], cwd: "/srv/docs"', False),
        ('command: "/opt/fs", args: ["/home/me/docs", "https://example.org/"]', False),
        ('command: "node", args: ["/home/me/.openclaw/mcp/s.js"], env: {HOME: "/root"}', False),
    ],
)
def test_an_mcp_server_may_be_openclaw_or_be_given_its_folders(server, is_refused):
    lines = f'set mcp.servers.s = {{{server}}}; set agents.defaults.workspace = "/srv/ws"'
    found = errors("tools s__*", f"gateway {{ {lines} }}\nforbid control-plane")
    assert "control-plane" in found if is_refused else found == []


@pytest.mark.parametrize("server", ['"openclaw", args: [', '"node", args: ["/app/dist/index.js", '])
def test_openclaws_own_server_answers_prompts(server):
    line = f'set mcp.servers.s = {{command: {server}"mcp", "serve"]}}'
    assert errors("", f"gateway {{ {line} }}") == ["policy-bypass"]


@pytest.mark.parametrize(("file", "found"), [("/srv/d/token", ["host-files"]), ("/srv/t", [])])
def test_a_secret_may_lie_in_a_file_that_a_provider_is_given(file, found):
    line = f'set secrets.providers.f = {{source: "exec", command: "/bin/cat", args: ["{file}"]}}'
    assert errors('tools read; folder "/srv/d" ro', f"gateway {{ {line} }}") == found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ('tools read; folder "/srv/sb" ro', ["shared-workspace"]),
        ("allow /srv/sb/b/run.sh", ["shared-workspace", "writable-program"]),
        ('tools read; folder "/srv/docs" ro', []),
    ],
)
def test_the_sandboxes_workspaces_lie_below_their_root(body, found):
    root = 'gateway { set agents.defaults.sandbox.workspaceRoot = "/srv/sb" }\n'
    rest = beside("sandbox all; exec full") + root + "forbid shared-workspace"
    assert errors(body, rest) == found


@pytest.mark.parametrize(
    "line", ['logging.level = "debug"', 'logging.level = "error"', 'diagnostics.flags = ["*"]']
)
def test_a_log_may_say_too_much_or_too_little(line):
    rest = f"gateway {{ set {line} }}\nforbid weak-logging"
    assert errors("", rest) == ["weak-logging"]


@pytest.mark.parametrize(
    "line",
    [
        f"{JOB} cp /root/.openclaw/openclaw.json /root/.openclaw/media/c.json",
        'set secrets.providers.f = {source: "file", path: "~/.openclaw/workspace/s.json"}',
        'set secrets.providers.f = {source: "file", path: "/tmp/openclaw/s.json"}',
        'set session.store = "~/.openclaw/canvas/sessions.json"',
    ],
)
def test_an_agent_with_no_tool_can_attach_a_secret(line):
    assert errors("", f"gateway {{ {line} }}") == ["host-files"]


def test_an_account_that_only_a_set_names_is_a_way_in():
    channel = 'channel nextcloud-talk { dm allowlist "alice" }\nforbid shared-context\n'
    account = 'set channels.nextcloud-talk.accounts.two.baseUrl = "https://example.org"'
    assert errors("", channel) == []
    assert errors("", f"{channel}gateway {{ {account} }}") == ["shared-context"]


def test_a_private_mount_exceeds_a_level_as_a_data_folder_does():
    mount = f'gateway {{ {SANDBOX}.docker.binds = ["/opt/secret:/s"]{WEAK} }}'
    found = check_text(f"level l {{ exec full; sandbox all }}\nagent a: l\n{mount}").diagnostics
    assert [one.code for one in found] == ["wider-than-level"]


@pytest.mark.parametrize(
    ("body", "risk"),
    [
        (f"allow /usr/bin/xzgrep <word> <path {WORKSPACE_B}>", "shared-workspace"),
        (f"allow /usr/bin/objcopy <word> <path {WORKSPACE_B}>", "delegation"),
        ("allow /usr/bin/xzgrep <word> <path /tmp/openclaw>", "shared-context"),
        ("allow /usr/bin/fallocate -p -l 1G <path /tmp/openclaw>", "weak-logging"),
        ("allow /usr/bin/rm <path /private/tmp/openclaw>", "weak-logging"),
        ('tools read; folder "/var/log" ro', "shared-context"),
        ("allow /usr/bin/tail /var/log/syslog", "shared-context"),
    ],
)
def test_any_program_may_open_the_path_that_a_forbid_protects(body, risk):
    rest = beside("tools web_fetch") + 'channel telegram { dm allowlist "1", "2" }\n'
    assert errors(body, rest) == []
    vouched = f'{body}; accept open-arguments "r"'
    assert errors(vouched, f"{rest}forbid {risk}") == [risk]


@pytest.mark.parametrize(
    ("body", "job"),
    [
        ('allow /usr/bin/rm <word>.log; folder "/var/log/oc" ro', ""),
        ('exec full; accept full-exec "r"', ""),
        ("", f"{JOB} /usr/bin/rm /var/log/oc/a.log"),
    ],
)
def test_a_command_may_delete_the_log(body, job):
    rest = f'gateway {{ set logging.file = "/var/log/oc/a.log"\n{job} }}\n'
    assert (errors(body, rest), errors(body, f"{rest}forbid weak-logging")) == (
        [],
        ["weak-logging"],
    )


@pytest.mark.parametrize(("body", "found"), [("tools: []", ["policy-bypass"]), ("top_k: 5", [])])
def test_a_listed_models_extra_body_may_give_it_tools(body, found):
    model = f'{{id: "m", name: "m", params: {{extra_body: {{{body}}}}}}}'
    assert errors("", f"gateway {{ set models.providers.p.models = [{model}] }}") == found
