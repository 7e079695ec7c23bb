"""The rules that stand for a safe bin in the guard's data."""

from itertools import product

import pytest

from clawc.model.patterns.matching import arguments_match
from clawc.openclaw.exec_rules.safe_bins import filtering_rules, only_filters
from clawc.releases.catalog import RELEASES

RELEASE = RELEASES["2026.9"]
WORDS = ("-n", "-qn1", "-c", "-e", "-r", "-o", "-f", "3", "a", "/etc/hosts", "--lines", "--group")


@pytest.mark.parametrize("name", sorted(RELEASE.safe_bins - {"tr"}))
def test_the_rules_admit_what_openclaws_profile_does(name):
    source = filtering_rules(name)[0].arguments
    for arguments in (each for count in range(3) for each in product(WORDS, repeat=count)):
        # OpenClaw takes the argument after `--group` for its value, and `uniq` for a file.
        filters = only_filters(name, arguments, RELEASE.exec_behaviour)
        expected = filters and arguments[:1] != ("--group",)
        assert arguments_match(source, arguments) is expected, arguments


@pytest.mark.parametrize("option", ["--context", "-C"])
def test_bsds_grep_would_take_a_context_that_is_no_number_for_a_file(option):
    source = filtering_rules("grep")[0].arguments
    values = ("3", ".git/../../openclaw.json")
    assert [arguments_match(source, ("-e", ".", option, one)) for one in values] == [True, False]
