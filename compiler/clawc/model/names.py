"""A list of names that may also mean "all of them"."""

from dataclasses import dataclass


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


NO_NAMES = Names()
EVERY_NAME = Names(every=True)
