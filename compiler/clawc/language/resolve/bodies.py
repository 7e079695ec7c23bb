"""Applies the block of a level or an agent to what it inherits, and finishes the posture."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.language.resolve import rules, tools
from clawc.language.resolve.command_sets import CommandSets
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.lists import apply_delegate, apply_env, apply_safe_bins, apply_skills
from clawc.language.resolve.moot import moot_lines
from clawc.language.resolve.reach import apply_folder, apply_hide, overridden_folders
from clawc.language.resolve.settings import REPLACING, accept
from clawc.language.resolve.values import Values, once_each, written_twice
from clawc.language.syntax.tree import Block, Statement, settings_of
from clawc.model.agent.execution import ExecMode, Host, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode

_SETTERS = {
    **REPLACING,
    "tools": tools.apply_tools,
    "confirm": tools.apply_confirm,
    "folder": apply_folder,
    "hide": apply_hide,
    "env": apply_env,
    "skills": apply_skills,
    "safe-bins": apply_safe_bins,
    "delegate": apply_delegate,
    "accept": accept,
}


def apply_block(parent: Draft, block: Block, sets: CommandSets) -> Draft:
    """Return a copy of `parent` with the block's settings applied, all but `default`."""
    parent.scope.count_copy(parent.size, block.span)
    draft, problems = parent.child(), parent.scope.problems
    errors_before = problems.errors
    statements = [each for each in settings_of(block) if each.keyword.text != "default"]
    once_each((each for each in statements if each.keyword.text in REPLACING), problems)
    applied = []
    for statement in statements:
        with problems.collecting():
            _apply(draft, statement, sets)
            applied.append(statement)
    _check_accepts(statements, draft)
    draft.sound &= block.intact and len(applied) == len(statements)
    draft.sound &= problems.errors == errors_before
    if draft.sound:
        problems.add(*moot_lines(statements, draft))
        problems.add(*overridden_folders(statements, draft))
        for statement in statements:
            problems.add(*_drops_undone(statement, draft, sets))
    return draft


def finish(draft: Draft) -> Posture:
    execution = draft.posture.execution
    sandboxed = draft.posture.sandbox.mode is SandboxMode.ALL
    host = draft.host or Host(HostKind.SANDBOX if sandboxed else HostKind.GATEWAY)
    if execution.rules_matter:
        execution = replace(execution, host=host, rules=tuple(draft.rules))
    else:
        execution = replace(execution, host=host, safe_bins=frozenset(), skill_programs=False)
    if execution.mode is not ExecMode.DENY:
        asked, denied = tuple(draft.ask_rules), tuple(draft.deny_rules)
        execution = replace(execution, ask_rules=asked, deny_rules=denied)
    return replace(draft.posture, execution=execution, places=draft.places).with_plainest_host()


def _apply(draft: Draft, statement: Statement, sets: CommandSets) -> None:
    keyword = statement.keyword.text
    if statement.commands:
        rules.apply_rules(draft, statement, sets)
    else:
        draft.scope.count_copy(len(draft.places), statement.span)
        values = Values(statement, "level", draft.scope.problems)
        _SETTERS[keyword](draft, values)
        values.finish()
    if not statement.dropped:
        draft.places[keyword, ""] = statement.span


def _check_accepts(statements: list[Statement], draft: Draft) -> None:
    first: dict[str, Statement] = {}
    for statement in statements:
        if statement.keyword.text == "accept":
            risk = statement.values[0].text
            if first.setdefault(risk, statement) is not statement:
                message = f"`{risk}` is accepted twice"
                found = written_twice("set-twice", message, statement.span, first[risk].span)
                draft.scope.problems.add(found)


def _drops_undone(statement: Statement, draft: Draft, sets: CommandSets) -> Iterator[Diagnostic]:
    if statement.dropped and statement.keyword.text == "tools":
        yield from tools.drops_undone(statement, draft)
    elif statement.dropped and statement.keyword.text == "allow":
        yield from rules.drops_undone(statement, draft, sets)
