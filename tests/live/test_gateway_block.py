"""The defaults that a build closes, and stored jobs, on a running Gateway.

Each default is also shown open, so that its test could fail.
"""

import json

import pytest

from clawc.model.gateway.documents import Document
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.read.automations import stored_automations
from clawc.proof.merge.merging import merge
from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.telegram import Telegram
from clawc.system.scratch_gateway.waiting import wait_for
from clawc.system.state.loading import load_state
from clawc.system.state.paths import locate_state
from tests.policies import resolved

LOCKED = "level locked {}\nagent main: locked\n"
FIRST, SECOND = 201, 202
PRIVATE = "the-first-senders-own-words"


def deploy(scratch, line, text, base=None, extra=None):
    policy = resolved(LOCKED + text, line)
    documents = merge(policy, emit(policy), Document("base", base or {})).documents
    config = json.loads(json.dumps(documents.config.data))
    scratch.deploy(merged(config, extra or {}), documents.gateway.data)


def test_code_through_tool_search_is_closed(scratch, line):
    base = {"tools": {"toolSearch": True}}
    deploy(scratch, line, "gateway { set tools.toolSearch = true }", base)
    assert "tool_search_code" in scratch.offered_tools("main")
    # None leaves the key as the build has it: absent.
    deploy(scratch, line, "", base, {"tools": {"toolSearch": None}})
    assert "tool_search_code" not in scratch.offered_tools("main")


def test_a_session_can_switch_only_to_a_model_that_the_config_names(scratch, line):
    def switch(model):
        return scratch.call_tool("main", "session_status", {"model": model}).result

    models = [{"id": name, "name": name} for name in ("named", "other")]
    spare = {"api": "openai-completions", "baseUrl": "http://127.0.0.1:9", "apiKey": "unused"}
    extra = {"models": {"providers": {"spare": {**spare, "models": models}}}}
    base = {"agents": {"defaults": {"subagents": {"model": "spare/named"}}}}
    deploy(scratch, line, "", base, extra)
    assert "not allowed" not in switch("spare/named")
    assert "not allowed" in switch("spare/other")
    assert "not allowed" in switch("claude-cli/opus")
    deploy(scratch, line, "gateway { set agents.defaults.modelPolicy.allow = [] }", base, extra)
    assert "not allowed" not in switch("spare/other")


def test_stored_jobs_are_read(scratch, line):
    deploy(scratch, line, "")
    rpc, yearly = scratch.gateway.rpc, {"kind": "cron", "expr": "0 0 1 7 *"}
    payloads = {
        "brief": {"kind": "agentTurn", "message": "Good morning"},
        "check": {"kind": "command", "argv": ["sh", "-lc", "/usr/bin/uname -a"]},
    }
    common = {"schedule": yearly, "sessionTarget": "isolated", "wakeMode": "now"}
    for name, payload in payloads.items():
        rpc.call("cron.add", name=name, payload=payload, delivery={"mode": "none"}, **common)
    jobs = stored_automations(load_state(locate_state(scratch.installation.state_dir)))
    for job in jobs:
        rpc.call("cron.remove", id=job.id)
    assert sorted(job.text for job in jobs) == [
        'automation "brief" agent main every 24h',
        'automation "check" command /usr/bin/uname -a',
    ]


@pytest.fixture
def telegram(scratch):
    stand_in = Telegram()
    scratch.gateway.run_channels(True)
    yield stand_in
    scratch.gateway.run_channels(False)
    stand_in.close()


@pytest.mark.matrix  # it restarts the Gateway twice
def test_two_senders_do_not_share_a_conversation(scratch, line, telegram):
    (bot,) = telegram.bots.values()

    def second_sees_the_first():
        for sender, words in ((FIRST, PRIVATE), (SECOND, "hello")):
            script, before = scratch.model.script(), len(bot.replies_to(sender))
            bot.receive(sender, f"{script.cue} {words}")
            wait_for(
                "a reply", lambda sender=sender, before=before: bot.replies_to(sender)[before:]
            )
        return PRIVATE in json.dumps(script.requests)

    channel = f'channel telegram {{ dm allowlist "{FIRST}", "{SECOND}" }}\n'
    deploy(scratch, line, channel, extra=telegram.settings())
    assert not second_sees_the_first()
    shared = 'gateway { set session.dmScope = "main" }'
    deploy(scratch, line, channel + shared, extra=telegram.settings())
    scratch.restart()  # a channel keeps the routes that it started with
    assert second_sees_the_first()
