"""`clawc build`."""

from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.options import CeilingOption, PolicyArgument, TargetOption
from clawc.cli.output import Status, show_diagnostics, tell
from clawc.cli.progress import showing_progress
from clawc.workflows.formats.terminal import inert


def build(
    policy: PolicyArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="DIR",
            help="The folder to write the build to.",
            readable=False,
        ),
    ],
    target: TargetOption = None,
    base: Annotated[
        Path | None,
        typer.Option(
            metavar="CONFIG",
            help="Merge into this config, keeping its models, secrets and other settings.",
            readable=False,
        ),
    ] = None,
    ceiling: CeilingOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Write openclaw.json, without comments.")
    ] = False,
    only_check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 3 if DIR is out of date.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite outputs that were edited by hand.")
    ] = False,
) -> None:
    """Write the config, approvals and guard for a policy, or for a folder of policies."""
    from clawc.system.files import build_folder
    from clawc.system.files.policy_files import DiskFiles
    from clawc.workflows import api

    is_fleet = DiskFiles(policy).is_folder()
    if is_fleet and base:
        raise typer.BadParameter(
            "it takes one Gateway's config, so give one policy and not a folder",
            param_hint="--base",
        )
    with showing_progress("building"):
        if is_fleet:
            builds, warnings = api.build_fleet(policy, target, ceiling or (), as_json)
            build_folder.require_apart(output, builds)
        else:
            one = api.build(
                policy, target=target, ceilings=ceiling or (), base=base, as_json=as_json
            )
            builds, warnings = {"": one}, ()
        abandoned = build_folder.abandoned_builds(output, builds) if is_fleet else []
        updates = [build_folder.plan_update(output / name, builds[name].files) for name in builds]
    noted = [found for built in builds.values() for found in built.warnings]
    noted += [found for update in updates for found in update.warnings]
    show_diagnostics([*warnings, *noted, *abandoned])
    if only_check:
        stale = [update.folder / name for update in updates for name in update.stale]
        for path in stale:
            print(inert(f"stale: {path}"))
        tell(f"{output} is {'stale: build it again' if stale or abandoned else 'up to date'}")
        raise typer.Exit(Status.DOES_NOT_HOLD if stale or abandoned else Status.HOLDS)
    with showing_progress("writing"):
        build_folder.carry_out(updates, force=force)
    for update in updates:
        for name in update.files:
            print(inert(str(update.folder / name)))
        for name in update.left_over:
            tell(f"removed {update.folder / name}")
    lines = " and ".join(sorted({built.target for built in builds.values()}))
    tell(f"built for OpenClaw {lines}, and checked that the result is no looser than the policy")
