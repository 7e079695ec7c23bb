"""`clawc report`."""

from enum import StrEnum
from typing import Annotated

import typer

from clawc.cli.options import TargetOption
from clawc.cli.progress import showing_progress


class SheetFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"


def report(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help=(
                "A policy, a folder of policies, a git REVISION:PATH, a build or a state directory."
            ),
        ),
    ],
    output_format: Annotated[SheetFormat, typer.Option("--format")] = SheetFormat.TEXT,
    target: TargetOption = None,
) -> None:
    """Print who may do what, for people who will not read the policy."""
    from clawc.workflows.report.as_html import as_html
    from clawc.workflows.report.as_markdown import as_markdown
    from clawc.workflows.report.as_text import as_text
    from clawc.workflows.report.composing import compose
    from clawc.workflows.report.fleet import compose_fleet
    from clawc.workflows.sources import load_fleet, load_source

    render = {
        SheetFormat.TEXT: as_text,
        SheetFormat.MARKDOWN: as_markdown,
        SheetFormat.HTML: as_html,
    }[output_format]
    with showing_progress("reporting"):
        if gateways := load_fleet(source, target):
            sheet = compose_fleet(source, gateways)
        else:
            loaded = load_source(source, target)
            notes = loaded.reading.notes if loaded.reading else ()
            sheet = compose(loaded.name, loaded.deployment, loaded.policy, loaded.state, notes)
        text = render(sheet)
    print(text, end="")
