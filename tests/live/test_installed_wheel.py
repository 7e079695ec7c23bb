"""The installed wheel deploys a policy to a real installation, which then has no drift."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from clawc.system.scratch_gateway.assembly import open_scratch_gateway
from tests.live.scratch_keys import scratch_keys

pytestmark = pytest.mark.matrix

ROOT = Path(__file__).parents[2]
POLICY = """import std.levels
agent main extends observer { default; exec ask; allow /usr/bin/uname -s }
"""


@pytest.fixture(scope="session")
def wheel_program(tmp_path_factory):
    """Return the `clawc` of a new virtual environment, which borrows our libraries: no network."""
    folder = tmp_path_factory.mktemp("wheel")
    home = folder / "venv"
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir", "--disable-pip-version-check"]
    offline = ["--no-index", "--no-deps"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", folder, ROOT], check=True
    )
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*pip, "--python", home / "bin/python", "install", *offline, wheel], check=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = [home / "bin/python", "-c", "import clawc; print(clawc.__file__)"]
    assert subprocess.check_output(where, cwd=folder, text=True).startswith(str(packages))
    return home / "bin/clawc"


def test_apply_leaves_no_drift_and_the_probe_passes(
    wheel_program, program, line, version, tmp_path
):
    policy = tmp_path / "ops.clawpolicy"

    with open_scratch_gateway(program) as scratch:
        env = dict(scratch.installation.env)
        env["PATH"] = f"{program.path.parent}{os.pathsep}{env['PATH']}"
        # The probe's sockets need a short path, and its OpenClaw starts sooner from our cache.
        env |= {name: os.environ[name] for name in ("XDG_CACHE_HOME",) if name in os.environ}
        del env["TMPDIR"]

        def clawc(command, *options, status=0):
            argv = [wheel_program, command, policy, *options]
            done = subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == status, done.stdout + done.stderr
            return done.stdout

        scratch.deploy({})
        policy.write_text(f'target "{line}"\n{POLICY}\ngateway {{ {scratch_keys(scratch)} }}')
        assert scratch.run_command("main", "/usr/bin/id") == "run"
        clawc("drift", status=3)

        scratch.gateway.stop()
        clawc("apply", "--yes")
        scratch.gateway.start()
        assert scratch.run_command("main", "/usr/bin/uname -s") == "run"
        assert scratch.run_command("main", "/usr/bin/id") == "ask"
        drift = json.loads(clawc("drift", "--fail-on", "change", "--format", "json"))
        assert (drift["changes"], drift["diagnostics"]) == ([], [])

        scratch.gateway.stop()
        evidence = json.loads(clawc("probe", "--format", "json"))
        assert evidence["openclaw_version"] == version
        assert [step["result"] for step in evidence["steps"][:5]] == ["pass"] * 5
