"""Rules, jobs and folders that look harmless alone, and that reach code or OpenClaw's files."""

import json

import pytest

from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import JOB, NEVER, WORKSPACE_B, beside, errors


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ('allow /usr/bin/tee matching "^/srv/[a-z]+[.]sh$"; allow /srv/s.sh', ""),
        ('allow /usr/bin/python3.11 /srv/a/main.py; tools write; folder "/srv/a/json" rw', ""),
        ("allow /usr/bin/bash /tmp/x.sh", ""),
        ("tools write", 'gateway { set mcp.servers.m = {command: "node", args: ["dist/server"]} }'),
        ('tools write; folder "/home/me/node_modules" rw', ""),
        ('allow /var/home/me/s/run.sh; tools write; folder "/home/me/s" rw', ""),
        ('allow /Users/me/s/run.sh; tools write; folder "/System/Volumes/Data/Users/me/s" rw', ""),
        ("allow /usr/bin/bash /run/lock/x.sh", ""),
        ("allow /srv/app/main.py; allow /usr/bin/cp <relpath> /srv/app/lib/util.py", ""),
        ('allow node /srv/app/main.js; tools write; folder "/srv/app/plugins.d" rw', ""),
        ('allow ~/scripts/a.sh; tools write; folder "/var/lib/oc/scripts" rw', ""),
        ("allow /usr/bin/gunzip /opt/x.sh.GZ; allow /opt/x.sh", ""),
        ("allow /usr/bin/xz -d /opt/x.sh.lz; allow /opt/x.sh", ""),
        ('tools write; folder "/tmp" rw', ""),
        ('allow /srv/env/bin/python /opt/x.py; tools write; folder "/srv/env/lib" rw', ""),
        (
            'exec ask; tools write; folder "/srv/x" rw',
            'gateway { set tools.exec.pathPrepend = ["/srv/x"] }',
        ),
        ('allow python3.11 /opt/s/report; tools write; folder "/opt/s/json" rw', ""),
        ("allow /usr/bin/tee /opt/s/json.pyc; allow python3.11 /opt/s/a.py", ""),
        ('allow /usr/bin/bash //srv/w/x.sh; tools write; folder "/srv/w" rw', ""),
        ('allow /usr/bin/zcat /srv/a.gz; tools write; folder "/opt/t/bin" rw', ""),
        ("allow /usr/bin/cp <relpath> /opt/t/bin/df; allow df", ""),
        ("allow /usr/bin/cp <relpath> /opt/a/__main__.py; allow python3.11 /opt/a", ""),
        ("allow /usr/bin/gunzip -k /opt/x.sh.z; allow /usr/bin/bash /opt/x.sh", ""),
        ('allow /usr/bin/cp <relpath> "/opt/my app/r"<word>; allow "/opt/my app/r2.sh"', ""),
        ("allow /opt/run.sh", f"gateway {{ {JOB} /usr/bin/cp /srv/drop/run.sh /opt/run.sh }}"),
        ("tools write", f"gateway {{ {JOB} /usr/bin/make }}"),
        (
            "allow /usr/bin/zcat /srv/x.gz; tools write",
            'gateway { set tools.exec.pathPrepend = ["node_modules/.bin"] }',
        ),
        (
            f"allow /usr/bin/bash {WORKSPACE_B}/x.sh",
            beside("exec full; sandbox all workspace rw"),
        ),
    ],
)
def test_code_that_an_agent_can_write_is_a_risk(body, rest):
    assert "writable-program" in errors(body, rest)


@pytest.mark.parametrize(
    "body",
    [
        'tools write; files anywhere; accept host-files "r"',
        'allow /usr/bin/tee <text>; accept host-files "r"',
        'allow /usr/bin/xargs ...; accept command-runner "r"',
        'exec full; accept full-exec "r"',
    ],
)
def test_an_agent_that_writes_anywhere_breaks_a_forbid_for_all(body):
    git = "allow /usr/bin/git status"
    other = beside(body if "exec " in body else f"exec ask; {body}")
    assert errors(git, other) == []
    for risk in ("writable-program", "command-runner"):
        assert risk in errors(git, f"{other}forbid {risk}")


