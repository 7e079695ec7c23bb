"""A line of the `gateway` block that widens an agent counts for ceilings and for `delegation`."""

import pytest

from clawc import check
from clawc.proof.pipeline import check_text
from clawc.workflows.diff.policies import compare_policies
from tests.policies import resolved

SANDBOXED = "exec full; sandbox all"
BINDS = 'set agents.defaults.sandbox.docker.binds = ["/srv:/x:rw"]'


def codes(text):
    return sorted({one.code for one in check_text(text).diagnostics if one.severity == "error"})


@pytest.mark.parametrize(
    ("ceiling", "line", "exceeds"),
    [
        ("tools read", 'set acp.enabled = true; accept policy-bypass "r"', True),
        ("tools read", 'set agents.entries.a.workspace = "/srv/payroll"', True),
        ('tools read; folder "/srv" ro', 'set agents.entries.a.workspace = "/srv/a"', False),
        ("tools read", 'set memory.search.extraPaths = ["/srv"]', True),
        ("tools read", "set tools.message.crossContext.allowAcrossProviders = true", True),
        ("tools read", 'automation "j" agent a', True),
        ("tools read; heartbeat every 1h", 'automation "j" agent a', False),
        ("tools read", 'automation "j" command df; accept unattended-work "r"', True),
        ("exec ask; allow df", 'automation "j" command df; accept unattended-work "r"', False),
        (
            "exec ask; allow df ...; ask df -i",
            'automation "j" command df -i; accept unattended-work "r"',
            True,
        ),
        (SANDBOXED, BINDS, True),
        ("tools read", BINDS, False),
        (SANDBOXED, 'set agents.defaults.sandbox.docker.image = "ours"', False),
        ("tools read", 'set tools.subagents.tools.deny = ["write"]', False),
        ("tools read", 'set mcp.servers.m.command = "/opt/m"', False),
        ("tools read", 'set gateway.bind = "lan"; accept exposed-gateway "r"', False),
    ],
)
def test_a_ceiling_limits_the_gateway_block(ceiling, line, exceeds):
    text = f"level l {{ {ceiling} }}\nagent a: l\ngateway {{ {line} }}\n"
    assert (codes(text), codes(f"{text}ceiling l")) == ([], ["above-ceiling"] * exceeds)


@pytest.mark.parametrize(
    ("line", "raised"),
    [
        ('set agents.entries.a.tools.byProvider.ollama.deny = ["read"]', True),
        ('set agents.entries.b.memory.search.extraPaths = ["/srv"]', True),
        ('set agents.entries.b.tools.byProvider.ollama.deny = ["read"]', False),
        ('set agents.entries.a.memory.search.extraPaths = ["/srv"]', False),
        ('set memory.search.extraPaths = ["/srv"]', False),
    ],
)
def test_a_set_for_one_agent_counts_for_delegation(line, raised):
    agents = "agent a extends l { default; delegate b }\nagent b: l"
    text = f"level l {{ tools read }}\n{agents}\ngateway {{ {line} }}"
    assert codes(text) == ["delegation"] * raised


def test_another_runtime_exceeds_a_ceiling_and_reaches_the_hosts_files():
    text = 'level l {}\nagent a: l { accept other-runtime "r" }\n'
    found = [codes(text + limit) for limit in ("", "ceiling l", "forbid host-files")]
    assert found == [[], ["above-ceiling"], ["host-files"]]


def test_a_workspace_that_the_policy_sets_is_a_written_folder_and_a_change():
    plain = "level l { tools write; exec ask; allow /srv/a/job }\nagent a: l\n"
    moved = plain + 'gateway { set agents.entries.a.workspace = "/srv/a" }'
    assert (codes(plain), codes(moved)) == ([], ["writable-program"])
    [change] = compare_policies(resolved(plain), resolved(moved))
    assert (change.item, change.direction.may_widen) == ("agents.entries.a.workspace", True)


def test_a_ceiling_file_permits_the_lines_that_it_has_itself(tmp_path):
    policy, limits = tmp_path / "p.clawpolicy", tmp_path / "limits.clawpolicy"
    line = 'gateway { set memory.search.extraPaths = ["/srv"] }'
    policy.write_text(f"level l {{}}\nagent a: l\n{line}")
    found = []
    for permitted in (line, line.replace("/srv", "/data")):
        limits.write_text(f"level most {{}}\nceiling most\n{permitted}")
        found.append([one.code for one in check(policy, ceilings=[limits])])
    assert found == [[], ["above-ceiling"]]
