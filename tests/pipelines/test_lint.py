"""The pipeline files against their hosts' schemas and linters."""

import subprocess

import pytest
import yaml

from tests.pipelines.files import ROOT, loaded
from tests.workflows.diff.repository import Repository

pytestmark = pytest.mark.tools


def assert_passes(*command, folder=ROOT, stdin=None):
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_actionlint_on_the_projects_workflows():
    assert_passes("actionlint", *(ROOT / ".github/workflows").iterdir())


def test_actionlint_on_the_example_with_the_actions_inputs_and_outputs(tmp_path):
    example = (ROOT / "examples/pipelines/github-workflow.yml").read_text()
    Repository.created(tmp_path).write(
        {
            ".clawc/action.yml": (ROOT / "action.yml").read_text(),
            ".github/workflows/policy.yml": example,
        }
    )
    assert_passes("actionlint", folder=tmp_path)


def test_actionlint_on_the_actions_steps():
    """It reads only workflows, so the steps are given to it as one."""
    action = loaded("action.yml")
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    outputs = {name: output["value"] for name, output in action["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": action["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    assert_passes("actionlint", "-", stdin=yaml.safe_dump(workflow))


@pytest.mark.parametrize(
    ("schema", "file"),
    [("github-actions", "action.yml"), ("gitlab-ci", "examples/pipelines/gitlab-ci.yml")],
)
def test_the_published_schema(schema, file):
    assert_passes("check-jsonschema", "--builtin-schema", schema, file)