def test_a_writer_in_a_shared_workspace_chooses_what_git_runs():
    other = beside('tools write; accept shared-workspace "r"')
    assert errors("allow /usr/bin/git status", other) == ["command-runner"]
    assert errors("allow /usr/bin/git status", other.replace("write", "read")) == []


@pytest.mark.parametrize(
    "rule",
    [
        "/usr/bin/Rscript /srv/a.R; tools write",
        "/usr/bin/lua5.4 /srv/a.lua; tools write",
        "/usr/bin/java /srv/A.java; tools write",
        "/usr/bin/jshell /srv/a.jsh",
        "/usr/bin/git -C <path /tmp> status; browser isolated",
        "/usr/bin/bash ~/backup.sh; tools write",
        "/usr/bin/bash /./dev/stdin",
        "/usr/bin/bash /var/run/../dev/stdin",
        "/usr/bin/bash /./proc/self/cwd/x.sh",
    ],
)
def test_few_interpreters_keep_to_their_script(rule):
    assert errors(f"allow {rule}") == ["command-runner"]


@pytest.mark.parametrize(
    "rule",
    [
        "sed e",
        'awk "{system($0)}"',
        "bash -c printenv",
        "python3.11 (/srv/a.py | -c 1)",
        "sed -i s/a/b/ <path /srv>",
        "sed s/a/b/e",
        "git push <relpath> main",
        "git -C /opt/app checkout pr-<int>",
        "git -C /opt/app push . <word>",
        "systemctl --state status <word>...",
        "xzcat -f --files <word>",
        "kubectl get pods -o <word>",
        "curl -w https://<text> https://example.org",
    ],
)
def test_inline_code_or_a_placeholder_must_be_in_a_known_use(rule):
    assert set(errors(f"allow /usr/bin/{rule}")) - {"writable-program"} == {"open-arguments"}


@pytest.mark.parametrize(
    "rule",
    [
        "sed s/a/<word>/g",
        "unzip -l <relpath>",
        'curl -s -o /dev/null -w "%{http_code}" <url https://example.org>',
        'mawk "{print $2}"',
        "bash /opt/a.sh; tools write",
        "ps -eo pid,comm --sort=-pcpu",
    ],
)
def test_a_plain_filter_or_script_needs_no_accept(rule):
    assert errors(f"allow /usr/bin/{rule}", NEVER) == []


@pytest.mark.parametrize(
    "rule",
    [
        "/opt/tools/kubectl --kubeconfig cfg get pods",
        "/u*/b*/run-mailcap x",
        "/usr/bin/php /opt/a.php",
        "/usr/bin/xzcat -f --files",
        "/usr/bin/lsof +mx",
        "/usr/bin/printenv GW",
        "/usr/bin/grep --exclude -m . a",
        "/usr/bin/bash ~/backup.sh",
        '/usr/bin/jq ".[env.TOKEN]"',
        "/usr/bin/git tag main dev",
    ],
)
def test_only_a_script_is_taken_for_the_authors_own(rule):
    assert (errors(f"allow {rule}"), errors(f"allow {rule}", NEVER)) == ([], ["open-arguments"])


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("flock /run/j /usr/bin/bash /srv/app/run.sh", [True, True]),
        ("psql -f /srv/app/a.sql", [True, True]),
        ("python3.11 -m job", [True, True]),
        ("make ENV=prod", [True, True]),
        ("docker compose up", [True, True]),
        ("flock /run/j /usr/bin/bash run.sh", [False, True]),
        ("restic backup /srv/app", [False, True]),
        ("docker exec db pg_dump", [False, True]),
        ("tar -czf /mnt/a.tgz /srv/app", [False, False]),
        ("bash /opt/scripts/backup.sh /srv/data", [False, False]),
    ],
)
def test_a_job_may_run_what_an_agent_writes(command, found):
    job = f"gateway {{ {JOB} /usr/bin/{command} }}\n"
    body = 'tools write; folder "/srv/app" rw'
    assert ["writable-program" in errors(body, job), bool(errors(body, job + NEVER))] == found
    assert errors("tools read", job + NEVER) == ["assertion-undecided"] * found[1]


