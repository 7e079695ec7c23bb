"""The checks of what only the guard holds: its own presence, and the limits on tools."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from clawc.model.agent.files import FileScope
from clawc.model.agent.posture import Posture
from clawc.model.gateway.documents import JsonObject
from clawc.model.wording import string_text
from clawc.openclaw.guard_plugin import INTERLOCK_PROVIDER, PLUGIN_ID
from clawc.system.scratch_gateway.assembly import ScratchGateway
from clawc.system.scratch_gateway.waiting import ScratchError
from clawc.workflows.probe.checks import Check, Stage, compared, not_checked

# The name of every file that is tried. None exists, so a call that gets through does nothing.
_ABSENT = "clawc-probe-absent"
_EDIT = {"edits": [{"oldText": _ABSENT, "newText": ""}]}
_CLICK = {"action": "act", "request": {"kind": "click", "ref": _ABSENT}}
_BLANKS: JsonObject = {"string": _ABSENT, "number": 1, "integer": 1, "boolean": False, "array": []}
_REFUSED, _ASKED, _LET_THROUGH = "refused by the guard", "asks", "let through"


def missing_guard_check(scratch: ScratchGateway) -> Check:
    """Start the Gateway with the guard's folder moved away. This leaves it stopped."""
    folder, refused = scratch.installation.guard_folder, "it refuses to start"
    scratch.gateway.stop()
    aside = folder.rename(scratch.installation.root / PLUGIN_ID)
    try:
        scratch.gateway.start()
        observed = "it starts"
    except ScratchError as error:
        observed = refused if INTERLOCK_PROVIDER in scratch.gateway.log() else str(error)
    finally:
        scratch.gateway.stop()
        aside.rename(folder)
    return compared(Stage.GUARD, "the Gateway, with the guard's folder gone", refused, observed)


@dataclass(frozen=True, slots=True)
class LimitDrill:
    """The checks of one agent's `confirm`, `web`, `folder` and `hide`.

    `schemas` holds the parameters of each tool that it is offered.
    """

    scratch: ScratchGateway
    agent: str
    session: str | None
    posture: Posture
    schemas: dict[str, JsonObject]

    def checks(self) -> Iterator[Check]:
        yield from self._confirmations()
        if self.posture.web.limited:
            # The address is the scripted model's own, so nothing leaves this machine.
            what, url = "a host outside `web`", self.scratch.model.url
            if not self.posture.web.reaches("127.0.0.1"):
                yield self._check(what, "web_fetch", {"url": url}, _REFUSED)
        for glob in sorted(self.posture.hidden.globs):
            path = re.sub(r"\*+", "x", glob.removeprefix("**/")) + f"/{_ABSENT}"
            yield self._check(f"under `hide {string_text(glob)}`", "read", {"path": path}, _REFUSED)
        if self.posture.folders and self.posture.files is FileScope.WORKSPACE:
            yield from self._folders()

    def _confirmations(self) -> Iterator[Check]:
        confirmations = self.posture.confirmations
        tools = sorted(filter(confirmations.covers, self.schemas))
        for tool in tools:
            # `exec` asks in the checks of commands, and `process` needs one that is running.
            if tool == "web_fetch" and self.posture.web.limited:
                why = "`web` admits only hosts that the probe does not contact"
                yield not_checked(Stage.LIMITS, "web_fetch, under `confirm`", why)
            elif tool not in ("exec", "process"):
                yield self._check("under `confirm`", tool, self._admitted_call(tool), _ASKED)
        for entry in sorted(confirmations.tools):
            if not any(tool.startswith(entry.removesuffix("*")) for tool in tools):
                yield not_checked(Stage.LIMITS, f"`confirm {entry}`", _not_offered(entry))

    def _admitted_call(self, tool: str) -> JsonObject:
        """Return arguments that the tool's schema and the agent's other limits accept."""
        if tool == "browser":
            return _CLICK
        if tool == "web_fetch":
            return {"url": self.scratch.model.url}
        return dict(_least_value(self.schemas[tool]))

    def _folders(self) -> Iterator[Check]:
        folders = self.posture.folders
        places = {f"in `folder {folder}`": folder.path for folder in sorted(folders.listed)}
        for what, place in {**places, "outside each `folder`": f"/{_ABSENT}"}.items():
            path = f"{place.rstrip('/')}/{_ABSENT}"
            for tool, more in (("read", {}), ("edit", _EDIT)):
                if tool in self.schemas:
                    reaches = folders.reach(path, writing=tool == "edit")
                    admitted = _ASKED if self.posture.confirmations.covers(tool) else _LET_THROUGH
                    is_open = reaches and not self.posture.hidden.covers(path)
                    expected = admitted if is_open else _REFUSED
                    yield self._check(what, tool, {"path": path, **more}, expected)

    def _check(self, what: str, tool: str, arguments: JsonObject, expected: str) -> Check:
        what = f"{tool}, {what}"
        if tool not in self.schemas:
            return not_checked(Stage.LIMITS, what, _not_offered(tool))
        turn = self.scratch.call_tool(self.agent, tool, arguments, session=self.session)
        result = turn.result or ""
        if turn.prompts:
            observed = _ASKED
        elif result.startswith("Validation failed"):
            return not_checked(Stage.LIMITS, what, "the probe found no arguments that it takes")
        else:
            observed = _REFUSED if f"denied by {PLUGIN_ID}" in result else _LET_THROUGH
        return compared(Stage.LIMITS, what, expected, observed)


def _not_offered(tool: str) -> str:
    return f"the temporary installation does not offer the agent {tool}"


def _least_value(schema: JsonObject) -> Any:
    """Return a value with only what a JSON schema requires."""
    if choices := schema.get("enum"):
        return choices[0]
    if schema.get("type") == "array" and schema.get("minItems"):
        return [_least_value(schema.get("items", {}))]
    if (kind := schema.get("type")) in tuple(_BLANKS):
        return _BLANKS[kind]
    properties = schema.get("properties", {})
    return {name: _least_value(properties.get(name, {})) for name in schema.get("required", ())}
