"""Verdicts with the guard, which must be the same from a policy and from its build."""

from functools import cache

import pytest

from clawc.model.agent.execution import Verdict
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.exec_rules.wrappers import wrapper_names
from clawc.openclaw.guard_rules.commands import WRAPPERS
from clawc.openclaw.read.reading import read
from clawc.releases.catalog import RELEASES
from clawc.workflows.explain.verdicts import judge_command, judge_tool_call
from tests.openclaw.exec_rules.machines import DEBIAN, WORKSPACE
from tests.openclaw.read.mutations import Mutation, mutated, without_guard
from tests.policies import resolved

POLICY = resolved("""
level base {
  exec allowlist
  allow /usr/bin/uname [-s]
  allow /usr/bin/git ...
  allow /usr/bin/python3 --version
  ask /usr/bin/git push ...
  deny /usr/bin/git push --force ...
  deny /usr/bin/python3 -V
  safe-bins head
  env TZ
  folder "/srv/notes" ro
  folder "/srv/notes/drafts" rw
  tools read, write, apply_patch, web_fetch, mail__*
  browser isolated
  confirm mail__send_*, browser, write
  web "*.example.org"
  hide "**/.env"
}
agent strict: base
agent asking extends base { exec ask }
agent patient extends base { exec ask; fallback allowlist }
agent free extends base { exec full; files anywhere; tools plugin "lobster" }
agent fileless extends base { drop tools read, write, apply_patch; drop confirm write; tools pdf }
""")
BUILD = emit(POLICY)
FORWARDED = """sh -c '$0 "$@"' uname -s > "$(id)" """


@cache
def sources():
    reading = read(BUILD)
    return (POLICY.deployment, None), (reading.effective, reading)


def words(judged):
    return "unknown" if judged.verdict is None else str(judged.verdict)


@pytest.mark.parametrize(
    ("agent", "line", "options", "verdict", "said"),
    [
        ("strict", "uname -s | head -n 1", {}, "run", "matches `/usr/bin/uname [-s]`"),
        ("strict", FORWARDED, {}, "deny", "`>` outside quotes"),
        ("strict", "cd /tmp && uname", {}, "deny", "`cd`, which is part of the shell"),
        ("strict", "nice uname", {}, "deny", "no rule matches `nice uname`"),
        ("strict", "uname", {"env": ["TZ"]}, "run", "matches"),
        ("strict", "uname", {"env": ["LESS"]}, "deny", "`env` does not list"),
        ("strict", "uname", {"pty": True}, "deny", "terminal"),
        ("strict", "uname", {"workdir": "/srv/notes/a"}, "run", "matches"),
        ("strict", "uname", {"workdir": "../.."}, "deny", "starts in `/home`"),
        ("strict", "git push", {}, "ask", "git push ...`"),
        ("strict", "git push --force", {}, "deny", "git push --force ...`"),
        ("strict", "head -n 3 /etc/hosts", {}, "deny", "the safe bin `head` takes no file"),
        ("strict", "python3 --version", {}, "deny", "the real path, /usr/bin/python3.11"),
        ("asking", "git status", {}, "run", "matches"),
        ("asking", "git push", {}, "ask", "matches `ask "),
        ("asking", "pwd", {}, "ask", "no rule matches `pwd`"),
        ("asking", "uname", {"pty": True}, "ask", "terminal"),
        ("patient", "uname", {"pty": True}, "deny", "`fallback` could run it"),
        ("free", "id > /dev/null", {}, "run", "`exec full`"),
        ("free", "id; git push > log", {}, "ask", "only stop mistakes"),
        ("free", "/opt/other/git push --force", {}, "deny", "only stop mistakes"),
        ("free", "python3.11 -V", {}, "deny", "matches `deny "),
    ],
)
def test_a_command(agent, line, options, verdict, said):
    for source in sources():
        judged = judge_command(line, agent, *source, DEBIAN, options)
        assert words(judged) == verdict
        assert said in "\n".join(reason.text for reason in judged.because)
        assert judged.unanswered is (Verdict.RUN if verdict == "run" else Verdict.DENY)


