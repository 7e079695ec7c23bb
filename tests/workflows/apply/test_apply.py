import json
import os
import stat

import pytest

from clawc.workflows.apply import rollout
from tests.program import clawc
from tests.workflows.apply.site import AFTER, ALONE, API_KEY, BEFORE, NODE, TOKEN

ALWAYS_ALLOW = {"pattern": "=command:0123456789abcdef", "source": "allow-always", "id": "1"}
GRANT = f"""INSERT INTO operator_approval_standing_grants
    VALUES ('g1', 'main', 'job', '{{"command": "curl {API_KEY}"}}', NULL, NULL)"""


def drifts(site, text):
    node = [f"--node={NODE}={site.node_file}"] if NODE in text else []
    return site.run("drift", site.policy(text), "--fail-on", "change", *node).status != 0


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_it_puts_the_policy_in_force_and_keeps_secrets_and_the_mode(each_line):
    each_line.config.chmod(0o640)
    assert drifts(each_line, BEFORE)
    outcome = each_line.apply(BEFORE)
    assert outcome.status == 0, outcome.stderr
    assert "main\n    exec full -> exec" in outcome.stdout
    assert not drifts(each_line, BEFORE)
    assert each_line.has_its_secrets()
    assert mode(each_line.config) == 0o640


def test_a_second_apply_changes_nothing(each_line):
    each_line.bak.write_bytes(each_line.config.read_bytes())
    each_line.apply(BEFORE)
    each_line.behave()
    before = each_line.files()
    outcome = each_line.apply(BEFORE)
    assert (outcome.status, each_line.files()) == (0, before)
    assert "nothing to change" in outcome.stderr
    assert each_line.calls() == ["--version", f"approvals get --node={NODE} --json"]


def test_it_deletes_its_own_leftovers_and_no_file_of_the_users(site):
    names = {".clawc-notes.txt", ".clawc-abcd1234"}
    for name in (*names, ".clawc-staged-abcd1234.tmp", ".clawc-candidate.json"):
        (site.state_dir / name).write_text("{}")
    assert site.apply(ALONE).status == 0
    assert {path.name for path in site.state_dir.glob(".clawc-*")} == names


def test_it_works_with_the_gateway_stopped(each_line):
    each_line.behave(running=False)
    assert each_line.apply(ALONE).status == 0
    assert not drifts(each_line, ALONE)


def test_a_dry_run_shows_the_change_and_the_steps_and_writes_nothing(site):
    before = site.files()
    outcome = site.run("apply", site.policy(BEFORE), "--dry-run")
    assert (outcome.status, site.files()) == (0, before)
    assert "exec full -> exec" in outcome.stdout
    assert f"set the approvals of node {NODE}" in outcome.stderr


def test_without_a_terminal_it_needs_yes(site):
    outcome = site.run("apply", site.policy(ALONE))
    assert (outcome.status, site.calls()) == (2, [])


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"n\n", 1), (b"\n", 1), (b"", 1)])
def test_it_asks(site, monkeypatch, answer, status):
    monkeypatch.setattr("clawc.cli.apply.require_consent_possible", lambda **_: None)
    before = site.files()
    outcome = clawc("apply", site.policy(ALONE), "--state-dir", site.state_dir, stdin=answer)
    assert "Go ahead?" in outcome.stderr
    assert (outcome.status, site.files() == before) == (status, status == 1)


def test_an_edit_made_while_it_asks_is_not_overwritten(site, monkeypatch):
    monkeypatch.setattr("clawc.cli.apply.require_consent_possible", lambda **_: None)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: site.write_config(ui={}) or True)
    outcome = site.run("apply", site.policy(ALONE))
    assert (outcome.status, "changed-meanwhile" in outcome.stderr) == (1, True)
    assert json.loads(site.config.read_text())["ui"] == {}


def test_it_removes_an_always_allow_and_leaves_the_config_and_its_comments(each_line):
    each_line.apply(ALONE)
    each_line.config.write_text("// mine\n" + each_line.config.read_text())
    config, gateway, _ = each_line.deployed()
    gateway["agents"]["main"]["allowlist"].append(ALWAYS_ALLOW)
    each_line.set_approvals(gateway)
    each_line.behave()
    assert each_line.apply(ALONE).status == 0
    assert each_line.calls() == ["--version", "approvals set --stdin --json"]
    assert each_line.config.read_bytes() == config
    assert not drifts(each_line, ALONE)


