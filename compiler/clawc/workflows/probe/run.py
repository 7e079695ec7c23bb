"""A whole probe: find the user's OpenClaw, drill a build on it, and gather the evidence."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from clawc.model.gateway.documents import Documents
from clawc.model.gateway.guarding import needs_guard
from clawc.model.keys.table import DM_SCOPE, ROSTER, key_text
from clawc.model.policy import Policy
from clawc.model.wording import first_few
from clawc.openclaw.emit.documents import emit
from clawc.releases.catalog import RELEASES
from clawc.releases.channels import KeyPath
from clawc.releases.support import too_old
from clawc.system.scratch_gateway.assembly import ScratchGateway, open_scratch_gateway
from clawc.system.scratch_gateway.installation import Program
from clawc.system.scratch_gateway.waiting import ScratchError
from clawc.workflows.probe.checks import Check, Result, Stage, not_checked, overall
from clawc.workflows.probe.drill import Drill, made_up_ids
from clawc.workflows.probe.evidence import Evidence, check_text
from clawc.workflows.probe.guard_checks import missing_guard_check
from clawc.workflows.probe.tool_checks import take_stock


def probe(
    policy: Policy, documents: Documents, rule_limit: int, progress: Callable[[str], None]
) -> Evidence:
    """Drill the build. Raise ScratchError if no OpenClaw suits; later trouble is a failed check."""
    found = shutil.which("openclaw")
    if found is None:
        raise ScratchError("`openclaw` is not on PATH; install it, or add its folder to PATH")
    with open_scratch_gateway(Program(Path(found).absolute())) as scratch:
        _require_line(scratch.gateway.version, policy.deployment.target)
        evidence = gather_evidence(scratch, policy, documents, rule_limit, progress)
        if (
            not needs_guard(policy.deployment)
            or overall(evidence.of_step(Stage.LOAD)) is Result.FAIL
        ):
            return evidence
        progress("starting OpenClaw again, without the guard's folder")
        return replace(evidence, checks=(*evidence.checks, missing_guard_check(scratch)))


def gather_evidence(
    scratch: ScratchGateway,
    policy: Policy,
    documents: Documents,
    rule_limit: int,
    progress: Callable[[str], None],
) -> Evidence:
    started = datetime.now(UTC)
    checks = []
    kept = {path: one for path, one in policy.deployment.settings.items() if _stays_inside(path)}
    if others := [key_text(path) for path in policy.deployment.settings if path not in kept]:
        documents = emit(replace(policy, deployment=replace(policy.deployment, settings=kept)))
        why = "they could start your programs or reach other hosts, so the probe leaves them out"
        checks.append(not_checked(Stage.LOAD, f"the keys {first_few(others)}", why))
    progress(f"starting OpenClaw {scratch.gateway.version} in a temporary state directory")
    scratch.require_variables(made_up_ids(documents.config.data))
    scratch.gateway.run_channels(True)
    try:
        drill = Drill(scratch, take_stock(scratch), policy.deployment, documents, rule_limit)
        for check in drill.checks():
            checks.append(check)
            progress(f"step {check.step}, {check.result}: {check_text(check)}")
    except ScratchError as error:
        checks.append(Check(Stage.LOAD, Result.FAIL, "the probe", "it finishes", str(error)))
    return Evidence(policy, scratch.gateway.version, started, tuple(checks))


def _stays_inside(path: KeyPath) -> bool:
    """Return whether a set key only decides what an agent is given, and so is safe to try."""
    own = path[3:] if path[:2] == ROSTER else path
    is_about_tools = own[0] == "tools" and own[1] not in ("media", "links", "web", "github")
    return is_about_tools or path == DM_SCOPE


def _require_line(version: str, target: str) -> None:
    """Refuse an OpenClaw that is too old, or of another known line than the target.

    A line that clawc does not know is let through: vetting one is what a probe is for.
    """
    if refusal := too_old(version):
        raise ScratchError(f"{refusal.message}; {refusal.hint}")
    line = ".".join(version.split(".")[:2])
    if line in RELEASES and line != target:
        raise ScratchError(
            f"`openclaw` is version {version}, but the policy targets {target}; "
            f"pass `--target {line}`"
        )
