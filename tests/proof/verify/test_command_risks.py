"""Which rules let an agent choose what is run, or run a file that it could write."""

import pytest

from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.patterns.matching import matches
from clawc.model.patterns.regex.parser import regex_problem
from clawc.model.patterns.rule import Rule
from clawc.model.risks.command_risks import UnaskedCommands, command_runners, writable_programs
from clawc.model.risks.programs.runner_kinds import Forms
from clawc.model.risks.programs.runner_table import RUNNERS
from tests.model.patterns.rules import command_of, rule

RUN_ANYTHING = """
/usr/bin/bash ...
/usr/bin/bash
/usr/bin/bash -c <word>
/usr/bin/bash -s /opt/a.sh
/usr/bin/bash /dev/stdin
/usr/bin/bash -o pipefail <word>
/usr/bin/bash matching "^-c "
/usr/bin/bash matching "^(?!-c)"
sh ...
/usr/bin/python3.12 <word>
/usr/bin/python3.13t ...
/usr/bin/python3.12 -v
/usr/bin/python3.12 -m code
/usr/bin/python3.12 -W ignore
/usr/bin/bash -euo pipefail
/usr/bin/node -r ./setup.js /opt/x.js
/usr/bin/sed -e p -f fix.sed x
/usr/bin/gawk -f /opt/a.awk -f b.awk
/usr/bin/python3.12 -m pip <word>...
/usr/bin/python3.12 <path /opt/scripts>
/usr/bin/python3.12 (/opt/a.py | <word>)
/usr/bin/perl5.36.0 -e 1 ...
/opt/Python.app/Contents/MacOS/Python ...
/usr/bin/node -r /opt/a.js ...
/usr/bin/deno run <relpath>
/usr/bin/gawk <word> /etc/hosts
/usr/bin/sed -n 1p ...
/usr/bin/find ...
/usr/bin/find /var/log -name <word> ...
/usr/bin/xargs ...
/usr/bin/xargs rm
/usr/bin/ssh ...
/usr/bin/ssh backup
/usr/bin/ssh backup df ...
/usr/bin/ssh backup bash
/usr/bin/sudo ...
/usr/bin/sudo -i
/usr/bin/sudo -u postgres <word>
/usr/bin/sudo -n /usr/bin/find ...
/usr/bin/sudo /usr/bin/env /usr/bin/bash ...
/usr/bin/env A=1 ...
/usr/bin/timeout 5 <word>
/usr/bin/npx <word>
/usr/bin/vim.basic <path /etc>
/usr/bin/less <path /var/log>
/usr/bin/tar ...
/usr/bin/rsync ...
/usr/bin/rg ...
/usr/bin/git ...
/usr/bin/git fetch ...
/usr/bin/git config <word> <word>
/usr/bin/git -C /srv/app rebase ...
/usr/bin/docker run ...
/usr/bin/docker <word> <word>
/usr/bin/docker --context prod container exec <word> <word>
/usr/bin/kubectl -n <word> exec <word> -- <word>
/usr/bin/make ...
/usr/bin/npm install <word>
/usr/bin/pip3 install <word>
/usr/bin/apt-get -y install <word>
/usr/bin/systemctl ...
/usr/bin/sed -e 1p -e <word>
/usr/bin/git --literal-pathspecs -c <word> status
/usr/bin/git config --replace-all <word> <word>
/usr/bin/git config -f .git/config <word> <word>
/usr/bin/git submodule --quiet foreach <word>
/usr/bin/git rebase -ix <word>
/usr/bin/git rebase --exe <word>
/usr/bin/git grep -iO <word>
/usr/bin/git send-email ...
/usr/bin/git fetch-pack ...
/usr/bin/docker --tlscert a run ...
/usr/bin/kubectl --as admin exec ...
/usr/bin/kubectl --insecure-skip-tls-verify exec ...
/usr/bin/npm --silent exec <word>
/usr/bin/npm --loglevel error exec <word>
/usr/bin/apt-get --no-install-recommends install <word>
/usr/bin/cargo +nightly install <word>
/usr/bin/ip -n a netns exec ...
/usr/bin/wget -e <word> <word>
/usr/bin/xvfb-run ...
/usr/bin/sops ...
/usr/bin/op ...
/usr/bin/terraform ...
/usr/bin/pytest ...
/usr/bin/openssl ...
/usr/bin/gpg ...
/usr/bin/kubectl config ...
/usr/bin/ssh-keygen ...
/usr/bin/ip -batch <relpath>
/usr/bin/vim.nox ...
/usr/bin/nc.openbsd ...
/usr/bin/x86_64-linux-gnu-gcc-12 ...
/usr/lib/node_modules/npm/bin/npm-cli.js ...
/usr/lib/node_modules/openclaw/openclaw.mjs ...
/usr/bin/* ...
/usr/bin/*
/usr/bin/python3.* ...
/usr/** ...
~/.local/bin/* ...
py* <word>
* ...
"""

