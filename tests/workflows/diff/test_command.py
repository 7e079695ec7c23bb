"""`clawc diff` on files and build folders."""

import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from clawc.openclaw.guard_plugin import files_digest, plugin_files
from clawc.workflows.formats.results import Format
from tests.program import clawc
from tests.proof.compare.pairs import BOTH_WAYS, PAIRS
from tests.workflows.diff.running import READER, WRITER, diffed, refusal, verdict, written

ROOT = Path(__file__).parents[3]
RUNNER = "level l { exec allowlist; allow /usr/bin/df -h }\nagent a: l\n"
UNDECIDED = RUNNER.replace("-h", 'matching "^(?!-i).*$"')
OF_POLICIES_ALONE = {"ceiling", "forbid", "assert", "also"}


def built(policy, *options):
    folder = policy.with_suffix("")
    outcome = clawc("build", policy, "-o", folder, *options)
    assert outcome.status == 0, outcome.stderr
    return folder


def edit(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("pair", BOTH_WAYS, ids=lambda pair: pair.name)
def test_the_table_of_pairs(pair, tmp_path):
    outcome = clawc("diff", *written(tmp_path, pair.old, pair.new), "--verbose")
    assert outcome.stdout.startswith(f"{pair.verdict}: ")
    assert outcome.status == (0 if pair.verdict in ("same", "tighter") else 3)
    assert pair.capability is None or f"[{pair.capability}]: " in outcome.stdout


@pytest.mark.parametrize(
    "pair",
    [pair for pair in PAIRS if pair.capability not in OF_POLICIES_ALONE],
    ids=lambda pair: pair.name,
)
def test_a_build_folder_stands_for_its_policy(pair, tmp_path):
    old, new = written(tmp_path, pair.old, pair.new)
    folder = built(old)
    assert diffed(old, folder)["changes"] == diffed(folder, old)["changes"] == []
    assert verdict(folder, new) == pair.verdict


@pytest.mark.parametrize("target", ["2026.9", "2026.7"])
def test_the_sample_is_the_same_as_its_build_without_a_manifest(tmp_path, target):
    policy = tmp_path / "sample.clawpolicy"
    policy.write_text((ROOT / "tests/sample.clawpolicy").read_text().replace("2026.9", target))
    folder = built(policy)
    (folder / "manifest.json").unlink()
    for sides in ((policy, folder), (folder, policy), (folder, folder)):
        assert clawc("diff", *sides, "--fail-on", "change").status == 0


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda guard: (guard / "index.mjs").write_text("export default {};"), "unknown"),
        (lambda guard: (guard / "package.json").write_text("{}"), "unknown"),
        (shutil.rmtree, "unknown"),
        (lambda guard: shutil.copytree(guard.parent / "approvals", guard / ".bundle"), "unknown"),
        (lambda guard: (guard / ".DS_Store").write_text(""), "same"),
    ],
    ids=["changed", "added", "gone", "dot-folder", "dot-file"],
)
def test_a_build_whose_guard_has_other_code_is_not_understood(tmp_path, damage, expected):
    policy, _ = written(tmp_path, RUNNER, "")
    folder = built(policy)
    damage(folder / "guard")
    assert verdict(policy, folder) == expected


@pytest.mark.parametrize("old", ["${HOME}/.openclaw", files_digest(plugin_files())[:8]])
def test_a_build_whose_interlock_has_another_path_or_digest_is_not_understood(tmp_path, old):
    before, after = map(built, written(tmp_path, RUNNER, RUNNER))
    config = after / "openclaw.json5"
    config.write_text(config.read_text().replace(old, "/other"))
    assert verdict(before, after) == "unknown"


def test_an_accept_for_a_kept_config_is_no_change_from_the_build(tmp_path):
    text = READER.replace("read", 'read; accept webhook "ours"')
    policy, _ = written(tmp_path, text, "")
    folder = built(policy)
    assert verdict(policy, folder) == verdict(folder, policy) == "same"


def test_against_a_folder_a_change_has_the_policys_line_and_pattern(tmp_path):
    old, new = written(tmp_path, RUNNER, "\n" + RUNNER.replace("-h", "(-h | -i)"))
    (change,) = diffed(built(old), new)["changes"]
    assert change["after"] == "allow /usr/bin/df (-h | -i)"
    assert (change["new_place"]["file"], change["new_place"]["line"]) == (str(new), 2)


