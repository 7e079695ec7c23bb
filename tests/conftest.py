"""Keeps every test away from the OpenClaw installation of whoever runs it."""

import os

import pytest


@pytest.fixture(scope="session")
def absent_home(tmp_path_factory):
    return tmp_path_factory.mktemp("homes") / "absent"


@pytest.fixture(autouse=True)
def no_real_installation(absent_home, monkeypatch):
    """HOME stays as it is, since the cache of OpenClaw's releases is found through it."""
    for name in [name for name in os.environ if name.startswith("OPENCLAW_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENCLAW_HOME", str(absent_home))
