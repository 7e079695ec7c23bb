"""The hosts and files that were not read. Each is unknown, so that none can pass unseen."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.model.change import Change, Direction
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.state import State
from clawc.openclaw.read.layers import GATEWAY_LAYER, node_layer
from clawc.openclaw.read.release_line import line_of
from clawc.workflows.drift.advice import Advised

_GATEWAY_ADVICE = "run clawc as OpenClaw's user, with --state-dir or with --config and --approvals"
_FILE_ADVICE = "fix the file or its permissions, and run clawc as OpenClaw's user"


def unread_changes(meant: Deployment, state: State) -> Iterator[Advised]:
    reasons = {unknown.place.file: unknown.reason for unknown in state.unread}
    if state.documents.gateway is None:
        reason = reasons.pop(GATEWAY_LAYER, "no approvals file was given")
        yield _unread_host(GATEWAY_LAYER, reason, ()), _GATEWAY_ADVICE
    yield from _other_shape(state)
    residents = _agents_by_node(meant)
    for node in {**meant.nodes, **state.documents.nodes}:
        if state.documents.nodes.get(node) is None:
            reason = reasons.pop(node_layer(node), "--node was not given for it")
            change = _unread_host(node_layer(node), reason, tuple(residents.get(node, ())))
            place = meant.places.get(("node", node))
            yield replace(change, old_place=place), _node_advice(node)
    for file, reason in reasons.items():
        change = Change("unread", Direction.UNKNOWN, "grants nothing", reason, file)
        yield replace(change, new_place=Key(file)), _FILE_ADVICE


def _other_shape(state: State) -> Iterator[Advised]:
    """Yield an unknown change if the config has another release line's keys.

    OpenClaw refuses or rewrites such a config, so it is not the one that runs.
    """
    config, line = state.documents.config, state.release.name
    shape = line_of({**config.data, "meta": None}, line).name
    if shape != line:
        before, after = (
            f"a config for OpenClaw {line}",
            f"this config uses the keys of OpenClaw {shape}",
        )
        change = Change("unread", Direction.UNKNOWN, before, after, config.name)
        advice = f"deploy the policy for the installed release line, with `--target {line}`"
        yield replace(change, new_place=Key(config.name)), advice


def _unread_host(host: str, reason: str, agents: tuple[str, ...]) -> Change:
    after = f"the approvals of {host} were not read: {reason}"
    return Change("unread", Direction.UNKNOWN, "approvals as built", after, host, agents=agents)


def _node_advice(node: str) -> str:
    asked, given = shlex.quote(node), shlex.quote(f"{node}=FILE")
    return (
        f"pass `--node {asked}` while the Gateway runs and the node is online, or `--node {given}` "
        "with what `openclaw approvals get --json` prints on the node"
    )


def _agents_by_node(meant: Deployment) -> dict[str | None, list[str]]:
    residents: dict[str | None, list[str]] = {}
    for agent, posture in sorted(meant.agents.items()):
        residents.setdefault(posture.execution.host.node, []).append(agent)
    return residents
