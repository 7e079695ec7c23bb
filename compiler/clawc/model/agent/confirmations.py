"""The tools that wait for a person's approval before each call."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from clawc.model.agent.tools import covering, tool_text
from clawc.model.change import Change, Direction
from clawc.model.row import Row


@dataclass(frozen=True, slots=True)
class Confirmations:
    """The tools whose calls a person must approve.

    `tools` are spelt as in `Tools`: a built-in tool, a plugin's tool, `server__tool`, or an MCP
    prefix with `*`. `browser` stands for the calls that act on a page.
    """

    tools: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.tools)

    def covers(self, tool: str) -> bool:
        """Return whether a tool, or every tool of a wildcard, needs approval."""
        return bool(covering(self.tools, tool))

    def offered(self, may_use: Callable[[str], bool], named: frozenset[str]) -> frozenset[str]:
        """Return the entries that reach a tool of the agent, whose MCP entries are `named`."""
        reached = (covering(self.tools, name) for name in self.tools | named if may_use(name))
        return frozenset().union(*reached)

    def changes_from(
        self, old: "Confirmations", offered: Callable[[str], bool], named: frozenset[str]
    ) -> list[Change]:
        """Return a change for each entry that only one side has, if it reaches an offered tool.

        `named` holds the entries of both sides' `tools`. Entries nest or are disjoint, so the
        ones that some side names stand for every tool.
        """
        if self == old:
            return []
        witnesses: dict[str, str] = {}
        names = self.tools | old.tools | named
        for name in sorted(names, key=lambda name: (name.endswith("*"), name)):
            if self.covers(name) != old.covers(name) and offered(name):
                entry = min(covering(self.tools | old.tools, name), key=len)
                witnesses.setdefault(entry, name)
        return [
            _added(entry)
            if entry in self.tools
            else replace(_added(entry).swapped(), witness=(_instance(name, names),))
            for entry, name in sorted(witnesses.items())
        ]

    def rows(self) -> list[Row]:
        return [Row("confirm", tool_text(name), name) for name in sorted(self.tools)]


def _added(entry: str) -> Change:
    text = tool_text(entry)
    return Change(
        "confirm", Direction.TIGHTER, f"{text} runs without asking", f"confirm {text}", entry
    )


def _instance(name: str, names: frozenset[str]) -> str:
    """Return a tool under `name` that no narrower entry singles out, or else `name`."""
    if not name.endswith("*"):
        return name
    candidates = (name[:-1] + ending for ending in ("example", "other", "x"))
    return next((one for one in candidates if covering(names, one) == covering(names, name)), name)
