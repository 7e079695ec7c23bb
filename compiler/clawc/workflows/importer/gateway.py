"""The `gateway { … }` block: a `set` for each watched key that the owner chose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from clawc.diagnostics.secrets import KnownSecrets
from clawc.model.change import Direction
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.classes import Watched
from clawc.model.keys.implied import with_implied, without_implied
from clawc.model.keys.settings import Setting, in_force, raised_risk, set_line
from clawc.model.keys.table import DM_SCOPE, entry_at, key_text
from clawc.model.wording import name_text
from clawc.proof.compare.settings import setting_changes
from clawc.releases.channels import KeyPath
from clawc.workflows.importer.language import objections
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks
from clawc.workflows.importer.rules import left_out_in_doubt

T = TypeVar("T")


def with_settings(
    meant: Deployment, found: Deployment, secrets: KnownSecrets, remarks: Remarks
) -> Deployment:
    """Return `meant` with each setting of `found` that differs from what a build would have.

    A default that nobody chose is closed instead, with a remark.
    """
    settings = in_force(found.settings)
    differing = {
        change.item: change.direction
        for change in setting_changes(meant, replace(meant, settings=settings))
    }
    # A key at its closed value counts too, where its block may replace one of those.
    departing = {path: one for path, one in settings.items() if key_text(path) in differing}
    sides = replace(meant, settings=departing), replace(meant, settings=settings)
    differing |= {change.item: change.direction for change in setting_changes(*sides)}
    if not meant.has_several_senders and settings[DM_SCOPE].value != "main":
        differing[key_text(DM_SCOPE)] = Direction.TIGHTER
    # A default that follows from a chosen key is not closed, so a value against it is a choice.
    explicit = {path: one for path, one in settings.items() if not one.is_default}
    following = {
        path
        for key, one in explicit.items()
        for path, implied in with_implied({key: one}, meant.target).items()
        if implied.is_default
    }
    differing |= {key_text(path): Direction.TIGHTER for path in following}
    chosen = []
    for path, setting in settings.items():
        if path in following and setting.is_default:
            continue
        if key_text(path) in differing and setting.is_default:
            _note_closed(path, setting, meant.target, remarks)
        elif key_text(path) in differing and any(name in secrets for name in path):
            remarks.left_out(
                "a key", "the config also uses this name as a secret value", setting.place
            )
        elif key_text(path) in differing:
            chosen.append(path)

    written = without_implied({path: settings[path] for path in chosen})
    lines = {path: set_line(path, setting.value) for path, setting in written.items()}
    refused = _refused(lines, meant)
    for path, why in refused.items():
        remarks.left_out(f"the key `{key_text(path)}`", why, settings[path].place)
    kept = {path: setting for path, setting in written.items() if path not in refused}
    return replace(meant, settings=with_implied(kept, meant.target))


def with_automations(
    meant: Deployment, stored: Sequence[Automation], original: Original, remarks: Remarks
) -> Deployment:
    """Return `meant` with each stored job that a policy can declare, and note the others."""

    def is_left_out(job: Automation) -> bool:
        what, rule = f"the automation `{job.name}`, which runs", job.rule
        return bool(
            rule and left_out_in_doubt(replace(rule, place=job.place), what, original, remarks)
        )

    # A job with no place is written as a policy's own, unmasked.
    jobs = {replace(job, place=None): job.place for job in stored if not is_left_out(job)}
    refused = _refused({job: job.text for job in jobs}, meant)
    for job, why in refused.items():
        remarks.left_out(f"the automation `{job.name}`", why, jobs[job])
    return replace(meant, automations=tuple(job for job in jobs if job not in refused))


def gateway_lines(deployment: Deployment) -> list[str]:
    written = without_implied(deployment.settings)
    return [
        *(set_line(path, setting.value) for path, setting in sorted(written.items())),
        *(job.text for job in deployment.automations),
    ]


def _refused(lines: Mapping[T, str], deployment: Deployment) -> dict[T, str]:
    """Return why a policy cannot have each of these lines that it cannot."""

    def policy_with(some: Sequence[T]) -> str:
        return "\n".join([*_holders(deployment), "gateway {", *map(lines.__getitem__, some), "}"])

    return dict(objections(list(lines), policy_with, deployment.target))


def _holders(deployment: Deployment) -> Iterator[str]:
    yield "level l {}"
    for index, agent in enumerate(deployment.agents):
        yield f"agent {name_text(agent)}: l {{ {'' if index else 'default'} }}"
    yield from (f"channel {name} {{}}" for name, account in deployment.channels if not account)


def keeping(path: KeyPath, value: object, line: str) -> str:
    """Return the advice for keeping a watched key at this value."""
    rule = raised_risk(path, value, line)
    accept = f' and `accept {rule.risk} "REASON"`' if rule else ""
    return f"write `{set_line(path, value)}`{accept} in `gateway {{ … }}`"


def _note_closed(path: KeyPath, setting: Setting, line: str, remarks: Remarks) -> None:
    rule = entry_at(path, line)
    assert isinstance(rule, Watched)
    remarks.closed(rule.effect, keeping(path, setting.value, line))
