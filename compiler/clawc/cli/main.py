"""The `clawc` program: its commands, and the exit status of each kind of failure."""

import io
import os
import sys
import traceback
from typing import Annotated

import typer

from clawc.cli.apply import apply
from clawc.cli.audit import audit
from clawc.cli.build import build
from clawc.cli.check import check
from clawc.cli.diff import diff
from clawc.cli.drift import drift
from clawc.cli.errors import errors
from clawc.cli.explain import explain
from clawc.cli.fmt import fmt
from clawc.cli.import_ import import_
from clawc.cli.init import init
from clawc.cli.lsp import lsp
from clawc.cli.output import Status, show_diagnostics, tell
from clawc.cli.probe import probe
from clawc.cli.report import report
from clawc.cli.restore import restore
from clawc.commands.budget import counting_failed_searches
from clawc.diagnostics.diagnostic import CompilerBugError, InputError
from clawc.version import __version__

app = typer.Typer(
    name="clawc",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(init)
app.command("import")(import_)
app.command()(check)
app.command()(build)
app.command()(diff)
app.command()(drift)
app.command()(apply)
app.command()(restore)
app.command()(fmt)
app.command()(lsp)
app.command()(explain)
app.command()(audit)
app.command()(probe)
app.command()(report)
app.command()(errors)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"clawc {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Compile what OpenClaw agents may do alone, and prove that no more is deployed."""


@counting_failed_searches()
def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(prog_name="clawc")
        finally:
            sys.stdout.flush()
    except InputError as error:
        show_diagnostics(error.diagnostics)
        sys.exit(Status.BAD_INPUT)
    except OSError as error:
        tell(f"error: {error}")
        # Python would flush a closed or full standard output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(Status.BAD_INPUT)
    except MemoryError:
        tell("error: clawc ran out of memory; the input may be too large for this machine")
        sys.exit(Status.BAD_INPUT)
    except Exception as error:
        _report_bug(error)
        sys.exit(Status.BUG)


def _report_bug(error: Exception) -> None:
    """Another exception's own message is left out, since it may quote a secret."""
    if isinstance(error, CompilerBugError):
        lines = str(error).split("\n")
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        lines = [f"{type(error).__name__} in {frame.name}, {frame.filename}:{frame.lineno}"]
    for line in (f"error: a bug in clawc {__version__}, not in your input", *lines):
        tell(line)
