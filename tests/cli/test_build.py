import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from clawc.workflows.starters import starters
from tests.program import clawc

ROOT = Path(__file__).parents[2]
SAMPLE = (ROOT / "tests/sample.clawpolicy").read_text()
ONE_AGENT = "import std.levels\nagent a: observer\n"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def build(tmp_path):
    def run(text, *options, out="out"):
        policy = tmp_path / "p.clawpolicy"
        policy.write_bytes(text if isinstance(text, bytes) else text.encode())
        return clawc("build", policy, "-o", tmp_path / out, *options)

    return run


@pytest.mark.parametrize("target", ["2026.9", "2026.7"])
@pytest.mark.parametrize("name", starters())
def test_every_example_starts_a_policy_that_builds_cleanly(tmp_path, name, target):
    policy = tmp_path / "mine.clawpolicy"
    assert clawc("init", policy, "--example", name).status == 0
    built = clawc("build", policy, "-o", tmp_path / "out", "--target", target)
    assert built.status == 0, built.stderr
    assert "warning" not in built.stderr
    assert json.loads((tmp_path / "out/manifest.json").read_text())["target"] == target


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "p").write_text("mine")
    assert clawc("init", tmp_path / "p").status == 1
    assert (tmp_path / "p").read_text() == "mine"


def test_the_files_and_their_modes(tmp_path, build):
    assert build(SAMPLE).status == 0
    modes = {
        name: (tmp_path / "out" / name).stat().st_mode & 0o777
        for name in contents(tmp_path / "out")
        if not name.startswith("guard/")
    }
    assert modes == {
        "openclaw.json5": 0o600,
        "approvals/gateway.json": 0o600,
        "approvals/nodes/build-mac.json": 0o600,
        "manifest.json": 0o644,
    }


def test_the_same_bytes_from_any_folder(tmp_path, monkeypatch):
    clawc("build", ROOT / "examples/team/team.clawpolicy", "-o", tmp_path / "one")
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/team", tmp_path / "elsewhere"))
    clawc("build", "team.clawpolicy", "-o", "../two")
    assert contents(tmp_path / "one") == contents(tmp_path / "two") != {}


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n"),
        "\ufeff" + SAMPLE,
        SAMPLE.replace("  ", "\t"),
        SAMPLE.replace("\n", " \t\n\n"),
        SAMPLE.rstrip(),
        SAMPLE.replace("\n", " # påverkar inget 😀\n"),
    ],
    ids=["crlf", "bom", "tabs", "blanks", "no-final-newline", "comments"],
)
def test_a_file_as_people_save_it_builds_the_same(tmp_path, build, saved):
    assert (build(SAMPLE).status, build(saved, out="other").status) == (0, 0)
    clean, other = (contents(tmp_path / name) | {"manifest.json": b""} for name in ("out", "other"))
    assert clean == other


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named(build, encoding):
    refused = build(("# é\n" + ONE_AGENT).encode(encoding))
    assert (refused.status, "UTF-8" in refused.stderr) == (1, True)


def test_a_failed_build_leaves_the_old_output_whole(tmp_path, build, monkeypatch):
    build(SAMPLE)
    before = contents(tmp_path / "out")
    assert build(SAMPLE + "nonsense").status == 1
    syncs = iter([None, OSError(28, "No space left on device")])

    def fill_up(_):
        if error := next(syncs):
            raise error

    monkeypatch.setattr(os, "fsync", fill_up)
    assert "no space left" in build(ONE_AGENT).stderr
    assert contents(tmp_path / "out") == before


def test_only_its_own_left_overs_are_removed(tmp_path, build):
    build(ONE_AGENT + "node gone {}\nnode edited {}")
    (tmp_path / "out/approvals/nodes/mine.json").write_text("{}")
    (tmp_path / "out/approvals/nodes/edited.json").write_text("{}")
    assert "edited-output" in build(ONE_AGENT, "--json").stderr
    assert set(contents(tmp_path / "out")) == {
        "openclaw.json",
        "manifest.json",
        "approvals/gateway.json",
        "approvals/nodes/mine.json",
        "approvals/nodes/edited.json",
    }


