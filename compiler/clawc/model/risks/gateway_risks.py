"""The detectors of the risks that belong to the whole gateway."""

from collections.abc import Callable, Iterator

from clawc.model.keys.classes import SHARED_CONTEXT, UNATTENDED
from clawc.model.keys.settings import in_force, raised_risk, set_line
from clawc.model.keys.table import DM_SCOPE, key_text
from clawc.model.risks.ground import Ground
from clawc.model.risks.subject import Subject


def set_keys(risk: str) -> Callable[[Subject], Iterator[Ground]]:
    """Return the detector of a risk that the tables of keys give to some values."""

    def detect(subject: Subject) -> Iterator[Ground]:
        deployment = subject.deployment
        for path, setting in in_force(deployment.settings).items():
            rule = raised_risk(path, setting.value, deployment.target)
            if rule is None or rule.risk != risk:
                continue
            is_about_senders = path == DM_SCOPE or "search" in path
            if risk == SHARED_CONTEXT and is_about_senders and not deployment.has_several_senders:
                continue
            item = set_line(path, setting.value).removeprefix("set ")
            yield Ground(f"with `{key_text(path)}`, {rule.effect}", setting.place, item)

    return detect


def unattended_work(subject: Subject) -> Iterator[Ground]:
    """Yield the settings and command automations that act with nobody asking.

    An automation that wakes an agent counts among that agent's risks instead.
    """
    yield from set_keys(UNATTENDED)(subject)
    for job in subject.deployment.automations:
        if job.rule:
            reason = f"the automation `{job.name}` runs a command to which no agent's limits apply"
            yield Ground(reason, job.place, job.name, job.rule)
