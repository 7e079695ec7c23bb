"""Warnings for what OpenClaw would accept, and then quietly not do."""

from collections.abc import Iterator
from functools import partial

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.model.agent.heartbeat import TargetKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import entry_covers, tool_text
from clawc.model.change import widenings
from clawc.model.gateway.deployment import Deployment
from clawc.model.patterns.symlinks import usual_targets
from clawc.model.places import place_of
from clawc.model.policy import Agent, Policy
from clawc.model.wording import duration_text, first_few
from clawc.proof.verify.findings import Finding, gathered, per_situation
from clawc.proof.verify.leaky_limits import leaky_exceptions, leaky_hiding, leaky_web
from clawc.proof.verify.wrapped_programs import unmatched_wrappers


def check_quiet_failures(policy: Policy) -> list[Diagnostic]:
    deployment = policy.deployment
    has_route = any(channel.prompts for channel in deployment.channels.values())
    checks = (
        _skills_without_read,
        _silent_checklist,
        _interval_beyond_hours,
        partial(_unanswered_heartbeat, has_route=has_route),
        partial(_delegate_lacks_tools, deployment=deployment),
        _symlinked_programs,
        _unattended_confirmation,
        leaky_exceptions,
        leaky_web,
        leaky_hiding,
        partial(unmatched_wrappers, target=deployment.target),
    )

    def warnings(agent: Agent) -> Iterator[Diagnostic]:
        return (warning for check in checks for warning in check(agent.posture))

    by_posture = per_situation(
        policy.agents.values(),
        lambda agent: id(agent.posture),
        warnings,
        lambda agent: agent.posture,
    )
    return gathered(policy, [*by_posture, *_mute_members(policy)])


def _skills_without_read(posture: Posture) -> Iterator[Diagnostic]:
    if posture.skills and not posture.uses("read"):
        yield Diagnostic(
            "skills-without-read",
            "has skills, but no `read` tool to open them with",
            place_of(posture.places, "skills", min(posture.skills.listed, default="any")),
            hint="add `tools read`",
            severity=Severity.WARNING,
        )


def _silent_checklist(posture: Posture) -> Iterator[Diagnostic]:
    heartbeat = posture.heartbeat
    if heartbeat.enabled and heartbeat.checklist and heartbeat.target.kind is TargetKind.NONE:
        yield Diagnostic(
            "silent-checklist",
            "has a checklist, but with `target none` nobody hears what it finds",
            place_of(posture.places, "heartbeat", "checklist"),
            hint='add `target owner` or `target CHANNEL "ID"` to the heartbeat',
            severity=Severity.WARNING,
        )


def _interval_beyond_hours(posture: Posture) -> Iterator[Diagnostic]:
    every_ms, hours = posture.heartbeat.every_ms, posture.heartbeat.hours
    if hours is not None and not hours.all_day and every_ms > hours.minutes * 60_000:
        yield Diagnostic(
            "interval-beyond-hours",
            f"wakes every {duration_text(every_ms)}, so it can miss its hours {hours} altogether",
            place_of(posture.places, "heartbeat", "hours"),
            hint="shorten the interval, or lengthen the hours",
            severity=Severity.WARNING,
        )


def _unanswered_heartbeat(posture: Posture, *, has_route: bool) -> Iterator[Diagnostic]:
    if posture.heartbeat.enabled and posture.can_prompt and not has_route:
        yield Diagnostic(
            "no-prompt-route",
            "has a heartbeat whose commands may ask, but no channel has `prompts` to send them to",
            place_of(posture.places, "heartbeat"),
            hint='add `prompts "ID"` to a channel, or use `exec allowlist`',
            severity=Severity.WARNING,
        )


def _unattended_confirmation(posture: Posture) -> Iterator[Diagnostic]:
    met = [
        tool
        for tool in sorted(posture.confirmations.tools if posture.heartbeat.enabled else ())
        if posture.uses(tool)
        or posture.tools.may_grant(tool)
        or any(entry_covers(tool, entry) for entry in posture.tools.external)
    ]
    if met:
        heartbeat = place_of(posture.places, "heartbeat")
        yield Diagnostic(
            "heartbeat-cannot-confirm",
            f"has a heartbeat, which cannot ask: its calls of `{tool_text(met[0])}` are refused",
            place_of(posture.places, "confirm", met[0]),
            hint="move the heartbeat to an agent without these tools, or write `heartbeat off`",
            related=(Label(heartbeat, "the heartbeat"),) if heartbeat else (),
            severity=Severity.WARNING,
        )


def _delegate_lacks_tools(posture: Posture, *, deployment: Deployment) -> Iterator[Diagnostic]:
    for name in sorted(posture.delegates.listed):
        delegate = deployment.agents.get(name)
        if delegate is None or delegate.places is posture.places:  # as when both take one level
            continue
        lost = [tool for tool in ("exec", "browser") if delegate.uses(tool) > posture.uses(tool)]
        lost += [change.item for change in widenings(delegate.tools.changes_from(posture.tools))]
        if lost:
            declared = place_of(deployment.places, "agent", name)
            yield Diagnostic(
                "delegate-loses-tools",
                f"lacks {first_few([f'`{tool}`' for tool in lost])}, "
                f"so `{name}` will too when it is spawned",
                place_of(posture.places, "delegate", name),
                hint="a spawned agent keeps only its caller's tools: drop them from the delegate, "
                "or grant them to the caller if it may use them itself",
                related=(Label(declared, "the delegate"),) if declared else (),
                severity=Severity.WARNING,
            )


def _symlinked_programs(posture: Posture) -> Iterator[Diagnostic]:
    for rule in posture.execution.rules:
        if "/" in rule.program and usual_targets(rule.program):
            yield Diagnostic(
                "symlinked-program",
                f"has a rule for `{rule.program}`, usually a symlink, which never matches",
                rule.place,
                hint="OpenClaw matches the real path: write what `realpath` prints on the host",
                severity=Severity.WARNING,
            )


def _mute_members(policy: Policy) -> Iterator[Finding]:
    mute = Diagnostic(
        "talk-without-send",
        "is in `agents-talk`, but has no `sessions_send` tool to talk with",
        place_of(policy.deployment.places, "agents-talk"),
        hint="add `tools sessions_send`, unless it should only answer",
        severity=Severity.WARNING,
    )
    for agent in policy.agents.values():
        if agent.id in policy.deployment.talk and not agent.posture.uses("sessions_send"):
            yield agent, mute
