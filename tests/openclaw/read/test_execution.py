import pytest

from clawc.model.agent.execution import Host, HostKind
from tests.openclaw.read.documents import approvals, deployment, main, openings, reading

ALLOWLIST = {"tools.exec.mode": "allowlist"}
ON_NODE = {"tools.exec.host": "node", "tools.exec.node": "mac"}
OWN = "agents.entries.main.tools.exec"


def programs(posture):
    return [(rule.program, rule.arguments) for rule in posture.execution.rules]


@pytest.mark.parametrize(
    ("config", "host", "mode"),
    [
        ({}, {}, "full"),
        ({}, {"ask": "on-miss"}, "full"),
        ({}, {"ask": "always"}, "always-ask"),
        ({}, {"security": "allowlist"}, "allowlist"),
        (ALLOWLIST, {"ask": "on-miss"}, "ask"),
        ({"tools.exec.mode": "auto"}, {"security": "full"}, "auto"),
        ({"tools.exec.mode": "auto"}, {"ask": "always"}, "always-ask"),
        ({"tools.exec.mode": "auto", f"{OWN}.ask": "on-miss"}, {}, "ask"),
        ({"tools.exec.mode": "deny", f"{OWN}.mode": "full"}, {}, "full"),
        ({"tools.exec.mode": "deny", f"{OWN}.ask": "always"}, {}, "deny"),
        ({"tools.exec.ask": "always", f"{OWN}.mode": "ask"}, {}, "ask"),
        ({"tools.deny": ["bash"]}, {}, "deny"),
        ({}, {"security": "Deny"}, "full"),
        ({"agents.defaults.sandbox.mode": "all", **ALLOWLIST}, {"security": "deny"}, "full"),
        ({"agents.defaults.sandbox.mode": "all", "tools.exec.mode": "deny"}, {}, "deny"),
        ({"tools.exec.host": "sandbox"}, {}, "deny"),
    ],
)
def test_the_two_layers_fold_field_by_field(config, host, mode):
    assert main(config, approvals(host)).execution.mode == mode


def test_an_agent_beats_the_wildcard_which_beats_the_defaults():
    document = approvals(
        {"security": "deny", "askFallback": "allowlist"},
        main={"ask": "off", "allowlist": ["/bin/own"]},
        **{"*": {"security": "allowlist", "ask": "always", "allowlist": [{"pattern": "/bin/all"}]}},
    )
    found = deployment({}, document)
    execution = found.agents["main"].execution
    assert (execution.mode, execution.fallback) == ("allowlist", "allowlist")
    assert programs(found.agents["main"]) == [("/bin/all", None), ("/bin/own", None)]
    assert found.unlisted.execution.mode == "always-ask"
    assert found.agents["main"].places["exec", ""].path == "agents.*.security"


def test_default_merges_into_main_and_ids_match_exactly():
    config = {"agents.entries": {"main": {}, "default": {}, "Ops": {}}}
    document = approvals(default={"security": "deny"}, Ops={"security": "deny"})
    found = reading(config, document)
    modes = {agent: one.execution.mode for agent, one in found.effective.agents.items()}
    assert modes == {"main": "deny", "default": "full", "ops": "full"}
    assert [note.place.path for note in found.notes] == ["agents.Ops"]


def test_a_document_without_its_version_limits_nothing():
    assert main({}, {"defaults": {"security": "deny"}}).execution.mode == "full"


def test_a_misspelt_or_empty_arg_pattern_admits_any_arguments():
    entries = [{"pattern": "a", "argpattern": "^x$"}, {"pattern": "b", "argPattern": ""}]
    found = reading(ALLOWLIST, approvals(main={"allowlist": entries}))
    assert programs(found.effective.agents["main"]) == [("a", None), ("b", None)]
    assert [note.hint for note in found.notes] == ["did you mean `argPattern`?"]


def test_always_allow_is_a_rule_only_where_it_still_matches():
    entries = [
        {"pattern": "=node-command:ab", "source": "allow-always"},
        {"pattern": "/usr/bin/rm", "source": "allow-always"},
    ]
    documents = ALLOWLIST, approvals(main={"allowlist": entries})
    assert programs(main(*documents)) == [("=node-command:ab", None)]
    assert openings(*documents) == {"old-grant /usr/bin/rm"}


def test_safe_bins_default_to_six_and_an_agent_replaces_the_list():
    assert main(ALLOWLIST).execution.safe_bins == {"cut", "uniq", "head", "tail", "tr", "wc"}
    config = {**ALLOWLIST, "tools.exec.safeBins": [], f"{OWN}.safeBins": ["WC"]}
    assert main(config).execution.safe_bins == {"wc"}


def test_skills_programs_count_only_where_the_allowlist_is_consulted():
    host = approvals({"autoAllowSkills": True})
    assert main(ALLOWLIST, host).execution.skill_programs
    assert not main({}, host).execution.skill_programs


def test_a_node_takes_its_own_rules_and_both_documents_limits():
    gateway = approvals({"security": "allowlist"}, main={"allowlist": ["/bin/gateway"]})
    node = approvals({"ask": "on-miss"}, main={"allowlist": ["/bin/node"]})
    posture = main(ON_NODE, gateway, {"mac": node})
    assert (posture.execution.mode, posture.execution.safe_bins) == ("ask", set())
    assert programs(posture) == [("/bin/node", None)]


@pytest.mark.parametrize("nodes", [{}, {"mac": None}])
def test_a_node_that_was_not_read_is_unknown(nodes):
    found = deployment(ON_NODE, {}, nodes)
    assert "tools.exec.node" in [unknown.place.path for unknown in found.unknowns]
    assert found.agents["main"].execution.mode == "full"


@pytest.mark.parametrize(
    ("sandbox", "kind"),
    [("off", HostKind.AUTO), ("non-main", HostKind.AUTO), ("all", HostKind.SANDBOX)],
)
def test_an_unpinned_host(sandbox, kind):
    assert main({"agents.defaults.sandbox.mode": sandbox}).execution.host == Host(
        kind, or_sandbox=sandbox == "non-main"
    )


def test_each_layer_is_also_read_alone():
    found = reading({"tools.exec.mode": "deny"}, approvals(stray={"security": "allowlist"}))
    assert found.layers["config"].agents["main"].mode == "deny"
    assert found.layers["gateway"].agents["stray"].mode == "allowlist"
    assert found.layers["gateway"].unlisted.mode == "full"