@pytest.mark.parametrize(
    ("body", "line", "risk"),
    [
        ("exec full; sandbox all", 'set mcp.servers.x.command = "/srv/app/x"', "writable-program"),
        ("exec full; sandbox all", 'set session.store = "/srv/app/s.json"', "host-files"),
    ],
)
def test_a_sandbox_reaches_what_is_mounted_in_it(body, line, risk):
    mount = 'set agents.entries.a.sandbox.docker.binds = ["/srv/app:/app:rw"]'
    assert risk not in errors(body, f"gateway {{ {line} }}")
    assert risk in errors(body, f"gateway {{ {line}; {mount} }}")


def test_a_job_may_copy_an_agents_file_over_a_server():
    server = 'set mcp.servers.x.command = "/opt/x/server"'
    rest = f"gateway {{ {server}; {JOB} /usr/bin/cp /srv/drop/server /opt/x/server }}"
    assert errors('tools write; folder "/srv/drop" rw', rest) == ["writable-program"]


def test_a_set_may_start_commands_in_a_home():
    rest = 'gateway { set agents.defaults.cwd = "/home/me" }'
    assert errors("allow /usr/bin/cat <relpath>", rest) == ["host-files"]


def test_state_in_a_workspace_can_be_read():
    rest = 'gateway { set session.store = "~/.openclaw/workspace/s.json" }'
    assert ["host-files" in errors(body, rest) for body in ("tools read", "")] == [True, True]


@pytest.mark.parametrize("rule", ['/usr/bin/bash matching "sha256:argv:|"', '"=command:00ff"'])
def test_a_rule_cannot_pass_for_a_hash(rule):
    assert errors(f"allow {rule}") == ["bad-pattern"]


def test_a_member_of_a_set_keeps_its_own_pattern_beside_an_exception():
    members = "commands s { /usr/bin/cat <text>; /usr/bin/cat -n notes }"
    assert errors("allow @s; deny /usr/bin/cat /etc/shadow", members) == ["host-files"]


def test_a_workspace_that_nobody_writes_is_no_risk():
    rest = 'gateway { set agents.entries.a.workspace = "/srv/data" }'
    assert errors("allow /usr/bin/git status", rest) == []


@pytest.mark.parametrize("rule", ["tee <path /srv/b/out>", "cat /srv/b/out/report.txt"])
@pytest.mark.parametrize(("mode", "found"), [("rw", ["host-files"]), ("ro", [])])
def test_a_sandbox_may_leave_a_link_for_a_command_on_the_host(rule, mode, found):
    mount = f'set agents.entries.b.sandbox.docker.binds = ["/srv/b/out:/out:{mode}"]'
    rest = beside("exec full; sandbox all") + f"gateway {{ {mount} }}"
    assert errors(f"allow /usr/bin/{rule}", rest) == found


@pytest.mark.parametrize(
    ("folder", "found"), [("workspace", ["command-runner"]), ("workspace-b", [])]
)
def test_a_set_may_put_an_agent_where_a_command_of_another_writes(folder, found):
    rest = beside("exec allowlist; allow /usr/bin/make")
    rest += f'gateway {{ set agents.entries.b.workspace = "~/.openclaw/{folder}" }}'
    assert errors("allow /usr/bin/tee <word>.json", rest) == found


@pytest.mark.parametrize("command", ['psql -c "select 1"', "restic snapshots"])
def test_a_fixed_command_is_pointed_to_a_script(command):
    text = "level l { exec ask; allow %s }\nagent a: l\nforbid command-runner"
    [error] = check_text(text % f"/usr/bin/{command}").diagnostics
    assert "`/opt/scripts/NAME.sh`" in error.hint
    assert check_text(text % "/opt/scripts/NAME.sh").diagnostics == ()


