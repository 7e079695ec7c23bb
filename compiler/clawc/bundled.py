"""The data folders that ship with clawc."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled_folder(name: str) -> Path:
    """A wheel holds the folder inside the package, and a checkout at its top level."""
    in_wheel = _PACKAGE / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1] / name
