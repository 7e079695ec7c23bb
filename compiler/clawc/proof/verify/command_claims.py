"""Judges one assertion about commands against one posture."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, Fallback, HostKind, Verdict, Verdicts
from clawc.model.agent.posture import Posture
from clawc.model.patterns.exceptions import reach_of_all
from clawc.model.patterns.inclusion import Argv, Cover
from clawc.model.patterns.overlap import overlap
from clawc.model.patterns.pattern import AnyArguments, Joined, Literal, Pattern, Slot, SlotKind
from clawc.model.patterns.printing import command_text, rule_text
from clawc.model.patterns.programs import ProgramKind, fixed_name, name_glob, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.symlinks import link_advice, with_targets
from clawc.model.patterns.unlisted import possible_uses
from clawc.model.places import place_of
from clawc.model.policy import Assertion, CommandAssertion
from clawc.model.risks.ground import Ground
from clawc.model.risks.rule_contents import has_choice, literals_of, plainly_fixes_options
from clawc.openclaw.exec_rules.inline_eval import evaluates_inline, takes_code
from clawc.openclaw.guard_rules.commands import SHELLS, WRAPPERS
from clawc.openclaw.guard_rules.plain_line import SHELL_WORDS
from clawc.proof.verify.gateway_forbids import SCRIPTED_JOB
from clawc.proof.verify.indirect_runs import indirect_run, is_packaged_name, running
from clawc.proof.verify.spellings import (
    rule_for,
    with_further_arguments,
)
from clawc.proof.verify.wrapped_programs import Wrapping, judged_by_content, wrapping
from clawc.releases.catalog import RELEASES

_NAMING_A_SHELL = f"(?:^|[\0\\s/])(?:{'|'.join(SHELLS)})[\0\\s]"
_NO_EQUALS = "the guard lists no program with `=` in its path: rename it"
_OUTCOMES = {
    Verdict.DENY: "is refused",
    Verdict.ASK: "asks first",
    Verdict.REVIEW: "goes to a reviewer, which may run it or ask",
    Verdict.RUN: "runs",
}


def judge_commands(
    assertion: CommandAssertion,
    posture: Posture,
    way_round: Ground | None,
    target: str,
    vouched: Collection[Rule] = (),
) -> Diagnostic | None:
    """Return a sure breach, or else a doubt, or else a warning, or None if the assertion holds.

    The author's word is that the `vouched` rules run no other spelling of a command.
    """
    doubt = None
    if Cover(()).excess(assertion.commands) is None:
        message, hint = "is held to an assertion that matches no command", "correct its pattern"
        return Diagnostic("assertion-undecided", message, assertion.span, hint)
    cases = [posture, *(replace(posture, execution=one) for one in posture.execution.wider_cases())]
    cases += _without_shell_words(posture)
    readings = cases + [
        one for case in cases for one in _as_the_guard_binds(assertion.commands, case)
    ]
    for found in (one for each in readings for one in _breaches(assertion, each, target)):
        if found.witness is not None:
            return _with_narrower_claim(found, assertion, posture, target)
        doubt = doubt or found
    if doubt or not assertion.never_runs:
        is_a_limit = not assertion.never and assertion.verdict is not Verdict.RUN
        is_bare = is_a_limit and not _takes_arguments(assertion.commands)
        return doubt or (_missing_dots(assertion, posture.execution) if is_bare else None)
    if way := indirect_run(assertion.commands, posture, way_round, vouched):
        return way_round_found(assertion, way, posture, target)
    return _missing_dots(assertion, posture.execution)


def _with_narrower_claim(
    found: Diagnostic, assertion: CommandAssertion, posture: Posture, target: str
) -> Diagnostic:
    """Return the breach with a hint if only a first `...` causes it, as in `git ... push`."""
    pattern = assertion.commands.pattern
    if not (assertion.never_runs and pattern and pattern.items[:1] == (AnyArguments(),)):
        return found
    narrower = rule_for(replace(pattern, items=pattern.items[1:]))
    if judge_commands(replace(assertion, commands=narrower), posture, None, target):
        return found
    claim = f"`never runs {rule_text(narrower)}`"
    return replace(found, hint=f"write {claim}, which also covers options before the subcommand")


def _without_shell_words(posture: Posture) -> Iterator[Posture]:
    """Yield the posture less its exceptions for words such as `eval`, which bind only roughly."""
    execution = posture.execution
    asking, denying = (
        tuple(rule for rule in rules if rule.program not in SHELL_WORDS)
        for rules in (execution.ask_rules, execution.deny_rules)
    )
    if (asking, denying) != (execution.ask_rules, execution.deny_rules):
        yield replace(posture, execution=replace(execution, ask_rules=asking, deny_rules=denying))


def _as_the_guard_binds(commands: Rule, posture: Posture) -> Iterator[Posture]:
    """Yield the posture with its exceptions as wide as the guard takes them, if that differs.

    It ignores letter case, and off the gateway also the folder of a glob such as `/opt/*`.
    """
    execution, name = posture.execution, name_glob(read_program(commands.program))

    def widened(rules: tuple[Rule, ...]) -> Iterator[Rule]:
        for rule in rules:
            yield rule
            own = name_glob(read_program(rule.program))
            if own != name and own.lower() == name.lower():
                yield replace(rule, program=commands.program)
            elif has_open_name(rule) and execution.host.kind is not HostKind.GATEWAY:
                yield replace(rule, program=own)
                yield replace(rule, program=f"**/{own}")

    asking, denying = tuple(widened(execution.ask_rules)), tuple(widened(execution.deny_rules))
    if (asking, denying) != (execution.ask_rules, execution.deny_rules):
        yield replace(posture, execution=replace(execution, ask_rules=asking, deny_rules=denying))


def has_open_name(rule: Rule) -> bool:
    """Return whether the rule is for a folder's programs, as with `/opt/*`."""
    program = read_program(rule.program)
    return program.kind is ProgramKind.PATH and fixed_name(program) is None


