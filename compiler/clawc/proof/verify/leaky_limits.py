"""Points out an `ask`, `deny`, `web` or `hide` that the same agent can get round."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, Verdict, Verdicts
from clawc.model.agent.files import FILE_TOOLS, WRITING_TOOLS
from clawc.model.agent.posture import Posture
from clawc.model.agent.web import Web
from clawc.model.patterns.arguments import argument_bounds
from clawc.model.patterns.credentials import shown_rule
from clawc.model.patterns.exceptions import reach
from clawc.model.patterns.heads import heads
from clawc.model.patterns.inclusion import Argv, Cover
from clawc.model.patterns.overlap import overlap
from clawc.model.patterns.pattern import Literal, Pattern, Slot, SlotKind, parts_in
from clawc.model.patterns.printing import command_text, rule_text
from clawc.model.patterns.programs import name_glob, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.places import place_of
from clawc.model.risks.command_risks import UnaskedCommands
from clawc.model.risks.programs.files import FILE_PROGRAMS
from clawc.model.risks.programs.names import ProgramNames
from clawc.proof.verify.rule_index import RuleIndex
from clawc.proof.verify.spellings import (
    is_known,
    spelling_conditions,
    widened,
    with_further_arguments,
)
from clawc.releases.tool_table import names

_Way = tuple[str, Place | None]
# A glob that is likely to cover notes which `memory_search` quotes.
_MEMORY = re.compile(r"memory|\.md$", re.IGNORECASE)
_REDIRECTS = re.compile(r"-[A-Za-z]*L|--(?:loc|follow)")
_FETCHERS = ProgramNames(sorted(names("curl wget http https xh aria2c lynx w3m yt-dlp nc socat")))


def leaky_exceptions(posture: Posture) -> Iterator[Diagnostic]:
    execution = posture.execution
    for verdict, rules in (
        (Verdict.DENY, execution.deny_rules),
        (Verdict.ASK, execution.ask_rules),
    ):
        if not rules:
            continue
        limit = Verdicts(verdict, Verdict.DENY)
        held = Cover(execution.exceptions_down_to(limit))
        for rule, near in zip(rules, _rules_near(rules, execution), strict=True):
            seen = replace(execution, rules=tuple(near))
            for wider, conditions in _wider_forms(rule):
                if witness := _getting_past(wider, conditions, seen, limit, held):
                    yield Diagnostic(
                        "leaky-exception",
                        f"can get past this rule with `{command_text(witness)}`",
                        rule.place,
                        hint=f"write `{verdict} {rule_text(wider)}`",
                        severity=Severity.WARNING,
                        witness=witness,
                    )
                    break


def _rules_near(exceptions: tuple[Rule, ...], execution: Execution) -> list[list[Rule]]:
    """Return, for each exception, the `allow` rules that may be about the same commands."""
    index = RuleIndex(exceptions)
    near: list[list[Rule]] = [[] for _ in exceptions]
    for rule in execution.rules:
        for number in index.near(rule):
            near[number].append(rule)
    return near


def _wider_forms(rule: Rule) -> Iterator[tuple[Rule, list[str]]]:
    """Yield patterns to offer, each with the regexes that mark a command as the same one."""
    if shown_rule(rule) != rule_text(rule):
        return  # spaced out, its secret would no longer be recognised
    if is_known(rule) and (wider := widened(rule)):
        yield wider, spelling_conditions(rule)
    elif rule.pattern == Pattern(rule.program):
        yield with_further_arguments(rule), []


def _getting_past(
    wider: Rule, conditions: list[str], execution: Execution, limit: Verdicts, held: Cover
) -> Argv | None:
    """Return a command of the wider pattern whose verdict is looser than the exception's."""
    programs = [wider]
    if not execution.verdicts(listed=False).exceeds(limit):
        listed = execution.rules if execution.verdicts(listed=True).exceeds(limit) else ()
        uses = reach(Rule(wider.program, None))
        programs = [one for one in listed if any(overlap(one, use) for use in uses)]
    for rule in programs:
        required = (Rule(rule.program, regex) for regex in (wider.arguments, *conditions))
        excess = held.excess(rule, *required)
        if excess and excess.witness:
            return excess.witness
    return None


