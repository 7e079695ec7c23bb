"""The risks that a deployment raises, with their grounds. Whether they are accepted comes later."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace

from clawc.model.agent.posture import Posture
from clawc.model.gateway.automation import Automation
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment, Exposure
from clawc.model.gateway.guarding import shared_channels
from clawc.model.risks.ground import Ground
from clawc.model.risks.risk import Risk
from clawc.model.risks.subject import Subject
from clawc.model.risks.written import with_workspaces, written_folders
from clawc.proof.verify.delegation import escalations
from clawc.proof.verify.forbids import agents_against
from clawc.proof.verify.gateway_forbids import gateway_against
from clawc.proof.verify.ways_round import hosts_taken_over
from clawc.releases.release import Release

RaisedRisks = Mapping[Risk, tuple[Ground, ...]]


def raised_risks(
    deployment: Deployment, forbidden: frozenset[str] = frozenset(), *, needs_proof: bool = False
) -> dict[str, RaisedRisks]:
    """Return each agent's risks. Agents in the same situation share one result object."""
    reached_by: dict[str, list[Channel]] = defaultdict(list)
    for channel in deployment.ways_in:
        for agent, way_in in channel.ways_in().items():
            reached_by[agent].append(way_in)
    prompting = tuple(channel for channel in deployment.channels.values() if channel.prompts)
    shared = shared_channels(deployment)
    exposures: dict[str, list[Exposure]] = defaultdict(list)
    for exposure in deployment.exposures:
        exposures[exposure.agent].append(exposure)
    jobs: dict[str | None, list[Automation]] = defaultdict(list)
    for job in deployment.automations:
        jobs[job.agent].append(job)
    deployment = with_workspaces(deployment)
    escalating = escalations(deployment)
    written = written_folders(deployment)
    if Risk.COMMAND_RUNNER.value in forbidden:
        taken = hosts_taken_over(deployment, written)
        written = replace(written, open_hosts=written.open_hosts.union(taken))

    worked: dict[Hashable, RaisedRisks] = {}
    raised: dict[str, RaisedRisks] = {}
    for agent, posture in deployment.agents.items():
        channels, steps = tuple(reached_by.get(agent, ())), escalating.get(agent, ())
        exposed = tuple(exposures.get(agent, ()))
        woken = tuple(jobs.get(agent, ()))
        situation = id(posture), tuple(map(id, channels)), id(steps), exposed, woken
        if situation not in worked:
            # Every agent's prompts go to every route.
            may_ask = prompting and Subject(posture, deployment, forbidden=forbidden).may_ask
            routes = prompting if may_ask else tuple(c for c in channels if c.prompts)
            surroundings = channels, routes, steps, exposed, forbidden, woken, written
            subject = Subject(posture, deployment, *surroundings, needs_proof, shared)
            worked[situation] = _raised_by(subject)
        raised[agent] = worked[situation]
    for agent, risk, ground in list(agents_against(deployment, forbidden, raised)):
        if risk not in raised[agent]:
            raised[agent] = {**raised[agent], risk: (ground,)}
    return raised


def posture_risks(posture: Posture, release: Release) -> RaisedRisks:
    """Return the risks that a posture raises on any gateway, as a level alone does."""
    return _raised_by(Subject(posture, Deployment(release.name)))


def gateway_risks(deployment: Deployment, forbidden: frozenset[str] = frozenset()) -> RaisedRisks:
    """Return the risks that belong to no one agent."""
    subject = Subject(deployment.unlisted, deployment, forbidden=forbidden)
    return {**gateway_against(deployment, forbidden), **_raised_by(subject, gateway_wide=True)}


def _raised_by(subject: Subject, *, gateway_wide: bool = False) -> RaisedRisks:
    risks = (risk for risk in Risk if risk.gateway_wide == gateway_wide)
    return {risk: grounds for risk in risks if (grounds := tuple(risk.detect(subject)))}
