"""The hooks, installed and run by pre-commit itself."""

import os
import subprocess

import pytest

from tests.pipelines.files import CEILING, POLICY, ROOT, commit_edits, guide_block
from tests.workflows.diff.repository import IDENTITY

pytestmark = pytest.mark.tools


def pre_commit(repository, *arguments):
    variables = {
        "PRE_COMMIT_HOME": str(repository.path.parent / "pre-commit"),
        "PIP_CONSTRAINT": str(ROOT / "constraints.txt"),
    }
    return subprocess.run(
        ["pre-commit", *arguments],
        cwd=repository.path,
        env=os.environ | IDENTITY | variables,
        capture_output=True,
        text=True,
    )


def test_sound_policies_pass_under_the_guides_config(published, origin):
    (origin.path.parent / "clawc").symlink_to(published.path)
    origin.commit({".pre-commit-config.yaml": guide_block("exclude:")})
    assert pre_commit(origin, "autoupdate", "--bleeding-edge").returncode == 0
    assert (
        published.git("rev-parse", "HEAD") in (origin.path / ".pre-commit-config.yaml").read_text()
    )
    done = pre_commit(origin, "run", "--all-files")
    assert (done.returncode, done.stdout.count("Passed")) == (0, 2), done.stdout + done.stderr


def test_a_changed_import_is_formatted_and_fails_the_policy_that_imports_it(published, origin):
    commit_edits(origin, (CEILING, "  browser off", "      exec   deny"))
    done = pre_commit(origin, "try-repo", published.path, "--files", CEILING)
    assert (done.returncode, done.stdout.count("Failed")) == (1, 2), done.stdout + done.stderr
    assert "above-ceiling" in done.stdout
    assert POLICY in done.stdout
    assert "\n  exec deny\n" in (origin.path / CEILING).read_text()
