"""`clawc suggest` on stored histories."""

import json
import re
import subprocess

import pytest

from tests.program import clawc
from tests.stored_history import Stored, ago, exchange
from tests.workflows.apply.site import TOKEN

SUPERVISED = "import std.levels\nagent main: supervised\n"


@pytest.fixture
def stored(tmp_path):
    return Stored.under(SUPERVISED, tmp_path, "2026.9")


def written(stored, policy=SUPERVISED, *options):
    """Return the policy after `--write`, and all that was printed."""
    file = stored.site.policy(policy)
    status, printed, said = stored.run("suggest", file, "--write", *options)
    assert status == 0, said
    assert clawc("check", file, *options).status == 0
    assert file.read_text().count("accept") == policy.count("accept")
    return file.read_text().partition("\n")[2], printed + said


def rules(stored, *arguments):
    return re.findall(r"allow /usr/bin/(.*)", written(stored, *arguments)[0])


@pytest.mark.parametrize("line", ["2026.9", "2026.7"])
def test_commands_approved_twice_become_rules(tmp_path, line):
    stored = Stored.under(SUPERVISED, tmp_path, line)
    stored.add("approved", *["uname -s"] * 3, *["df -h | wc -l"] * 2, "id -u")
    stored.add("unanswered", "id -g", "id -g")
    stored.add("approved", "id -u", days_ago=40)
    text, said = written(stored, "import std.levels\n# Ours.\nagent main: supervised # on trial\n")
    assert text == (
        "import std.levels\n# Ours.\nagent main extends operator { # on trial\n"
        "  allow /usr/bin/uname -s\n  allow /usr/bin/df -h\n  allow /usr/bin/wc -l\n}\n"
    )
    assert "allow /usr/bin/uname -s: would have saved 3 prompts" in said
    assert "nothing to suggest" in written(stored, text)[1]


@pytest.mark.parametrize(
    ("command", "values", "expected"),
    [
        ("head -n {} /etc/hostname", "1 2 3", ["head -n <int> /etc/hostname"]),
        ("head --lines={} /etc/hostname", "1 2 3", ["head --lines=<int> /etc/hostname"]),
        ("du -sh /var/log/{}", "a b c", ["du -sh <path /var/log>"]),
        ("head -n {} /etc/hostname", "1 1 2", ["head -n 1 /etc/hostname"]),
        ("id --user {}", "1 2 3", []),
        ("sleep {}", "1 2 3", []),
        ("uname {}", "-s -r -m", []),
        ("id {}", "ann bob cy", []),
        ("cat /etc/{}", "hosts hostname issue", []),
        ("cat /etc/ssh/{}", "a b c", []),
        ("cat /run/secrets/{}", "a b c", []),
        ("cat /srv/app/secrets/{}", "a b c", []),
        ("cat /home/ann/{}", "a b c", []),
        ("cat /var/log/../{}", "a b c", []),
        ("rm /srv/data/{}", "a b c", []),
    ],
)
def test_only_a_slot_that_the_evidence_supports(stored, command, values, expected):
    stored.add("approved", *map(command.format, values.split()))
    assert rules(stored) == expected


@pytest.mark.parametrize(
    "denied",
    [
        "head -n 9 /etc/hostname",
        "/opt/head -n 9 /etc/hostname > out",
        "sh -c 'head -n 9 /etc/hostname'",
        "id && timeout 5 head -n 9 /etc/hostname",
    ],
)
def test_no_rule_matches_a_command_that_was_ever_denied(stored, denied):
    stored.add("approved", *(f"head -n {lines} /etc/hostname" for lines in (1, 1, 2, 9, 9)))
    stored.add("denied", denied, days_ago=200, agent="other")
    assert rules(stored) == ["head -n 1 /etc/hostname"]


@pytest.mark.parametrize(
    ("denied", "expected"),
    [
        ("cat /var/l*/auth*", []),
        ("head /var/log/a /var/log/auth.log", []),
        (("exec", {"command": "cat auth.log", "workdir": "/var/log"}), []),
        ("sudo tail /var/log/auth.log", []),
        ("rm -r /var/log/old", ["cat <path /var/log>"]),
        ("cat /var/logbook", ["cat <path /var/log>"]),
    ],
)
def test_no_folder_holds_a_file_that_was_denied(stored, denied, expected):
    stored.add("approved", *(f"cat /var/log/{name}" for name in "abc"))
    stored.add("denied", denied)
    assert rules(stored) == expected


