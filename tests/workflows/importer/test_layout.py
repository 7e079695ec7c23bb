"""The policy is one that a person would want to edit."""

import pytest

from clawc.openclaw.emit.documents import emit
from clawc.proof.pipeline import check_text
from clawc.releases.catalog import RELEASES
from tests.policies import resolved
from tests.workflows.importer.importing import agents, import_documents, imported

RULES = "allow /usr/bin/df -h; allow /usr/bin/id; allow /usr/bin/uptime"


def rewritten(text):
    result = import_documents(emit(resolved(f"import std.levels\n{text}")))
    assert result.diff == "same"
    return result.lines[2:]


def test_standard_levels_are_used_where_they_fit():
    text = "agent a: observer\nagent b: supervised\nagent c extends operator { skills x }"
    assert rewritten(text) == text.split("\n")


def test_what_agents_share_is_written_once():
    text = f"""
        level l extends operator {{ {RULES} }}
        agent a: l
        agent b: l
        agent c extends l {{ skills x }}
    """
    assert rewritten(text) == [
        "level common extends operator {",
        *RULES.split("; "),
        "}",
        "agent a: common",
        "agent b: common",
        "agent c extends common { skills x }",
    ]


def test_rules_that_unlike_agents_share_become_a_set():
    lines = rewritten(
        f"agent a extends operator {{ {RULES} }}\n"
        f"agent b extends locked {{ exec allowlist; {RULES} }}"
    )
    assert lines[:4] == ["commands shared-1 {", *RULES.replace("allow ", "").split("; ")]
    assert sum("@shared-1" in line for line in lines) == 2


def test_nothing_configured_accepts_each_risk_once_and_asks_for_review():
    accepts = [line for line in imported(agents(a={}, b={})).lines if line.startswith("accept")]
    risks = [line.split()[1] for line in accepts]
    assert risks == ["full-exec", "host-files", "control-plane", "any-skill"]
    assert all("to review" in line for line in accepts)


@pytest.mark.parametrize("line", RELEASES)
def test_a_default_installation_is_short_and_each_closed_default_is_named_once(line):
    result = imported({"meta": {"lastTouchedVersion": RELEASES[line].tested_version}})
    assert len(result.adoption.text.splitlines()) <= 25
    assert "*" not in result.main.tools.external
    remarks = result.adoption.remarks
    assert {remark.code for remark in remarks} == {"closed"}
    assert len({remark.message for remark in remarks}) == len(remarks)


def test_risks_of_the_kept_config_are_accepted():
    config = {"hooks": {"enabled": True}, "agents": {"defaults": {"model": "claude-cli/x"}}}
    assert {"webhook", "other-runtime"} <= imported(config).adoption.policy.agents[
        "main"
    ].accepts.keys()


def test_a_name_cannot_break_out_of_a_comment_or_a_list():
    odd = "x\nagent evil: unrestricted"
    result = imported(agents(main={"skills": [odd, "any", "two words"]}) | {"channels": {odd: {}}})
    assert list(result.deployment.agents) == ["main"]
    assert result.main.skills.listed == {"any", "two words"}


def test_agents_on_another_runtime_that_reach_each_other_still_pass_check():
    text = "agent a extends observer { default; delegate b }\nagent b: observer\nagent c: observer"
    documents = emit(resolved(f"import std.levels\n{text}"))
    documents.config.data["agents"]["entries"]["b"]["model"] = "claude-cli/x"
    written = import_documents(documents).adoption.text
    assert "accept other-runtime" in written
    assert "accept delegation" in written
    assert check_text(written).policy
