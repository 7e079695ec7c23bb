"""A chat that OpenClaw binds at run time is compared like a route."""

import json
import re
import shlex

import pytest

from tests.workflows.drift.states import LINES, Deployed

POLICY = """
level reader { tools read }
agent main extends reader { default; tools write }
agent docs: reader
agent twin: reader
channel telegram { dm allowlist "1"; groups allowlist "-5" from "1"; agent docs in "-5" }
channel discord { dm allowlist "7"; agent docs }
"""
TO_MAIN = {"targetSessionKey": "agent:main:subagent:a"}
OF_A_PLUGIN = {"metadata": {"pluginBindingOwner": "plugin", "pluginId": "codex"}}


def bind(deployed, channel, chat, record):
    row = channel, "default", chat, json.dumps(record)
    deployed.sql("INSERT INTO current_conversation_bindings VALUES (?, ?, ?, ?)", *row)


def test_each_binding_is_judged_by_where_its_chat_would_go(tmp_path):
    deployed = Deployed(tmp_path, "2026.9", POLICY)
    cases = [
        ("telegram", "-5", TO_MAIN, "looser"),
        ("telegram", "-5:topic:1", {"targetSessionKey": " Agent:MAIN:main"}, "looser"),
        ("telegram", "-5:topic:2", {"targetSessionKey": "agent:docs:subagent:a"}, None),
        ("telegram", "-5:topic:3", {"targetSessionKey": "agent:twin:main"}, "mixed"),
        ("telegram", "-5:topic:4", TO_MAIN | {"expiresAt": 1}, None),
        ("telegram", "-5:topic:5", TO_MAIN | {"expiresAt": 2**44}, "looser"),
        ("telegram", "-5:topic:6", {"targetSessionKey": "agent:docs:acp:a"}, "unknown"),
        ("telegram", "-5:topic:7", {"targetSessionKey": "agent:gone:main"}, "unknown"),
        ("telegram", "-5:topic:8", {"targetSessionKey": "global"}, "unknown"),
        ("telegram", "-5:topic:9", ["damaged"], "unknown"),
        ("telegram", "1", {"targetSessionKey": "agent:docs:main"}, "tighter"),
        ("telegram", "spelt:otherwise", TO_MAIN, "unknown"),
        ("discord", "user:7", TO_MAIN, "looser"),
        ("discord", "8", {"targetSessionKey": "agent:docs:main"} | OF_A_PLUGIN, "looser"),
        ("slack", "C1", TO_MAIN, None),
    ]
    for channel, chat, record, _ in cases:
        bind(deployed, channel, chat, record)
    found = {one["item"]: one["direction"] for one in deployed.drift()[1]["changes"]}
    assert found == {f"{channel} default {chat}": way for channel, chat, _, way in cases if way}


@pytest.mark.parametrize("line", LINES)
def test_every_store_is_read_and_the_advice_unbinds(tmp_path, line):
    deployed = Deployed(tmp_path, line, POLICY)
    bind(deployed, "discord", "user:7", TO_MAIN)
    for plugin, namespace, value in (
        ("telegram", "telegram.thread-bindings", {"conversationId": "-5:topic:2"}),
        ("discord", "thread-bindings", {"threadId": "9", "webhookToken": "planted"}),
        ("telegram", "telegram.other", {"conversationId": "-5"}),
    ):
        row = plugin, namespace, "key", json.dumps(value | TO_MAIN)
        deployed.sql("INSERT INTO plugin_state_entries VALUES (?, ?, ?, ?)", *row)
    status, result = deployed.drift()
    assert (status, "planted" in json.dumps(result)) == (3, False)
    assert sorted(change["after"] for change in result["changes"]) == [
        'chat "-5:topic:2" on channel telegram is bound to main',
        'chat "9" on channel discord is bound to main',
        'chat "user:7" on channel discord is bound to main',
    ]
    for change in result["changes"]:
        deployed.sql(shlex.split(re.search("`(.*?)`", change["hint"])[1])[2])
    assert deployed.drift("--fail-on", "change")[0] == 0
