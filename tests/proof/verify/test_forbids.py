"""A `forbid` is not passed by way of another agent, an accepted risk or a key of unknown effect."""

import pytest

from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import WORKSPACE_B, beside, errors

ONE = "agent a extends observer {}\n"
ACTING = "agent a extends observer { tools mail__* }\n"
TWO = "agent a extends observer { default; sandbox all }\nagent b extends observer {}\n"
SENDERS = 'channel discord { dm allowlist "1", "2" }\n'
B_IN_SRV = 'agents.entries.b.workspace = "/srv/b"'
SEARCH = "agents.entries.a.memory.search.extraPaths"
BROWSING = "agent b extends locked { browser isolated }\n"
OLD = 'target "2026.7"\n'


def sets(*lines):
    return "gateway {\n" + "".join(f"set {line}\n" for line in lines) + "}\n"


def front(body):
    return f"agent a extends locked {{ default; {body} }}\n"


def codes(text):
    found = check_text(f"import std.levels\n{text}").diagnostics
    return {one.code for one in found if one.severity == "error"}


@pytest.mark.parametrize(
    ("risk", "text"),
    [
        ("shared-workspace", TWO + sets(B_IN_SRV, f'{SEARCH} = ["/srv/b"]')),
        ("shared-workspace", TWO + sets(B_IN_SRV, f'{SEARCH} = ["/srv/b/notes"]')),
        ("shared-workspace", TWO + sets(B_IN_SRV, 'memory.search.extraPaths = ["/srv"]')),
        ("shared-workspace", TWO + sets(f'{SEARCH} = ["~/.openclaw/workspace-b"]')),
        (
            "shared-workspace",
            TWO + sets(B_IN_SRV, 'agents.entries.a.sandbox.docker.binds = ["/srv/b:/b:ro"]'),
        ),
        (
            "shared-workspace",
            TWO + sets(*(f'agents.entries.{x}.agentDir = "/srv/x"' for x in "ab")),
        ),
        (
            "shared-workspace",
            TWO + sets('agents.entries.a.agentDir = "~/.openclaw/agents/b/agent"'),
        ),
        ("webhook", ACTING + sets("hooks.enabled = true")),
        (
            "webhook",
            front('delegate b; accept delegation "r"')
            + BROWSING
            + sets("hooks.enabled = true", 'hooks.allowedAgentIds = ["a"]'),
        ),
        ("unchecked-channel", OLD + ONE + sets('env.vars.TELEGRAM_BOT_TOKEN = "${T}"')),
        ("other-runtime", ONE + SENDERS + sets('channels.discord.voice.model = "claude-cli/opus"')),
        ("weak-logging", ONE + sets('logging.level = "silent"')),
        ("weak-logging", ONE + sets('logging.file = "/dev/null"')),
    ],
)
def test_raised_with_or_without_a_forbid(risk, text):
    assert codes(text) == codes(f"forbid {risk}\n{text}") == {risk}


@pytest.mark.parametrize(
    ("risk", "text"),
    [
        (
            "shared-workspace",
            front("exec allowlist; allow /usr/bin/cat <path /srv/b>")
            + "agent b extends observer {}\n"
            + sets(B_IN_SRV),
        ),
        (
            "shared-context",
            front('accept shared-workspace "r"')
            + "agent b extends locked {}\n"
            + sets(B_IN_SRV, f'{SEARCH} = ["/srv/b"]'),
        ),
        (
            "exposed-gateway",
            ONE + sets("plugins.entries.diffs.config.security.allowRemoteViewer = true"),
        ),
        ("exposed-gateway", ONE + sets("plugins.entries.diagnostics-prometheus.enabled = true")),
        (
            "private-network",
            ONE + sets('plugins.entries.searxng.config.webSearch.baseUrl = "http://10.0.0.1"'),
        ),
        (
            "unchecked-channel",
            ONE + sets('plugins.entries.voice-call.config.inboundPolicy = "open"'),
        ),
        ("exposed-gateway", ONE + sets('channels.pigeon.port = 1; accept unchecked-channel "r"')),
        (
            "unattended-exec",
            front('exec ask; allow xargs ...; accept command-runner "r"; heartbeat every 1h'),
        ),
        (
            "shared-workspace",
            front("exec allowlist; allow /usr/bin/cat <relpath>")
            + "agent b extends locked {}\n"
            + sets('agents.entries.a.cwd = "/home/me/.openclaw/workspace-b"'),
        ),
        ("open-channel", ACTING + SENDERS + sets("channels.discord.allowBots = true")),
        ("unchecked-channel", ONE + sets('plugins.allow = ["OpenClaw-Weixin"]')),
        ("open-channel", ACTING + sets("plugins.entries.openclaw-weixin.enabled = true")),
        (
            "open-channel",
            OLD + ACTING + 'gateway { set env.QQBOT_APP_ID = "1"; accept unchecked-channel "r" }',
        ),
        (
            "shared-context",
            front("")
            + SENDERS
            + 'channel telegram { dm allowlist "1" }\n'
            + sets('session.dmScope = "per-peer"'),
        ),
        ("shared-context", front('tools conversations_turn; accept control-plane "r"') + SENDERS),
        ("shared-context", front("tools message") + SENDERS),
        ("shared-context", front("tools transcripts") + SENDERS),
        ("shared-context", front('tools plugin "llm-task"') + SENDERS),
        ("shared-context", front('tools plugin "memory-wiki"') + SENDERS),
        (
            "unattended-browser",
            front('heartbeat every 1h; delegate b; accept delegation "r"') + BROWSING,
        ),
        ("unattended-exec", front('exec auto; tools automations; accept control-plane "r"')),
        *(
            ("unattended-exec", front(f'heartbeat every 1h; {body}; accept {risk} "r"'))
            for body, risk in (
                ("exec ask; fallback full", "open-fallback"),
                ("tools terminal", "control-plane"),
                ("exec ask; allow /tmp/report.sh", "writable-program"),
            )
        ),
        ("unattended-work", front('tools automations; accept control-plane "r"')),
        (
            "unattended-exec",
            front("exec auto")
            + sets('hooks.internal.entries.boot-md.enabled = true; accept unattended-work "r"'),
        ),
        ("delegation", front('tools plugin "workboard"') + BROWSING),
        ("delegation", front('tools gateway; accept control-plane "r"') + BROWSING),
    ],
)
def test_only_a_forbid_refuses(risk, text):
    assert codes(text) == set()
    assert codes(f"forbid {risk}\n{text}") == {risk}


