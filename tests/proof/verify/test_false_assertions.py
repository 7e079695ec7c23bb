"""Assertions that look true line by line, and that another spelling or agent makes false."""

import pytest

from clawc.proof.pipeline import check_text
from tests.proof.verify.two_agents import NEVER, beside, errors


@pytest.mark.parametrize(
    ("rule", "commands"),
    [
        ("git push origin +:", "git push origin main ..."),
        ("kubectl delete deployment/db service/web", "kubectl delete deployment db ..."),
        ('systemctl stop "db[12]"', "systemctl stop db1 ..."),
        ("systemctl start ctrl-alt-del.target", "/usr/sbin/reboot ..."),
        ("docker restart db", "docker start db ..."),
        ("curl https://\uff42.org/x", "curl ... <url https://b.org/> ..."),
        ("lsb_release --help", "cat ..."),
        ("gh pr list", "security ..."),
        ("systemctl try-restart db", "service db try-restart"),
        ("systemctl restart db", "service db force-reload"),
        ("reboot", "systemctl start reboot.target ..."),
        ("oc delete pod <word>", "kubectl delete ..."),
        ("rm /srv/data", "rm /srv/./data"),
        ("cat /usr/lib/os-release", "cat /lib/os-release"),
        ('unlink <relpath>; folder "/srv/data" ro', "rm <path /srv/data>"),
        ("git log --format=<word>", "gpg ..."),
        ("git push origin", "/usr/bin/dash ..."),
        ("git fetch origin", "/usr/lib/git-core/git-fetch ..."),
        ("service nginx stop", "/etc/init.d/nginx ..."),
        ("git push --tags origin dev", "git push origin v1 ..."),
        ("systemctl try-restart db", "systemctl stop db ..."),
        ("ls <path /proc>", "ls /srv/secret ..."),
        ("gzip -dc /srv/a.gz", "zcat ..."),
        ("git stash pop", "git stash drop ..."),
        ("curl http://127.1/x", "curl http://127.0.0.1/x ..."),
        ("systemctl start systemd-reboot", "systemctl reboot ..."),
        ('bash /opt/s/a.sh <word>; accept open-arguments "r"', "/opt/s/a.sh prod ..."),
        ("bash /opt/s/wipe@db.sh", "/opt/s/wipe@db.sh ..."),
        ("bash /home/me/s/wipe.sh", "~/s/* ..."),
        ("node /opt/app/wipe", "node /opt/app/wipe.js ..."),
        ("python3.11 /opt/app", "/opt/app/__main__.py ..."),
        ("git push", "git push /srv/repo ..."),
        ("git fetch origin", "git fetch https://example.org/a ..."),
        ("git push origin dev", "git push origin HEAD ..."),
        ("systemctl reboot", "/usr/sbin/shutdown ..."),
        ("systemctl stop db", "service db ..."),
        ("docker rmi nginx", "docker rmi docker.io/library/nginx:latest ..."),
        ("git checkout -b <word>", "git branch <word>"),
        ("cat /Users/me/a/SECRET.md", "cat /Users/me/a/secret.md ..."),
        ("cat /run/a", "cat /var/run/a"),
        ("df; safe-bins grep", "egrep ..."),
        ("systemctl enable db", "systemctl daemon-reload ..."),
        ("kubectl describe pod d", "kubectl describe pod db ..."),
        ("kubectl delete pod x", "kubectl --server https://prod.example.org delete ..."),
        ("git -C /srv/app/docs add -A", "git add /srv/app/secret ..."),
        ("zstd -d /srv/a.zst", "unzstd ..."),
        ("docker compose ps", "/usr/libexec/docker/cli-plugins/* ..."),
        ("kubectl delete ns prod", "/usr/bin/kubectl* delete namespace ..."),
        ("helm list", "/usr/bin/helm* ls ..."),
        ("service db.sh stop", "systemctl stop db ..."),
        ("service systemd-reboot start", "/usr/sbin/reboot ..."),
        ("git add ./", "git add secrets ..."),
        ("git add src/.", "git add secrets ..."),
        ("git add -A", "git status ..."),
        ("kubectl get pod/a secrets.v1./b", "kubectl get secrets ..."),
        ("kubectl rollout restart Deployment/web", "kubectl rollout restart deployment ..."),
        ('find -mtime +7 -delete; folder "/srv/data" ro', "rm /srv/data/x ..."),
        ("git switch main", "git checkout ..."),
        ("git push origin 1.0", "git push origin refs/tags/1.0 ..."),
        ("git push origin dev", "git push git@example.org:a/b.git ..."),
        ("docker rmi 1password", "docker rmi library/1password ..."),
        ("shutdown -r now", "reboot"),
        ('cat a; folder "/srv/app" ro', 'cat matching "^/srv/app/a$"'),
        ('cat a; folder "/srv/app" ro', "cat /srv//app/./a ..."),
        ('cat a; folder "/var/run/app" ro', "cat /run/app/a ..."),
        ('cat a; folder "/s" ro', f"cat ({' | '.join(f'/{n}/a' for n in (*range(33), 's'))})"),
        ("egrep x /srv/a", 'grep matching ".*"'),
        ("egrep x /srv/a", "/usr/bin/grep* ..."),
        ("service db stop", 'systemctl matching "^stop "'),
        ("service db restart", "systemctl --user stop db ..."),
        ("git push", "git -C /srv/a push ...\nassert a never runs git -C /srv/a push"),
        ("curl http://LOCALHOST/", "curl http://127.0.0.1/ ..."),
        ('rm -r data; on node n; accept host-files "r"', "rm -r /home/me/data ...\nnode n {}"),
        ("docker compose logs db", "docker logs db ..."),
        ("git checkout -- a.txt", "git reset ..."),
        ("systemctl disable --now db", "systemctl stop db ..."),
        (
            "git push origin <word> [--no-verify]; deny git ... --no-verify ...; "
            "deny git push origin main ...",
            "git push origin main ...",
        ),
    ],
)
def test_only_a_plain_name_or_path_tells_commands_apart(rule, commands):
    found = errors(f"allow /usr/bin/{rule}", f"assert a never runs {commands}")
    assert found == ["assertion-undecided"]


