"""`clawc probe`."""

import os
import signal
import sys
from types import FrameType
from typing import Annotated

import typer

from clawc.cli.options import PolicyArgument, TargetOption, TextOrJson, TextOrJsonOption
from clawc.cli.output import Status, palette_for, show_diagnostics, tell


def probe(
    policy: PolicyArgument,
    target: TargetOption = None,
    output_format: TextOrJsonOption = TextOrJson.TEXT,
    rules: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="For each agent, test at most N rules of each kind."),
    ] = 10,
) -> None:
    """Test a policy on a temporary Gateway, run by your OpenClaw. It needs no API key."""
    from clawc.proof.pipeline import proven_documents
    from clawc.system.scratch_gateway.waiting import ScratchError
    from clawc.workflows import api
    from clawc.workflows.formats.json_data import printed_json
    from clawc.workflows.probe import run
    from clawc.workflows.probe.evidence import evidence_data, evidence_text

    checked = api.checked_policy(policy, target, ())
    sound = checked.required()
    documents = proven_documents(sound)
    show_diagnostics(checked.diagnostics)
    try:
        if os.name != "posix":
            raise ScratchError("the probe needs Linux or macOS")
        for ending in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(ending, _leave_in_order)
        evidence = run.probe(sound, documents, rules, tell)
    except ScratchError as error:
        for line in f"error: {error}".splitlines():
            tell(line)
        raise typer.Exit(Status.BAD_INPUT) from error
    if output_format is TextOrJson.JSON:
        print(printed_json(evidence_data(evidence)), end="")
    else:
        print(evidence_text(evidence, palette_for(sys.stdout)))
    raise typer.Exit(Status.HOLDS if evidence.holds else Status.DOES_NOT_HOLD)


def _leave_in_order(number: int, _: FrameType | None) -> None:
    """Unwind as Ctrl-C does, so that the scratch folder is deleted too."""
    sys.exit(128 + number)
