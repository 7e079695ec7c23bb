"""Folds a comparison for people, so that it fits a screen. JSON and `--verbose` are not folded."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from clawc.model.agent.tools import ANY_EXTERNAL
from clawc.model.change import NOT_GRANTED, Change, Direction, overall
from clawc.model.gateway.deployment import UNLISTED_AGENT
from clawc.model.keys.classes import Watched
from clawc.model.keys.table import entry_at, key_path
from clawc.model.wording import first_few
from clawc.releases.catalog import DEFAULT_TARGET
from clawc.workflows.formats.results import Comparison, counted

# The settings that a policy writes as `KEYWORD a, b, c`.
_LISTS = ("tools", "skills", "safe-bins", "delegate", "confirm", "env")


def folded(comparison: Comparison) -> Comparison:
    """Return the comparison with one change for each list, and for an agent added by hand."""
    if comparison.verbose:
        return comparison
    groups: dict[Hashable, list[Change]] = {}
    helps = dict(comparison.advice)
    for change in comparison.in_review_order:
        for part in _unlisted_apart(change):
            helps[part] = helps.get(change, "")
            groups.setdefault(_group(part), []).append(part)
    changes, advice = [], {}
    for first, *rest in groups.values():
        change = _joined([first, *rest]) if rest else first
        changes.append(change)
        if help_text := helps[first]:
            advice[change] = help_text.replace(f"`{first.after}`", f"`{change.after}`")
    return replace(comparison, changes=tuple(changes), advice=advice)


def _unlisted_apart(change: Change) -> list[Change]:
    """Reword a tightening plainly, and split off the part about agents added by hand."""
    if change.direction is not Direction.TIGHTER:
        return [change]
    listed = tuple(agent for agent in change.agents if agent != UNLISTED_AGENT)
    if listed == change.agents:
        return [_plainly(change)]
    others = [_plainly(replace(change, agents=listed))] if listed else []
    return [*others, replace(change, agents=(UNLISTED_AGENT,))]


def _plainly(loss: Change) -> Change:
    if (loss.capability, loss.item) == ("tools", ANY_EXTERNAL):
        return replace(loss, before="tools of any plugin or MCP server that is not named")
    if loss.capability == "set" and loss.before.endswith("(OpenClaw's default)"):
        rule = entry_at(key_path(loss.item), DEFAULT_TARGET)
        if isinstance(rule, Watched) and rule.effect:
            return replace(loss, before=f"by default, {rule.effect}", after=f"closed ({loss.item})")
    return loss


def _group(change: Change) -> Hashable:
    if change.agents == (UNLISTED_AGENT,) and change.capability != "unknown":
        return change.direction.may_widen, change.policies
    is_gain = change.before == NOT_GRANTED
    if change.capability in _LISTS and (is_gain or change.after == NOT_GRANTED):
        files = (place.file if place else None for place in (change.old_place, change.new_place))
        whom = change.agents, change.policies, change.layer
        return change.capability, change.direction, is_gain, *whom, *files
    return id(change)


def _joined(changes: Sequence[Change]) -> Change:
    first = changes[0]
    befores, afters = [one.before for one in changes], [one.after for one in changes]
    if first.agents != (UNLISTED_AGENT,):
        return replace(first, before=_as_list(befores), after=_as_list(afters), witness=None)
    return replace(
        first,
        capability="unlisted",
        direction=overall(changes),
        before=_in_words(befores),
        after=_in_words(afters),
        layer=first.layer if all(one.layer == first.layer for one in changes) else None,
    )


def _as_list(texts: Sequence[str]) -> str:
    """Join `tools a` and `tools b` as `tools a, b`."""
    if texts[0] == NOT_GRANTED:
        return NOT_GRANTED
    keyword = texts[0].partition(" ")[0]
    return f"{keyword} {', '.join(text.removeprefix(f'{keyword} ') for text in texts)}"


def _in_words(texts: Sequence[str]) -> str:
    granted = list(dict.fromkeys(text for text in texts if text != NOT_GRANTED))
    tools = [text for text in granted if text.startswith("tools ")]
    others = [text for text in granted if text not in tools]
    listed = [counted(len(tools), "tool")] if len(tools) > 6 else [_as_list(tools)] if tools else []
    return first_few([*listed, *others], 6) or NOT_GRANTED