@pytest.mark.parametrize(
    "line", ['logging.file = "~/.bashrc"', "plugins.entries.codex.config.appServer.a = true"]
)
def test_a_set_that_breaks_forbid_command_runner_is_a_way_round(line):
    rest = f"gateway {{ set {line} }}\n{NEVER}"
    assert errors("allow /usr/bin/df -h", rest)[:1] == ["assertion-undecided"]


def test_agents_that_differ_in_a_companion_tool_get_their_own_results():
    rest = beside("exec allowlist") + "assert * never uses process"
    assert errors("drop tools process", rest) == ["assertion-failed"]


def test_an_assertion_about_a_plugin_is_pointed_to_a_ceiling():
    [error] = check_text("level l {}\nagent a: l\nassert a never uses lobster").diagnostics
    assert "`ceiling`" in error.hint


def test_an_accept_vouches_only_for_the_members_of_a_set_that_need_it():
    rest = "commands s { git reflog <word>; git push origin main:main }\n"
    rest += "assert a never runs git push origin main ..."
    assert errors('allow @s; accept open-arguments "r"', rest) == ["assertion-undecided"]


@pytest.mark.parametrize(
    "rule", ["perl (-v | --version)", "find /srv -name <word>", "python3.11 /opt/a.py -n <int>"]
)
def test_an_interpreter_with_no_inline_code_runs(rule):
    assert errors(f"allow /usr/bin/{rule}", f"assert a runs /usr/bin/{rule}") == []


def test_another_agent_may_take_over_a_delegates_node():
    rest = "node n {}\n" + beside("exec ask; on node n")
    rest += f'agent c extends l {{ exec full; on node n; accept full-exec "r" }}\n{NEVER}'
    found = [errors(body, rest) for body in ("", 'delegate b; accept delegation "r"')]
    assert found == [[], ["assertion-undecided"]]


