"""`clawc suggest`."""

import sys
from typing import Annotated

import typer

from clawc.cli.history_options import SinceOption, window_ms
from clawc.cli.options import CeilingOption, PolicyArgument, TargetOption
from clawc.cli.output import show_diagnostics, tell
from clawc.cli.progress import showing_progress
from clawc.cli.state_options import ConfigOption, StateDirOption


def suggest(
    policy: PolicyArgument,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    since: SinceOption = "30d",
    write: Annotated[bool, typer.Option("--write", help="Apply the patch to POLICY.")] = False,
    target: TargetOption = None,
    ceiling: CeilingOption = None,
) -> None:
    """Print a patch that allows what people approved, and removes grants that were never used."""
    from clawc.system.state.paths import locate_state
    from clawc.workflows.suggest import suggesting

    window, paths = window_ms(since), locate_state(state_dir, config)
    with showing_progress("reading the history"):
        suggestion = suggesting.suggest(policy, paths, window, target, ceiling or ())
    sys.stdout.write(suggestion.patch())
    sys.stdout.flush()
    for remark in suggestion.left_out:
        tell(f"left out: {remark}")
    show_diagnostics(suggestion.warnings)
    if not suggestion.proposed:
        tell("nothing to suggest")
    elif write:
        suggestion.write()
        tell(f"wrote {policy}; `clawc apply` deploys it")
