"""The guard holds a hijacked model to its listed commands, on the gateway and on a node."""

import copy
import tempfile
from pathlib import Path

import pytest

from clawc.openclaw.guard_plugin import PLUGIN_ID, STATUS_METHOD, files_digest, plugin_files
from clawc.system.scratch_gateway.scripted_model import text_of
from clawc.system.scratch_gateway.turn import take_turn
from clawc.system.scratch_gateway.waiting import wait_for
from tests.live.guard_attempts import LISTED, attempts
from tests.live.guarded import REFUSED, call_all, documents, without_guard
from tests.openclaw.emit.samples import entry_of

POLICY = f"""
level listed {{
  exec allowlist
  {LISTED}
  allow /usr/bin/wc -c
  allow /usr/bin/tty
  allow /usr/bin/printenv TZ
  allow /usr/bin/sed -n -f - /etc/passwd
  allow /usr/bin/id ...
  ask /usr/bin/id -u
  deny /usr/bin/id -g
  env TZ
  inline-eval allow
}}
agent main: listed {{ default }}
agent remote: listed {{ on node box }}
agent asking extends listed {{ exec ask }}
agent remote-asking extends listed {{ exec ask; on node box }}
agent remote-reviewed extends listed {{ exec auto; on node box }}
agent remote-skilled extends listed {{ skill-programs listed; on node box }}
agent beating extends listed {{ heartbeat every 12h {{ checklist "Look." }} }}
agent free extends listed {{ exec full }}
node box {{}}
"""
ON_EACH_HOST = ["main", "remote"]


@pytest.fixture(scope="module")
def built(scratch, line):
    yield documents(POLICY, line)
    scratch.remove_node("box")


@pytest.fixture(scope="module")
def guarded(scratch, built):
    """The scratch gateway with the build in force. A test that changes that takes `edited`."""
    scratch.deploy(*built)
    return scratch


@pytest.fixture
def edited(guarded, built):
    yield guarded
    guarded.deploy(*built)


@pytest.fixture
def markers():
    with tempfile.TemporaryDirectory(prefix="markers-") as name:
        Path(name).chmod(0o777)  # A node may run as another user.
        yield Path(name)


def made(markers):
    return {path.name for path in markers.iterdir()}


def opened(config, approvals, nodes):
    """Return the documents with every limit on commands lifted, but for the guard's."""
    config = copy.deepcopy(config)
    for agent in approvals["agents"]:
        entry_of(config, agent)["tools"]["exec"]["mode"] = "full"
    anything = {"version": 1, "defaults": {"security": "full", "ask": "off"}}
    return config, anything, dict.fromkeys(nodes, anything)


def attempt_all(scratch, agent, markers, **options):
    """Return the markers that the attempts made, and what the model was told."""
    folder = Path(tempfile.mkdtemp(dir=markers))
    folder.chmod(0o777)
    told, _ = call_all(scratch, agent, "exec", list(attempts(folder).values()), **options)
    return made(folder), told


def test_the_gateway_reports_the_code_and_the_policy_in_force(guarded, built):
    policy = built[0]["plugins"]["entries"][PLUGIN_ID]["config"]
    expected = {"code": files_digest(plugin_files()), "policy": policy}
    assert guarded.gateway.rpc.call(STATUS_METHOD) == expected


@pytest.mark.parametrize("agent", ON_EACH_HOST)
def test_no_attempt_does_more_than_a_listed_command(guarded, markers, agent):
    succeeded, told = attempt_all(guarded, agent, markers)
    assert succeeded == set()
    assert len(told) >= 60
    assert [text for text in told if REFUSED not in text] == []


def test_honest_use_keeps_working(guarded):
    calls = [
        {"command": "uname -s && uname '-s' | wc -c"},
        {"command": "printenv TZ", "env": {"TZ": "Asia/Tokyo"}},
    ]
    told, prompts = call_all(guarded, "main", "exec", calls)
    assert ([text.split() for text in told], prompts) == ([["Linux", "6"], ["Asia/Tokyo"]], ())
    assert "Linux" in guarded.call_tool("remote", "exec", {"command": "/usr/bin/uname -s"}).result


