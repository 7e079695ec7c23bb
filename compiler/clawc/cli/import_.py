"""`clawc import`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.options import TargetOption
from clawc.cli.output import show_diagnostics, tell
from clawc.cli.progress import showing_progress
from clawc.cli.state_options import ConfigOption, NodeOption, StateDirOption, node_requests
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.workflows.formats.terminal import inert


def import_(
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="POLICY", help="The file to write.", readable=False),
    ],
    state_dir: StateDirOption = None,
    config: ConfigOption = None,
    approvals: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help=(
                "The Gateway host's exec-approvals file, in place of --state-dir. "
                "You may add --config."
            ),
            readable=False,
        ),
    ] = None,
    node: NodeOption = None,
    target: TargetOption = None,
    force: Annotated[bool, typer.Option("--force", help="Replace POLICY if it exists.")] = False,
    keep_arguments: Annotated[
        bool,
        typer.Option(
            "--keep-arguments",
            help="Also copy rules and jobs with an ordinary word that could be a password.",
        ),
    ] = False,
) -> None:
    """Write a policy from what your OpenClaw allows today."""
    from clawc.system.files.writing import PUBLIC, write_files
    from clawc.workflows.importer.installation import import_installation

    if approvals and state_dir:
        raise typer.BadParameter("it cannot be combined with --state-dir", param_hint="--approvals")
    nodes = node_requests(node)
    _refuse_overwriting(output, force=force)
    with showing_progress("importing"):
        adoption = import_installation(
            state_dir=state_dir,
            config=config,
            approvals=approvals,
            nodes=nodes,
            target=target,
            keep_arguments=keep_arguments,
        )
    write_files({output: (adoption.text.encode(), PUBLIC)})
    show_diagnostics(adoption.remarks)
    print(inert(str(output)))
    compared = "the same as" if adoption.verdict == "same" else "tighter than"
    tell(
        f"The policy passes `check`, and is {compared} the settings that clawc could read. "
        "Review each `accept`, then run:"
    )
    tell(f"  clawc apply {shlex.quote(str(output))} --dry-run")


def _refuse_overwriting(output: Path, *, force: bool) -> None:
    """Refuse to overwrite a file. --force replaces only a policy, so a slip cannot hit a config."""
    if not os.path.lexists(output) or (force and output.suffix == ".clawpolicy"):
        return
    hint = "choose another name" + (
        ": --force replaces only a .clawpolicy file" if force else ", or replace it with --force"
    )
    raise InputError(
        Diagnostic("would-overwrite", f"{output} already exists", Key(str(output)), hint)
    )
