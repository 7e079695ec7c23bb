import pytest

from clawc.model.risks.risk import Risk, RiskScope
from clawc.proof.verify.acceptance import check_risks
from clawc.proof.verify.risks import raised_risks
from tests.policies import resolved

BOSS = "agent boss extends none { tools read }"
OPEN = "channel telegram { dm open }"
ELEVATED = 'elevated from telegram "1"'

AGENT_RISKS = [risk for risk in Risk if not risk.gateway_wide]
KEPT_CONFIG_RISKS = {risk for risk in Risk if risk.scope is RiskScope.KEPT_CONFIG}

# The risks, the body of agent `a` that raises them, and the rest of the policy.
RAISED = [
    ("full-exec", "exec full", ""),
    ("full-exec", "exec full; sandbox all; on gateway", ""),
    ("full-exec elevated", f"exec full; sandbox all; {ELEVATED}", ""),
    ("unattended-exec", "exec auto; heartbeat every 1h", ""),
    ("full-exec unattended-exec", "exec full; heartbeat every 1h", ""),
    ("unattended-browser", "browser isolated; heartbeat every 1h", ""),
    ("open-fallback", "exec always-ask; fallback allowlist", ""),
    ("command-runner", "exec allowlist; allow /usr/bin/bash ...", ""),
    ("command-runner", "exec ask; tools edit; allow /usr/bin/git status", ""),
    ("writable-program", "exec allowlist; tools write; allow /tmp/report", ""),
    ("host-files", "files anywhere; tools apply_patch", ""),
    ("host-files", "files anywhere; tools read", ""),
    ("host-files", "exec allowlist; allow /usr/bin/cp ...", ""),
    ("open-arguments", "exec allowlist; allow /opt/tool ...", ""),
    ("command-runner", "exec allowlist; allow /usr/bin/git --no-pager log ...", ""),
    ("command-runner", "exec ask; allow /usr/bin/make test; allow /usr/bin/tee rules.txt", ""),
    ("writable-program", "exec ask; allow /opt/bin/x; allow /usr/bin/tee <path /opt/bin>", ""),
    ("open-arguments", "exec ask; allow /opt/tool <text>", ""),
    ("open-arguments", "exec ask; allow /opt/tool /home/<relpath>", ""),
    ("open-arguments", "exec ask; allow /opt/tool --file=<any>", ""),
    ("open-arguments", "exec ask; allow /opt/tool --since <text> /srv/<text>", ""),
    ("open-arguments", 'exec ask; allow /opt/tool matching "^/[a-z./]+$"', ""),
    ("host-files", "exec ask; allow /usr/bin/printenv", ""),
    ("host-files", "exec ask; allow /usr/bin/printenv <word>", ""),
    ("host-files", "exec ask; allow /usr/bin/ps e", ""),
    ("host-files", "exec ask; allow /usr/bin/ps -A --cols 999 e", ""),
    ("host-files", "exec ask; allow /usr/bin/ps -p <int> eww", ""),
    ("host-files", "exec ask; allow /usr/bin/ps <word>", ""),
    ("host-files", "exec ask; allow /usr/bin/jq -n <word>", ""),
    ("host-files", "exec ask; allow /usr/bin/cat <path /proc/self/task>", ""),
    ("host-files", 'exec ask; folder "/home/me" ro; allow /usr/bin/cat <relpath>', ""),
    ("writable-program", 'exec ask; tools write; folder "/srv/bin" rw; allow tool', ""),
    ("writable-program", "exec ask; allow /usr/bin/tee <path /srv/bin>; allow tool", ""),
    (
        "writable-program",
        'exec ask; tools write; folder "/srv/x" rw; allow tool',
        'gateway { set tools.exec.pathPrepend = ["/srv/x/y"] }',
    ),
    (
        "writable-program",
        "exec ask; allow /srv/job",
        "agent b extends none { exec ask; allow /usr/bin/tee <path /srv> }",
    ),
    ("open-channel host-files", "files anywhere; tools read", OPEN),
    ("open-channel", "tools mail__*", OPEN),
    ("open-channel", 'tools plugin "diffs"', OPEN),
    ("open-channel", "tools message", OPEN),
    ("open-channel", "tools sessions_history", OPEN),
    ("control-plane", "tools cron", ""),
    ("control-plane", "tools any", ""),
    ("delegation", "delegate boss", BOSS),
    ("delegation", "", f"{BOSS}\nagents-talk a, boss"),
    ("open-approval", "exec ask", 'channel irc { dm allowlist "me"; prompts "me" }'),
    ("open-channel", "exec always-ask", "channel telegram { dm open }"),
    ("open-channel", "tools write", "channel telegram { groups open }"),
    ("open-channel", "browser isolated", 'channel telegram account "x" { dm open }'),
    ("open-channel", "exec ask", "agent b: none\nchannel telegram { dm open; agent b; also a }"),
    ("elevated", ELEVATED, ""),
    ("shared-browser", 'browser profile "work"', ""),
    ("shared-browser", 'browser profile "openclaw" cdp "wss://cdp.example"', ""),
    ("any-skill", "skills any", ""),
]
NOT_RAISED = [
    ("exec ask; allow /opt/tool /srv/<relpath>", ""),
    ("exec ask; allow /opt/tool --since <text> <word>; allow /usr/bin/echo <text>", ""),
    ("exec ask; allow /usr/bin/printenv HOME; allow /usr/bin/ps (aux | -ef | -u <word>)", ""),
    ("exec ask; allow /usr/bin/ps -eo etime; allow /usr/bin/ps aux --sort time", ""),
    ('exec ask; tools write; folder "/srv/x" rw; allow tool', ""),
    ("exec full; sandbox all; heartbeat every 1h", ""),
    ("exec ask; heartbeat every 1h", ""),
    ("exec ask; allow /usr/bin/git status", ""),
    ("exec always-ask; allow /usr/bin/bash ...", ""),
    ("files anywhere; tools web_search", ""),
    ("exec allowlist; allow /usr/bin/df ...", ""),
    ("exec allowlist; allow /usr/bin/cat <path /var/log>", ""),
    ("exec always-ask; allow /opt/tool ...", ""),
    ("tools read, web_search, web_fetch", OPEN),
    ("tools read, write; delegate self, boss", BOSS),
    ("exec ask", 'channel telegram { dm pairing; prompts "1" }'),
    ("tools read", "channel telegram { dm open; groups open }"),
    ("exec ask", 'channel telegram { dm pairing; groups allowlist "-1" }'),
    ("exec ask", "agent b: none\nchannel telegram { dm open; agent b }"),
    ("browser isolated evaluate", ""),
    ('browser profile "openclaw" cdp "http://127.0.0.1:9222"', ""),
]

