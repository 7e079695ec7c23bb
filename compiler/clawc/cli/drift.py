"""`clawc drift`."""

import typer

from clawc.cli.options import PolicyOrRevisionArgument, TargetOption
from clawc.cli.progress import showing_progress
from clawc.cli.results import (
    FailOn,
    FailOnOption,
    FormatOption,
    VerboseOption,
    failing_as,
    show_result,
)
from clawc.cli.state_options import (
    ApprovalsOption,
    ConfigOption,
    NodeOption,
    StateDirOption,
    node_requests,
    refuse_mixed_sources,
)
from clawc.workflows.formats.results import Comparison, Format


def drift(
    policy: PolicyOrRevisionArgument,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    approvals: ApprovalsOption = None,
    node: NodeOption = None,
    fail_on: FailOnOption = FailOn.LOOSER,
    output_format: FormatOption = Format.TEXT,
    target: TargetOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Show whether your OpenClaw now allows more than the policy. It only reads."""
    from clawc.workflows.drift.inspection import inspect_drift

    refuse_mixed_sources(state_dir, config, approvals)
    nodes = node_requests(node)
    subject = str(state_dir or config or "the installation")
    with (
        failing_as(Comparison(policy, subject, command="drift"), output_format),
        showing_progress("comparing"),
    ):
        comparison = inspect_drift(
            policy,
            state_dir=state_dir,
            config=config,
            approvals=approvals,
            nodes=nodes,
            target=target,
        )
    show_result(comparison, output_format, verbose=verbose)
    raise typer.Exit(fail_on.status(comparison.verdict))
