"""The indexes and short cuts of `check` agree with trying every short command."""

import itertools
import random

from clawc.model.agent.execution import Verdict
from clawc.model.patterns.matching import matches
from clawc.proof.compare.postures import is_within
from clawc.proof.verify.assertions import check_assertions
from clawc.proof.verify.bounds import check_bounds
from tests.model.patterns.rules import command_of, exception_matches
from tests.policies import resolved

ITEMS = ["a", "b", "-x", "(a | b)", "[-x]", "<word>"]
COMMANDS = [
    command_of((program, *arguments))
    for program in ("/opt/p", "/opt/q")
    for count in range(4)
    for arguments in itertools.product(["a", "b", "c", "-x"], repeat=count)
]


def pattern(chance):
    items = chance.choices(ITEMS, k=chance.randint(0, 2))
    program = chance.choice(["/opt/p", "/opt/p", "/opt/q"])
    return " ".join([program, *items, *["..."] * chance.randint(0, 1)])


def body(chance):
    keywords = chance.choices(["allow", "allow", "ask", "deny"], k=chance.randint(1, 3))
    mode = chance.choice(["allowlist", "ask", "ask", "always-ask"])
    return "; ".join([f"exec {mode}", *(f"{each} {pattern(chance)}" for each in keywords)])


def verdict(execution, command):
    listed = any(matches(rule, command) for rule in execution.rules)
    verdicts = [execution.verdicts(listed).answered]
    for limit, rules in ((Verdict.ASK, execution.ask_rules), (Verdict.DENY, execution.deny_rules)):
        verdicts += [limit for rule in rules if exception_matches(rule, command)]
    return min(verdicts)


def test_no_assertion_passes_that_a_command_breaks():
    chance, outcomes = random.Random(1), set()
    for _ in range(25):
        agents = "".join(f"agent a{n} extends l {{ {body(chance)} }}\n" for n in range(2))
        claims = "".join(
            f"assert * {never}{verb} {pattern(chance)}\n"
            for never in ("", "never ")
            for verb in ("runs", "asks", "refuses")
        )
        policy = resolved(f"level l {{}}\n{agents}{claims}")
        errors = [one for one in check_assertions(policy) if one.severity == "error"]
        for claim, agent in itertools.product(policy.assertions, policy.agents.values()):
            broken = any(
                (verdict(agent.posture.execution, command) is claim.verdict) == claim.never
                for command in COMMANDS
                if matches(claim.commands, command)
            )
            about = [
                one for one in errors if one.place == claim.span and f"`{agent.id}`" in one.message
            ]
            assert about or not broken, (agents, claim.span, agent.id)
            for one in about:
                if one.code == "assertion-failed":
                    got = verdict(agent.posture.execution, command_of(one.witness))
                    assert (got is claim.verdict) == claim.never, (agents, one.message)
            outcomes.add(bool(about))
    assert outcomes == {True, False}


def test_a_ceiling_refuses_exactly_what_the_full_comparison_does():
    chance, outcomes = random.Random(2), set()
    for _ in range(50):
        top = f"level top {{ {body(chance)}; allow /opt/p ... }}\nceiling top\n"
        policy = resolved(f"level l {{}}\n{top}agent a extends l {{ {body(chance)} }}")
        within = is_within(policy.agents["a"].posture, policy.levels["top"].posture)
        assert (check_bounds(policy) == []) == within, policy.sources
        outcomes.add(within)
    assert outcomes == {True, False}
