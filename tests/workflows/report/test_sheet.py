"""What the sheet says."""

import pytest

from clawc.releases.catalog import RELEASES
from clawc.workflows.report.abilities import abilities_of
from clawc.workflows.report.composing import compose
from clawc.workflows.report.ladder import Ladder, Standing
from clawc.workflows.report.reach_picture import MOST_BOXES
from clawc.workflows.report.sheet import Cards, Foreign, Picture, Strip, Table
from clawc.workflows.report.vocabulary import CAPABILITIES, RUNGS
from tests.policies import resolved
from tests.workflows.report import fleets

RELEASE = RELEASES["2026.9"]


def sheet_of(text):
    policy = resolved(text)
    return compose("policy", policy.deployment, policy)


def blocks(sheet, kind):
    return [block for part in sheet.sections for block in part.blocks if isinstance(block, kind)]


def plain(phrase):
    return "".join(run.text if isinstance(run, Foreign) else run for run in phrase)


def rows(sheet, style):
    return [
        [cell if isinstance(cell, Strip) else plain(cell.phrase) for cell in row]
        for table in blocks(sheet, Table)
        if table.style == style
        for row in table.rows
    ]


def links(sheet):
    (picture,) = blocks(sheet, Picture)
    return {
        tuple(picture.columns[column][row].title for column, row in (link.start, link.end))
        for link in picture.links
    }


def posture(body):
    return resolved(f"import std.levels\nagent a extends {body}").deployment.agents["a"]


@pytest.mark.parametrize("rung", RUNGS)
def test_a_standard_level_stands_on_its_own_rung(rung):
    assert Ladder(RELEASE).standing(posture(f"{rung} {{}}")) == Standing(rung, ())


@pytest.mark.parametrize(
    ("body", "rung", "beyond"),
    [
        ("observer { skills weather; tools web_fetch }", "observer", {"skills", "tools"}),
        ("observer { tools write }", "supervised", set()),
        ("locked { exec allowlist; allow /usr/bin/df }", "operator", {"allow"}),
        ("locked { heartbeat every 5m }", "autonomous", {"heartbeat"}),
        ("observer { files anywhere }", "unrestricted", set()),
        ("operator { allow /usr/bin/bash ... }", "unrestricted", set()),
        ("supervised { files anywhere }", "unrestricted", set()),
        ("supervised { fallback full }", "unrestricted", set()),
        ("locked { tools gateway }", "unrestricted", set()),
        ("unrestricted { delegate self }", "unrestricted", {"delegate"}),
    ],
)
def test_what_exceeds_a_rung_is_named_and_a_risky_grant_lifts_it(body, rung, beyond):
    standing = Ladder(RELEASE).standing(posture(body))
    assert (standing.rung, set(standing.beyond)) == (rung, beyond)


def test_every_rung_and_risk_has_plain_words():
    assert list(RUNGS) == [rung.name for rung in Ladder(RELEASE).rungs]


def test_a_capability_without_words_is_still_shown(monkeypatch):
    monkeypatch.delitem(CAPABILITIES, "browser")
    facts = abilities_of(posture("locked { browser isolated }"), RELEASE).facts
    assert [plain(fact.items[0]) for fact in facts if fact.label == "Browser"] == ["isolated"]


def test_a_skill_that_is_named_like_a_keyword_is_one_skill():
    sheet = sheet_of("level l {}\nagent a extends l { skills full }")
    assert rows(sheet, "matrix") == [["a", "1 listed", "1 listed"]]


def test_three_agents():
    sheet = sheet_of(fleets.THREE)
    assert [figure.number for figure in sheet.figures] == [3, 2, 1, 1]
    assert not any(section.alert for section in sheet.sections)
    assert rows(sheet, "matrix") == [
        ["builder", "any", "7 listed", "changes its own", "no", "no", "no"],
        ["ops", "listed, or ask", "4 listed", "reads its own", "1 listed", "yes", "1 listed"],
        ["docs", "no", "5 listed", "reads its own", "1 listed", "no", "no"],
    ]
    assert links(sheet) == {
        ("telegram", "ops"),
        ("slack", "docs"),
        ("ops", "builder"),
        ("ops", "gateway"),
        ("builder", "build-mac"),
    }
    assert [row[1:] for row in rows(sheet, "risks")] == [
        ["builder", "The build Mac is wiped every night."],
        ["ops", "Builds start from the on-call chat."],
    ]