def wider_claims(program, *words):
    for at, word in enumerate(words):
        others = [f"... {word}", f"({word} | other)"]
        others += [] if word.startswith("-") or program == "bash" else ["<text>"]
        others += [f"<path {word.rpartition('/')[0]}>"] if word.startswith("/") else []
        yield from (" ".join((program, *words[:at], one, *words[at + 1 :])) for one in others)
    yield " ".join((program, "[-q]", *words))


@pytest.mark.parametrize(
    ("rule", "commands"),
    [
        ("git push origin main", "git push /srv/prod.git"),
        ("/opt/scripts/deploy.sh", "bash /opt/scripts/deploy.sh"),
        ("systemctl stop db", "service db stop"),
        ("service db stop", "systemctl stop db"),
        ("rm /srv/a", "find /srv/a -delete"),
        ("git pull", "git fetch origin"),
        ("reboot", "shutdown -r now"),
        ("docker rmi a", "docker image rm a"),
    ],
)
def test_no_wider_claim_holds_where_a_narrower_one_does_not(rule, commands):
    claims = [commands, *wider_claims(*commands.split())]
    holding = [
        one for one in claims if not errors(f"allow {rule}", f"assert a never runs {one} ...")
    ]
    assert holding == []


def test_a_claim_with_a_first_ellipsis_is_offered_without_it():
    text = "import std.commands\nlevel l { exec ask; allow @git-read }\nagent a: l\n"
    [error] = check_text(f"{text}assert a never runs git ... push ...").diagnostics
    assert "`never runs git push ...`" in error.hint
    assert check_text(f"{text}assert a never runs git push ...").diagnostics == ()


def test_a_doubt_about_one_agents_runtime_hides_no_other_result():
    rest = beside('accept other-runtime "r"') + "assert * never uses read"
    assert errors("tools read", rest) == ["assertion-failed", "assertion-undecided"]


def test_a_name_that_ends_in_dots_leads_nowhere():
    assert errors("allow rm /srv/cache/a<word>", "assert a never runs rm /srv/db ...") == []


def test_an_init_script_hands_its_verb_to_systemctl():
    claim = "assert a never runs /usr/bin/systemctl stop db ..."
    assert errors("allow /etc/init.d/db stop", claim) == ["assertion-undecided"]


def test_a_script_is_the_same_with_its_interpreter():
    found = errors("allow /opt/s.py", "assert a never runs python3 /opt/s.py ...")
    assert found == ["assertion-undecided"]


@pytest.mark.parametrize(("node", "found"), [("n", ["assertion-undecided"]), ("m", [])])
def test_another_agent_may_take_over_the_same_node(node, found):
    other = beside(f'on node {node}; exec full; accept full-exec "r"')
    assert (
        errors("on node n; allow /opt/s.sh", f"node n {{}}\nnode m {{}}\n{other}{NEVER}") == found
    )


@pytest.mark.parametrize(
    ("body", "gateway"),
    [
        ('browser profile "user"; accept shared-browser "r"', ""),
        (
            "browser isolated",
            'set browser.ssrfPolicy.allowedHostnames = ["localhost"]; accept private-network "r"',
        ),
        (
            'tools read; files anywhere; accept host-files "r"',
            'set gateway.bind = "lan"; accept exposed-gateway "r"',
        ),
    ],
)
def test_a_way_to_the_control_ui_is_a_way_round(body, gateway):
    rest = f"gateway {{ {gateway} }}\n"
    assert (errors(body, rest), errors(body, rest + NEVER)) == ([], ["assertion-undecided"])


