import os
import shutil
import subprocess

import pytest

from tests.pipelines.files import ROOT, guide_block
from tests.workflows.diff.repository import Repository

PUBLISHED = [
    *(".pre-commit-hooks.yaml", "action.yml", "constraints.txt", "pyproject.toml"),
    *("LICENSE", "README.md", "compiler", "docs", "examples", "grammar", "guard"),
    "stdlib_policies",
]


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """This working tree as a repository that others can use."""
    repository = Repository.created(tmp_path_factory.mktemp("home") / "clawc")
    for name in PUBLISHED:
        if (ROOT / name).is_dir():
            leave_out = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / name, repository.path / name, ignore=leave_out)
        else:
            shutil.copy(ROOT / name, repository.path)
    repository.commit()
    return repository


@pytest.fixture(scope="session")
def copied(published, tmp_path_factory):
    """The `.clawc` folder that the guide's commands make."""
    folder = tmp_path_factory.mktemp("copy")
    env = os.environ | {"HOME": str(published.path.parent)}
    commands = ["bash", "-eo", "pipefail", "-c", guide_block("mkdir .clawc")]
    subprocess.run(commands, cwd=folder, env=env, check=True)
    return folder / ".clawc"


@pytest.fixture
def origin(tmp_path):
    """A team's repository, on a new branch `change` from `main`."""
    repository = Repository.created(tmp_path / "origin")
    for example in (ROOT / "examples/team").glob("*.clawpolicy"):
        shutil.copy(example, repository.path)
    repository.commit()
    repository.git("switch", "--create", "change")
    return repository
