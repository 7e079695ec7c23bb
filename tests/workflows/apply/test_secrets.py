"""Secrets planted in every input show in no message, report, policy or manifest."""

import json
import re
import shlex

from tests.diagnostics.secret_forms import UNMARKED, WITH_A_SECRET
from tests.program import clawc
from tests.workflows.apply.site import ALONE, NODE
from tests.workflows.drift.test_automations import command, with_job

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


PUBLIC = [
    "systemctl restart postgresql",
    "tool calendar list --max 20 /srv/calendar",
    "sudo /usr/bin/systemctl restart postgresql",
    "docker compose -f compose.yml up -d",
    "kubectl -n production get pods",
    "gh auth status",
    "docker compose restart webapp",
    "tool convert -i in.mp4 --to me@example.org",
    "tool -v search --format json --host 10.0.0.1",
]


def deploy_rules(site, lines, *more):
    rules = [
        {"pattern": f"/usr/bin/{program}", "argPattern": "^" + "\0".join([*rest, "$"])}
        for line in lines
        for program, *rest in [[word.replace(".", r"\.") for word in shlex.split(line)]]
    ]
    site.write_config(tools={"exec": {"mode": "allowlist"}})
    entry = {"security": "allowlist", "allowlist": [*rules, *more]}
    site.set_approvals({"version": 1, "agents": {"main": entry}})


def test_an_argument_of_a_deployed_rule_is_shown_only_if_it_is_public(site):
    lines = [form.format(secret) for form, secret in UNMARKED]
    regexes = ("^-x (swordfish|xyzzy)$", r"^-x swordfish \d+(?!0)", "^--as=me:swordfish@[a-z]+$")
    deploy_rules(
        site,
        [*lines, *PUBLIC],
        *({"pattern": "/opt/door", "argPattern": regex} for regex in regexes),
        {"pattern": "/usr/bin/journalctl", "argPattern": "^-u openclaw-gateway$"},
        *({"pattern": folder + line} for line in lines for folder in ("", "/usr/bin/")),
        {"pattern": "/opt/My Programs/tool", "argPattern": r"^status [a-z0-9]{1,12}(?!-)$"},
    )
    policy, imported = site.root / "plain.clawpolicy", site.root / "imported.clawpolicy"
    policy.write_text("level l { exec allowlist }\nagent main: l\n")
    outcomes = [
        site.run("drift", policy, "--format", "json"),
        site.run("import", "-o", imported),
        site.run("audit"),
        site.run("apply", policy, "--dry-run"),
        clawc("diff", policy, site.state_dir),
        clawc("report", site.state_dir),
        clawc("explain", site.state_dir, "main"),
        clawc("explain", site.state_dir, "main", "--command", "echo other"),
    ]
    written = imported.read_text()
    shown = "".join([written, *(one.stdout + one.stderr for one in outcomes)]).splitlines()
    words = {word for _, secret in UNMARKED for word in secret.split()}
    assert [line for line in shown if any(word in line for word in words)] == []
    assert [line for line in ("door -x ***", *PUBLIC) if line not in outcomes[0].stdout] == []
    assert [line for line in PUBLIC if f"allow /usr/bin/{line}\n" not in written] == []
    assert "allow /usr/bin/journalctl -u openclaw-gateway" in written
    assert 'allow "/opt/My Programs/tool" matching' in written


def test_import_copies_a_doubtful_word_when_told_to_but_never_a_likely_secret(site):
    deploy_rules(site, ["door -x frontdoor", "door --password swordfish"])
    policy = site.root / "imported.clawpolicy"
    said = site.run("import", "-o", policy).stderr
    assert ("`/usr/bin/door -x ***`" in said, "--keep-arguments" in said) == (True, True)
    assert site.run("import", "-o", policy, "--force", "--keep-arguments").status == 0
    assert re.findall("allow (.*)", policy.read_text()) == ["/usr/bin/door -x frontdoor"]


def test_a_doubtful_word_of_a_job_is_compared_but_not_shown(tmp_path):
    deployed = with_job(tmp_path, "door", command("/opt/door", "-x", "swordfish"))
    policy = tmp_path / "imported.clawpolicy"
    importing = "import", "--state-dir", deployed.state_dir, "-o", policy
    said = deployed.run().stdout + clawc(*importing).stderr + policy.read_text()
    assert ("command /opt/door -x ***" in said, "swordfish" in said) == (True, False)
    assert 'automation "door"' not in policy.read_text()
    assert clawc(*importing, "--force", "--keep-arguments").status == 0
    assert 'automation "door" command /opt/door -x swordfish' in policy.read_text()
    assert "[automation]" not in clawc("drift", policy, "--state-dir", deployed.state_dir).stdout
