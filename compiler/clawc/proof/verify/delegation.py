"""Finds agents that can spawn or message, in any number of steps, one that may do more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clawc.diagnostics.diagnostic import Label
from clawc.diagnostics.place import Place
from clawc.model.agent.posture import Posture
from clawc.model.change import Change, grant_change, widenings
from clawc.model.gateway.deployment import Deployment
from clawc.model.names import NO_NAMES, Names
from clawc.model.places import place_of
from clawc.model.risks.ground import Ground
from clawc.proof.compare.postures import Comparer
from clawc.proof.verify.set_limits import OwnSettings

# A list of agents is a vertex of its own. A circle of n then takes 2n edges, and not n squared.
_Vertex = str | Names


@dataclass(frozen=True, slots=True)
class _Limit:
    """A posture without its delegates. `owner` is its agent, if it has a `set` or a runtime."""

    posture: Posture
    owner: str | None


def escalations(deployment: Deployment) -> dict[str, tuple[Ground, ...]]:
    """Return, for each agent, a ground for each first step to an agent beyond its posture."""
    return _Search(deployment).grounds()


def reachable(deployment: Deployment, agent: str) -> Iterator[tuple[str, Place | None]]:
    """Yield each agent that this one can spawn or message, with the line of the first step."""
    search, posture = _Search(deployment), deployment.agents[agent]
    seen: set[_Vertex] = {agent}
    pending: list[tuple[_Vertex, Place | None]] = []
    if agent in deployment.talk:
        pending.append((deployment.talk, place_of(deployment.places, "agents-talk")))
    for name in search.onward(posture.delegates):
        pending.append((name, place_of(posture.places, "delegate", str(name))))
    while pending:
        vertex, step = pending.pop()
        if vertex not in seen:
            seen.add(vertex)
            pending += ((following, step) for following in search.onward(vertex))
            if isinstance(vertex, str):
                yield vertex, step


class _Search:
    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._compare = Comparer()
        self._own = OwnSettings(deployment)
        self._runtimes = deployment.on_other_runtimes
        self._bare: dict[tuple[int, str | None], _Limit] = {}
        self._alike: dict[_Limit, _Limit] = {}
        self._members: dict[Names, list[str]] = {}
        self._lists: dict[Names, Names] = {}
        self._lists_by_agent: dict[str, Names] = {}
        self._by_delegates: dict[tuple[int, int], tuple[Ground, ...]] = {}
        # An agent beyond a limit that a vertex leads to, or None when there is none.
        self._beyond: dict[tuple[int, _Vertex], str | None] = {}
        # The same for an agent against its own posture.
        self._beyond_own: dict[_Vertex, str | None] = {}

    def grounds(self) -> dict[str, tuple[Ground, ...]]:
        found = {}
        for agent in self._callees_first():
            posture, talk = self._deployment.agents[agent], self._deployment.talk
            if not posture.delegates and agent not in talk:
                continue
            limit = self._limit(agent)
            if (key := (id(posture), id(limit))) not in self._by_delegates:
                beyond = self._find_beyond(limit, self._delegates(agent))
                steps = self._delegate_grounds(posture, limit) if beyond else ()
                self._by_delegates[key] = tuple(steps)
            found[agent] = self._by_delegates[key]
            if agent in talk:
                place = place_of(self._deployment.places, "agents-talk")
                found[agent] += tuple(self._grounds(limit, talk, "agents-talk", place))
            self._beyond_own[agent] = self._find_beyond(limit, agent)
        return found

    def _delegate_grounds(self, posture: Posture, limit: _Limit) -> Iterator[Ground]:
        if posture.delegates.every:
            place = place_of(posture.places, "delegate")
            yield from self._grounds(limit, posture.delegates, "delegate any", place)
            return
        for delegate in self._agents_in(posture.delegates):
            place = place_of(posture.places, "delegate", delegate)
            yield from self._grounds(limit, delegate, f"delegate {delegate}", place)

    def _grounds(
        self, limit: _Limit, start: _Vertex, step: str, place: Place | None
    ) -> Iterator[Ground]:
        reached = self._find_beyond(limit, start)
        if reached is None:
            return
        more = self._exceeds(reached, limit)[0]
        granted = f"`{reached}` has `{more.after}`"
        yield Ground(
            f"`{step}` leads to `{reached}`, which may do more",
            place,
            step,
            witness=more.witness,
            related=(Label(more.new_place, granted),) if more.new_place else (),
        )

    def _find_beyond(self, limit: _Limit, start: _Vertex) -> str | None:
        """Depth first, remembering what it learns for the next agent with this posture."""
        seen: set[_Vertex] = set()
        path: list[_Vertex] = []
        pending: list[Iterator[_Vertex]] = [iter([start])]
        while pending:
            vertex = next(pending[-1], None)
            if vertex is None:
                pending.pop()
                del path[-1:]
            elif vertex not in seen:
                seen.add(vertex)
                settled, beyond = self._known(limit, vertex)
                if beyond is not None:
                    self._beyond.update({(id(limit), step): beyond for step in path})
                    return beyond
                if not settled:
                    path.append(vertex)
                    pending.append(self.onward(vertex))
        self._beyond.update({(id(limit), vertex): None for vertex in seen})
        return None

    def _known(self, limit: _Limit, vertex: _Vertex) -> tuple[bool, str | None]:
        """Whether the answer for this vertex needs no search, and that answer."""
        if (id(limit), vertex) in self._beyond:
            return True, self._beyond[id(limit), vertex]
        if isinstance(vertex, str) and self._exceeds(vertex, limit):
            return True, vertex
        if vertex in self._beyond_own:
            # The order is transitive: what is within this agent is within the limit too.
            beyond = self._beyond_own[vertex]
            if beyond is None or self._exceeds(beyond, limit):
                return True, beyond
        return False, None

    def _exceeds(self, agent: str, limit: _Limit) -> list[Change]:
        """Return what the agent may do beyond the limit."""
        theirs = self._limit(agent)
        changes = widenings(self._compare(limit.posture, theirs.posture))
        if not changes and agent in self._runtimes and agent != limit.owner:
            # Even an agent with the same `accept` may in fact use another runtime, or none.
            change = grant_change("accept", "other-runtime", gained=True)
            return [replace(change, new_place=self._runtimes[agent])]
        return changes or self._own.widenings(limit.owner, theirs.owner)

    def _limit(self, agent: str) -> _Limit:
        """Return the agent's limit, as one object for all that are equal."""
        posture = self._deployment.agents[agent]
        owner = agent if agent in self._runtimes else self._own.owner(agent)
        if (id(posture), owner) not in self._bare:
            bare = _Limit(replace(posture, delegates=NO_NAMES), owner)
            self._bare[id(posture), owner] = self._alike.setdefault(bare, bare)
        return self._bare[id(posture), owner]

    def onward(self, vertex: _Vertex) -> Iterator[_Vertex]:
        if isinstance(vertex, Names):
            return iter(self._agents_in(vertex))
        talk = self._deployment.talk if vertex in self._deployment.talk else NO_NAMES
        return filter(None, (self._delegates(vertex), talk))

    def _delegates(self, agent: str) -> Names:
        """Return an agent's delegates, as one object for all equal lists."""
        if agent not in self._lists_by_agent:
            listed = self._deployment.agents[agent].delegates_of(agent)
            self._lists_by_agent[agent] = self._lists.setdefault(listed, listed)
        return self._lists_by_agent[agent]

    def _agents_in(self, names: Names) -> list[str]:
        if names not in self._members:
            agents = self._deployment.agents
            self._members[names] = sorted(
                agents if names.every else (name for name in names.listed if name in agents)
            )
        return self._members[names]

    def _callees_first(self) -> Iterator[str]:
        """Post-order, so that a long chain is walked once."""
        seen: set[_Vertex] = set()
        pending: list[tuple[_Vertex, Iterator[_Vertex]]] = [
            (NO_NAMES, iter(sorted(self._deployment.agents)))
        ]
        while pending:
            vertex, onward = pending[-1]
            following = next(onward, None)
            if following is None:
                pending.pop()
                if isinstance(vertex, str):
                    yield vertex
            elif following not in seen:
                seen.add(following)
                pending.append((following, self.onward(following)))
