"""`plugin "NAME"` may name a plugin or one of its tools."""

import pytest

from clawc.diagnostics.diagnostic import has_errors
from clawc.model.change import overall
from clawc.proof.compare.postures import compare
from clawc.proof.pipeline import check_text
from clawc.releases.bundled_plugins import CONTROL_PLANE_PLUGINS, TOOLS_OF
from tests.policies import resolved

CONTROL_PLANE = sorted(
    {name.replace("*", "x") for one in CONTROL_PLANE_PLUGINS for name in (one, *TOOLS_OF[one])}
)


def errors(text):
    return {one.code for one in check_text(text).diagnostics if has_errors([one])}


def posture(lines):
    return resolved(f"level l {{ {lines} }}").levels["l"].posture


@pytest.mark.parametrize("ceiling", ["personal", "team"])
def test_the_standard_ceilings_rule_out_every_control_plane_plugin(ceiling):
    policy = f'import std.ceilings\nceiling {ceiling}\nlevel l {{ tools plugin "%s" }}\nagent a: l'
    for name in CONTROL_PLANE:
        assert errors(policy % name) == {"above-ceiling", "control-plane"}, name
    for name in ("diffs", "memory-wiki", "acme"):
        assert errors(policy % name) == set(), name


@pytest.mark.parametrize(
    ("dropped", "granted", "verdict"),
    [
        ("memory-wiki", "wiki_apply", "mixed"),
        ("wiki_apply", "memory-wiki", "mixed"),
        ("acme", "acme_send", "unknown"),
        ("workboard_move", "workboard", "mixed"),
        ("wiki_apply", "wiki_get", "tighter"),
        ("memory-wiki", "acme", "tighter"),
        ("acme", "lobster", "tighter"),
    ],
)
def test_another_name_may_bring_a_dropped_tool(dropped, granted, verdict):
    limit = posture(f'tools group:plugins; drop tools plugin "{dropped}"')
    assert overall(compare(limit, posture(f'tools plugin "{granted}"'))) == verdict


def test_a_tool_can_be_dropped_from_its_plugin():
    whole = 'tools plugin "memory-wiki"'
    less = posture(f'{whole}; drop tools plugin "wiki_apply"')
    assert overall(compare(less, posture(whole))) == "looser"
    limit = posture('tools group:plugins; drop tools plugin "wiki_apply"')
    assert overall(compare(limit, less)) == "tighter"


@pytest.mark.parametrize(("name", "found"), [("memory-wiki", True), ("wiki_apply", False)])
def test_confirm_takes_a_tool_and_not_its_plugin(name, found):
    text = f'level l {{ tools plugin "memory-wiki"; confirm "{name}" }}\nagent a: l'
    assert errors(text) == ({"bad-value"} if found else set())


@pytest.mark.parametrize(
    ("plugin", "tool", "found"),
    [("acme", "acme", {"assertion-undecided"}), ("acme", "send", set()), ("diffs", "diffs", set())],
)
def test_confirms_is_undecided_for_a_name_that_may_be_a_plugins(plugin, tool, found):
    level = f'level l {{ tools plugin "{plugin}"; confirm "{tool}" }}'
    assert errors(f'{level}\nagent a: l\nassert a confirms "{tool}"') == found


@pytest.mark.parametrize(
    ("body", "claim", "found"),
    [
        ('tools plugin "tavily_search"; confirm tavily', "", {"bad-value"}),
        ('tools plugin "tavily_search"', '* confirms "tavily"', {"bad-value"}),
        ('tools mail__send, plugin "foo"; confirm mail', "", {"bad-value"}),
        ("tools mail__send", "* confirms mail", {"unknown-tool"}),
        ("tools write", "* confirms write_file", {"unknown-tool"}),
        ("tools mail__send", "* never uses mcp__mail__send", {"mcp-prefix"}),
        ("tools write", '* confirms "tavily_search"', set()),
    ],
)
def test_a_plugin_or_a_server_is_no_tool_to_confirm(body, claim, found):
    text = f"level l {{ {body} }}\nagent a: l\n{claim and 'assert'} {claim}"
    assert {one.code for one in check_text(text).diagnostics} == found


def test_a_broken_never_uses_names_the_tool_that_is_granted():
    text = "level l { tools mail__send }\nagent a: l\nassert a never uses group:plugins"
    [found] = check_text(text).diagnostics
    assert found.message.endswith("it has `mail__send`")
