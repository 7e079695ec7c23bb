"""`apply`, `drift` and `restore` with the guard, on a real Gateway."""

import json
import shutil

import pytest

from clawc.openclaw.guard_plugin import STATUS_METHOD
from clawc.system.scratch_gateway.assembly import open_scratch_gateway
from clawc.system.scratch_gateway.rpc import RpcError
from clawc.system.scratch_gateway.waiting import ScratchError
from tests.live.test_adoption import Adoption, reconnect

POLICY = (
    "import std.levels\nagent main extends observer { exec allowlist; allow /usr/bin/uname -s }"
)


@pytest.fixture
def site(program, line):
    with open_scratch_gateway(program) as scratch:
        scratch.deploy({})
        site = Adoption(scratch, line)
        site.write(POLICY)
        yield site


def carries_a_second_command(site):
    reconnect(site.scratch)
    marker = site.installation.root / "marker"
    marker.unlink(missing_ok=True)
    line = f"""sh -c '$0 "$@"' uname -s > "$(touch {marker})/dev/null\""""
    site.scratch.run_command("main", line)
    return marker.exists()


def switch_plugins(site, **keys):
    config = json.loads(site.installation.config_path.read_text())
    site.installation.config_path.write_text(
        json.dumps(config | {"plugins": config["plugins"] | keys})
    )


def test_it_is_installed_mended_and_removed_under_a_running_gateway(site):
    folder, original = site.installation.guard_folder, site.installation.config_path.read_bytes()
    assert carries_a_second_command(site)
    assert "its guard is in force" in site.apply()
    assert not carries_a_second_command(site)
    assert site.scratch.run_command("main", "/usr/bin/uname -s") == "run"
    site.clawc("drift", site.policy, "--fail-on", "change")

    shutil.rmtree(folder)
    switch_plugins(site, enabled=False)
    assert "its folder is missing" in site.clawc("drift", site.policy, status=3)
    assert not carries_a_second_command(site)
    assert "its guard is in force" in site.apply()

    site.clawc("restore", site.clawc("restore").split()[0], "--yes")
    assert (site.installation.config_path.read_bytes(), folder.exists()) == (original, False)
    assert carries_a_second_command(site)
    with pytest.raises(RpcError, match="unknown method"):
        site.scratch.gateway.rpc.call(STATUS_METHOD)


@pytest.mark.matrix
def test_one_apply_mends_a_gateway_that_will_not_start(site):
    gateway, folder = site.scratch.gateway, site.installation.guard_folder
    gateway.stop()
    site.apply()
    (folder / "openclaw.plugin.json").write_text("{")
    (folder / "interlock.mjs").chmod(0o666)
    switch_plugins(site, deny=["clawc-guard"], allow=["memory-core"])
    with pytest.raises(ScratchError):
        gateway.start()
    gateway.stop()
    # With the manifest damaged, OpenClaw may say no more than that its config is invalid.
    assert "the guard is not intact" in site.clawc("drift", site.policy, status=3)
    site.apply()
    gateway.start()
    assert not carries_a_second_command(site)
    assert "the running Gateway has it in force" in site.clawc("audit", site.policy)


@pytest.mark.matrix
def test_a_config_that_relies_on_the_guard_is_written_once_the_gateway_can_load_it(site):
    reader = "level reader { tools read; %s }\nagent main: reader"
    site.write(reader % "")
    site.apply()
    site.write(reader % 'folder "/srv/notes" ro')
    said = site.apply()
    assert "so that it finds the guard" in said and "its guard is in force" in said
    assert "restarting the Gateway" not in said
    reconnect(site.scratch)
    read = site.scratch.call_tool("main", "read", {"path": "/etc/hostname"})
    assert "denied by clawc-guard" in read.result