@pytest.mark.parametrize(
    ("agent", "tool", "params", "verdict"),
    [
        ("strict", "read", {"path": "notes.md"}, "run"),
        ("strict", "read", {"path": "/srv/notes/a"}, "run"),
        ("strict", "read", {"path": "/srv/notes/../keys"}, "deny"),
        ("strict", "read", {"path": "app/.ENV"}, "deny"),
        ("strict", "read", {"path": "@/etc/passwd"}, "deny"),
        ("strict", "write", {"path": "/srv/notes/a"}, "deny"),
        ("strict", "write", {"path": "/srv/notes/drafts/a"}, "ask"),
        ("strict", "apply_patch", {"input": "*** Add File: .env"}, "deny"),
        ("strict", "edit", {"path": "notes.md"}, "deny"),
        ("strict", "web_fetch", {"url": "https://DOCS.example.org./a"}, "run"),
        ("strict", "web_fetch", {"url": "https://example.org/"}, "deny"),
        ("strict", "web_fetch", {"url": "https://a.example.org@example.com/"}, "deny"),
        ("strict", "mail__read", {}, "run"),
        ("strict", "mail__send_now", {}, "ask"),
        ("strict", "bank__pay", {}, "deny"),
        ("strict", "browser", {"action": "snapshot"}, "run"),
        ("strict", "browser", {"action": "act"}, "ask"),
        ("strict", "process", {"action": "poll"}, "run"),
        ("strict", "process", {"action": "write", "data": "x"}, "deny"),
        ("asking", "process", {"action": "write", "data": "x"}, "ask"),
        ("free", "read", {"path": "/etc/hosts"}, "run"),
        ("free", "write", {"path": "~/.openclaw/openclaw.json"}, "deny"),
        ("fileless", "pdf", {"pdf": "/srv/notes/a.pdf"}, "unknown"),
        ("fileless", "pdf", {"pdf": "/srv/a.pdf"}, "deny"),
        ("free", "lobster", {}, "unknown"),
    ],
)
def test_a_tool_call(agent, tool, params, verdict):
    for source in sources():
        assert words(judge_tool_call(tool, params, agent, *source, DEBIAN)) == verdict


def test_without_the_guard_the_verdicts_are_openclaws():
    reading = read(without_guard(BUILD))
    source = "strict", reading.effective, reading, DEBIAN
    assert words(judge_command(FORWARDED, *source)) == "run"
    assert words(judge_command("git push", *source, {"pty": True})) == "run"
    assert words(judge_command("git push --force", *source)) == "deny"
    assert words(judge_tool_call("read", {"path": f"{WORKSPACE}/.env"}, *source)) == "run"


@pytest.mark.parametrize(("agent", "verdict"), [("strict", "deny"), ("asking", "ask")])
def test_a_rule_that_only_the_approvals_have_changes_no_verdict(agent, verdict):
    edit = Mutation("gateway", ("agents", agent, "allowlist"), [{"pattern": "/usr/bin/id"}])
    reading = read(mutated(BUILD, edit))
    assert words(judge_command("id", agent, reading.effective, reading, DEBIAN)) == verdict


def test_a_tool_that_only_the_config_offers_is_refused():
    edit = Mutation("config", ("agents", "entries", "strict", "tools", "alsoAllow"), ["edit"])
    reading = read(mutated(BUILD, edit))
    judged = judge_tool_call("edit", {"path": "a"}, "strict", reading.effective, reading, DEBIAN)
    assert words(judged) == "deny"


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_the_guard_knows_each_wrapper_that_openclaw_sees_through(release):
    behaviour = release.exec_behaviour
    assert wrapper_names(behaviour) - {*behaviour.opaque_wrappers} <= {*WRAPPERS}
