"""Orders names so that each comes after those that it builds on, and finds cycles."""

from collections.abc import Iterator, Mapping, Sequence

from clawc.diagnostics.diagnostic import Diagnostic, Label
from clawc.diagnostics.place import Span
from clawc.diagnostics.problems import Problems

Edge = tuple[str, Span]


def bases_first(graph: Mapping[str, Sequence[Edge]], verb: str, problems: Problems) -> list[str]:
    """Return the names, each after its bases. Unknown bases are skipped, and cycles reported."""
    done: dict[str, None] = {}
    followed: dict[str, Span] = {}
    for root in graph:
        path: dict[str, Iterator[Edge]] = {} if root in done else {root: iter(graph[root])}
        while path:
            name = next(reversed(path))
            edge = next(path[name], None)
            if edge is None:
                done[path.popitem()[0]] = None
                continue
            base, followed[name] = edge
            if base in path:
                problems.add(_cycle(name, verb, base, followed))
            elif base in graph and base not in done:
                path[base] = iter(graph[base])
    return list(done)


def _cycle(name: str, verb: str, base: str, followed: Mapping[str, Span]) -> Diagnostic:
    if name == base:
        return Diagnostic("cycle", f"`{name}` {verb} itself", followed[name], "remove this")
    return Diagnostic(
        "cycle",
        f"`{name}` {verb} `{base}`, which leads back to it",
        followed[name],
        "move what they share into a third one, and have both use that",
        related=(Label(followed[base], "the cycle starts here"),),
    )
