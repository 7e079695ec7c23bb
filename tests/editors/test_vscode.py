import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.editors.vocabulary import EVERY_KEYWORD, keywords_by_the_parser

pytestmark = pytest.mark.tools

HERE = Path(__file__).parent
CLAWC = Path(sys.executable).with_name("clawc")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "vscode"
    ignored = shutil.ignore_patterns("node_modules", "*.vsix")
    shutil.copytree(HERE.parents[1] / "editors" / "vscode", folder, ignore=ignored)
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)
    run("npm", "run", "package", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def installed(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    with zipfile.ZipFile(built / "clawpolicy.vsix") as package:
        package.extractall(folder)
    return folder / "extension"


def activated(installed, program, trust):
    return json.loads(run("node", HERE / "activate.js", installed, program, trust))


def test_the_packaged_client_starts_the_server(installed):
    assert activated(installed, CLAWC, "trusted") == {"server": "clawc", "errors": []}


def test_an_untrusted_workspace_starts_nothing(installed):
    assert activated(installed, CLAWC, "untrusted") == {"server": None, "errors": []}


def test_a_missing_program_is_explained(installed, tmp_path):
    assert "clawc.path" in activated(installed, tmp_path / "absent", "trusted")["errors"][-1]


def test_the_packaged_grammar_agrees_with_the_parser(built, installed):
    contributes = json.loads((installed / "package.json").read_text())["contributes"]
    assert json.loads((installed / contributes["languages"][0]["configuration"]).read_text())
    grammar = installed / contributes["grammars"][0]["path"]
    env = os.environ | {"NODE_PATH": str(built / "node_modules")}
    tokens = json.loads(run("node", HERE / "scopes.js", grammar, input=EVERY_KEYWORD, env=env))
    keywords = [(start, text) for start, text, scope in tokens if "keyword.control" in scope]
    assert keywords == keywords_by_the_parser(EVERY_KEYWORD)
    assert [text for _, text, scope in tokens if scope.startswith("comment")] == ["# level"]
