"""Things that are not files, and names that could leave their folder, collide or be options."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from clawc.diagnostics.diagnostic import InputError
from clawc.system.state.sqlite_reading import read_database
from tests.bad_input.refusals import assert_refused, write
from tests.program import clawc

READERS = [
    *("build odd -o out", "check importer", "check sound --ceiling odd"),
    *("build sound -o out --base odd", "drift sound --config odd", "import --config odd -o new"),
    *("drift sound --config includer", "drift sound --config empty --approvals odd"),
]
STAND_INS = {
    "a folder": Path.mkdir,
    "a pipe": os.mkfifo,
    "a device": lambda path: path.symlink_to("/dev/zero"),
    "a broken link": lambda path: path.symlink_to("nothing"),
    "symbolic links": lambda path: path.symlink_to(path.name),
}


@pytest.mark.parametrize("kind", STAND_INS)
def test_something_else_in_place_of_a_file(kind):
    write(importer='import "./odd"', includer="{$include: 'odd'}", empty="{}")
    STAND_INS[kind](Path("odd"))
    for command in READERS:
        if kind == "a device" and "includer" in command:
            assert_refused(command, "bad-include", "outside the config's folder")
        elif kind == "a folder" and command.startswith("build odd"):
            assert_refused(command, "no-agents", "no policy in odd")
        else:
            assert_refused(command, "unreadable", kind)


@pytest.mark.parametrize("kind", sorted(STAND_INS.keys() - {"a folder"}))
def test_something_else_in_place_of_the_folder_of_nodes(kind):
    assert clawc("build", "sound", "-o", "out").status == 0
    STAND_INS[kind](Path("out/approvals/nodes"))
    assert_refused("diff sound out", "unreadable", "it is not a folder")
    assert_refused("build sound -o out --check", "unreadable", "it is not a folder")


@pytest.mark.parametrize("suffix", ["-journal", "-wal", "-shm"])
def test_a_pipe_beside_a_database(suffix):
    with closing(sqlite3.connect("store")) as connection:
        connection.execute("CREATE TABLE t (c)")
    os.mkfifo(f"store{suffix}")
    with pytest.raises(InputError, match=f"store{suffix}.*not a file"):
        read_database(Path("store"), lambda opened: opened.execute("SELECT c FROM t").fetchall())


@pytest.fixture
def one_file_in_two_folders():
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "linked").symlink_to("../original")
    write(**{"a/local": "", "b/local": "level top {}\nceiling top"})


@pytest.mark.usefixtures("one_file_in_two_folders")
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_linked_file_cannot_lose_the_imports_of_its_second_folder(order):
    imports = "".join(f'import "./{folder}/linked"\n' for folder in order)
    write(original='import "./local"', p=imports + "level l { exec ask }\nagent a: l")
    assert_refused("build p -o out", "bad-value", "import it by one path only")
    write(original="import std.levels")
    assert clawc("build", "p", "-o", "out").status == 0


def test_two_spellings_of_one_folder_are_no_link():
    write(middle='import "./sound"', p=f'import "./middle"\nimport "../{Path.cwd().name}/middle"')
    assert clawc("check", "p").status == 0


@pytest.mark.parametrize("name", ["../x", "/x", "a/b", "a\\\\b", "..", ".x", "x.", "-x", "x" * 300])
@pytest.mark.parametrize("declaration", ['node "NAME" {}', 'agent "NAME": l'])
def test_a_name_cannot_leave_its_folder_or_look_like_an_option(declaration, name):
    write(p='import "./sound"\n' + declaration.replace("NAME", name))
    assert_refused("build p -o out", "bad-name", "p:2:")


@pytest.mark.parametrize(
    "pair", [("mac", "Mac"), ("stra\xdfe", "STRASSE"), ("\u212b", "\xe5"), ("a b", "a-b")]
)
def test_two_nodes_cannot_share_a_file_on_any_disk(pair):
    write(p='import "./sound"\n' + "".join(f'node "{name}" {{}}\n' for name in pair))
    assert_refused("build p -o out", "bad-name", "differ only in case")
