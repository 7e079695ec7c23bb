"""Policies and configs that once passed, from the command line to the diagnostic."""

import json
import re

import pytest

from tests.program import clawc


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command on a policy, and return its status and the codes that it reports."""
    monkeypatch.chdir(tmp_path)

    def running(policy, command="check", *options):
        (tmp_path / "p.clawpolicy").write_text(f"import std.levels\n{policy}\n")
        outcome = clawc(command, "p.clawpolicy", *options)
        return outcome.status, re.findall(r"^\w+\[([\w-]+)\]", outcome.stderr, re.MULTILINE)

    return running


def with_rule(rule):
    return f"agent a extends observer {{ exec allowlist; allow {rule} }}"


def base(tmp_path, workspace):
    config = {
        "meta": {"lastTouchedVersion": "2026.9.6"},
        "gateway": {"mode": "local"},
        "agents": {"defaults": {"workspace": workspace}},
    }
    (tmp_path / "base.json").write_text(json.dumps(config))
    return "build", "-o", "out", "--base", "base.json"


@pytest.mark.parametrize(
    ("rule", "risk"),
    [
        ("/usr/bin/git --no-pager log ...", "command-runner"),
        *((f"/usr/bin/{name} ...", "host-files") for name in ("cp", "curl", "tee", "mv")),
    ],
)
def test_a_rule_is_a_risk_without_any_tool_that_writes(run, rule, risk):
    status, codes = run(with_rule(rule))
    assert (status, risk in codes) == (1, True)


def test_a_regex_that_starts_with_no_pager_gets_no_note(run):
    assert run(with_rule('/usr/bin/systemctl matching "^--no-pager status nginx$"')) == (0, [])


@pytest.mark.parametrize("grant", ["files anywhere", "tools mail__*", "tools message"])
def test_what_a_stranger_could_use_breaks_a_forbid(run, grant):
    agent = f'agent a extends locked {{ tools read; {grant}; accept open-channel "r" }}'
    status, codes = run(f"forbid open-channel\n{agent}\nchannel telegram {{ dm open }}")
    assert (status, "open-channel" in codes) == (1, True)


def test_a_program_in_the_workspace_of_a_base_breaks_a_forbid(run, tmp_path):
    agent = "agent a extends observer { tools write; exec allowlist; allow /srv/ws/run.sh }"
    policy = f"forbid writable-program\n{agent}"
    assert run(policy, *base(tmp_path, "/srv/other"))[0] == 0
    assert run(policy, *base(tmp_path, "/srv/ws")) == (1, ["writable-program"])


@pytest.mark.parametrize("workspace", ["~/..", "//home/me", "${WS}", "~/.openclaw/state", "~/.ssh"])
def test_a_base_with_a_workspace_that_may_reach_the_state_is_refused(run, tmp_path, workspace):
    assert run("agent a: observer", *base(tmp_path, workspace))[0] == 1
    assert not (tmp_path / "out").exists()
    assert run("agent a: observer", *base(tmp_path, "/srv/ws"))[0] == 0


def test_explain_names_the_link_that_keeps_a_rule_from_matching(run, tmp_path, monkeypatch):
    (tmp_path / "real").touch(mode=0o755)
    (tmp_path / "link").symlink_to("real")
    monkeypatch.setenv("PATH", str(tmp_path))
    run(with_rule(json.dumps(str(tmp_path / "link"))))
    said = clawc("explain", "p.clawpolicy", "a", "--command", "link").stdout
    assert f"{tmp_path}/link is a link" in " ".join(said.split())
    assert f"{tmp_path}/real" in said
