"""Whether the allowlist, a safe bin or a builtin admits each command of a line."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from clawc.model.patterns.matching import Command, matches
from clawc.model.patterns.printing import command_text
from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.unlisted import BUILTINS
from clawc.openclaw.exec_rules.judgement import Grounds, Reason
from clawc.openclaw.exec_rules.machine import SHELL_ONLY, Argv, program_name
from clawc.openclaw.exec_rules.near_misses import miss_reasons
from clawc.openclaw.exec_rules.package_runners import package_run
from clawc.openclaw.exec_rules.plan import Plan, runs_unseen_code
from clawc.openclaw.exec_rules.rule_wording import quoted_rule
from clawc.openclaw.exec_rules.safe_bins import TRUSTED_DIRECTORIES, only_filters
from clawc.openclaw.exec_rules.shell_line import SimpleCommand
from clawc.openclaw.exec_rules.shells import ShellCall, shell_call
from clawc.openclaw.exec_rules.wrappers import is_wrapper, unwrap

_MULTIPLEXERS = ("busybox", "toybox")
_DEEPEST_PACKAGE_RUN = 6


@dataclass(frozen=True, slots=True)
class Admission:
    admitted: bool
    because: tuple[Reason, ...]
    by_builtin: bool = False


@dataclass(frozen=True, slots=True)
class Allowlist:
    """Matches commands against an agent's rules as OpenClaw does.

    Without `searches_path`, a bare name resolves to nothing.
    """

    grounds: Grounds
    safe_bins: frozenset[str]
    searches_path: bool = True

    def admit_line(self, plan: Plan) -> Admission:
        if plan.obstacle:
            return _refused(f"the line contains {plan.obstacle}, so no rule can match it")
        parts = [self._admit_step(step) for step in plan.steps]
        deciding = [part for part in parts if not part.admitted] or parts
        because = tuple(reason for part in deciding for reason in part.because)
        return Admission(deciding[0].admitted, because, all(part.by_builtin for part in parts))

    def _admit_step(self, step: SimpleCommand) -> Admission:
        behaviour, typed = self.grounds.behaviour, command_text(step.argv[:1])
        inner = unwrap(step.argv, behaviour)
        if inner.blocked:
            wrapper = command_text(inner.argv[:1])
            return _refused(
                f"no rule can allow `{wrapper}` used this way: it changes how programs run"
            )
        if step.sets_variables:
            return _refused(f"no rule can allow `{typed}` with a variable set before it")
        if runs_unseen_code(step.argv, behaviour):
            return _refused(f"no rule can allow `{typed}` used this way: it runs other commands")
        listed = self._by_rules(inner.argv)
        if _is_builtin(step):
            return Admission(True, (Reason(f"`{typed}` is a builtin"),), not listed.admitted)
        return listed if listed.admitted else self._by_safe_bins(inner.argv) or listed

    def _by_rules(self, argv: Argv, depth: int = 1) -> Admission:
        behaviour, rules = self.grounds.behaviour, self.grounds.execution.rules
        name = program_name(argv[0])
        if run := package_run(argv):
            if run.unclear and rules:
                return self._doubt(f"clawc does not understand these options of `{name}`")
            inner = unwrap(run.argv, behaviour) if run.argv else None
            if inner is None or inner.blocked or depth == _DEEPEST_PACKAGE_RUN:
                return _refused(f"no rule can allow `{name}` used this way: it runs a package")
            return self._by_rules(inner.argv, depth + 1)
        applet = program_name(argv[1]) if len(argv) > 1 else ""
        if name in _MULTIPLEXERS and applet not in (
            *behaviour.shells,
            *behaviour.foreign_shells,
            "--",
        ):
            return _refused(f"no rule can allow `{name}` to run anything but a shell")
        if rules and (name in behaviour.foreign_shells or name in _MULTIPLEXERS):
            return self._doubt(f"clawc does not understand these arguments of `{name}`")
        call = shell_call(argv, behaviour)
        if call is None or len(argv) == 1:
            return self._first_match(argv, rules)
        tries = list(self._shell_matches(argv, call))
        return next((found for found in tries if found.admitted), tries[-1])

    def _shell_matches(self, argv: Argv, call: ShellCall) -> Iterator[Admission]:
        """Yield each way that a rule may admit a shell: by its arguments, or by what it runs."""
        behaviour, rules = self.grounds.behaviour, self.grounds.execution.rules
        if not call.forwarded or call.reads_startup:
            yield self._first_match(
                argv, [rule for rule in rules if rule.arguments or _is_any(rule)]
            )
        elif (
            is_wrapper(call.forwarded[0], behaviour)
            or shell_call(call.forwarded, behaviour)
            or self._resolve(call.forwarded).path is None
        ):
            yield _refused("no rule can allow a shell that starts anything but a plain program")
        else:
            usable = [rule for rule in rules if call.forwards_faithfully or not rule.arguments]
            program = self._resolve(call.forwarded).path or call.forwarded[0]
            yield self._first_match((program, *call.forwarded[1:]), usable)
        if call.script:
            script = self.grounds.machine.absolute(call.script[0])
            yield self._first_match((script, *call.script[1:]), rules)

    def _first_match(self, argv: Argv, rules: Iterable[Rule]) -> Admission:
        command, shown = self._resolve(argv), command_text(argv)
        here = self.grounds.machine.locate(command.name) if command.path else None
        shadowed = replace(command, path=here.shadows) if here and here.shadows else None
        doubt = None
        for rule in rules:
            found = self._matches(rule, command)
            if found:
                return Admission(
                    True, (Reason(f"`{shown}` matches {quoted_rule(rule)}", rule.place),)
                )
            if found is None:
                doubt = self._doubt(
                    f"clawc cannot tell whether {quoted_rule(rule)} matches `{shown}`", rule
                )
            elif self._may_lead_to(command, rule) or (shadowed and self._matches(rule, shadowed)):
                text = f"on the agent's PATH, `{shown}` may match {quoted_rule(rule)}"
                doubt = self._doubt(f"{text}: give the program's absolute path", rule)
        return doubt or Admission(False, tuple(self._miss(command, shown)))

    def _matches(self, rule: Rule, command: Command) -> bool | None:
        return matches(
            rule, command, strips_redirections=self.grounds.behaviour.strips_redirections
        )

    def _resolve(self, argv: Argv) -> Command:
        machine, typed = self.grounds.machine, argv[0].strip()
        path: str | None
        if "/" not in typed and not self.searches_path:
            path = None
        elif found := machine.locate(typed):
            path = found.real_path
        elif "/" in typed:
            path = machine.absolute(typed)
        else:
            path = None if typed in SHELL_ONLY else typed
        return Command(typed, path, argv[1:], machine.home, machine.directory)

    def _may_lead_to(self, command: Command, rule: Rule) -> bool:
        """Return whether a bare name could be the rule's file on the agent's own PATH."""
        if command.path is None or "/" in command.name or "/" not in rule.program:
            return False
        if command.path != command.name and not self.grounds.other_path:
            return False
        any_directory = replace(rule, program=f"/**/{posixpath.basename(rule.program)}")
        return (
            self._matches(any_directory, replace(command, path=f"/_/{command.name}")) is not False
        )

    def _miss(self, command: Command, shown: str) -> Iterator[Reason]:
        if command.path is None and not self.searches_path:
            yield Reason(f"no rule matches `{shown}`: on a node, a program needs its absolute path")
            return
        yield from miss_reasons(command, self.grounds)

    def _by_safe_bins(self, argv: Argv) -> Admission | None:
        name = posixpath.basename(argv[0]).strip().lower()
        if name not in self.safe_bins:
            return None
        if custom := self.grounds.custom_safe_bins:
            return Admission(self.grounds.benefit_of_doubt, (custom,))
        found = self.grounds.machine.locate(argv[0])
        paths = (found.path, found.real_path) if found else (posixpath.join("/bin", argv[0]),)
        trusted = any(posixpath.dirname(path) in TRUSTED_DIRECTORIES for path in paths)
        if not trusted or not only_filters(name, argv[1:], self.grounds.behaviour):
            return None
        text = f"`{command_text(argv)}` is a safe bin that only filters its input"
        return Admission(True, (self.grounds.setting("safe-bins", text, name),))

    def _doubt(self, text: str, rule: Rule | None = None) -> Admission:
        reason = Reason(text, rule.place if rule else None)
        return Admission(self.grounds.benefit_of_doubt, (reason,))


def _refused(text: str) -> Admission:
    return Admission(False, (Reason(text),))


def _is_any(rule: Rule) -> bool:
    return read_program(rule.program).kind is ProgramKind.ANY


def _is_builtin(step: SimpleCommand) -> bool:
    name = step.argv[0].strip().lower()
    return name in BUILTINS and (name != "[" or "]" in (step.argv[-1], step.text.rstrip()[-1]))
