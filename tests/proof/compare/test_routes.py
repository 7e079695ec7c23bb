"""Who reaches which agent: between policies, between configs, and from one to the other."""

import copy

import pytest

from clawc.diagnostics.diagnostic import InputError
from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.read.reading import read
from clawc.proof.compare.channels import channel_changes
from clawc.proof.merge.merging import merge
from clawc.proof.pipeline import check_text
from tests.openclaw.emit.samples import built
from tests.policies import resolved

AGENTS = "import std.levels\nagent main extends observer { default; tools write }\n"
AGENTS += "agent kids: observer\n"
ADMITTED = 'dm allowlist "1", "2"; groups allowlist "-5", "-6" from "1"'


def text(lines, channel="telegram", admitted=ADMITTED):
    return f"{AGENTS}channel {channel} {{ {admitted}; {lines} }}"


def policy(lines="", **more):
    return resolved(text(lines, **more)).deployment


def binding(agent, kind="group", id_="-5", channel="telegram", **terms):
    peer = {"peer": {"kind": kind, "id": id_}} if kind else {}
    return {"agentId": agent, "match": {"channel": channel, **peer, **terms}}


def config(*bindings, lines="", **more):
    data, _ = built(text(lines, **more))
    data["bindings"] = [*bindings, *data["bindings"]]
    return read(Documents(Document("config", data), Document("approvals", {}))).effective


def changes(old, new):
    return [(one.direction, one.witness) for one in channel_changes(old, new)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('agent kids from "2"', "", [("looser", ("2",))]),
        ("", 'agent kids from "2"', [("tighter", None)]),
        ('agent kids in "-5"', 'agent main in "-5"', [("looser", ("1", "in", "-5"))]),
        ('agent kids from "*"; agent main from "1"', 'agent kids from "*"', [("tighter", None)]),
        ('agent kids from "2"', "also kids", [("looser", ("2",))]),
        ("", 'agent main from "2"', []),
        ('agent kids from "9"; agent kids in "-9"', "", []),
        ("agent kids from ${CHILD}", "", [("looser", ("${CHILD}",))]),
        ('groups allowlist "-7" from "2"', 'groups allowlist "-7" from "1", "2"',
         [("looser", ("1", "in", "-7"))]),
    ],
)  # fmt: skip
def test_between_policies(old, new, expected):
    assert changes(policy(old), policy(new)) == expected


@pytest.mark.parametrize("room", ["10", "10/20"])
def test_a_binding_can_take_a_thread_from_its_rooms_agent(room):
    more = {"channel": "discord", "admitted": f'groups allowlist "{room}" from "1"'}
    lines = 'agent kids in "10/20"'
    thread = binding("main", "channel", "21", "discord", guildId="10")
    elsewhere = binding("main", "channel", "21", "discord", guildId="11")
    found = changes(policy(lines, **more), config(thread, lines=lines, **more))
    assert [direction for direction, _ in found] == ["looser"]
    assert changes(policy(lines, **more), config(elsewhere, lines=lines, **more)) == []


def test_a_route_for_a_thread_is_as_open_as_its_room():
    lines = 'agent kids; agent main in "10/21"'
    channel = policy(lines, channel="discord", admitted='groups allowlist "10/20" from "1"')
    ways = channel.channels["discord", None].ways_in()
    assert ways["main"].groups.everyone.listed == {"1"}


def test_senders_who_swap_rooms_are_a_change():
    lines = 'groups allowlist "-7" from "%s"; groups allowlist "-8" from "%s"'
    found = changes(policy(lines % (1, 2)), policy(lines % (2, 1)))
    assert {witness for _, witness in found} == {None, ("2", "in", "-7"), ("1", "in", "-8")}


def test_a_route_counts_for_a_sender_who_is_listed_in_another_spelling():
    admitted = 'dm allowlist "tg:2"'
    old, new = policy('agent kids from "2"', admitted=admitted), policy(admitted=admitted)
    assert changes(old, new) == [("looser", ("2",))]


@pytest.mark.parametrize(
    ("lines", "bindings", "verdicts"),
    [
        ("also kids", [binding("kids")], []),
        ("also kids", [binding("main")], ["looser"]),
        ("also kids", [binding("kids"), binding("main", id_="-6")], ["looser"]),
        ("", [binding("main")], []),
        ('agent kids in "-5"', [binding("main", "channel", accountId="*")], ["looser"]),
        ('agent kids in "-5"', [binding("main", id_="-5:topic:3")], ["looser"]),
        ('agent kids from "2"', [binding("main", "direct", "${WHO}")], ["looser"]),
        ('agent kids in "-5"', [binding("main", roles=["r"])], ["looser"]),
    ],
)
def test_from_a_policy_to_a_config(lines, bindings, verdicts):
    found = changes(policy(lines), config(*bindings, lines=lines))
    assert [direction for direction, _ in found] == verdicts


