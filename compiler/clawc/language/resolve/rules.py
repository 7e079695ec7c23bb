"""`allow`, `ask` and `deny`, and `drop` before them."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.language.resolve.command_sets import CommandSets
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.lists import nothing_to_drop
from clawc.language.syntax.tree import Command, SetUse, Spelling, Statement
from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.agent.files import FILE_TOOLS
from clawc.model.patterns.rule import Rule
from clawc.releases.release import Release

# The values of `ask` in OpenClaw's own config.
_ASK_MODES = {"off": "exec allowlist", "on-miss": "exec ask", "always": "exec always-ask"}


def apply_rules(draft: Draft, statement: Statement, sets: CommandSets) -> None:
    keyword = statement.keyword.text
    held = draft.rules_under(keyword)
    for command in statement.commands:
        if keyword != "allow":
            _refuse_non_command(statement, command, draft.scope.release)
        rules = sets.rules_of(command)
        if not statement.dropped:
            if isinstance(command, SetUse):  # the grant is this line, wherever the set is
                rules = tuple(replace(rule, place=statement.span) for rule in rules)
            held |= dict.fromkeys(rules)
        elif any(rule in held for rule in rules):
            for rule in rules:
                held.pop(rule, None)
        elif keyword != "allow" or not _still_runs(rules, draft):  # else `drops_undone` speaks
            raise nothing_to_drop("this rule", command.span)


def drops_undone(statement: Statement, draft: Draft, sets: CommandSets) -> Iterator[Diagnostic]:
    """Report a `drop allow` whose commands the agent would run all the same."""
    for command in statement.commands:
        if _still_runs(sets.rules_of(command), draft):
            yield Diagnostic(
                "cannot-except",
                "these commands still run: `drop` only removes a rule as it was written",
                statement.span,
                "write `deny` in place of `drop allow`",
            )


def _still_runs(dropped: tuple[Rule, ...], draft: Draft) -> bool:
    mode = ExecMode.FULL if draft.posture.execution.mode is ExecMode.FULL else ExecMode.ALLOWLIST
    exceptions = (*draft.deny_rules, *draft.ask_rules)
    remaining = Execution(mode, tuple(draft.rules), deny_rules=exceptions)
    with_dropped = replace(remaining, rules=remaining.rules + dropped)
    if with_dropped.changes_from(remaining):
        return False
    alone = Execution(ExecMode.ALLOWLIST, dropped, deny_rules=exceptions)
    return not exceptions or bool(alone.changes_from(replace(alone, rules=())))


def _refuse_non_command(statement: Statement, command: Command, release: Release) -> None:
    """Refuse a tool's name in `ask` or `deny`, where it would only match a program of that name."""
    if isinstance(command, SetUse) or command.program.spelling is not Spelling.BARE:
        return
    keyword, word = statement.keyword.text, command.program
    name = word.text.lower().rstrip(",")
    if keyword == "ask" and name in _ASK_MODES and not command.items:
        message = f"`ask` takes a command, and `{name}` is a mode"
        hint = f"write `{_ASK_MODES[name]}`"
    elif name in release.tools or name in release.groups or ("__" in name and "/" not in name):
        message = f"`{keyword}` takes a command, and `{name}` is a tool"
        instead = _for_a_tool(keyword, name, release)
        for_paths = ', or `hide "GLOB"` for some paths' * (name in FILE_TOOLS)
        hint = f"write `{instead}`{for_paths}; for a program of that name, write its path"
    else:
        return
    raise InputError(Diagnostic("bad-pattern", message, word.span, hint))


def _for_a_tool(keyword: str, name: str, release: Release) -> str:
    setting = release.setting_tools.get(name)
    if setting == "exec":
        return "exec always-ask" if keyword == "ask" else "exec deny"
    if keyword == "ask":
        return f"confirm {name}"
    return {"browser": "browser off", "delegate": "drop delegate …"}.get(
        setting or "", f"drop tools {name}"
    )
