"""`std.commands` only reads."""

import pytest

from clawc.commands.matching import matches
from clawc.commands.overlap import overlap
from clawc.model.rule import Rule
from clawc.pipeline import check_text
from tests.commands.rules import command_of
from tests.policies import resolved

# For each set: commands that it is for, and near ones that write, run or reveal secrets.
SETS = {
    "system-read": (
        ["df -h /var", "ps aux", "free -m"],
        ["date -s 1", "date 01010000", "hostname x", "ss -K", "ss -D x", "ps auxe"],
    ),
    "git-read": (
        ["git status -sb", "git log --oneline -n 5 main..dev -- src/a.py", "git show HEAD:a/b"],
        [
            "git diff --output=x",
            "git log --ext-diff",
            "git diff --no-index a b",
            "git diff -- a b",
            "git branch x",
            "git branch -v x",
            "git tag x",
            "git stash",
            "git -c a=b status",
        ],
    ),
    "systemd-read": (
        ["systemctl status nginx.service", "journalctl -u nginx -n 50 --no-pager"],
        [
            "systemctl restart a",
            "systemctl status -H a",
            "systemctl show a",
            "journalctl --rotate",
            "journalctl -u a --vacuum-time=1s",
            "journalctl --cursor-file=x",
        ],
    ),
    "docker-read": (
        ["docker ps -a", "docker logs --tail 20 web"],
        ["docker run a", "docker inspect a", "docker system prune", "docker -H a ps"],
    ),
    "kubectl-read": (
        ["kubectl get pods -n prod -o wide", "kubectl logs web --tail 20"],
        [
            "kubectl get secrets",
            "kubectl get pods,secrets",
            "kubectl get pods secrets/a",
            "kubectl get pods --kubeconfig=x",
            "kubectl cluster-info dump",
        ],
    ),
}


def policy_text(name):
    agent = f"agent a extends observer {{ exec ask; allow @{name} }}"
    return f"import std.levels\nimport std.commands\n{agent}"


def rules_of(name):
    return resolved(policy_text(name)).agents["a"].posture.execution.rules


@pytest.mark.parametrize("name", SETS)
def test_no_set_raises_a_risk_or_a_warning_for_an_agent_that_cannot_write(name):
    assert check_text(policy_text(name)).diagnostics == ()


def test_git_is_a_risk_for_an_agent_that_can_write():
    checked = check_text(policy_text("git-read").replace("observer", "operator"))
    assert {found.code for found in checked.diagnostics} == {"command-runner"}


@pytest.mark.parametrize("name", SETS)
def test_each_set_admits_its_uses_and_not_their_neighbours(name):
    rules = rules_of(name)
    wanted, unwanted = SETS[name]

    def admitted(line):
        return any(matches(rule, command_of(f"/usr/bin/{line}".split())) for rule in rules)

    assert list(filter(admitted, wanted + unwanted)) == wanted


@pytest.mark.parametrize("name", SETS)
def test_every_option_is_one_that_the_set_spells_out(name):
    """So reading the file against the manuals covers every option."""
    an_unknown_option = Rule("/**", "(?:^|\0)--?zz[^\0]*\0")
    assert [rule for rule in rules_of(name) if overlap(rule, an_unknown_option)] == []
