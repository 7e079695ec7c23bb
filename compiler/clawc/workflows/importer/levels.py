"""Arranges agents under levels, so that what several of them share is written once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from clawc.model.agent.execution import Execution, Host
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import Tools
from clawc.model.names import Names
from clawc.model.patterns.printing import rule_text
from clawc.model.patterns.regex.budget import run_cache
from clawc.proof.compare.postures import is_within
from clawc.releases.release import Release
from clawc.workflows.importer.language import resolved
from clawc.workflows.importer.settings import added_rules, setting_lines

# A level that saves fewer characters is not worth its name.
_LEAST_SAVING = 24
_WHOLE_SETTINGS = (
    "sandbox",
    "files",
    "browser",
    "heartbeat",
    "elevated",
    "web",
    "folders",
    "hidden",
    "env",
    "withheld",
)
# Closest first: each round puts a level over the blocks that agree in it.
_LIKENESSES: tuple[Callable[[Posture], object], ...] = (
    lambda posture: posture,
    lambda posture: (posture.tools, posture.execution),
    lambda posture: posture.tools,
    lambda _: None,
)


@dataclass(eq=False, slots=True)
class Block:
    """A level or an agent. `agents` are all those that get its settings."""

    name: str
    posture: Posture
    agents: tuple[str, ...] = ()
    is_agent: bool = False
    parent: "Block | None" = None
    children: list["Block"] = field(default_factory=list)


def arranged(agents: Mapping[str, Posture], release: Release) -> list[Block]:
    """Return the levels to declare, parents first, and then the agents. Each has a parent."""
    leaves = [Block(agent, posture, (agent,), is_agent=True) for agent, posture in agents.items()]
    tops = leaves
    for likeness in _LIKENESSES:
        alike: dict[object, list[Block]] = {}
        for block in tops:
            alike.setdefault(likeness(block.posture), []).append(block)
        tops = [top for blocks in alike.values() for top in _gathered(blocks, release)]
    for top in tops:
        top.parent = _rung(top.posture, release.name)
    levels = [block for block in tops if not block.is_agent]
    for level in levels:
        levels += [child for child in level.children if not child.is_agent]
    _name(levels, len(agents))
    return [*levels, *leaves]


def _gathered(blocks: list[Block], release: Release) -> list[Block]:
    """Return one level over all the blocks, or the blocks themselves if they share too little."""
    if len(blocks) == 1:
        return blocks
    common = _shared([block.posture for block in blocks])
    if _saving(common, [block.posture for block in blocks], release) < _LEAST_SAVING:
        return blocks
    level = next((one for one in blocks if not one.is_agent and one.posture == common), None)
    level = level or Block("", common)
    for block in blocks:
        if block is not level:
            block.parent = level
            level.children.append(block)
    level.agents = tuple(agent for child in level.children for agent in child.agents)
    return [level]


def _saving(common: Posture, postures: Sequence[Posture], release: Release) -> int:
    def length(posture: Posture, parent: Posture | None = None) -> int:
        parent = parent or _rung(posture, release.name).posture
        return len("".join(setting_lines(posture, parent, release, added_rules(posture, parent))))

    saved = (
        count * (length(one) - length(one, common)) for one, count in Counter(postures).items()
    )
    return sum(saved) - length(common)


def _shared(postures: Sequence[Posture]) -> Posture:
    """Return what they all have: equal settings, and the common part of lists."""
    first = postures[0]
    if all(posture is first for posture in postures):
        return first
    equal: dict[str, Any] = {
        name: getattr(first, name)
        for name in _WHOLE_SETTINGS
        if all(getattr(posture, name) == getattr(first, name) for posture in postures)
    }
    if all(_confirming(posture) == _confirming(first) for posture in postures):
        equal["confirmations"] = first.confirmations
    return Posture(
        # The host depends on the sandbox.
        execution=_shared_execution(postures) if "sandbox" in equal else Execution(),
        tools=_shared_tools([posture.tools for posture in postures]),
        skills=_shared_names([posture.skills for posture in postures]),
        delegates=_shared_names([posture.delegates for posture in postures]),
        **equal,
    )


def _confirming(posture: Posture) -> object:
    """Return `confirm` with the tools, since it can name a plugin's tool only after its grant."""
    return posture.tools, posture.confirmations


def _shared_execution(postures: Sequence[Posture]) -> Execution:
    every = [posture.execution for posture in postures]
    if len({replace(one, rules=(), safe_bins=frozenset()) for one in every}) > 1:
        return Execution()
    common = set.intersection(*(set(map(rule_text, one.rules)) for one in every))
    return replace(
        every[0],
        rules=tuple(rule for rule in every[0].rules if rule_text(rule) in common),
        safe_bins=frozenset.intersection(*(one.safe_bins for one in every)),
    )


def _shared_tools(every: Sequence[Tools]) -> Tools:
    builtin = frozenset.intersection(*(tools.builtin for tools in every))
    if len({(tools.external, tools.excluded) for tools in every}) == 1:
        return replace(every[0], builtin=builtin)
    return Tools(builtin, frozenset.intersection(*(tools.external for tools in every)))


def _shared_names(every: Sequence[Names]) -> Names:
    limited = [names.listed for names in every if not names.every]
    return Names(frozenset.intersection(*limited)) if limited else every[0]


@run_cache
def _rung(posture: Posture, target: str) -> Block:
    """Return the highest standard level within the posture, ignoring the posture's own limits."""
    plain = Posture()
    unconfined = replace(
        posture,
        sandbox=plain.sandbox,
        execution=replace(posture.execution, host=Host(), ask_rules=(), deny_rules=()),
        confirmations=plain.confirmations,
        web=plain.web,
        hidden=plain.hidden,
        withheld=plain.withheld,
    )
    lowest, *higher = _ladder(target)
    return next((one for one in reversed(higher) if is_within(one.posture, unconfined)), lowest)


@cache
def _ladder(target: str) -> list[Block]:
    levels = resolved("import std.levels", target).levels.values()
    ordered = sorted(levels, key=lambda level: level.span.line)
    return [Block(level.name, level.posture) for level in ordered]


def _name(levels: list[Block], agents: int) -> None:
    taken: dict[str, int] = {}
    for level in levels:
        is_common = len(level.agents) == agents
        name = "common" if is_common else f"like-{level.agents[0]}"
        taken[name] = taken.get(name, 0) + 1
        # No agent's id has a dot, so this name is nobody else's.
        level.name = name if taken[name] == 1 else f"{name}.{taken[name]}"
