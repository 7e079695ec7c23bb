"""The lines or keys behind a value. They never take part in comparing it."""

from collections.abc import Mapping

from clawc.diagnostics.place import Place

# Keyed by (capability, item). A capability is named by its policy keyword ("exec", "on", "tools"),
# and the item is one entry of a list ("read", "telegram 123"), or "" for the setting as a whole.
Places = Mapping[tuple[str, str], Place]


def place_of(places: Places, capability: str, item: str = "") -> Place | None:
    return places.get((capability, item)) or places.get((capability, ""))