def test_a_config_that_clawc_did_not_write_is_kept(tmp_path, build):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/openclaw.json").write_text("{mine: true}")
    assert build(ONE_AGENT, "--json").status == 1
    assert contents(tmp_path / "out") == {"openclaw.json": b"{mine: true}"}


def test_check_tells_a_stale_folder(tmp_path, build):
    assert build(ONE_AGENT, "--check").status == 3
    assert not (tmp_path / "out").exists()
    build(ONE_AGENT)
    assert build(ONE_AGENT, "--check").status == 0
    (tmp_path / "out/approvals/gateway.json").write_text("{}")
    stale = build(ONE_AGENT, "--check")
    assert (stale.status, "gateway.json" in stale.stdout) == (3, True)


def test_a_looser_output_is_a_bug_and_nothing_is_written(tmp_path, build, monkeypatch):
    from clawc.proof import pipeline

    def careless(policy, emit=pipeline.emit):
        documents = emit(policy)
        documents.gateway.data["defaults"] = {"security": "full"}
        return documents

    monkeypatch.setattr(pipeline, "emit", careless)
    assert build(ONE_AGENT).status == 70
    assert not (tmp_path / "out").exists()


def test_an_unknown_target_is_a_usage_error(build):
    assert build(ONE_AGENT, "--target", "1999.1").status == 2
    assert build('target "1999.1"\n' + ONE_AGENT).status == 1


def test_what_is_not_a_file_is_refused(tmp_path):
    (tmp_path / "link").symlink_to("nothing")
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "large").write_bytes(b"#" * (4 * 2**20 + 1))
    causes = {"link": "a broken link", "pipe": "a pipe", "large": "4 MB"}
    for name, cause in causes.items():
        refused = clawc("build", tmp_path / name, "-o", tmp_path / "out")
        assert (refused.status, cause in refused.stderr) == (1, True)


@pytest.mark.parametrize("stray", ["approvals/nodes/gone.json", "openclaw.json"])
def test_a_deployable_file_that_the_manifest_does_not_list_is_stale(tmp_path, build, stray):
    build(ONE_AGENT + "node kept {}")
    (tmp_path / "out/approvals/nodes/notes.txt").write_text("not deployable")
    assert build(ONE_AGENT + "node kept {}", "--check").status == 0
    (tmp_path / "out" / stray).write_text("{}")
    assert "edited-output" in build(ONE_AGENT + "node kept {}").stderr
    checked = build(ONE_AGENT + "node kept {}", "--check")
    assert (checked.status, checked.stdout.rstrip().endswith(stray)) == (3, True)


@pytest.mark.parametrize("policy", [ONE_AGENT, ONE_AGENT + "node new {}"], ids=["same", "changed"])
@pytest.mark.parametrize("name", ["openclaw.json5", "approvals/gateway.json"])
def test_an_output_edited_by_hand_is_overwritten_only_by_force(tmp_path, build, name, policy):
    build(ONE_AGENT)
    (tmp_path / "out" / name).write_text('{"token": "added"}')
    before = contents(tmp_path / "out")
    refused = build(policy)
    assert (refused.status, "--force" in refused.stderr) == (1, True)
    assert contents(tmp_path / "out") == before
    assert (build(policy, "--force").status, build(policy, "--check").status) == (0, 0)


def test_line_ends_from_a_checkout_are_no_edit(tmp_path, build):
    build(ONE_AGENT)
    for name, content in contents(tmp_path / "out").items():
        (tmp_path / "out" / name).write_bytes(content.replace(b"\n", b"\r\n"))
    assert build(ONE_AGENT + "node new {}").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_policy_whose_name_is_not_utf8_builds_twice(tmp_path):
    policy = tmp_path / os.fsdecode(b"\xe5.clawpolicy")
    for text in (ONE_AGENT, SAMPLE):
        policy.write_text(text)
        assert clawc("build", policy, "-o", tmp_path / "out").status == 0
