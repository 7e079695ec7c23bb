"""Warns of a line that has no effect, given the other settings of its level or agent."""

from collections.abc import Iterator

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Span
from clawc.language.resolve.draft import Draft
from clawc.language.syntax.tree import Statement, Word
from clawc.model.agent.files import FILE_TOOLS, TOOLS_UNDER_HIDE, TOOLS_UNDER_WEB, FileScope
from clawc.model.agent.posture import Posture


def moot_lines(statements: list[Statement], draft: Draft) -> Iterator[Diagnostic]:
    added = [statement for statement in statements if not statement.dropped]
    for statement in added:
        if cause := _cause(statement.keyword.text, draft.posture):
            yield _warning(statement.span, *cause, draft)
    confirmed = [word for each in added if each.keyword.text == "confirm" for word in each.values]
    if confirmed:
        yield from _moot_confirmations(confirmed, draft)


def _moot_confirmations(words: list[Word], draft: Draft) -> Iterator[Diagnostic]:
    """Warn of each `confirm` name that matches no granted tool, as a misspelt one would."""
    posture = draft.posture
    tools = posture.confirmations.tools
    offered = posture.confirmations.offered(posture.may_use, posture.tools.external)
    written, useful = ({draft.places["confirm", one] for one in some} for some in (tools, offered))
    for word in words:
        if word.span in written and word.span not in useful:
            hint = "check its spelling against `tools`, or remove it: `confirm` grants nothing"
            yield _warning(word.span, f"without the tool `{word.text}`", hint, "tools", draft)


def _cause(keyword: str, posture: Posture) -> tuple[str, str, str] | None:
    """Return why a setting does nothing, a hint, and the setting that decides it."""
    listing, files = posture.execution.rules_matter, posture.uses_any(FILE_TOOLS)
    if keyword in ("allow", "safe-bins", "skill-programs", "env") and not listing:
        hint = "write `exec allowlist` or `exec ask` to use it, or remove it"
        return f"under `exec {posture.execution.mode}`", hint, "exec"
    if keyword == "ask" and not posture.has_exec:
        return "under `exec deny`", "remove it: `ask` lets no command run", "exec"
    if keyword == "web" and posture.web.limited and not posture.uses_any(TOOLS_UNDER_WEB):
        return "without `web_fetch`", "add `tools web_fetch` to use it, or remove it", "tools"
    binds = {"hide": posture.uses_any(TOOLS_UNDER_HIDE), "folder": files or listing}
    if keyword == "folder" and posture.folders.attachable():
        return None
    if not binds.get(keyword, True):
        return (
            "without a file tool",
            "move it to a level or agent that has `tools read`, or remove it",
            "tools",
        )
    if keyword == "folder" and posture.files is FileScope.ANYWHERE and (files or not listing):
        return (
            "for file tools under `files anywhere`",
            "write `files workspace` to limit them to the workspace and the listed folders",
            "files",
        )
    return None


def _warning(span: Span, why: str, hint: str, decider: str, draft: Draft) -> Diagnostic:
    decided = draft.places.get((decider, ""))
    return Diagnostic(
        "moot-rule",
        f"this has no effect {why}",
        span,
        hint,
        related=(Label(decided, "because of this setting"),) if decided else (),
        severity=Severity.WARNING,
    )
