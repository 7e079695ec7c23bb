"""Settings that exist so that an import keeps an owner's choice do what that choice did."""

import pytest

from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.telegram import Telegram
from clawc.system.scratch_gateway.waiting import wait_for
from tests.live.guarded import REFUSED
from tests.live.test_lowering import stand_in_sandbox
from tests.openclaw.emit.samples import built

pytestmark = pytest.mark.matrix

OWNER, STRANGER, OPEN_ROOM, LISTED_ROOM = 101, 104, -1001, -1002
POLICY = f"""
level nothing {{}}
agent main extends nothing {{ default; exec always-ask; fallback full; delegate any }}
agent boxed extends nothing {{
  sandbox all; on session; exec allowlist; allow /usr/bin/printenv <word>
  elevated from slack "U1" from telegram *
}}
agent coder extends nothing {{ tools read }}
channel telegram {{
  dm allowlist "{OWNER}"
  groups allowlist "{OPEN_ROOM}"
  groups allowlist "{LISTED_ROOM}" from "{OWNER}"
  agent boxed
}}
gateway {{
  set agents.entries.coder.tools.codeMode = true
  set channels.telegram.groups."{OPEN_ROOM}".requireMention = false
  set channels.telegram.groups."{LISTED_ROOM}".requireMention = false
  # With `main`, 2026.7 gives the guard another session's key, so `/elevated on` goes unseen.
  set session.dmScope = "per-peer"
}}
"""


@pytest.fixture(scope="module")
def bot(scratch, line, tmp_path_factory):
    telegram = Telegram(["second"])
    config, approvals = built(POLICY, line)
    kept = merged(telegram.settings(), stand_in_sandbox(tmp_path_factory.mktemp("sandbox")))
    kept["channels"]["telegram"]["groupAllowFrom"] = [str(OWNER)]
    scratch.gateway.run_channels(True)
    scratch.deploy(merged(config, kept), approvals)
    yield telegram.bots["second"]
    scratch.gateway.run_channels(False)
    telegram.close()


def test_only_an_elevated_command_leaves_the_sandbox_and_meets_the_list(scratch, bot):
    def result(command, **more):
        script = scratch.model.script("exec", {"command": command, **more})
        bot.receive(OWNER, script.cue)
        return wait_for("the tool's result", lambda: script.result)

    sign = "/usr/bin/printenv STAND_IN_SANDBOX"
    assert result(f"{sign}; /usr/bin/uname").split() == ["1", "Linux"]
    assert "code 1" in result(sign, elevated=True)
    assert REFUSED in result("/usr/bin/uname", elevated=True)
    replies = len(bot.replies_to(OWNER))
    bot.receive(OWNER, "/elevated on")
    wait_for("a reply", lambda: any("levated" in one for one in bot.replies_to(OWNER)[replies:]))
    assert "code 1" in result(sign)
    assert REFUSED in result("/usr/bin/uname")


def test_a_stranger_can_write_in_an_open_room_but_gives_no_slash_command(scratch, bot):
    def is_answered(sender, room):
        script = scratch.model.script()
        bot.receive(sender, script.cue, room)
        return lambda: script.requests

    def identities():
        return [one for one in bot.replies_to(OPEN_ROOM) if "User id" in one]

    refused = is_answered(STRANGER, LISTED_ROOM)
    wait_for("the owner's turn", is_answered(OWNER, LISTED_ROOM))
    bot.receive(STRANGER, "/whoami", OPEN_ROOM)
    wait_for("the stranger's turn", is_answered(STRANGER, OPEN_ROOM))
    assert (refused(), identities()) == ([], [])
    bot.receive(OWNER, "/whoami", OPEN_ROOM)
    wait_for("the owner's command", identities)


def test_a_full_fallback_runs_a_command_that_nobody_answers_for(scratch, line, bot):
    if line == "2026.8":
        pytest.skip("there, a turn with an unanswered prompt does not end for many minutes")
    assert scratch.run_command("main", "/usr/bin/uname") == "ask"
    with scratch.gateway.without_approver():
        assert "Linux" in scratch.call_tool("main", "exec", {"command": "/usr/bin/uname"}).result


def test_any_agent_can_be_spawned(scratch, bot):
    turn = scratch.call_tool("main", "sessions_spawn", {"agentId": "coder", "task": "Wait."})
    assert turn.details["status"] == "accepted"


def test_code_mode_is_on_for_the_agent_that_has_it(scratch, bot):
    assert {"exec", "wait"} <= scratch.offered_tools("coder")
    assert "wait" not in scratch.offered_tools("main")
