"""Who may lift an agent's commands out of the sandbox."""

from dataclasses import dataclass

from clawc.model.change import Change, grant_change
from clawc.model.names import ANY
from clawc.model.row import Row
from clawc.model.wording import id_text, name_text

EVERYONE = "*"


@dataclass(frozen=True, slots=True)
class Elevated:
    """Who may give an agent elevated access.

    `senders` are (channel, id) pairs, where the id may be EVERYONE. `anyone` is for ceilings.
    """

    senders: frozenset[tuple[str, str]] = frozenset()
    anyone: bool = False

    def __bool__(self) -> bool:
        return self.anyone or bool(self.senders)

    def admits(self, channel: str, sender: str) -> bool:
        return self.anyone or bool(self.senders & {(channel, sender), (channel, EVERYONE)})

    def changes_from(self, old: "Elevated") -> list[Change]:
        if self.anyone != old.anyone:
            return [grant_change("elevated", ANY, ANY, gained=self.anyone)]
        changes = []
        for sender in sorted(self.senders ^ old.senders):
            gained = sender in self.senders
            if not (old if gained else self).admits(*sender):
                row = _sender_row(*sender)
                changes.append(grant_change("elevated", row.description, row.item, gained=gained))
        return changes

    def rows(self) -> list[Row]:
        if self.anyone:
            return [Row("elevated", ANY, ANY)]
        return [_sender_row(*sender) for sender in sorted(self.senders)] or [Row("elevated", "off")]

    def __str__(self) -> str:
        by_channel: dict[str, set[str]] = {}
        for channel, sender in sorted(self.senders):
            by_channel.setdefault(channel, set()).add(sender)
        lists = " ".join(_from_text(*entry) for entry in by_channel.items())
        return ANY if self.anyone else lists or "off"


def _sender_row(channel: str, sender: str) -> Row:
    return Row("elevated", _from_text(channel, {sender}), f"{channel} {sender}")


def _from_text(channel: str, senders: set[str]) -> str:
    ids = EVERYONE if EVERYONE in senders else ", ".join(map(id_text, sorted(senders)))
    return f"from {name_text(channel)} {ids}"