def test_runtime_noise_is_no_reason_to_write(site):
    site.apply(ALONE)
    _, gateway, _ = site.deployed()
    gateway["agents"]["main"]["allowlist"][0] |= {"id": "x", "lastUsedAt": 5}
    site.set_approvals(gateway)
    assert "nothing to change" in site.apply(ALONE).stderr


@pytest.mark.parametrize(
    ("text", "is_lost"),
    [
        ("// note\n{/* note */}", False),
        ("{tools: {\n// note\nalsoAllow: ['//']}}", False),
        ("{tools: {alsoAllow: [/* note */]}}", True),
    ],
)
def test_it_says_when_comments_will_be_lost(site, text, is_lost):
    site.config.write_text(text)
    outcome = site.apply(ALONE)
    assert ("comments-lost" in outcome.stderr, "note" not in site.config.read_text()) == (
        is_lost,
        is_lost,
    )


def test_a_config_keeps_its_bom_line_ends_tabs_and_comments(site):
    start = "\ufeff// Mine.\r\n{\r\n\tlogging: {file: '/Åsa'}, // Me.\r\n".encode()
    site.config.write_bytes(start + b"}\r\n")
    assert site.apply(ALONE).status == 0
    content = site.config.read_bytes()
    assert (content.startswith(start), b"\r\n\ttools: {\r\n\t\t" in content) == (True, True)
    assert content.count(b"\n") == content.count(b"\r\n")
    assert not drifts(site, ALONE)


def test_an_include_that_does_not_change_stays_an_include(site):
    (site.state_dir / "models.json5").write_text(f'{{providers: {{a: {{apiKey: "{API_KEY}"}}}}}}')
    site.write_config(models={"$include": "./models.json5"})
    assert site.apply(ALONE).status == 0
    assert json.loads(site.config.read_text())["models"] == {"$include": "./models.json5"}


def test_an_include_with_owned_keys_is_copied_in_and_the_config_made_private(site):
    included = site.state_dir / "tools.json5"
    included.write_text(text := '{alsoAllow: ["exec"], web: {search: {maxResults: 3}}}')
    site.write_config(tools={"$include": "./tools.json5"})
    site.config.chmod(0o644)
    outcome = site.apply(ALONE)
    tools = json.loads(site.config.read_text())["tools"]
    assert (tools["web"], tools.keys() & {"alsoAllow", "$include"}) == (
        {"search": {"maxResults": 3}},
        set(),
    )
    assert (mode(site.config), included.read_text()) == (0o600, text)
    assert "include-inlined" in outcome.stderr


def test_a_linked_config_elsewhere_is_written_through_its_link(site):
    real, link = site.root / "real.json", site.root / "link.json"
    site.config.rename(real)
    link.symlink_to(real)
    assert site.apply(ALONE, "--config", link).status == 0
    assert link.is_symlink()
    assert json.loads(real.read_text())["tools"]["exec"]["mode"] == "deny"
    assert site.run("restore", "latest", "--yes").status == 0
    assert "tools" not in json.loads(real.read_text())


def test_the_workspace_stays_when_a_second_agent_comes(site):
    site.apply(BEFORE)
    entries = json.loads(site.config.read_text())["agents"]["entries"]
    assert entries["main"]["workspace"] == str(site.state_dir / "workspace")


def test_nothing_looser_is_left_to_roll_back_to(each_line):
    each_line.apply(ALONE)
    for fallback in (each_line.bak, each_line.last_good):
        fallback.write_text('{"meta": {"a": 1}, "gateway": {"mode": "local"}}')
    assert drifts(each_line, ALONE)
    assert each_line.apply(ALONE).status == 0
    assert not drifts(each_line, ALONE)
    assert each_line.bak.read_bytes() == each_line.config.read_bytes()
    assert mode(each_line.bak) == 0o600


def test_a_much_smaller_config_is_shrunk_by_steps_until_openclaw_trusts_it(each_line):
    each_line.write_config(tools={"alsoAllow": ["filler"] * 3000})
    each_line.bak.write_bytes(each_line.config.read_bytes())
    size = f'{{"bytes": {each_line.config.stat().st_size}}}'
    each_line.sql(f"INSERT INTO config_health_entries VALUES ('{each_line.config}', '{size}')")
    assert each_line.apply(ALONE).status == 0
    assert each_line.config.read_text().endswith("}")
    each_line.bak.write_text("{}")
    # A further load would now take this `.bak`, were the config still distrusted.
    assert each_line.apply(ALONE.replace("df -h", "id") + 'install-policy "/bin/x"').status == 0
    assert 2 < sum(call.startswith("agents list") for call in each_line.calls()) < 7


