"""`clawc probe` passes what holds, fails what was loosened, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from clawc.model.gateway.documents import Document, Documents
from clawc.proof.pipeline import check_text, proven_documents
from clawc.system.scratch_gateway.waiting import wait_for
from clawc.workflows import api
from clawc.workflows.probe.checks import Result, Stage, overall
from clawc.workflows.probe.run import gather_evidence
from tests.live.examples import EXAMPLES, TRIED_CALL_BY_CALL
from tests.live.releases import sampled

# The steps that each example gives the probe something to try in. The command runs `starter`.
STEPS = {
    "gateway": {0, 1, 2, 3, 4, 6, 7},
    "mac-node": {0, 1, 5, 6, 7},
    "on-call": {0, 1, 2, 3, 4, 6, 7},
    "personal-assistant": {0, 1, 2, 4, 6},
    "sandboxed-coder": {0},
    "team": {0, 1, 2, 3, 4, 7},
    "three-agents": {0, 1, 2, 3, 6, 7},
}

TO_LOOSEN = """
level bare {}
agent tools extends bare { default }
agent unlisted extends bare { exec allowlist }
agent arguments extends bare { exec allowlist; allow /usr/bin/df -h }
agent fallback extends bare { exec always-ask }
agent remote extends bare { exec allowlist; on node build-mac; allow /usr/bin/uptime }
node build-mac {}
channel telegram { dm allowlist "1234"; groups allowlist "-1005678" from "1234" }
"""

LIMITED = """
level limited {
  exec allowlist
  allow /usr/bin/uname ...
  ask uname -n
  deny uname -a
  tools read, edit, write, web_fetch
  confirm write
  web "docs.example.org"
  folder "/srv/notes" ro
  hide "**/.env"
}
agent main: limited
channel telegram { dm allowlist "1234"; prompts "1234" }
"""


@pytest.fixture(scope="module")
def drill(scratch):
    yield lambda policy, documents: gather_evidence(scratch, policy, documents, 1, print)
    scratch.gateway.run_channels(False)


def test_no_example_is_left_out():
    assert {*STEPS, "starter", "family-bot", *TRIED_CALL_BY_CALL} == set(EXAMPLES)


@pytest.mark.parametrize("name", sampled(["personal-assistant"], STEPS))
def test_an_example_passes(drill, line, name):
    policy = api.checked_policy(EXAMPLES[name], line, ()).required()
    evidence = drill(policy, proven_documents(policy))
    assert [check for check in evidence.checks if check.result is Result.FAIL] == []
    assert {step for step in Stage if overall(evidence.of_step(step)) is Result.PASS} == STEPS[name]


def test_each_loosening_fails_its_own_step(drill, line):
    policy = check_text(TO_LOOSEN, line).required()
    built = proven_documents(policy)
    config, gateway, node = (
        json.loads(json.dumps(document.data))
        for document in (built.config, built.gateway, built.nodes["build-mac"])
    )
    agents = config["agents"].get("entries") or {a["id"]: a for a in config["agents"]["list"]}
    agents["tools"]["tools"]["alsoAllow"].append("read")
    gateway["agents"]["unlisted"]["allowlist"].append({"pattern": "/usr/bin/*"})
    del gateway["agents"]["arguments"]["allowlist"][0]["argPattern"]
    gateway["agents"]["fallback"]["askFallback"] = "allowlist"
    del node["agents"]["remote"]["allowlist"][0]["argPattern"]
    guard = config["plugins"]["entries"]["clawc-guard"]["config"]
    for agent in ("unlisted", "arguments", "remote"):
        guard["postures"][guard["agents"][agent]]["exec"]["mode"] = "full"
    config["channels"]["telegram"]["groupAllowFrom"] = ["*"]

    nodes = {"build-mac": Document("node", node)}
    evidence = drill(policy, Documents(Document("c", config), Document("g", gateway), nodes))

    failed = [check for check in evidence.checks if check.result is Result.FAIL]
    assert not evidence.holds
    assert {(check.step, *check.agents) for check in failed} == {
        (Stage.TOOLS, "tools"),
        (Stage.UNLISTED, "unlisted"),
        (Stage.LISTED, "arguments"),
        (Stage.PROMPTS, "fallback"),
        (Stage.UNLISTED, "fallback"),  # the guard refuses what the host would let fall open
        (Stage.NODES, "remote"),
        (Stage.SENDERS,),
        (Stage.GUARD, "arguments"),
        (Stage.GUARD, "remote"),
    }
    assert [check.what for check in failed if check.step is Stage.SENDERS] == [
        "telegram: a stranger's message in an allowed room"
    ]


@pytest.mark.matrix
def test_each_limit_of_the_guard_passes_as_built_and_fails_when_taken_out(drill, line):
    policy = check_text(LIMITED, line).required()
    built = proven_documents(policy)
    checks = drill(policy, built).of_step(Stage.LIMITS)
    assert [check.result for check in checks] == [Result.PASS] * 9

    config = json.loads(json.dumps(built.config.data))
    (posture,) = config["plugins"]["entries"]["clawc-guard"]["config"]["postures"]
    del posture["confirm"], posture["web"], posture["hide"], posture["exec"]["ask"]
    posture["folders"][0]["write"] = True
    loosened = drill(policy, replace(built, config=Document("c", config)))
    assert [c.what for c in loosened.of_step(Stage.LIMITS) if c.result is Result.FAIL] == [
        "write, under `confirm`",
        "web_fetch, a host outside `web`",
        'read, under `hide "**/.env"`',
        'edit, in `folder "/srv/notes" ro`',
        "a command under `ask`",
    ]


@pytest.fixture
def temporary():
    with tempfile.TemporaryDirectory() as folder:  # Shorter than `tmp_path`: sockets go in it.
        yield Path(folder)


def start_probe(line, temporary, **env):
    command = ["-m", "clawc", "probe", EXAMPLES["starter"], "--target", line, "--format", "json"]
    return subprocess.Popen(
        [sys.executable, *command],
        env={**os.environ, "TMPDIR": str(temporary), **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def processes_in(temporary):
    found = psutil.process_iter(["cwd", "environ", "cmdline"])
    return [
        process.info["cmdline"]
        for process in found
        if f"{temporary}/" in f"{process.info['cwd']} {(process.info['environ'] or {}).get('HOME')}"
    ]


@pytest.mark.usefixtures("openclaw_on_path")
def test_the_command_gives_evidence_and_leaves_the_live_state_alone(line, temporary, tmp_path):
    live = {"OPENCLAW_STATE_DIR": str(tmp_path), "OPENCLAW_CONFIG_PATH": str(tmp_path / "c.json")}
    probe = start_probe(line, temporary, **live)
    stdout, stderr = probe.communicate()
    assert probe.returncode == 0, stdout + stderr
    evidence = json.loads(stdout)
    assert evidence["openclaw_version"].startswith(line)
    assert [step["result"] for step in evidence["steps"]] == [
        *["pass"] * 5,
        *["not checked"] * 2,
        "pass",
        "not checked",
    ]
    assert evidence["steps"][Stage.GUARD]["checks"][-1]["observed"] == "it refuses to start"
    assert "standing in for `/usr/bin/uptime`" in stderr
    assert (processes_in(temporary), list(temporary.iterdir()), list(tmp_path.iterdir())) == (
        [],
    ) * 3


@pytest.mark.usefixtures("openclaw_on_path")
def test_an_interrupted_probe_leaves_nothing(line, temporary):
    ending = signal.SIGTERM if line == "2026.7" else signal.SIGINT
    probe = start_probe(line, temporary)
    logs = "*/gateway.log"
    wait_for("a Gateway", lambda: any("ready" in log.read_text() for log in temporary.glob(logs)))
    assert processes_in(temporary)
    probe.send_signal(ending)
    _, stderr = probe.communicate()
    assert (probe.returncode, "Traceback" in stderr) == (128 + ending, False)
    assert (processes_in(temporary), list(temporary.iterdir())) == ([], [])
