"""Loads a SOURCE: anything that a command can read a deployment from."""

from dataclasses import dataclass
from pathlib import Path

from clawc.host.documents import load_build_folder
from clawc.host.policy_files import DiskFiles
from clawc.model.deployment import Deployment
from clawc.model.policy import Policy
from clawc.pipeline import resolve_policy
from clawc.read.reading import Reading, read
from clawc.releases.catalog import RELEASES


@dataclass(frozen=True, slots=True)
class Source:
    """It has a `policy` or a `reading`, by what it was loaded from."""

    name: str
    deployment: Deployment
    policy: Policy | None = None
    reading: Reading | None = None


def load_source(spec: str, target: str | None = None) -> Source:
    """A policy is taken for what it means, even if `check` would refuse it for a risk."""
    path = Path(spec)
    if path.is_dir():
        reading = read(load_build_folder(path), RELEASES[target] if target else None)
        return Source(spec, reading.effective, reading=reading)
    policy = resolve_policy(DiskFiles(path), target).required()
    return Source(spec, policy.deployment, policy=policy)
