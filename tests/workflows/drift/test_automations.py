"""Stored jobs against the policy's `automation` lines, and the devices that operate a Gateway."""

import json

import pytest

from clawc.model.wording import duration_text
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.schedules import shortest_interval_ms
from clawc.openclaw.read.section import Section
from clawc.system.state.loading import load_state
from clawc.system.state.paths import StatePaths
from tests.program import clawc
from tests.workflows.drift.states import LINES, Deployed, write_json

POLICY = """
level l {}
agent main extends l { default }
agent ops: l
gateway {
  automation "brief" agent main
  automation "backup" command /usr/bin/restic backup <path /srv>
  accept unattended-work "It only reads."
}
"""
TURN = {"payload": {"kind": "agentTurn", "message": "Good morning"}}
DAILY = {**TURN, "schedule": {"kind": "cron", "expr": "0 7 * * *"}}
DREAM = "__openclaw_memory_core_short_term_promotion_dream__"


def command(*argv, **more):
    return {"payload": {"kind": "command", "argv": list(argv), **more}}


def with_job(tmp_path, name, definition, line=LINES[0], enabled=1):
    deployed = Deployed(tmp_path, line, POLICY)
    row = "j1", name, enabled, definition.get("agentId"), json.dumps(definition)
    deployed.sql("INSERT INTO cron_jobs VALUES (?, ?, ?, ?, ?)", *row)
    return deployed


@pytest.mark.parametrize(
    ("name", "definition", "beyond"),
    [
        ("brief", TURN, None),
        ("brief", {**TURN, "agentId": "ops"}, "agent ops"),
        ("brief", {**TURN, "sessionTarget": "session:agent:ops:x"}, "agent ops"),
        ("other", TURN, "agent main"),
        (
            "brief",
            {**TURN, "schedule": {"kind": "on-exit", "command": "/bin/id"}},
            "command /bin/id",
        ),
        ("backup", command("/usr/bin/restic", "backup", "/srv/a"), None),
        ("backup", command("sh", "-lc", "/usr/bin/restic backup '/srv/a'"), None),
        ("backup", command("/usr/bin/restic", "forget"), "command /usr/bin/restic forget"),
        (
            "backup",
            command("sh", "-lc", "/usr/bin/restic backup /srv/a; id"),
            'command sh -lc "/usr/bin/restic backup /srv/a; id"',
        ),
        (
            "backup",
            command("/usr/bin/restic", "backup", "/srv/a", env={"DB_PASSWORD": "hunter2"}),
            "command env <any> /usr/bin/restic backup /srv/a",
        ),
        (
            "heartbeat-ops",
            {"declarationKey": "heartbeat:ops", "payload": {"kind": "heartbeat"}},
            None,
        ),
        ("dream", {"payload": {"kind": "agentTurn", "message": DREAM}}, None),
        ("odd", {"payload": 7}, "agent main"),
    ],
)
def test_a_job_needs_a_line_that_covers_it(tmp_path, name, definition, beyond):
    status, result = with_job(tmp_path, name, definition).drift()
    expected = [f'automation "{name}" {beyond}'] if beyond else []
    assert [change["after"] for change in result["changes"]] == expected
    assert status == (3 if beyond else 0)
    assert all("`openclaw cron remove j1`" in change["hint"] for change in result["changes"])


@pytest.mark.parametrize(
    ("schedule", "every"),
    [
        ({"kind": "every", "everyMs": 60_000}, "1m"),
        ({"kind": "at", "at": "2030-01-01T00:00:00Z"}, "8760h"),
        *(
            ({"kind": "cron", "expr": expression}, every)
            for expression, every in {
                "* * * * *": "1m",
                "*/10 * * * * *": "10s",
                "*/25 * * * *": "10m",
                "0 7 * * *": "24h",
                "0 1,23 * * *": "2h",
                "5,50 9-17 * * 1-5": "15m",
                "0 9 * * MON": "168h",
                "0 9 * * 6,7": "24h",
                "0 9 15 * 1": "24h",
                "0 9/2 * * *": "1h",
                "@daily": None,
            }.items()
        ),
        ({"kind": "stream"}, None),
    ],
)
def test_a_jobs_shortest_interval(schedule, every):
    found = shortest_interval_ms(Section({"schedule": schedule}, "", "", Findings()))
    assert (duration_text(found) if found else None) == every


@pytest.mark.parametrize(
    ("jobs", "beyond"),
    [
        ([DAILY], set()),
        ([{**TURN, "schedule": {"kind": "every", "everyMs": 60_000}}], {" every 1m"}),
        ([{**DAILY, "pacing": {"max": "1h"}}], {""}),
        ([DAILY, DAILY], {" every 12h"}),
    ],
)
def test_jobs_may_run_only_as_often_as_their_line_says(tmp_path, jobs, beyond):
    deployed = Deployed(tmp_path, LINES[0], POLICY.replace("agent main\n", "agent main every 1d\n"))
    for number, job in enumerate(jobs):
        row = f"j{number}", "brief", 1, None, json.dumps(job)
        deployed.sql("INSERT INTO cron_jobs VALUES (?, ?, ?, ?, ?)", *row)
    found = {change["after"] for change in deployed.drift()[1]["changes"]}
    assert found == {f'automation "brief" agent main{every}' for every in beyond}


def test_a_disabled_job_is_no_drift(tmp_path):
    assert with_job(tmp_path, "other", TURN, enabled=0).drift()[0] == 0


@pytest.mark.parametrize("line", LINES)
def test_every_command_sees_a_job(tmp_path, line):
    deployed = with_job(tmp_path, "nightly", {**DAILY, "agentId": "ops"}, line)
    state, imported = deployed.state_dir, tmp_path / "imported.clawpolicy"
    assert clawc("diff", deployed.policy, state).status == 3
    assert "nightly" in clawc("report", state).stdout
    assert "nightly" in clawc("explain", state, "ops").stdout
    assert clawc("import", "--state-dir", state, "-o", imported).status == 0
    assert 'automation "nightly" agent ops every 24h' in imported.read_text()
    assert clawc("drift", imported, "--state-dir", state).status == 0


def test_operator_devices_are_read_from_the_store_and_from_the_older_file(tmp_path):
    deployed = Deployed(tmp_path, LINES[0], POLICY)
    deployed.pair_node("mac")
    row = "d1", "Laptop", "linux", "operator", "[]", '["operator.admin"]'
    deployed.sql("INSERT INTO device_pairing_paired VALUES (?, ?, ?, ?, ?, ?)", *row)
    older = {"d2": {"roles": ["operator"], "scopes": ["operator.read"]}, "d3": {"role": "node"}}
    write_json(deployed.state_dir / "devices" / "paired.json", older)
    state = load_state(StatePaths(deployed.state_dir, deployed.config_file))
    assert [(one.name, one.scopes) for one in state.operators] == [
        ("Laptop", ("operator.admin",)),
        ("d2", ("operator.read",)),
    ]
    audit = clawc("audit", deployed.policy, "--state-dir", deployed.state_dir).stdout
    assert "the device Laptop is paired as an operator, with operator.admin" in audit
