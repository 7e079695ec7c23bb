"""Who may lift an agent's commands out of the sandbox."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Elevated:
    """`senders` are (channel, id) pairs; a config may give the id `*`. `anyone` is for ceilings."""

    senders: frozenset[tuple[str, str]] = frozenset()
    anyone: bool = False

    def __bool__(self) -> bool:
        return self.anyone or bool(self.senders)