def test_a_local_shell_script_is_the_authors_own():
    rest = f"gateway {{ {JOB} /usr/local/bin/backup.sh daily }}\n{NEVER}"
    assert errors("tools write; allow /usr/local/bin/report.sh", rest) == []


def test_a_command_that_asks_first_writes_no_workspace():
    rest = f"gateway {{ {JOB} /usr/bin/make }}"
    assert errors("allow /usr/bin/tee <word>.txt; ask tee ...", rest) == []


def test_an_environment_is_printed_whatever_separates_the_columns():
    assert errors('allow /usr/bin/ps -o "pid environ"') == ["host-files"]


@pytest.mark.parametrize("arguments", ["--web.<word>", 'matching "^--([a-h]|[i-p]|[q-x])+$"'])
def test_the_model_chooses_an_option_by_any_part_of_its_name(arguments):
    assert errors(f"allow /usr/bin/tool {arguments}") == ["open-arguments"]


def test_a_home_in_an_argument_is_a_warning():
    text = "level l { exec ask; allow /usr/bin/ls ~/notes }\nagent a: l"
    assert [one.code for one in check_text(text).diagnostics] == ["literal-argument"]


@pytest.mark.parametrize(
    "command",
    [
        ["python3", "/srv/main.py"],
        ["bash", "-c", "cd /srv/x; make"],
        ["bash", "-c", "exec '/srv/x/run'"],
        ["npx", "-y", "file:/srv/x"],
        ["node", "--import", "file:///srv/x/a.mjs", "/opt/a.js"],
        ["java", "-cp", "/opt/a.jar:/srv/x", "Main"],
    ],
)
def test_an_mcp_server_takes_code_from_what_its_launcher_is_given(command):
    server = json.dumps({"command": command[0], "args": command[1:]})
    rest = f"gateway {{ set mcp.servers.x = {server} }}"
    found = [errors(f'tools write; folder "{one}" rw', rest) for one in ("/srv/x", "/data")]
    assert found == [["writable-program"], []]


@pytest.mark.parametrize(
    ("rule", "found"),
    [
        ("rsync -a --delete /srv/photos/ /mnt/backup/", []),
        ("rsync -a /srv/photos/ nas:/backup", []),
        ("cp -a /srv/photos /mnt/backup", []),
        ("cp -a /srv/photos .", ["writable-program"]),
        ("cp -r <relpath> /opt", ["host-files"]),
        (f"rsync -a /srv/drop/ {WORKSPACE_B}", ["host-files"]),
    ],
)
def test_a_copy_between_whole_paths_writes_no_workspace(rule, found):
    assert errors(f"allow /usr/bin/{rule}") == found


def test_the_hint_for_a_script_under_a_claim_can_be_followed():
    text = f"level l {{ exec ask; allow /opt/scripts/note.sh %s }}\nagent a: l\n{NEVER}"
    [error] = check_text(text % "<text>").diagnostics
    assert "with no placeholder" in error.hint
    assert check_text(text % "(a | b)").diagnostics == ()


