"""What every command does with the paths that it is given."""

import os

import pytest

from tests.program import clawc

POLICY = "import std.levels\nagent a:   observer\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home/state").mkdir(parents=True)
    (tmp_path / "home/state/openclaw.json").write_text("{}")
    (tmp_path / "home/p.clawpolicy").write_text(POLICY)
    (tmp_path / "home/limits.clawpolicy").write_text("forbid host-files")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.mark.parametrize(
    "line",
    [
        "init ~/new.clawpolicy",
        "check ~/p.clawpolicy --ceiling=~/limits.clawpolicy",
        "fmt ~/p.clawpolicy",
        "build ~/p.clawpolicy -o ~/out --base=~/state/openclaw.json",
        "diff ~/p.clawpolicy ~/p.clawpolicy",
        "import --state-dir=~/state -o ~/imported.clawpolicy",
        "report ~/state",
    ],
)
def test_a_tilde_that_no_shell_expanded_is_the_home_folder(home, line):
    outcome = clawc(*line.split())
    assert outcome.status == 0, outcome.stderr
    assert list(home.parent.iterdir()) == [home]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("fmt ~/p.clawpolicy", "p.clawpolicy"),
        ("build ~/p.clawpolicy -o ~/out --target 2026.7", "out/openclaw.json5"),
        ("import --state-dir ~/state -o ~/p.clawpolicy --force", "p.clawpolicy"),
    ],
)
def test_a_file_that_is_replaced_keeps_its_owner(home, line, name):
    clawc("build", "~/p.clawpolicy", "-o", "~/out")
    # Only root can give a file away. Anyone else can choose among their own groups.
    owner = (
        (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), max([os.getgid(), *os.getgroups()]))
    )
    os.chown(home / name, *owner)
    before = (home / name).read_bytes()
    assert clawc(*line.split()).status == 0
    status = (home / name).stat()
    assert ((home / name).read_bytes() != before, (status.st_uid, status.st_gid)) == (True, owner)


def test_a_folder_is_checked_through_links_but_not_formatted_through_them(home):
    (home / "team").mkdir()
    (home / "team/own.clawpolicy").write_text(POLICY)
    (home / "team/linked").symlink_to(home / "state")
    wide = 'level l { tools read;   files anywhere; accept host-files "x" }\nagent a: l\n'
    (home / "state/wide.clawpolicy").write_text(wide)
    checked = clawc("check", "~/team", "--ceiling", "~/limits.clawpolicy")
    assert (checked.status, "linked/wide.clawpolicy" in checked.stderr) == (1, True)
    assert clawc("fmt", "~/team").status == 0
    assert (home / "state/wide.clawpolicy").read_text() == wide


@pytest.mark.parametrize("line", ["check ~", "build ~ -o out", "diff ~ ~"])
def test_what_macos_and_emacs_leave_beside_a_policy_is_no_policy(home, line):
    (home / "._p.clawpolicy").write_bytes(b"\0\5\x16\7\xff")
    (home / ".#p.clawpolicy").symlink_to("ann@laptop.123")
    assert clawc(*line.split()).status == 0
