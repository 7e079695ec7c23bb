"""A rule supports a claim only if clawc knows that use of its program, or the author vouches."""

import pytest

from clawc.model.patterns.known_table import KNOWN_USES
from clawc.model.patterns.known_uses import use_regex
from clawc.model.patterns.regex.parser import regex_problem
from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import beside, errors

CLAIMS = ["assert a never runs /usr/bin/mkfs ...", "forbid command-runner", "forbid host-files"]


def codes(body, rest=""):
    text = f"import std.commands\nlevel l {{ exec allowlist; {body} }}\nagent a: l\n{rest}"
    return sorted({one.code for one in check_text(text).diagnostics})


@pytest.mark.parametrize(
    "rule",
    [
        "git clone <url https://github.com>",
        "git archive -o <text> HEAD",
        "git blame --contents <text> <relpath>",
        "git commit -F <text>",
        "git worktree add <text>",
        "git pull <word> <word>",
        "git -C /srv/app checkout <word>",
        "git switch <relpath>",
        "git reset --hard <word>",
        "git checkout -b x <word>",
        "gh pr checkout <int>",
        "docker save -o <text> <word>",
        "kubectl --kubeconfig <text> get pods",
        "kubectl get pods -o <text>",
        "systemctl show <word>",
        "tar -xf <relpath>",
        "unzip <relpath>",
        "kubectl get pods -o go-template-file=../<word>",
        "base64 -i <relpath> -o /srv/app/run",
        "docker top <word> <word>",
        "grep <text> -e <word>",
        "show /data/.openclaw/<word>",
        "jq -r .a<any> <relpath>",
        "curl -sK -",
        "wc --files0-from <text>",
        "du --files0-from=<text>",
        "tree -o <text>",
        "show /home/me/.openclaw/openclaw.json",
        "show /home/me/.openclaw/<word>",
        "show ../<word>",
        "show /root/.<word>",
        "show --format a/b <text>",
        "show --in=<text>",
    ],
)
def test_a_table_that_lacks_a_use_does_not_make_it_harmless(rule):
    assert set(codes(f"allow /usr/bin/{rule}")) - {"writable-program"} == {"open-arguments"}


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize(
    "body",
    [
        "allow /usr/bin/aa-exec <word>",
        "allow /usr/bin/ps -e -y",
        "allow /usr/bin/kubectl cluster-info dump",
        "allow /usr/bin/ps -p 1 eopid,args",
        "allow /usr/sbin/service nginx force-reload",
        "tools write; allow /usr/bin/flake8 --version",
        "allow /usr/bin/python3.11 (/lib/python3.11/code.py | /var/a.py)",
        "allow /opt/upload --body <text>",
        "tools write; allow /opt/tool --config <relpath>",
        "allow /usr/local/bin/rspec",
        "allow /usr/bin/echo ...; allow /usr/bin/gforth",
    ],
)
def test_a_claim_needs_the_authors_word_on_an_unknown_program(body, claim):
    vouched = f'{body}; accept open-arguments "r"'
    assert (codes(body), codes(body, claim)) == ([], ["open-arguments"])
    assert (codes(vouched), codes(vouched, claim)) == ([], [])


@pytest.mark.parametrize(
    "body",
    [
        "allow @system-read, @git-read, @systemd-read, @docker-read, @kubectl-read",
        "tools write; allow /opt/backup.sh (daily | weekly); allow /usr/bin/bash /opt/a.sh",
        "allow /usr/bin/sed -n 1,5p <path /var/log>; allow /usr/bin/tar -tf <path /srv>",
        "allow /usr/bin/jq -r .name <relpath>; allow /usr/bin/ip -br addr show <word>",
        "allow /usr/bin/journalctl --no-pager --lines=<int> --since <text>",
        "allow /usr/bin/curl -sS <url https://status.example.com/api>",
        "allow /usr/bin/git (commit -m <text> | push origin <word>)",
        "allow /usr/bin/git (push origin dev | pull)",
        "allow /usr/bin/git (checkout -b <word> | checkout main | checkout -- <relpath>)",
        "allow /usr/bin/systemctl restart <word>; allow /usr/bin/ping -c <int> <word>",
        "allow /usr/bin/grep -i <text> <path /var/log>; allow /usr/bin/du -sh <path />",
        "allow /usr/bin/kubectl rollout restart deployment/<word> -n prod",
        "allow /usr/bin/tar -czf /mnt/backup/<word>.tgz /srv/data",
        'allow /usr/bin/curl -fsS -o /dev/null -w "%{http_code}" <url https://a.example>',
        "allow /usr/bin/ps (aux --sort=-%mem | -p <int> -o etime); allow service nginx restart",
        "allow /usr/bin/gh pr comment <int> --body <text>",
        "allow /usr/bin/sed -n <int>,<int>p <path /srv/r>",
        "allow /usr/bin/kubectl -n <word> rollout restart deployment <word>",
    ],
)
def test_an_ordinary_rule_needs_no_accept(body):
    assert codes(body, "\n".join(CLAIMS)) == []


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ('exec full; accept full-exec "r"', ""),
        ("exec auto", ""),
        ('allow /usr/bin/xargs ...; accept command-runner "r"', ""),
        ('tools terminal; accept control-plane "r"', ""),
        ("", 'gateway { set acp.enabled = true; accept policy-bypass "r" }'),
        (
            "exec full; sandbox all",
            'gateway { set agents.defaults.sandbox.docker.binds = ["/root/.openclaw:/x:ro"]\n'
            'accept weak-sandbox "r" }',
        ),
    ],
)
def test_no_other_accept_gets_past_forbid_host_files(body, rest):
    policy = (
        f"level l {{ {'' if 'exec' in body else 'exec ask;'} {body} }}\nagent a extends l\n{rest}\n"
    )
    found = [
        [one.code for one in check_text(text).diagnostics]
        for text in (policy, f"{policy}forbid host-files")
    ]
    assert found == [[], ["host-files"]]


