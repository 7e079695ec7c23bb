"""`clawc probe` against an `openclaw` that is missing, of the other line, or broken."""

import json
import os
import subprocess
import sys

import pytest

POLICY = "level l {}\nagent a: l\n"


@pytest.fixture
def probe(tmp_path):
    def run(version, *arguments, policy=POLICY):
        if version:
            fake = tmp_path / "openclaw"
            fake.write_text(
                f'#!/bin/sh\n[ "$1" = --version ] && echo "OpenClaw {version} (abc)" && exit\n'
                "echo Invalid config >&2; exit 78\n"
            )
            fake.chmod(0o755)
        (tmp_path / "p.clawpolicy").write_text(policy)
        return subprocess.run(
            [sys.executable, "-m", "clawc", "probe", tmp_path / "p.clawpolicy", *arguments],
            env={**os.environ, "PATH": str(tmp_path)},
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize(
    ("version", "message"), [(None, "not on PATH"), ("2026.7.35", "pass `--target 2026.7`")]
)
def test_without_a_suitable_openclaw_nothing_is_drilled(probe, version, message):
    finished = probe(version)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert message in finished.stderr


def test_a_release_that_will_not_start_fails_and_nothing_passes(probe):
    finished = probe("2026.11.1", "--format", "json")
    evidence = json.loads(finished.stdout)
    assert (finished.returncode, evidence["result"]) == (3, "fail")
    assert evidence["openclaw_version"] == "2026.11.1"
    assert [step["result"] for step in evidence["steps"]] == ["fail"] + ["not checked"] * 8
    assert "Invalid config" in evidence["steps"][0]["checks"][0]["observed"]

    other = json.loads(probe("2026.11.1", "--format", "json", policy=POLICY + "agent b: l").stdout)
    assert other["policy_hash"] != evidence["policy_hash"]


def test_the_text_says_which_steps_were_not_reached(probe):
    text = probe("2026.9.6").stdout
    assert text.count("not checked  the probe stopped early") == 8
    assert "p.clawpolicy fails on OpenClaw 2026.9.6" in text