each_risk = pytest.mark.parametrize(("risks", "body", "rest"), RAISED)


def found(body, rest="", accepts=""):
    accepted = "".join(f'accept {risk} "why"\n' for risk in accepts.split())
    text = f"level none {{}}\nagent a extends none {{\ndefault\n{body}\n{accepted}}}\n{rest}"
    return check_risks(resolved(text))


def codes(diagnostics):
    return {diagnostic.code for diagnostic in diagnostics}


def test_the_table_has_every_risk():
    assert {risk for row in RAISED for risk in row[0].split()} == {*AGENT_RISKS} - KEPT_CONFIG_RISKS


@each_risk
def test_raised(risks, body, rest):
    errors = found(body, rest)
    assert codes(errors) == set(risks.split())
    for error in errors:
        assert error.severity == "error"
        assert error.place.line >= 4
        assert f"accept {error.code}" in error.hint


@each_risk
def test_accepted(risks, body, rest):
    assert found(body, rest, risks) == []


@each_risk
def test_forbidden(risks, body, rest):
    risk = risks.split()[0]
    errors = found(body, f"{rest}\nforbid {risk}", risks)
    # The `forbid` also puts an unknown program in doubt.
    [error] = [one for one in errors if one.code == risk or one.code != "open-arguments"]
    assert (error.code, error.severity) == (risk, "error")
    assert {"it is forbidden here", "so this `accept` has no effect"} <= {
        each.text for each in error.related
    }


