"""Writes bad input, and checks how the program refuses it."""

from pathlib import Path

from tests.program import clawc


def lines(template, count):
    """`template` once for each number below `count`, which stands for N. M is the next one."""
    return "".join(
        template.replace("N", str(number)).replace("M", str(number + 1)) + "\n"
        for number in range(count)
    )


def write(**files):
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def assert_refused(command, code, cause):
    """Nothing is written, and the message is short whatever the input's size."""
    before = set(Path().iterdir())
    outcome = clawc(*command.split())
    assert outcome.status == 1
    assert f"error[{code}]" in outcome.stderr
    assert cause in outcome.stderr
    assert len(outcome.stderr) < 200_000
    assert set(Path().iterdir()) == before
