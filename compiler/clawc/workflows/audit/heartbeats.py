"""Checks that each heartbeat has a chosen interval and hours, and its scheduler is on."""

from collections.abc import Iterator
from functools import cache
from zoneinfo import available_timezones

from clawc.diagnostics.place import Key
from clawc.model.agent.heartbeat import Heartbeat
from clawc.model.risks.risk import Risk
from clawc.model.wording import duration_text
from clawc.openclaw.read.roster import read_roster
from clawc.workflows.audit.finding import Finding, fact, failure
from clawc.workflows.audit.subject import Subject

_SKIP_CRON = "OPENCLAW_SKIP_CRON"
_HOURS = (
    'write `hours 08:00-22:00 "ZONE"` in its heartbeat (00:00-24:00 if all day is meant), '
    "and run `clawc apply`"
)


def check_heartbeats(subject: Subject) -> Iterator[Finding]:
    meant, deployed = subject.policy.deployment.agents, subject.deployed.agents
    stopped = list(_scheduler_faults(subject))
    entries = read_roster(subject.config, subject.state.release.defaults).agents
    inherits_interval = "every" in subject.config["agents.defaults.heartbeat"]
    for agent in {**meant, **deployed}:
        beat = deployed[agent].heartbeat if agent in deployed else Heartbeat()
        findings = []
        if agent in meant and meant[agent].heartbeat.enabled:
            findings += stopped or ([] if beat.enabled else [_never_beats(subject, agent)])
        if beat.enabled:
            own = entries[agent].get("heartbeat")
            has_interval = inherits_interval or (isinstance(own, dict) and "every" in own)
            findings += _schedule(subject, agent, beat, has_interval=has_interval)
        yield from (finding.of(agent) for finding in findings)
    yield from subject.widenings(
        lambda change: change.capability == "heartbeat" and change.item != "target"
    )
    yield from subject.accepted(Risk.UNATTENDED_EXEC, Risk.UNATTENDED_BROWSER)


def _scheduler_faults(subject: Subject) -> Iterator[Finding]:
    if not subject.state.release.shape.heartbeat_needs_cron:
        return
    message, cron = "the scheduler that heartbeats need is off", subject.config["cron"]
    if not cron.flag("enabled", True):
        yield failure(message, cron.key("enabled"), "set it to true, or run `clawc apply`")
    for source, value in subject.environment.definitions(_SKIP_CRON):
        if value == "1":
            yield failure(message, Key(source, _SKIP_CRON), "unset it, and restart the Gateway")


def _never_beats(subject: Subject, agent: str) -> Finding:
    is_there = agent in subject.deployed.agents
    place = subject.key(agent, "heartbeat") if is_there else subject.config.key("agents")
    return failure("the policy's heartbeat never runs", place, "run `clawc apply`")


def _schedule(
    subject: Subject, agent: str, beat: Heartbeat, *, has_interval: bool
) -> Iterator[Finding]:
    every, hours = duration_text(beat.every_ms), subject.key(agent, "heartbeat", "hours")
    if not has_interval:
        message = f"the heartbeat runs at OpenClaw's default interval of {every}"
        fix = "write `heartbeat every DURATION` or `heartbeat off`, and run `clawc apply`"
        yield failure(message, subject.key(agent, "heartbeat"), fix)
    if beat.hours is None:
        yield failure("the heartbeat has no hours, so it runs day and night", hours, _HOURS)
    elif beat.hours.zone.lower() not in _zones():
        yield failure("OpenClaw does not know the time zone of these hours", hours, _HOURS)
    elif has_interval:
        yield fact(f"wakes every {every}, {beat.hours}")


@cache
def _zones() -> frozenset[str]:
    return frozenset({"local", *(zone.lower() for zone in available_timezones())})
