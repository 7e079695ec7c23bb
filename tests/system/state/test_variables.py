"""`.env` files as people save them. A live test compares the parser with OpenClaw's."""

import pytest

from clawc.system.state.variables import read_variables


@pytest.mark.parametrize(
    "content",
    [
        b"WHO=*",
        b"\xef\xbb\xbfWHO = *  \r\n",
        b"A=1\rWHO=*\r",
        b"WHO: *\n",
        b"\texport WHO=`*`\n",
        b"WHO=*#everyone\n",
        b"WHO='*' # everyone\n",
        b"# caf\xe9\nWHO=*\n",
        b'A="never closed\nWHO=*\n',
        b"WHO=1\nno assignment\nWHO=*\n",
        b'WHO=*\nKEY="one\nWHO=1\n"\n',
    ],
)
def test_each_spelling_gives_the_value_and_prints_nothing(content, tmp_path, capfd):
    (tmp_path / ".env").write_bytes(content)
    assert read_variables(tmp_path / ".env")["WHO"] == "*"
    assert capfd.readouterr() == ("", "")


def test_a_folder_of_that_name_sets_nothing(tmp_path):
    (tmp_path / ".env").mkdir()
    assert read_variables(tmp_path / ".env") == {}
