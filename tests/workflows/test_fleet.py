"""A folder of policies is a source for `diff`, `build` and `report`."""

import json

import pytest

from tests.program import clawc
from tests.workflows.diff.repository import Repository

LEVELS = "level team { tools read }\nlevel spare { tools read }\n"
GATEWAY = 'import "{}lib/levels.clawpolicy"\nagent {}: team\n'
FLEET = {
    "lib/levels.clawpolicy": LEVELS,
    "hq.clawpolicy": GATEWAY.format("./", "main"),
    "eu/berlin.clawpolicy": GATEWAY.format("../", "main"),
    "us/austin.clawpolicy": GATEWAY.format("../", "ops"),
    "ceiling.clawpolicy": "level most { tools read, web_search }\nceiling most\n",
}
ALL = ["eu/berlin.clawpolicy", "hq.clawpolicy", "us/austin.clawpolicy"]


@pytest.fixture
def fleet(tmp_path, monkeypatch):
    repository = Repository.created(tmp_path / "fleet")
    repository.write(FLEET)
    repository.git("add", ".")
    repository.git("commit", "-m", "fleet")
    monkeypatch.chdir(repository.path)
    return repository


def diffed(old="main:.", new="."):
    return json.loads(clawc("diff", old, new, "--format", "json").stdout)


def test_one_shared_edit_is_one_change(fleet):
    assert diffed()["verdict"] == "same"
    fleet.write({"lib/levels.clawpolicy": LEVELS.replace("read", "read, write", 1)})
    [change] = diffed()["changes"]
    assert (change["after"], change["agents"]) == ("tools write", ["main", "ops"])
    assert change["policies"] == ALL
    assert "main and ops in eu/berlin.clawpolicy, hq" in clawc("diff", "main:.", ".").stdout
    [undone] = diffed(".", "main:.")["changes"]
    assert (undone["direction"], undone["policies"]) == ("tighter", ALL)


@pytest.mark.parametrize(
    ("edit", "verdict"),
    [
        ({"new.clawpolicy": "level none {}\nagent a: none\n"}, "looser"),
        ({"hq.clawpolicy": None}, "tighter"),
        ({"hq.clawpolicy": "level team { tools read }\n"}, "tighter"),
        ({"ceiling.clawpolicy": "level most { tools any }\nceiling most\n"}, "looser"),
        ({"ceiling.clawpolicy": None}, "looser"),
        ({"hq.clawpolicy": "agent main: tema\n"}, "unknown"),
        ({"lib/levels.clawpolicy": None}, "unknown"),
        ({"lib/more.clawpolicy": "level unused { tools write }\n"}, "same"),
        # Files that make the folder look like a build or an installation hide nothing.
        ({"manifest.json": "{}", "openclaw.json": "{}", "b.clawpolicy": FLEET[ALL[1]]}, "looser"),
    ],
)
def test_the_verdict(fleet, edit, verdict):
    fleet.write(edit)
    assert diffed()["verdict"] == verdict


def test_a_folder_that_became_a_link_is_still_compared(fleet):
    (fleet.path / "eu").rename(fleet.path / ".eu")
    (fleet.path / "eu").symlink_to(".eu")
    fleet.write({".eu/berlin.clawpolicy": "level l { tools read, write }\nagent main: l\n"})
    assert diffed()["verdict"] == "looser"


def test_a_gateway_behind_a_new_link_is_found(fleet):
    fleet.write({".asia/tokyo.clawpolicy": GATEWAY.format("../", "main")})
    for link, target in {"asia": ".asia", "eu/circle": "..", "gone": "nothing"}.items():
        (fleet.path / link).symlink_to(target)
    fleet.git("add", ".")
    fleet.git("commit", "-m", "links")
    for new in (".", "main:."):
        changes = diffed("main~:.", new)["changes"]
        assert {(one["direction"], *one["policies"]) for one in changes} == {
            ("looser", "asia/tokyo.clawpolicy")
        }
    assert "out/asia/tokyo/" in clawc("build", ".", "-o", "out").stdout


def test_a_changed_submodule_is_not_the_same(fleet):
    fleet.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},asia")
    fleet.git("commit", "-m", "submodule")
    assert [diffed(old, "main:.")["verdict"] for old in ("main~:.", "main:.")] == [
        "unknown",
        "same",
    ]


def test_a_gateway_outside_a_sparse_checkout_is_not_deleted(fleet):
    fleet.git("sparse-checkout", "set", "lib", "eu")
    assert diffed()["verdict"] == "unknown"


def test_a_subfolder_and_a_new_folder(fleet, monkeypatch):
    fleet.write({"asia/tokyo.clawpolicy": GATEWAY.format("../", "main")})
    assert diffed("main:asia", "asia")["verdict"] == "looser"
    assert diffed("main:.", "hq.clawpolicy")["verdict"] == "unknown"
    monkeypatch.chdir("eu")
    assert diffed()["verdict"] == "same"


def test_build_writes_each_gateway_or_none(fleet):
    out = fleet.path / "out"
    fleet.write({"zz.clawpolicy": "agent main: tema\n"})
    assert (clawc("build", ".", "-o", out).status, out.exists()) == (1, False)
    fleet.write({"zz.clawpolicy": None, "out/us/austin/openclaw.json5": "mine"})
    assert (clawc("build", ".", "-o", out).status, (out / "hq").exists()) == (1, False)
    fleet.write({"out/us/austin/openclaw.json5": None})
    assert clawc("build", ".", "-o", out, "--ceiling", "ceiling.clawpolicy").status == 0
    for name in ALL:
        assert diffed(name, out / name.removesuffix(".clawpolicy"))["verdict"] == "same"
    assert clawc("build", ".", "-o", out, "--check").status == 0
    fleet.write({"hq.clawpolicy": None})
    stale = clawc("build", ".", "-o", out, "--check")
    assert (stale.status, "a build whose policy is gone" in stale.stderr) == (3, True)


@pytest.mark.parametrize("name", ["eu.clawpolicy", "HQ.clawpolicy", "...clawpolicy", ".clawpolicy"])
def test_builds_that_would_overlap_are_refused(fleet, name):
    fleet.write({name: FLEET["hq.clawpolicy"]})
    assert "would be inside that of" in clawc("build", ".", "-o", "out").stderr


@pytest.mark.parametrize("output", ["text", "markdown", "html"])
@pytest.mark.parametrize("source", [".", "main:."])
def test_the_report_has_every_gateway(fleet, source, output):
    sheet = clawc("report", source, "--format", output).stdout
    assert all(name in sheet for name in ALL)
    assert sheet.count("These limits come from how OpenClaw works") == 1
