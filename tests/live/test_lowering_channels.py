"""Senders, rooms, routes, approvers and elevated access, through a stand-in for Telegram."""

import json

import pytest

from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.telegram import Telegram
from clawc.system.scratch_gateway.waiting import wait_for
from tests.openclaw.emit.samples import built

OWNER, MEMBER, APPROVER, STRANGER = 101, 102, 103, 104
ROOM, OTHER_ROOM = -1001, -1002
TOPIC, SHUT_TOPIC, OTHER_TOPIC = 3, 4, 5
POLICY = f"""
level nothing {{}}
agent main: nothing {{ default }}
agent ops extends nothing {{ exec ask; allow /usr/bin/id; elevated from telegram "{OWNER}" }}
channel telegram {{
  dm allowlist "{OWNER}", "{MEMBER}", "{APPROVER}"
  groups allowlist "{ROOM}" from "{MEMBER}"
  groups allowlist "{ROOM}:topic:{TOPIC}" from "{OWNER}"
  groups off "{ROOM}:topic:{SHUT_TOPIC}"
  agent ops
  prompts "{APPROVER}"
}}
"""


@pytest.fixture(scope="module")
def bot(scratch, line):
    """Not the default account, which a binding would cover even without its `accountId`."""
    telegram = Telegram(["second"])
    config, approvals = built(POLICY, line)
    # One session for each person, so that a waiting prompt holds nobody else up.
    kept = {**telegram.settings(), "session": {"dmScope": "per-peer"}}
    scratch.gateway.run_channels(True)
    scratch.deploy(merged(config, kept), approvals)
    yield telegram.bots["second"]
    scratch.gateway.run_channels(False)
    telegram.close()


def write(scratch, bot, sender, room=None, topic=None, **exec_arguments):
    script = scratch.model.script("exec" if exec_arguments else None, exec_arguments)
    bot.receive(sender, script.cue, room, topic)
    return script


def reply_to(bot, sender, text):
    before = len(bot.replies_to(sender))
    bot.receive(sender, text)
    return wait_for("a reply", lambda: bot.replies_to(sender)[before:])[0]


def test_a_message_needs_both_a_listed_room_and_a_listed_sender(scratch, bot):
    def answered(sender, room=None):
        script = write(scratch, bot, sender, room)
        wait_for("a reply", lambda: bot.replies_to(room or sender))
        return script

    assert "exec" in answered(MEMBER, ROOM).offered, "`ops` should answer, not the default agent"
    refused = [
        write(scratch, bot, STRANGER),
        write(scratch, bot, OWNER, ROOM),
        write(scratch, bot, MEMBER, OTHER_ROOM),
    ]
    answered(OWNER)  # A turn takes far longer than a refusal.
    assert [script.requests for script in refused] == [[], [], []]


def test_a_topic_s_senders_replace_those_of_its_room(scratch, bot):
    refused = [
        write(scratch, bot, MEMBER, ROOM, TOPIC),
        write(scratch, bot, MEMBER, ROOM, SHUT_TOPIC),
        write(scratch, bot, OWNER, ROOM, OTHER_TOPIC),
    ]
    before = len(bot.replies_to(ROOM))
    admitted = [
        write(scratch, bot, OWNER, ROOM, TOPIC),
        write(scratch, bot, MEMBER, ROOM, OTHER_TOPIC),
    ]
    wait_for("two replies", lambda: bot.replies_to(ROOM)[before + 1 :])
    assert [bool(script.requests) for script in refused + admitted] == [False] * 3 + [True] * 2


def test_a_prompt_reaches_the_approver_and_only_they_can_answer(scratch, bot):
    script = scratch.model.script()
    pending = scratch.call_tool(
        "ops", "exec", {"command": f"/usr/bin/uname {script.cue}"}, answer=None
    )
    prompt = pending.prompts[0]["id"]
    wait_for("the prompt", lambda: script.cue in json.dumps(bot.replies_to(APPROVER)))
    assert "not authorized" in reply_to(bot, MEMBER, f"/approve {prompt} allow-once")
    bot.receive(APPROVER, f"/approve {prompt} deny")

    def decisions():
        resolved = scratch.gateway.rpc.payloads("exec.approval.resolved")
        return [event["decision"] for event in resolved if event["id"] == prompt]

    assert wait_for("the decision", decisions) == ["deny"]


def test_only_a_listed_sender_is_elevated(scratch, bot):
    def result_for(sender):
        script = write(scratch, bot, sender, command="/usr/bin/id", elevated=True)
        return wait_for("the tool's result", lambda: script.result)

    assert "elevated is not available" in result_for(MEMBER)
    assert "elevated is not available" not in result_for(OWNER)
