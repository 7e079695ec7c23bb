from pathlib import Path

import pytest

from clawc.model.agent.browser import Browser, BrowserProfile
from clawc.model.agent.execution import ExecMode, Host, HostKind
from clawc.model.agent.heartbeat import Heartbeat, Hours, Target, TargetKind
from clawc.model.agent.posture import Posture
from clawc.model.gateway.channel import DirectMessages
from clawc.model.names import EVERY_NAME, Names
from clawc.model.wording import name_text
from clawc.proof.compare.postures import compare
from clawc.proof.pipeline import check_text
from tests.policies import resolved

SAMPLE = (Path(__file__).parents[2] / "sample.clawpolicy").read_text()


def agent(body, level=""):
    return f"level l {{ {level} }}\nagent a extends l {{ {body} }}\n"


def posture(body, level="", target=None):
    return resolved(agent(body, level), target).agents["a"].posture


def codes(text, target=None):
    return [found.code for found in check_text(text, target).diagnostics]


def test_a_tool_that_a_setting_brings_along_can_be_dropped_and_given_back():
    agents = resolved(
        "level l { exec ask; drop tools process }\n"
        "agent a: l { default }\nagent b extends l { tools process }"
    ).deployment.agents
    assert [agents[one].uses("process") for one in "ab"] == [False, True]
    (change,) = compare(agents["a"], agents["b"])
    assert (change.direction, change.after) == ("looser", "tools process")


def test_what_is_not_granted_is_off():
    assert posture("") == Posture()


def test_the_sample():
    deployment = resolved(SAMPLE).deployment
    assert deployment.default_agent == "ops"
    assert deployment.agents["ops"].heartbeat == Heartbeat(
        1_800_000,
        Hours(480, 1320, "Europe/Helsinki"),
        Target(TargetKind.RECIPIENT, "telegram", "123456789"),
        checklist="Alert if a disk is over 90% full.",
    )
    assert deployment.agents["builder"].execution.host == Host(HostKind.NODE, "build-mac")
    assert not deployment.agents["builder"].heartbeat.enabled
    assert deployment.channels["telegram", None].dm_senders == {"123456789", "${SECOND_OWNER}"}


def test_lists_add_and_drop():
    found = posture("skills c; drop skills a; tools group:fs; drop tools write", "skills a, b")
    assert found.skills == Names(frozenset("bc"))
    assert {"read", "edit"} <= found.tools.builtin
    assert "write" not in found.tools.builtin


def test_a_heartbeat_replaces_the_whole_inherited_one():
    found = posture("heartbeat every 1h30m", "heartbeat every 5m { target last }")
    assert found.heartbeat == Heartbeat(5_400_000)


def test_any_and_groups_leave_out_what_settings_bring():
    tools = posture("tools any, group:runtime; drop tools web_fetch, github__*").tools
    assert not {"exec", "process", "browser", "sessions_spawn", "web_fetch"} & tools.builtin
    assert (tools.external, tools.excluded) == ({"*"}, {"github__*"})


def test_a_tool_has_one_name_across_release_lines():
    assert posture("tools cron", target="2026.7").tools == posture("tools Automations").tools


def test_moot_rules_are_left_out_but_still_inherited():
    level = "exec deny; allow /usr/bin/df"
    assert posture("", level).execution.rules == ()
    assert len(posture("exec ask", level).execution.rules) == 1
    assert codes(agent("", level)) == ["moot-rule"]
    assert codes(agent("exec deny", "exec ask; allow /usr/bin/df")) == []


def test_rules_matter_to_an_unanswered_prompt():
    assert posture("exec always-ask; fallback allowlist; allow /usr/bin/df").execution.rules


def test_the_host_follows_the_sandbox():
    assert posture("sandbox all; exec full").execution.host.kind is HostKind.SANDBOX
    assert posture("sandbox off", "sandbox all").execution.host.kind is HostKind.GATEWAY


def test_browser_profiles():
    assert posture('browser profile "openclaw"').browser == Browser(enabled=True)
    profile = BrowserProfile("work", "http://127.0.0.1:9222")
    found = posture('browser profile "work" cdp "http://127.0.0.1:9222" evaluate').browser
    assert found == Browser(True, frozenset({profile}), True)


def test_a_quoted_any_is_a_name():
    assert posture('skills "any"').skills == Names(frozenset({"any"}))
    assert posture('exec "ask"; skills any').execution.mode is ExecMode.ASK


def test_a_name_that_reads_as_no_entries_is_written_in_quotes():
    assert posture(f"skills {name_text('none')}").skills == Names(frozenset({"none"}))


