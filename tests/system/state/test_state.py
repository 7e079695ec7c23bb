"""Telling the release line from the state, and reading its store without a trace."""

import shutil
import sqlite3
import sys
from contextlib import ExitStack, closing
from subprocess import PIPE, Popen

import pytest

from clawc.releases.catalog import RELEASES
from clawc.system.state.loading import load_files, load_state
from clawc.system.state.paths import locate_state
from tests.workflows.drift.states import LINES, POLICY, Deployed, snapshot, write_json

NEW_ROW = """UPDATE exec_approvals_config SET raw_json = '{"version": 1}'"""


@pytest.fixture
def newer(tmp_path):
    return Deployed(tmp_path, "2026.9", POLICY, "odd ?name #1 %41 é")


def loaded(folder, target=None):
    before = snapshot(folder)
    state = load_state(locate_state(folder), target)
    assert snapshot(folder) == before
    return state


@pytest.mark.parametrize("line", LINES)
def test_the_store_tells_the_line_whatever_the_config_and_the_file_suggest(tmp_path, line):
    in_database = RELEASES[line].approvals_in_database
    other = "2026.7" if in_database else "2026.9"
    deployed = Deployed(tmp_path, line, POLICY)
    write_json(deployed.config_file, Deployed(tmp_path, other, POLICY, "other").config)
    write_json(deployed.approvals_file, deployed.approvals)
    state = loaded(deployed.state_dir, other)
    assert (state.release.name, bool(state.stray_file)) == (line, in_database)


@pytest.mark.parametrize(
    ("config", "has_file", "target", "line"),
    [
        ({}, False, None, "2026.9"),
        ({}, False, "2026.7", "2026.7"),
        ({}, True, "2026.9", "2026.7"),
        ({"agents": {"entries": {}}}, True, "2026.7", "2026.9"),
        ({"agents": {"list": []}}, False, "2026.9", "2026.7"),
    ],
)
def test_the_line_of_a_state_without_a_store(tmp_path, config, has_file, target, line):
    write_json(tmp_path / "openclaw.json", config)
    if has_file:
        write_json(tmp_path / "exec-approvals.json", {"version": 1})
    assert loaded(tmp_path, target).release.name == line


def test_a_store_at_rest(newer):
    assert loaded(newer.state_dir).documents.gateway.data == newer.approvals


def test_a_store_with_no_row_limits_nothing(newer):
    newer.sql("DELETE FROM exec_approvals_config")
    assert loaded(newer.state_dir).documents.gateway.data == {}


@pytest.mark.parametrize("left_out", ["nothing", "*-shm"])
def test_a_write_that_is_still_in_the_log_of_a_stopped_program(newer, left_out):
    copy = newer.root / "copy"
    with closing(sqlite3.connect(newer.database, isolation_level=None)) as writer:
        writer.execute(NEW_ROW)
        shutil.copytree(newer.state_dir, copy, ignore=shutil.ignore_patterns(left_out))
    assert loaded(copy).documents.gateway.data == {"version": 1}


@pytest.mark.parametrize("locking", ["NORMAL", "EXCLUSIVE"])
def test_a_running_program_is_read_as_of_its_last_commit(newer, another_program, locking):
    unfinished = "BEGIN; DELETE FROM exec_approvals_config"
    another_program(newer.database, f"PRAGMA locking_mode = {locking}; {NEW_ROW}; {unfinished}")
    assert loaded(newer.state_dir).documents.gateway.data == {"version": 1}


def test_a_locked_store_is_unknown(newer, another_program, monkeypatch):
    monkeypatch.setattr("clawc.system.state.sqlite_reading._LOCK_WAIT_SECONDS", 0)
    another_program(newer.database, f"PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; {NEW_ROW}")
    status, result = newer.drift()
    (change,) = result["changes"]
    assert (status, change["direction"], "locked" in change["after"]) == (3, "unknown", True)


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 99, lambda data: data[:5000], lambda data: data[:100] * 99]
)
def test_a_damaged_store_is_unknown(tmp_path, line, damage):
    deployed = Deployed(tmp_path, line, POLICY)
    deployed.database.write_bytes(damage(deployed.database.read_bytes()))
    state = loaded(deployed.state_dir)
    assert (state.documents.gateway, "damaged" in state.unread[0].reason) == (None, True)


@pytest.mark.parametrize("text", ["{", "[]", "", None])
def test_a_row_that_is_no_document_never_passes(newer, text):
    newer.sql("UPDATE exec_approvals_config SET raw_json = ?", text)
    assert newer.drift()[0] == 3


def test_a_folder_in_place_of_the_store(newer):
    newer.database.unlink()
    newer.database.mkdir()
    assert "not a file" in loaded(newer.state_dir).unread[0].reason


@pytest.fixture
def another_program():
    """SQLite's locks are per process, so the writer has to be one of its own."""
    script = (
        "import sqlite3, sys; store = sqlite3.connect(sys.argv[1], isolation_level=None);"
        "store.executescript(sys.argv[2]); print(flush=True); sys.stdin.read()"
    )
    with ExitStack() as running:

        def start(database, statements):
            argv = [sys.executable, "-S", "-c", script, database, statements]
            writer = running.enter_context(Popen(argv, stdin=PIPE, stdout=PIPE))
            running.callback(writer.stdin.close)
            assert writer.stdout.readline()

        yield start


@pytest.mark.parametrize(
    ("name", "line", "is_ignored"),
    [
        ("exec-approvals.json", "2026.7", True),
        ("exec-approvals.json", "2026.9", False),
        ("draft.json", "2026.7", False),
    ],
)
def test_a_named_store_with_a_comment_limits_nothing(tmp_path, name, line, is_ignored):
    (tmp_path / "openclaw.json").write_text("{}")
    (tmp_path / name).write_text('// strict\n{"version": 1, "defaults": {"security": "deny"}}')
    state = load_files(tmp_path / "openclaw.json", tmp_path / name, line)
    assert [note.code for note in state.notes] == ["ignored-approvals"] * is_ignored
    assert (state.documents.gateway.data == {}) == is_ignored
