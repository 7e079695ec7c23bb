"""`clawc restore`."""

from pathlib import Path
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
from clawc.cli.output import Status, tell
from clawc.cli.results import VerboseOption
from clawc.cli.state_options import ConfigOption, StateDirOption
from clawc.diagnostics.diagnostic import InputError
from clawc.workflows.formats.terminal import inert


def restore(
    backup: Annotated[
        str | None,
        typer.Argument(
            metavar="[BACKUP]", help="A backup's id, or `latest`. Leave it out to list the backups."
        ),
    ] = None,
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    skip_node: SkipNodeOption = None,
    dry_run: DryRunOption = False,
    yes: YesOption = False,
    verbose: VerboseOption = False,
) -> None:
    """List the backups that `apply` made, or go back to one."""
    from clawc.system.state.paths import locate_state
    from clawc.workflows.apply.backups import load_backup
    from clawc.workflows.apply.installation import opened
    from clawc.workflows.apply.restoring import plan_restore

    paths = locate_state(state_dir, config)
    if backup is None:
        _list_backups(paths.state_dir)
        return
    require_consent_possible(dry_run=dry_run, yes=yes)
    saved = load_backup(paths.state_dir, backup)
    require_known_nodes(skip_node or [], list(saved.nodes))
    paths = locate_state(state_dir, config or paths.state_dir / saved.index.config_path)
    with opened(paths, saved.index.target, tell) as installation:
        rollout = deploy(
            plan_restore(installation, saved, skip_node or ()),
            dry_run=dry_run,
            yes=yes,
            verbose=verbose,
        )
    if rollout and rollout.held_back:
        raise typer.Exit(Status.DOES_NOT_HOLD)


def _list_backups(state_dir: Path) -> None:
    from clawc.workflows.apply.backups import backup_ids, read_index

    ids = backup_ids(state_dir)
    for backup_id in ids:
        try:
            index = read_index(state_dir, backup_id)
            about = f"before `{index.command}` of {index.source}, OpenClaw {index.target}"
            about += ", approvals only" if index.config_mode is None else ""
        except InputError as error:
            about = str(error)
        print(inert(f"{backup_id}  {about}"))
    tell("to go back to one, run `clawc restore ID`" if ids else f"{state_dir} has no backup")
