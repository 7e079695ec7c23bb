"""One message to an agent, followed to its end."""

import re
from dataclasses import dataclass
from typing import Literal

from clawc.system.scratch_gateway.gateway import Gateway
from clawc.system.scratch_gateway.installation import Json
from clawc.system.scratch_gateway.scripted_model import Script, text_of
from clawc.system.scratch_gateway.waiting import ScratchError, wait_for

Answer = Literal["deny", "allow-once", "allow-always"]
Outcome = Literal["run", "ask", "deny"]

_REFUSAL = re.compile(
    r"exec denied|SYSTEM_RUN_DENIED|exec host not allowed|elevated is not available",
    re.IGNORECASE,
)
_DEFERRED = ("approval-pending", "approval-unavailable")
_LATE_RESULT = re.compile(r"^Exec (?:finished|denied) \(.*", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Turn:
    offered: frozenset[str]  # Empty if the message never reached the model.
    result: str | None  # The tool's result, as the model saw it.
    details: Json  # The same as OpenClaw reports it to operators: `status`, `exitCode`, ...
    prompts: tuple[Json, ...]  # Each request for approval, from `exec` or from a plugin.
    reply: str  # What the sender was told.
    requests: tuple[Json, ...]  # What the model was sent.

    @property
    def ran(self) -> bool:
        """Return whether an `exec` call started its command, with or without a prompt."""
        status = self.details.get("status")
        if status in _DEFERRED:
            return (self.result or "").startswith("Exec finished")
        return self.details.get("exitCode") is not None or status == "running"

    @property
    def outcome(self) -> Outcome:
        """Return the verdict on an `exec` call. Raise if it failed without being refused."""
        if self.prompts:
            return "ask"
        if self.ran:
            return "run"
        if "exec" not in self.offered or _REFUSAL.search(self.result or ""):
            return "deny"
        raise ScratchError(f"the command neither ran nor was refused: {self.result or self.reply}")


def take_turn(
    gateway: Gateway, session_key: str, message: str, script: Script, answer: Answer | None
) -> Turn:
    """Send a message, let the scripted model act, and return what happened.

    Each prompt gets `answer`. With None, return at the first prompt and leave it pending.
    """
    run = _Run(gateway, session_key, message, script, answer)
    end = wait_for(f"a turn in {session_key}", run.ending)
    if end["state"] in ("error", "aborted") and script.result is None:
        raise ScratchError(
            f"a turn in {session_key} failed: {end.get('errorMessage', end['state'])}"
        )
    if not all(request["path"].startswith(gateway.model_path) for request in script.requests):
        raise ScratchError("the Gateway is running an older config than the one that it was given")
    return Turn(
        offered=script.offered,
        result=run.late_result() or script.result,
        details=run.tool_details(),
        prompts=tuple(run.prompts.values()),
        reply=text_of(end.get("message") or {}),
        requests=tuple(script.requests),
    )


class _Run:
    def __init__(
        self, gateway: Gateway, key: str, message: str, script: Script, answer: Answer | None
    ) -> None:
        self.prompts: dict[str, Json] = {}
        self._gateway = gateway
        self._script = script
        self._answer = answer
        self._since = len(gateway.rpc.events)
        request = {"sessionKey": key, "message": message, "idempotencyKey": script.cue}
        if gateway.release.name == "2026.7" and not gateway.has_approver:
            # There a prompt from web chat waits half an hour even with nobody connected.
            self._id = gateway.rpc.call("agent", channel="cron", **request)["runId"]
        else:
            self._id = gateway.rpc.call("chat.send", **request)["runId"]

    def ending(self) -> Json | None:
        """Answer any new prompts, and return the event that ended the turn, or None so far."""
        rpc = self._gateway.rpc
        self._gateway.require_running()
        if rpc.closed:
            raise ScratchError("the Gateway hung up during a turn")
        ends = [e for e in self._events("chat") if e["state"] in ("final", "error", "aborted")]
        for asker in "exec", "plugin":
            for prompt in rpc.payloads(f"{asker}.approval.requested", self._since):
                if prompt["id"] not in self.prompts:
                    self.prompts[prompt["id"]] = prompt
                    if self._answer is None:
                        return {"state": "pending"}
                    rpc.call(f"{asker}.approval.resolve", id=prompt["id"], decision=self._answer)
        deferred = self.tool_details().get("status") in _DEFERRED
        return ends[0] if ends and (not deferred or self.late_result()) else None

    def tool_details(self) -> Json:
        for event in self._events("agent"):
            if event["stream"] == "tool" and event["data"].get("phase") == "result":
                return dict(event["data"].get("result", {}).get("details") or {})
        return {}

    def late_result(self) -> str | None:
        """Return a deferred command's result, which reaches the model in a later message."""
        for request in self._script.requests[1:]:
            told = [text_of(m) for m in request["messages"] if m["role"] == "user"]
            if found := _LATE_RESULT.search("\n".join(told).rpartition(self._script.cue)[2]):
                return found[0]
        return None

    def _events(self, name: str) -> list[Json]:
        payloads = self._gateway.rpc.payloads(name, self._since)
        return [payload for payload in payloads if payload.get("runId") == self._id]
