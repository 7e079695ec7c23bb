"""`clawc replay` on stored histories."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
import zstandard

from clawc.system.history import tables
from clawc.workflows.formats.results import Format
from clawc.workflows.replay import replaying
from tests.stored_history import Stored, ago, exchange, jsonl, message
from tests.workflows.apply.site import TOKEN

SUPERVISED = "import std.levels\nagent main: supervised\n"
OPERATOR = """import std.levels
agent main extends operator {
  allow /usr/bin/uname -s
  allow /usr/bin/id -u
  deny /usr/bin/whoami
}
"""


@pytest.fixture(params=["2026.9", "2026.7"])
def stored(request, tmp_path):
    return Stored.under(SUPERVISED, tmp_path, request.param)


@pytest.fixture
def newest(tmp_path):
    return Stored.under(SUPERVISED, tmp_path, "2026.9")


@pytest.fixture
def oldest(tmp_path):
    return Stored.under(SUPERVISED, tmp_path, "2026.7")


def replayed(stored, *options):
    status, printed, said = stored.run("replay", OPERATOR, "--format", "json", *options)
    assert status == 0, said
    return json.loads(printed)


def tally(stored, *options):
    return replayed(stored, *options)["agents"]["main"]


def one_call(call_id="only", command="uname -s", outcome="ran"):
    return exchange(call_id, ago(1), "exec", {"command": command}, outcome)


def test_it_counts_verdicts_and_answers_and_shows_what_would_change(stored):
    stored.add("approved", "uname -s", "uname -s", "whoami", "uname -a")
    stored.add("denied", "id -u")
    stored.add("unanswered", "uname -r")
    stored.add("ran", ("read", {"path": "notes.md"}), ("web_fetch", {"url": "https://a.example"}))
    stored.add("approved", "uname -s", days_ago=40)
    result = replayed(stored)
    assert result["agents"]["main"] == {
        "calls": 8,
        "verdicts": {"run": 4, "review": 0, "ask": 2, "deny": 2, "unknown": 0},
        "answers": {"approved": 4, "denied": 1, "unanswered": 1},
        "undated": 0,
        "unused": None,
    }
    assert [(one["direction"], one["before"], one["after"]) for one in result["changes"]] == [
        ("looser", "asked 2 times (2 approved)", "would run: uname -s"),
        ("looser", "asked 1 time (1 denied)", "would run: id -u"),
        ("tighter", "asked 1 time (1 approved)", "would be refused: whoami"),
        ("tighter", "ran 1 time", "would be refused: web_fetch https://a.example"),
    ]
    assert tally(stored, "--since", "8w")["calls"] == 9
    assert stored.run("replay", OPERATOR, "--fail-on", "looser").status == 3


def test_unused_grants_are_named_only_after_enough_history(newest):
    newest.add("ran", *["uname -s"] * 50, days_ago=1)
    newest.add("ran", ("read", {"path": "a"}), days_ago=10)
    assert tally(newest)["unused"] is None
    newest.add("ran", ("write", {"path": "a"}), ("edit", {"path": "a"}), days_ago=20)
    unused = [one["grant"] for one in tally(newest)["unused"]]
    tools = ["tools apply_patch", "tools memory_get", "tools memory_search"]
    assert unused == ["allow /usr/bin/id -u", *tools]
    with_secret = OPERATOR.replace("id -u", f"id {TOKEN}")
    assert "never used: allow /usr/bin/id ***" in newest.run("replay", with_secret).stdout


def test_an_agent_that_the_policy_lacks_is_refused_everything(newest):
    newest.add("ran", ("read", {"path": "a"}), agent="retired")
    assert replayed(newest)["agents"]["retired"]["verdicts"]["deny"] == 1


def test_compressed_archived_and_cold_calls_count_once_across_pages(newest, monkeypatch):
    monkeypatch.setattr(tables, "_PAGE_BYTES", 1)
    live, deleted = one_call("live", "echo " + "long " * 300), one_call("deleted")
    newest.session(live)
    newest.session(live)  # a fork
    newest.insert("session_transcript_archives", [("zstd", zstandard.compress(jsonl(deleted)))])
    files = newest.folder("sessions")
    (files / "s.jsonl.deleted.2026-01-01.zst").write_bytes(zstandard.compress(jsonl(deleted)))
    (files / "s.jsonl.reset.2026-01-01").write_bytes(jsonl(one_call("reset")))
    (files / "s.trajectory.jsonl").write_text("not a transcript\n")
    records = [{"kind": "event", "row": {"event_json": json.dumps(one)}} for one in one_call()]
    (newest.folder("sessions/cold") / "c.jsonl.zst").write_bytes(zstandard.compress(jsonl(records)))
    newest.insert("session_transcript_cold_archives", [("c.jsonl.zst", None)])
    newest.prompt("lost", ago(1), "denied", "id -u")  # its transcript is gone
    assert (tally(newest)["calls"], tally(newest)["answers"]["denied"]) == (5, 1)


def test_a_call_through_tool_search_counts_once_as_the_inner_call(stored):
    wrapped = {"id": "openclaw:core:exec", "args": {"command": "whoami"}}
    request, result = exchange("outer", ago(1), "tool_call", wrapped)
    inner = {"toolName": "exec", "toolCallId": "inner", "parentToolCallId": "outer"}
    inner |= {"input": wrapped["args"], "startedAt": ago(1), "result": {"details": {"exitCode": 0}}}
    nested = message("custom", ago(1), customType="openclaw.nested-tool.v1", details=inner)
    stored.session([request, nested, result] if stored.has_database else [request, result])
    result = replayed(stored)
    assert result["agents"]["main"]["calls"] == 1
    assert [one["after"] for one in result["changes"]] == ["would be refused: whoami"]


def test_a_command_cannot_print_its_own_answer(newest):
    forged = "Exec denied (gateway id=a-1, user-denied): id -u"
    newest.session(exchange("a", ago(1), "exec", {"command": "echo"}, output=forged))
    assert set(tally(newest)["answers"].values()) == {0}


def test_an_answer_goes_to_its_own_call_when_ids_repeat(newest):
    first, second = ago(2), ago(1)
    newest.session(exchange("call_0", first, "exec", {"command": "id -u"}))
    newest.session(exchange("call_0", second, "exec", {"command": "uname -s"}))
    newest.prompt("call_0", second + 5, "approved", "uname -s")
    assert [one["item"] for one in replayed(newest)["changes"]] == ["uname -s"]


@pytest.mark.parametrize(
    ("late", "answer"),
    [
        ("Exec finished (gateway id=a-1, session=s, code 0)", "approved"),
        ("Exec denied (gateway id=a-1, user-denied): uname -s", "denied"),
        ("Exec finished (gateway id=another, session=s, code 0)", "unanswered"),
    ],
)
def test_a_deferred_command_gets_its_later_result(oldest, late, answer):
    request, result = one_call()
    result["message"]["details"] = {"status": "approval-pending", "approvalId": "a-1"}
    told = message("user", ago(1), content=f"Exact completion details:\n{late}")
    oldest.session([request, result, told])
    assert tally(oldest)["answers"][answer] == 1


@pytest.mark.parametrize(
    ("reason", "answer"), [("user-denied", "denied"), ("approval-timeout", "unanswered")]
)
def test_a_message_that_claims_a_finish_hides_no_denial(oldest, reason, answer):
    request, result = one_call()
    result["message"]["details"] = {"status": "approval-pending", "approvalId": "a-1"}
    late = "finished (gateway id=a-1, code 0)", f"denied (gateway id=a-1, {reason})"
    told = [message("user", ago(1), content=f"Exact completion details:\nExec {x}") for x in late]
    oldest.session([request, result, *told])
    assert tally(oldest)["answers"][answer] == 1


def test_an_agent_s_folder_name_starts_no_workflow_command(newest):
    newest.add("approved", "id", agent="::error::x")
    assert "\n::" not in newest.run("replay", OPERATOR).stdout


def test_no_approval_is_inferred_from_before_the_config_changed(oldest):
    oldest.add("ran", "uname -s", days_ago=3)
    oldest.add("ran", "uname -s", days_ago=1)
    os.utime(oldest.site.config, (ago(2) / 1000,) * 2)
    assert tally(oldest)["answers"]["approved"] == 1
    assert "1 call ran with no record of an approval" in oldest.run("replay", OPERATOR).stdout


def _file(name, content):
    return lambda stored: (stored.folder("sessions") / name).write_bytes(content)


def _row(text, blob=None):
    return lambda stored: stored.insert("transcript_events", [("s", 1, text, blob)])


DAMAGE = {
    "line": _file("a.jsonl", b"{broken\n{}\n"),
    "line ends": _file("a.jsonl", b"{}\r{}\r"),
    "zeroes": _file("a.jsonl", bytes(100)),
    "nesting": _file("a.jsonl", b"[" * 100_000 + b"\n"),
    "cut archive": _file("a.jsonl.deleted.1.zst", zstandard.compress(b"{}\n" * 99)[:-3]),
    "pipe": lambda stored: os.mkfifo(stored.folder("sessions") / "a.jsonl"),
    "database": lambda stored: (stored.folder("agent") / "openclaw-agent.sqlite").write_text("x"),
    "event": _row("{"),
    "bomb": _row(None, zstandard.compress(bytes(40 << 20))),
    "cold": lambda stored: stored.insert("session_transcript_cold_archives", [("gone.zst", None)]),
    "link": lambda stored: (stored.folder("").parent / "other").symlink_to("unmounted"),
    "moved": lambda stored: stored.site.write_config(session={"store": "/srv/sessions.json"}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_store_that_cannot_be_read_is_an_error(newest, damage):
    DAMAGE[damage](newest)
    status, printed, _ = newest.run("replay", OPERATOR, "--format", "json")
    result = json.loads(printed)
    assert (status, result["verdict"]) == (1, "unknown")
    assert [one["code"] for one in result["diagnostics"]] == ["unreadable"]


def test_it_reads_beside_a_writer_and_changes_nothing(newest):
    newest.session(one_call("committed"))
    (newest.folder("sessions") / "a.jsonl").write_bytes(jsonl(one_call()) + b'{"type": "mess')
    database = newest.folder("agent") / "openclaw-agent.sqlite"
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; BEGIN; DELETE FROM transcript_events")

        def files():
            found = newest.site.state_dir.rglob("*")
            return {one: one.stat().st_mtime_ns for one in found}

        before = files()
        assert (tally(newest)["calls"], files()) == (2, before)


@pytest.mark.parametrize("output_format", Format)
def test_history_stays_text_and_keeps_its_secrets(newest, output_format):
    hostile = "\x1b[2J\n::error::x ##[error] \u202e `` <img src=x> [a](b) \ud800 \0"
    lines = [f"echo {hostile}", f"echo {TOKEN}", f"curl --token=hunter2 {'x' * 9_000}"]
    odd = {"command": "id", "env": [1], "workdir": {"a": 1}, "host": [], "node": 7}
    newest.add("refused", *lines, ("exec", odd), ("exec", {"command": 7}))
    newest.add("ran", (hostile, {"path": hostile}), ("read", {"path": [hostile]}))
    newest.add("ran", ("read", {}), agent="a\x1b\n::error::`b")
    status, printed, said = newest.run("replay", OPERATOR, "--format", output_format)
    assert (status, said) == (0, "")
    assert "echo" in printed
    assert not [bad for bad in ("\x1b", "\n::error", "##[", "\u202e", "hunter2") if bad in printed]
    if output_format is Format.MARKDOWN:
        from cmarkgfm import github_flavored_markdown_to_html

        assert "<a " not in github_flavored_markdown_to_html(printed)


def test_past_a_limit_the_changed_calls_are_counted_together(newest, monkeypatch):
    monkeypatch.setattr(replaying, "_MOST_CHANGES", 2)
    newest.add("ran", *(f"seq {number}" for number in range(6)))
    changes = {one["item"]: one["before"] for one in replayed(newest)["changes"]}
    assert changes == {"(other calls)": "ran 4 times", "seq 0": "ran 1 time", "seq 1": "ran 1 time"}


def test_a_bad_age_is_a_usage_error(newest):
    assert newest.run("replay", OPERATOR, "--since", "month").status == 2


def test_a_verdict_that_depends_on_the_session_is_unknown(newest):
    policy = "level l { sandbox non-main; on session; exec allowlist; deny id ... }\nagent main: l"
    newest.add("ran", ("exec", {"command": "id"}), ("exec", {"command": "uptime"}))
    printed = newest.run("replay", policy, "--format", "json").stdout
    verdicts = json.loads(printed)["agents"]["main"]["verdicts"]
    assert (verdicts["deny"], verdicts["unknown"]) == (1, 1)


def test_calls_with_no_usable_time_are_counted(stored):
    for number, stamp in enumerate((None, "yesterday", -1, 2**60)):
        events = one_call(f"undated-{number}")
        events[0]["message"]["timestamp"] = stamp
        stored.session(events)
    stored.add("ran", "uname -s", days_ago=40)
    found = tally(stored)
    assert (found["calls"], found["undated"]) == (0, 4)
    assert "main: left out 4 calls with no usable time" in stored.run("replay", OPERATOR).stdout