@pytest.mark.parametrize(("body", "rest"), NOT_RAISED)
def test_not_raised(body, rest):
    assert found(body, rest) == []


@pytest.mark.parametrize("risk", AGENT_RISKS)
def test_an_accept_that_nothing_needs(risk):
    expected = [] if risk in KEPT_CONFIG_RISKS else [("unneeded-accept", "warning")]
    assert [(each.code, each.severity) for each in found("", accepts=risk)] == expected


@pytest.mark.parametrize("risk", sorted(KEPT_CONFIG_RISKS))
def test_a_forbidden_risk_of_the_kept_config_cannot_be_accepted(risk):
    assert found("", f"forbid {risk}") == []
    assert codes(found("", f"forbid {risk}", risk)) == {risk}


@pytest.mark.parametrize(
    ("pattern", "accepted", "forbidden"),
    [
        ("/usr/bin/cp ...", "host-files", "open-arguments"),
        ("/usr/bin/tar ...", "command-runner", "host-files"),
        ("/usr/bin/git --no-pager log ...", "command-runner", "host-files"),
    ],
)
def test_a_graver_risk_does_not_hide_a_forbidden_one(pattern, accepted, forbidden):
    body = f"exec ask; allow {pattern}"
    assert found(body, "", accepted) == []
    assert codes(found(body, f"forbid {forbidden}", accepted)) == {forbidden}


def test_an_unanchored_regex_is_a_risk_with_a_word_on_anchoring():
    [error] = found('exec ask; allow /usr/bin/curl matching "https://status[.]example[.]com/"')
    assert error.code == "host-files"
    assert error.hint.startswith("anchor the regex")


def test_a_levels_accept_is_inherited_and_needs_no_agent():
    level = 'level x { skills any; accept any-skill "r"; accept open-channel "r" }\n'
    assert check_risks(resolved(level)) == []
    [warning] = check_risks(resolved(level + "level y extends x {}\nagent a: y"))
    assert "open-channel" in warning.message


def test_one_agents_accept_does_not_cover_another():
    policy = 'level x { skills any }\nagent a: x { accept any-skill "r" }\nagent b: x'
    [error] = check_risks(resolved(policy))
    assert error.message.startswith("agent `b` raises")


def test_every_agent_that_can_ask_is_exposed_by_an_open_prompt_route():
    rest = 'agent b extends none { exec ask }\nchannel irc { dm pairing; prompts "me" }'
    [error] = found("", rest, "open-approval")
    assert error.message.startswith("agent `b` raises the risk `open-approval`")


def test_a_risk_in_a_level_is_one_diagnostic_however_many_agents_have_it():
    agents = "".join(f"\nagent a{n} extends x {{ skills s{n % 7} }}" for n in range(300))
    [error] = check_risks(resolved("level x { tools any }" + agents))
    assert "`a0`, `a1`, `a2` and 297 more" in error.message
    assert error.place.line == 1


def test_a_risk_from_the_standard_library_is_marked_in_the_users_file():
    errors = check_risks(resolved("import std.levels\nagent a: unrestricted"))
    assert {"full-exec", "control-plane", "host-files"} <= codes(errors)
    assert {(error.place.file, error.place.line) for error in errors} == {("policy.clawpolicy", 2)}


def test_risks_are_listed_with_their_grounds_even_when_accepted():
    policy = resolved('level x { tools nodes, terminal; accept control-plane "r" }\nagent a: x')
    [(risk, grounds)] = raised_risks(policy.deployment)["a"].items()
    assert (risk, [ground.item for ground in grounds]) == ("control-plane", ["nodes", "terminal"])
