"""Finds an agent of a policy or a deployment, and the keys that are its own."""

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key, Place
from clawc.diagnostics.spelling import nearest
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.settings import Settings, in_force
from clawc.model.wording import first_few


def find_agent(typed: str, deployment: Deployment, source: str) -> str:
    """Return the id of the agent that the user typed, in any letter case, or raise InputError."""
    for agent in (typed, typed.strip().lower()):
        if agent in deployment.agents:
            return agent
    if meant := nearest(typed, deployment.agents):
        hint = f"did you mean `{meant}`?"
    elif deployment.agents:
        hint = f"the agents are {first_few([f'`{agent}`' for agent in deployment.agents], shown=8)}"
    else:
        hint = "it declares no agents"
    raise InputError(Diagnostic("unknown-agent", f"there is no agent `{typed}`", Key(source), hint))


def settings_of(agent: str, deployment: Deployment) -> Settings:
    """Return the `set` lines or watched keys of the whole gateway, and the agent's own."""
    return {
        path: setting
        for path, setting in in_force(deployment.settings).items()
        if path[:2] != ("agents", "entries") or path[2] == agent
    }


def for_agent(place: Place | None, agent: str) -> Place | None:
    return place.for_agent(agent) if isinstance(place, Key) else place
