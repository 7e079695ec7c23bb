"""Secrets planted in every input show in no message, report, policy or manifest."""

import json
import re
import shlex

from tests.diagnostics.secret_forms import UNMARKED, WITH_A_SECRET
from tests.program import clawc
from tests.workflows.apply.site import ALONE, NODE

MARK = "planted"


def plant(site, monkeypatch):
    monkeypatch.setenv("OPENCLAW_GATEWAY_TOKEN", "planted-variable")
    (site.state_dir / "mcp.json5").write_text('{servers: {a: {env: {KEY: "planted-include"}}}}')
    site.write_config(
        mcp={"$include": "./mcp.json5"},
        channels={"telegram": {"botToken": "planted-bot"}},
        hooks={"enabled": True, "token": "planted-hook"},
    )
    site.bak.write_text('{gateway: {auth: {token: "planted-backup"}}, acp: {enabled: true}}')
    used = {"pattern": "/usr/bin/curl", "lastUsedCommand": "curl -u planted-command"}
    approvals = {"version": 1, "agents": {"main": {"security": "allowlist", "allowlist": [used]}}}
    site.set_approvals(approvals)
    site.node_file.write_text(json.dumps(approvals | {"socket": {"token": "planted-node"}}))


def test_from_import_to_restore(each_line, monkeypatch):
    site, policy, out = each_line, each_line.root / "imported.clawpolicy", each_line.root / "out"
    plant(site, monkeypatch)
    outcomes = [site.run("import", "-o", policy)]
    policy.write_text(f"{policy.read_text()}\nnode {NODE} {{}}\n")
    outcomes += [
        clawc("build", policy, "-o", out, "--base", site.config),
        clawc("diff", site.state_dir, out),
        *(
            site.run("drift", policy, "--node", NODE, "--format", kind)
            for kind in ("json", "sarif")
        ),
        site.apply(ALONE),
        site.run("apply", policy, "--yes"),
        site.run("restore"),
        site.run("restore", "latest", "--yes"),
    ]
    site.behave(fails_from=2, secrets=["planted-include", "planted-bot", "planted-variable"])
    outcomes.append(site.run("apply", policy, "--yes"))
    assert [outcome.status for outcome in outcomes] == [0, 0, 0, 3, 3, 1, 0, 0, 0, 1]
    assert "it went wrong" in outcomes[-1].stderr
    files = [policy, out / "manifest.json", *site.state_dir.glob("clawc-backups/*/backup.json")]
    texts = [file.read_text() for file in files] + [one.stdout + one.stderr for one in outcomes]
    assert [text for text in [*texts, *site.calls()] if MARK in text] == []


def test_secrets_in_deployed_rules_show_nowhere(site):
    policy = site.root / "imported.clawpolicy"
    forms = [*WITH_A_SECRET, ("backup {}", "plainword")]
    lines = [shlex.split(form.format(secret)) for form, secret in forms]
    rules = [
        {"pattern": f"/usr/bin/{program}", "argPattern": f"^{re.escape(' '.join(arguments))}$"}
        for program, *arguments in lines
    ]
    rules += [{"pattern": shlex.join(line)} for line in lines]
    rules += [{"pattern": shlex.join(line), "source": "allow-always"} for line in lines]
    site.write_config(
        env={"vars": {"DB_PASSWORD": "plainword"}}, tools={"exec": {"mode": "allowlist"}}
    )
    entry = {"security": "allowlist", "allowlist": rules}
    site.set_approvals({"version": 1, "agents": {"main": entry}})
    assert site.run("import", "-o", policy).status == 0
    outcomes = [
        site.run("drift", policy, "--format", "json"),
        site.run("audit"),
        site.run("apply", policy, "--dry-run"),
        clawc("diff", policy, site.state_dir),
        clawc("report", site.state_dir),
        clawc("explain", site.state_dir, "main"),
    ]
    for text in (policy.read_text(), *(one.stdout + one.stderr for one in outcomes)):
        assert [line for line in text.splitlines() if any(one in line for _, one in forms)] == []
    assert "(arguments not shown)" in outcomes[0].stdout


def test_an_argument_of_a_deployed_rule_is_shown_only_if_it_is_public(site):
    public = ["systemctl restart postgresql", "tool calendar list --max 20 /srv/calendar"]
    lines = [*(form.format(secret) for form, secret in UNMARKED), *public]
    rules = [
        {"pattern": f"/usr/bin/{program}", "argPattern": "^" + "\0".join([*rest, "$"])}
        for program, *rest in map(str.split, lines)
    ]
    site.write_config(tools={"exec": {"mode": "allowlist"}})
    entry = {"security": "allowlist", "allowlist": rules}
    site.set_approvals({"version": 1, "agents": {"main": entry}})
    policy = site.root / "plain.clawpolicy"
    policy.write_text("level l { exec allowlist }\nagent main: l\n")
    outcomes = [
        site.run("drift", policy, "--format", "json"),
        site.run("apply", policy, "--dry-run"),
        clawc("diff", policy, site.state_dir),
        clawc("report", site.state_dir),
        clawc("explain", site.state_dir, "main"),
    ]
    shown = "".join(one.stdout + one.stderr for one in outcomes).splitlines()
    assert [line for line in shown if any(secret in line for _, secret in UNMARKED)] == []
    assert [line for line in ("door -x ***", *public) if line not in outcomes[0].stdout] == []
