"""Runs the `clawc` program in this process, as a shell would see it."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from clawc.cli.main import main


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str


def clawc(*arguments, stdin=b""):
    stdout, stderr, status = io.StringIO(), io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["clawc", *map(str, arguments)]),
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            main()
        except SystemExit as stop:
            status = int(stop.code or 0)
    return Outcome(status, stdout.getvalue(), stderr.getvalue())
