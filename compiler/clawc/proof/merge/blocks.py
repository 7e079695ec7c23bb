"""Finds the objects of a config that may have any shape."""

from typing import Any

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.releases.channels import KeyPath


class ShapeError(Exception):
    """The base has something else where OpenClaw takes `expected`."""

    def __init__(self, path: KeyPath, expected: str) -> None:
        super().__init__(expected)
        self.path = path
        self.expected = expected


def block_at(root: JsonObject, path: KeyPath) -> JsonObject:
    """Return the object at a path, creating it if it is absent."""
    for depth, name in enumerate(path, 1):
        if root.get(name) is None:
            root[name] = {}
        root = root[name]
        if not isinstance(root, dict):
            raise ShapeError(path[:depth], "an object")
    return root


def put(root: JsonObject, path: KeyPath, value: Any) -> None:
    """Set the value at a path, or remove the key if the value is None."""
    if value is None:
        take(root, path)
    else:
        block_at(root, path[:-1])[path[-1]] = value


def take(root: JsonObject, path: KeyPath) -> Any:
    holder = value_at(root, path[:-1])
    return holder.pop(path[-1], None) if isinstance(holder, dict) else None


def list_at(root: JsonObject, path: KeyPath) -> list[Any]:
    found = value_at(root, path)
    if found is not None and not isinstance(found, list):
        raise ShapeError(path, "a list")
    return found or []