@pytest.mark.parametrize(
    ("hours", "stretches"),
    [
        ("", ((0, 1440),)),
        ('hours 08:00-22:15 "UTC"', ((480, 1335),)),
        ('hours 22:00-06:30 "UTC"', ((1320, 1440), (0, 390))),
    ],
)
def test_hours_on_the_strip(hours, stretches):
    sheet = sheet_of(f"level l {{ heartbeat every 1h {{ {hours} }} }}\nagent a: l")
    assert rows(sheet, "hours")[0][1] == Strip(stretches)


def test_a_circle_a_self_delegate_and_a_way_out_of_the_sandbox_are_drawn():
    sheet = sheet_of(
        """level l {}
        agent a extends l { default; delegate self }
        agent b extends l { sandbox all; exec full; elevated from telegram "1" }
        agents-talk a, b
        channel telegram { dm allowlist "1" }"""
    )
    assert links(sheet) == {
        ("telegram", "a"),
        ("a", "a"),
        ("one another", "a"),
        ("one another", "b"),
        ("b", "sandbox"),
        ("b", "gateway"),
    }


def test_a_failing_policy_says_so_first():
    sheet = sheet_of(
        """import std.levels
        forbid any-skill
        agent a: locked { default; exec full }
        agent b extends observer { skills any; accept any-skill "Wanted." }"""
    )
    assert sheet.sections[0].alert
    assert "may not exceed its level `locked`" in rows(sheet, "findings")[0][0]
    risks = rows(sheet, "risks")
    assert [row[1:] for row in risks] == [["a"], ["b"]]
    assert "which the policy forbids" in risks[1][0]


def test_agents_that_are_alike_share_rows_and_entries():
    sheet = sheet_of(fleets.mostly_alike())
    assert sum(len(block.cards) for block in blocks(sheet, Cards)) == 5
    assert max(len(table.rows) for table in blocks(sheet, Table)) <= 6


def test_distinct_agents_keep_their_own_grants_in_a_picture_that_stays_small():
    sheet = sheet_of(fleets.mostly_distinct())
    (picture,) = blocks(sheet, Picture)
    assert max(map(len, picture.columns)) <= MOST_BOXES
    assert len(rows(sheet, "matrix")) < 25
    (row,) = (row for row in rows(sheet, "variants") if row[0] == "platform-002")
    assert {"/usr/bin/systemctl status unit-2", "runbook-2"} <= set(row)


def test_limits_are_shown_in_plain_words():
    limited = posture(
        "observer { exec full; deny rm ...; tools web_fetch; browser isolated; confirm browser\n"
        'web "a.org"; folder "/srv" ro; hide "**/.env" }'
    )
    facts = {
        fact.label: " ".join(map(plain, fact.items))
        for fact in abilities_of(limited, RELEASE).facts
    }
    assert "stop mistakes" in facts["Commands"]
    assert "and the other folders" in facts["Files"]
    assert facts["Refused commands"] == "rm ..."
    assert facts["Needs approval for"] == "acting on a web page"
    assert facts["Fetches only from"] == '"a.org"'
    assert facts["Other folders"] == '"/srv" ro'
    assert facts["Hidden from file tools"] == '"**/.env"'


def test_an_exception_follows_the_tools_that_it_is_taken_from():
    policy = resolved("level l { tools mail__*; drop tools mail__delete }\nagent a: l\n")
    facts = abilities_of(policy.agents["a"].posture, RELEASE).facts
    (tools,) = (fact for fact in facts if fact.label == "Tools")
    assert [plain(item) for item in tools.items][-2:] == ["mail__*", "except mail__delete"]
