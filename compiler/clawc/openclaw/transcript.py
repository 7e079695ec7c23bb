"""Finds the tool calls in a session's transcript, and what became of each.

A model wrote the calls and the text of their results, so nothing here is trusted to have a shape.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Json = Mapping[str, Any]

_NESTED = "openclaw.nested-tool.v1"
_WRAPPER = "tool_call"
_SELECTORS = ("id", "toolId", "name")
_DEFERRED = "approval-pending"
_LATEST_MS = 2**45  # past the year 3000
_ERROR_HEAD = 2_000
_EXEC_DENIED = r"Exec denied \([^\n()]{0,200}?id=(?P<id>[\w-]+), (?P<reason>[^\n()]{0,200})"
_LATE_RESULT = re.compile(
    rf"Exact completion details:\n(?:{_EXEC_DENIED}"
    r"|Exec finished \([^\n()]{0,200}?id=(?P<finished>[\w-]+))"
)
_DENIAL = re.compile(rf"^{_EXEC_DENIED}", re.MULTILINE)
_REFUSAL = re.compile(
    r"exec denied|SYSTEM_RUN_DENIED|exec host not allowed|elevated is not available"
    r"|denied by clawc-guard|\ATool \S+ not found|Unknown tool id|Path escapes sandbox root",
    re.IGNORECASE,
)


class Outcome(StrEnum):
    """What became of a call. One that RAN may have had a prompt that was not stored."""

    RAN = "ran"
    APPROVED = "approved"
    DENIED = "denied"  # by a person
    UNANSWERED = "unanswered"
    REFUSED = "refused"  # by the config, the approvals or the guard
    UNKNOWN = "unknown"


@dataclass(slots=True)
class Call:
    """One stored tool call. Times are milliseconds since 1970; `ended` is None with no result.

    `at` is 0 if no usable time was stored.
    """

    id: str
    at: int
    tool: str
    arguments: Json
    outcome: Outcome = Outcome.UNKNOWN
    ended: int | None = None


def calls_in(events: Iterable[Json]) -> Iterator[Call]:
    """Yield each call of one session, once its outcome is known or the session ends."""
    waiting: dict[str, Call] = {}
    deferred: dict[str, Call] = {}
    for event in events:
        message = as_object(event.get("message"))
        role, at = message.get("role"), _time(message.get("timestamp"))
        if role == "assistant":
            yield from waiting.values()  # the model went on without their results
            waiting = {}
            for call in _requested(message, at):
                if twin := waiting.get(call.id):
                    yield twin
                waiting[call.id] = call
        elif role == "toolResult" and (own := waiting.pop(_text(message.get("toolCallId")), None)):
            details = as_object(message.get("details"))
            if details.get("status") == _DEFERRED:
                own.outcome, own.ended = Outcome.UNANSWERED, at
                deferred[_text(details.get("approvalId")) or own.id] = own
            else:
                own.outcome, own.ended = _outcome(message, bool(message.get("isError"))), at
                yield own
        elif role == "custom" and message.get("customType") == _NESTED:
            yield _nested(as_object(message.get("details")), waiting)
        elif role == "user" and deferred and (late := _LATE_RESULT.search(_content(message))):
            yield from _settled(late, deferred)
    yield from waiting.values()
    yield from deferred.values()


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _requested(message: Json, at: int) -> Iterator[Call]:
    for block in _blocks(message):
        if block.get("type") == "toolCall":
            tool, arguments = _text(block.get("name")), as_object(block.get("arguments"))
            if tool == _WRAPPER:
                tool, arguments = _unwrapped(arguments)
            yield Call(_text(block.get("id")), at, tool, arguments)


def _unwrapped(arguments: Json) -> tuple[str, Json]:
    """Return the call inside tool search's wrapper, whose selector is `SOURCE:OWNER:NAME`."""
    selector = next((key for key in _SELECTORS if _text(arguments.get(key))), None)
    if selector is None:
        return _WRAPPER, arguments
    beside = {key.removeprefix("args."): arguments[key] for key in arguments if key != selector}
    inner = as_object(arguments.get("args") or arguments.get("input"))
    return arguments[selector].strip().rpartition(":")[2], inner or beside


def _nested(details: Json, waiting: dict[str, Call]) -> Call:
    """Return a call that another tool made. It stands in for a wrapper that asked for it."""
    tool, parent = _text(details.get("toolName")), _text(details.get("parentToolCallId"))
    arguments = as_object(details.get("input"))
    if parent in waiting and waiting[parent].tool == tool:
        wrapper = waiting.pop(parent)
        arguments = arguments or wrapper.arguments  # a large input is stored only there
    outcome = _outcome(as_object(details.get("result")), bool(details.get("isError")))
    at, ended = _time(details.get("startedAt")), _time(details.get("timestamp"))
    return Call(_text(details.get("toolCallId")), at, tool, arguments, outcome, ended)


def _settled(late: re.Match[str], deferred: dict[str, Call]) -> Iterator[Call]:
    """Note a deferred call's late result, and yield the call if nothing can change it any more.

    Any sender can write that a call finished, so only a denial is final.
    """
    if call := deferred.get(late["finished"]):
        call.outcome = Outcome.RAN
    elif call := deferred.get(late["id"]):
        call.outcome = _denial(late["reason"])
        if call.outcome is Outcome.DENIED:
            yield deferred.pop(late["id"])


def _outcome(result: Json, is_error: bool) -> Outcome:
    details = as_object(result.get("details"))
    if isinstance(wrapped := details.get("result"), dict) and "tool" in details:
        result, details = wrapped, as_object(wrapped.get("details"))
    status = details.get("status")
    # A command that started can print anything, a refusal's words included.
    if details.get("exitCode") is not None or status == "running":
        return Outcome.RAN
    if status in (_DEFERRED, "approval-unavailable"):
        return Outcome.UNANSWERED
    if not is_error and status not in ("failed", "error", "blocked"):
        return Outcome.RAN
    said = (_text(details.get("error")) or _content(result))[:_ERROR_HEAD]
    if denial := _DENIAL.search(said):
        return _denial(denial["reason"])
    if said.startswith("Denied by user"):
        return Outcome.DENIED
    if said.startswith(("Approval timed out", "Approval cancelled")):
        return Outcome.UNANSWERED
    return Outcome.REFUSED if status == "blocked" or _REFUSAL.search(said) else Outcome.UNKNOWN


def _denial(reason: str) -> Outcome:
    if reason.startswith("user-denied"):
        return Outcome.DENIED
    return Outcome.UNANSWERED if reason.startswith("approval-") else Outcome.REFUSED


def _blocks(message: Json) -> Iterator[Json]:
    content = message.get("content")
    return map(as_object, content if isinstance(content, list) else ())


def _content(message: Json) -> str:
    whole = _text(message.get("content"))
    return whole or "\n".join(_text(block.get("text")) for block in _blocks(message))


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _time(value: object) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < _LATEST_MS else 0
