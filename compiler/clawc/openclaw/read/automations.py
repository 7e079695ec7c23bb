"""What an installation's stored jobs do: wake an agent, run a command, or both."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from clawc.diagnostics.secrets import masked
from clawc.model.gateway.automation import Automation, joint_interval_ms
from clawc.model.gateway.state import State, StoredJob
from clawc.model.patterns.lowering import arg_pattern
from clawc.model.patterns.pattern import Literal, Pattern, Slot, SlotKind
from clawc.model.patterns.rule import Rule
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.roster import MAIN_AGENT, agent_id, read_roster
from clawc.openclaw.read.schedules import shortest_interval_ms
from clawc.openclaw.read.section import Section

# The Gateway keeps these in step with the config's heartbeats and its skill workshop.
_SYSTEM_OWNED = ("heartbeat:", "skill-collection-review:")
# With this text, a job only tells the memory plugin to dream, if the config lets it.
_DREAM = "__openclaw_memory_core_short_term_promotion_dream__"
_PROGRAM = re.compile(r"(/[\w.+@-]+)+|\w[\w.+-]*", re.ASCII)
# Words and quotes, with nothing for a shell to expand, redirect or chain.
_PLAIN_LINE = re.compile(r"""(?:[\w ./:@%+,=-]|'[^']*'|"[^"$`\\]*")*""")
_SHELL = ("sh", "-lc")


def stored_automations(state: State) -> tuple[Automation, ...]:
    config = Section.of(state.documents.config, Findings())
    default = read_roster(config, state.release.defaults).default or MAIN_AGENT
    secrets = list(state.documents.secrets()) if state.jobs else []
    found = [one for job in state.jobs for one in _automations(job, default, secrets)]
    # One line permits all the jobs of its name, so it has to allow for their runs together.
    intervals = defaultdict(list)
    for one in found:
        intervals[one.name, one.agent].append(one.every_ms)
    joint = {namesakes: joint_interval_ms(each) for namesakes, each in intervals.items()}
    return tuple(replace(one, every_ms=joint[one.name, one.agent]) for one in found)


def _automations(job: StoredJob, default: str, secrets: Sequence[str]) -> Iterator[Automation]:
    definition = Section(job.definition, "", "", Findings())
    payload = definition["payload"].data
    is_dreaming = _DREAM in (payload.get("message"), payload.get("text"))
    if definition.raw_text("declarationKey").startswith(_SYSTEM_OWNED):
        return
    commands = [definition["schedule"].data.get("command")]
    if payload.get("kind") == "command":
        variables = [f"{name}={value}" for name, value in definition["payload.env"].data.items()]
        words = _words(payload.get("argv"))
        commands.append(["env", *variables, *words] if variables else words)
    elif not is_dreaming:
        agent, every_ms = _agent(definition, default), shortest_interval_ms(definition)
        yield Automation(job.name, agent, every_ms=every_ms, id=job.id, place=job.place)
    for command in filter(None, commands):
        rule = _rule(_words(command), secrets)
        yield Automation(job.name, rule=rule, id=job.id, place=job.place)


def _agent(definition: Section, default: str) -> str:
    sessions = definition.raw_text("sessionTarget"), definition.raw_text("sessionKey")
    keyed = (re.match(r"(?:session:)?agent:([^:]+):", session) for session in sessions)
    named = [definition.raw_text("agentId"), *(found[1] for found in keyed if found)]
    return agent_id(next(filter(None, named), default))


def _words(command: Any) -> list[str]:
    """Return a command's words. A shell line that is more than one plain command stays whole."""
    argv = [str(word) for word in command] if isinstance(command, list) else [*_SHELL, str(command)]
    if tuple(argv[:-1]) == _SHELL and _PLAIN_LINE.fullmatch(argv[-1]):
        inner = shlex.split(argv[-1])
        argv = inner if inner and _PROGRAM.fullmatch(inner[0]) else argv
    # No rule can name a program by a relative path.
    return argv if argv and _PROGRAM.fullmatch(argv[0]) else ["env", *argv]


def _rule(words: list[str], secrets: Sequence[str]) -> Rule:
    """Return the rule for exactly this command, but with `<any>` for a word that holds a secret."""
    line = " ".join(words)
    stars, start, items = masked(line, secrets, keep_width=True), 0, []
    for word in words:
        is_public = stars[start : start + len(word)] == word
        items.append(Literal(word) if is_public else Slot(SlotKind.ANY))
        start += len(word) + 1
    pattern = Pattern(words[0], tuple(items[1:]))
    return Rule(pattern.program, arg_pattern(pattern), pattern)
