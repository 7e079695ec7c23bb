"""Things that are not files, and names that could leave their folder, collide or be options."""

import os
from pathlib import Path

import pytest

from tests.bad_input.refusals import assert_refused, write

READERS = [
    *("build odd -o out", "check importer", "check sound --ceiling odd"),
    *("build sound -o out --base odd", "drift sound --config odd", "import --config odd -o new"),
    *("drift sound --config includer", "drift sound --config empty --approvals odd"),
]
STAND_INS = {
    "a folder": Path.mkdir,
    "a pipe": os.mkfifo,
    "a device": lambda path: path.symlink_to("/dev/zero"),
    "a link to nothing": lambda path: path.symlink_to("nothing"),
    "symbolic links": lambda path: path.symlink_to(path.name),
}


@pytest.mark.parametrize("kind", STAND_INS)
def test_something_else_in_place_of_a_file(kind):
    write(importer='import "./odd"', includer="{$include: 'odd'}", empty="{}")
    STAND_INS[kind](Path("odd"))
    for command in READERS:
        if kind == "a device" and "includer" in command:
            assert_refused(command, "bad-include", "outside the config's folder")
        else:
            assert_refused(command, "unreadable", kind)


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
