"""`ask` and `deny` rules: their verdicts, their order, and their subtraction from an allowlist."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawc.model.agent.execution import ExecMode, Execution, Fallback
from clawc.model.change import Direction, widenings
from clawc.model.patterns.matching import Command
from tests.model.patterns import oracle
from tests.model.patterns import test_execution_order as plain
from tests.model.patterns.rules import exception_matches, rule
from tests.model.patterns.strategies import excepting_executions, exceptions, seeded

LOOSER, TIGHTER = Direction.LOOSER, Direction.TIGHTER
# A bare name keeps its name where it resolves.
PROGRAMS = [
    *((path, path) for path in ("/x/a", "/x/b", "/x/ab", "/y/a", "/z")),
    *((name, f"{folder}/{name}") for name in ("a", "ab") for folder in ("/x", "/y")),
]
COMMANDS = [(*program, arguments) for program in PROGRAMS for arguments in oracle.ARGUMENT_LISTS]


def excepted(rules, _name, path, arguments):
    def names(program):
        if program.endswith("/*"):
            return oracle.names_program(program, path, path)
        return oracle.names_program(program.split("/")[-1], path.split("/")[-1], path)

    return path and any(names(r.program) and oracle.admits(r.arguments, arguments) for r in rules)


def verdicts(execution, command):
    answered, unanswered = plain.verdicts(execution, command)
    if excepted(execution.deny_rules, *command):
        return plain.DENY, plain.DENY
    if excepted(execution.ask_rules, *command):
        return min(answered, plain.ASK), plain.DENY
    return answered, unanswered


def rises(old, new, command):
    return any(map(int.__lt__, verdicts(old, command), verdicts(new, command)))


def execution(mode, *lines, **settings):
    rules = {"allow": (), "ask": (), "deny": ()}
    for line in lines:
        keyword, pattern = line.split(" ", 1)
        rules[keyword] += (rule(pattern),)
    return Execution(
        ExecMode(mode), rules["allow"], ask_rules=rules["ask"], deny_rules=rules["deny"], **settings
    )


@seeded(100)
@given(excepting_executions, excepting_executions, exceptions, st.booleans())
def test_each_widening_has_a_real_witness_and_brute_force_finds_no_other(old, new, denied, alike):
    if alike:
        new = replace(old, ask_rules=new.ask_rules, deny_rules=denied)
    found = widenings(new.changes_from(old))
    for change in found:
        if change.witness is None and change.capability in ("exec", "fallback"):
            continue  # the mode rises for listed commands, and no command is listed on both sides
        readings = oracle.readings(change.witness)
        assert any(rises(old, new, each) for each in readings), change
    if not found:
        assert not any(rises(old, new, command) for command in COMMANDS)


@seeded(60)
@given(excepting_executions)
def test_subtracting_changes_no_verdict_and_reads_back_as_the_same(policy):
    built = replace(policy, rules=policy.host_rules())
    assert all(verdicts(built, each) == verdicts(policy, each) for each in COMMANDS)
    assert built.changes_from(policy) == []


GOG = "allow /usr/bin/gog ..."
SEND, DELETE = "ask /usr/bin/gog ... send ...", "deny gog ... delete ..."


@pytest.mark.parametrize(
    ("mode", "unlisted"), [("ask", {"send", "delete"}), ("allowlist", {"delete"})]
)
def test_the_allowlist_alone_holds_the_exceptions_that_it_can(mode, unlisted):
    [entry] = execution(mode, GOG, SEND, DELETE).host_rules()
    verbs = ("list", "send", "delete", "sender")
    assert {v for v in verbs if not oracle.admits(entry.arguments, ["-a", v, "x"])} == unlisted
    assert oracle.admits(entry.arguments, [])


def test_a_rule_is_left_alone_or_dropped_where_nothing_else_is_exact():
    kept = ["allow /usr/bin/gog list", "allow /usr/bin/g* ...", 'allow gog matching "e"']
    policy = execution("ask", *kept, "allow /usr/bin/gog delete <int>", DELETE)
    assert policy.host_rules() == policy.rules[:3]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([GOG, DELETE], [GOG], [("deny", LOOSER, ("/usr/bin/gog", "delete"))]),
        ([GOG], [GOG, SEND], [("ask", TIGHTER, None)]),
        ([GOG, "deny gog a"], [GOG, "ask gog a"], [("deny", LOOSER, ("/usr/bin/gog", "a"))]),
        ([GOG, "deny gog a"], [GOG, "deny /opt/gog a"], []),
        ([GOG, "deny rm ...", "ask rm ..."], [GOG], []),
        ([DELETE], [DELETE, "allow /usr/bin/gog delete"], []),
    ],
)
def test_changes_under_an_allowlist(old, new, expected):
    assert plain.summary(execution("allowlist", *old), execution("allowlist", *new)) == expected


def test_a_ceiling_s_exception_binds_only_an_agent_that_could_break_it():
    ceiling = execution("full", "deny /usr/bin/git push ...")
    assert plain.within(execution("allowlist", "allow git status", "allow ls ..."), ceiling)
    assert not plain.within(execution("allowlist", "allow ~/bin/* ..."), ceiling)
    assert not plain.within(execution("ask"), ceiling)


def test_an_exception_for_a_folder_in_the_home_may_be_met_by_its_full_path():
    ceiling = execution("full", "deny ~/bin/* ...")
    assert not plain.within(execution("allowlist", "allow /home/me/bin/a"), ceiling)
    assert plain.within(execution("allowlist", "allow /usr/bin/a"), ceiling)


def test_an_exception_for_a_safe_bin_counts():
    head = frozenset({"head"})
    old = execution("allowlist", "deny head -c ...", safe_bins=head)
    assert not plain.within(execution("allowlist", safe_bins=head), old)


def test_an_unanswered_ask_rule_refuses_whatever_the_fallback():
    old, new = (execution("ask", *lines, fallback=Fallback.FULL) for lines in (["ask /x/a"], []))
    assert plain.summary(old, new) == [("ask", LOOSER, ("/x/a",))]


@pytest.mark.parametrize(
    ("name", "path", "applies"),
    [
        ("python3", None, True),
        ("/opt/bin/python3", None, True),
        ("./python3", "/srv/other", True),
        ("py", "/usr/bin/python3.12", True),
        ("python", "/srv/python", False),
    ],
)
def test_an_exception_applies_to_other_paths_and_names_of_its_program(name, path, applies):
    assert exception_matches(rule("/usr/bin/python3 ..."), Command(name, path)) is applies
