"""`clawc replay`."""

import typer

from clawc.cli.history_options import SinceOption, window_ms
from clawc.cli.options import PolicyOrRevisionArgument, TargetOption
from clawc.cli.progress import showing_progress
from clawc.cli.results import FailOn, FailOnOption, FormatOption, failing_as, show_result
from clawc.cli.state_options import ConfigOption, StateDirOption
from clawc.workflows.formats.results import Comparison, Format


def replay(
    policy: PolicyOrRevisionArgument,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    since: SinceOption = "30d",
    fail_on: FailOnOption = FailOn.NEVER,
    output_format: FormatOption = Format.TEXT,
    target: TargetOption = None,
) -> None:
    """Show what a policy would have done to your agents' past tool calls. It only reads."""
    from clawc.proof.pipeline import resolve_policy
    from clawc.system.git.revision_files import policy_files
    from clawc.system.state.loading import load_state
    from clawc.system.state.paths import locate_state
    from clawc.workflows.replay import replaying
    from clawc.workflows.replay.record import Record

    window, paths = window_ms(since), locate_state(state_dir, config)
    with (
        failing_as(Comparison(replaying.HISTORY, policy, command="replay"), output_format),
        showing_progress("replaying"),
    ):
        meant = resolve_policy(policy_files(policy), target).required()
        state = load_state(paths, meant.deployment.target)
        comparison = replaying.replay(meant, Record(state, paths, window))
    show_result(comparison, output_format, verbose=True)
    raise typer.Exit(fail_on.status(comparison.verdict))