@pytest.mark.parametrize(
    ("risk", "text"),
    [
        ("shared-workspace, shared-context", TWO + sets(B_IN_SRV, f'{SEARCH} = ["/srv/b2", "x"]')),
        ("exposed-gateway", ONE + sets("plugins.entries.mine.config.port = 1")),
        ("exposed-gateway", ONE + sets('plugins.entries.brave.config.webSearch.apiKey = "${K}"')),
        ("exposed-gateway", ONE + sets("plugins.entries.diffs = {enabled: false, config: {a: 1}}")),
        ("open-channel", ACTING + sets("plugins.entries.diffs.config.defaults.fontSize = 12")),
        ("open-channel", front("") + sets("plugins.entries.openclaw-weixin.enabled = true")),
        ("unchecked-channel", ONE + sets('env.vars.TELEGRAM_BOT_TOKEN = "${T}"')),
        ("unchecked-channel", OLD + ONE + SENDERS + sets('env.vars.DISCORD_BOT_TOKEN = "${T}"')),
        (
            "shared-context",
            front("tools message") + SENDERS + sets('tools.message.actions.allow = ["send"]'),
        ),
        ("unattended-browser", front("heartbeat every 1h") + BROWSING),
        ("delegation", front('tools plugin "workboard"') + "agent b extends locked {}"),
        ("weak-logging", ONE + sets('logging.level = "warn"', 'logging.file = "/var/log/oc.log"')),
        ("webhook", ONE + sets("hooks.enabled = true")),
        (
            "shared-workspace",
            front("exec allowlist; allow /usr/bin/cat <relpath>")
            + "agent b extends locked {}\n"
            + sets('agents.entries.a.workspace = "~/.openclaw/workspace"'),
        ),
    ],
)
def test_a_true_forbid_passes(risk, text):
    assert codes(f"forbid {risk}\n{text}") == set()


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ('exec full; accept full-exec "r"', ["command-runner"]),
        ("exec auto", ["command-runner"]),
        ('tools nodes; accept control-plane "r"', ["command-runner"]),
        ('tools write; files anywhere; accept host-files "r"', ["command-runner"]),
        ("exec full; sandbox all", []),
        ("exec ask", []),
    ],
)
def test_an_unlisted_shell_is_a_runner_too(body, found):
    assert (errors(body), errors(body, "forbid command-runner")) == ([], found)


@pytest.mark.parametrize("risk", ["weak-logging", "shared-context", "shared-workspace"])
@pytest.mark.parametrize(
    ("body", "takes_the_gateway"),
    [
        ('on node n; tools automations; accept control-plane "r"', True),
        ('on node n; tools write; files anywhere; accept host-files "r"', True),
        ('allow /tmp/x.sh; tools write; accept writable-program "r"', True),
        ('on node n; exec full; accept full-exec "r"', False),
    ],
)
def test_whoever_takes_the_gateway_reaches_its_files(body, takes_the_gateway, risk):
    rest = beside("") + 'node n {}\nchannel telegram { dm allowlist "1", "2" }\n'
    assert errors(body, rest) == []
    assert errors(body, f"{rest}forbid {risk}") == [risk] * takes_the_gateway


@pytest.mark.parametrize("risk", ["weak-logging", "shared-context", "shared-workspace"])
def test_a_forbid_about_files_needs_known_uses(risk):
    body = "allow /usr/bin/journalctl --vacuum-time=1s"
    assert (errors(body), errors(body, f"forbid {risk}")) == ([], ["open-arguments"])


def test_a_line_with_a_graver_risk_still_gets_its_own_error():
    body = f'allow /usr/bin/cp /srv/a <path {WORKSPACE_B}>; accept writable-program "r"'
    rest = f"{beside('')}forbid shared-workspace"
    assert errors(f'{body}; accept host-files "r"', rest) == ["shared-workspace"]
