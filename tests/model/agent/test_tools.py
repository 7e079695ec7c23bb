from random import Random

from clawc.model.agent.tools import Tools
from clawc.model.change import Direction, overall
from tests.proof.compare.random_postures import EXTERNAL, some

# Real tools, each with the entries that take it in.
WORLD = {
    "gh__read": {"*", "plugin:bundle-mcp", "gh__*", "gh__read"},
    "gh__delete": {"*", "plugin:bundle-mcp", "gh__*", "gh__delete"},
    "gh__other": {"*", "plugin:bundle-mcp", "gh__*"},
    "db__query": {"*", "plugin:bundle-mcp", "db__*"},
    "mail__send": {"*", "plugin:bundle-mcp"},
    "a tool of x": {"*", "plugin:x"},
    "a tool of y": {"*"},
}


def offered(tools):
    return {tool for tool, by in WORLD.items() if by & tools.external and not by & tools.excluded}


def external(*granted, excluded=()):
    return Tools(frozenset(), frozenset(granted), frozenset(excluded))


def test_wildcards_and_exclusions_compare_as_the_tools_that_they_offer():
    random = Random(0)
    for _ in range(2000):
        old, new = (
            external(*some(random, EXTERNAL), excluded=some(random, EXTERNAL[1:])) for _ in "ab"
        )
        before, after = offered(old), offered(new)
        expected = Direction.of(gains=bool(after - before), loses=bool(before - after))
        assert overall(new.changes_from(old)) == expected, (old, new)


def test_globs_that_may_overlap_are_not_guessed_at():
    old, new = external("*", excluded=["gh__delete"]), external("*__del*")
    assert overall(new.changes_from(old)) == "unknown"


def test_a_dropped_glob_must_stay_wherever_it_may_match():
    old = external("*", excluded=["*_delete"])
    assert overall(external("gh__*").changes_from(old)) == "mixed"
    assert overall(external("plugin:x").changes_from(old)) == "mixed"
    assert overall(external("gh__*", excluded=["*_delete"]).changes_from(old)) == "tighter"
    assert overall(external("gh__read").changes_from(old)) == "tighter"


def test_a_wildcard_grants_no_builtin_tool():
    assert external("*").grants("gh__read")
    assert not external("*").grants("read")
