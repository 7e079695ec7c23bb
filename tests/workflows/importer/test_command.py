"""The command line, from files and from state directories."""

import json

import pytest

from clawc.releases.catalog import RELEASES
from tests.program import clawc
from tests.workflows.drift.states import Deployed, write_json
from tests.workflows.importer.importing import host

POLICY = "import std.levels\nagent main extends operator { allow /usr/bin/df -h }"
KNOWN, TYPED = "planted-in-the-config", "hunter2"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, **documents):
        for name, data in documents.items():
            write_json(tmp_path / f"{name}.json", data)
            options += (f"--{name}", f"{name}.json")
        outcome = clawc("import", "-o", "p.clawpolicy", *options)
        policy = tmp_path / "p.clawpolicy"
        return outcome, policy.read_text(encoding="utf-8") if policy.exists() else None

    return run


@pytest.mark.parametrize("line", RELEASES)
def test_a_state_directory_imports_with_no_drift(run, tmp_path, line):
    deployed = Deployed(tmp_path, line, POLICY)
    outcome, text = run("--state-dir", deployed.state_dir)
    assert (outcome.status, outcome.stdout) == (0, "p.clawpolicy\n")
    assert f'target "{line}"' in text
    assert str(tmp_path) not in text
    assert clawc("diff", deployed.state_dir, "p.clawpolicy", "--fail-on", "change").status == 0
    assert clawc("drift", "p.clawpolicy", "--state-dir", deployed.state_dir).status == 0


def test_a_config_alone_builds_on_itself(run):
    outcome, text = run(config={"channels": {"telegram": {"botToken": KNOWN}}})
    assert "no approvals file was given" in outcome.stderr
    assert "no approvals file was given" in text
    assert clawc("build", "p.clawpolicy", "--base", "config.json", "-o", "out").status == 0


def test_a_key_that_stands_in_the_way_is_named_up_front(run):
    sandbox = {"mode": "all", "docker": {"bind": ["/srv:/srv"]}}
    outcome, text = run(config={"agents": {"defaults": {"sandbox": sandbox}}})
    built = clawc("build", "p.clawpolicy", "--base", "config.json", "-o", "out")
    assert (outcome.status, built.status) == (0, 1)
    assert "warning[kept-key]" in outcome.stderr
    assert all("sandbox.docker.bind" in said for said in (outcome.stderr, text, built.stderr))


def test_approvals_alone_grant_only_commands(run):
    approvals = {"version": 1, "defaults": {"security": "deny"}, "agents": {"ops": {}}}
    approvals["agents"]["ops"] = {"security": "allowlist", "allowlist": ["/usr/bin/id"]}
    _, text = run("--target", "2026.7", approvals=approvals)
    assert text.endswith(
        'target "2026.7"\nimport std.levels\n\nagent main: locked { default }\n\n'
        "agent ops extends locked {\n  exec allowlist\n  allow /usr/bin/id ...\n}\n"
    )


def test_approvals_alone_draw_no_word_on_a_config(run):
    outcome, _ = run(approvals={"version": 1, "defaults": {"security": "deny"}})
    assert outcome.stderr.count("warning[") == 1
    assert "no config was given" in outcome.stderr
    assert "┌─" not in outcome.stderr


def test_a_plugin_that_only_the_state_directory_has_is_named(run, tmp_path):
    write_json(tmp_path / "state/openclaw.json", {})
    write_json(tmp_path / "state/extensions/copied/openclaw.plugin.json", {"id": "Weather"})
    assert 'plugin "weather"' in run("--state-dir", "state")[1]


def test_a_windows_document_runs_nothing(run):
    outcome, text = run(approvals={"defaultAction": "deny", "rules": []})
    assert "agent main: locked" in text
    assert "Windows companion" in outcome.stderr


def test_a_node_from_a_file(run, tmp_path):
    write_json(tmp_path / "mac.json", host("/usr/bin/id"))
    _, text = run("--node", "mac=mac.json", config={"tools": {"exec": {"host": "node"}}})
    assert "on node mac\n" in text
    assert "allow /usr/bin/id ..." in text


def test_no_file_is_overwritten_unasked(run, tmp_path):
    (tmp_path / "p.clawpolicy").write_text("mine")
    outcome, text = run(config={})
    assert (outcome.status, text) == (1, "mine")
    assert "agent main" in run("--force", config={})[1]
    assert clawc("import", "--config", "config.json", "-o", "config.json", "--force").status == 1
    assert json.loads((tmp_path / "config.json").read_text()) == {}


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (("--config", "absent.json"), 1),
        (("--state-dir", "absent"), 1),
        (("--state-dir", ".", "--approvals", "a.json"), 2),
        (("--target", "2020.1"), 2),
    ],
)
def test_bad_input_writes_nothing(run, options, status):
    outcome, text = run(*options)
    assert (outcome.status, text) == (status, None)


@pytest.mark.parametrize(
    "rule",
    [
        {"pattern": "/usr/bin/curl", "argPattern": f"^-H {KNOWN}$"},
        {"pattern": "/usr/bin/curl", "argPattern": "^-H " + KNOWN.replace("-", r"\-") + "(?!x)"},
        {"pattern": "/usr/bin/curl", "argPattern": f"^-H\0Authorization: Bearer {TYPED}\0$"},
        {"pattern": "/usr/bin/curl", "argPattern": f"^-u me:{TYPED}$"},
        {"pattern": "/usr/bin/curl", "argPattern": f"^https://me:{TYPED}@example\\.org$"},
        {"pattern": "/usr/bin/curl", "argPattern": f"^https://example\\.org/\\?k={TYPED}$"},
        {"pattern": "/usr/bin/tool", "argPattern": f"^--password\0{TYPED}\0$"},
        {"pattern": "/usr/bin/tool", "argPattern": f"^sk-{TYPED * 4}$"},
        {"pattern": f"mysql -p{TYPED}"},
        {"pattern": f"login {TYPED}"},
        {"pattern": f"API_KEY={TYPED} deploy"},
    ],
)
def test_no_secret_is_copied(run, rule):
    config = {
        "gateway": {"auth": {"token": KNOWN}},
        "channels": {"telegram": {"allowFrom": [KNOWN], KNOWN: 1}, KNOWN: {}},
        "browser": {"profiles": {"far": {"cdpUrl": f"wss://example.org/{TYPED}"}}},
        "agents": {"defaults": {"heartbeat": {"prompt": f"Log in, password: {TYPED}"}}},
    }
    kept = {"pattern": "/usr/bin/tool", "argPattern": "^--token-file\0/etc/token\0$"}
    outcome, text = run(config=config, approvals=host({**rule, "lastUsedCommand": TYPED}, kept))
    assert "allow /usr/bin/tool --token-file /etc/token" in text
    for secret in (KNOWN, TYPED):
        assert secret not in (text + outcome.stdout + outcome.stderr).replace("\\", "")
