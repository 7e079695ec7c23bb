"""Options that say which installation a command is about."""

from pathlib import Path
from typing import Annotated

import typer

from clawc.system.files.policy_files import typed_path

StateDirOption = Annotated[
    Path | None,
    typer.Option(
        "--state-dir",
        metavar="DIR",
        help="OpenClaw's state directory. By default, OPENCLAW_STATE_DIR or ~/.openclaw.",
        readable=False,
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="OpenClaw's config, if it is outside the state directory.",
        readable=False,
    ),
]
ApprovalsOption = Annotated[
    Path | None,
    typer.Option(
        "--approvals",
        metavar="FILE",
        help=(
            "The Gateway host's exec-approvals file. Use it with --config, in place of --state-dir."
        ),
        readable=False,
    ),
]
NodeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--node",
        metavar="NAME[=FILE]",
        help="Read this node's approvals through `openclaw`, or from FILE. May be repeated.",
    ),
]


def node_requests(given: list[str] | None) -> dict[str, Path | None]:
    """Parse `--node` options into each node's file, or None where the node is to be asked."""
    requests: dict[str, Path | None] = {}
    for text in given or ():
        name, has_file, file = text.partition("=")
        if not name or (has_file and not file):
            raise typer.BadParameter("write NAME or NAME=FILE", param_hint="--node")
        path = typed_path(file) if file else None
        if requests.setdefault(name, path) != path:
            raise typer.BadParameter(
                f"{name!r} is given twice, with different sources", param_hint="--node"
            )
    return requests


def refuse_mixed_sources(
    state_dir: Path | None, config: Path | None, approvals: Path | None
) -> None:
    if approvals is not None and (state_dir is not None or config is None):
        message = "use it with --config, and without --state-dir"
        raise typer.BadParameter(message, param_hint="--approvals")
