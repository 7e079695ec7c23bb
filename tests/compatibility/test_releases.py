"""What users wrote or stored with an earlier release. Files in a release's folder never change."""

import json
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import clawc as package
from clawc.cli.main import program
from tests.program import clawc

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
BUILDS = sorted(folder for release in RELEASES for folder in release.glob("build-*"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
each_build = pytest.mark.parametrize("build", BUILDS, ids=lambda path: "/".join(path.parts[-2:]))


def surface(policy):
    """The public names, flags and JSON fields."""

    def printed(*arguments):
        return json.loads(clawc(*arguments, "--format", "json").stdout)

    difference = printed("diff", policy.with_name("empty.clawpolicy"), policy)
    commands = get_command(program()).commands
    return {
        "python": sorted(package.__all__),
        **{
            f"clawc {name}": sorted(
                flag for option in command.params for flag in option.opts if flag[0] == "-"
            )
            for name, command in commands.items()
        },
        "diagnostic": sorted(printed("check", policy.with_name("missing"))["diagnostics"][0]),
        "comparison": sorted(difference),
        "change": sorted(difference["changes"][0]),
        "verdict": sorted(printed("explain", policy, "ops", "--command", "/usr/bin/df -h")),
    }


@each_release
def test_its_names_flags_and_fields_remain(release):
    today = surface(release / "policy.clawpolicy")
    for part, names in json.loads((release / "surface.json").read_text()).items():
        assert set(names) <= set(today[part]), part


@each_build
def test_its_build_folder_means_what_its_policy_does(build):
    policy, target = build.with_name("policy.clawpolicy"), build.name.removeprefix("build-")
    compared = clawc("diff", build, policy, "--target", target, "--format", "json")
    assert json.loads(compared.stdout)["verdict"] in ("same", "tighter")
    assert clawc("explain", build, "ops", "--command", "/usr/bin/df -h").stdout.startswith("run")


@each_build
def test_its_policy_builds_over_its_build_folder(build, tmp_path):
    policy, target = build.with_name("policy.clawpolicy"), build.name.removeprefix("build-")
    folder = shutil.copytree(build, tmp_path / "out")
    assert clawc("build", policy, "-o", folder, "--target", target, "--json").status == 0
    assert not (folder / "openclaw.json5").exists()  # which takes reading the old manifest