def test_a_padded_config_from_a_killed_run_is_finished(site):
    site.apply(ALONE)
    whole = site.config.read_bytes()
    site.config.write_bytes(whole + b" " * 500)
    site.apply(ALONE)
    assert site.config.read_bytes() == whole


def test_standing_grants_are_revoked_before_anything_is_granted(site):
    site.sql(GRANT)
    assert site.apply(ALONE).status == 0
    assert site.calls()[2] == "approvals grants revoke -- g1"


def test_what_it_cannot_revoke_fails_the_run_and_comes_with_a_way_to(site):
    site.sql(
        GRANT + "; INSERT INTO channel_pairing_allow_entries VALUES ('telegram','default','7')"
    )
    site.behave(running=False)
    outcome = site.apply(ALONE)
    assert outcome.status == 3
    assert "openclaw approvals grants revoke g1" in outcome.stdout
    assert "DELETE FROM channel_pairing_allow_entries" in outcome.stdout
    assert site.reading().effective.agents["main"].execution.mode == "allowlist"


def test_it_says_when_a_restart_is_needed(each_line):
    each_line.write_config(gateway={"auth": {"token": TOKEN}, "reload": {"mode": "off"}})
    each_line.behave(behind=True)
    outcome = each_line.apply(ALONE)
    assert outcome.status == 0
    assert "restart-needed" in outcome.stderr
    assert "restart the Gateway (`openclaw gateway restart`)" in outcome.stderr


def test_approvals_do_not_loosen_while_the_gateway_runs_the_old_config(site):
    site.apply(BEFORE)
    site.behave(behind=True)
    outcome = site.apply(AFTER)
    assert (outcome.status, "held back" in outcome.stderr) == (3, True)
    assert "uptime" not in json.dumps(site.deployed()[1])
    assert site.apply(AFTER).status == 3
    site.behave()
    assert site.apply(AFTER).status == 0
    assert not drifts(site, AFTER)


def test_approvals_only_installs_the_rest_beside_a_read_only_config(each_line):
    out = each_line.root / "out"
    script = each_line.state_dir / "extensions/clawc-guard/interlock.mjs"
    provider = {"source": "exec", "command": str(script)}
    each_line.write_config(secrets={"providers": {"clawc-guard-must-be-intact": provider}})
    clawc("build", each_line.policy(BEFORE), "-o", out, "--json", "--base", each_line.config)
    config = out / "openclaw.json"
    config.chmod(0o400)
    before = config.read_bytes(), sorted(out.iterdir())
    assert each_line.apply(BEFORE, "--approvals-only", "--config", config).status == 0
    assert (config.read_bytes(), sorted(out.iterdir())) == before
    assert each_line.deployed()[1]["agents"]["main"]["security"] == "allowlist"


def test_approvals_only_fails_when_the_config_is_looser_than_the_policy(site):
    config = site.config.read_bytes()
    outcome = site.apply(ALONE, "--approvals-only")
    assert (outcome.status, site.config.read_bytes()) == (3, config)
    assert site.deployed()[1]["defaults"]["security"] == "deny"


def test_approvals_only_opens_no_host_to_a_looser_config(each_line):
    each_line.set_approvals({"version": 1, "defaults": {"security": "deny"}})
    before = each_line.deployed()
    outcome = each_line.apply(ALONE, "--approvals-only")
    assert (outcome.status, "looser-config" in outcome.stderr) == (1, True)
    assert each_line.deployed() == before


def test_a_workspace_that_holds_the_state_is_refused(site):
    site.write_config(agents={"defaults": {"workspace": str(site.root)}})
    outcome = site.apply(ALONE)
    assert (outcome.status, "agents.defaults.workspace" in outcome.stderr) == (1, True)


def test_an_agent_gains_nothing_on_a_skipped_node(site):
    outcome = site.apply(BEFORE, "--skip-node", NODE)
    assert (outcome.status, "unknown[unread]" in outcome.stdout) == (3, True)
    assert not [call for call in site.calls() if "--node" in call]
    agents = site.reading().effective.agents
    assert (agents["main"].execution.mode, agents["builder"].execution.mode) == (
        "allowlist",
        "deny",
    )
    assert site.apply(BEFORE).status == 0
    site.apply(BEFORE, "--skip-node", NODE)
    assert site.reading().effective.agents["builder"].execution.mode == "ask"


