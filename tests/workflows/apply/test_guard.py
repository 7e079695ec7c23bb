"""The guard's folder through `build`, `apply`, `restore`, `drift` and `audit`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from clawc.openclaw.guard_plugin import RELEASED_GUARDS, files_digest, plugin_files
from clawc.system.state.guard_folder import files_in
from tests.program import clawc
from tests.workflows.apply.site import ALONE

UNGUARDED = "level bare {}\nagent main: bare\n"
WIDER = ALONE.replace("df -h", "df -h; allow /usr/bin/uptime")


def folder(site):
    return site.state_dir / "extensions/clawc-guard"


def guard_findings(site, text=ALONE):
    changes = json.loads(site.run("drift", site.policy(text), "--format", "json").stdout)["changes"]
    return [(one["direction"], one["after"]) for one in changes if one["capability"] == "guard"]


def hold_lock(site, pid):
    lock = site.state_dir / "tmp/openclaw-1000/gateway.0a1b2c3d.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    lock.write_text(json.dumps({"pid": pid, "port": 1, "configPath": str(site.config)}))


@pytest.fixture
def running(site):
    """A site whose Gateway's lock is held by a live process."""
    argv = ["openclaw-gateway", "-c", "echo; read line"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, executable="/bin/sh", **pipes) as process:
        process.stdout.readline()
        hold_lock(site, process.pid)
        yield site


def test_a_build_has_it_only_while_the_policy_needs_it(site):
    out = site.root / "out"
    clawc("build", site.policy(ALONE), "-o", out)
    outputs = json.loads((out / "manifest.json").read_text())["outputs"]
    assert files_in(out / "guard") == plugin_files()
    assert {f"guard/{name}" for name in plugin_files()} < set(outputs)
    assert (out / "guard/interlock.mjs").stat().st_mode & 0o777 == 0o755
    assert clawc("build", site.policy(UNGUARDED), "-o", out).status == 0
    assert not (out / "guard").exists()


def test_it_is_installed_and_then_removed_with_the_need_for_it(each_line):
    assert each_line.apply(ALONE).status == 0
    assert (files_in(folder(each_line)), guard_findings(each_line)) == (plugin_files(), [])
    assert each_line.apply(UNGUARDED).status == 0
    assert not folder(each_line).parent.exists()
    assert "clawc-guard" not in each_line.config.read_text()


def test_the_config_names_the_interlock_where_it_is(site):
    site.apply(ALONE)
    script = str(folder(site) / "interlock.mjs")
    assert script in site.config.read_text()
    site.config.write_text(site.config.read_text().replace(script, f"/elsewhere{script}"))
    assert "/elsewhere" in guard_findings(site)[0][1]
    assert clawc("diff", site.policy(ALONE), site.state_dir).stdout.startswith("unknown")


def to_a_link(path):
    moved = path.rename(path.parents[1] / f"moved-{path.name}")
    path.symlink_to(moved)


def to_a_file(path):
    shutil.rmtree(path)
    path.write_text("")


DAMAGE = {
    "its folder is missing": shutil.rmtree,
    "its folder is a link": to_a_link,
    "or a file": to_a_file,
    "its folder has mode 0777": lambda path: path.chmod(0o777),
    "index.mjs is missing": lambda path: (path / "index.mjs").unlink(),
    "index.mjs was changed": lambda path: (path / "index.mjs").write_text("throw 1"),
    "index.mjs is a link": lambda path: to_a_link(path / "index.mjs"),
    "interlock.mjs has mode 0644": lambda path: (path / "interlock.mjs").chmod(0o644),
    "notes.txt is in its folder": lambda path: (path / "notes.txt").write_text("mine"),
}
if os.geteuid() == 0:
    DAMAGE["the Gateway's user"] = lambda path: os.chown(path / "index.mjs", 1234, -1)


def test_drift_names_each_damage_and_one_apply_mends_it(site):
    site.apply(ALONE)
    for words, damage in DAMAGE.items():
        damage(folder(site))
        ((direction, said),) = guard_findings(site)
        assert (direction, words in said) == ("looser", True), said
        assert site.apply(ALONE).status == 0
        assert files_in(folder(site)) == plugin_files()
    assert [file.read_text() for file in site.state_dir.rglob("notes.txt")] == ["mine"]