def leaky_web(posture: Posture) -> Iterator[Diagnostic]:
    if posture.web.limited and posture.uses("web_fetch"):
        host = min(posture.web.hosts or ("",))
        way = _by_commands(posture, _FETCHERS, partial(_stays_within, posture.web))
        if posture.browser.enabled:
            way = "the browser", place_of(posture.places, "browser")
        yield from _note("web", host, "`web_fetch`", way, posture)


def leaky_hiding(posture: Posture) -> Iterator[Diagnostic]:
    if posture.hidden and posture.uses_any(FILE_TOOLS):
        way = _by_commands(posture, FILE_PROGRAMS, lambda rule: bool(_chosen_addresses(rule)))
        if posture.uses("memory_search") and any(map(_MEMORY.search, posture.hidden.globs)):
            way = "`memory_search`", place_of(posture.places, "tools", "memory_search")
        yield from _note("hide", min(posture.hidden.globs), "the file tools", way, posture)


def _by_commands(
    posture: Posture, programs: ProgramNames, is_confined: Callable[[Rule], bool]
) -> _Way | None:
    """Return an unasked command that can do anything, or one of `programs` with free operands."""
    execution = posture.execution
    if execution.mode in (ExecMode.FULL, ExecMode.AUTO):
        return f"any command, under `exec {execution.mode}`", place_of(posture.places, "exec")
    if posture.has_exec and execution.host.or_sandbox:
        return "any command in the sandbox", place_of(posture.places, "on")
    if execution.lists_skill_programs:
        return "any program that a skill names", place_of(posture.places, "skill-programs")
    commands = UnaskedCommands(execution, has_writing_tool=posture.uses_any(WRITING_TOOLS))
    rules = [one.rule for one in (*commands.runners, *commands.open_ended, *commands.unchecked)]
    rules += (
        rule
        for rule in commands.rules
        if programs.among(name_glob(read_program(rule.program)))
        and not (_is_fixed(rule) or is_confined(rule))
    )
    return (f"`{shown_rule(rules[0])}`", rules[0].place) if rules else None


def _chosen_addresses(rule: Rule) -> list[str]:
    """Return the rule's `<url>` addresses, if it leaves the model no other choice but numbers."""
    if rule.pattern is None or rule.pattern.open_ended:
        return []
    slots = [part for part in parts_in(rule.pattern.items) if isinstance(part, Slot)]
    if any(slot.kind not in (SlotKind.URL, SlotKind.INT) for slot in slots):
        return []
    return [slot.directory for slot in slots if slot.kind is SlotKind.URL]


def _stays_within(web: Web, rule: Rule) -> bool:
    """Return whether the rule is for `curl` on hosts of `web`. Other clients follow redirects."""
    hosts = [urlsplit(address).hostname or "" for address in _chosen_addresses(rule)]
    if not (hosts and rule.pattern and name_glob(read_program(rule.program)) == "curl"):
        return False
    words = (part.text for part in parts_in(rule.pattern.items) if isinstance(part, Literal))
    return all(map(web.reaches, hosts)) and not any(map(_REDIRECTS.match, words))


def _is_fixed(rule: Rule) -> bool:
    return all(head.rest is None for head in heads(argument_bounds(rule).at_most))


def _note(
    keyword: str, item: str, bound: str, way: _Way | None, posture: Posture
) -> Iterator[Diagnostic]:
    if way is not None:
        how, place = way
        yield Diagnostic(
            "leaky-limit",
            f"may get around `{keyword}` with {how}",
            place_of(posture.places, keyword, item),
            hint=(
                f"`{keyword}` applies only to {bound}: remove the other access, or make it ask "
                "first"
            ),
            related=(Label(place, "this line makes that possible"),) if place else (),
            severity=Severity.NOTE,
        )
