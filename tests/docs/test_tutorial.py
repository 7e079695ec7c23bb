"""Follows the tutorial on a scratch installation. In its output, `...` stands for any text."""

import re
from pathlib import Path

from tests.docs.pages import ROOT, blocks

POLICY = Path("ops.clawpolicy")


def edit(diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] == sign)
        for sign in "-+"
    )
    assert POLICY.read_text().count(old) == 1
    POLICY.write_text(POLICY.read_text().replace(old, new))


def follow(session, scene):
    for line, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        status, result, remarks = scene.run(line)
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, result + remarks, re.DOTALL), result + remarks
        assert status == {"error": 1, "loose": 3}.get(shown[:5], 0), remarks


def test_each_step_does_what_the_page_says(scene):
    for language, text in blocks(ROOT / "docs/tutorial.md"):
        match language:
            case "clawpolicy":
                POLICY.write_text(text)
            case "diff":
                edit(text)
            case _:
                follow(text, scene)
    assert scene.site.reading().effective.agents["main"].heartbeat.every_ms == 3_600_000