FIXED = """
/usr/bin/df -h
/usr/bin/curl ...
/usr/bin/sha256sum ...
/usr/bin/journalctl -u <word> [-n <int>]
/usr/bin/systemctl (status | is-active | restart) <word>
/usr/bin/bash /opt/jobs/rotate.sh ...
/usr/bin/bash -euo pipefail /opt/a.sh
/usr/bin/gawk -f /opt/a.awk <relpath>
/usr/bin/python3.12 (--version | -V)
/usr/bin/python3.12 [-u] (/opt/a.py | /opt/b.py) <word>...
/usr/bin/gawk "{print $1}" <path /var/log>
/usr/bin/sed -n 1,20p <path /var/log>
/usr/bin/find <path /var/log> -name <word>
/usr/bin/sudo -n /usr/bin/systemctl restart <word>
/usr/bin/timeout 5 /usr/bin/ping -c 1 <word>
/usr/bin/ssh backup df -h
/usr/bin/tar -tf <path /srv/backups>
/usr/bin/rg -n <word> <path /srv>
/usr/bin/vim.basic --version
/usr/bin/git --version
/usr/bin/docker logs <word>
/usr/bin/kubectl -n <word> get <word> [<word>]
/usr/bin/arch
/usr/bin/ip -br addr show <word>
/usr/bin/kubectl --namespace <word> get <word> [<word>]
/usr/bin/aws s3 ls
/opt/checks/check-* ...
/opt/checks/*.sh ...
"""

OBEY_FILES = """
/usr/bin/git status
/usr/bin/git (log | diff) ...
/usr/bin/git --no-pager log <word> <word> <word>
/usr/bin/git config --get <word>
/usr/bin/make test
/usr/bin/npm (test | run <word>)
/usr/bin/bash deploy.sh
/usr/bin/python3.12 /tmp/job.py
/usr/bin/python3.12 -c "import json"
/usr/bin/bash -c "uptime; df"
/usr/bin/sudo /usr/bin/make install
/usr/bin/sudo ./install
"""


def lines(text):
    return text.strip().splitlines()


@pytest.mark.parametrize("text", lines(RUN_ANYTHING))
def test_a_runner_is_found_with_a_command_that_the_rule_matches(text):
    [risky] = command_runners([rule(text)], can_write=False)
    if "(?!" in text:
        assert risky.witness is None
    else:
        assert matches(risky.rule, command_of(risky.witness))


@pytest.mark.parametrize("text", lines(FIXED))
def test_a_rule_that_settles_what_runs_is_no_risk(text):
    assert command_runners([rule(text)], can_write=True) == []


