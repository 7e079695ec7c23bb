"""Policies that are too large, too deep, or that multiply."""

import pytest

from clawc.diagnostics import limits
from tests.bad_input.refusals import assert_refused, lines, write
from tests.program import clawc

LEVEL = "agent a: l\nlevel l { exec ask\n"
READERS = [
    *("check p", "build p -o out", "diff p sound", "explain p a", "report p", "fmt p"),
    *("check sound --ceiling p", "drift p --config sound"),
]


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("make", "code", "cause"),
    [
        (lambda: "#" * (limits.POLICY_BYTES + 1), "too-large", "4 MB"),
        (lambda: "#\n" * (limits.POLICY_LINES + 1), "too-large", "200,000 lines"),
        (lambda: LEVEL + "allow /x/y " + "(" * 100_000, "too-deep", "more than 32"),
    ],
    ids=["bytes", "lines", "nesting"],
)
def test_every_command_refuses_a_policy_past_a_limit(command, make, code, cause):
    write(p=make())
    assert_refused(command, code, cause)


@pytest.mark.parametrize("unit", [" a", " a;", " a,\n"])
def test_a_line_or_a_list_of_too_many_words(unit, monkeypatch):
    monkeypatch.setattr(limits, "LINE_TOKENS", 100)
    write(p=LEVEL + ("skills a;" * 100 if ";" in unit else "skills" + unit * 101) + " z }")
    assert_refused("check p", "too-large", "more than 100 words")


def test_words_on_separate_lines_do_not_add_up(monkeypatch):
    monkeypatch.setattr(limits, "LINE_TOKENS", 100)
    write(p=lines("level lN {}", 100))
    assert clawc("check", "p").status == 0


@pytest.mark.parametrize(
    ("make", "code", "cause"),
    [
        (lambda: "level a {\n" * 20_000, "too-many-errors", "200 errors"),
        (lambda: "#" * 4_000_000 + "\n" + "x;" * 300, "too-many-errors", "200 errors"),
        (lambda: "a" * 4_000_000, "unknown-keyword", "…"),
        (lambda: LEVEL + 'allow /x/y "' + '\\"' * 200_000, "bad-string", "never closed"),
        (lambda: LEVEL + f"heartbeat every {'9' * 4_000_000}m }}", "bad-duration", "duration"),
        (lambda: LEVEL + 'allow /x/y matching "a{1001}" }', "bad-regex", "1,000"),
        (lambda: LEVEL + 'allow /x/y matching "(a{999}){999}" }', "bad-regex", "multiply"),
        (lambda: "level l0 {}\n" + lines("level lM extends lN {}", 1_001), "too-deep", "1,000"),
        (lambda: "commands c0 {}\n" + lines("commands cM { @cN }", 40), "too-deep", "32"),
        (lambda: "commands a { @b }\ncommands b { @a }", "cycle", "leads back"),
        (lambda: "level a extends b {}\nlevel b extends a {}", "cycle", "leads back"),
        (lambda: 'import "./p"', "cycle", "itself"),
    ],
)
def test_a_flood_a_chain_or_a_cycle(make, code, cause):
    write(p=make())
    assert_refused("check p", code, cause)


@pytest.mark.parametrize(
    "users",
    [
        lines("commands dN { @c }", 50),
        lines("level mN { exec ask; allow @c }", 50),
        lines("level mN extends l {}", 50),
        lines("agent aN: l", 50),
        "level m {\n" + lines("skills sN", 300) + "}",
    ],
    ids=["sets", "uses", "levels", "agents", "lines"],
)
def test_long_lists_that_multiply(users, monkeypatch):
    monkeypatch.setattr(limits, "LONG_LIST_ENTRIES", 5_000)
    write(p=f"commands c {{ {lines('/x/pN', 250)} }}\nlevel l {{ exec ask; allow @c }}\n{users}")
    assert_refused("check p", "too-large", "inherit more than 5,000")


def test_short_lists_are_not_counted(monkeypatch):
    monkeypatch.setattr(limits, "LONG_LIST_ENTRIES", 100)
    write(p=LEVEL + lines("allow /x/pN", 20) + "}\n" + lines("agent aN: l", 20))
    assert clawc("check", "p").status == 0


def test_sets_and_imports_that_double_count_once():
    write(**{f"f{n}": f'import "./f{n + 1}"\nimport "./f{n + 1}"' for n in range(40)})
    sets = "commands c0 { /x/y }\n" + lines("commands cM { @cN; @cN }", 30)
    write(f40=sets, p='import "./f0"\n' + LEVEL + "allow @c30 }")
    assert clawc("explain", "p", "a").stdout.count("/x/y") == 1


def test_a_misspelling_is_found_among_many_long_names():
    stem = "ab" * 28 + "_"  # letters that run into digits would be masked as a secret
    write(p=lines(f"level {stem}N {{}}", 1_500) + f"agent a: {stem}x1234")
    assert_refused("check p", "unknown-level", f"`{stem}1234`")