def as_of_an_earlier_clawc(site):
    (folder(site) / "index.mjs").write_text("// of an earlier clawc")
    now, then = files_digest(plugin_files()), files_digest(files_in(folder(site)))
    site.config.write_text(site.config.read_text().replace(now, then))


def test_each_releases_guard_is_known():
    stored = (Path(__file__).parents[2] / "compatibility").glob("*/*/guard")
    found = {(path.parts[-3], files_digest(files_in(path))) for path in stored}
    assert found == set(RELEASED_GUARDS.items())


def test_a_released_guard_is_understood_but_stale(site, monkeypatch):
    site.apply(ALONE)
    as_of_an_earlier_clawc(site)
    compared = "diff", site.policy(ALONE), site.state_dir
    assert clawc(*compared).stdout.startswith("unknown")
    monkeypatch.setitem(RELEASED_GUARDS, "0.0", files_digest(files_in(folder(site))))
    assert clawc(*compared).stdout.startswith("same")
    assert {direction for direction, _ in guard_findings(site)} == {"looser"}


def test_the_right_files_beside_a_config_for_others_are_drift(site):
    site.apply(ALONE)
    site.config.write_text(site.config.read_text().replace(files_digest(plugin_files()), "0" * 64))
    assert guard_findings(site) == [
        ("looser", "the config was built for another version of the guard")
    ]
    assert site.apply(ALONE).status == 0


def test_a_read_only_config_keeps_the_guard_that_it_was_built_for(site):
    site.apply(ALONE)
    as_of_an_earlier_clawc(site)
    assert site.apply(ALONE, "--approvals-only").status != 0
    assert (folder(site) / "index.mjs").read_text() == "// of an earlier clawc"


def test_a_gateway_is_not_restarted_into_a_state_that_it_would_refuse(running):
    running.apply(ALONE)
    config = json.loads(running.config.read_text())
    config["plugins"]["enabled"] = False
    running.config.write_text(json.dumps(config))
    (folder(running) / "index.mjs").write_text("damaged")
    running.apply(ALONE)
    running.behave(unguarded=True, restarts=True)
    running.run("restore", "latest", "--yes")
    assert json.loads(running.config.read_text()) == config
    assert not [call for call in running.calls() if "restart" in call]
    assert files_in(folder(running)) == plugin_files()


def test_restore_brings_back_the_guard_of_that_time_or_none(site):
    original = site.config.read_bytes()
    site.apply(ALONE)
    as_of_an_earlier_clawc(site)
    site.apply(WIDER)
    first, second = (line.split()[0] for line in site.run("restore").stdout.splitlines())
    assert site.run("restore", second, "--yes").status == 0
    assert (folder(site) / "index.mjs").read_text() == "// of an earlier clawc"
    assert site.run("restore", first, "--yes").status == 0
    assert (site.config.read_bytes(), folder(site).exists()) == (original, False)


def test_a_failed_run_takes_it_away_again(site):
    site.behave(stores_nothing=True)
    assert (site.apply(ALONE).status, folder(site).exists()) == (1, False)


def test_it_is_installed_beside_a_read_only_config(site):
    site.apply(ALONE)
    shutil.rmtree(folder(site))
    site.config.chmod(0o400)
    assert site.apply(ALONE, "--approvals-only").status == 0
    assert files_in(folder(site)) == plugin_files()


@pytest.mark.parametrize(
    ("traits", "direction", "words"),
    [
        ({"unguarded": True}, "looser", "has not loaded the guard"),
        ({"guard": {"code": "older"}}, "looser", "another version"),
        ({"guard": {"policy": {}}}, "looser", "a policy that differs"),
        ({"running": False}, "unknown", "did not say"),
    ],
)
def test_a_running_gateway_must_have_it_in_force(running, traits, direction, words):
    assert "its guard is in force" in running.apply(ALONE).stderr
    running.behave(**traits)
    ((found, said),) = guard_findings(running)
    assert (found, words in said) == (direction, True)
    outcome = running.apply(WIDER)
    assert (outcome.status, "restart the Gateway" in outcome.stderr) == (3, True)
    assert "uptime" not in json.dumps(running.deployed()[1])


