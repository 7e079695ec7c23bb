"""The `clawc` program: its commands, and the exit status of each kind of failure."""

import io
import os
import sys
import traceback
from collections.abc import Iterable
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from clawc.cli.options import with_home_expanded
from clawc.cli.output import Status, show_diagnostics, tell
from clawc.diagnostics.diagnostic import CompilerBugError, InputError
from clawc.model.patterns.regex.budget import search_run
from clawc.version import __version__

# Each command is the function of that name in the module of that name. A Python keyword gets `_`.
TASKS = {
    "Write a policy": ("init", "import", "check", "errors", "fmt", "lsp"),
    "Review it": ("explain", "diff", "report", "probe"),
    "Deploy it": ("build", "apply", "restore"),
    "Watch an installation": ("drift", "audit", "replay", "suggest"),
}
COMMANDS = {command: task for task, commands in TASKS.items() for command in commands}


def program(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="clawc",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for command in commands:
        name = f"{command}_" if iskeyword(command) else command
        run = with_home_expanded(getattr(import_module(f"clawc.cli.{name}"), name))
        app.command(command, rich_help_panel=COMMANDS[command])(run)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"clawc {__version__}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Write down what your OpenClaw agents may do without asking, and deploy no more than that.

    Start with `clawc init`, or with `clawc import` if you already run OpenClaw.
    """


@search_run()
def main() -> None:
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    if sys.stderr is None:  # or `print` would send messages to standard output
        sys.stderr = io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    named = [word for word in sys.argv[1:2] if word in COMMANDS]  # the others need not be loaded
    try:
        try:
            program(named or COMMANDS)(prog_name="clawc")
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
    """Report a bug. An unexpected exception's message is left out: it may hold a secret."""
    if isinstance(error, CompilerBugError):
        lines = str(error).split("\n")
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        lines = [f"{type(error).__name__} in {frame.name}, {frame.filename}:{frame.lineno}"]
    for line in (f"error: a bug in clawc {__version__}, not in your input", *lines):
        tell(line)