@pytest.mark.parametrize(("file", "found"), [("HEAD", ["command-runner"]), ("out.log", [])])
def test_a_program_obeys_the_folders_above_its_own(file, found):
    other = beside(f"exec ask; allow /usr/bin/tee /srv/app/{file}")
    assert errors("allow /usr/bin/git -C /srv/app/sub status", other) == found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("on node n; allow /usr/bin/tee <relpath>", ["host-files"]),
        ("on node n; allow /usr/bin/cat <relpath>", ["host-files"]),
        ("on node n; allow /usr/bin/git diff <relpath> <relpath>", ["host-files"]),
        ("on node n; allow @git-read, @system-read, @docker-read, @kubectl-read", []),
        ("on node n; allow /usr/bin/jq .a; allow /usr/bin/grep -r <word> <path /var/log>", []),
        ("on node n; allow /usr/bin/rg <word>", ["host-files"]),
        ("on node n; allow /usr/bin/find -name <word> -delete", ["host-files"]),
        ("on node n; allow /usr/bin/find /srv -name <word> -delete", []),
        ("on node n; allow /usr/bin/grep -r <path /srv> --max-count 5", ["host-files"]),
        ("on node n; allow /usr/bin/grep -r -e a -e <path /srv>", ["host-files", "open-arguments"]),
        ("on node n; allow /usr/bin/rg -t json <path /srv>", ["host-files"]),
        ("on node n; allow /usr/bin/grep --recursive --max-count 5 <text> <path /var/log>", []),
        ("on node n; allow /usr/bin/rg -t py <text> <path /srv/app>", []),
        ('folder "/home/me" ro; allow /usr/bin/grep -r /<word>', ["host-files"]),
    ],
)
def test_a_command_may_start_in_a_home(body, found):
    assert errors(body, "import std.commands\nnode n {}") == found


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("cp /srv/x/cfg /srv/ws/.git/config", ["writable-program"]),
        ("cp -r /srv/x/. /srv/ws", ["writable-program"]),
        ("cp -t /srv/ws /srv/x/a", ["writable-program"]),
        ("cp -r /srv/ws /mnt/backup", []),
        ("tar -czf /mnt/ws.tgz /srv/ws", []),
    ],
)
def test_a_job_may_copy_an_agents_file_into_a_workspace(command, found):
    rest = f'gateway {{ set agents.entries.a.workspace = "/srv/ws"; {JOB} /usr/bin/{command} }}'
    assert errors('tools write; folder "/srv/x" rw', rest) == found


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("openclaw backup create --output /srv/x", ["host-files"]),
        ('sh -c "cp ~/.openclaw/openclaw.json /srv/x"', ["host-files"]),
        ("cp .openclaw/openclaw.json /srv/x/c.json", ["host-files"]),
        ("cp /root/.openclaw/openclaw.json /tmp/openclaw/c.json", ["host-files"]),
        (
            'cp /root/.openclaw/openclaw.json /mnt/c; automation "y" command cp /mnt/c /srv/x',
            ["host-files"],
        ),
        ("cp /root/.openclaw/openclaw.json /mnt/c", []),
        ("tar -czf /mnt/a.tgz /srv/app", []),
    ],
)
def test_a_job_may_copy_the_token_to_a_reader(command, found):
    rest = f"gateway {{ {JOB} /usr/bin/{command} }}\nforbid host-files"
    assert errors('tools read; folder "/srv/x" ro', rest) == found


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("tar -czf /mnt/b.tgz /root/.openclaw/workspace", []),
        ("rsync -a /root/.openclaw/workspace/ /mnt/b", []),
        ("tar -czf /root/.openclaw/workspace/b.tgz /root/.openclaw", ["host-files"]),
        ("cp /root/.openclaw/openclaw.json /root/.openclaw/workspace", ["host-files"]),
        ("cp /root/.openclaw/workspace/c /root/.openclaw/openclaw.json", ["host-files"]),
        ("cp /root/.openclaw/workspace/c .openclaw/openclaw.json", ["host-files"]),
        ("cp /root/.openclaw/workspace/c /etc/cron.d/c", ["host-files"]),
        (
            "cp /root/.openclaw/workspace/c /mnt/c; "
            'automation "y" command cp /mnt/c /root/.openclaw/openclaw.json',
            ["host-files"],
        ),
    ],
)
def test_a_job_may_back_up_the_usual_workspace(command, found):
    assert errors("tools read", f"gateway {{ {JOB} /usr/bin/{command} }}") == found


@pytest.mark.parametrize(
    ("mode", "found"),
    [
        *(
            (mode, ["command-runner", "writable-program"])
            for mode in ("+x", "755", "u=rwX", "<int>")
        ),
        *((mode, []) for mode in ("644", "go-x", "g+w")),
    ],
)
def test_an_executable_reflog_is_a_hook(mode, found):
    rules = f"allow /usr/bin/git commit -m <text>; allow /usr/bin/chmod {mode} <word>"
    assert errors(rules, "forbid command-runner") == found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("allow /usr/bin/systemctl --user show-environment", ["host-files"]),
        ("allow /usr/bin/ps -ax -e", ["host-files"]),
        ('tools write; folder "/var/lib/dpkg/info" rw', ["host-files"]),
        ("allow /usr/bin/ps -e -o pid,args -x", ["host-files"]),
        ("allow /usr/bin/ps -e -o pid,args", []),
    ],
)
def test_a_fixed_command_or_a_folder_may_reach_the_hosts_secrets(body, found):
    assert errors(body) == found


