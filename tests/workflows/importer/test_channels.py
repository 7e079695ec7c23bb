"""Who reaches which agent."""

import pytest

from clawc.model.gateway.documents import Document
from clawc.openclaw.emit.documents import emit
from clawc.proof.merge.merging import merge
from tests.owners_channels import BOT
from tests.workflows.importer.choices import wider
from tests.workflows.importer.importing import agents, imported


def on(name, **block):
    return {"channels": {name: block}}


def groups_of(config):
    return "; ".join(line[7:] for line in on_lines(imported(config)) if line.startswith("groups "))


def on_lines(result):
    return [line.partition("{ ")[2].removesuffix(" }") or line for line in result.lines]


def after_merging(config):
    result = imported(config)
    policy = result.adoption.policy
    assert "kept-key" not in {remark.code for remark in result.adoption.remarks}
    return merge(policy, emit(policy), Document("base", config)).documents.config.data


@pytest.mark.parametrize(
    ("rooms", "groups"),
    [
        ({"A": {"users": ["1"]}, "B": {"users": ["1"]}}, 'allowlist "A", "B" from "1"'),
        ({"A": {"users": ["1"]}, "B": {}}, 'allowlist "A" from "1"; allowlist "B"'),
        ({"*": {}, "A": {}, "B": {"enabled": False}}, 'open; off "B"'),
        ({"*": {"users": ["1"]}, "A": {}}, 'allowlist "*" from "1"; allowlist "A" from "1"'),
    ],
)
def test_each_room_has_its_own_senders(rooms, groups):
    assert groups_of(on("slack", groupPolicy="allowlist", channels=rooms)) == groups


@pytest.mark.parametrize(
    ("name", "block", "rooms"),
    [
        (
            "telegram",
            {"groups": {"-5": {"allowFrom": ["1"]}, "-6": {"allowFrom": ["2"]}}},
            "groups",
        ),
        (
            "telegram",
            {"groupPolicy": "open", "groups": {"*": {}, "-5": {"tools": {"deny": ["exec"]}}}},
            "groups",
        ),
        (
            "telegram",
            {"allowFrom": ["1"], "groups": {"-5": {"topics": {"3": {"agentId": "main"}}}}},
            "groups",
        ),
        (
            "slack",
            {
                "groupPolicy": "open",
                "channels": {"*": {}, "C1": {"requireMention": False, "systemPrompt": "Hi"}},
            },
            "channels",
        ),
        (
            "slack",
            {"groupPolicy": "open", "channels": {"*": {}, "C1": {"users": ["U1"]}}},
            "channels",
        ),
        (
            "discord",
            {"guilds": {"1": {"channels": {"*": {"systemPrompt": "Hi"}, "9": {"enabled": False}}}}},
            "guilds",
        ),
        (
            "feishu",
            {"groupPolicy": "disabled", "groups": {"oc_1": {"systemPrompt": "Hi"}}},
            "groups",
        ),
    ],
)
def test_rooms_survive_import_and_merge(name, block, rooms):
    assert after_merging(on(name, **block))["channels"][name][rooms] == block[rooms]


def test_an_account_keeps_the_room_settings_that_it_inherited():
    topics = {"3": {"requireMention": False, "systemPrompt": "Hi"}}
    rooms = {"-5": {"skills": ["weather"], "systemPrompt": "Be brief.", "topics": topics}}
    config = on("telegram", allowFrom=["1"], groups=rooms, accounts={"work": {}})
    assert after_merging(config)["channels"]["telegram"]["accounts"]["work"]["groups"] == rooms
    built = emit(imported(config).adoption.policy).config.data["channels"]["telegram"]
    assert built["accounts"]["work"]["groups"]["-5"]["skills"] == ["weather"]


def test_a_binding_that_only_the_config_can_hold_to_a_tamer_agent_draws_a_warning():
    bindings = [
        {"agentId": "tame", "match": {"channel": "slack", "teamId": "T1"}},
        {"agentId": "main", "match": {"channel": "slack"}},
    ]
    roster = agents(main={}, tame={"tools": {"deny": ["exec"]}})
    result = imported(roster | on("slack") | {"bindings": bindings})
    assert "also tame" in result.lines
    assert "no route can express the binding for teamId T1" in result.said


def test_a_room_s_tool_limit_is_in_the_policy():
    config = on("slack", groupPolicy="open", channels={"C1": {"tools": {"deny": ["exec"]}}})
    lines = on_lines(imported(config))
    assert {"groups open", 'set channels.slack.channels.C1.tools.deny = ["exec"]'} <= set(lines)


@pytest.mark.parametrize(
    ("room", "groups"),
    [
        ({"allowFrom": ["1"]}, 'allowlist "-5" from "1"'),
        ({"allowFrom": []}, ""),
        ({"topics": {"*": {"allowFrom": ["2", "3"]}}}, 'allowlist "-5" from "2"'),
    ],
)
def test_a_room_has_those_whom_all_of_it_admits(room, groups):
    assert groups_of(on("telegram", groupAllowFrom=["1", "2"], groups={"-5": room})) == groups


@pytest.mark.parametrize(
    ("block", "dm"),
    [
        ({"dmPolicy": "allowlist", "allowFrom": ["*", "1"]}, "open"),
        ({"dmPolicy": "open", "allowFrom": ["1"]}, 'allowlist "1"'),
        ({"dmPolicy": "open"}, "off"),
        ({"allowFrom": ["${OWNER}", "accessGroup:staff", "1*"]}, "pairing ${OWNER}"),
    ],
)
def test_senders(block, dm):
    assert imported(on("telegram", **block)).channel("telegram")["dm"] == dm


