"""Differences between two policies: in what they deploy, and in the limits that they set."""

from dataclasses import replace

from clawc.diagnostics.place import SourceText
from clawc.diagnostics.secrets import may_hold_secret
from clawc.language.resolve.imports import LoneText
from clawc.model.change import Change, Direction, widenings_first
from clawc.model.policy import Policy
from clawc.proof.compare.deployments import compare_deployments
from clawc.proof.compare.folders import folder_changes
from clawc.proof.pipeline import resolve_policy
from clawc.workflows.diff.accepts import accept_changes
from clawc.workflows.diff.libraries import library_changes
from clawc.workflows.diff.restrictions import assertion_changes, ceiling_changes, forbid_changes


def compare_policies(old: Policy, new: Policy) -> list[Change]:
    """Return every difference in meaning, widenings first."""
    # A policy's exposures are its accepts over again, without their reasons.
    before, after = (replace(policy.deployment, exposures=frozenset()) for policy in (old, new))
    changes = [
        *compare_deployments(before, after),
        *folder_changes(before.settings, after.settings, new.agents),
        *([] if old.agents and new.agents else library_changes(old, new)),
        *ceiling_changes(old, new),
        *forbid_changes(old, new),
        *assertion_changes(old, new),
        *accept_changes(old, new),
    ]
    return widenings_first(map(_without_secret, changes))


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
