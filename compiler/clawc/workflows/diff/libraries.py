"""Differences between two files with no agents: the levels, sets and people that others import."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from clawc.model.agent.browser import Browser
from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.agent.files import FILE_TOOLS, FileScope
from clawc.model.agent.posture import SELF, Posture
from clawc.model.agent.tools import ANY_EXTERNAL, Tools
from clawc.model.change import Change, Direction, grant_change
from clawc.model.names import Names
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Level, Policy
from clawc.model.wording import name_text, string_text
from clawc.proof.compare.postures import compare
from clawc.releases.catalog import RELEASES
from clawc.releases.tool_table import names

# Settings that may do nothing in a level, and take effect in an heir that adds a mode or a tool.
_DORMANT = names(
    "allow ask deny safe-bins fallback inline-eval skill-programs confirm web folder hide env on"
)


def library_changes(old: Policy, new: Policy) -> list[Change]:
    """Return the changes to each level, set and `people` that both have.

    One that is new grants nothing yet, and one that is gone is an error for whoever uses it.
    """
    changes: list[Change] = []
    tools = frozenset(RELEASES[new.deployment.target].tools) | FILE_TOOLS
    for name, level in new.levels.items():
        if name in old.levels:
            found = _level_changes(old.levels[name], level, tools)
            changes += (_under(f"level {name_text(name)}", change) for change in found)
    for name, rules in new.command_sets.items():
        if name in old.command_sets:
            found = _set_changes(old.command_sets[name], rules)
            changes += (_under(f"commands {name_text(name)}", change) for change in found)
    for name, ids in new.people.items():
        if name in old.people:
            found = _people_changes(old.people[name], ids)
            changes += (_under(f"people {name_text(name)}", change) for change in found)
    return changes


def _under(title: str, change: Change) -> Change:
    return replace(change, before=f"{title}: {change.before}", after=f"{title}: {change.after}")


def _level_changes(old: Level, new: Level, tools: frozenset[str]) -> Iterator[Change]:
    changes = compare(old.posture, new.posture)
    yield from changes
    shown = {(change.capability, change.before, change.after) for change in changes}
    for heirs in map(compare, _as_heirs(old.written, tools), _as_heirs(new.written, tools)):
        for change in heirs:
            key = change.capability, change.before, change.after
            if change.capability in _DORMANT and key not in shown:
                shown.add(key)
                yield change
    for risk in sorted(old.accepts.keys() ^ new.accepts.keys()):
        accept = new.accepts.get(risk) or old.accepts[risk]
        text = str(accept)
        gain = Change("accept", Direction.LOOSER, "not accepted", text, risk, new_place=accept.span)
        yield gain if risk in new.accepts else gain.swapped()


def _as_heirs(posture: Posture, tools: frozenset[str]) -> Iterator[Posture]:
    """Yield the posture as heirs may use it: its `allow` rules, and then its exceptions, alone."""
    written = posture.execution
    for execution in (
        replace(written, mode=ExecMode.ASK, ask_rules=(), deny_rules=()),
        replace(written, mode=ExecMode.FULL),
    ):
        yield replace(
            posture,
            execution=execution,
            tools=Tools(tools, frozenset({ANY_EXTERNAL})),
            browser=Browser(enabled=True),
            delegates=Names(frozenset({SELF})),
            files=FileScope.WORKSPACE,
        )


def _set_changes(old: tuple[Rule, ...], new: tuple[Rule, ...]) -> Iterator[Change]:
    before, after = (Execution(ExecMode.ALLOWLIST, rules) for rules in (old, new))
    return _unsure_of_losses(after.changes_from(before), "denies the set")


def _people_changes(
    old: Mapping[str, frozenset[str]], new: Mapping[str, frozenset[str]]
) -> Iterator[Change]:
    changes = (
        grant_change("people", f"{channel} {string_text(one)}", gained=one in new.get(channel, ()))
        for channel in sorted({*old, *new})
        for one in sorted(old.get(channel, frozenset()) ^ new.get(channel, frozenset()))
    )
    return _unsure_of_losses(changes, "routes them to a more limited agent")


def _unsure_of_losses(changes: Iterable[Change], use: str) -> Iterator[Change]:
    """Make each tightening unknown: another file may use the list as a limit."""
    for change in changes:
        if change.direction is Direction.TIGHTER:
            after = f"{change.after}, which is looser for a policy that {use}"
            change = replace(change, direction=Direction.UNKNOWN, after=after)
        yield change
