import pytest

from clawc.model.change import Direction, overall
from clawc.proof.pipeline import check_text
from clawc.workflows.diff.policies import compare_policies
from tests.policies import resolved
from tests.proof.compare.pairs import BOTH_WAYS, PAIRS


def diff(old, new):
    return compare_policies(resolved(old), resolved(new))


@pytest.mark.parametrize("pair", BOTH_WAYS, ids=lambda pair: pair.name)
def test_pair(pair):
    changes = diff(pair.old, pair.new)
    assert overall(changes) == pair.verdict
    if pair.capability is None:
        assert changes == []
    else:
        assert pair.capability in {change.capability for change in changes}
    for change in changes:
        assert change.old_place or change.new_place
        assert change.before != change.after
        if change.capability in ("exec", "allow", "fallback") and change.direction.may_widen:
            assert change.witness


def test_every_policy_in_the_table_passes_check():
    for text in {text for pair in PAIRS for text in (pair.old, pair.new)}:
        checked = check_text(text)
        assert checked.policy, (text, checked.diagnostics)


def test_a_new_accept_shows_its_reason_once_for_all_its_agents():
    agents = "\nagent a: x\nagent b: x"
    changes = diff("level x {}" + agents, 'level x { skills any; accept any-skill "lab" }' + agents)
    [accept] = [change for change in changes if change.capability == "accept"]
    assert (accept.direction, accept.agents) == (Direction.LOOSER, ("a", "b"))
    assert accept.after.startswith('accept any-skill "lab"')


def test_an_accept_of_a_kept_configs_risk_is_one_widening():
    [change] = diff("level x {}\nagent a: x", 'level x { accept webhook "CI" }\nagent a: x')
    assert (change.capability, change.direction) == ("accept", Direction.LOOSER)


def test_narrowing_an_accepted_rule_is_only_tighter():
    policy = 'level x {{ exec ask; allow /usr/bin/ssh {}; accept command-runner "r" }}\nagent a: x'
    assert overall(diff(policy.format("..."), policy.format("host ..."))) == "tighter"


def test_tightening_a_caller_widens_what_its_accept_covers():
    policy = """
        level x {{ tools read }}
        agent a extends x {{ delegate b; accept delegation "r"; {} }}
        agent b: x
    """
    changes = diff(policy.format(""), policy.format("drop tools read"))
    assert [(change.capability, change.direction) for change in changes] == [
        ("accept", "looser"),
        ("tools", "tighter"),
    ]


def test_a_weakened_ceiling_names_what_it_now_admits():
    policy = "level top {{\n  tools {}\n}}\nceiling top"
    _level, change = diff(policy.format("read"), policy.format("read, write"))
    assert (change.after, change.new_place.line) == ("ceiling top: tools write", 2)


def test_a_ceiling_that_cannot_be_compared_is_unknown():
    policy = "level top {{ exec allowlist; allow /usr/bin/df {} }}\nceiling top"
    old, new = policy.format('matching "^a"'), policy.format('matching "^(?=a)"')
    assert overall(diff(old, new)) == "unknown"


def test_refuses_does_not_stand_for_never_runs_which_also_rules_out_ways_round():
    policy = "level x {{}}\nagent a: x\nassert a {} /usr/bin/rm ..."
    assert overall(diff(policy.format("never runs"), policy.format("refuses"))) == "mixed"


