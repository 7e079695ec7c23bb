"""Results as JSON, for scripts."""

import json

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Key, Place, Span
from clawc.model.change import Change
from clawc.model.gateway.documents import JsonObject
from clawc.workflows.formats.results import Findings, Result
from clawc.workflows.formats.terminal import LEGACY_COMMAND


def result_data(result: Result) -> JsonObject:
    diagnostics = [_diagnostic(found) for found in result.diagnostics]
    if isinstance(result, Findings):
        return {**result.data, "diagnostics": diagnostics}
    return {
        "verdict": result.verdict.value,
        "old": result.old,
        "new": result.new,
        "changes": [_change(each, result.advice.get(each)) for each in result.in_review_order],
        **result.data,
        "diagnostics": diagnostics,
    }


def printed_json(data: JsonObject) -> str:
    """Return JSON text that is ASCII only, and so safe to show in a terminal or a log."""
    return json.dumps(data, indent=2).replace(LEGACY_COMMAND, r"#\u0023[") + "\n"


def place_data(place: Place | None) -> JsonObject:
    span = place if isinstance(place, Span) else None
    return {
        "file": place.file if place else None,
        "line": span and span.line,
        "column": span and span.column,
        "end_line": span and span.end_line,
        "end_column": span and span.end_column,
        "key": place.path or None if isinstance(place, Key) else None,
    }


def _diagnostic(found: Diagnostic) -> JsonObject:
    return {
        "code": found.code,
        "severity": found.severity.value,
        "message": found.message,
        **place_data(found.place),
        "label": found.label,
        "hint": found.hint,
        "witness": found.witness and list(found.witness),
        "related": [{**place_data(label.place), "label": label.text} for label in found.related],
    }


def _change(change: Change, advice: str | None) -> JsonObject:
    """Return a change as JSON. `agent` is null when the change affects several agents."""
    return {
        "agent": change.agents[0] if len(change.agents) == 1 else None,
        "agents": list(change.agents),
        "policies": list(change.policies),
        "capability": change.capability,
        "item": change.item or None,
        "direction": change.direction.value,
        "before": change.before,
        "after": change.after,
        "witness": list(change.witness) if change.witness else None,
        "layer": change.layer,
        "old_place": change.old_place and place_data(change.old_place),
        "new_place": change.new_place and place_data(change.new_place),
        "hint": advice,
    }
