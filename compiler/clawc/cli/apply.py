"""`clawc apply`."""

from typing import Annotated

import typer

from clawc.cli.deploying import (
    DryRunOption,
    SkipNodeOption,
    YesOption,
    deploy,
    require_consent_possible,
    require_known_nodes,
)
from clawc.cli.options import CeilingOption, PolicyArgument, TargetOption
from clawc.cli.output import Status, show_diagnostics, tell
from clawc.cli.progress import showing_progress
from clawc.cli.results import VerboseOption, show_result
from clawc.cli.state_options import ConfigOption, StateDirOption
from clawc.workflows.formats.results import Format


def apply(
    policy: PolicyArgument,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    target: TargetOption = None,
    ceiling: CeilingOption = None,
    approvals_only: Annotated[
        bool,
        typer.Option(
            "--approvals-only",
            help="Install only the approvals and the guard. Use this if the config is read-only.",
        ),
    ] = False,
    skip_node: SkipNodeOption = None,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Deploy a policy to your OpenClaw. It shows the change, asks, and makes a backup."""
    from clawc.proof.pipeline import proven_documents
    from clawc.system.state.paths import locate_state
    from clawc.workflows.api import checked_policy
    from clawc.workflows.apply.applying import left_alone, plan_apply, still_looser
    from clawc.workflows.apply.installation import opened

    require_consent_possible(dry_run=dry_run, yes=yes)
    with showing_progress("building"):
        checked, skipped = checked_policy(policy, target, ceiling or ()), skip_node or []
        sound = checked.required()
        require_known_nodes(skipped, list(sound.deployment.nodes))
        built = proven_documents(sound)
    show_diagnostics(checked.diagnostics)
    with opened(locate_state(state_dir, config), sound.deployment.target, tell) as installation:
        plan = plan_apply(
            installation, sound, built, approvals_only=approvals_only, skipped=skipped
        )
        if dry_run and not plan.is_empty and (stored := left_alone(plan, sound)).changes:
            tell(
                "the policy would not be fully in force, because `apply` cannot change the "
                "following:"
            )
            show_result(stored, Format.TEXT)
        rollout = deploy(plan, dry_run=dry_run, yes=yes, verbose=verbose)
        held_back = [write.node for write in rollout.held_back] if rollout else []
        remaining = still_looser(plan, sound, held_back)
    if remaining.changes:
        tell("the policy is not yet fully in force, because `apply` cannot change the following:")
        show_result(remaining, Format.TEXT)
    else:
        show_diagnostics(remaining.diagnostics)
    if not dry_run and (remaining.changes or held_back):
        raise typer.Exit(Status.DOES_NOT_HOLD)