def test_an_accept_is_not_stretched_to_another_command(stored):
    stored.add("approved", "git status", "git status", "id -u", "id -u")
    policy = (
        'import std.levels\nagent main extends operator {\n%saccept command-runner "Ours."\n}\n'
    )
    assert rules(stored, policy % "allow /usr/bin/make\n") == ["make", "id -u"]
    assert rules(stored, policy % "") == ["git status", "id -u"]


def test_an_approval_counts_only_for_its_own_command(stored):
    for at in (ago(1), ago(2)):
        cut_short = exchange("same", at, "exec", {"command": "id -g"})[:1]
        stored.session(cut_short + exchange("same", at + 100, "exec", {"command": "id -u"}))
        stored.prompt("same", at + 105, "approved", "id -u")
    assert rules(stored) == ["id -u"]


def test_each_line_keeps_its_own_end(stored):
    stored.add("approved", "id -u", "id -u")
    file, above = stored.site.policy(SUPERVISED), b"import std.levels\r\n# a\n# b\n"
    file.write_bytes(above + b"agent main: supervised\n")
    stored.run("suggest", file, "--write")
    assert (
        file.read_bytes() == above + b"agent main extends operator {\n  allow /usr/bin/id -u\n}\n"
    )


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("git status", "`check` would fail with command-runner"),
        ("ls *.md", "shell syntax that no rule can match"),
        ("absent-program -x", "real path"),
        ("echo --token=hunter2", "secret"),
        ("echo --level=***", "secret"),
        (f"echo {TOKEN}", "secret"),
        ("echo '\u202e'", "invisible"),
        ("echo '##[error]'", "invisible"),
        (("exec", {"command": "uname -s", "env": {"A": "hunter2"}}), "would still ask"),
    ],
)
def test_what_cannot_be_listed_is_left_out_with_its_reason(stored, call, reason):
    stored.add("approved", call, call)
    text, said = written(stored)
    assert (text, reason in said, "hunter2" in said) == (SUPERVISED, True, False)


def test_a_model_s_words_stay_one_literal_each(stored):
    line = """basename ... '<int>' '"; exec full; }' '#' '(a|b)'"""
    stored.add("approved", line, line)
    assert rules(stored) == [r'basename "..." "<int>" "\"; exec full; }" "#" "(a|b)"']


def test_assertions_exceptions_and_ceilings_hold(stored, tmp_path):
    stored.add("approved", *["uname -s", "id -u", "df -h"] * 2)
    policy = "import std.levels\nagent main extends supervised { ask /usr/bin/df ... }\n"
    assert rules(stored, policy + "assert main asks /usr/bin/id -u\n") == ["uname -s"]
    ceiling = tmp_path / "ceiling.clawpolicy"
    ceiling.write_text("import std.levels\nceiling supervised\n")
    assert rules(stored, SUPERVISED, "--ceiling", ceiling) == []


def test_climbing_brings_no_idle_rule_into_force(stored):
    stored.add("approved", "uname -s", "uname -s")
    policy = "level a { exec ask; allow /usr/bin/id }\nagent main: a { exec always-ask }\n"
    text, said = written(stored, policy)
    assert (text, "no effect today" in said) == (policy, True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("main: a", "main extends a {\n  exec ask\n  RULE\n}"),
        ("main: a { default }", "main extends a {\n  default\n  exec ask\n  RULE\n}"),
        (
            "main: a {\n\texec always-ask # for now\n\t# More }\n}",
            "main extends a {\n\texec ask # for now\n\t# More }\n\tRULE\n}",
        ),
        ("main: a; # é", "main extends a {\n  exec ask\n  RULE\n}; # é"),
    ],
)
def test_the_layout_and_comments_stay(stored, before, after):
    stored.add("approved", "id -u", "id -u")
    policy = "level a { exec always-ask }\nagent %s\n"
    assert written(stored, policy % before)[0] == policy % after.replace(
        "RULE", "allow /usr/bin/id -u"
    )


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfimport std.levels\r\nagent main: supervised\r\n",
        b"import std.levels\nagent main: supervised",
        b"import std.levels\n# password=hunter2 \x1b\nagent main: supervised\n",
    ],
)
def test_the_printed_patch_is_what_write_does(stored, tmp_path, monkeypatch, content):
    stored.add("approved", "id -u", "id -u")
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "ops.clawpolicy"
    file.write_bytes(content)
    patch = stored.site.run("suggest", file.name).stdout
    assert (file.read_bytes(), "hunter2" in patch, "\x1b" in patch) == (content, False, False)
    subprocess.run(["git", "apply", "--unidiff-zero"], input=patch.encode(), check=True)
    patched = file.read_bytes()
    file.write_bytes(content)
    stored.site.run("suggest", file.name, "--write")
    assert file.read_bytes() == patched != content
    assert patched.count(b"\r\n") in (0, patched.count(b"\n"))


