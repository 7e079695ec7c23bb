"""Every capability but commands, tools and channels."""

import pytest

from clawc.model.agent.browser import BrowserProfile
from clawc.model.agent.heartbeat import Hours, Target, TargetKind
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.openclaw.read.release_line import line_of
from tests.openclaw.read.documents import deployment, main, openings, tree

TWO = {"agents.entries.main": {}, "agents.entries.ops": {}}
SANDBOXED = {"agents.defaults.sandbox.mode": "all"}


def names(*listed):
    return Names(frozenset(listed))


@pytest.mark.parametrize(
    ("config", "line"),
    [
        ({}, "2026.9"),
        ({"agents.list": []}, "2026.7"),
        ({"gateway.nodes.denyCommands": []}, "2026.7"),
        ({"meta.lastTouchedVersion": "2026.3.8"}, "2026.7"),
        ({"meta.lastTouchedVersion": "2026.12.1"}, "2026.9"),
        ({"meta.lastTouchedVersion": "2026.3.8", "agents.entries": {}}, "2026.9"),
    ],
)
def test_the_line_is_told_from_the_shape(config, line):
    assert line_of(tree(config)).name == line


@pytest.mark.parametrize(("line", "target"), [("2026.9", "owner"), ("2026.7", "none")])
def test_nothing_configured_is_wide_open(line, target):
    posture = main(line=line)
    assert (posture.skills, posture.files) == (EVERY_NAME, "anywhere")
    assert (posture.heartbeat.every_ms, posture.heartbeat.target.kind) == (1_800_000, target)
    assert posture.browser.evaluate
    assert {profile.name for profile in posture.browser.profiles} == {"user", "chrome"}
    assert deployment(line=line).talk == (EVERY_NAME if line == "2026.9" else NO_NAMES)


def test_an_agents_skills_replace_the_defaults():
    found = deployment({**TWO, "agents.defaults.skills": ["a"], "agents.entries.ops.skills": ["b"]})
    assert [one.skills for one in found.agents.values()] == [names("a"), names("b")]


@pytest.mark.parametrize(
    ("config", "beating"),
    [
        ({"agents.entries.ops": {"default": True}}, {"ops"}),
        ({"agents.defaults.heartbeat": {}}, {"main", "ops"}),
        ({"agents.defaults.heartbeat": {}, "agents.entries.ops": {"heartbeat": {}}}, {"ops"}),
        ({"agents.defaults.heartbeat.agentId": "ops"}, {"ops"}),
        ({"agents.defaults.heartbeat": {}, "cron.enabled": False}, set()),
        ({"agents.defaults.heartbeat.activeHours": {"start": "08:00", "end": "08:00"}}, set()),
    ],
)
def test_who_beats(config, beating):
    agents = deployment({**TWO, **config}).agents
    assert {agent for agent, one in agents.items() if one.heartbeat.enabled} == beating


def test_a_heartbeat_is_inherited_key_by_key():
    inherited = {"every": "1h30m", "activeHours": {"start": "22:00", "end": "24:00"}, "to": "7"}
    beat = main(
        {
            "agents.defaults": {"heartbeat": inherited, "userTimezone": "Asia/Tokyo"},
            "agents.entries.main.heartbeat.target": "telegram",
        }
    ).heartbeat
    assert (beat.every_ms, beat.hours) == (5_400_000, Hours(1320, 1440, "Asia/Tokyo"))
    assert beat.target == Target(TargetKind.RECIPIENT, "telegram", "7")


def test_bad_hours_mean_all_day():
    hours = {"start": "8am", "end": "10:00"}
    assert main({"agents.defaults.heartbeat.activeHours": hours}).heartbeat.hours is None


def test_built_in_browser_profiles_close_only_when_redefined():
    profiles = {"user": {"cdpPort": 1}, "chrome": {"driver": "extension"}, "work": {"cdpPort": 2}}
    found = main({"browser": {"profiles": profiles, "cdpUrl": "http://h:1"}}).browser.profiles
    own = BrowserProfile("openclaw", "http://h:1")
    assert found == {BrowserProfile("chrome"), BrowserProfile("work"), own}


def test_an_elevated_sender_must_pass_both_gates():
    config = {
        "tools.elevated.allowFrom": {"slack": ["*"], "irc": [1, "2"]},
        "agents.entries.main.tools.elevated.allowFrom": {"slack": ["U1"], "irc": ["2", "3"]},
    }
    assert main(config).elevated.senders == {("slack", "U1"), ("irc", "2")}
    assert openings(config) == {"elevated-by-default"}
    assert not main({**config, "tools.elevated.enabled": False}).elevated