@pytest.mark.parametrize("text", lines(OBEY_FILES))
def test_files_in_the_working_directory_matter_only_to_a_writer(text):
    assert command_runners([rule(text)], can_write=False) == []
    [risky] = command_runners([rule(text)], can_write=True)
    assert "can write" in risky.reason


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/usr/bin/cp ...", "state_writers open_ended writers"),
        ("/usr/bin/mv <path /> <path />", "state_writers writers"),
        ("/usr/bin/tee <path /home/me>", "state_writers writers"),
        ("/usr/bin/curl ...", "state_writers open_ended writers"),
        ("/usr/bin/sed -i s/a/b/ <path />", "state_writers writers"),
        ("/usr/bin/tee <path /etc>", "state_writers writers"),
        ("/usr/bin/tee /home/me/.bashrc", "state_writers writers"),
        ("/usr/bin/cp <relpath> <path /usr/local/bin>", "state_writers writers"),
        ("/usr/bin/docker cp app:/a <text>", "state_writers writers"),
        ("/usr/bin/tar -xPf <relpath>", "state_writers writers"),
        ("/usr/bin/unzip -: <relpath>", "state_writers writers"),
        ("/usr/bin/cpio -id", "state_writers writers"),
        ("/usr/bin/cpio -id --no-absolute-filenames", "writers"),
        ("/usr/bin/curl -K <relpath>", "state_writers writers"),
        ("/usr/bin/tar -xf <relpath>", "writers"),
        ("/usr/bin/openssl base64 -in <text>", "state_readers"),
        ("/usr/bin/ffmpeg -i <relpath> <text>", "state_writers writers"),
        ("/usr/bin/du -sh <path />", ""),
        ("/opt/tool <path /srv> <text>", ""),
        ("/usr/bin/tee <path /srv/notes>", "writers"),
        ("/usr/bin/cat ...", "state_readers open_ended"),
        ("/usr/bin/head -n <int> <path /proc>", "state_readers"),
        ('/usr/bin/cat matching "^/var/log/[a-z./]+$"', "state_readers"),
        ("/usr/bin/grep -r <word> /home/me", "state_readers"),
        ("/usr/bin/npx prettier ...", "open_ended"),
        ("/usr/bin/ps ...", "state_readers open_ended"),
        ("/opt/tools/df ...", "open_ended"),
        ("/opt/checks/check-* ...", "open_ended"),
        ("/opt/tool -- ...", "open_ended"),
        ("/usr/bin/bash /opt/jobs/rotate.sh ...", "open_ended"),
        ('/opt/tool matching "^status"', "open_ended"),
        ('/opt/tool matching "^(?!--exec)"', "open_ended"),
        ('/opt/tool matching "^-[a-z]$"', "open_ended"),
        ('/opt/tool matching "^-[abc] [a-z]+$"', ""),
        ("/usr/bin/curl -o <text> https://a.example/", "state_writers writers"),
        ("/usr/bin/dd of=<text>", "state_writers writers"),
        ("/usr/bin/cat <text>", "state_readers"),
        ("/usr/bin/grep -e <text> <path />", "state_readers"),
        ("/usr/bin/curl -sS <text>", "state_readers"),
        ("/usr/bin/curl -d <text> https://a.example/", "state_readers"),
        ("/usr/bin/git --no-pager diff <text> <text>", "state_readers"),
        ("/opt/tool <any>", "open_ended"),
        ("/opt/tool --<word>", "open_ended"),
        ("/opt/tool ... status", "open_ended"),
        ("/opt/tool [-v] --lines=<int> --since <text> --name=<any> -<int>", ""),
        ("/usr/bin/grep [-i] [-A <int>] <text> <path /var/log>", ""),
        ("/usr/bin/git commit -m <text>", ""),
        ("/usr/bin/curl -sS <url https://status.example.com/api>", ""),
        ("/usr/bin/df ...", ""),
        ("ls ...", ""),
        ("/usr/bin/cp --version", ""),
        ("/usr/bin/cat <relpath>", ""),
        ("/usr/bin/cat ../.env", "state_readers"),
        ("/usr/bin/cat ../credentials/<word>", "state_readers"),
        ("/usr/bin/grep -r <word> ..", "state_readers"),
        ("/usr/bin/cat /srv/../root/.bashrc", "state_readers"),
        ("/usr/bin/cat //home/./me/.openclaw//openclaw.json", "state_readers"),
        ("/usr/bin/cat <path /home/me/.config>", "state_readers"),
        ("/usr/bin/cat <path /home/me/.openclaw/logs>", "state_readers"),
        ("/usr/bin/cat <path /etc/systemd/system>", "state_readers"),
        ("/usr/bin/cat <path /private>", "state_readers"),
        ("/usr/bin/touch <path />", "state_readers"),
        ('/usr/bin/grep "" <text>', "state_readers"),
        ("/usr/bin/grep -v -e -1 <text>", "state_readers"),
        ("/usr/bin/grep -r <word> /.", "state_readers"),
        ("/usr/bin/diff -rN --from-file=.. /srv/empty", "state_readers"),
        ("/usr/bin/strings /dev/sda1", "state_readers"),
        ("/usr/bin/cat <path /home/me/.openclaw/workspace>", ""),
        ("/usr/bin/cat /etc/hosts /proc/meminfo /dev/null", ""),
        ("/usr/bin/tee ../extensions/<relpath>", "state_writers writers"),
        ("/usr/bin/tee <path /home/me/.openclaw/workspace-ops>", "state_writers writers"),
        ("/usr/bin/cp <relpath> <path /usr/lib/node_modules>", "state_writers writers"),
        ("/usr/bin/xxd -r - <path /opt/tools>", "writers"),
        ("/usr/bin/cat <path /home/me/notes>", ""),
        ("/usr/bin/tar -tf <path /srv/backups>", ""),
    ],
)
def test_files_and_options_that_a_rule_leaves_to_the_model(text, expected):
    commands = UnaskedCommands(Execution(ExecMode.ASK, (rule(text),)), has_writing_tool=False)
    kinds = ("state_writers", "state_readers", "open_ended", "writers")
    assert [kind for kind in kinds if getattr(commands, kind)] == expected.split()
    for risky in (risky for kind in kinds for risky in getattr(commands, kind)):
        assert "(?!" in text or matches(risky.rule, command_of(risky.witness))


