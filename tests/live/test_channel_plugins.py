"""OpenClaw accepts each channel's keys with that channel's plugin installed."""

import shutil
from itertools import zip_longest

import pytest

from clawc.model.gateway.documents import Document, Documents
from clawc.releases.catalog import RELEASES, line_for_version
from clawc.system.scratch_gateway.installation import Installation
from tests.live.releases import USUAL, installed
from tests.openclaw.emit.samples import built, everything
from tests.owners_channels import CONFIGS
from tests.workflows.importer.importing import import_documents

pytestmark = [pytest.mark.matrix, pytest.mark.parametrize("release", USUAL)]


@pytest.fixture
def complaints(release, tmp_path):
    """A function that returns what `openclaw config validate` holds against a config."""
    program = installed(release)
    plugins = program.path.parents[2] / "channel-plugins"
    assert plugins.exists(), f"run scripts/install-channel-plugins {release}"
    # OpenClaw loads no plugin that another user owns.
    plugins = shutil.copytree(plugins, tmp_path / "plugins")
    (tmp_path / "home").mkdir()
    installation = Installation(program, tmp_path / "home")

    def validate(config):
        config.setdefault("plugins", {})["load"] = {"paths": sorted(map(str, plugins.iterdir()))}
        installation.write_config(config)
        result = installation.cli("config", "validate")
        said = result.stdout + result.stderr
        return said if result.returncode or "plugin not installed" in said else ""

    return validate


def test_every_channel_with_policies_is_valid(release, complaints):
    line = line_for_version(release).name
    config, _ = built(everything(line), line)
    assert complaints(config) == ""
    config["channels"]["zalouser"]["groupPolicy"] = "nobody"
    assert "channels.zalouser.groupPolicy" in complaints(config)


def test_the_other_channels_are_valid_after_import_and_merge(release, complaints):
    blocks = {name: [] for name in RELEASES[line_for_version(release).name].channels}
    for name, block, _ in CONFIGS:
        blocks.get(name, []).append(block)
    for some in zip_longest(*blocks.values()):
        channels = {name: block for name, block in zip(blocks, some, strict=True) if block}
        source = Document("config", {"meta": {"lastTouchedVersion": release}, "channels": channels})
        config = import_documents(Documents(source, Document("approvals", {}))).deployed.config.data
        assert config["channels"].keys() >= channels.keys()
        assert complaints(config) == ""
    config["channels"]["twitch"]["allowFrom"] = ["1"]  # beside its accounts
    assert "channels.twitch" in complaints(config)
