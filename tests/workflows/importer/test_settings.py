"""Settings that a policy cannot say as they are, and those that the reader reads loosely."""

import pytest

from clawc.model.agent.browser import Browser, BrowserProfile
from tests.workflows.importer.importing import agents, imported


def beating(**heartbeat):
    return {"agents": {"defaults": {"heartbeat": heartbeat}}}


def test_an_agent_that_a_policy_cannot_name_takes_its_channel_along():
    config = agents(main={}, self={}) | {
        "channels": {"telegram": {}},
        "bindings": [{"agentId": "self", "match": {"channel": "telegram"}}],
    }
    result = imported(config)
    assert list(result.deployment.agents) == ["main"]
    assert result.channel("telegram")["dm"] == "off"
    assert "left out the agent `self`" in result.said


def test_the_only_agent_cannot_be_named():
    result = imported(agents(default={}), diff="mixed")
    assert "agent main: locked" in result.lines
    assert "no agent could be imported" in result.said


def test_less_than_the_floor_is_no_widening():
    config = {"tools": {"allow": ["read"]}, "agents": {"defaults": {"sandbox": {"mode": "all"}}}}
    assert imported(config).main.tools.builtin == {"read"}


def test_denials_are_dropped_or_take_the_wider_grant_along():
    config = {"tools": {"deny": ["notes__erase"]}, "mcp": {"servers": {"notes": {}}}}
    assert imported(config).main.tools.excluded == {"notes__erase"}
    result = imported({"tools": {"deny": ["*:delete"]}})
    assert not result.main.tools.external
    assert "cannot exclude `*:delete`" in result.said


def test_lists_that_may_not_overlap_grant_nothing():
    config = agents(main={"tools": {"allow": ["b"]}}) | {"tools": {"allow": ["a"]}}
    assert not imported(config).main.tools.external


def test_hours_in_an_unknown_zone_do_not_become_all_day():
    hours = {"start": "08:00", "end": "18:00", "timezone": "Europe/Berln"}
    result = imported(beating(activeHours=hours))
    assert not result.main.heartbeat.enabled
    assert "08:00-18:00" in result.said


def test_the_browser_profiles_that_the_owner_made_are_kept():
    profiles = {"work": {"cdpUrl": "http://127.0.0.1:9222"}, "home": {"cdpPort": 18801}}
    assert imported({"browser": {"profiles": profiles}}).main.browser.profiles == {
        BrowserProfile("work", "http://127.0.0.1:9222"),
        BrowserProfile("home"),
    }


def test_a_partly_sandboxed_agent_with_a_browser_there_shares_the_isolated_one():
    boxed = {
        "sandbox": {"mode": "non-main", "browser": {"enabled": True}},
        "tools": {"sandbox": {"tools": {"allow": ["browser"]}}},
    }
    result = imported(agents(main={}, boxed=boxed) | {"browser": {"profiles": {"work": {}}}})
    browsers = {posture.browser for posture in result.deployment.agents.values()}
    assert browsers == {Browser(True, evaluate=True)}


def test_elevated_access_stays_on_every_channel_that_a_policy_can_name():
    senders = {
        "discord": ["*"],
        "slack": ["U1"],
        "telegram": [1, 2],
        "webchat": ["me"],
        "pigeon": ["p"],
    }
    result = imported({"tools": {"elevated": {"allowFrom": senders}}})
    assert (
        'elevated from discord * from slack "U1" from telegram "1", "2" from webchat "me"'
        in result.lines
    )
    assert "left out the elevated sender `p`" in result.said


@pytest.mark.parametrize(
    ("config", "grants"),
    [
        ({"tools": {"exec": {"mode": "${MODE}"}}}, lambda main: main.has_exec),
        ({"tools": {"exec": "deny"}}, lambda main: main.has_exec),
        ({"tools": {"profile": "tiny"}}, lambda main: main.uses("read")),
        ({"tools": {"deny": ["${TOOL}"]}}, lambda main: main.uses("read")),
        ({"tools": {"fs": {"workspaceOnly": "yes"}}}, lambda main: main.files == "anywhere"),
        (agents(main={"sandbox": "all"}), lambda main: main.sandbox.mode != "all"),
        (agents(main={"skills": {}}), lambda main: main.skills),
        (beating(every="often"), lambda main: main.heartbeat.enabled),
    ],
)
def test_what_is_not_understood_is_not_granted(config, grants):
    result = imported(config, diff="unknown")
    assert grants(imported({}).main)
    assert not grants(result.main)
    assert "`diff` from this source says `unknown`" in result.said


def test_an_invented_key_is_a_note_and_the_real_level_stands():
    result = imported({"tools": {"exec": {"securty": "deny"}}, "sandboxing": True})
    assert result.main.execution.mode == "full"
    assert "did you mean `security`?" in result.said
    assert "`sandboxing` is not a key" in result.said


@pytest.mark.parametrize(
    ("settings", "program", "diff"),
    [
        ({"exec": {"command": "/bin/vet"}, "targets": ["skill"]}, "/bin/vet", "tighter"),
        ({"exec": {"command": "vet"}}, "/usr/bin/false", "mixed"),
        ({}, "/usr/bin/false", "tighter"),
    ],
)
def test_no_install_goes_unjudged(settings, program, diff):
    result = imported({"security": {"installPolicy": {"enabled": True, **settings}}}, diff=diff)
    assert result.deployment.install_policy == program
