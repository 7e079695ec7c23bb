"""An agent's `confirm`, `web`, `folder`, `hide` and `env`, within what a policy can say.

A grant that cannot be written is left out. A limit that cannot be written takes its tools with it.
"""

from collections.abc import Callable
from dataclasses import replace

from clawc.model.agent.browser import Browser
from clawc.model.agent.confirmations import Confirmations
from clawc.model.agent.files import TOOLS_UNDER_HIDE, TOOLS_UNDER_WEB, Folders, Hidden
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import Tools
from clawc.model.agent.web import Web
from clawc.model.names import NO_NAMES, Names
from clawc.model.places import place_of
from clawc.model.wording import string_text
from clawc.workflows.importer.language import agent_with, resolved
from clawc.workflows.importer.original import Original
from clawc.workflows.importer.remarks import Remarks


def with_written_limits(
    written: Posture, found: Posture, original: Original, remarks: Remarks
) -> Posture:
    """Return `written` with the settings of `found`, the posture as it was read."""

    def sayable(
        keyword: str, what: str, names: frozenset[str], line: Callable[[str], str] | None = None
    ) -> frozenset[str]:
        def policy_with(texts: str) -> str:
            return agent_with("tools any\n" + (line(texts) if line else f"{keyword} {texts}"))

        place = place_of(found.places, keyword)
        valid = original.sayable(names, what, policy_with, place, remarks, string_text)
        if not valid:
            return valid
        text = policy_with(", ".join(map(string_text, sorted(valid))))
        read_back = resolved(text, original.target.name).agents["a"].posture.places
        for name in sorted(changed := {one for one in valid if (keyword, one) not in read_back}):
            remarks.left_out(
                f"the {what} `{name}`", "it would mean something else in a policy", place
            )
        return valid - changed

    def without(tools: frozenset[str], keyword: str) -> Tools:
        why = f"a policy cannot express all of its `{keyword}`"
        remarks.left_out("the tools that it limits", why, place_of(found.places, keyword))
        return replace(written.tools, builtin=written.tools.builtin - tools)

    if found.web.hosts is not None and written.uses_any(TOOLS_UNDER_WEB):
        if hosts := sayable("web", "host", found.web.hosts):
            written = replace(written, web=Web(hosts))
        else:
            written = replace(written, tools=without(TOOLS_UNDER_WEB, "web"))
    if found.hidden and written.uses_any(TOOLS_UNDER_HIDE):
        if sayable("hide", "hidden path", found.hidden.globs) == found.hidden.globs:
            written = replace(written, hidden=Hidden(found.hidden.globs))
        else:
            written = replace(written, tools=without(TOOLS_UNDER_HIDE, "hide"))
    confirmed = found.confirmations.offered(written.may_use, written.tools.external)
    if sayable("confirm", "confirmed tool", confirmed) == confirmed:
        written = replace(written, confirmations=Confirmations(confirmed))
    else:
        tools = Tools(without(written.tools.builtin, "confirm").builtin)
        written = replace(written, tools=tools, browser=Browser(), delegates=NO_NAMES)
    folders = frozenset(
        folder
        for folder in sorted(found.folders.listed - found.folders.overridden())
        if sayable("folder", "folder", frozenset({folder.path}), "folder {} ro".format)
    )
    names = found.env.listed if written.execution.rules_matter else frozenset()
    return replace(written, folders=Folders(folders), env=Names(sayable("env", "variable", names)))
