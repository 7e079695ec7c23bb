"""The dialogue that `apply` and `restore` share: show the plan, ask, and carry it out."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from clawc.cli.output import Status, tell
from clawc.cli.results import show_result
from clawc.workflows.formats.results import Format

if TYPE_CHECKING:
    from clawc.workflows.apply.plan import Plan
    from clawc.workflows.apply.rollout import Rollout

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Show the change, and stop.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]
SkipNodeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--skip-node", metavar="NAME", help="Go on without this offline node. May be repeated."
    ),
]


def require_consent_possible(*, dry_run: bool, yes: bool) -> None:
    if not (dry_run or yes or (sys.stdin and sys.stdin.isatty())):
        raise typer.BadParameter(
            "there is no terminal to ask for confirmation, so give one of these",
            param_hint="--yes or --dry-run",
        )


def require_known_nodes(skipped: list[str], known: list[str]) -> None:
    for name in skipped:
        if name not in known:
            raise typer.BadParameter(f"there is no node {name!r}", param_hint="--skip-node")


def deploy(plan: "Plan", *, dry_run: bool, yes: bool, verbose: bool) -> "Rollout | None":
    """Show a plan, ask, and carry it out. Return None if there was nothing to do.

    Exits after a dry run, or if the user says no.
    """
    from clawc.workflows.apply.rollout import Rollout

    show_result(plan.comparison, Format.TEXT, verbose=verbose)
    if plan.is_empty:
        tell("nothing to change")
        return None
    rollout = Rollout(plan)
    if dry_run or not yes:
        tell("the steps:")
        for number, step in enumerate(rollout.steps, 1):
            tell(f"  {number}. {step.title}")
    if dry_run:
        tell("a dry run: nothing was changed")
        raise typer.Exit(Status.HOLDS)
    if not yes and not typer.confirm("Go ahead?", err=True):
        tell("nothing was changed")
        raise typer.Exit(Status.BAD_INPUT)
    rollout.run()
    tell(
        "the changes are written and verified; to undo them, run `clawc restore "
        f"{rollout.backup_id}`"
    )
    if news := _gateway_news(plan, rollout):
        tell(news)
    return rollout


def _gateway_news(plan: "Plan", rollout: "Rollout") -> str:
    from clawc.workflows.apply.reloading import Reload, reloads_by_itself
    from clawc.workflows.drift.guard import RESTART

    restart = f"{RESTART}, as it still runs another config or guard"
    if rollout.held_back:
        return f"{restart}; then run this again, for the approvals that were held back"
    if rollout.reload is Reload.NEEDS_RESTART:
        return restart
    if rollout.reload is Reload.TAKEN and rollout.awaits_guard and plan.goal.guard:
        return "the running Gateway has the config, and its guard is in force"
    if not plan.goal.config:
        return ""
    if rollout.reload is Reload.TAKEN:
        return "the running Gateway has loaded the new config"
    if reloads_by_itself(plan.old.config):
        return "a running Gateway loads the new config by itself, and restarts if it needs to"
    return "the Gateway loads the new config when it next starts"
