"""A list of names that may also mean "all of them"."""

from collections.abc import Callable
from dataclasses import dataclass

from clawc.model.change import Change, grant_change
from clawc.model.row import Row
from clawc.model.wording import name_text

ANY = "any"


@dataclass(frozen=True, slots=True)
class Names:
    """Skills, agents, rooms or people.

    An id keeps OpenClaw's spelling: `${NAME}` is a reference, and a literal one is `$${NAME}`.
    """

    listed: frozenset[str] = frozenset()
    every: bool = False

    def __bool__(self) -> bool:
        return self.every or bool(self.listed)

    def __contains__(self, name: str) -> bool:
        return self.every or name in self.listed

    def changes_from(
        self, old: "Names", capability: str, spell: Callable[[str], str] = name_text
    ) -> list[Change]:
        if self.every != old.every:
            return [grant_change(capability, ANY, ANY, gained=self.every)]
        return [
            grant_change(capability, spell(name), name, gained=name in self.listed)
            for name in sorted(() if self.every else self.listed ^ old.listed)
        ]

    def rows(self, capability: str, spell: Callable[[str], str] = name_text) -> list[Row]:
        if self.every:
            return [Row(capability, ANY, ANY)]
        rows = [Row(capability, spell(name), name) for name in sorted(self.listed)]
        return rows or [Row(capability, "none")]


NO_NAMES = Names()
EVERY_NAME = Names(every=True)
