"""`clawc drift` as a function: loads the policy and the installation, and compares them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from clawc.model.gateway.state import State
from clawc.model.policy import Policy
from clawc.proof.pipeline import check_policy
from clawc.system.git.revision_files import policy_files
from clawc.system.state.loading import load_files, load_state
from clawc.system.state.nodes import with_nodes
from clawc.system.state.paths import locate_state
from clawc.workflows.drift.cautions import other_line_warning
from clawc.workflows.drift.comparison import drift
from clawc.workflows.formats.results import Comparison


def inspect_drift(
    policy: str | Path,
    *,
    state_dir: Path | None = None,
    config: Path | None = None,
    approvals: Path | None = None,
    nodes: Mapping[str, Path | None] | None = None,
    target: str | None = None,
) -> Comparison:
    """Load a policy and an installation, and compare them.

    A `config` with no `state_dir` is read as a lone file. Bad input raises InputError.
    """
    meant, state = policy_and_state(
        policy, state_dir=state_dir, config=config, approvals=approvals, nodes=nodes, target=target
    )
    is_bare = config and not state_dir
    return drift(meant, state, None if is_bare else locate_state(state_dir, config))


def policy_and_state(
    policy: str | Path,
    *,
    state_dir: Path | None,
    config: Path | None,
    approvals: Path | None,
    nodes: Mapping[str, Path | None] | None,
    target: str | None,
) -> tuple[Policy, State]:
    files = policy_files(policy)
    meant = check_policy(files, target).required()
    line, paths = meant.deployment.target, locate_state(state_dir, config)
    if config and not state_dir:
        state = load_files(config, approvals, line)
    else:
        state = load_state(paths, line)
    state = with_nodes(state, nodes or {}, paths)
    # Each line has safeguards of its own, so the installation is held to those of its line.
    is_other_line = target is None and state.release.name != line
    if is_other_line and (rebuilt := check_policy(files, state.release.name).policy):
        meant = rebuilt
        state = replace(state, notes=(other_line_warning(line, state), *state.notes))
    return meant, state