@pytest.mark.parametrize(
    ("subagents", "delegates"),
    [
        ({}, names("self")),
        ({"allowAgents": ["Ops", "gone"]}, names("self", "ops")),
        ({"allowAgents": ["ops"], "requireAgentId": True}, names("ops")),
        ({"allowAgents": ["main"], "requireAgentId": True}, names("self")),
        ({"allowAgents": ["*"]}, EVERY_NAME),
    ],
)
def test_delegates(subagents, delegates):
    assert main({**TWO, "agents.entries.main": {"subagents": subagents}}).delegates == delegates


def test_the_circle_takes_globs_and_needs_visibility():
    config = {**TWO, "tools.agentToAgent.allow": ["o*", "main", "gone"]}
    assert deployment(config).talk == names("main", "ops")
    assert deployment({**config, "tools.sessions.visibility": "tree"}).talk == NO_NAMES


def test_an_install_policy_counts_only_for_both_targets():
    policy = {"enabled": True, "exec": {"command": "/vet"}}
    assert deployment({"security.installPolicy": policy}).install_policy == "/vet"
    assert not deployment(
        {"security.installPolicy": policy | {"targets": ["skill"]}}
    ).install_policy


@pytest.mark.parametrize(
    ("config", "exposed"),
    [
        ({"hooks.enabled": True}, {("main", "webhook"), ("ops", "webhook")}),
        ({"hooks": {"enabled": True, "allowedAgentIds": ["ops"]}}, {("ops", "webhook")}),
        (
            {"hooks.enabled": True, "tools": {"allow": ["read"], "fs": {"workspaceOnly": True}}},
            set(),
        ),
        (
            {"hooks.enabled": True, "tools.allow": ["read"]},
            {("main", "webhook"), ("ops", "webhook")},
        ),
        ({"agents.entries.ops": {"runtime": {"type": "acp"}}}, {("ops", "other-runtime")}),
        ({"agents.entries.ops": {"model": "claude-cli/opus"}}, {("ops", "other-runtime")}),
        ({"bindings": [{"type": "acp", "agentId": "ops"}]}, {("ops", "other-runtime")}),
        (
            {
                "models.providers.a.agentRuntime.id": "claude-cli",
                "agents.entries.ops": {"model": {"primary": "b/m", "fallbacks": ["a/m"]}},
            },
            {("ops", "other-runtime")},
        ),
    ],
)
def test_exposures(config, exposed):
    assert {(one.agent, one.risk) for one in deployment({**TWO, **config}).exposures} == exposed


LOGIN = {"auth.profiles.x": {"provider": "Claude-CLI", "mode": "oauth"}}
PINNED = {"models.providers.anthropic.agentRuntime.id": "openclaw"}


def pinned(runtime):
    return {"agents.defaults.models": {"anthropic/m": {"agentRuntime": {"id": runtime}}}}


@pytest.mark.parametrize(
    ("model", "config", "is_exposed"),
    [
        ("anthropic/m", LOGIN, True),
        ("opus", LOGIN, True),
        ("other/m", LOGIN, False),
        ("anthropic/m", {"auth.profiles.x": {"provider": "anthropic", "mode": "oauth"}}, False),
        ("anthropic/m", {"auth.profiles.x": {"provider": "${WHO}", "mode": "oauth"}}, True),
        ("anthropic/m", {"auth.order.anthropic": ["anthropic:claude-cli"]}, True),
        ("anthropic/m", {"auth.order.anthropic": ["anthropic:default"]}, False),
        ("anthropic/m", LOGIN | PINNED, False),
        ("anthropic/m", LOGIN | pinned("openclaw"), False),
        ("anthropic/m", LOGIN | PINNED | pinned("auto"), True),
        ("anthropic/m", LOGIN | {"models.providers.anthropic.agentRuntime.id": "auto"}, True),
    ],
)
def test_a_claude_cli_login_picks_that_runtime_unless_another_is_pinned(model, config, is_exposed):
    found = deployment({**TWO, "agents.entries.ops": {"model": model}, **config})
    assert ("ops" in found.on_other_runtimes) == is_exposed


def test_agents_with_equal_settings_share_one_posture():
    entries = {
        f"a{n}": {"workspace": f"/w/{n}", "subagents": {"allowAgents": [f"a{n}"]}} for n in range(9)
    }
    assert len(set(map(id, deployment({"agents.entries": entries}).agents.values()))) == 1
