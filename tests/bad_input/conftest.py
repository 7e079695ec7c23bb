"""Every test here runs in an empty folder, beside one sound policy."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sound").write_text("level l {}\nagent a: l\n")
