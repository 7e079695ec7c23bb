"""What a channel becomes."""

import pytest

from tests.openclaw.emit.samples import built

AGENTS = "level l {}\nagent a: l { default }\nagent b: l\n"


def block(name, body, line="2026.9"):
    return built(f"{AGENTS}channel {name} {{ {body} }}", line)[0]["channels"][name]


def test_a_channel_that_grants_nothing_admits_nobody():
    assert block("telegram", "") == {
        "enabled": True,
        "dmPolicy": "disabled",
        "allowFrom": [],
        "groupPolicy": "disabled",
        "execApprovals": {"enabled": False, "approvers": []},
    }


@pytest.mark.parametrize(
    ("name", "groups", "expected"),
    [
        ("telegram", '"-1"', {"groups": {"-1": {"groupPolicy": "open"}}}),
        ("whatsapp", '"r" from "+1"', {"groups": {"r": {}}, "groupAllowFrom": ["+1"]}),
        ("imessage", '"*" from "+1"', {"groups": {"*": {}}, "groupAllowFrom": ["+1"]}),
        ("signal", '"*" from "+1"', {"groupAllowFrom": ["+1"]}),
        ("slack", '"C1" from "U1"', {"channels": {"C1": {"users": ["U1"]}}}),
        ("discord", '"1/2" from "3"', {"guilds": {"1": {"users": ["3"], "channels": {"2": {}}}}}),
        ("discord", '"1/2", "1"', {"guilds": {"1": {"channels": {"*": {}, "2": {}}}}}),
        (
            "telegram",
            '"-1" from "1"; groups allowlist "-2" from "1", "2"',
            {"groups": {"-1": {"allowFrom": ["1"]}, "-2": {}}, "groupAllowFrom": ["1", "2"]},
        ),
        ("feishu", '"oc_1" from "ou_1"', {"groups": {"oc_1": {}}, "groupAllowFrom": ["oc_1"]}),
        ("line", '"C1"', {"groups": {"C1": {"allowFrom": ["*"]}}, "groupAllowFrom": []}),
        ("msteams", '"t/c"', {"teams": {"t": {"channels": {"c": {}}}}, "groupAllowFrom": ["*"]}),
    ],
)
def test_rooms_and_senders(name, groups, expected):
    found = block(name, f"groups allowlist {groups}")
    assert found["groupPolicy"] == "allowlist"
    lists = ("groups", "guilds", "channels", "teams", "groupAllowFrom")
    assert {key: found[key] for key in lists if key in found} == expected


def test_google_chat_spells_direct_messages_differently_on_each_line():
    assert block("googlechat", "dm open")["allowFrom"] == ["*"]
    assert block("googlechat", "dm open", "2026.7")["dm"] == {"policy": "open", "allowFrom": ["*"]}


def test_matrix_senders_do_not_become_approvers():
    approvers = block("matrix", 'dm allowlist "@me:x"')["execApprovals"]["approvers"]
    assert approvers == ["@nobody:clawc.invalid"]


def test_accounts_get_their_own_routes_and_only_the_prompts_that_they_add():
    config, _ = built(
        AGENTS
        + 'channel discord { prompts "1" }\n'
        + 'channel discord account "work" { agent b; prompts "1", ${SECOND} }'
    )
    assert config["bindings"] == [
        {"agentId": "a", "match": {"channel": "discord", "accountId": "*"}},
        {"agentId": "b", "match": {"channel": "discord", "accountId": "work"}},
    ]
    assert config["approvals"]["exec"]["targets"] == [
        {"channel": "discord", "to": "user:1"},
        {"channel": "discord", "to": "user:${SECOND}", "accountId": "work"},
    ]
    work = config["channels"]["discord"]["accounts"]["work"]
    assert work["execApprovals"]["approvers"] == ["${SECOND}", "1"]