def test_the_witness_shows_the_dangerous_form():
    [risky] = command_runners([rule("/usr/bin/find /srv ...")], can_write=False)
    assert risky.witness == ("/usr/bin/find", "/srv", "-ok")


def test_equal_rules_keep_their_own_places():
    first, second = rule("/usr/bin/bash ..."), rule("/usr/bin/bash  ...")
    found = command_runners([first, second], can_write=False)
    assert [risky.rule.place for risky in found] == [first.place, second.place]
    assert first.place != second.place


def test_entries_that_admit_no_choice_are_no_risk():
    rules = [Rule("/usr/bin/bash", "sha256:cwd-argv:v1:00"), Rule("*", "^a$"), Rule("sh", "(")]
    assert command_runners(rules, can_write=True) == []


@pytest.mark.parametrize(
    "forms", [one for one in RUNNERS if isinstance(one, Forms) and one.regex], ids=lambda f: f.names
)
def test_each_form_in_the_table_is_a_nul_form_regex_that_some_arguments_meet(forms):
    assert regex_problem(forms.regex) is None
    assert "\0" in forms.regex
    for name in forms.names.split():
        assert command_runners([Rule(name, None)], can_write=False)


@pytest.mark.parametrize(
    ("program", "path"),
    [
        ("**/x", "/tmp/x"),
        ("/tmp/build.sh", "/tmp/build.sh"),
        ("/var/**", "/var/tmp/a"),
        ("/private/tmp/*", "/private/tmp/a"),
        ("~/.openclaw/workspace-ops/bin/*", "~/.openclaw/workspace-ops/bin/a"),
        ("~/**/x", "~/.openclaw/sandboxes/x"),
        ("/home/me/.openclaw/workspace/x", "/home/me/.openclaw/workspace/x"),
        ("*", "/tmp/a"),
    ],
)
def test_a_program_that_the_agent_could_write(program, path):
    [risky] = writable_programs([Rule(program, None)])
    assert risky.witness == (path,)


@pytest.mark.parametrize("program", ["/usr/bin/*", "/opt/**", "~/.local/bin/*", "rg", "/tmpfs/x"])
def test_a_program_out_of_the_agents_reach(program):
    assert writable_programs([Rule(program, None)]) == []
