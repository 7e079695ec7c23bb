"""A standard output that is closed or full. Only a real process has one."""

import os
import subprocess
import sys

import pytest

from tests.bad_input.refusals import write


def run(*arguments, **streams):
    command = [sys.executable, "-m", "clawc", *arguments]
    return subprocess.run(command, **{"stderr": subprocess.PIPE, **streams}, text=True)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_closed_pipe_fails_without_a_traceback(closed_pipe):
    finished = run("report", "sound", stdout=closed_pipe)
    assert (finished.returncode, "Traceback" in finished.stderr) == (1, False)


def test_a_full_output_is_named():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        finished = run("explain", "sound", "a", stdout=full)
    assert finished.returncode == 1
    assert finished.stderr.endswith("No space left on device\n")


def test_errors_that_nobody_reads_still_fail(closed_pipe):
    write(p="nonsense")
    assert run("build", "p", "-o", "out", stderr=closed_pipe).returncode == 1


def test_no_standard_output_at_all():
    finished = run("report", "sound", preexec_fn=lambda: os.close(1))
    assert (finished.returncode, finished.stderr) == (1, "error: standard output is closed\n")


def test_no_standard_error_at_all():
    finished = run("check", "sound", stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    assert (finished.returncode, finished.stdout) == (0, "")
