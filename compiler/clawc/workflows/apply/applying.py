"""What `clawc apply` aims for, and what is still looser than the policy afterwards."""

import os
from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.model.change import widenings
from clawc.model.gateway.documents import Document, Documents, value_at
from clawc.model.policy import Policy
from clawc.openclaw.emit.files import guard_files
from clawc.openclaw.emit.keys import literal
from clawc.openclaw.guard_plugin import EXECUTABLE
from clawc.openclaw.read.reading import read
from clawc.proof.compare.settings import AUTOMATION
from clawc.proof.merge.blocks import put
from clawc.proof.merge.merging import merge
from clawc.proof.merge.workspaces import Move
from clawc.proof.verify.self_check import self_check
from clawc.releases.release import Release
from clawc.system.state.base_config import workspace_folders
from clawc.system.state.guard_folder import files_in
from clawc.system.state.interlock import INTERLOCK_COMMAND
from clawc.system.state.paths import StatePaths
from clawc.system.state.workspaces import require_movable, workspace_plugins
from clawc.workflows.apply.config_text import rewritten
from clawc.workflows.apply.config_writing import mode_of, unpadded
from clawc.workflows.apply.guard_choice import guard_for
from clawc.workflows.apply.host_documents import DENIED, within_both
from clawc.workflows.apply.installation import Installation
from clawc.workflows.apply.json5_editing import is_same_data
from clawc.workflows.apply.order import is_within
from clawc.workflows.apply.plan import ConfigFile, Goal, Plan, plan_for
from clawc.workflows.drift.bound_chats import BOUND_CHAT
from clawc.workflows.drift.comparison import drift
from clawc.workflows.drift.dead_rules import dead_rule_warnings
from clawc.workflows.drift.leftovers import PAIRING, PLUGIN_GRANT
from clawc.workflows.formats.results import Comparison

_OWNER_BITS = 0o700


def plan_apply(
    installation: Installation,
    policy: Policy,
    built: Documents,
    *,
    approvals_only: bool = False,
    skipped: Collection[str] = (),
) -> Plan:
    """Return the plan, or raise InputError. The `skipped` nodes are neither read nor written."""
    state = installation.state
    untouched = state.documents.config, None, (), ()
    config, file, warnings, moves = (
        untouched if approvals_only else _merged_config(installation, policy, built)
    )
    if guard_files(config.data):
        _require_no_workspace_plugins(config, installation.paths)
    nodes = {name: node for name, node in built.nodes.items() if name not in skipped}
    old = replace(state.documents, nodes=installation.ask_nodes(nodes))
    gateway = _holding_back(installation, policy, built, skipped) if skipped else built.gateway
    documents = Documents(config, gateway, nodes)
    if approvals_only and self_check(policy, replace(built, config=config)):
        _require_no_gain(old, documents, state.release)
    guard = guard_for(config, files_in(installation.paths.guard))
    warnings = (*warnings, *dead_rule_warnings(policy.deployment))
    goal = Goal(
        "apply", policy.name, documents, file, not approvals_only, guard, state.grants, warnings
    )
    return plan_for(installation, old, replace(goal, moves=moves))


def still_looser(plan: Plan, policy: Policy, unwritten: Collection[str | None]) -> Comparison:
    """Read the installation anew, and return its widenings. Nodes were read back when set."""
    state = plan.installation.read_again()
    nodes = {
        name: plan.old.nodes[name] if name in unwritten else node
        for name, node in plan.goal.documents.nodes.items()
    }
    state = replace(state, documents=replace(state.documents, nodes=nodes))
    found = drift(policy, state, plan.installation.paths)
    shown = plan.comparison.diagnostics
    notes = tuple(note for note in found.diagnostics if note not in shown)
    return replace(found, changes=tuple(widenings(found.changes)), diagnostics=notes)


def left_alone(plan: Plan, policy: Policy) -> Comparison:
    """Return the stored jobs, pairings and grants beyond the policy, which `apply` leaves."""
    state = replace(plan.installation.state, documents=plan.goal.documents)
    found = drift(policy, state, plan.installation.paths)
    kinds = AUTOMATION, BOUND_CHAT, PAIRING, PLUGIN_GRANT
    stored = (one for one in widenings(found.changes) if one.capability in kinds)
    return replace(found, changes=tuple(stored), diagnostics=())


def _require_no_workspace_plugins(config: Document, paths: StatePaths) -> None:
    """Refuse before `openclaw` runs them, and before the interlock keeps the Gateway down."""
    if planted := workspace_plugins(config, paths.state_dir):
        message = "this workspace has plugins, which an agent may have written"
        hint = "move the folder away, and install your own with `openclaw plugins install`"
        raise InputError(
            *(Diagnostic("writable-program", message, Key(str(one)), hint) for one in planted)
        )


def _require_no_gain(old: Documents, new: Documents, release: Release) -> None:
    """Refuse new approvals that would grant more beside the installed config.

    The old approvals may be all that holds back a config that is looser than the policy.
    """
    if not is_within(read(new, release), read(old, release)):
        message = (
            "the config is looser than the policy, so installing only the new approvals would "
            "allow more than is allowed now"
        )
        hint = "deploy the config of `clawc build --base` first; `clawc drift` shows what is looser"
        raise InputError(Diagnostic("looser-config", message, Key(old.config.name), hint))


def _merged_config(
    installation: Installation, policy: Policy, built: Documents
) -> tuple[Document, ConfigFile | None, tuple[Diagnostic, ...], tuple[Move, ...]]:
    paths, content, base = (
        installation.paths,
        installation.content,
        installation.state.documents.config,
    )
    folders = workspace_folders(paths.state_dir, policy.deployment.target)
    merged = merge(policy, built, base, replace(folders, can_move=True))
    for move in merged.moves:
        require_movable(move)
    config, mode = merged.documents.config, mode_of(paths.config)
    config = _with_interlock_in(paths, config)
    if is_same_data(config.data, base.data):
        file = None if unpadded(content) == content else ConfigFile(unpadded(content), mode)
        return config, file, merged.warnings, merged.moves
    text = rewritten(unpadded(content), base, config.data)
    # An included file may have been private because of its secrets.
    file = ConfigFile(text.content, mode & _OWNER_BITS if text.inlines else mode)
    return config, file, merged.warnings + text.warnings, merged.moves


def _with_interlock_in(paths: StatePaths, config: Document) -> Document:
    """Return the config with the interlock's path on this host. A build assumes `~/.openclaw`."""
    command, script = value_at(config.data, INTERLOCK_COMMAND), paths.guard.absolute() / EXECUTABLE
    if not isinstance(command, str) or os.path.expandvars(command) == str(script):
        return config
    data = deepcopy(config.data)
    put(data, INTERLOCK_COMMAND, literal(str(script)))
    return replace(config, data=data)


def _holding_back(
    installation: Installation, policy: Policy, built: Documents, skipped: Collection[str]
) -> Document:
    """Return gateway approvals under which no agent gains anything on a skipped node."""
    state = installation.state
    assert state.documents.gateway
    assert built.gateway
    shared = within_both(state.documents.gateway, built.gateway).data["agents"]
    deployed = read(state.documents, state.release).effective.agents
    entries = dict(built.gateway.data["agents"])
    for agent, posture in policy.deployment.agents.items():
        host = posture.execution.host
        if host.node in skipped:
            is_there = agent in deployed and deployed[agent].execution.host == host
            entries[agent] = shared[agent] if is_there else DENIED
    return Document(built.gateway.name, {**built.gateway.data, "agents": entries})