def breach(assertion: Assertion, fact: str, place: Place | None) -> Diagnostic:
    return Diagnostic(
        "assertion-failed",
        f"breaks an assertion: {fact}",
        assertion.span,
        hint="change what the agent is granted, or the assertion if it is out of date",
        label="this does not hold",
        related=(Label(place, "this line decides it"),) if place else (),
    )


def way_round_found(
    assertion: CommandAssertion, way: Ground, posture: Posture, target: str
) -> Diagnostic:
    hint = way.way_out if way.way_out == SCRIPTED_JOB else "remove that access"
    for verb, verdict in (("asks", Verdict.ASK), ("refuses", Verdict.DENY)):
        claim = replace(assertion, never=False, verdict=verdict)
        if judge_commands(claim, posture, None, target) is None:
            whose = "" if assertion.agent else " for such agents, each by name"
            hint += (
                f", or assert only this line's verdict{whose}: `{verb} {rule_text(claim.commands)}`"
            )
    return Diagnostic(
        "assertion-undecided",
        f"can get around this assertion: {way.reason}",
        assertion.span,
        hint=hint,
        label="`never runs` means that the command cannot run by any route",
        related=(Label(way.place, "this line makes that possible"),) if way.place else (),
        witness=way.witness,
    )


def _breaches(assertion: CommandAssertion, posture: Posture, target: str) -> Iterator[Diagnostic]:
    execution, commands = posture.execution, assertion.commands
    wrapped = wrapping(commands.program, target)
    listing = _listing(execution) if execution.rules_matter else []
    by_listing = {_breaks(assertion, execution.verdicts(listed)) for listed in (False, True)}
    if wrapped is Wrapping.SEEN_THROUGH and len(by_listing) > 1 and _takes_arguments(commands):
        yield _about_a_wrapper(assertion, commands.program)
        return
    for exception, within, stricter in _exception_cases(execution):
        unlisted, listed = (execution.verdicts(each, exception) for each in (False, True))
        excepted_at = within[0].place if within else None
        if _breaks(assertion, unlisted) and (
            excess := Cover([*(() if wrapped else listing), *stricter]).excess(commands, *within)
        ):
            by_fallback = assertion.never_runs and unlisted.answered is Verdict.ASK
            place = excepted_at or place_of(posture.places, "fallback" if by_fallback else "exec")
            yield _command_breach(assertion, unlisted, excess.witness, place)
        if listing and _breaks(assertion, listed):
            for rule, witness in _listed_among(commands, execution, within, stricter):
                place = excepted_at or rule.place or _place_without_a_rule(rule, posture)
                yield _command_breach(assertion, listed, witness, place)
    refused = Verdicts(Verdict.DENY, Verdict.DENY)
    unexpected = _refused_for_fallback(commands, execution) if _breaks(assertion, refused) else ()
    for witness in unexpected:
        found = _command_breach(assertion, refused, witness, place_of(posture.places, "fallback"))
        yield replace(found, hint="write `fallback deny`, or narrow the assertion")
    asks = Verdicts(Verdict.ASK, Verdict.DENY)
    for witness in _inline_code(commands, execution, target) if _breaks(assertion, asks) else ():
        found = _command_breach(assertion, asks, None, None)
        if witness:
            fact = f"`{command_text(witness)}` is inline code, which asks first"
            found = replace(breach(assertion, fact, None), witness=witness)
        hint = "narrow the assertion, or change the agent's `inline-eval` setting"
        yield replace(found, hint=hint)
    # The claim rests on a rule, and OpenClaw may not go by it.
    if listing and _breaks(assertion, execution.verdicts(listed=False)):
        held = Cover(reach_of_all(execution.deny_rules))
        program = judged_by_content(commands, listing, target)
        if program and held.excess(commands):
            yield _about_a_wrapper(assertion, program)
        links = [one for one in execution.rules if link_advice(one.program) or "=" in one.program]
        sure = [*reach_of_all(execution.deny_rules), *(one for one in listing if one not in links)]
        for rule in (one for one in links if Cover(sure).excess(commands, one)):
            doubt = _command_breach(assertion, asks, None, rule.place)
            advice = link_advice(rule.program)
            hint = f"`{rule.program}` is usually a link: {advice}" if advice else _NO_EQUALS
            yield replace(doubt, hint=hint)


