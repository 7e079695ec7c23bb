"""The ways in which an agent can run a command that no rule of its own lists."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from clawc.model.agent.execution import Execution, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import ANY_EXTERNAL, tool_text
from clawc.model.gateway.deployment import Deployment
from clawc.model.risks.agent_risks import unlisted_commands
from clawc.model.risks.ground import Ground
from clawc.model.risks.planted_code import planted_plugins
from clawc.model.risks.risk import Risk
from clawc.model.risks.state_reach import private_mounts, state_reading, state_writing
from clawc.model.risks.subject import Subject
from clawc.model.risks.written import Written


def way_round(subject: Subject) -> Ground | None:
    """Return one way in which the agent may run any command with nobody's approval.

    `open-arguments` is none: to accept it is the author's word that the program runs nothing.
    """
    posture = subject.posture
    if posture.has_exec and posture.execution.host.or_sandbox:
        reason = "in the sandbox, a script or a shell gets past `ask` and `deny`"
        return Ground(reason, subject.place("on"))
    if subject.sandbox_code:
        return Ground("its sandbox may run the files that it writes", subject.sandbox_code)
    if posture.uses("github_publish") and not posture.confirmations.covers("github_publish"):
        reason = "`github_publish` has the Gateway run Git and its helpers"
        return Ground(reason, subject.place("tools", "github_publish"))
    return next(_ways(subject), None)


def hosts_taken_over(deployment: Deployment, written: Written) -> dict[str | None, Ground]:
    """Return a way in which some agent can change any file on each such host, by its node.

    On the Gateway's host, which is None, that includes the config, and so any agent's limits.
    """
    found: dict[str | None, Ground] = {}
    for agent, posture in {id(one): (id_, one) for id_, one in deployment.agents.items()}.values():
        host = posture.execution.host
        # Its tools act on the Gateway's host, wherever its commands run.
        cases: dict[str | None, Posture] = {None: replace(posture, execution=Execution())}
        if host.kind is not HostKind.SANDBOX or posture.elevated:
            cases[host.node] = posture
        for node, case in cases.items():
            subject = Subject(case, deployment, written=written, needs_proof=True)
            # Even from a sandbox, a command may write code for the Gateway.
            planted = () if node else planted_plugins(replace(subject, posture=posture))
            if node not in found and (way := next(chain(_ways(subject), planted), None)):
                what = f"take over the node `{node}`" if node else "rewrite the config"
                found[node] = replace(way, reason=f"`{agent}` can {what}, as {way.reason}")
    return found


def _ways(subject: Subject) -> Iterator[Ground]:
    posture = subject.posture
    yield from unlisted_commands(subject)
    yield from Risk.COMMAND_RUNNER.detect(subject)
    yield from Risk.WRITABLE_PROGRAM.detect(subject)
    yield from state_writing(subject)
    yield from private_mounts(subject)
    yield from _as_an_administrator(subject)
    for ground in Risk.CONTROL_PLANE.detect(subject):
        if ground.item == ANY_EXTERNAL:
            yield ground
        elif not posture.confirmations.covers(ground.item):
            yield replace(ground, reason=f"`{tool_text(ground.item)}` can start commands elsewhere")


def _as_an_administrator(subject: Subject) -> Iterator[Ground]:
    """Yield the ways to the Control UI: by the agent's browser, or by giving the token away."""
    posture = subject.posture
    if posture.browser.enabled and not posture.confirmations.covers("browser"):
        for ground in chain(
            Risk.SHARED_BROWSER.detect(subject), Risk.PRIVATE_NETWORK.detect(subject)
        ):
            yield replace(ground, reason="its browser may reach the Gateway's Control UI")
    if subject.deployment.settings and any(Risk.EXPOSED_GATEWAY.detect(subject)):
        for ground in state_reading(subject):
            yield replace(ground, reason=f"{ground.reason}, and the Gateway is exposed")
