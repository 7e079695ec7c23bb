"""The package as users get it: built from a git URL into a wheel, and run outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")

    def run(*command, **variables):
        path = f"{folder}/venv/bin{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, **variables}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "venv", "venv")
    run("pip", "wheel", "--no-deps", "-w", "wheels", f"git+{ROOT.as_uri()}")
    run("pip", "install", "-c", ROOT / "constraints.txt", *folder.glob("wheels/*.whl"))
    return run


def test_it_builds_an_example(run):
    assert run("clawc", "--version").startswith("clawc 0.")
    run("clawc", "init", "--example", "team")
    assert "build/openclaw.json5" in run("clawc", "build", "openclaw.clawpolicy", "-o", "build")


def test_it_adds_one_top_level_name(run):
    script = "from importlib.metadata import files; print(*{f.parts[0] for f in files('clawc')})"
    names = run("python", "-c", script).split()
    assert [name for name in names if name != ".." and "dist-info" not in name] == ["clawc"]


def test_the_shell_completes_commands(run):
    words = {"_CLAWC_COMPLETE": "complete_bash", "COMP_WORDS": "clawc bu", "COMP_CWORD": "1"}
    assert run("clawc", **words).split() == ["build"]
