import io
import sys
import time
from threading import Event

import pytest

from clawc.cli import progress


class Screen(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.is_terminal, self.written = is_terminal, Event()

    def isatty(self):
        return self.is_terminal

    def flush(self):
        self.written.set()


def screen_with(monkeypatch, *, is_terminal, tick):
    monkeypatch.setattr(progress, "_TICK_SECONDS", tick)
    monkeypatch.setattr(sys, "stderr", Screen(is_terminal))
    return sys.stderr


def test_long_work_shows_a_line_that_is_wiped_even_after_an_error(monkeypatch):
    screen = screen_with(monkeypatch, is_terminal=True, tick=0.001)
    with pytest.raises(KeyError), progress.showing_progress("building"):
        assert screen.written.wait(30)
        raise KeyError
    *_, last, wiped, rest = screen.getvalue().split("\r")
    assert last.startswith("building: ")
    assert (wiped, rest) == (" " * len(last), "")


@pytest.mark.parametrize(("is_terminal", "tick"), [(False, 0.001), (True, 600)])
def test_a_pipe_and_short_work_show_nothing(monkeypatch, is_terminal, tick):
    screen = screen_with(monkeypatch, is_terminal=is_terminal, tick=tick)
    with progress.showing_progress("building"):
        time.sleep(0.02)
    assert screen.getvalue() == ""
