"""Finds the commands in a line that OpenClaw matches against the allowlist, or why it cannot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from clawc.openclaw.exec_rules.machine import Argv, program_name
from clawc.openclaw.exec_rules.shell_line import ShellLine, SimpleCommand, split_line
from clawc.openclaw.exec_rules.shells import ShellCall, shell_call
from clawc.openclaw.exec_rules.wrappers import carried, innermost, unwrap
from clawc.releases.release import ExecBehaviour

DEEPEST_PAYLOAD = 2


@dataclass(frozen=True, slots=True)
class Plan:
    """The commands that OpenClaw sees in a line.

    With an `obstacle`, nothing can match, and `steps` are all the commands in sight.

    `in_shell` means that the line is `sh -c TEXT` and that the steps are those of TEXT. Parsers
    recover differently from a syntax error, so such a line also has `guesses` at its commands.
    """

    steps: tuple[SimpleCommand, ...]
    obstacle: str | None = None
    in_shell: bool = False
    guesses: tuple[Argv, ...] = ()


def plan_line(text: str, behaviour: ExecBehaviour) -> Plan:
    line = split_line(text)
    lines = list(_with_payloads(line, behaviour))
    in_sight = tuple(step for each in lines for step in (*each.steps, *each.enclosed))
    found = [each for parsed in lines for each in (*parsed.effects, *parsed.compounds)]
    if _hides_a_variable(line, behaviour):
        found.append("a variable in an argument")
    obstacle = found[0] if found else None
    call = shell_call(line.steps[0].argv, behaviour) if len(line.steps) == 1 else None
    # A lone `sh -c` that cannot be looked into is judged whole. OpenClaw checks only that the
    # line's first hidden effect is inside it, so one in the payload excuses any that follow.
    contained = not line.effect_outside_steps or any(payload.effects for payload in lines[1:])
    if call and call.payload and contained and not any(parsed.malformed for parsed in lines):
        if obstacle is None and _looks_into(line.steps[0], call, lines[1:]):
            return Plan(tuple(lines[1].steps), in_shell=True)
        return Plan(tuple(line.steps))
    if obstacle or not line.steps:
        pieces = re.split(r"[;&|()`\n]", text) if line.malformed else []
        guesses = tuple(tuple(piece.split()) for piece in pieces)
        return Plan(in_sight, obstacle or "no command", guesses=guesses)
    return Plan(tuple(line.steps))


def runs_unseen_code(argv: Argv, behaviour: ExecBehaviour) -> bool:
    """Return whether the command runs code that no rule can admit, as `eval` and `xargs` do."""
    name = program_name(argv[0])
    if name in ("alias", "xargs"):
        return True
    if name == "find":
        return not {"-exec", "-execdir", "-ok", "-okdir"}.isdisjoint(argv)
    direct = shell_call(innermost(argv), behaviour)
    while program_name(argv[0]) not in ("eval", "source", "."):
        if not (argv := carried(argv)):
            return False
        if not direct and (call := shell_call(argv, behaviour)):
            return call.payload is not None
    return True


def _with_payloads(
    line: ShellLine, behaviour: ExecBehaviour, depth: int = 0
) -> Iterator[ShellLine]:
    yield line
    if depth == DEEPEST_PAYLOAD:
        return
    for step in (*line.steps, *line.enclosed):
        if payload := _payload(step, behaviour):
            yield from _with_payloads(payload, behaviour, depth + 1)


def _payload(step: SimpleCommand, behaviour: ExecBehaviour) -> ShellLine | None:
    call = shell_call(innermost(step.argv), behaviour)
    if call and call.payload and call.payload not in step.dynamic:
        return split_line(call.payload)
    return None


def _hides_a_variable(line: ShellLine, behaviour: ExecBehaviour, depth: int = 0) -> bool:
    """Return whether the line reads a variable where OpenClaw counts that as an obstacle.

    It does not in a command that it already knows to run another.
    """
    for step in line.steps:
        inner = unwrap(step.argv, behaviour)
        call = shell_call(inner.argv, behaviour)
        wraps_a_shell = inner.wrappers and call and call.payload
        if inner.blocked or wraps_a_shell or runs_unseen_code(step.argv, behaviour):
            continue
        payload = _payload(step, behaviour) if depth < DEEPEST_PAYLOAD else None
        if step.reads_variables or (payload and _hides_a_variable(payload, behaviour, depth + 1)):
            return True
    return False


def _looks_into(step: SimpleCommand, call: ShellCall, payloads: list[ShellLine]) -> bool:
    if step.sets_variables or call.reads_startup or not payloads or not payloads[0].steps:
        return False
    programs = [inner.argv[0] for inner in payloads[0].steps]
    return not any("/" in name or "\\" in name for name in (step.argv[0], *programs)) and not any(
        program_name(name).endswith("-wrapper") for name in programs
    )