def test_another_agent_may_write_the_files_that_a_program_obeys():
    body, other = 'allow /usr/bin/make; folder "/srv/repo" ro', "level e {}\nagent w extends e"
    assert codes(body, other + ' { default; tools write; folder "/srv" rw }') == ["command-runner"]
    assert codes(body, other + ' { default; tools write; folder "/data" rw }') == []


def test_another_agent_may_replace_a_program_by_a_rule():
    other = "level e { exec ask }\nagent w extends e { default; allow /usr/bin/cp <relpath> %s }"
    found = [codes("allow /srv/x/job", other % to) for to in ("/srv/x/job", "/srv", "/srv/y")]
    assert found == [["writable-program"], ["writable-program"], []]


BRANCHES = [
    "/srv/a.py",
    "--version",
    "-c 1",
    "status",
    "<word>",
    "<text>",
    "-o <path /srv>",
    "/root/.openclaw",
]


@pytest.mark.parametrize("program", ["python3.11", "git", "cat", "tee", "sudo", "tool"])
def test_a_choice_never_hides_the_risk_of_a_branch(program):
    def is_refused(arguments):
        found = codes(f"allow /usr/bin/{program} {arguments}", "forbid command-runner, host-files")
        return bool({"open-arguments", "command-runner", "host-files"} & {*found})

    refused = [one for one in BRANCHES if is_refused(one)]
    passed = [one for one in BRANCHES if one not in refused]
    assert refused
    assert [(a, b) for a in passed for b in refused if not is_refused(f"({a} | {b})")] == []


def test_each_known_use_is_a_regex():
    assert [use for use in KNOWN_USES if regex_problem(use_regex(use))] == []


@pytest.mark.parametrize(
    ("command", "is_known"),
    [
        ("printenv -00", False),
        ("kubectl get <word> -A -o yaml", False),
        ("kubectl get -n pods secret -o yaml", False),
        ("kubectl get <word> -A -o wide", True),
        ("kubectl -n web get pods <word> -o yaml", True),
        ("cat <path /etc/profile.d>", False),
        ("cat <path /var/lib/kubelet/pods>", False),
        ("chmod =0755 <relpath>", False),
        ("cat <path /run/host>", False),
        ("kill -s <word> <int>", False),
        ("kill -<int> <int>", False),
        ("kill -s HUP <int>", True),
        ("kill -9 <int>", True),
        ("journalctl -o <word> -n 5", False),
        ("journalctl -o cat -b -1", True),
        ("getent <word>", False),
        ("getent hosts <word>", True),
        ("date <word>", False),
        ("date -d <word> +%F", True),
        ("hostname <word>", False),
        ("git merge a b", False),
        ("git merge FETCH_HEAD", False),
        ("git pull origin a b", False),
        ("git pull --ff-only origin main", True),
        ("git log -5", True),
        ("find /srv -mtime -7 -size -5M", True),
        ("aws s3 ls <word>", True),
        ("zstd -dc <path /var/lib/systemd/coredump>", False),
        ("tee <path /var/lib/cloud/scripts>", False),
    ],
)
def test_a_known_use_has_only_harmless_operands(command, is_known):
    assert (errors(f"allow /usr/bin/{command}", "forbid host-files") == []) == is_known


