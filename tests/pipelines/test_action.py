"""The GitHub Action's own steps, on a shallow clone such as actions/checkout makes."""

import shutil
from pathlib import Path

import pytest

from tests.pipelines.files import (
    ABOVE_CEILING,
    CEILING,
    LOOSER,
    POLICY,
    RAISED_CEILING,
    TIGHTER,
    commit_edits,
    loaded,
)
from tests.pipelines.runner import ACTION, Job

pytestmark = pytest.mark.tools

INSTALLING, REVIEWING = ACTION["runs"]["steps"][:2], ACTION["runs"]["steps"][2:]
EXAMPLE = loaded("examples/pipelines/github-workflow.yml")["jobs"]["review"]["steps"][1]["with"]


@pytest.fixture(scope="module")
def installed(copied, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("workspace")
    for module in ("venv", "pip"):
        (workspace / f"{module}.py").write_text("raise SystemExit('the change ran its own code')")
    job = Job(copied, workspace, tmp_path_factory.mktemp("runner"), {}).run(INSTALLING)
    assert job.status == 0, job.log
    return job


@pytest.fixture
def review(installed, origin, tmp_path):
    def review(inputs=None, event=None):
        clone = origin.cloned(tmp_path / "checkout", "--depth=1")
        defaults = {name: each.get("default") for name, each in ACTION["inputs"].items()}
        inputs = EXAMPLE | (inputs or {})
        assert inputs.keys() <= defaults.keys()
        event = event or {"pull_request.base.sha": origin.git("rev-parse", "main")}
        context = {
            **installed.context,
            **{f"inputs.{name}": value for name, value in (defaults | inputs).items()},
            **{f"github.event.{name}": value for name, value in event.items()},
            "github.event.repository.default_branch": "main",
        }
        return Job(installed.action_path, clone.path, tmp_path, context).run(REVIEWING)

    return review


def outcome(job):
    return job.status, job.outputs["verdict"], job.outputs["ceiling-verdict"]


def test_a_tightening_passes(origin, review):
    commit_edits(origin, TIGHTER)
    assert outcome(review()) == (0, "tighter", "same")


def test_a_folder_gives_one_verdict_and_one_comment(origin, copied, review):
    shutil.copytree(copied, origin.path / ".clawc")
    commit_edits(origin, LOOSER)
    job = review({"policy": "."})
    assert outcome(job) == (3, "looser", "same")
    assert f"in `{POLICY}`" in Path(job.outputs["comment"]).read_text()


def test_a_widening_fails_with_an_annotation_a_summary_and_a_comment(origin, review):
    commit_edits(origin, LOOSER)
    job = review()
    assert outcome(job) == (3, "looser", "same")
    assert f"::warning file={POLICY},line=" in job.log
    comment = Path(job.outputs["comment"]).read_text()
    assert "`tools web_fetch`" in comment
    assert comment in job.summary
    assert "### clawc check: no errors" in job.summary


def test_fail_on_never_only_reports(origin, review):
    commit_edits(origin, LOOSER)
    assert outcome(review({"fail-on": "never", "ceiling": ""})) == (0, "looser", "")


def test_a_change_cannot_raise_its_own_ceiling(origin, review):
    commit_edits(origin, ABOVE_CEILING, RAISED_CEILING)
    job = review({"fail-on": "never"})
    assert outcome(job) == (1, "looser", "looser")
    assert "title=above-ceiling" in job.log


@pytest.mark.parametrize(
    ("inputs", "event"), [({"base": "main"}, None), ({}, {"before": "0" * 40}), ({}, {"x": ""})]
)
def test_other_ways_to_name_the_base(origin, review, inputs, event):
    commit_edits(origin, TIGHTER)
    assert outcome(review(inputs | {"ceiling": ""}, event)) == (0, "tighter", "")


def test_a_base_that_cannot_be_fetched_fails(review):
    job = review({"base": "--no-such-branch", "fail-on": "never"})
    assert outcome(job) == (1, "", "")
    assert "::error::Cannot fetch the base revision" in job.log


def test_a_new_policy_with_an_odd_name_in_a_subfolder(origin, review):
    name = "-a $(b) 'c'.clawpolicy"
    origin.commit({f"sub/{name}": "import std.levels\nagent a: observer\n"})
    job = review({"policy": name, "ceiling": "../" + CEILING, "working-directory": "sub"})
    assert outcome(job) == (3, "looser", "same")


def test_a_deleted_policy_is_tighter(origin, review):
    origin.commit({POLICY: None})
    assert outcome(review()) == (0, "tighter", "same")


def test_a_mistyped_policy_fails(review):
    job = review({"policy": "typo.clawpolicy", "fail-on": "never"})
    assert outcome(job) == (1, "unknown", "same")
