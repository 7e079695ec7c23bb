"""Finds the rules and tools that an agent has and never used."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from clawc.diagnostics.place import Place
from clawc.diagnostics.secrets import without_known
from clawc.model.agent.tools import PLUGIN_PREFIX, Tools, covering, tool_text
from clawc.model.patterns.credentials import shown_rule
from clawc.model.patterns.rule import Rule
from clawc.model.places import place_of
from clawc.openclaw.guard_rules.rule_lookup import RuleLookup
from clawc.openclaw.transcript import Call
from clawc.workflows.replay.judge import EXEC, Judge
from clawc.workflows.replay.record import DAY_MS, Record

# Less history than this says nothing about a weekly task.
FEWEST_DAYS, FEWEST_CALLS = 14, 50


class Grant(NamedTuple):
    """An `allow` rule or a tool. `text` is the line that would grant it."""

    granted: Rule | str
    text: str
    place: Place | None


class Usage:
    """Follows one agent of the judge's deployment through its calls."""

    def __init__(self, agent: str, judge: Judge, record: Record) -> None:
        self._agent, self._judge, self._secrets = agent, judge, record.secrets
        self._home = record.machine_of(agent).home
        self._posture = posture = judge.deployment.agents[agent]
        self._rules = list(posture.execution.rules)
        self._lookup = RuleLookup(self._rules, self._home)
        # A call does not name its plugin, and every agent has the tools of an empty policy.
        named = {one for one in posture.tools.external if not one.startswith((PLUGIN_PREFIX, "*"))}
        self._tools = (posture.tools.builtin - Tools().builtin) | named
        self._note_once = lru_cache(256)(self._note_line)
        self._calls, self._first, self._last = 0, 0, 0

    def note(self, call: Call) -> None:
        self._calls += 1
        self._first, self._last = min(self._first or call.at, call.at), max(self._last, call.at)
        tool = self._judge.tool_name(self._agent, call.tool)
        line, workdir = call.arguments.get("command"), call.arguments.get("workdir")
        if tool != EXEC and self._tools:
            self._tools -= {tool, *covering(self._posture.tools.external, tool)}
        elif tool == EXEC and self._rules and isinstance(line, str):
            self._note_once(line, workdir if isinstance(workdir, str) else None)

    @property
    def is_long_enough(self) -> bool:
        return self._calls >= FEWEST_CALLS and self._last - self._first >= FEWEST_DAYS * DAY_MS

    def unused(self) -> Iterator[Grant]:
        """Yield each grant that no call used, if the history is long enough to tell."""
        if self.is_long_enough:
            for rule in self._rules:
                text = without_known(f"allow {shown_rule(rule)}", self._secrets)
                yield Grant(rule, text, rule.place)
            for tool in sorted(self._tools):
                place = place_of(self._posture.places, "tools", tool)
                yield Grant(tool, f"tools {tool_text(tool)}", place)

    def _note_line(self, line: str, workdir: str | None) -> None:
        for command in self._judge.commands(self._agent, line, workdir):
            if self._lookup.admits(command) is not False:
                self._rules = [
                    rule
                    for rule in self._rules
                    if RuleLookup([rule], self._home).admits(command) is False
                ]
                self._lookup = RuleLookup(self._rules, self._home)