def _refused_for_fallback(commands: Rule, execution: Execution) -> Iterator[Argv | None]:
    """Yield commands that the guard refuses, since the host might run them if nobody answered."""
    prompts = execution.mode in (ExecMode.ASK, ExecMode.AUTO, ExecMode.ALWAYS_ASK)
    if not prompts or execution.fallback is Fallback.DENY:
        return
    if execution.mode is ExecMode.ALWAYS_ASK and execution.fallback is Fallback.FULL:
        excesses = [Cover(()).excess(commands, rule) for rule in reach_of_all(execution.ask_rules)]
    else:
        listed = Cover(_listing(execution) if execution.rules_matter else ())
        naming = Rule("**/*" if commands.program == "*" else commands.program, _NAMING_A_SHELL)
        starters = {**dict.fromkeys((*SHELLS, *WRAPPERS)), "npm": "(?:^|\0)(?:exec|x)\0"}
        programs = (
            Rule(one, regex) for name, regex in starters.items() for one in (name, f"**/{name}")
        )
        words = (Rule(word, None) for word in sorted(SHELL_WORDS) if "/" not in commands.program)
        forms = (form for form in (*programs, *words, naming) if overlap(commands, form))
        excesses = [listed.excess(commands, form) for form in forms]
    yield from (excess.witness for excess in excesses if excess)


def _inline_code(commands: Rule, execution: Execution, target: str) -> Iterator[Argv | None]:
    """Yield commands that would run, but for `inline-eval ask`, or None if there may be some."""
    runs = execution.verdicts(listed=True).answered is Verdict.RUN
    if not (runs and execution.inline_eval_asks) or execution.host.kind is HostKind.SANDBOX:
        return
    held = Cover(reach_of_all(execution.ask_rules + execution.deny_rules))
    usual = (Rule(commands.program, f"^{option}\0a\0$") for option in ("-c", "-e", "-r", "--eval"))
    forms = (commands, *usual, Rule("**/python3", "^-c\0a\0$"))
    for rule in execution.rules if execution.rules_matter else [commands]:
        both = rule, commands
        if not (overlap(*both) and held.excess(*both)):
            continue
        is_suspect = all(takes_code(one.program) for one in both)
        texts = {text for one in both for text in literals_of(one)} if is_suspect else set()
        written = (_with_argument(commands.program, text) for text in sorted(texts))
        for excess in filter(None, (held.excess(*both, form) for form in (*forms, *written))):
            witness = excess.witness
            if witness and evaluates_inline(witness, RELEASES[target].exec_behaviour):
                yield witness
        # Those samples settle it only where the options are written out, and code needs one.
        by_operand = takes_code(rule.program, as_an_operand=True) and all(map(has_choice, both))
        if is_suspect and (by_operand or not any(map(plainly_fixes_options, both))):
            yield None


def _with_argument(program: str, start: str) -> Rule:
    argument = Joined((Literal(start), Slot(SlotKind.ANY)))
    return rule_for(Pattern(program, (AnyArguments(), argument), open_ended=True))


def _listing(execution: Execution) -> list[Rule]:
    """Return the rules that can match: the guard never lists a shell's own word."""
    return [rule for rule in execution.listing() if rule.program not in SHELL_WORDS]


