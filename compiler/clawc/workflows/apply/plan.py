"""All that a deployment will do, worked out before anything is written."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, Severity
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Documents
from clawc.model.gateway.state import StandingGrant
from clawc.openclaw.read.reading import Reading, read
from clawc.proof.merge.workspaces import Move
from clawc.system.state.guard_folder import GuardFiles, guard_flaw
from clawc.workflows.apply.config_writing import require_writable
from clawc.workflows.apply.host_writing import require_small_enough
from clawc.workflows.apply.installation import Installation
from clawc.workflows.apply.order import Order, is_within, real_changes, safe_order
from clawc.workflows.apply.reloading import is_guard_stale, reloads_by_itself
from clawc.workflows.formats.results import Comparison


@dataclass(frozen=True, slots=True)
class ConfigFile:
    content: bytes = field(repr=False)
    mode: int


@dataclass(frozen=True, slots=True)
class Goal:
    """The state to reach.

    `config` is None when the file stays as it is, and `owns_config` false when it must. `guard`
    is what the guard's folder is to hold.
    """

    command: str
    name: str
    documents: Documents
    config: ConfigFile | None
    owns_config: bool
    guard: GuardFiles = field(repr=False)
    grants_to_revoke: tuple[StandingGrant, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    """The writes that reach a goal.

    `fallbacks` are OpenClaw's own backups of the config that have to be replaced. `guard_flaw`
    says why the guard's folder has to be, and is None if it stays. `guard_is_stale` says that the
    disk is right, but a running Gateway has another guard.
    """

    installation: Installation
    old: Documents
    goal: Goal
    order: Order
    fallbacks: tuple[Path, ...]
    guard_flaw: str | None
    comparison: Comparison
    guard_is_stale: bool = False

    @property
    def is_empty(self) -> bool:
        goal = self.goal
        writes = goal.config, self.fallbacks, self.guard_flaw, goal.grants_to_revoke
        return not any(writes) and self.order == Order() and not self.guard_is_stale


def plan_for(installation: Installation, old: Documents, goal: Goal) -> Plan:
    """Return the plan, or raise InputError for what could not be carried out."""
    state = installation.state
    order = safe_order(old, goal.documents, state.release)
    for write in (*order.before, *order.after):
        require_small_enough(write)
    if goal.config:
        require_writable(installation.paths.config)
    new = read(goal.documents, state.release)
    comparison = Comparison(
        state.name,
        goal.name,
        tuple(real_changes(read(old, state.release), new)),
        (*state.notes, *goal.warnings, *_restart_warning(old, goal)),
        command=goal.command,
    )
    fallbacks, flaw = (
        _fallbacks(installation, goal, new),
        guard_flaw(installation.paths, goal.guard),
    )
    plan = Plan(installation, old, goal, order, fallbacks, flaw, comparison)
    return replace(plan, guard_is_stale=plan.is_empty and is_guard_stale(installation, goal.guard))


def _fallbacks(installation: Installation, goal: Goal, new: Reading) -> tuple[Path, ...]:
    if not goal.owns_config:
        return ()
    state, documents = installation.state, goal.documents
    if goal.config or state.looks_damaged:
        return installation.paths.present_backups()
    return tuple(
        Path(backup.name)
        for backup in state.backups
        if backup.data != documents.config.data
        and not is_within(
            read(Documents(backup, documents.gateway, documents.nodes), state.release), new
        )
    )


def _restart_warning(old: Documents, goal: Goal) -> list[Diagnostic]:
    if not goal.config or reloads_by_itself(old.config):
        return []
    return [
        Diagnostic(
            "restart-needed",
            "a running Gateway will need a restart before it obeys the new config",
            Key(old.config.name, "gateway.reload.mode"),
            "run `openclaw gateway restart` afterwards",
            severity=Severity.WARNING,
        )
    ]
