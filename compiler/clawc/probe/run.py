"""A whole probe: find the user's OpenClaw, drill a build on it, and gather the evidence."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from clawc.model.documents import Documents
from clawc.model.policy import Policy
from clawc.probe.checks import Check, Result, Step
from clawc.probe.drill import Drill, made_up_ids
from clawc.probe.evidence import Evidence, check_text
from clawc.probe.tool_checks import take_stock
from clawc.releases.catalog import RELEASES
from clawc.rig.installation import Program
from clawc.rig.rig import Rig, open_rig
from clawc.rig.waiting import RigError


def probe(
    policy: Policy, documents: Documents, rule_limit: int, progress: Callable[[str], None]
) -> Evidence:
    """Raises RigError if there is no OpenClaw that suits. Any later trouble is a failed check."""
    found = shutil.which("openclaw")
    if found is None:
        raise RigError("`openclaw` is not on PATH; install it, or add its folder to PATH")
    with open_rig(Program(Path(found).absolute())) as rig:
        _require_line(rig.gateway.version, policy.deployment.target)
        return gather_evidence(rig, policy, documents, rule_limit, progress)


def gather_evidence(
    rig: Rig, policy: Policy, documents: Documents, rule_limit: int, progress: Callable[[str], None]
) -> Evidence:
    started = datetime.now(UTC)
    checks = []
    progress(f"starting OpenClaw {rig.gateway.version} on scratch state")
    rig.require_variables(made_up_ids(documents.config.data))
    rig.gateway.run_channels(True)
    try:
        drill = Drill(rig, take_stock(rig), policy.deployment, documents, rule_limit)
        for check in drill.checks():
            checks.append(check)
            progress(f"step {check.step}, {check.result}: {check_text(check)}")
    except RigError as error:
        checks.append(Check(Step.LOAD, Result.FAIL, "the drill", "it finishes", str(error)))
    return Evidence(policy, rig.gateway.version, started, tuple(checks))


def _require_line(version: str, target: str) -> None:
    """A line that clawc does not know is let through: vetting one is what a probe is for."""
    line = ".".join(version.split(".")[:2])
    if line in RELEASES and line != target:
        raise RigError(
            f"`openclaw` is version {version}, but the policy targets {target}; "
            f"pass `--target {line}`"
        )
