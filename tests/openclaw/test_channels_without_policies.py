"""The channels that have no `dmPolicy` or `groupPolicy`: read, built, imported and merged."""

import json

import pytest

from clawc.diagnostics.diagnostic import InputError
from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.emit.enforceable import check_enforceable
from clawc.openclaw.read.reading import read
from clawc.proof.merge.merging import merge
from clawc.proof.merge.validity import require_complete
from clawc.proof.pipeline import check_text, proven_documents
from clawc.releases.catalog import RELEASES
from tests.owners_channels import BOT, CLICKCLACK, CONFIGS, PEER, SHIP
from tests.policies import resolved
from tests.workflows.importer.importing import agents, imported

HEAD = "level l {}\nagent main: l { default }\nagent kids: l\n"
A2A = 'channel a2a { dm allowlist "one" }'
TWITCH = 'channel twitch { groups allowlist "*" from "1" }'


def admitted(channels):
    return {
        key[1]: tuple(row.description for row in one.rows()[:2]) for key, one in channels.items()
    }


def read_channels(config):
    documents = Documents(Document("config", config), Document("approvals", {}))
    return read(documents, RELEASES["2026.9"]).effective.channels


def merged(text, channels):
    policy = resolved(HEAD + text)
    base = Document("base", {"channels": channels})
    return merge(policy, proven_documents(policy), base).documents.config.data


def has_all_of(whole, part):
    if not isinstance(part, dict):
        return whole == part
    return all(name in whole and has_all_of(whole[name], one) for name, one in part.items())


@pytest.mark.parametrize(("name", "block", "expected"), CONFIGS)
def test_an_owner_s_config_survives_import_and_merge(name, block, expected):
    result = imported({"channels": {name: block}})
    assert admitted(result.deployment.channels) == expected
    assert "not-a-real" not in result.adoption.text + result.said
    assert "unchecked-channel" not in result.adoption.text
    deployed = result.deployed.config.data
    assert has_all_of(deployed["channels"][name], block)
    assert admitted(read_channels(deployed)) == expected


@pytest.mark.parametrize(
    ("name", "block", "account", "groups"),
    [
        ("twitch", BOT, None, "open"),
        ("twitch", {**BOT, "allowedRoles": []}, None, "open"),
        ("twitch", {**BOT, "allowedRoles": ["vip", "all"]}, None, "open"),
        ("twitch", {**BOT, "allowedRoles": ["vip"], "allowFrom": ["role:owner"]}, None, "off"),
        ("twitch", {"allowFrom": ["1"], "accounts": {"a": BOT}}, "a", "open"),
        ("clickclack", {"groupPolicy": "disabled"}, None, "open"),
        ("clickclack", {"allowFrom": ["CC:dm:*"]}, None, "open"),
        ("clickclack", {"allowFrom": [], "accounts": {"a": {}}}, "a", "off"),
        ("tlon", {**SHIP, "accounts": {"default": {"enabled": False}}}, "default", "open"),
    ],
)
def test_who_is_admitted(name, block, account, groups):
    config = {"channels": {name: block, "defaults": {"groupPolicy": "disabled"}}}
    assert admitted(read_channels(config))[account][1] == groups


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("channel twitch { dm open }", "no direct messages"),
        ('channel twitch { groups allowlist "stream" }', "but not which group"),
        ('channel twitch { groups allowlist "*" from "role:all" }', "cannot list the sender"),
        ('channel twitch { groups allowlist "*" from "1", "role:vip" }', "ignores roles"),
        (TWITCH + '\nchannel twitch account "a" {}', "either one bot"),
        ('channel clickclack { dm allowlist "1" }', "the same people"),
        ("channel clickclack { groups open }", "the same people"),
        ("channel clickclack { dm pairing }", "no `dm pairing`"),
        ('channel tlon { dm allowlist "~zod" }', "does not take the senders"),
        ("channel tlon { dm open }", "the same people"),
        ('channel tlon account "a" { dm open; groups open }', "its own bot"),
        ("channel raft { dm pairing }", "does not take the senders"),
        ('channel reef { dm pairing "friend" }', "does not take the senders"),
        ("channel a2a { dm open }", "no `dm open`"),
        ("channel a2a { dm allowlist ${PEER} }", "cannot list the sender"),
        ('channel a2a { dm allowlist "one"; agent kids from "one" }', "cannot route"),
    ],
)
def test_a_policy_cannot_promise_what_the_plugin_does_not_enforce(text, said):
    [problem] = check_enforceable(resolved(HEAD + text))
    assert said in problem.message


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("channel raft {}", ["enabled"]),
        ('channel raft account "a" { dm open }', ["accounts", "default", "enabled"]),
        (
            'channel raft { dm open }\nchannel raft account "a" { dm off }',
            ["accounts", "a", "enabled"],
        ),
    ],
)
def test_a_bot_with_no_list_is_closed_by_its_switch(text, path):
    value = merged(text, {"raft": {"enabled": True, "profile": "bot"}})["channels"]["raft"]
    for name in path:
        value = value[name]
    assert value is False


def test_an_open_channel_is_a_risk_only_for_the_agents_that_it_reaches():
    text = """
    level l {}
    agent main extends l { default; tools write }
    agent kids: l
    channel tlon { dm open; groups open; agent kids%s }
    """
    codes = [
        [found.code for found in check_text(text % route).diagnostics]
        for route in ("", '; agent main in "*"')
    ]
    assert ["open-channel" in found for found in codes] == [False, True]


def test_accounts_survive_import_where_no_agent_is_the_default():
    accounts = {name: {"profile": name} for name in "ab"}
    bindings = [{"agentId": one, "match": {"channel": "raft", "accountId": one}} for one in "ab"]
    config = agents(a={}, b={}) | {
        "channels": {"raft": {"accounts": accounts}},
        "bindings": bindings,
    }
    channels = read_channels(imported(config).deployed.config.data)
    assert [channels["raft", one].reached_agents for one in "ab"] == [{"a"}, {"b"}]


def test_clickclack_s_own_agent_beats_its_bindings_and_becomes_one():
    config = agents(main={}, kids={}) | {
        "channels": {"clickclack": {**CLICKCLACK, "agentId": "kids"}},
        "bindings": [{"agentId": "main", "match": {"channel": "clickclack"}}],
    }
    assert read_channels(config)["clickclack", None].reached_agents == {"kids"}
    deployed = imported(config).deployed.config.data
    assert [one["agentId"] for one in deployed["bindings"]] == ["kids"]


@pytest.mark.parametrize(
    ("text", "channels", "code", "said"),
    [
        (A2A, {"a2a": {"peers": {"one": PEER, "two": PEER}}}, "kept-key-widens", "two"),
        (A2A, {}, "rejected-key", "peers.one.token"),
        (
            TWITCH,
            {"twitch": {"accounts": {"default": {**BOT, "allowFrom": ["1"]}}}},
            "kept-key-unknown",
            "declares each account",
        ),
    ],
)
def test_a_merge_refuses_what_it_cannot_mend(text, channels, code, said):
    with pytest.raises(InputError) as refusal:
        merged(text, channels)
    found = refusal.value.diagnostics
    assert any(one.code == code and said in one.message for one in found)
    assert "not-a-real" not in json.dumps([(one.message, one.hint) for one in found])


@pytest.mark.parametrize("text", [A2A, TWITCH, 'channel twitch account "a" { groups open }'])
def test_a_build_that_needs_the_owner_s_tokens_is_refused_without_a_base(text):
    with pytest.raises(InputError, match="is required"):
        require_complete(proven_documents(resolved(HEAD + text)).config, "2026.9")