def test_one_loosened_layer_is_looser_while_the_other_holds(tmp_path):
    policy, twin = written(tmp_path, RUNNER, RUNNER)
    sound, edited = built(policy), built(twin)
    edit(
        edited / "approvals/gateway.json", lambda data: data["agents"]["a"].update(security="full")
    )
    for old in (policy, sound):
        (change,) = diffed(old, edited)["changes"]
        assert (change["direction"], change["layer"]) == ("looser", "gateway")
        assert change["new_place"]["key"] == "agents.a.security"
    assert "a, in the gateway layer alone" in clawc("diff", policy, edited).stdout


def test_a_secret_in_a_folder_is_in_no_format(tmp_path):
    policy, twin = written(tmp_path, *[READER.replace("tools read", "browser isolated")] * 2)
    folder = built(twin, "--json")
    profiles = {"far": {"cdpUrl": "wss://me:hunter2@far.example/hunter2?token=hunter2"}}
    edit(
        folder / "openclaw.json",
        lambda data: data["browser"].update(profiles=profiles, defaultProfile="far"),
    )
    for output_format in Format:
        outcome = clawc("diff", policy, folder, "--format", output_format)
        assert outcome.status == 3
        assert "hunter2" not in outcome.stdout + outcome.stderr


@pytest.mark.parametrize(
    ("old", "new", "expected", "statuses"),
    [
        (READER, READER, "same", [0, 0, 0]),
        (WRITER, READER, "tighter", [0, 3, 0]),
        (READER, WRITER, "looser", [3, 3, 0]),
        (READER, RUNNER, "mixed", [3, 3, 0]),
        (RUNNER, UNDECIDED, "unknown", [3, 3, 0]),
    ],
)
def test_fail_on(tmp_path, old, new, expected, statuses):
    sides = written(tmp_path, old, new)
    assert verdict(*sides) == expected
    choices = ("looser", "change", "never")
    assert [clawc("diff", *sides, "--fail-on", each).status for each in choices] == statuses


def test_one_edit_for_500_agents_is_one_change(tmp_path):
    agents = "".join(f"agent n{number}: l\n" for number in range(499))
    sides = written(tmp_path, READER + agents, WRITER + agents)
    (change,) = diffed(*sides)["changes"]
    assert (change["agent"], len(change["agents"])) == (None, 500)
    text = clawc("diff", *sides).stdout
    assert "and 494 more" in text
    assert len(text.splitlines()) == 5


def test_a_risk_that_check_refuses_is_still_compared(tmp_path):
    sides = written(tmp_path, RUNNER, "level l { exec full }\nagent a: l")
    assert clawc("check", sides[1]).status == 1
    (change,) = diffed(*sides)["changes"]
    assert (change["agent"], change["after"]) == ("a", "exec full")


def test_a_policy_that_cannot_be_built_is_not_compared_with_a_folder(tmp_path):
    old, new = written(tmp_path, RUNNER, RUNNER.replace("exec", "sandbox all; exec"))
    assert "sandbox" in refusal(built(old), new)


def test_a_change_of_release_line_is_noted(tmp_path):
    sides = written(tmp_path, READER, 'target "2026.7"\n' + READER)
    assert "note[other-line]" in clawc("diff", *sides).stderr
    assert clawc("diff", *sides, "--target", "2026.7").stderr == ""


@pytest.mark.parametrize("output_format", [each for each in Format if each is not Format.TEXT])
@pytest.mark.parametrize("command", ["check", "diff"])
def test_unreadable_input_is_an_error_in_the_format(tmp_path, command, output_format):
    outcome = clawc(command, tmp_path / "a", tmp_path / "b", "--format", output_format)
    assert outcome.status == 1
    assert "cannot read" in outcome.stdout


def test_a_failed_comparison_is_unknown_to_a_script(tmp_path):
    outcome = clawc("diff", *written(tmp_path, READER, "agent {"), "--format", "json")
    assert (outcome.status, json.loads(outcome.stdout)["verdict"]) == (1, "unknown")
    assert "new.clawpolicy:1:" in outcome.stderr


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_only(tmp_path, no_color, coloured):
    sides = written(tmp_path, READER, WRITER)
    assert "\x1b" not in clawc("diff", *sides).stdout
    screen, terminal = pty.openpty()
    variables = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "clawc", "diff", *sides], stdout=terminal, env=variables)
    os.close(terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    assert b"looser" in shown
    assert (b"\x1b[" in shown) == coloured
