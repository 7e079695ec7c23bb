"""What differs between the releases of one line, and how an installation's release is told."""

import pytest

from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.read.reading import read
from clawc.releases.catalog import RELEASES, VERSIONS, line_for_version
from clawc.releases.release import version_number
from clawc.releases.support import too_old, untested_release
from clawc.system.state.loading import load_state
from clawc.system.state.paths import locate_state
from clawc.workflows.drift.comparison import drift
from tests.policies import resolved
from tests.workflows.drift.states import Deployed

POLICY = "level nothing {}\nagent main: nothing"
IN_DATABASE = [version for version in VERSIONS if line_for_version(version).approvals_in_database]


def reading_on(version, config):
    documents = Documents(Document("openclaw.json", config), Document("approvals", {}))
    return read(documents, line_for_version(version).as_of(version))


def test_each_version_is_listed_in_order_under_its_own_line():
    assert list(VERSIONS) == sorted(VERSIONS, key=version_number)
    for line in RELEASES.values():
        assert {line_for_version(version) for version in line.versions} == {line}
        assert line.defaults_before.keys() <= set(line.versions[1:])


@pytest.mark.parametrize(
    ("version", "is_refused", "is_untested"),
    [
        ("2025.12.40", True, True),
        ("2026.6.11", True, True),
        ("2026.7.1", False, False),
        ("2026.9.3", False, False),
        ("2026.10.1", False, True),
    ],
)
def test_an_old_release_is_refused_and_an_unknown_one_is_untested(version, is_refused, is_untested):
    assert (bool(too_old(version)), bool(untested_release(version))) == (is_refused, is_untested)


@pytest.mark.parametrize("version", IN_DATABASE)
def test_the_release_that_opened_the_store_outranks_the_stamp_and_the_target(tmp_path, version):
    deployed = Deployed(tmp_path, "2026.9", POLICY)
    deployed.sql("UPDATE schema_meta SET app_version = ?", version)
    found = load_state(locate_state(deployed.state_dir), "2026.9").release
    line = line_for_version(version)
    assert (found.name, found.defaults) == (line.name, line.as_of(version).defaults)


@pytest.mark.parametrize(("version", "left"), [("2026.9.4", True), ("2026.9.5", False)])
def test_denying_a_group_leaves_a_tool_that_joined_it_later(version, left):
    agent = reading_on(version, {"tools": {"deny": ["group:media"]}}).effective.agents["main"]
    assert ("pdf" in agent.tools.builtin, "tts" in agent.tools.builtin) == (left, False)


@pytest.mark.parametrize(("version", "talk"), [("2026.9.1", False), ("2026.9.2", True)])
def test_agents_talk_by_default_from_the_second_release(version, talk):
    config = {"agents": {"entries": {"a": {}, "b": {}}}}
    circle = reading_on(version, config).effective.talk
    assert bool(circle.every or circle.listed) == talk


@pytest.mark.parametrize(("version", "is_on"), [("2026.9.5", False), ("2026.9.6", True)])
def test_code_mode_is_on_by_default_from_the_sixth_release(version, is_on):
    assert (("tools", "codeMode") in reading_on(version, {}).effective.settings) == is_on


@pytest.mark.parametrize("version", IN_DATABASE)
def test_a_build_has_no_drift_on_any_release_of_its_line(tmp_path, version):
    line = line_for_version(version).name
    policy = "level all { tools any }\nlevel none {}\nagent main: all { default }\nagent b: none"
    deployed = Deployed(tmp_path, line, policy)
    deployed.sql("UPDATE schema_meta SET app_version = ?", version)
    assert drift(resolved(policy, line), load_state(locate_state(deployed.state_dir))).changes == ()
