"""Judges each stored call by a policy, and sums up what would have been different."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from clawc.diagnostics.secrets import MASK, masked
from clawc.model.agent.execution import Verdict
from clawc.model.change import Change, Direction
from clawc.model.gateway.documents import JsonObject
from clawc.model.policy import Policy
from clawc.model.wording import name_text
from clawc.openclaw.transcript import Call, Outcome
from clawc.workflows.formats.json_data import place_data
from clawc.workflows.formats.results import Comparison, Fact, counted
from clawc.workflows.replay.judge import EXEC, Judge, exec_options
from clawc.workflows.replay.record import ANSWERS, Past, Record
from clawc.workflows.replay.unused import FEWEST_CALLS, FEWEST_DAYS, Usage

HISTORY = "the stored history"

_MOST_CHANGES = 1_000
_SHOWN = 300
_SEARCHED = 4_000  # a secret that starts in what is shown ends within this
_TELLING_ARGUMENTS = ("action", "path", "file_path", "url")
_OTHERS = "(other calls)"
_WOULD = {
    Verdict.RUN: "would run",
    Verdict.REVIEW: "would go to the reviewer",
    Verdict.ASK: "would ask",
    Verdict.DENY: "would be refused",
    None: "cannot be judged",
}
_DID = {
    Verdict.RUN: "ran",
    Verdict.REVIEW: "went to the reviewer",
    Verdict.ASK: "asked",
    Verdict.DENY: "was refused",
    None: "had an unknown verdict",
}


class _Difference(NamedTuple):
    agent: str
    capability: str
    call: str
    before: Verdict | None
    after: Verdict | None


@dataclass
class _Tally:
    verdicts: Counter[Verdict | None] = field(default_factory=Counter)
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    doubtful: int = 0
    undated: int = 0


def replay(policy: Policy, record: Record) -> Comparison:
    judge = Judge(policy.deployment, record.machine_of)
    usage = {agent: Usage(agent, judge, record) for agent in policy.deployment.agents}
    tallies = defaultdict(_Tally, {agent: _Tally() for agent in usage})
    differences: defaultdict[_Difference, Counter[Outcome]] = defaultdict(Counter)
    for past in record.calls():
        agent, call = past.agent, past.call
        if call.at < record.start:
            if not call.at:
                tallies[agent].undated += 1
            continue
        verdict, tally = judge.verdict(agent, call.tool, call.arguments), tallies[agent]
        tally.verdicts[verdict] += 1
        tally.outcomes[call.outcome] += 1
        tally.doubtful += past.is_doubtful
        if agent in usage:
            usage[agent].note(call)
        if verdict != past.verdict:
            difference = _difference(past, verdict, judge)
            if difference not in differences and len(differences) >= _MOST_CHANGES:
                difference = difference._replace(call=_OTHERS)
            differences[difference][call.outcome] += 1
    source = next(iter(policy.sources.values()))
    return Comparison(
        HISTORY,
        source.name,
        tuple(_changes(differences, record.secrets)),
        record.state.notes,
        command="replay",
        subject=source,
        facts=tuple(one for agent in tallies for one in _facts(agent, tallies[agent], usage)),
        data={"agents": {agent: _data(tallies[agent], usage.get(agent)) for agent in tallies}},
    )


def shown(text: str, secrets: Sequence[str]) -> str:
    """Return a model's text, cut short and without what may be a secret."""
    starred = masked(text[:_SEARCHED], secrets, keep_width=True)
    return re.sub(r"\*{3,}", MASK, starred[:_SHOWN]) + "…" * (len(text) > _SHOWN)


def _difference(past: Past, verdict: Verdict | None, judge: Judge) -> _Difference:
    is_exec = judge.tool_name(past.agent, past.call.tool) == EXEC
    text = _command_text(past.call) if is_exec else _tool_text(past.call)
    capability = EXEC if is_exec else "tools"
    return _Difference(past.agent, capability, text[:_SEARCHED], past.verdict, verdict)


def _command_text(call: Call) -> str:
    line, options = call.arguments.get("command"), exec_options(call.arguments)
    return f"{line} (with {options})" if options else str(line)


def _tool_text(call: Call) -> str:
    """Return a call's tool and target, without what it writes or sends."""
    values = map(call.arguments.get, _TELLING_ARGUMENTS)
    return " ".join([call.tool, *(value for value in values if isinstance(value, str))])


def _changes(
    differences: dict[_Difference, Counter[Outcome]], secrets: Sequence[str]
) -> Iterator[Change]:
    merged: defaultdict[_Difference, Counter[Outcome]] = defaultdict(Counter)
    for difference, outcomes in differences.items():
        merged[difference._replace(call=shown(difference.call, secrets))] += outcomes
    for difference, outcomes in sorted(merged.items(), key=_most_often_first):
        agent, capability, call, before, after = difference
        direction = Direction.UNKNOWN
        if before is not None and after is not None:
            direction = Direction.of(gains=after > before, loses=after < before)
        answers = _answers(outcomes)
        did = f"{_DID[before]} {counted(outcomes.total(), 'time')}"
        yield Change(
            capability,
            direction,
            f"{did} ({answers})" if answers else did,
            f"{_WOULD[after]}: {call}",
            call,
            agents=(agent,),
        )


def _most_often_first(item: tuple[_Difference, Counter[Outcome]]) -> tuple[int, str, str]:
    difference, outcomes = item
    return -outcomes.total(), difference.capability, difference.call


def _answers(outcomes: Counter[Outcome]) -> str:
    return ", ".join(f"{outcomes[one]:,} {one}" for one in ANSWERS if outcomes[one])


def _facts(agent: str, tally: _Tally, usage: dict[str, Usage]) -> Iterator[Fact]:
    name = name_text(agent)  # a folder's name, which must not start a line as it likes
    whom = name if agent in usage else f"{name}, which the policy lacks"
    if tally.undated:
        yield Fact(f"{whom}: left out {counted(tally.undated, 'call')} with no usable time")
    if not tally.verdicts:
        yield Fact(f"{whom}: no stored calls in this period")
        return
    counts = (f"{tally.verdicts[one]:,} {_WOULD[one]}" for one in _WOULD if tally.verdicts[one])
    yield Fact(f"{whom}: {counted(tally.verdicts.total(), 'call')}: {', '.join(counts)}")
    if answers := _answers(tally.outcomes):
        yield Fact(f"{name}: prompts: {answers}")
    if tally.doubtful:
        yield Fact(f"{name}: {counted(tally.doubtful, 'call')} ran with no record of an approval")
    if agent in usage and not usage[agent].is_long_enough:
        needed = f"{FEWEST_CALLS} calls over {FEWEST_DAYS} days"
        yield Fact(f"{name}: too little history to find unused grants; that needs {needed}")
    for grant in usage[agent].unused() if agent in usage else ():
        yield Fact(f"{name}: never used: {grant.text}", grant.place)


def _data(tally: _Tally, usage: Usage | None) -> JsonObject:
    unused = None
    if usage and usage.is_long_enough:
        unused = [{"grant": one.text, **place_data(one.place)} for one in usage.unused()]
    return {
        "calls": tally.verdicts.total(),
        "verdicts": {"unknown" if one is None else str(one): tally.verdicts[one] for one in _WOULD},
        "answers": {one.value: tally.outcomes[one] for one in ANSWERS},
        "undated": tally.undated,
        "unused": unused,
    }
