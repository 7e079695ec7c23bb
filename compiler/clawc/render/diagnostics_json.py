"""Diagnostics as JSON data."""

from collections.abc import Iterable

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Key, Place, Span
from clawc.model.documents import JsonObject


def diagnostics_data(diagnostics: Iterable[Diagnostic]) -> JsonObject:
    return {"diagnostics": [_diagnostic(found) for found in diagnostics]}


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
