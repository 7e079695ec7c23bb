"""A probe's result, as JSON to keep and as text to read."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime

from clawc.model.gateway.documents import JsonObject
from clawc.model.policy import Policy
from clawc.model.wording import first_few
from clawc.openclaw.emit.manifest import digest, manifest_of
from clawc.version import __version__
from clawc.workflows.formats.terminal import Palette, inert
from clawc.workflows.probe.checks import TITLES, Check, Result, Stage, overall

_COLOURS = {Result.PASS: "green", Result.FAIL: "red", Result.NOT_CHECKED: "yellow"}
_NOTHING_TO_TRY = {
    Stage.LISTED: "no agent on the gateway lists commands",
    Stage.PROMPTS: "no agent on the gateway prompts",
    Stage.NODES: "no agent runs commands on a node",
    Stage.SENDERS: "the policy has no channel",
    Stage.GUARD: "the policy needs no guard",
    Stage.LIMITS: "the policy has none of these",
}


@dataclass(frozen=True, slots=True)
class Evidence:
    policy: Policy
    openclaw_version: str
    started: datetime
    checks: tuple[Check, ...]

    @property
    def holds(self) -> bool:
        return overall(self.checks) is not Result.FAIL

    def of_step(self, step: Stage) -> list[Check]:
        return [check for check in self.checks if check.step is step]

    def why_empty(self, step: Stage) -> str:
        if overall(self.of_step(Stage.LOAD)) is Result.FAIL:
            return "the probe stopped early"
        return _NOTHING_TO_TRY.get(step, "every agent runs its commands on a node")


def evidence_data(evidence: Evidence) -> JsonObject:
    sources = manifest_of(evidence.policy, {}).sources
    return {
        "result": Result.PASS if evidence.holds else Result.FAIL,
        "policy": evidence.policy.name,
        "policy_hash": digest(json.dumps(sources, sort_keys=True).encode()),
        "sources": sources,
        "target": evidence.policy.deployment.target,
        "openclaw_version": evidence.openclaw_version,
        "clawc_version": __version__,
        "started": evidence.started.isoformat(timespec="seconds"),
        "steps": [
            {
                "step": step,
                "title": TITLES[step],
                "result": overall(checks := evidence.of_step(step)),
                "reason": None if checks else evidence.why_empty(step),
                "checks": [asdict(check) for check in checks],
            }
            for step in Stage
        ],
    }


def evidence_text(evidence: Evidence, palette: Palette) -> str:
    lines = []
    for step in Stage:
        checks = evidence.of_step(step)
        lines.append(palette.paint(f"{step}. {TITLES[step]}", bold=True))
        lines += [_marked(check.result, check_text(check), palette) for check in checks]
        if not checks:
            lines.append(_marked(Result.NOT_CHECKED, evidence.why_empty(step), palette))
    results = [check.result for check in evidence.checks]
    verdict = "passes" if evidence.holds else "fails"
    summary = (
        f"{evidence.policy.name} {verdict} on OpenClaw {evidence.openclaw_version}: "
        f"{results.count(Result.PASS)} passed, {results.count(Result.FAIL)} failed, "
        f"{results.count(Result.NOT_CHECKED)} not checked"
    )
    return "\n".join([*lines, "", inert(summary)])


def check_text(check: Check) -> str:
    subject = f"{first_few(check.agents)}: {check.what}" if check.agents else check.what
    if check.command:
        subject += f", `{check.command}`"
    if check.stands_in_for:
        subject += f" standing in for `{check.stands_in_for}`"
    wanted = f" (expected: {check.expected})" if check.result is Result.FAIL else ""
    return f"{subject}: {check.observed}{wanted}"


def _marked(result: Result, text: str, palette: Palette) -> str:
    mark = palette.paint(f"{result:<11}", _COLOURS[result])
    return f"   {mark}  " + f"\n{'':16}".join(map(inert, text.split("\n")))
