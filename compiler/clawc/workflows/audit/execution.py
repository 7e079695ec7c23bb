"""Checks that the installation is no looser than the policy, as `clawc drift` judges it."""

from collections.abc import Iterator

from clawc.diagnostics.place import Key
from clawc.model.change import Direction
from clawc.model.risks.risk import Risk
from clawc.openclaw.emit.files import guard_files
from clawc.openclaw.read.layers import node_layer
from clawc.system.state.running_gateway import is_gateway_running
from clawc.workflows.audit.finding import Finding, fact, unchecked
from clawc.workflows.audit.subject import Subject
from clawc.workflows.drift.guard import CAPABILITY

# Those that no other item is about.
_RISKS = (
    Risk.FULL_EXEC,
    Risk.OPEN_FALLBACK,
    Risk.COMMAND_RUNNER,
    Risk.CONTROL_PLANE,
    Risk.DELEGATION,
)


def check_execution(subject: Subject) -> Iterator[Finding]:
    """Yield drift's findings. A node without --node is "not checked"; other unread parts fail."""
    drift, asked = subject.drift, subject.state.documents.nodes
    hosts = {node_layer(node) for node in subject.policy.deployment.nodes if node not in asked}
    unasked = [one for one in drift.changes if one.capability == "unread" and one.item in hosts]
    for change in unasked:
        yield unchecked(change.after, change.old_place, drift.advice[change]).of(*change.agents)
    yield from subject.widenings(lambda change: change not in unasked)
    for change in drift.changes:
        if change.direction is Direction.TIGHTER:
            message = f"tighter: {change.after} (policy: {change.before})"
            yield fact(message, change.new_place).of(*change.agents)
    is_guarded = guard_files(subject.state.documents.config.data)
    if is_guarded and not any(change.capability == CAPABILITY for change in drift.changes):
        is_running = is_gateway_running(subject.paths)
        now = "the running Gateway has it in force" if is_running else "no Gateway is running"
        yield fact(f"the guard's files are intact, and {now}", Key(str(subject.paths.guard)))
    yield from subject.accepted(*_RISKS)
