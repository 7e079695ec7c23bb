"""Finds lines that OpenClaw refuses because it cannot tie an approval to the files that run.

Much of that depends on files in the agent's workspace. Only the refusals that apply whatever is
there are made here, so a command that clawc lets through may still be refused.
"""

import re
from itertools import takewhile

from clawc.model.patterns.printing import command_text
from clawc.openclaw.exec_rules.inline_eval import evaluates_inline
from clawc.openclaw.exec_rules.judgement import Grounds
from clawc.openclaw.exec_rules.machine import SHELL_ONLY, Argv, program_name
from clawc.openclaw.exec_rules.plan import Plan
from clawc.openclaw.exec_rules.shells import shell_call
from clawc.openclaw.exec_rules.wrappers import innermost, plain_words, unwrap

_INTERPRETER = re.compile(
    r"[gmn]?awk|g?sed|bun|deno|lua|nodejs|pypy|(node|perl|php|python|ruby)([0-9]+(\.[0-9]+)?)?"
    r"|busybox|toybox|esno|jiti|ts-node(-esm)?|tsx|vite-node"
)
_CHANGES_DIRECTORY = ("cd", "chdir", "popd", "pushd")
_SHOWS_HELP = ("--help", "--version", "-h", "-v")


def unbindable_prompt(plan: Plan, grounds: Grounds) -> str | None:
    """Return why the gateway would refuse this line instead of asking about it, or None."""
    if plan.obstacle:
        return f"it contains {plan.obstacle}"
    for number, step in enumerate(plan.steps, start=1):
        argv = innermost(step.argv)
        name = unwrap(argv, grounds.behaviour).argv[0]
        if name in _CHANGES_DIRECTORY and number < len(plan.steps):
            return f"commands follow `{name}`"
        if name in SHELL_ONLY and not grounds.machine.locate(name):
            return f"`{name}` is part of the shell, not a program"
        if problem := _unbindable_code(argv, grounds):
            return problem
    return None


def unbindable_payload(text: str, grounds: Grounds) -> str | None:
    """Return why OpenClaw would refuse this text in `sh -c`, as a node runs it, or None."""
    if grounds.behaviour.binds_prompts and (operator := re.search("[;&|<>]", text)):
        return f"it contains `{operator[0]}`"
    words = tuple(takewhile(lambda word: not word.startswith("#"), plain_words(text)))
    if not words:
        return None
    argv = innermost(words)
    call = shell_call(argv, grounds.behaviour)
    if _INTERPRETER.fullmatch(program_name(argv[0])) or (call and call.script):
        return f"`{command_text(argv[:1])}` is an interpreter"
    shown = command_text(words[:1])
    if grounds.behaviour.binds_prompts and words[0] in (".", "source"):
        return f"`{shown}` reads a script"
    found = grounds.machine.locate(words[0]) if "/" in words[0] else None
    if re.match("[^/~].*/", words[0]) and (found or grounds.behaviour.binds_prompts):
        return f"`{shown}` is a relative path"
    return f"`{shown}` is a script" if found and found.is_script and words[0][0] == "/" else None


def _unbindable_code(argv: Argv, grounds: Grounds) -> str | None:
    shown = command_text(argv[:1])
    if call := shell_call(argv, grounds.behaviour):
        if any(re.fullmatch("-s|-[^-=]*i[^=]*|--(rcfile|init-file)", o) for o in call.options):
            return f"`{shown}` would read commands that the prompt does not show"
        readable = call.payload and not call.reads_startup
        return unbindable_payload(call.payload or "", grounds) if readable else None
    if not _INTERPRETER.fullmatch(program_name(argv[0])) or evaluates_inline(
        argv, grounds.behaviour
    ):
        return None
    if len(argv) == 2 and argv[1].lower() in _SHOWS_HELP:
        return None
    may_name_script = any(not word.startswith("-") for word in argv[1:]) or "--" in argv
    return None if may_name_script else f"`{shown}` is given no script"