def test_unused_grants_are_dropped_unless_asserted_or_not_yet_deployed(tmp_path):
    policy = """level a { exec ask; tools read, edit; allow /usr/bin/uptime }
agent main extends a {
  tools web_search, write
  allow /usr/bin/uname -s
  allow /usr/bin/id -u # who am I
  allow /usr/bin/id -g
  allow /usr/bin/df -h
}
assert main runs /usr/bin/df -h
"""
    stored = Stored.under(policy, tmp_path, "2026.9")
    stored.add("ran", *["uname -s"] * 50, ("read", {"path": "a"}), ("write", {"path": "a"}))
    assert written(stored, policy)[0] == policy
    stored.add("ran", "uname -s", days_ago=20)
    assert written(stored, policy.replace("-h\n}", "-h\n  allow /usr/bin/nproc\n}"))[0] == (
        """level a { exec ask; tools read, edit; allow /usr/bin/uptime }
agent main extends a {
  tools write
  allow /usr/bin/uname -s
  # who am I
  allow /usr/bin/df -h
  allow /usr/bin/nproc
  drop allow /usr/bin/uptime
  drop tools edit
}
assert main runs /usr/bin/df -h
"""
    )


def test_drift_is_adopted_where_that_needs_no_accept_and_shows_no_secret(stored):
    config = json.loads(stored.site.config.read_text())
    config["gateway"]["bind"] = "lan"
    config["mcp"] = {"servers": {"mail": {"command": "/opt/mail", "args": ["--token=hunter2"]}}}
    stored.site.write_config(**config)
    jobs = {"disk": ["/usr/bin/df", "-h"], "who": ["/usr/bin/id"], "up": ["curl", "--key=hunter2"]}
    stored.site.sql("CREATE TABLE cron_jobs (job_id, name, agent_id, job_json, enabled)")
    for name, argv in jobs.items():
        job = json.dumps({"payload": {"kind": "command", "argv": argv}})
        stored.site.sql(f"INSERT INTO cron_jobs VALUES ('{name}', '{name}', NULL, '{job}', 1)")
    stored.add("denied", "id")
    assert "automation" not in written(stored)[0]
    policy = f'{SUPERVISED}gateway {{\n  accept unattended-work "Ours."\n%s}}\n'
    text, said = written(stored, policy % "")
    assert text == policy % (
        '  set mcp.servers.mail.command = "/opt/mail"\n  automation "disk" command /usr/bin/df -h\n'
    )
    assert ("exposed-gateway" in said, "hunter2" in said) == (True, False)


def test_a_damaged_store_changes_nothing(stored):
    stored.add("approved", "id -u", "id -u")
    (stored.folder("sessions") / "z.jsonl").write_text("{\n")
    file = stored.site.policy(SUPERVISED)
    assert stored.run("suggest", file, "--write")[:2] == (1, "")
    assert file.read_text().endswith(SUPERVISED)


def test_an_approval_that_may_be_the_reviewer_model_s_is_no_evidence(tmp_path):
    stored = Stored.under("level a { exec auto }\nagent main: a", tmp_path, "2026.9")
    stored.add("approved", "id -u", "id -u")
    assert rules(stored) == []


def test_a_word_that_could_be_a_password_gets_no_rule(stored):
    stored.add("approved", *["echo swordfish"] * 2)
    text, said = written(stored)
    assert (text, "swordfish" in said) == (SUPERVISED, False)
    assert "allow /usr/bin/echo ***: an argument could be a password" in said


def test_calls_with_no_usable_time_are_counted(stored):
    stored.session(exchange("undated", -100, "exec", {"command": "uname -s"}))
    stored.add("ran", "uname -s", days_ago=40)
    assert "1 call with no usable time" in written(stored)[1]