@pytest.mark.parametrize(("mode", "status"), [("hybrid", 0), ("off", 3)])
def test_a_gateway_that_may_restart_itself_is_restarted_to_load_it(running, mode, status):
    running.write_config(gateway={"mode": "local", "reload": {"mode": mode}})
    for _ in ("with the first install", "with nothing to write"):
        running.behave(unguarded=True, restarts=True)
        assert running.apply(ALONE).status == status
        assert sum("restart.request" in call for call in running.calls()) == (status == 0)


SWITCHES = [
    {"enabled": False},
    {"allow": ["mine"]},
    {"deny": ["Clawc-Guard", "browser"]},
    {"entries": {"clawc-guard": {"enabled": False}}},
    {"entries": {"clawc-guard": {"enabled": True}, "Clawc-Guard": {"enabled": False}}},
    {"entries": {}},
]


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
def test_one_apply_switches_it_on_again(site, switch):
    policy = ALONE + "gateway { set plugins.entries.mine.enabled = true }"
    first = site.apply(policy)
    assert first.status == 0, first.stderr
    config = json.loads(site.config.read_text())
    site.config.write_text(json.dumps(config | {"plugins": config["plugins"] | switch}))
    assert site.run("drift", site.policy(policy)).status == 3
    outcome = site.apply(policy)
    assert outcome.status == 0, outcome.stderr
    assert site.reading().guard
    plugins = json.loads(site.config.read_text())["plugins"]
    assert plugins == config["plugins"] | ({"deny": ["browser"]} if "deny" in switch else {})
    assert ('set plugins.allow = ["mine"]' in outcome.stderr) == ("allow" in switch)


@pytest.mark.parametrize("restarts", [True, False])
def test_a_config_that_relies_on_a_first_guard_waits_for_a_restart(running, restarts):
    reader = "level reader { tools read; %s }\nagent main: reader\n"
    running.apply(reader % "")
    before = running.config.read_bytes()
    running.behave(restarts=restarts)
    outcome = running.apply(reader % 'folder "/srv/notes" ro')
    assert outcome.status == (0 if restarts else 1), outcome.stderr
    assert (running.config.read_bytes() == before, folder(running).exists()) == (
        not restarts,
        restarts,
    )
    writes = [call for call in running.calls() if "restart" in call or "agents list" in call]
    assert "restart" in writes[0]


def test_audit_says_whether_it_is_in_force(running):
    running.apply(ALONE)
    assert "has it in force" in running.run("audit", running.policy(ALONE)).stdout
    running.behave(unguarded=True)
    outcome = running.run("audit", running.policy(ALONE))
    assert (outcome.status, "has not loaded the guard" in outcome.stdout) == (3, True)


def test_a_lock_whose_process_id_is_now_anothers_is_no_gateway(site):
    site.apply(ALONE)
    hold_lock(site, os.getpid())
    site.behave(unguarded=True)
    assert (guard_findings(site), site.calls()) == ([], [])


def test_drift_names_a_workspaces_plugins(site):
    assert site.apply(ALONE).status == 0
    plugins = site.state_dir / "workspace/.openclaw/extensions"
    plugins.mkdir(parents=True)
    assert guard_findings(site) == []
    (plugins / "any").mkdir()
    [(direction, text)] = guard_findings(site)
    assert (direction, str(plugins) in text) == ("looser", True)


def test_apply_changes_nothing_beside_a_workspaces_plugins(site):
    (site.state_dir / "workspace/.openclaw/extensions/any").mkdir(parents=True)
    before = site.config.read_bytes()
    outcome = site.apply(ALONE)
    assert (outcome.status, "workspace/.openclaw/extensions" in outcome.stderr) == (1, True)
    assert (site.config.read_bytes(), folder(site).exists()) == (before, False)
