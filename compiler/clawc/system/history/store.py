"""An installation's stored calls, each once, with the answer to its prompt. It only reads."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clawc.model.gateway.state import State
from clawc.openclaw.transcript import Call, Outcome, as_object, calls_in
from clawc.system.files.text import folder_entries, unreadable
from clawc.system.history.events import decoded_event
from clawc.system.history.sessions import sessions_of
from clawc.system.history.tables import columns_of, rows
from clawc.system.state.paths import StatePaths, is_present

_PROMPTS = "operator_approvals"
_ANSWERS = {("allowed", "user"): Outcome.APPROVED, ("denied", "user"): Outcome.DENIED}


class _Prompt(NamedTuple):
    at: int
    answer: Outcome
    command: str | None


class History:
    """The stored calls of one installation. Raises InputError for a part that cannot be read."""

    def __init__(self, paths: StatePaths, state: State) -> None:
        self._folder, self._database = paths.state_dir / "agents", paths.database
        self._in_database = state.release.approvals_in_database
        _require_usual_place(state, self._folder)
        self._has_prompts = is_present(self._database) and bool(
            columns_of(self._database, _PROMPTS)
        )

    def calls(self) -> Iterator[tuple[str, Call]]:
        """Yield each call with its agent, and then each command that only a prompt remembers."""
        prompts = self._prompts()
        for folder in folder_entries(self._folder):
            if os.path.isfile(folder):  # noqa: PTH113 (Path's own can raise)
                continue
            for call in self._distinct_calls(folder):
                if candidates := prompts.get((folder.name, call.id)):
                    _answer(call, candidates)
                yield folder.name, call
        for (agent, call_id), unclaimed in prompts.items():
            for at, answer, command in unclaimed:
                if command is not None:
                    yield agent, Call(call_id, at, "exec", {"command": command}, answer)

    def _distinct_calls(self, folder: Path) -> Iterator[Call]:
        seen: set[int] = set()  # hashes, as a million whole keys would not fit
        for session in sessions_of(folder, in_database=self._in_database):
            for call in calls_in(session):
                # An earlier copy may end before the answer, and a denial must never be lost.
                command, is_denied = call.arguments.get("command"), call.outcome is Outcome.DENIED
                key = hash((call.id, call.at, call.tool, str(command), is_denied))
                if key not in seen:
                    seen.add(key)
                    yield call

    def _prompts(self) -> dict[tuple[str, str], list[_Prompt]]:
        found: dict[tuple[str, str], list[_Prompt]] = {}
        columns = (
            "source_agent_id, source_tool_call_id, CAST(created_at_ms AS INTEGER), "
            "status, terminal_reason, presentation_json"
        )
        stored = rows(self._database, _PROMPTS, ("rowid",), columns) if self._has_prompts else ()
        for number, agent, call_id, at, status, reason, text in stored:
            shown = decoded_event(str(self._database), text, f"prompt {number}")
            command = shown.get("commandText")
            prompt = _Prompt(
                at or 0,
                _ANSWERS.get((status, reason), Outcome.UNANSWERED),
                command if isinstance(command, str) else None,
            )
            key = str(agent or shown.get("agentId") or "main"), str(call_id)
            found.setdefault(key, []).append(prompt)
        return found


def _answer(call: Call, candidates: list[_Prompt]) -> None:
    """Move the call's own prompts into its outcome. Some providers give many calls one id."""
    during = [one for one in candidates if call.at <= one.at <= (call.ended or one.at)]
    if not call.ended or call.outcome is Outcome.REFUSED:  # time alone would give it another's
        during = [one for one in during if one.command == call.arguments.get("command")][:1]
    for prompt in during:
        candidates.remove(prompt)
        if call.outcome is not Outcome.DENIED:
            call.outcome = prompt.answer


def _require_usual_place(state: State, agents: Path) -> None:
    config = state.documents.config
    written = as_object(config.data.get("session")).get("store")
    usual = agents / "{agentId}" / "sessions" / "sessions.json"
    if written and os.path.realpath(os.path.expanduser(str(written))) != os.path.realpath(usual):  # noqa: PTH111
        reason = "`session.store` moves the history, and clawc reads it only from the usual place"
        raise unreadable(config.name, reason, "use `clawc drift`, which needs no history")