@pytest.mark.parametrize("terms", [{}, {"kind": None, "teamId": "T"}])
@pytest.mark.parametrize("after", [["main"], []])
def test_a_binding_that_moves_or_goes_between_configs(terms, after):
    old, new = config(binding("kids", **terms)), config(*(binding(one, **terms) for one in after))
    assert [direction for direction, _ in changes(old, new)] == ["looser"]


def test_a_discord_channel_is_found_in_its_server():
    more = {"channel": "discord", "admitted": 'groups allowlist "1", "2/3"'}
    found = config(binding("kids", "channel", "3", "discord"), **more)
    assert changes(policy('agent kids in "2/3"', **more), found) == []


def merged(lines, base):
    meant = resolved(text(lines))
    return merge(meant, emit(meant), Document("base", copy.deepcopy(base))).documents.config.data


def test_a_route_that_leaves_the_policy_leaves_the_config():
    first = merged('agent kids from "2"; groups allowlist "-6" from "2"', {})
    assert merged("", first) == merged("", {})


def test_a_route_takes_over_the_owner_s_binding_with_its_settings():
    own = binding("kids", "direct", "2") | {"comment": "Mine", "session": {"dmScope": "per-peer"}}
    _, route = merged('agent kids from "2"', {"bindings": [own]})["bindings"]
    assert route == own | {"match": own["match"] | {"accountId": "*"}}


def test_rooms_keep_their_settings_while_groups_are_off():
    rooms = {"*": {"requireMention": False}, "-5": {"systemPrompt": "Be brief."}}
    meant = resolved(text("", admitted="groups off"))
    base = Document("base", {"channels": {"telegram": {"groups": rooms}}})
    block = merge(meant, emit(meant), base).documents.config.data["channels"]["telegram"]
    assert (block["groupPolicy"], block["groups"]) == ("disabled", rooms)


def test_a_variable_that_routes_everyone_is_an_opening():
    data, _ = built(text("agent kids from ${WHO}"))
    found = read(Documents(Document("config", data | {"env": {"WHO": "*"}}), Document("host", {})))
    assert "wildcard binding ${WHO}" in {one.name for one in found.effective.openings}


def test_a_kept_binding_cannot_lift_a_topic_out_of_a_routed_room():
    with pytest.raises(InputError, match="agent main in"):
        merged('agent kids in "-5"', {"bindings": [binding("main", id_="-5:topic:3")]})


@pytest.mark.parametrize(
    ("channel", "lines", "codes"),
    [
        ("telegram", 'dm open; agent kids; agent main from "1"', []),
        ("telegram", 'dm open; agent kids from "1"', ["open-channel"]),
        ("telegram", 'groups open; agent kids in "*"', []),
        ("telegram", 'groups open; groups allowlist "-5" from "1"', ["open-channel"]),
        ("telegram", 'dm allowlist "1"; agent kids from "2"', ["unused-route"]),
        ("telegram", 'dm allowlist "tg:2"; agent kids from "tg:2"', ["bad-route"]),
        ("telegram", 'dm pairing; agent kids from "2"; agent main from "2"', ["set-twice"]),
        ("telegram", 'groups off; groups allowlist "-5"', ["set-twice"]),
        ("telegram", 'groups off "-5"; groups allowlist "-5"', ["set-twice"]),
        ("telegram", 'groups allowlist "-5:topic:1"', ["bad-room"]),
        ("googlechat", 'dm pairing; agent kids from "users/1"', ["not-on-this-channel"]),
        ("whatsapp", 'groups allowlist "1@g.us"; groups allowlist "2@g.us" from "+1"',
         ["not-on-this-channel"]),
        ("synology-chat", "dm pairing", ["not-on-this-channel"]),
        ("sms", 'groups allowlist "*" from "+1"', ["not-on-this-channel"]),
        ("buzz", "dm pairing", ["not-on-this-channel"]),
    ],
)  # fmt: skip
def test_what_check_says(channel, lines, codes):
    checked = check_text(f"{AGENTS}channel {channel} {{ {lines} }}")
    assert [found.code for found in checked.diagnostics] == codes


@pytest.mark.parametrize(
    ("channel", "owner", "directions"),
    [
        ("telegram", "telegram:2", {"tighter", "looser"}),
        ("telegram", "telegram:1", {"tighter"}),
        ("telegram", "slack:2", {"tighter"}),
        ("discord", "discord:2", {"tighter"}),
    ],
)
def test_telegram_s_owners_answer_once_prompts_is_gone(channel, owner, directions):
    owners = f'\ngateway {{ set commands.ownerAllowFrom = ["{owner}"] }}'
    old, new = (resolved(text(one, channel) + owners).deployment for one in ('prompts "1"', ""))
    assert {change.direction for change in channel_changes(old, new)} == directions