def test_an_untested_release_draws_a_warning(site):
    site.behave(version="2026.9.99")
    assert "untested-release" in site.apply(ALONE).stderr


def stray_file(site):
    (site.state_dir / "exec-approvals.json").write_text("{}")


def damaged_store(site):
    (site.state_dir / "state" / "openclaw.sqlite").write_text("not a database" * 20)


def about_to_roll_back(site):
    site.bak.write_text(site.config.read_text().ljust(4000))


REFUSALS = [
    ("wrong-line", lambda site: site.behave(version="2026.7.35")),
    (
        "wrong-line",
        lambda site: site.sql("DELETE FROM exec_approvals_config;PRAGMA user_version=1"),
    ),
    ("stray-file", stray_file),
    ("companion-node", lambda site: site.node_file.write_text('{"defaultAction": "deny"}')),
    ("node-offline", lambda site: site.behave(running=False)),
    ("would-roll-back", about_to_roll_back),
    ("read-only-config", lambda site: site.config.chmod(0o444)),
    ("invalid-config", lambda site: site.behave(invalid=True)),
    ("rejected-change", lambda site: site.behave(unknown_key="triggers")),
    ("old-openclaw", lambda site: site.behave(version="2026.6.11")),
    ("undeclared-agent", lambda site: site.write_config(agents={"entries": {"other": {}}})),
    ("webhook", lambda site: site.write_config(hooks={"enabled": True, "token": TOKEN})),
    ("unreadable", damaged_store),
    ("bad-json", lambda site: site.config.write_text(f'{{token: "{TOKEN}" oops')),
    ("no-openclaw", lambda site: (site.bin / "openclaw").unlink()),
    ("no-installation", lambda site: site.config.unlink()),
]


@pytest.mark.parametrize(("code", "arrange"), REFUSALS, ids=[code for code, _ in REFUSALS])
def test_a_refusal_comes_before_any_write(site, code, arrange):
    arrange(site)
    before = site.files()
    outcome = site.apply(BEFORE)
    assert (outcome.status, f"error[{code}]" in outcome.stderr) == (1, True), outcome.stderr
    assert site.files() == before


def test_an_offline_node_is_named_with_openclaws_reason(site):
    site.node_file.unlink()
    assert f"unknown node: {NODE}" in site.apply(BEFORE).stderr


def test_root_is_refused_on_another_users_state(site, monkeypatch):
    if os.geteuid() == 0:
        os.chown(site.state_dir, 1234, -1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert "error[other-user]" in site.apply(ALONE).stderr


def test_approvals_over_openclaws_limit_are_refused(site, monkeypatch):
    monkeypatch.setattr("clawc.workflows.apply.host_writing.APPROVALS_BYTES", 600)
    before = site.files()
    assert ("error[too-large]" in site.apply(ALONE).stderr, site.files()) == (True, before)


@pytest.mark.parametrize("command", [("apply", "--dry-run"), ("drift",)], ids=["apply", "drift"])
def test_a_rule_for_a_link_is_called_dead_unless_its_real_path_has_the_rule_too(site, command):
    real, link = os.path.realpath("/usr/bin/uname"), site.root / "uname"
    link.symlink_to(real)
    for rules, is_dead in (("~/uname -s", True), (f"~/uname -s; allow {real} -s", False)):
        policy = site.policy(ALONE.replace("/usr/bin/df -h", rules))
        said = site.run(command[0], policy, *command[1:]).stderr
        assert (f"on this machine, because it is a link to {real}" in said) == is_dead, said


def test_a_backup_that_the_gateway_makes_meanwhile_is_replaced_too(site, monkeypatch):
    late, old = site.config.with_suffix(".json.last-good"), site.config.read_bytes()
    await_reload = rollout.await_reload

    def promoting_the_old_config(*arguments, **named):
        late.write_bytes(old)
        return await_reload(*arguments, **named)

    monkeypatch.setattr(rollout, "await_reload", promoting_the_old_config)
    assert site.apply(ALONE).status == 0
    assert late.read_bytes() == site.config.read_bytes() != old
