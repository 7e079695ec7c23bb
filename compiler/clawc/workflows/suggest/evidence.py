"""What people approved and denied, and what each agent used, from one pass over the history."""

import os
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import NamedTuple

from clawc.model.patterns.matching import Command
from clawc.model.patterns.pattern import Slot, SlotKind
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy
from clawc.openclaw.guard_rules.plain_line import rough_commands
from clawc.openclaw.guard_rules.rule_lookup import RuleLookup
from clawc.openclaw.transcript import Outcome
from clawc.workflows.replay.judge import EXEC, Judge, exec_options
from clawc.workflows.replay.record import Record
from clawc.workflows.replay.unused import Usage
from clawc.workflows.suggest.patterns import READERS

_LONGEST_WRAPPED = 100


class Line(NamedTuple):
    """A command line, with the call's options as JSON."""

    text: str
    options: str


class Evidence:
    """The approvals, denials and usage. A denial counts at any age, and for every agent."""

    def __init__(self, policy: Policy, record: Record) -> None:
        self.judge = judge = Judge(policy.deployment, record.machine_of)
        self._home = str(Path.home())
        self.usage = {agent: Usage(agent, judge, record) for agent in policy.agents}
        self.approved: defaultdict[str, Counter[Line]] = defaultdict(Counter)
        self.doubtful = self.undated = 0
        self._denied: set[Command] = set()
        self._denied_paths: set[PurePath] = set()
        for agent, call, _, is_doubtful in record.calls():
            line = call.arguments.get("command")
            if isinstance(line, str) and call.outcome is Outcome.DENIED:
                workdir = call.arguments.get("workdir")
                commands = judge.commands(agent, line, workdir)
                # Without its quotes, `sh -c 'df -h'` is one more wrapper.
                commands += [Command(one[0], None, one[1:]) for one in rough_commands(line)]
                self._denied.update(commands)
                start = Path(record.machine_of(agent).directory or "/", str(workdir or ""))
                self._denied_paths.update(
                    PurePath(os.path.normpath(start / word))
                    for command in commands
                    for word in _given_to_a_reader(command)
                )
            self.undated += not call.at
            if call.at < record.start or agent not in self.usage:
                continue
            self.usage[agent].note(call)
            self.doubtful += is_doubtful
            # OpenClaw stores the reviewer model's approvals as it stores a person's.
            is_approved = call.outcome is Outcome.APPROVED and agent not in record.reviewed
            if is_approved and isinstance(line, str) and judge.tool_name(agent, call.tool) == EXEC:
                self.approved[agent][Line(line, exec_options(call.arguments))] += 1

    def matches_a_denial(self, rule: Rule) -> bool:
        """Return whether a person denied any line that holds a command of this rule.

        The rule binds as `deny` would: its program's name in any folder, and behind any wrapper.
        A folder counts as denied once a reading program was denied it, or something in it.
        """
        arguments = rule.pattern.items if rule.pattern else ()
        slots = [one for one in arguments if isinstance(one, Slot) and one.kind is SlotKind.PATH]
        if any(_is_in(path, slot.directory) for slot in slots for path in self._denied_paths):
            return True
        lookup = RuleLookup([rule], self._home)
        return any(
            any(lookup.exceptions(inner)) for command in self._denied for inner in _within(command)
        )


def _given_to_a_reader(command: Command) -> tuple[str, ...]:
    readers = (one for one in _within(command) if PurePath(one.name).name in READERS)
    return next((one.arguments for one in readers), ())


def _is_in(path: PurePath, folder: str) -> bool:
    """Return whether a path, which may hold wildcards, can be the folder or lie below it."""
    parts = PurePath(folder).parts
    return len(path.parts) >= len(parts) and all(
        name == written or fnmatchcase(name, written)
        for name, written in zip(parts, path.parts, strict=False)
    )


def _within(command: Command) -> list[Command]:
    """Return the command, and each that it may wrap, as `timeout 5 df -h` wraps `df -h`."""
    words = command.arguments[-_LONGEST_WRAPPED:]
    return [command, *(Command(word, None, words[at + 1 :]) for at, word in enumerate(words))]