def test_an_account_inherits_from_its_channel():
    text = 'channel slack account "x" { groups off }\nchannel slack { dm pairing; groups open }'
    channels = resolved(agent("") + text).deployment.channels
    assert channels["slack", None].groups.rooms == EVERY_NAME
    account = channels["slack", "x"]
    assert (account.dm, account.groups.rooms, account.agent) == (
        DirectMessages.PAIRING,
        Names(),
        "a",
    )


def test_any_room_needs_its_senders():
    channel = resolved('channel signal { groups allowlist "*" from "+1" }').deployment.channels
    assert channel["signal", None].groups.everyone == Names(frozenset({"+1"}))
    assert codes('channel signal { groups allowlist "*" }') == ["wildcard-id"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("exec ask; exec ask", "set-twice"),
        ("drop tools read", "nothing-to-drop"),
        ("drop skills x", "nothing-to-drop"),
        ("drop allow /usr/bin/df", "nothing-to-drop"),
        ("tools read; drop tools read; tools group:fs", "drop-undone"),
        ("tools s__*; drop tools s__x; tools s__*", "drop-undone"),
        ("skills any; drop skills x", "cannot-except"),
        ("tools any; drop tools s__*; tools s__x", "cannot-except"),
        ("tools browser", "tool-from-setting"),
        ("tools bash", "tool-from-setting"),
        ('tools plugin "browser"', "bad-value"),
        ('tools plugin "a__b"', "bad-value"),
        ("tools *", "unknown-tool"),
        ("sandbox non-main; exec full", "host-needed"),
        ("on node nowhere", "unknown-node"),
        ("delegate nobody", "unknown-agent"),
        ('elevated from telegram "*"', "wildcard-id"),
        ("elevated from telegram ${lower}", "bad-value"),
        ("skills ${NAME}", "bad-value"),
        ("heartbeat every 0m", "bad-duration"),
        ('heartbeat every 1h { hours 08:00-08:00 "UTC" }', "bad-hours"),
        ('heartbeat every 1h { hours 08:00-25:00 "UTC" }', "bad-hours"),
        ("heartbeat off { target last }", "extra-value"),
        ('exec ask; allow /usr/bin/df matching "("', "bad-regex"),
        ("exec ask; allow /usr/bin/df -h...", "bad-pattern"),
        ("exec ask; allow /a (a|b|<word>)... a" + " (a|b)" * 20, "bad-pattern"),
        ("exec ask; allow /usr/bin/df items[0]", "bad-pattern"),
        ("exec ask; allow /usr/bin/df <path /var/../etc>", "bad-pattern"),
        ('exec ask; allow " * " ...', "bad-pattern"),
        (r'exec ask; allow /usr/bin/df "a\u0000b"', "bad-string"),
        (r'skills "\ud800"', "bad-string"),
        ('accept nothing "x"', "unknown-risk"),
    ],
)
def test_refused(body, code):
    assert codes(agent(body)) == [code]


@pytest.mark.parametrize("program", ["vet", "/bin/vet ", ""])
def test_an_install_policy_is_an_absolute_path(program):
    assert codes(f'install-policy "{program}"') == ["bad-value"]


def test_tool_names_are_checked_by_release_line():
    assert codes(agent("tools theme")) == []
    assert codes(agent("tools theme"), "2026.7") == ["unknown-tool"]


@pytest.mark.parametrize("name", ["default", "self", '"a b"', '"-a"', "a" * 65])
def test_agent_ids_that_openclaw_would_misread(name):
    assert "bad-name" in codes(f"level l {{}}\nagent {name}: l")


@pytest.mark.parametrize("nodes", ['node "../x" {}', 'node "-x" {}', "node Mac {}\nnode mac {}"])
def test_node_names_stay_safe_as_file_names(nodes):
    assert codes(nodes) == ["bad-name"]


def test_one_run_reports_syntax_names_and_risks_together():
    text = "level l {}\nagent a: l { exec: ask; tools raed }\nagent b extends l { exec full }"
    assert codes(text) == ["syntax", "unknown-tool", "full-exec"]


def test_a_broken_declaration_causes_no_further_errors():
    assert codes("levl l { exec ask }\nagent a: l\nassert a uses exec") == ["unknown-keyword"]


@pytest.mark.parametrize("wider", ["exec full", "exec ask; allow /usr/bin/df ..."])
def test_a_set_cannot_be_excepted_from_a_wider_grant(wider):
    text = f"""
        commands disk {{ /usr/bin/df -h }}
        level l {{ {wider}; allow @disk }}
        agent a: l {{ drop allow @disk }}
    """
    assert "cannot-except" in {found.code for found in check_text(text).diagnostics}
