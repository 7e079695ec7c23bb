"""Writing several files at once."""

import pytest

from clawc.diagnostics.diagnostic import InputError
from clawc.system.files.writing import PUBLIC, write_files


def test_a_failure_leaves_no_new_file_or_folder(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "taken").write_text("")
    before = sorted(tmp_path.rglob("*"))
    names = "empty/a", "new/deep/b", "new/c", "taken/d"
    with pytest.raises(InputError, match="cannot write"):
        write_files({tmp_path / name: (b"x", PUBLIC) for name in names})
    assert sorted(tmp_path.rglob("*")) == before