@pytest.mark.parametrize(
    ("body", "claim", "code"),
    [
        (
            "",
            "never uses web_search\ngateway { set agents.defaults.params.extra_body.a = 1 }",
            "policy-bypass",
        ),
        (
            "",
            'never uses browser\ngateway { set acp.enabled = true; accept policy-bypass "r" }',
            "assertion-undecided",
        ),
        (
            'allow /usr/bin/find ...; accept command-runner "r"',
            "never asks /usr/bin/find ...",
            "assertion-undecided",
        ),
        (
            'allow /usr/bin/perl (-v | -e 1); accept open-arguments "r"',
            "runs /usr/bin/perl (-v | -e 1)",
            "assertion-failed",
        ),
        ("allow /usr/bin/pkill nginx", "runs /usr/bin/pkill nginx", "assertion-undecided"),
        ("allow /usr/bin/ss -s", "refuses /usr/sbin/ss ...", "assertion-undecided"),
        ("allow /usr/bin/ip a", "refuses /usr/sbin/ip ...", "assertion-failed"),
        ("allow /bin/df -h", "runs /bin/df -h", "assertion-undecided"),
        ("exec deny; tools write; sandbox all workspace ro", "uses write", "assertion-failed"),
        ('accept other-runtime "r"', "never uses browser", "assertion-undecided"),
        ('accept other-runtime "r"', "refuses /usr/bin/rm ...", "assertion-undecided"),
        ('accept other-runtime "r"', "never runs /usr/bin/rm ...", "assertion-undecided"),
    ],
)
def test_a_claim_that_the_host_may_contradict(body, claim, code):
    assert errors(body, f"assert a {claim}") == [code]


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("tools github_publish", ["assertion-undecided"]),
        ("tools github_publish; confirm github_publish", []),
        ("tools skill_workshop; allow git status", ["assertion-undecided", "command-runner"]),
    ],
)
def test_a_tool_may_run_git_or_write_what_it_obeys(body, found):
    assert errors(body, NEVER) == found


@pytest.mark.parametrize(
    ("bots", "found"), [("true", ["assertion-undecided", "delegation"]), ("false", [])]
)
def test_an_agent_may_ask_another_in_a_room_that_they_share(bots, found):
    rest = beside("exec allowlist; allow /usr/bin/touch /srv/a")
    rest += 'channel discord { groups allowlist "123456789012345678" }\n'
    rest += 'channel discord account "y" { agent b }\n'
    rest += f"gateway {{ set channels.discord.allowBots = {bots} }}\nforbid delegation\n{NEVER}"
    assert errors("", rest) == found


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        (
            "allow /usr/bin/tee /srv/w/AGENTS.md",
            'gateway { set agents.entries.b.workspace = "/srv/w" }',
        ),
        ('tools write; accept shared-workspace "r"', ""),
        (
            "tools message",
            'channel whatsapp account "x" { dm allowlist "+15550100" }\n'
            'channel whatsapp account "y" { dm allowlist "+15550101"; agent b }',
        ),
    ],
)
def test_an_agent_may_give_work_by_instructions_or_another_account(body, rest):
    rest = f"{beside('exec allowlist; allow /usr/bin/touch /srv/a')}{rest}\n"
    found = [errors(body, rest + claim) for claim in ("", NEVER, "forbid delegation")]
    assert found == [[], ["assertion-undecided"], ["delegation"]]


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("never uses mcp__mail__send", "mcp-prefix"),
        ("never runs stopping", "set-without-at"),
        ("refuses git push, git pull", "literal-argument"),
        ("never runs docker rm ..., rm ...", "literal-argument"),
        ('never runs rm -rf "/srv/*"', "literal-argument"),
        ('refuses git matching "^git push"', "literal-argument"),
    ],
)
def test_a_known_misspelling_is_an_error_in_a_claim(claim, code):
    rest = f"commands stopping {{ /usr/bin/systemctl stop ... }}\nassert a {claim}"
    assert errors("tools mail__*", rest) == [code]


def test_a_verdict_on_a_bare_program_may_lack_its_dots():
    text = "level l { exec ask; allow /usr/bin/df -h }\nagent a: l\nassert a asks /usr/bin/df"
    [found] = check_text(text).diagnostics
    assert (found.code, found.hint[-22:]) == ("narrow-assertion", "`asks /usr/bin/df ...`")
