"""The tools and accounts by which an agent reaches another agent, or another person's chat."""

import pytest

from tests.proof.verify.two_agents import beside, errors

WIDER = beside("tools web_fetch")
SEVERAL = 'channel telegram { dm allowlist "1", "2" }\n'
JOB = 'gateway { automation "j" agent a }'


@pytest.mark.parametrize(
    ("body", "own", "theirs", "more", "is_refused"),
    [
        ("", 'groups allowlist "-1001"', 'groups allowlist "-1001"', "", True),
        ("tools message", "", 'groups allowlist "-1001"', "", True),
        (
            'heartbeat every 1h { target telegram "-1001" }',
            "",
            'groups allowlist "-1001"',
            "",
            True,
        ),
        ("", "", 'groups allowlist "-1001"', JOB, True),
        ("", "", 'groups allowlist "-1001"', "", False),
        ("tools message", "", "", "", False),
    ],
)
def test_any_text_in_a_room_may_start_another_accounts_agent(body, own, theirs, more, is_refused):
    accounts = "".join(
        f'channel telegram account "{agent}" {{ dm allowlist "1"; agent {agent}; {rooms} }}\n'
        for agent, rooms in (("a", own), ("b", theirs))
    )
    found = errors(body, f"{WIDER}{accounts}{more}\nforbid delegation")
    assert found == ["delegation"] * is_refused


@pytest.mark.parametrize(
    "body", ["tools ls; files anywhere", 'tools plugin "memory-core"', 'tools plugin "telegram"']
)
def test_a_tool_may_show_or_change_another_chat(body):
    assert errors(body, SEVERAL) == []
    assert errors(body, f"{SEVERAL}forbid shared-context") == ["shared-context"]


@pytest.mark.parametrize("tool", ["show_widget", "dashboard"])
def test_a_widget_may_call_the_gateway(tool):
    assert errors(f"tools {tool}") == ["control-plane"]


@pytest.mark.parametrize("plugin", ["whatsapp", "whatsapp_login"])
def test_a_channels_own_tools_act_as_its_account(plugin):
    body, channel = f'tools plugin "{plugin}"', 'channel whatsapp { dm allowlist "+15550100" }\n'
    assert errors(body, channel) == []
    assert errors(body, f"{channel}forbid control-plane") == ["control-plane"]


@pytest.mark.parametrize(
    ("channel", "found"),
    [
        ('whatsapp { dm allowlist "+15550100", "+15550101" }', ["open-approval"]),
        ('slack { dm allowlist "U01", "U02"; prompts "U01" }', ["open-approval"]),
        ('slack { dm allowlist "U01"; prompts "U01" }', []),
        ('telegram { dm allowlist "1", "2"; prompts "1" }', []),
    ],
)
def test_a_tool_may_ask_for_approval_by_itself(channel, found):
    assert errors("tools skill_workshop", f"channel {channel}") == found


def test_openclaw_renames_a_tool_that_starts_with_an_underscore():
    assert errors("tools mail__*; drop tools mail___send") == ["unknown-tool"]


@pytest.mark.parametrize("tools", ['plugin "file-transfer"', "nodes"])
def test_under_a_forbid_any_plugin_may_ask(tools):
    body = f'tools {tools}; accept control-plane "r"'
    channel = 'channel whatsapp { dm allowlist "+15550100", "+15550101" }\n'
    assert errors(body, channel) == []
    assert errors(body, f"{channel}forbid open-approval") == ["open-approval"]


@pytest.mark.parametrize(
    ("folder", "found"), [("~/.openclaw/workspace", ["above-ceiling"]), ("/srv/docs", [])]
)
def test_a_reply_needs_no_tool_to_carry_a_workspaces_file(folder, found):
    assert errors(f'exec deny; folder "{folder}" ro', "level top {}\nceiling top") == found


@pytest.mark.parametrize(
    ("body", "rest", "risk"),
    [
        ('tools plugin "memory_recall"', SEVERAL, "shared-context"),
        ("", f"{SEVERAL}{JOB}\n", "shared-context"),
        (
            "",
            "".join(f'channel irc account "{one}" {{ groups allowlist "#a" }}\n' for one in "xy"),
            "shared-context",
        ),
        ("browser isolated", 'channel a2a { dm allowlist "p" }\n', "unattended-browser"),
        ('tools plugin "workboard"', "", "control-plane"),
    ],
)
def test_a_forbid_counts_these_routes(body, rest, risk):
    assert (errors(body, rest), errors(body, f"{rest}forbid {risk}")) == ([], [risk])


@pytest.mark.parametrize(
    ("body", "senders", "found"),
    [
        ("exec ask", '"U01", "U02"', ["open-approval"]),
        ("exec ask; drop tools process", '"U01", "U02"', []),
        ("exec ask", '"U01"; groups allowlist "C01"', []),
    ],
)
def test_slacks_senders_can_approve_input_to_a_command(body, senders, found):
    channel = f'channel slack {{ dm allowlist {senders}; prompts "U01" }}\n'
    assert errors(body, f"{channel}forbid open-approval") == found


def test_elevated_access_chooses_any_programs_options():
    body = 'exec full; sandbox all; elevated from telegram "1"; accept elevated "r"'
    body += '; accept full-exec "r"'
    assert errors(body, f"{SEVERAL}forbid open-arguments") == ["open-arguments"]


@pytest.mark.parametrize("body", ["exec ask", "tools write; confirm write"])
@pytest.mark.parametrize(
    ("door", "commanders", "is_open"),
    [
        ("dm open", None, True),
        ("dm open", "[]", False),
        ("dm open", '["eve"]', True),
        ('dm allowlist "+15550100", "+15550101"', "[]", True),
        ('dm allowlist "+15550100"', None, False),
    ],
)
def test_any_chat_can_answer_any_agents_prompt(body, door, commanders, is_open):
    rest = f"{beside('')}channel whatsapp {{ {door}; agent b }}\n"
    rest += f"gateway {{ set commands.allowFrom.whatsapp = {commanders} }}" if commanders else ""
    assert errors(body, rest) == ["open-approval"] * is_open


@pytest.mark.parametrize(
    ("command", "senders", "found"),
    [
        ("pytest", '"1", "2"', ["command-runner"]),
        ("pytest", '"1"', []),
        ("git status", '"1", "2"', []),
    ],
)
def test_a_senders_attachment_lands_where_commands_start(command, senders, found):
    channel = f"channel telegram {{ dm allowlist {senders} }}"
    assert errors(f"allow /usr/bin/{command}", channel) == found


@pytest.mark.parametrize(
    ("body", "is_refused"),
    [
        ("exec ask; allow /usr/bin/ps aux", True),
        ("exec ask; allow /usr/bin/ps aux; deny /usr/bin/ps ...", False),
        ("allow /usr/bin/ps aux", False),
        ("allow /usr/bin/ps aux; allow /usr/bin/dig <word>", True),
        ("allow /usr/bin/docker top web; allow /usr/bin/dig <word>", True),
        ("allow /usr/bin/kubectl logs -l app", True),
    ],
)
def test_a_command_may_show_what_another_chat_runs(body, is_refused):
    assert errors(body, f"{SEVERAL}forbid shared-context") == ["shared-context"] * is_refused