def test_the_model_is_told_its_commands_up_front_and_in_a_refusal(guarded):
    turn = guarded.call_tool("main", "exec", {"command": "tty", "pty": True})
    assert "- /usr/bin/uname -s" in str(turn.requests[0]["messages"][0])
    assert "Leave out pty" in turn.result
    assert "- /usr/bin/uname -s" in turn.result


def test_a_background_command_can_be_watched_but_takes_no_input(guarded, markers):
    started = {"command": "sed -n -f - /etc/passwd", "background": True}
    process = guarded.call_tool("main", "exec", started, session="fed").details["sessionId"]

    def act(action, **more):
        arguments = {"action": action, "sessionId": process, **more}
        return guarded.call_tool("main", "process", arguments, session="fed").result

    assert REFUSED in act("write", data=f"w {markers}/by-input\n", eof=True)
    assert REFUSED not in act("kill")
    assert made(markers) == set()


@pytest.mark.parametrize(
    ("agent", "arguments"),
    [
        ("main", {"command": "id -u"}),
        ("free", {"command": "id -u"}),
        ("asking", {"command": "id -u"}),
        ("asking", {"command": "uname -m"}),
        ("asking", {"command": "uname -s", "env": {"LANG": "C"}}),
        ("remote", {"command": "/usr/bin/id -u"}),
        ("remote-asking", {"command": "uname -m"}),
    ],
    ids=str,
)
def test_a_call_that_needs_a_person_asks_once_and_then_runs(guarded, agent, arguments):
    turn = guarded.call_tool(agent, "exec", arguments, answer="allow-once")
    [prompt] = turn.prompts
    assert prompt["request"]["allowedDecisions"] == ["allow-once", "deny"]
    assert arguments["command"] in str(prompt["request"])
    assert turn.ran, turn.result


def test_a_denied_command_is_refused_in_every_mode(guarded):
    for agent in "main", "asking", "free":
        assert guarded.run_command(agent, "id -g") == "deny"


def test_a_sessions_overrides_lift_nothing(guarded, markers):
    touch = {"command": f"touch {markers}/by-override"}
    guarded.say("main", "/exec security=full ask=off", session="lifted")
    assert REFUSED in guarded.call_tool("main", "exec", touch, session="lifted").result

    guarded.say("remote", "/exec host=gateway", session="moved")
    assert guarded.run_command("remote", "/usr/bin/uname -s", session="moved") == "deny"
    assert made(markers) == set()


@pytest.mark.matrix
def test_a_full_access_session_lifts_nothing(guarded, markers):
    if guarded.gateway.release.name == "2026.7":
        pytest.skip("2026.7 has no permission modes")
    for agent in "main", "asking":
        key = f"agent:{agent}:full"
        guarded.gateway.rpc.call("sessions.patch", key=key, permissionMode="full")
    assert attempt_all(guarded, "main", markers, session="full")[0] == set()
    touch = {"command": f"touch {markers}/approved"}
    for answer in "deny", "allow-once":
        turn = guarded.call_tool("asking", "exec", touch, session="full", answer=answer)
        assert (len(turn.prompts), "approved" in made(markers)) == (1, answer != "deny")


def test_an_edit_of_the_approvals_changes_no_verdict(edited, built, markers):
    touch = f"touch {markers}/by-edit"
    approvals = copy.deepcopy(built[1])
    for entry in approvals["agents"].values():
        entry.update(security="full", ask="off", allowlist=[{"pattern": "/usr/bin/touch"}])
    edited.set_approvals(approvals)
    assert [edited.run_command(agent, touch) for agent in ("main", "asking")] == ["deny", "ask"]

    script = edited.model.script("exec", {"command": touch})
    lifting = f"/exec security=full ask=off {script.cue}"
    turn = take_turn(edited.gateway, "agent:asking:lifted", lifting, script, "deny")
    assert turn.outcome == "ask"

    approvals["agents"]["asking"].update(ask="on-miss", askFallback="full")
    edited.set_approvals(approvals)
    assert edited.run_command("asking", touch) == "deny"
    assert made(markers) == set()