def test_an_open_account_stays_within_its_channel_s_senders():
    accounts = {"work": {"dmPolicy": "open", "allowFrom": ["*"]}, "old": {"enabled": False}}
    result = imported(on("telegram", allowFrom=["1"], accounts=accounts))
    assert result.channel("telegram", "work")["dm"] == 'allowlist "1"'
    assert result.channel("telegram", "old")["dm"] == "off"


@pytest.mark.parametrize(
    ("name", "terms", "line"),
    [
        ("telegram", {"peer": {"kind": "direct", "id": "1"}}, 'agent ops from "1"'),
        ("telegram", {"peer": {"kind": "group", "id": "-5:topic:3"}}, 'agent ops in "-5:topic:3"'),
        ("slack", {"peer": {"kind": "channel", "id": "*"}}, 'agent ops in "*"'),
        ("discord", {"guildId": "7"}, 'agent ops in "7"'),
        ("discord", {"guildId": "7", "roles": ["8"]}, "also ops"),
    ],
)
def test_finer_bindings_become_routes_where_they_can(name, terms, line):
    bindings = [
        {"agentId": "ops", "match": {"channel": name, **terms}},
        {"agentId": "main", "match": {"channel": name}},
    ]
    config = agents(main={}, ops={}) | on(name, groupPolicy="open") | {"bindings": bindings}
    assert line in imported(config).lines
    assert [one["agentId"] for one in after_merging(config)["bindings"]] == ["main", "ops"]


def test_a_topic_s_agent_is_in_the_policy():
    config = agents(main={}, ops={}) | on(
        "telegram", groups={"-5": {"topics": {"3": {"agentId": "ops"}}}}
    )
    config["bindings"] = [{"agentId": "main", "match": {"channel": "telegram"}}]
    lines = on_lines(imported(config))
    assert {"also ops", 'set channels.telegram.groups."-5".topics.3.agentId = "ops"'} <= set(lines)


def test_feishu_is_declared():
    result = imported(on("feishu", dmPolicy="open", allowFrom=["*"]))
    assert result.channel("feishu")["dm"] == "open"
    assert "accept open-channel" in result.adoption.text


def test_a_channel_that_no_agent_owns_admits_nobody():
    assert imported(agents(a={}, b={}) | on("telegram")).channel("telegram")["dm"] == "off"


@pytest.mark.parametrize("name", ["telegram", "discord", "slack"])
def test_approvers_who_get_no_prompts_still_keep_the_owners_from_answering(name):
    person = "U0123ABCD" if name == "slack" else "1"
    client = {"enabled": False, "approvers": [person]}
    result = imported(on(name, execApprovals=client) | {"commands": {"ownerAllowFrom": ["9"]}})
    assert f'prompts off "{person}"' in result.adoption.text
    assert result.deployed.config.data["channels"][name]["execApprovals"] == client


def test_an_account_without_approvers_does_not_gain_its_channel_s():
    client = {"enabled": False, "approvers": ["1"]}
    accounts = {"work": {"execApprovals": {"enabled": False}}}
    result = imported(on("telegram", execApprovals=client, accounts=accounts))
    assert "prompts off" not in " ".join(result.lines)
    assert "owners can now answer prompts on telegram" in result.said


def test_prompts_make_nobody_an_approver():
    targets = [{"channel": "discord", "to": "user:2"}]
    config = on("discord", execApprovals={"enabled": True, "approvers": ["1"]})
    forwarding = {"approvals": {"exec": {"enabled": True, "mode": "targets", "targets": targets}}}
    assert imported(config | forwarding).channel("discord")["prompts"] == '"1"'


@pytest.mark.parametrize("name", ["openclaw-weixin", "pigeon"])
def test_a_channel_that_a_policy_cannot_declare(name):
    result = imported(on(name, dmPolicy="pairing"))
    assert result.deployment.channels == {}
    assert list(result.deployment.unchecked_channels) == [name]
    assert f'set channels.{name}.dmPolicy = "pairing"' in result.lines
    assert "accept unchecked-channel" in result.adoption.text
    assert "kept-key" not in {remark.code for remark in result.adoption.remarks}


def test_a_channel_that_is_not_understood_admits_nobody():
    config = {"channels": {"telegram": {"dmPolicy": "${WHO}"}, "signal": {}}}
    result = imported(config, diff="unknown")
    assert [result.channel(name)["dm"] for name in ("telegram", "signal")] == ["off", "pairing"]


SHUT = {"enabled": False, "requireMention": False}


@pytest.mark.parametrize(
    ("name", "block"),
    [
        ("telegram", {"groups": {"*": SHUT, "-5": {}}}),
        ("telegram", {"groups": {"-5": {}, "-6": SHUT}, "accounts": {"a": {"groups": {"-6": {}}}}}),
        ("discord", {"guilds": {"1": {"channels": {"*": SHUT, "2": {}}}}}),
    ],
)
def test_a_setting_of_a_closed_room_is_left_out_if_it_would_open_the_room(name, block):
    result = imported(on(name, **block))
    assert "would open a room" in result.said
    assert wider(result) == []


def test_a_twitch_bot_beside_accounts_admits_nobody():
    result = imported(on("twitch", **BOT, accounts={"a": BOT}), diff="unknown")
    assert not any(one.admits_anybody for one in result.deployment.channels.values())