@pytest.mark.parametrize(
    ("body", "written", "found"),
    [
        ("allow /usr/bin/git -C /srv/app/src add -A", "/srv/app/data", ["command-runner"]),
        ('allow /usr/bin/git status; folder "/srv/app/src" ro', "/srv/app/d", ["command-runner"]),
        ("allow /usr/bin/git -C /srv/app/src add -A", "/srv/data", []),
    ],
)
def test_git_obeys_its_whole_repository(body, written, found):
    writer = beside(f"exec allowlist; allow /usr/bin/tee <path {written}>")
    assert errors(body, f"{writer}forbid writable-program") == sorted(
        found + ["writable-program"] * bool(found)
    )


@pytest.mark.parametrize(
    ("branch", "found"),
    [("<word>", ["writable-program"]), ("a/<word>", ["writable-program"]), ("dev", [])],
)
def test_a_push_may_choose_what_a_pull_brings(branch, found):
    body = f"allow /usr/bin/git push origin {branch}; allow /usr/bin/git pull origin main"
    assert errors(body, "forbid writable-program") == found


def test_a_script_starts_its_helpers_even_to_print_its_version():
    claim = "assert a never runs /usr/bin/basename ..."
    assert errors("allow /usr/sbin/service --version", claim) == ["assertion-undecided"]


@pytest.mark.parametrize("program", ["/usr/sbin/ip", "/usr/bin/which", "/usr/bin/pidof"])
def test_a_usual_link_may_not_run(program):
    assert errors(f"allow {program} a", f"assert a runs {program} a") == ["assertion-undecided"]


def test_on_a_node_a_relative_path_may_be_in_the_home():
    writer = beside("exec allowlist; on node n; allow /usr/bin/tee <path /home/me/app>")
    body = "on node n; allow /usr/bin/git -C app status"
    assert "command-runner" in errors(body, f"node n {{}}\n{writer}")


@pytest.mark.parametrize("folder", ["/opt/scripts/lib", "/opt/scripts/.env"])
@pytest.mark.parametrize("shell", ["", "/usr/bin/bash"])
def test_a_shell_script_may_source_a_file_beside_it(shell, folder):
    body = f'allow {shell} /opt/scripts/x.sh; tools write; folder "{folder}" rw'
    assert errors(body, "forbid writable-program") == ["writable-program"]


@pytest.mark.parametrize(
    ("paths", "found"),
    [
        ("/mnt/n.tgz /etc/nginx", []),
        ("/mnt/n.tgz /etc", ["host-files"]),
        ("/etc/nginx/nginx.conf /srv/a", ["host-files"]),
    ],
)
def test_a_backup_only_reads_its_sources(paths, found):
    assert errors(f"allow /usr/bin/tar -czf {paths}") == found


def test_a_folder_may_have_its_programs_name():
    body = 'allow /usr/bin/restic snapshots -r /mnt/restic; accept open-arguments "r"'
    assert errors(body, "assert a never runs /usr/bin/restic forget ...") == []


def test_one_line_gets_one_error_for_all_the_forbids_that_it_breaks():
    claim = "forbid command-runner, host-files, writable-program"
    assert errors("allow /usr/bin/bash ...", claim) == ["command-runner"]


@pytest.mark.parametrize(
    "body",
    [
        'folder "/srv/rel" ro; allow /usr/bin/cp <path /srv/in> <int>; allow /srv/rel/1/run.sh',
        "allow /usr/bin/tee /srv/app/package.json; allow /usr/bin/node /srv/app/scripts/x.js",
    ],
)
def test_a_rule_may_write_what_a_script_loads(body):
    assert "writable-program" in errors(body, "forbid writable-program")


@pytest.mark.parametrize(
    ("body", "claim"),
    [
        ("exec full; sandbox all; deny command ...", "refuses command ..."),
        ("exec ask", 'runs /usr/bin/echo "" ""'),
        ("allow /opt/a=b.sh", "runs /opt/a=b.sh"),
        ("allow /usr/bin/gsed -n 1p /srv/a", "never runs /usr/bin/sed ..."),
    ],
)
def test_an_assertion_rests_only_on_rules_that_bind(body, claim):
    assert errors(body, f"assert a {claim}") in (["assertion-failed"], ["assertion-undecided"])


@pytest.mark.parametrize(
    "body", ["exec auto", 'on node n; skill-programs listed; accept command-runner "r"']
)
def test_an_unlisted_command_has_open_arguments(body):
    assert errors(body, "node n {}\nforbid open-arguments") == ["open-arguments"]
