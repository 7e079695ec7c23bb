"""The guard's own tests, and its interlock, in plain Node."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from clawc.openclaw.guard_plugin import EXECUTABLE, PLUGIN_ID, files_digest, plugin_files
from clawc.system.scratch_gateway.installation import Installation, Program

pytestmark = pytest.mark.tools

DIGEST = files_digest(plugin_files())
ENTRY = f'entries: {{ "{PLUGIN_ID}": {{ enabled: true }} }}'


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("*.test.mjs")), ids=Path.stem.fget
)
def test_in_node(path):
    finished = subprocess.run(["node", "--test", path], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.fixture
def home(tmp_path):
    installation = Installation(Program(Path("openclaw")), tmp_path)
    installation.install_guard()
    installation.config_path.write_text(f"{{ plugins: {{ {ENTRY} }} }}")
    return installation


def interlock(home):
    request = json.dumps({"protocolVersion": 1, "ids": [DIGEST]})
    argv = [home.guard_folder / EXECUTABLE]
    return subprocess.run(argv, input=request, env=home.env, capture_output=True, text=True)


def test_the_interlock_answers_with_a_new_secret_each_time(home):
    first, second = (json.loads(interlock(home).stdout)["values"][DIGEST] for _ in range(2))
    assert first != second


@pytest.mark.parametrize(
    ("plugins", "status"),
    [
        (f"/* enabled: false, */ {ENTRY}, // it's 'on'\r\n allow: ['a', '{PLUGIN_ID}',],", 0),
        ("$include: './on.json5'", 0),
        (f"{ENTRY}, enabled: false", 12),
        (f"{ENTRY}, 'en\\u0061bled': false", 12),
        ("$include: ['./on.json5', './off.json5']", 13),
        ("", 13),
        (ENTRY.replace("} }", "}, ' Clawc-Guard': { enabled: false } }"), 13),
        (f"{ENTRY}, allow: ['other']", 14),
        (f"{ENTRY}, deny: [' CLAWC-guard']", 14),
        (f"{ENTRY}, deny: ['${{NAME}}']", 14),
    ],
)
def test_the_interlock_reads_the_config_as_openclaw_does(home, plugins, status):
    (home.state_dir / "on.json5").write_text(f"{{ {ENTRY} }}")
    (home.state_dir / "off.json5").write_text(f"{{ {ENTRY.replace('true', 'false')} }}")
    config = f'\ufeff{{ a: "http://b/*", n: [-1.5e3, null, {{}}], plugins: {{ {plugins} }} }}'
    home.config_path.write_text(config)
    finished = interlock(home)
    assert (finished.returncode, bool(finished.stdout)) == (status, not status), finished.stderr


@pytest.mark.parametrize(
    ("damage", "status"),
    [
        (lambda folder: (folder / "index.mjs").write_text("export default {};"), 10),
        (lambda folder: (folder / "decide.mjs").unlink(), 10),
        (lambda folder: (folder / "package.json").write_text("{}"), 10),
        (lambda folder: folder.chmod(0o777), 11),
        (lambda folder: (folder / ".claude-plugin").mkdir(), 11),
        (lambda folder: os.link(folder / "index.mjs", folder.parent / "link"), 11),
    ],
)
def test_the_interlock_refuses_a_damaged_folder(home, damage, status):
    damage(home.guard_folder)
    assert interlock(home).returncode == status


def test_the_interlock_refuses_the_guard_of_another_state_folder(home):
    home.guard_folder = shutil.move(home.guard_folder, home.root / "elsewhere")
    assert interlock(home).returncode == 15


@pytest.mark.parametrize(
    ("agents", "workspace", "status"),
    [
        ("entries: { a: {} }", ".openclaw/workspace", 16),
        ("entries: { a: {} }", ".openclaw/workspace-a", 16),
        ("list: [{ id: 'A' }]", ".openclaw/workspace-a", 16),
        ("list: [{ id: 'a', workspace: '~/w' }]", "w", 16),
        ("entries: { a: {} }, defaults: { workspace: '${HOME}/w' }", "w/a", 16),
        ("entries: { a: {} }", "w", 0),
        ("entries: { a: { workspace: '~' } }", ".", 0),
    ],
)
def test_the_interlock_refuses_plugins_in_a_workspace(home, agents, workspace, status):
    home.config_path.write_text(f"{{ agents: {{ {agents} }}, plugins: {{ {ENTRY} }} }}")
    (home.home / workspace / ".openclaw/extensions/any").mkdir(parents=True)
    assert interlock(home).returncode == status
