import pytest

from clawc.model.keys.settings import raised_risk
from tests.openclaw.read.documents import deployment, main, openings

OWN = "agents.entries.main.tools"
MINIMAL = {"tools.profile": "minimal", "tools.deny": ["gateway", "heartbeat_respond"]}


@pytest.mark.parametrize(
    ("config", "tools"),
    [
        ({}, set()),
        ({"tools.alsoAllow": ["write"]}, {"write", "apply_patch"}),
        ({"tools.alsoAllow": ["write"], f"{OWN}.alsoAllow": ["READ"]}, {"read"}),
        ({f"{OWN}.alsoAllow": ["group:memory", "gateway"]}, {"memory_search", "memory_get"}),
        ({f"{OWN}.alsoAllow": ["web_*"], f"{OWN}.deny": ["*fetch"]}, {"web_search"}),
        ({f"{OWN}.alsoAllow": ["cron", "canvas"]}, {"automations", "canvas", "show_widget"}),
        ({f"{OWN}.alsoAllow": ["xai"]}, {"x_search", "code_execution"}),
        ({f"{OWN}.profile": "full", f"{OWN}.allow": ["read", "session_status"]}, {"read"}),
        ({"tools.byProvider.a": {"profile": "full", "alsoAllow": ["write"]}}, set()),
        ({"tools.toolsBySender": {"*": {"alsoAllow": ["write"]}}}, set()),
    ],
)
def test_a_tool_must_pass_every_filter(config, tools):
    assert main({**MINIMAL, **config}).tools.builtin == {"session_status", *tools}


def test_an_empty_allow_list_means_everything():
    assert main({"tools.allow": []}).tools == main().tools


def test_minimal_offers_more_than_it_says():
    config = {"tools.profile": "minimal"}
    assert main(config).tools.builtin == {"session_status", "heartbeat_respond"}
    assert "gateway-update" in {one.name for one in deployment(config).openings}
    assert main(config, line="2026.7").tools.builtin == {"session_status", "heartbeat_respond"}


def test_an_older_spelling_reads_as_the_newest():
    assert main({"tools.allow": ["image"]}, line="2026.7").tools.builtin == {"view_image"}


@pytest.mark.parametrize(
    ("config", "external", "excluded"),
    [
        ({}, {"*"}, set()),
        ({"tools.deny": ["gh__*", "lobster"]}, {"*"}, {"gh__*", "plugin:lobster"}),
        ({"tools.deny": ["group:plugins"]}, set(), set()),
        ({"tools.profile": "coding"}, {"plugin:bundle-mcp"}, set()),
        ({"tools.profile": "coding", "tools.allow": ["gh__*", "lobster"]}, {"gh__*"}, set()),
        ({"tools.allow": ["gh__*"], f"{OWN}.allow": ["gh__get", "x__y"]}, {"gh__get"}, set()),
        ({"tools.allow": ["gh__*"], "tools.deny": ["gh__rm", "x__y"]}, {"gh__*"}, {"gh__rm"}),
        # One may be the plugin and the other its tool.
        ({"tools.allow": ["lobster"], f"{OWN}.allow": ["boil"]}, {"plugin:boil"}, set()),
    ],
)
def test_plugin_and_mcp_tools(config, external, excluded):
    tools = main(config).tools
    assert (tools.external, tools.excluded) == (external, excluded)


@pytest.mark.parametrize(
    ("mode", "gate", "searches", "browses"),
    [
        ("all", {}, False, False),
        ("all", {"alsoAllow": ["group:web", "browser"]}, True, True),
        ("all", {"allow": []}, True, False),
        ("all", {"allow": [], "deny": []}, True, True),
        ("non-main", {}, True, True),
    ],
)
def test_the_sandbox_has_a_gate_of_its_own(mode, gate, searches, browses):
    posture = main({"agents.defaults.sandbox.mode": mode, "tools.sandbox.tools": gate})
    assert ("web_search" in posture.tools.builtin, posture.browser.enabled) == (searches, browses)


@pytest.mark.parametrize(
    ("value", "is_risky"),
    [
        (True, True),
        ("auto", True),
        ({"executor": "node"}, True),  # for an agent that inherits `enabled`
        (False, False),
        ({"enabled": True, "executor": "quickjs"}, False),
    ],
)
def test_code_mode_is_a_risk_unless_it_is_off_or_in_quickjs(value, is_risky):
    path = ("tools", "codeMode")
    found = deployment({"tools.codeMode": value}).settings[path]
    assert bool(raised_risk(path, found.value, "2026.9")) == is_risky


def test_codex_keeps_its_shell_until_a_list_restricts_it():
    config = {"agents.defaults.model": "openai/gpt", "tools.profile": "minimal"}
    assert "codex-shell" in openings({**config, "tools.deny": ["gateway"]})
    assert "codex-shell" not in openings({**config, "tools.deny": ["none*"]})
