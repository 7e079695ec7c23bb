"""`clawc report`, on each kind of source and in each format."""

import re
from html import unescape
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from clawc.releases.policy_limits import limits_on
from clawc.workflows.formats.terminal import inert
from clawc.workflows.report.as_text import WIDTH
from tests.program import clawc
from tests.workflows.drift.states import LINES, POLICY, Deployed, put
from tests.workflows.report import fleets

FORMATS = ("text", "markdown", "html")
EXAMPLES = sorted((Path(__file__).parents[3] / "examples").rglob("*.clawpolicy"))


def report(source, output_format="text", *options):
    status, output, errors = clawc("report", source, "--format", output_format, *options)
    assert (status, errors) == (0, "")
    return output


def saved(folder, text):
    (folder / "p.clawpolicy").write_text(text, encoding="utf-8")
    return folder / "p.clawpolicy"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_needs_no_attention_and_fits_the_width(example):
    text = report(example)
    assert "Needs attention" not in text
    assert max(map(len, text.splitlines())) <= WIDTH


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_agent_is_named_in_full(tmp_path, output_format):
    policy = fleets.mostly_distinct(60)
    details = report(saved(tmp_path, policy), output_format).rpartition("Each agent in full")[2]
    agents = re.findall(r"^agent (\S+)", policy, re.MULTILINE)
    assert len(agents) == 60
    assert [agent for agent in agents if agent not in details] == []


def test_the_strip_in_characters(tmp_path):
    assert "██████▒···············██" in report(saved(tmp_path, fleets.THREE))


@pytest.mark.parametrize("line", LINES)
def test_the_limits_are_those_of_the_target(tmp_path, line):
    markdown = report(saved(tmp_path, fleets.THREE), "markdown", "--target", line)
    listed = markdown.partition("## What no policy can close")[2].partition("\n## ")[0]
    assert re.findall(r"^- (.*)", listed, re.MULTILINE) == limits_on(line)


def test_plain_text_marks_code_in_a_limit(tmp_path):
    assert "`inline-eval ask` misses" in report(saved(tmp_path, fleets.THREE))


def test_a_build_folder_reads_like_its_policy(tmp_path):
    policy = saved(tmp_path, fleets.THREE)
    assert clawc("build", policy, "-o", tmp_path / "out").status == 0
    meant, built = (
        report(source).partition("What each agent may do")[2].partition("Who can reach")[0]
        for source in (policy, tmp_path / "out")
    )
    assert "builder" in meant
    assert meant == built


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_state_shows_what_is_open_and_unknown_but_no_secret(tmp_path, output_format):
    state = Deployed(tmp_path, "2026.9", POLICY)
    put(state.config, "commands.bash", True)
    put(state.config, "tools.exec.novelty", "SECRET")
    put(state.config, "channels.telegram.botToken", "SECRET")
    state.agent("ops")["heartbeat"]["prompt"] = "Use the key SECRET."
    state.save()
    state.pair_sender("slack", "U777")
    state.grant("g1", "curl -H SECRET")
    sheet = report(state.state_dir, output_format)
    for shown in ("Left open", "commands.bash", "novelty", "Not understood", "U777", "nightly"):
        assert shown in sheet
    assert "SECRET" not in sheet


@pytest.fixture(params=["policy", "folder"])
def marked_up(request, tmp_path):
    if request.param == "policy":
        return saved(tmp_path, fleets.marked_up())
    return fleets.marked_up_folder(tmp_path / "out")


def test_users_text_stays_code_in_markdown(marked_up):
    html = cmarkgfm.github_flavored_markdown_to_html(
        report(marked_up, "markdown"), options=Options.CMARK_OPT_UNSAFE
    )
    spans = re.compile(r"<code>(.*?)</code>", re.DOTALL)
    assert any(inert(fleets.MARKUP).lower() in unescape(one).lower() for one in spans.findall(html))
    assert not re.search(r"<script|<img|<a |window\.ran|@team", spans.sub("", html))


@pytest.mark.parametrize("output_format", FORMATS)
def test_users_text_cannot_act_in_a_terminal_or_a_log(marked_up, output_format):
    lines = report(marked_up, output_format).split("\n")
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in lines)


def test_a_name_that_would_start_a_line_of_a_log_with_a_command(tmp_path):
    rule = f"/usr/bin/echo {'a' * 62} ::error::x"
    text = report(saved(tmp_path, f"level l {{ exec ask; allow {rule} }}\nagent a: l"))
    assert not re.search(r"^\s*::", text, re.MULTILINE)
    assert "\\::error::x" in text


def test_bad_input(tmp_path):
    missing = clawc("report", tmp_path / "absent.clawpolicy")
    broken = clawc("report", saved(tmp_path, "agent a: nowhere"), "--format", "html")
    assert (missing.status, missing.stdout, broken.status, broken.stdout) == (1, "", 1, "")
    assert "p.clawpolicy:1:10" in broken.stderr
    assert clawc("report", tmp_path, "--format", "pdf").status == 2
