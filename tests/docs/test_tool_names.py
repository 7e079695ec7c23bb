"""The list of tool names agrees with each release line's tables."""

import re

import pytest

from clawc.releases.catalog import RELEASES
from tests.docs.pages import ROOT, prose

GROUPS, _, SETTINGS = (
    dict(re.findall(r"^\| `?(.*?)`? \| (.*) \|$", table, re.MULTILINE)[2:])
    for table in re.findall(r"(?:^\|.*\n)+", prose(ROOT / "docs/reference/tools.md"), re.MULTILINE)
)
MARKS_ON = {"2026.7": {""}, "2026.8": {"", "⁸"}, "2026.9": {"", "⁸", "⁹"}}


def tools_in(cell, line):
    marked = re.findall(r"`(\w+)`\**([⁸⁹]?)", cell)
    return {tool for tool, mark in marked if mark in MARKS_ON[line]}


@pytest.mark.parametrize("line", RELEASES)
def test_the_page_has_the_tools_of_the_line(line):
    release, cells = RELEASES[line], " ".join(GROUPS.values())
    brought = {tool: name for name, cell in SETTINGS.items() for tool in tools_in(cell, line)}
    assert brought == release.setting_tools
    assert tools_in(cells, line) == release.tools.keys() - brought.keys()
    bold = set(re.findall(r"\*\*`(\w+)`", cells))
    if line == "2026.7":
        bold.add("canvas")  # the page says so below the table
    assert bold & release.tools.keys() == release.control_plane_tools


@pytest.mark.parametrize("line", RELEASES)
def test_each_tool_stands_in_its_group(line):
    release = RELEASES[line]
    ungrouped = set() if line == "2026.9" else {"pdf", "openclaw"}
    listed = {name: tools_in(GROUPS[name], line) - ungrouped for name in GROUPS.keys() - {"none"}}
    listed["group:openclaw"] = set().union(*listed.values()) - listed["group:fs"] - {"canvas"}
    assert listed == {
        name: tools - release.setting_tools.keys() for name, tools in release.groups.items()
    }
