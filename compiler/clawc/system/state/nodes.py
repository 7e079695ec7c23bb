"""Adds nodes' approvals to a state. Each node keeps its own, so they are asked for or handed in."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Unknown
from clawc.model.gateway.documents import Document
from clawc.model.gateway.state import State
from clawc.openclaw.read.layers import node_layer
from clawc.system.state.loading import given_approvals
from clawc.system.state.openclaw_program import is_companion, require_openclaw
from clawc.system.state.paths import StatePaths


def with_nodes(state: State, requests: Mapping[str, Path | None], paths: StatePaths) -> State:
    """Return the state with each node's approvals, read from a file or from the node itself.

    Raises InputError for a file that cannot be read. A node that does not answer goes into
    `unread`.
    """
    nodes, unread = dict(state.documents.nodes), list(state.unread)
    notes = list(state.notes)
    for name, file in requests.items():
        found: Document | str
        if file:
            found, warnings = given_approvals(file, state.release)
            notes += warnings
        else:
            found = _asked(name, state, paths)
        if isinstance(found, Document) and is_companion(found):
            found = (
                f"{found.name} holds a Windows companion app's approvals, which clawc cannot read"
            )
        if isinstance(found, str):
            unread.append(Unknown(found, Key(node_layer(name))))
        nodes[name] = found if isinstance(found, Document) else None
    documents = replace(state.documents, nodes=nodes)
    return replace(state, documents=documents, unread=tuple(unread), notes=tuple(notes))


def _asked(name: str, state: State, paths: StatePaths) -> Document | str:
    """Ask a node for its approvals. Return them, or the reason that there are none."""
    if state.looks_damaged:
        return "clawc did not ask it, because running `openclaw` could roll the config back"
    try:
        return require_openclaw(paths, keeps_config=True).node_approvals(name)
    except InputError as error:
        return str(error)