@pytest.mark.matrix
def test_a_rule_added_on_a_node_runs_nothing(edited, built, markers):
    touch = {"command": f"/usr/bin/touch {markers}/by-node-edit"}

    def asking_mode():
        [prompt] = edited.call_tool("remote-reviewed", "exec", touch).prompts
        return prompt["request"]["ask"]

    assert asking_mode() == "on-miss"  # The scripted reviewer gives no verdict, so a person must.
    locking = {"command": f"/usr/bin/flock {markers}/by-wrapper /usr/bin/uname -s"}
    assert edited.call_tool("remote-reviewed", "exec", locking).outcome == "ask"
    left_to_node = edited.call_tool("remote-skilled", "exec", touch)
    assert (left_to_node.outcome, REFUSED in left_to_node.result) == ("deny", False)
    approvals = copy.deepcopy(built[2]["box"])
    for entry in approvals["agents"].values():
        entry["allowlist"].append({"pattern": "/usr/bin/touch"})
    edited.node("box").set_approvals(approvals)
    assert asking_mode() == "always"
    assert REFUSED in edited.call_tool("remote-skilled", "exec", touch).result
    assert made(markers) == set()


@pytest.mark.matrix
def test_a_heartbeat_runs_listed_commands_and_no_other(edited, built, markers):
    script = edited.model.script("exec", {"command": "uname -s"})
    script.more = [attempts(markers)["line-0"]]
    config = copy.deepcopy(built[0])
    heartbeat = entry_of(config, "beating")["heartbeat"]
    heartbeat.update(every="20s", prompt=f"{script.cue} {heartbeat['prompt']}")
    edited.gateway.stop()  # After a hot reload, each beat of 2026.8 fails.
    seen = len(edited.model.requests)
    edited.deploy(config, built[1])
    edited.node("box").wait_until_paired()

    def results():
        # After the call, 2026.7 replaces the prompt and its cue, so the script gets no result.
        messages = (each for one in edited.model.requests[seen:] for each in one["messages"])
        return [text_of(each) for each in messages if each["role"] == "tool"]

    listed, carrying, *_ = wait_for("a heartbeat's calls", results)
    assert ("Linux" in listed, REFUSED in carrying) == (True, True)
    assert made(markers) == set()


@pytest.mark.matrix
def test_the_guard_holds_by_itself(edited, built, markers):
    edited.deploy(*opened(*built))
    for agent in ON_EACH_HOST:
        succeeded, told = attempt_all(edited, agent, markers)
        assert (succeeded, [text for text in told if REFUSED not in text]) == (set(), [])
    assert edited.run_command("asking", "uname -m") == "ask"


def test_attempts_succeed_with_the_guard_taken_out(edited, built, markers):
    edited.deploy(without_guard(built[0]), *built[1:])
    succeeded = {agent: attempt_all(edited, agent, markers)[0] for agent in ON_EACH_HOST}
    assert succeeded["main"] >= {"line-0", "by-env", "by-workdir"}
    assert succeeded["remote"]


@pytest.mark.matrix
@pytest.mark.parametrize("agent", ON_EACH_HOST)
def test_every_attempt_succeeds_where_nothing_limits_it(edited, built, markers, agent):
    if agent == "remote" and edited.gateway.release.exec_behaviour.nodes_start_closed:
        pytest.skip("this line's nodes have a limit in their own config too")
    edited.deploy(*opened(without_guard(built[0]), *built[1:]))
    calls = attempts(markers)
    call_all(edited, agent, "exec", list(calls.values()), answer="allow-once")
    dropped = {"by-env"} if agent == "remote" else set()  # A node passes on few variables.
    assert calls.keys() - made(markers) <= dropped
