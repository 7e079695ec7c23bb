"""Telegram's topics as rooms, and the entries of rooms that match nobody."""

import pytest

from clawc.model.gateway.documents import Document
from clawc.openclaw.emit.enforceable import check_enforceable
from clawc.proof.merge.merging import merge
from clawc.proof.pipeline import proven_documents
from tests.policies import resolved
from tests.workflows.importer.choices import lost_keys, wider
from tests.workflows.importer.importing import imported

POLICY = "level l {}\nagent main: l\nchannel telegram { %s }"
ROOM = 'allowlist "-5" from "1", "2"'


def import_rooms(rooms, name="telegram", **block):
    return imported({"channels": {name: {"groupAllowFrom": ["1", "2"], "groups": rooms, **block}}})


def groups_of(result, name="telegram"):
    return [text for text, _ in result.deployment.channels[name, None].groups.lines()]


def deployed_rooms(result, name="telegram"):
    assert (wider(result), lost_keys(result)) == ([], [])
    return result.deployed.config.data["channels"][name]["groups"]


@pytest.mark.parametrize(
    ("topic", "line"),
    [
        (
            {"allowFrom": ["2", "3"], "requireMention": False},
            'allowlist "-5:topic:3" from "2", "3"',
        ),
        ({"allowFrom": ["*"]}, 'allowlist "-5:topic:3"'),
        ({"enabled": False}, 'off "-5:topic:3"'),
    ],
)
def test_a_topic_keeps_its_senders(topic, line):
    result = import_rooms({"-5": {"topics": {"3": topic}}})
    assert groups_of(result) == [ROOM, line]
    assert deployed_rooms(result)["-5"]["topics"] == {"3": topic}
    assert "senders in the rooms" not in result.said


def test_a_topic_keeps_its_senders_where_every_room_is_open():
    topics = {"3": {"allowFrom": ["2"]}}
    result = import_rooms({"*": {}, "-5": {"topics": topics}}, groupPolicy="open")
    assert groups_of(result) == ["open", 'allowlist "-5:topic:3" from "2"']
    assert deployed_rooms(result)["-5"]["topics"] == topics


@pytest.mark.parametrize(
    ("rooms", "groups"),
    [
        (
            {"-5": {"topics": {"*": {"allowFrom": ["2", "3"]}, "4": {}}}},
            ['allowlist "-5" from "2"', 'allowlist "-5:topic:4" from "2", "3"'],
        ),
        ({"*": {"topics": {"3": {"allowFrom": ["2", "3"]}}}}, ['allowlist "*" from "2"']),
        (
            {"-5": {}, "-6": {"topics": {"*": {"enabled": False}, "3": {"enabled": True}}}},
            [ROOM],
        ),
    ],
)
def test_a_wildcard_s_topics_narrow_the_room_and_the_import_says_so(rooms, groups):
    result = import_rooms(rooms)
    assert (groups_of(result), wider(result)) == (groups, [])
    assert "senders in the rooms" in result.said


def test_a_merge_removes_a_topic_s_list_that_the_policy_no_longer_has():
    policy = resolved(POLICY % f"groups {ROOM}")
    rooms = {"-5": {"topics": {"3": {"allowFrom": ["9"], "systemPrompt": "Hi"}}}}
    base = Document("base", {"channels": {"telegram": {"groups": rooms}}})
    config = merge(policy, proven_documents(policy), base).documents.config.data
    assert config["channels"]["telegram"]["groups"]["-5"]["topics"] == {"3": {"systemPrompt": "Hi"}}


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('groups allowlist "-5:topic:3"', "a room that admits nobody"),
        (
            'groups open; groups off "-5"; groups allowlist "-5:topic:3"',
            "a room that admits nobody",
        ),
        ('groups allowlist "-5", "-5:topic:03"', "is not a topic"),
    ],
)
def test_a_topic_that_openclaw_would_not_admit_is_refused(lines, said):
    [problem] = check_enforceable(resolved(POLICY % lines))
    assert (problem.code, said in problem.message) == ("bad-room", True)


@pytest.mark.parametrize(
    ("name", "real", "groups"),
    [
        ("telegram", {"-5": {}}, [ROOM]),
        ("telegram", {"*": {}}, ['allowlist "*" from "1", "2"']),
        ("telegram", {}, ["off"]),
        ("whatsapp", {"1@g.us": {}}, ['allowlist "1@g.us" from "1", "2"']),
    ],
)
@pytest.mark.parametrize("placeholder", ["${ROOM}", "$${ROOM}"])
def test_a_placeholder_stays_where_rooms_go_by_id(name, real, groups, placeholder):
    entry = {"requireMention": False, **({"allowFrom": ["1"]} if name == "telegram" else {})}
    result = import_rooms({**real, placeholder: entry}, name)
    assert groups_of(result, name) == groups
    assert deployed_rooms(result, name)[placeholder] == entry


def test_a_placeholder_goes_where_it_could_match_a_server_s_name():
    guilds = {"1": {}, "${SERVER}": {}}
    result = imported({"channels": {"discord": {"groupPolicy": "allowlist", "guilds": guilds}}})
    assert result.deployed.config.data["channels"]["discord"]["guilds"] == {"1": {}}
    assert "${SERVER}" in result.said
