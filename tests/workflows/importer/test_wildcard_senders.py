"""A `*` among a room's senders lets strangers give slash commands, which an open room does not."""

import json
from copy import deepcopy
from dataclasses import replace

import pytest

from clawc.model.change import widenings
from clawc.model.gateway.documents import Document
from clawc.openclaw.read.reading import read
from clawc.proof.compare.layers import compare_readings
from clawc.proof.merge.blocks import put
from clawc.proof.merge.merging import merge
from clawc.proof.pipeline import proven_documents
from clawc.proof.verify.self_check import intended
from tests.policies import resolved
from tests.workflows.importer.importing import imported

OPEN, LISTED = {"groupPolicy": "open"}, {"groupPolicy": "allowlist"}


def has_wildcard(documents, name):
    return '["*"]' in json.dumps(documents.config.data["channels"][name])


@pytest.mark.parametrize(
    ("name", "block"),
    [
        *((name, OPEN) for name in ("googlechat", "irc", "line", "mattermost", "msteams", "zalo")),
        *((name, OPEN | {"groups": {"r": {}}}) for name in ("whatsapp", "imessage")),
        ("nextcloud-talk", OPEN | {"rooms": {"r": {}}}),
        ("matrix", LISTED | {"groups": {"!a:x": {}, "!b:x": {"users": ["@me:x"]}}}),
        ("discord", LISTED | {"guilds": {"1": {"channels": {"2": {"users": ["9"]}, "3": {}}}}}),
    ],
)
def test_an_import_keeps_open_rooms_without_a_wildcard(name, block):
    result = imported({"channels": {name: block}})
    assert result.deployment.channels[name, None].groups.everyone.every
    assert not has_wildcard(result.deployed, name)


@pytest.mark.parametrize(
    ("name", "block", "key"),
    [
        ("discord", LISTED | {"guilds": {"*": {"users": ["9"]}, "r": {}}}, "guilds.r.users"),
        ("googlechat", LISTED | {"groups": {"r": {}}}, "groupAllowFrom"),
        ("irc", LISTED | {"groups": {"r": {}}}, "groupAllowFrom"),
    ],
)
def test_a_room_that_needs_a_wildcard_is_imported_only_if_it_had_one(name, block, key):
    config = {"channels": {name: deepcopy(block)}}
    result = imported(config)
    assert "lets strangers give slash commands" in result.said
    assert not has_wildcard(result.deployed, name)
    put(config, ("channels", name, *key.split(".")), ["*"])
    assert imported(config).deployment.channels[name, None].groups.senders_in("r").every


@pytest.mark.parametrize(
    ("name", "groups", "key"),
    [
        ("telegram", "open", "groupAllowFrom"),
        ("telegram", 'allowlist "-5"', "groups.-5.allowFrom"),
        ("telegram", 'allowlist "-5"', "groups.-5.topics.7.allowFrom"),
        ("whatsapp", 'allowlist "r"', "groupAllowFrom"),
        ("discord", 'allowlist "1/2"', "guilds.1.users"),
        ("slack", 'allowlist "C1"', "channels.C1.users"),
        ("irc", "open", "groupAllowFrom"),
    ],
)
def test_a_wildcard_added_by_hand_is_drift_and_a_merge_removes_it(name, groups, key):
    policy = resolved(f"level l {{}}\nagent main: l\nchannel {name} {{ groups {groups} }}")
    built = proven_documents(policy)
    edited = Document("base", deepcopy(built.config.data))
    put(edited.data, ("channels", name, *key.split(".")), ["*"])
    found = read(replace(built, config=edited))
    changes = widenings(compare_readings(intended(policy.deployment), found))
    assert any("slash commands" in change.after for change in changes)
    assert not has_wildcard(merge(policy, built, edited).documents, name)


def test_an_open_account_does_not_inherit_a_wildcard():
    text = 'channel line { groups open; groups off "C1" }\n'
    policy = resolved(
        f'level l {{}}\nagent main: l\n{text}channel line account "b" {{ groups open }}'
    )
    line = proven_documents(policy).config.data["channels"]["line"]
    assert (line["groupAllowFrom"], line["accounts"]["b"]["groupAllowFrom"]) == (["*"], [])
