"""Each fuzz target holds on its seeds, so the targets keep up with the code."""

import pytest

from tests.fuzz import config, editing, history, pattern, policy, program_glob, regex, store


@pytest.mark.parametrize(
    "target",
    [policy, pattern, program_glob, regex, config, editing, history, store],
    ids=lambda t: t.__name__,
)
def test_a_target_holds_on_its_first_seeds_and_on_their_halves(target):
    seeds = target.seeds()[:6]
    assert seeds
    for seed in seeds:
        target.check(seed)
        target.check(seed[: len(seed) // 2])
