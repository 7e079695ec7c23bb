"""`clawc audit`."""

import sys
from typing import Annotated

import typer

from clawc.cli.options import PolicyOrRevisionArgument, TargetOption
from clawc.cli.output import Status, palette_for, show_diagnostics
from clawc.cli.progress import showing_progress
from clawc.cli.results import FormatOption, failing_as, show_result
from clawc.cli.state_options import ConfigOption, NodeOption, StateDirOption, node_requests
from clawc.workflows.formats.results import Findings, Format


def audit(
    policy: PolicyOrRevisionArgument,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    node: NodeOption = None,
    on_node: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Audit this machine as the node NAME, not as the Gateway's host."
        ),
    ] = None,
    output_format: FormatOption = Format.TEXT,
    target: TargetOption = None,
) -> None:
    """Check this host's skills, file permissions, programs and more. It only reads."""
    from clawc.system.state.paths import locate_state
    from clawc.workflows.audit.checklist import audit_gateway, audit_node
    from clawc.workflows.audit.output import as_findings, checklist_text

    if on_node is not None and node:
        raise typer.BadParameter(
            "use it on the Gateway's host; it cannot be combined with --on-node",
            param_hint="--node",
        )
    nodes, paths = node_requests(node), locate_state(state_dir, config)
    with failing_as(Findings((), "audit"), output_format), showing_progress("auditing"):
        if on_node is None:
            result = audit_gateway(policy, paths, nodes, target)
        else:
            result = audit_node(policy, paths, on_node, target)
    if output_format is Format.TEXT:
        show_diagnostics(result.notes)
        sys.stdout.write(checklist_text(result, palette_for(sys.stdout)))
    else:
        show_result(as_findings(result), output_format)
    raise typer.Exit(Status.HOLDS if result.holds else Status.DOES_NOT_HOLD)