def _exception_cases(
    execution: Execution,
) -> Iterator[tuple[Verdict | None, list[Rule], list[Rule]]]:
    """Yield each verdict of an exception, a rule that brings it, and the rules that beat it."""
    asking, denying = reach_of_all(execution.ask_rules), reach_of_all(execution.deny_rules)
    yield None, [], asking + denying
    # Paths come last in a reach, and make a plainer example than bare names.
    yield from ((Verdict.ASK, [rule], denying) for rule in reversed(asking))
    yield from ((Verdict.DENY, [rule], []) for rule in reversed(denying))


def _breaks(assertion: CommandAssertion, verdicts: Verdicts) -> bool:
    """Return whether a command with these verdicts breaks the assertion.

    `never` rules out every way to that outcome: a reviewer's choice and a fallback count.
    """
    if not assertion.never:
        return verdicts.answered is not assertion.verdict
    if verdicts.answered is Verdict.REVIEW:
        return assertion.verdict is not Verdict.DENY
    if assertion.verdict is Verdict.RUN:
        return verdicts.unanswered is Verdict.RUN
    return verdicts.answered is assertion.verdict


def _listed_among(
    commands: Rule, execution: Execution, within: list[Rule], stricter: list[Rule]
) -> Iterator[tuple[Rule, Argv | None]]:
    """Yield each rule that may list one of the commands, with such a command if one is sure."""
    excluded = Cover(stricter)

    def shared(rule: Rule, asserted: Rule) -> Iterator[Argv | None]:
        found = overlap(rule, asserted)
        if found and not (within or stricter):
            yield found.witness
        elif found and (excess := excluded.excess(rule, asserted, *within)):
            yield excess.witness

    for rule in _listing(execution):
        for asserted in with_targets(commands):
            yield from ((rule, witness) for witness in shared(rule, asserted))
        # OpenClaw follows a bare name's links after matching it, and a path's before.
        for resolved in () if "/" in rule.program else with_targets(rule)[1:]:
            for witness in shared(resolved, commands):
                yield rule, witness and (rule.program, *witness[1:])
        if is_packaged_name(rule, commands):
            yield from ((rule, None) for _ in shared(rule, Rule(rule.program, commands.arguments)))
    for rule in map(possible_uses, sorted(execution.safe_bins)):
        for asserted in with_targets(commands):
            yield from ((rule, None) for _ in shared(rule, asserted))


def _missing_dots(assertion: CommandAssertion, execution: Execution) -> Diagnostic | None:
    longer = with_further_arguments(assertion.commands)
    if longer == assertion.commands or not execution.rules_matter:
        return None
    found = running(execution, longer, lambda _: [longer.arguments])
    if found is None:
        return None
    rule, witness = found
    verb = {Verdict.ASK: "asks", Verdict.DENY: "refuses"}.get(assertion.verdict, "never runs")
    what = f"`{command_text(witness)}`" if witness else "it with more arguments"
    return Diagnostic(
        "narrow-assertion",
        f"satisfies this assertion, but runs {what}",
        assertion.span,
        hint=f"`...` is probably missing: write `{verb} {rule_text(longer)}`",
        label="this covers only the command with no further arguments",
        related=(Label(rule.place, "this rule runs it"),) if rule.place else (),
        severity=Severity.WARNING,
        witness=witness,
    )


def _takes_arguments(rule: Rule) -> bool:
    return rule.pattern != Pattern(rule.program)


def _about_a_wrapper(assertion: CommandAssertion, program: str) -> Diagnostic:
    return Diagnostic(
        "assertion-undecided",
        "can't be shown to satisfy an assertion about a wrapper program",
        assertion.span,
        hint="write the assertion for the program inside",
        label=f"OpenClaw judges the command that `{program}` runs",
    )


def _place_without_a_rule(rule: Rule, posture: Posture) -> Place | None:
    name = rule.program.rpartition("/")[2]
    if name in posture.execution.safe_bins:
        return place_of(posture.places, "safe-bins", name)
    return place_of(posture.places, "exec")


def _command_breach(
    assertion: CommandAssertion, verdicts: Verdicts, witness: Argv | None, place: Place | None
) -> Diagnostic:
    if witness is None:
        return Diagnostic(
            "assertion-undecided",
            "can't be shown to satisfy this assertion",
            assertion.span,
            hint="write the rule and the assertion as plain patterns, or make the rule narrower",
            label="clawc cannot decide it",
            related=(Label(place, "this rule may match some of those commands"),) if place else (),
        )
    outcome = _OUTCOMES[verdicts.answered]
    if verdicts.answered is Verdict.ASK and verdicts.unanswered is Verdict.RUN:
        outcome += ", and runs if nobody answers"
    found = breach(assertion, f"`{command_text(witness)}` {outcome}", place)
    return replace(found, witness=witness)
