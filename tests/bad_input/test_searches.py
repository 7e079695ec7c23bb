"""Rules that make a search explode are undecided, and many of them cost little more than one."""

import json

import pytest

from clawc.diagnostics import limits
from clawc.model.patterns.lifting import lift
from clawc.model.patterns.matching import Command, matches
from clawc.model.patterns.regex.budget import (
    MOVES_A_STATE,
    Budget,
    OverBudgetError,
    search_run,
)
from clawc.model.patterns.rule import Rule
from clawc.model.risks.command_risks import command_runners
from tests.bad_input.refusals import assert_refused, lines, write
from tests.program import clawc

WIDE = """level wide {
  exec allowlist
  allow /x/y matching "^[ab]*a[ab]{24}$"
  allow /x/y matching "^[ab]*b[ab]{24}$"
}
"""
INSIDE = '/x/y matching "^[ab]{25,9N}$"'
WHOLE_SEARCH = limits.SEARCH_STATES * MOVES_A_STATE


@pytest.fixture
def short_searches(monkeypatch):
    """The same refusals, from searches of a fiftieth of the size."""
    monkeypatch.setattr(Budget.__init__, "__defaults__", (limits.SEARCH_STATES // 50,))


def run_out():
    with pytest.raises(OverBudgetError):
        Budget().spend(WHOLE_SEARCH + 1)


def assert_searches_get(states):
    Budget().spend(states * MOVES_A_STATE)
    with pytest.raises(OverBudgetError):
        Budget().spend(states * MOVES_A_STATE + 1)


def test_after_two_searches_run_out_only_short_ones_go_on_until_the_run_ends():
    with search_run():
        run_out()
        Budget().spend(501 * MOVES_A_STATE)
        run_out()
        with pytest.raises(OverBudgetError):
            Budget().spend(501 * MOVES_A_STATE)
    with search_run():
        Budget().spend(WHOLE_SEARCH)


def test_after_two_hundred_short_searches_run_out_too_the_rest_are_shorter_still():
    with search_run():
        for _ in range(2 + 199):
            run_out()
        assert_searches_get(500)
        assert_searches_get(100)


def test_long_searches_that_finish_count_against_the_run_and_short_ones_do_not():
    with search_run():
        for _ in range(2_000):
            Budget().spend(500 * MOVES_A_STATE)
        for _ in range(400):
            Budget().spend(1_000 * MOVES_A_STATE)
        assert_searches_get(500)


def test_a_regex_that_could_not_be_lifted_in_one_run_is_lifted_in_the_next():
    rule = Rule("/x/y", r"^(status|log|show) --max-count \d+ (origin|upstream)/(main|next)$")
    with search_run():
        for _ in range(2 + 200):
            run_out()
        assert lift(rule) is None
    with search_run():
        assert lift(rule) is not None


def test_what_an_earlier_run_found_does_not_help_a_later_one():
    rules = [Rule("/usr/bin/find", "^/decided-before\0[a-z]{200}\0$")]
    with search_run():
        assert command_runners(rules, can_write=False) == []
    with search_run():
        for _ in range(2 + 200):
            run_out()
        assert command_runners(rules, can_write=False) != []


def test_a_rule_that_looks_like_a_huge_number_is_read_back():
    write(p=f"level l {{ exec ask; allow /usr/bin/echo 0x{'f' * 3_000} }}\nagent a: l")
    assert clawc("build", "p", "-o", "out").status == 0
    assert clawc("diff", "out", "p").stdout.startswith("same")


def test_a_rule_that_was_cut_short_in_one_run_is_decided_in_the_next():
    rules = [Rule("/usr/bin/find", "^/cut-short\0[a-z]{200}\0$")]
    with search_run():
        for _ in range(2 + 200):
            run_out()
        [risky] = command_runners(rules, can_write=False)
        assert "too complex" in risky.reason
    with search_run():
        assert command_runners(rules, can_write=False) == []


@pytest.mark.usefixtures("short_searches")
@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("agent a: wide\n" + lines(f"assert a runs {INSIDE}", 3), "assertion-undecided"),
        (lines(f"agent aN: wide {{ allow {INSIDE} }}", 3), "wider-than-level"),
        (
            "ceiling wide\n" + lines(f"agent aN extends wide {{ allow {INSIDE} }}", 3),
            "above-ceiling",
        ),
    ],
    ids=["assertions", "levels", "ceilings"],
)
def test_what_cannot_be_decided_fails_the_build(text, code):
    write(p=WIDE + text)
    assert_refused("build p -o out", code, "can't be shown")


@pytest.mark.usefixtures("short_searches")
def test_what_cannot_be_decided_is_unknown_in_diff_and_drift():
    write(old=WIDE + "agent a: wide")
    write(new=f"level l {{ exec allowlist\n {lines(f'allow {INSIDE}', 1)} }}\nagent a: l")
    assert clawc("build", "new", "-o", "out").status == 0
    deployed = ("--config", "out/openclaw.json5", "--approvals", "out/approvals/gateway.json")
    for command in (("diff", "old", "new"), ("drift", "old", *deployed)):
        outcome = clawc(*command, "--format", "json")
        assert (outcome.status, json.loads(outcome.stdout)["verdict"]) == (3, "unknown")


def test_a_match_that_takes_too_many_steps_is_undecided():
    rule = Rule("/x/y", "^((a?){200}){200}$")
    assert matches(rule, Command("/x/y", "/x/y", ("a" * 100_000,))) is None


def test_a_glob_of_a_million_stars_still_matches():
    assert matches(Rule("/x/" + "*" * 1_000_000, None), Command("/x/y/z", "/x/y/z")) is True


@pytest.mark.parametrize("unit", ["env ", "df|"])
def test_a_command_line_of_too_many_words(unit):
    outcome = clawc("explain", "sound", "a", "--command", unit * 30_000 + "df")
    assert (outcome.status, "more than 5,000 words" in outcome.stderr) == (1, True)


def test_a_regex_with_a_great_many_empty_moves_raises_the_risk_that_it_may_hide():
    write(p='level l { exec ask; allow find matching "^((a?){200}){200}$" }\nagent a: l')
    assert_refused("check p", "command-runner", "too complex")