@pytest.mark.parametrize(
    ("old", "new", "undone"),
    [
        ("level x { exec ask }", "level x { exec ask; allow /usr/bin/id }", "tighter"),
        ("level x {}", "level x { allow /usr/bin/id }", "tighter"),
        ("level x {}", "level x { tools web_fetch }", "tighter"),
        ("level x {}", 'level x { accept any-skill "r" }', "tighter"),
        ("commands s { df }", "commands s { df; id }", "unknown"),
        (
            "commands s { df }\nlevel x { allow @s }",
            "commands s { df; id }\nlevel x { allow @s }",
            "unknown",
        ),
        ("level x { ask git push ... }", "level x {}", "tighter"),
        ("level x { deny id ... }", "level x { deny id ...; allow id }", "tighter"),
        ("level x { sandbox all }", "level x { sandbox all; on gateway }", "tighter"),
        ('people p { telegram "1" }', 'people p { telegram "1"; slack "U1" }', "unknown"),
    ],
)
def test_a_file_with_no_agents_is_compared_by_its_levels_and_sets(old, new, undone):
    changes = diff(old, new)
    assert overall(changes) == "looser"
    assert all(
        change.after.startswith(("level x: ", "commands s: ", "people p: ")) for change in changes
    )
    assert overall(diff(new, old)) == undone
    assert diff(new, new) == []


def test_a_level_that_is_new_or_only_reworded_is_no_change():
    old = "level x { exec ask; allow df (-h | -i) }"
    assert diff(old, "level x { exec ask; allow df -h; allow df -i }\nlevel y { exec full }") == []


def test_confirms_and_uses_are_different_claims():
    policy = "level x {{}}\nagent a: x\nassert a {} write"
    assert overall(diff(policy.format("confirms"), policy.format("uses"))) == "mixed"


def test_ceilings_that_hold_an_old_one_only_part_by_part_are_unknown():
    levels = """
        level c1 { tools read, write; folder "/srv/a" ro }
        level c2 extends c1 { folder "/srv" rw }
        level c3 extends c1 { files anywhere }
    """
    assert overall(diff(levels + "ceiling c1", levels + "ceiling c2\nceiling c3")) == "unknown"
    assert diff(levels + "ceiling c1", levels + "ceiling c1\nceiling c3") == []


@pytest.mark.parametrize(
    "line",
    [
        'plugins.deny = ["clawc-guard"]',
        "plugins.enabled = false",
        'commands.allowFrom = {"*": ["*"]}',
        'commands.allowFrom = {telegram: ["999"]}',
    ],
)
def test_a_set_that_check_refuses_is_a_widening(line):
    old = 'level l { tools write }\nagent a: l\nchannel telegram { dm allowlist "111" }\n'
    block = f"gateway {{ set {line} }}"
    assert "set-widens" in {one.code for one in check_text(old + block).diagnostics}
    assert overall(diff(old, old + block)).may_widen
    assert diff(old + block, "\n" + old + block) == []
    assert overall(diff("", block)).may_widen


def test_automations_of_one_name_add_up():
    policy = 'level l {{}}\nagent a: l\ngateway {{ automation "j" agent a every 1h; {} }}'
    old, new = policy.format(""), policy.format('automation "j" agent a every 2h')
    assert (overall(diff(old, new)), overall(diff(new, old))) == ("looser", "tighter")


def test_the_chats_of_a_removed_also_go_to_the_wider_agent():
    policy = """
        level l {{}}
        agent a extends l {{ default; tools read }}
        agent b: l
        channel telegram {{ dm allowlist "111"; {} }}
    """
    [change] = diff(policy.format("also b"), policy.format(""))
    assert (change.direction, change.agents) == ("looser", ("a",))


def test_an_agent_on_another_runtime_is_never_the_tamer_one():
    policy = """
        level l {{}}
        agent a extends l {{ default; tools read }}
        agent b extends l {{ accept other-runtime "r" }}
        channel telegram {{ dm allowlist "111"; {} }}
    """
    assert overall(diff(policy.format(""), policy.format('agent b from "111"'))).may_widen


@pytest.mark.parametrize(("mode", "verdict"), [("non-main", "looser"), ("all", "same")])
def test_a_heartbeat_in_the_main_session_may_leave_the_sandbox(mode, verdict):
    policy = "level l {{ sandbox {}; heartbeat every 1h {{ session {} }} }}\nagent a: l"
    assert overall(diff(policy.format(mode, "isolated"), policy.format(mode, "main"))) == verdict
