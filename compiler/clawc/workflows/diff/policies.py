"""Differences between two policies: in what they deploy, and in the limits that they set."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import has_errors
from clawc.diagnostics.place import Place, SourceText
from clawc.diagnostics.secrets import may_hold_secret
from clawc.language.resolve.imports import LoneText
from clawc.model.change import NOT_GRANTED, Change, Direction, widenings, widenings_first
from clawc.model.keys.settings import set_line
from clawc.model.keys.table import key_text
from clawc.model.policy import Policy
from clawc.openclaw.emit.enforceable import check_enforceable
from clawc.proof.compare.deployments import compare_deployments
from clawc.proof.compare.folders import folder_changes
from clawc.proof.compare.settings import SET, free_key_changes
from clawc.proof.merge.objections import granted_by_sets
from clawc.proof.pipeline import resolve_policy
from clawc.workflows.diff.accepts import accept_changes
from clawc.workflows.diff.libraries import library_changes
from clawc.workflows.diff.restrictions import assertion_changes, ceiling_changes, forbid_changes


def compare_policies(old: Policy, new: Policy) -> list[Change]:
    """Return every difference in meaning, widenings first."""
    before, after = old.deployment, new.deployment
    changes = [
        # A policy's exposures are its accepts over again, without their reasons.
        *(change for change in compare_deployments(before, after) if change.capability != "accept"),
        *free_key_changes(before, after),
        *folder_changes(before.settings, after.settings, new.agents),
        *([] if old.agents and new.agents else library_changes(old, new)),
        *ceiling_changes(old, new),
        *forbid_changes(old, new),
        *assertion_changes(old, new),
        *accept_changes(old, new),
    ]
    changes += _side_effects(old, new, {change.new_place for change in widenings(changes)})
    return widenings_first(map(_without_secret, changes))


def _side_effects(old: Policy, new: Policy, shown: set[Place | None]) -> Iterator[Change]:
    """Yield what the `set` lines newly grant beyond the rest of the policy, as by ending the guard.

    Only a build shows that. Without one, each new line that is not `shown` to widen is unknown.
    """
    if not new.deployment.settings:
        return
    if not _can_build(new):
        for path, one in new.deployment.settings.items():
            if one != old.deployment.settings.get(path) and one.place not in shown:
                after = f"{set_line(path, one.value)}, in a file that cannot be built as it is"
                item = key_text(path)
                yield Change(SET, Direction.UNKNOWN, NOT_GRANTED, after, item, new_place=one.place)
        return
    found = list(granted_by_sets(new))
    known = {_effect(one) for one in granted_by_sets(old)} if found and _can_build(old) else set()
    for change in found:
        if _effect(change) not in known:
            yield replace(change, old_place=None)


def _can_build(policy: Policy) -> bool:
    return bool(policy.agents) and not has_errors(check_enforceable(policy))


def _effect(change: Change) -> Change:
    return replace(change, old_place=None, new_place=None)


def _without_secret(change: Change) -> Change:
    """Drop a command that would repeat a secret of its rule."""
    is_command = change.capability in ("allow", "ask", "deny", "exec", "fallback")
    if is_command and change.witness and may_hold_secret(" ".join(change.witness)):
        return replace(change, witness=None)
    return change


def brought_by_policy(policy: Policy) -> list[Change]:
    """Return the changes from an empty file to this policy."""
    empty = LoneText(SourceText(policy.name, ""))
    changes = compare_policies(resolve_policy(empty, policy.deployment.target).required(), policy)
    return only_grants(changes) if policy.agents else changes


def only_grants(changes: list[Change]) -> list[Change]:
    """Return what a new gateway grants. Limits that come with its agents tighten nothing."""
    return [
        replace(change, direction=Direction.LOOSER) if change.direction.may_widen else change
        for change in changes
        if change.direction is not Direction.TIGHTER
    ]
