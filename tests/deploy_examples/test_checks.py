"""Each file against the program that reads it, as far as that goes with no engine or cluster."""

import json
import shutil
import sys

import kubernetes_validate
import pytest
import yaml

from clawc.releases.catalog import DEFAULT_TARGET, RELEASES
from tests.deploy_examples.project import ROOT, SECRETS, play, prepared, roll_out, run

pytestmark = pytest.mark.tools


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return prepared(tmp_path_factory.mktemp("deploy"))


def test_the_built_config_holds_no_secret(project):
    config = project / "build/openclaw.json"
    assert json.loads(config.read_text())["gateway"]["auth"]["token"] == "${OPENCLAW_GATEWAY_TOKEN}"
    assert not any(secret in config.read_text() for secret in SECRETS.values())


def test_the_image_is_of_the_tested_release_and_its_script_passes_shellcheck(project):
    version = RELEASES[DEFAULT_TARGET].tested_version
    assert f"FROM ghcr.io/openclaw/openclaw:{version}\n" in (project / "Dockerfile").read_text()
    run("shellcheck", project / "enforce-policy")


def test_compose_mounts_the_config_read_only(project):
    printed = run("docker-compose", "config", "--format", "json", cwd=project).stdout
    gateway = json.loads(printed)["services"]["gateway"]
    read_only = {mount["target"] for mount in gateway["volumes"] if mount.get("read_only")}
    assert read_only == {
        gateway["environment"][n] for n in ("CLAWC_POLICY", "OPENCLAW_CONFIG_PATH")
    }
    assert SECRETS.items() <= gateway["environment"].items()
    assert [port["host_ip"] for port in gateway["ports"]] == ["127.0.0.1"]


def test_kustomize_makes_objects_that_fit_their_schemas(project):
    objects = {
        each["kind"]: each
        for each in yaml.safe_load_all(run("kubectl", "kustomize", project).stdout)
    }
    for each in objects.values():
        kubernetes_validate.validate(each, "1.34", strict=True)
    config = objects["ConfigMap"]
    assert set(config["data"]) == {"gateway.clawpolicy", "openclaw.json"}
    mounted = {"name": "config", "configMap": {"name": config["metadata"]["name"]}}
    assert mounted in objects["Deployment"]["spec"]["template"]["spec"]["volumes"]


def test_ansible_refuses_to_choose_between_wheels(tmp_path, capsys):
    project = shutil.copytree(ROOT / "examples/deploy", tmp_path / "project")
    (project / "wheels").mkdir()
    for version in ("0.9.0", "0.10.0"):
        (project / f"wheels/clawc-{version}-py3-none-any.whl").touch()
    roll_out(project, {tmp_path / "host": {}}, "--tags", "install", status=2)
    assert "wheels/ holds 2 wheels" in capsys.readouterr().out
    assert not any((tmp_path / "host/clawc").iterdir())


def test_ansible_installs_clawc_once_and_units_that_systemd_accepts(project, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", project / "wheels", ROOT)
    assert play(project, tmp_path, "--skip-tags", "apply,timer") > 0
    assert play(project, tmp_path, "--skip-tags", "apply,timer") == 0
    installed = tmp_path / "clawc/bin/clawc"
    assert (
        "<svg" in run(installed, "report", project / "gateway.clawpolicy", "--format=html").stdout
    )
    units = sorted((tmp_path / "units").iterdir())
    assert [unit.suffix for unit in units] == [".service", ".timer"]
    # A misspelt key is only a warning.
    assert "clawc-drift" not in run("systemd-analyze", "verify", *units).stderr
