"""`compare` is a preorder, and says the same from either side."""

from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import permutations
from random import Random

import pytest

from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import ExecMode, Execution, Host, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.change import overall, widenings
from clawc.proof.compare.postures import compare, is_within
from tests.proof.compare.random_postures import PARTS, family

VARIED = [*((name,) for name in PARTS), ("execution", "elevated"), ("sandbox", "files", "skills")]
OPPOSITE = {"looser": "tighter", "tighter": "looser", "same": "same", "mixed": "mixed"}
SIZE = 36

families = pytest.mark.parametrize(
    ("varied", "hosts_alike"),
    [(varied, False) for varied in VARIED] + [(("execution",), True)],
    ids=str,
)


@cache
def all_changes(varied, hosts_alike):
    postures = family(Random(str(varied)), varied, SIZE)
    return {
        (old, new): compare(postures[old], postures[new], hosts_alike=hosts_alike)
        for old, new in permutations(range(SIZE), 2)
    }


def test_reflexive():
    for posture in family(Random(1), PARTS, 200):
        assert compare(posture, deepcopy(posture)) == []


@families
def test_transitive(varied, hosts_alike):
    within = {
        pair for pair, found in all_changes(varied, hosts_alike).items() if not widenings(found)
    }
    chains = [(a, c) for a, b, c in permutations(range(SIZE), 3) if {(a, b), (b, c)} <= within]
    assert len(chains) > 20
    assert set(chains) <= within


@families
def test_swapping_the_sides_swaps_looser_and_tighter(varied, hosts_alike):
    verdicts = {pair: overall(found) for pair, found in all_changes(varied, hosts_alike).items()}
    assert "looser" in verdicts.values()
    for (old, new), verdict in verdicts.items():
        assert verdicts[new, old] == OPPOSITE[verdict]


def test_widenings_come_first_and_are_named_by_a_keyword():
    keywords = set(Posture().summary()) | {"allow", "safe-bins", "fallback", "inline-eval", "on"}
    keywords |= {"confirm", "web", "folder", "hide", "env", "skill-programs"}
    for old, new in permutations(family(Random(2), PARTS, 10), 2):
        changes = compare(old, new)
        assert changes[: len(widenings(changes))] == widenings(changes)
        assert {change.capability for change in changes} <= keywords


def test_an_elevated_sandbox_reaches_the_gateway_and_a_node_does_not():
    on_node = Posture(Execution(ExecMode.FULL, host=Host(HostKind.NODE, "n")))
    sandboxed = Posture(Execution(ExecMode.FULL, host=Host(HostKind.SANDBOX)))
    assert is_within(sandboxed, on_node)
    elevated = Elevated(frozenset({("telegram", "1")}))
    sides = [replace(posture, elevated=elevated) for posture in (on_node, sandboxed)]
    assert overall(compare(*sides)) == "mixed"
