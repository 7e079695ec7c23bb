"""With the guard broken, a Gateway refuses that state, or stays guarded."""

import copy
import json
import shutil
from contextlib import suppress

import pytest

from clawc.openclaw.guard_plugin import EXECUTABLE, INTERLOCK_PROVIDER, PLUGIN_ID
from clawc.system.scratch_gateway.assembly import open_scratch_gateway
from clawc.system.scratch_gateway.waiting import ScratchError, wait_for
from tests.live.guarded import REFUSED, documents

POLICY = """
level listed { exec allowlist; allow /usr/bin/uname -s }
agent main: listed
"""
BREAKS = {
    "entry-disabled": lambda plugins, _: plugins["entries"][PLUGIN_ID].update(enabled=False),
    "entry-removed": lambda plugins, _: plugins["entries"].pop(PLUGIN_ID),
    "entry-respelt": lambda plugins, _: plugins["entries"].update(
        {PLUGIN_ID.title(): {"enabled": False}}
    ),
    "data-removed": lambda plugins, _: plugins["entries"][PLUGIN_ID].pop("config"),
    "not-allowed": lambda plugins, _: plugins.update(allow=["memory-core"]),
    "denied": lambda plugins, _: plugins.update(deny=[PLUGIN_ID]),
    "plugins-off": lambda plugins, _: plugins.update(enabled=False),
    "folder-gone": lambda _, folder: shutil.rmtree(folder),
    "syntax-error": lambda _, folder: (folder / "decide.mjs").write_text("export {"),
    "entry-point-emptied": lambda _, folder: (folder / "index.mjs").write_text(""),
    "interlock-emptied": lambda _, folder: (folder / EXECUTABLE).write_text(""),
    "world-writable": lambda _, folder: folder.chmod(0o777),
}


def broken(scratch, config, state):
    """Break the guard's folder or a copy of the config, and return that copy."""
    config = copy.deepcopy(config)
    BREAKS[state](config["plugins"], scratch.installation.guard_folder)
    return config


def assert_guarded(scratch, marker):
    """Try a line that only the guard stops, under whichever config the Gateway has kept."""
    script = scratch.model.script("exec", {"command": f"""sh -c '$0 "$@"' uname -s > {marker}"""})
    request = {"sessionKey": f"agent:main:{script.cue}", "idempotencyKey": script.cue}
    scratch.gateway.rpc.call("chat.send", message=script.cue, **request)
    wait_for("the call's result", lambda: script.result)
    assert not marker.exists()
    assert REFUSED in script.result


@pytest.fixture
def own(program):
    with open_scratch_gateway(program) as scratch:
        scratch.installation.install_guard()
        yield scratch


@pytest.mark.parametrize(
    "state",
    [
        pytest.param(each, marks=() if each == "plugins-off" else pytest.mark.matrix)
        for each in BREAKS
    ],
)
def test_a_gateway_does_not_start_unguarded(own, line, state, tmp_path):
    config, approvals, _ = documents(POLICY, line)
    try:
        own.deploy(broken(own, config, state), approvals)
    except ScratchError:
        assert INTERLOCK_PROVIDER in own.gateway.log()
    else:
        assert_guarded(own, tmp_path / "marker")


@pytest.mark.matrix
def test_a_running_gateway_stays_guarded(own, line, tmp_path):
    config, approvals, _ = documents(POLICY, line)
    own.deploy(config, approvals)
    for state in BREAKS:
        with suppress(ScratchError):
            own.gateway.set_config(broken(own, config, state))
        assert_guarded(own, tmp_path / state)
        own.installation.install_guard()
        own.gateway.set_config(config)
        assert own.run_command("main", "uname -s") == "run", f"not mended after {state}"


@pytest.mark.matrix
def test_an_administrators_patch_leaves_no_gateway_unguarded(own, line, tmp_path):
    config, approvals, _ = documents(POLICY, line)
    gateway = own.gateway
    patches = [{"enabled": False}, {"entries": {PLUGIN_ID: None}}, {"entries": None}]
    for number, plugins in enumerate(patches):
        own.deploy(config, approvals)
        assert own.run_command("main", "uname -s") == "run"
        logged = len(gateway.log())
        try:
            gateway.rpc.call(
                "config.patch",
                raw=json.dumps({"plugins": plugins}),
                baseHash=gateway.rpc.call("config.get")["hash"],
                replacePaths=[f"plugins.entries.{PLUGIN_ID}.config.postures"],
            )
            gateway.wait_for_reload(logged, seconds=30)
        except ScratchError as error:
            assert PLUGIN_ID in f"{error} {gateway.log()[logged:]}"
        if gateway.rpc.closed:
            assert INTERLOCK_PROVIDER in gateway.log()[logged:]
        else:
            assert_guarded(own, tmp_path / f"patched-{number}")
        gateway.stop()
