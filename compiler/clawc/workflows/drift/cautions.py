"""Warnings about how far a comparison of stored files can be trusted."""

import re
from collections.abc import Iterator

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.diagnostics.place import Key
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import State
from clawc.model.wording import name_text
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.section import Section

_WARNING = Severity.WARNING
_RESTART = "restart the Gateway after each change, or remove this key"
# A key, its value, what follows from it, and what to do.
_STALE_SETTINGS = (
    ("gateway.reload", "off", "the Gateway reads it only when it starts", _RESTART),
    ("gateway.reload", "hot", "some changes take effect only after a restart", _RESTART),
    ("gateway", "remote", "the Gateway is on another host", "run clawc on that host"),
)


def cautions(meant: Deployment, state: State) -> Iterator[Diagnostic]:
    yield from not_running_warnings(state)
    if state.release.name != meant.target:
        yield other_line_warning(meant.target, state)
    yield from _undeclared_nodes(meant, state)


def other_line_warning(target: str, state: State) -> Diagnostic:
    line = state.release.name
    message = f"the policy is for OpenClaw {target}, but {state.name} is for {line}"
    hint = f'write `target "{line}"`, or pass --target {line}'
    return Diagnostic("other-line", message, None, hint, severity=_WARNING)


def not_running_warnings(state: State) -> Iterator[Diagnostic]:
    """Yield a warning for each reason that the stored config may not be the one in force."""

    def warning(why: str, place: Key, hint: str) -> Diagnostic:
        message = f"the stored config may not be the running one: {why}"
        return Diagnostic("may-not-be-running", message, place, hint, severity=_WARNING)

    config = Section.of(state.documents.config, Findings())
    for block, mode, effect, hint in _STALE_SETTINGS:
        if config[block].data.get("mode") == mode:
            yield warning(f"with mode `{mode}`, {effect}", config[block].key("mode"), hint)
    if state.looks_damaged:
        why = (
            f"OpenClaw may treat it as damaged and restore a backup, because {state.looks_damaged}"
        )
        yield warning(why, config.key(), "run `clawc apply`, which replaces that backup")


def _undeclared_nodes(meant: Deployment, state: State) -> Iterator[Diagnostic]:
    """Yield a warning for each paired node that the policy lacks.

    A policy with no node gets no warning, since it turns off commands on every node.
    """
    if not meant.nodes:
        return
    known = {_as_matched(name) for name in (*meant.nodes, *state.documents.nodes)}
    for node in state.paired_nodes:
        if known.isdisjoint((_as_matched(node.name), _as_matched(node.id))):
            name = name_text(node.name)
            message = f"node {name} is paired but not in the policy, so its approvals were not read"
            hint = f"declare `node {name}`, or unpair it with `openclaw nodes remove`"
            yield Diagnostic("undeclared-node", message, node.place, hint, severity=_WARNING)


def _as_matched(name: str) -> str:
    """Normalise a node's name as OpenClaw does, ignoring letter case and punctuation."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
