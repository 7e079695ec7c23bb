"""Puts the sheet together."""

from collections.abc import Sequence

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import State
from clawc.model.policy import Policy
from clawc.releases.catalog import RELEASES
from clawc.releases.policy_limits import limits_on
from clawc.version import __version__
from clawc.workflows.report.concerns import Concerns
from clawc.workflows.report.details import details_section
from clawc.workflows.report.gateway import gateway_section
from clawc.workflows.report.groups import (
    grouped,
    ladder_section,
    matrix_section,
    with_cliques_alike,
)
from clawc.workflows.report.hours import hours_section
from clawc.workflows.report.ladder import Ladder
from clawc.workflows.report.reach import admits_strangers, gateway_doors, reach_of
from clawc.workflows.report.reach_tables import reach_section
from clawc.workflows.report.sheet import (
    Bullets,
    Figure,
    Foreign,
    Paragraph,
    Section,
    Sheet,
    with_code,
)

LIMITS_TITLE = "What no policy can close"


def compose(
    name: str,
    deployment: Deployment,
    policy: Policy | None = None,
    state: State | None = None,
    notes: Sequence[Diagnostic] = (),
) -> Sheet:
    """Return the sheet for a policy, or without `policy` for settings read from OpenClaw."""
    ladder = Ladder(RELEASES[deployment.target])
    folded = with_cliques_alike(deployment)
    groups = grouped(folded, ladder)
    concerns = Concerns(deployment, policy)
    sections = []
    if attention := concerns.attention(state, notes):
        sections.append(Section("Needs attention", attention, alert=True))
    if groups:
        sections += [
            ladder_section(
                groups, ladder, None if policy else ladder.standing(deployment.unlisted)
            ),
            matrix_section(groups),
            reach_section(reach_of(folded), state.pairings if state else ()),
            hours_section(deployment),
            gateway_section(deployment),
            concerns.accepted_section(),
        ]
    sections.append(_limits_section(deployment.target))
    if groups:
        sections.append(details_section(groups, policy))
    origin = (
        ", a policy. It says what is intended, not what is installed."
        if policy
        else ", as its settings are stored. A running gateway may not have loaded them yet."
    )
    return Sheet(
        "What these agents may do",
        name,
        ("This sheet describes ", Foreign(name), origin),
        _figures(deployment),
        sections,
        (f"Made by clawc {__version__} for OpenClaw {deployment.target}.",),
    )


def _figures(deployment: Deployment) -> list[Figure]:
    postures = deployment.agents.values()
    exposed = {
        agent
        for channel in deployment.ways_in
        if admits_strangers(channel)
        for agent in channel.reached_agents
    }
    if gateway_doors(deployment):
        exposed = set(deployment.agents)
    woken = {agent for agent, one in deployment.agents.items() if one.heartbeat.enabled}
    woken |= deployment.agents.keys() & {job.agent or "" for job in deployment.automations}
    unasked = sum(one.execution.runs_unprompted for one in postures)
    return [
        Figure(len(postures), "agent" if len(postures) == 1 else "agents"),
        Figure(unasked, "can run some commands without asking"),
        Figure(len(woken), "can wake with no message"),
        Figure(len(exposed), "can be messaged by strangers"),
    ]


def _limits_section(line: str) -> Section:
    lead = "These limits come from how OpenClaw works, so they apply whatever a policy says."
    limits = Bullets([with_code(limit) for limit in limits_on(line)])
    return Section(LIMITS_TITLE, [Paragraph((lead,)), limits])
