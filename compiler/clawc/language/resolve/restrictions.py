"""The limits that a policy sets itself: ceilings, `forbid` and assertions."""

from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.language.resolve.accepts import risk_named
from clawc.language.resolve.command_sets import CommandSets
from clawc.language.resolve.levels import Levels
from clawc.language.resolve.scope import Scope
from clawc.language.resolve.tools import confirmable, foreign_prefix, tools_named
from clawc.language.resolve.values import Values, unknown_name
from clawc.language.syntax.tree import AssertionSyntax, Spelling, Word, settings_of
from clawc.model.agent.execution import Verdict
from clawc.model.agent.tools import ANY_EXTERNAL, Tools
from clawc.model.patterns.pattern import Pattern
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Assertion, Ceiling, CommandAssertion, Forbid, ToolAssertion
from clawc.releases.bundled_plugins import providers
from clawc.releases.release import Release

# Names of tools that are also programs, and those of them that people run with no arguments.
_ALSO_PROGRAMS = frozenset({"bash", "cron", "ls", "openclaw", "screen"})
_RUN_ALONE = frozenset({"bash", "ls"})
_EVERY_PLUGIN = Tools(external=frozenset({ANY_EXTERNAL}))
_VERDICTS = {"runs": Verdict.RUN, "asks": Verdict.ASK, "refuses": Verdict.DENY}


def resolve_ceilings(scope: Scope, levels: Levels) -> tuple[Ceiling, ...]:
    written: list[tuple[Values, str | None]] = [
        (each, None) for each in scope.directives("ceiling")
    ]
    written += [
        (Values(statement, "node", scope.problems), node)
        for node, declaration in scope.declared["node"].items()
        for statement in settings_of(declaration.block)
        if statement.keyword.text == "ceiling"
    ]
    ceilings = []
    for values, node in written:
        with scope.problems.collecting():
            level = levels.sound_level(values.word("a level"))
            values.finish()
            ceilings.append(Ceiling(level, values.statement.span, node))
    return tuple(ceilings)


def resolve_forbids(scope: Scope) -> tuple[Forbid, ...]:
    forbids: list[Forbid] = []
    for values in scope.directives("forbid"):
        with scope.problems.collecting():
            forbids += values.each("a risk", lambda word: Forbid(risk_named(word), word.span))
            values.finish()
    return tuple(forbids)


def resolve_assertions(scope: Scope, sets: CommandSets) -> tuple[Assertion, ...]:
    assertions: list[Assertion] = []
    for syntax in scope.assertions:
        # A grant that matches nothing grants less, but such a claim would hold for no reason.
        with scope.problems.without_warnings(), scope.problems.collecting():
            assertions += _assertions(syntax, scope, sets)
    return tuple(assertions)


def _subject(word: Word, scope: Scope) -> str | None:
    if word.is_bare("*"):
        return None
    if word.text in ("all", "any", "everyone") and word.text not in scope.declared["agent"]:
        raise InputError(unknown_name("unknown-agent", "agent", word, (), meant="*"))
    return scope.require("agent", word)


def _assertions(syntax: AssertionSyntax, scope: Scope, sets: CommandSets) -> Iterator[Assertion]:
    agent = _subject(syntax.subject, scope)
    if isinstance(syntax.object, Word):
        confirms = syntax.verb.text == "confirms"
        scope.problems.add(*foreign_prefix(syntax.object))
        if confirms:
            # Under `*`, a mistaken name would hold for every agent, so it takes quotes to mean one.
            is_meant = agent or syntax.object.spelling is not Spelling.BARE
            granted = _EVERY_PLUGIN if is_meant or providers(syntax.object.text) else Tools()
            tools = confirmable(syntax.object, granted, scope.release)
        else:
            tools = _used_tools(syntax.object, scope.release)
        yield ToolAssertion(agent, syntax.never, tools, syntax.span, confirms)
        return
    for rule in sets.rules_of(syntax.object):
        if _names_a_tool(rule, scope.release):
            raise InputError(_tool_as_command(rule, syntax))
        yield CommandAssertion(agent, syntax.never, _VERDICTS[syntax.verb.text], rule, syntax.span)


def _used_tools(word: Word, release: Release) -> frozenset[str]:
    try:
        return tools_named(word, release)
    except InputError as error:
        [found] = error.diagnostics
        if 'plugin "' not in (found.hint or ""):
            raise
        hint = "name a tool of OpenClaw's, or `server__tool`; to rule out a plugin, use a `ceiling`"
        raise InputError(replace(found, hint=hint)) from None


def _names_a_tool(rule: Rule, release: Release) -> bool:
    name = rule.program.lower()
    if name in _ALSO_PROGRAMS:
        return name not in _RUN_ALONE and rule.pattern == Pattern(rule.program)
    known = name in release.tools or name in release.aliases or name in release.groups
    return known or ("__" in name and "/" not in name)


def _tool_as_command(rule: Rule, syntax: AssertionSyntax) -> Diagnostic:
    tool, verb = rule.program, syntax.verb.text
    if verb == "asks":
        claim = f"{'never ' * syntax.never}confirms {tool}"
    else:
        claim = f"{'never ' * (syntax.never == (verb == 'runs'))}uses {tool}"
    advice = f", with `confirm {tool}` in the agent" if claim.startswith("confirms") else ""
    return Diagnostic(
        "tool-as-command",
        f"`{tool}` is a tool, and `{verb}` is about commands",
        syntax.span,
        f"write `assert {syntax.subject.text} {claim}`{advice}. "
        "`uses` checks whether an agent has a tool. For a program of this name, write its path",
    )
