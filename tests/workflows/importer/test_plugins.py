"""An import names the plugins and MCP servers that an agent has."""

import pytest

from clawc.workflows.importer.installation import import_installation
from tests.workflows.drift.states import write_json
from tests.workflows.importer.importing import imported

BUNDLED = {"plugin:file-transfer", "plugin:memory-core", "plugin:ollama", "plugin:talk-voice"}


def external(config):
    return imported(config).main.tools.external


def test_what_is_configured_and_on_is_named():
    config = {
        "mcp": {"servers": {"Notes": {}, "old": {"enabled": False}}},
        "plugins": {
            "deny": ["ollama"],
            "entries": {"feishu": {}, "news": {"enabled": False}, "anthropic": {"enabled": True}},
        },
        "tools": {"alsoAllow": ["lobster"]},
    }
    named = {"notes__*", "plugin:feishu", "plugin:lobster"}
    assert external(config) == named | BUNDLED - {"plugin:ollama"}


def test_a_profile_brings_servers_but_no_plugin():
    config = {"tools": {"profile": "coding", "alsoAllow": ["lobster", "a*b"]}}
    assert external(config | {"mcp": {"servers": {"Notes": {}}}}) == {"plugin:lobster", "notes__*"}


def test_a_server_goes_by_the_prefix_of_its_tools():
    servers = {name: {} for name in ("my.notes", "my notes", "1st", "x" * 40)}
    prefixes = {"my-notes", "my-notes-2", "mcp-1st", "x" * 30}
    assert external({"mcp": {"servers": servers}}) - BUNDLED == {f"{one}__*" for one in prefixes}


@pytest.mark.parametrize(
    "config",
    [
        {"tools": {"alsoAllow": ["group:plugins"]}},
        {"tools": {"deny": ["file_write"]}},
        {"tools": {"profile": "full"}, "plugins": {"load": {"paths": ["/opt/plugins"]}}},
    ],
)
def test_every_plugin_stays_where_names_would_change_what_it_has(config):
    assert external(config) == {"*"}


PLUGINS = {"entries": {"weather": {}, "workboard": {"enabled": True}}}
OPTIONAL = {"plugin:weather", "plugin:workboard"}


@pytest.mark.parametrize(
    ("tools", "given"),
    [
        ({}, set()),
        ({"alsoAllow": ["workboard"]}, {"plugin:workboard"}),
        ({"profile": "full"}, OPTIONAL),
    ],
)
def test_a_plugin_that_may_have_optional_tools_is_named_only_if_they_were_on(tools, given):
    result = imported({"plugins": PLUGINS, "tools": tools})
    assert result.main.tools.external == BUNDLED | given
    assert ("tools of the plugins `weather`" in result.said) == ("plugin:weather" not in given)


def test_every_plugin_does_not_bring_optional_tools():
    config = {"plugins": PLUGINS, "tools": {"deny": ["file_write"]}}
    assert imported(config).main.tools.excluded == {"plugin:file_write", *OPTIONAL}
    assert external(config | {"plugins": {"load": {"paths": ["/opt/plugins"]}}}) == set()


def test_a_manifest_tells_the_usual_tools_from_the_optional(tmp_path):
    mail = {
        "id": "mail",
        "contracts": {"tools": ["mail_read", "mail_send"]},
        "toolMetadata": {"mail_send": {"optional": True}},
    }
    write_json(tmp_path / "npm/projects/p/node_modules/@x/mail/openclaw.plugin.json", mail)
    write_json(tmp_path / "own/news/openclaw.plugin.json", {"id": "news"})
    plugins = {"load": {"paths": [str(tmp_path / "own")]}}
    write_json(tmp_path / "openclaw.json", {"plugins": plugins})
    policy = import_installation(state_dir=tmp_path, target="2026.9").policy
    named = policy.deployment.agents["main"].tools.external - BUNDLED
    assert named == {"plugin:mail_read", "plugin:news"}


def test_a_damaged_manifest_counts_as_none(tmp_path):
    write_json(tmp_path / "openclaw.json", {"plugins": {"entries": {"news": {}}}})
    (tmp_path / "extensions/news").mkdir(parents=True)
    (tmp_path / "extensions/news/openclaw.plugin.json").write_text("{")
    adoption = import_installation(state_dir=tmp_path, target="2026.9")
    assert "tools of the plugins `news`" in adoption.text


def test_a_grant_by_a_free_glob_is_left_out_and_named():
    result = imported({"tools": {"allow": ["read", "*_read"]}})
    assert not result.main.tools.external
    assert "`*_read`" in result.said
