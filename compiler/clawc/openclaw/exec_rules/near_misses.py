"""Says why no rule lists a command, and which rules come near."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from clawc.model.patterns.matching import Command, program_matches
from clawc.model.patterns.printing import command_text
from clawc.model.patterns.rule import Rule
from clawc.openclaw.exec_rules.judgement import Grounds, Reason
from clawc.openclaw.exec_rules.rule_wording import quoted_rule
from clawc.openclaw.exec_rules.safe_bins import TRUSTED_DIRECTORIES

_SHOWN = 5


def miss_reasons(command: Command, grounds: Grounds) -> Iterator[Reason]:
    moved = command.path not in (None, command.name)
    resolved = f" (the program is {command_text([command.path or ''])})" if moved else ""
    yield Reason(f"no rule matches `{command_text((command.name, *command.arguments))}`{resolved}")
    name = posixpath.basename(command.name)
    if name in grounds.execution.safe_bins:
        is_trusted = (
            "/" not in command.name or posixpath.dirname(command.name) in TRUSTED_DIRECTORIES
        )
        limit = (
            "takes no file, and only the options that filter its input"
            if is_trusted
            else f"must be in {' or '.join(sorted(TRUSTED_DIRECTORIES))}"
        )
        yield grounds.setting("safe-bins", f"the safe bin `{name}` {limit}", name)
    near = ((rule, _near_miss(rule, command, grounds)) for rule in grounds.execution.rules)
    for rule, how in islice((each for each in near if each[1]), _SHOWN):
        yield Reason(f"{quoted_rule(rule)} {how}", rule.place)


def _near_miss(rule: Rule, command: Command, grounds: Grounds) -> str | None:
    found = replace(command, path=command.path or command.name)
    if rule.arguments and program_matches(replace(rule, arguments=None), found):
        return "needs other arguments"
    named = grounds.machine.locate(rule.program) if "/" in rule.program else None
    if named and named.real_path == command.path and named.path != named.real_path:
        return (
            f"never matches: {command_text([named.path])} is a link, and a rule needs the real "
            f"path, {command_text([named.real_path])}"
        )
    same_name = posixpath.basename(rule.program) == posixpath.basename(command.name)
    return "is for another path" if same_name else None
