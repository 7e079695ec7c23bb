"""Policies from text, for tests."""

from clawc.diagnostics.place import SourceText
from clawc.pipeline import resolve_policy
from clawc.resolve.imports import LoneText


def resolved(text, target=None):
    """The policy that `text` means, without its risks, ceilings or assertions being checked."""
    return resolve_policy(LoneText(SourceText("policy.clawpolicy", text)), target).required()