def test_under_a_claim_a_script_with_no_suffix_may_load_modules():
    body = 'allow /opt/s/report; tools write; folder "/opt/s/json" rw'
    assert (errors(body), errors(body, "forbid writable-program")) == ([], ["writable-program"])


def test_a_program_of_macos_is_no_script_of_ones_own():
    assert errors("allow /System/Library/Helpers/jsc", NEVER) == ["open-arguments"]


@pytest.mark.parametrize(
    ("command", "arguments", "is_raised"),
    [
        ("bash", ["-c", "bash $HOME/.openclaw/workspace/serve"], True),
        ("bash", ["-lc", "cd $HOME/proj && npm start"], True),
        ("make", ["-C/home/me/proj/src", "serve"], True),
        ("uv", ["--directory", "${PROJ}", "run", "serve"], True),
        ("uv", ["--directory", "proj", "run", "serve"], True),
        ("npx", ["tsx", "/home/me/proj/index.ts"], True),
        ("bash", ["-lc", "cd $HOME/other && npm start -- --token $API_TOKEN"], False),
        ("uv", ["--directory", "/opt/m", "run", "serve", "${ANY}"], False),
    ],
)
def test_a_servers_code_in_any_spelling(command, arguments, is_raised):
    found = errors('tools write; folder "/home/me/proj/src" rw', server(command, *arguments))
    assert found == ["writable-program"] * is_raised


@pytest.mark.parametrize(("operand", "is_refused"), [("@list.txt", True), ("list.txt", False)])
def test_bsdtar_archives_the_files_that_a_list_names(operand, is_refused):
    found = errors(f"tools write; allow /usr/bin/bsdtar -cf out.tar {operand}", "forbid host-files")
    assert ("host-files" in found) == is_refused


def server(command, *arguments):
    return (
        f"gateway {{ set mcp.servers.m = {json.dumps({'command': command, 'args': arguments})} }}"
    )


@pytest.mark.parametrize(
    ("rest", "is_raised"),
    [
        (server("fastmcp", "run", "/srv/app/src/s.py:mcp"), True),
        (server("npx", "-y", "x@/srv/app/src"), True),
        (server("java", "@/srv/app/src/args"), True),
        (server("npx", "-y", "supergateway", "--stdio", "node /srv/app/s.js --quiet"), True),
        (server("cargo", "run", "--manifest-path", "/srv/app/Cargo.toml"), True),
        (server("/srv/app/server"), True),
        ('install-policy "/srv/app/vet.py"', True),
        ('gateway { set plugins.load.paths = ["/srv/app/plugin.js"] }', True),
        (f"gateway {{ {JOB} /srv/app/job }}", True),
        (server("npx", "-y", "@modelcontextprotocol/server-filesystem", "/srv/app/src"), False),
        (server("uvx", "mcp-server-sqlite", "--db-path", "/srv/app/a.db"), False),
    ],
)
def test_under_a_claim_a_servers_paths_are_its_code(rest, is_raised):
    found = errors('tools write; folder "/srv/app/src" rw', f"{rest}\nforbid writable-program")
    assert ("writable-program" in found) == is_raised


def test_the_file_server_writes_in_its_folders():
    rest = server("npx", "-y", "@modelcontextprotocol/server-filesystem", "/opt/scripts")
    assert errors("tools m__*; allow /opt/scripts/r.sh", rest) == ["writable-program"]


def test_the_model_may_not_choose_the_host_of_an_archive():
    assert errors("allow /usr/bin/tar -tf <word>.tar", NEVER) == ["open-arguments"]
