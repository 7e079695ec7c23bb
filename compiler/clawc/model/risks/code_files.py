"""The files from which a command takes its code."""

import posixpath
import re
from collections.abc import Iterator

from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.model.patterns.regex.budget import run_cache
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import USUAL_PATH
from clawc.model.risks.command_risks import INSTALLED
from clawc.model.risks.programs.runners import RUNNER_NAMES
from clawc.model.risks.rule_contents import program_name, scripts_of

# By an interpreter's name or a script's suffix, the files that it may load as modules.
_MODULES = {
    **dict.fromkeys(("python", "py"), (".py*", ".so")),
    **dict.fromkeys(
        ("node", "nodejs", "bun", "deno", "js", "cjs", "mjs", "ts", "cts", "mts", "tsx"),
        (".*js*", ".node", ".ts", ".tsx", ".?ts"),
    ),
    **dict.fromkeys(("ruby", "rb"), (".rb", ".so")),
    **dict.fromkeys(("perl", "pl"), (".pl", ".pm", ".so")),
    "php": (".php",),
}
DATA_ENDING = (
    "\\.(?:txt|md|log|csv|tsv|json|jsonl|ya?ml|xml|html|pdf|png|jpe?g|gif|svg|tar|tgz|zip|bak)"
    "(?:\\.(?:gz|bz2|xz|zst))?"
)
_IN_A_PREFIX = re.compile(r"(.*)/s?bin/[^/]+")
# What Node and Python run when a script is named without its suffix, or by its folder.
_ENTRY_POINTS = (".js", ".cjs", ".mjs", "/index.js", "/__main__.py")


@run_cache
def code_files(rule: Rule) -> tuple[str, ...]:
    """Return where the rule's program may lie, its libraries, its scripts and their modules."""
    name = program_name(rule)
    if read_program(rule.program).kind is ProgramKind.NAME:
        files = [f"{folder}/{name}" for folder in USUAL_PATH]
    else:
        files = [rule.program, *modules_beside(rule.program)]
        if prefix := _IN_A_PREFIX.fullmatch(rule.program):
            files += (f"{prefix[1]}/lib*/**", f"{prefix[1]}/pyvenv.cfg")
    for script in scripts_of(rule):
        files += (script, f"{script}/**", *modules_beside(script, name))
    return tuple(dict.fromkeys(files))


def modules_beside(script: str, interpreter: str = "") -> Iterator[str]:
    """Yield globs for the modules and packages that may be loaded from a script's folder."""
    folder = posixpath.dirname(script).rstrip("/")
    for kind in (posixpath.splitext(script)[1][1:], RUNNER_NAMES.of(interpreter) or ""):
        for suffix in _MODULES.get(kind, ()):
            yield from (f"{folder}/*{suffix}", f"{folder}/*/**{suffix}")


def possible_modules(*scripts: str) -> Iterator[str]:
    """Yield a glob for all that lies beside each script of one's own, since it may load any."""
    for script in (one for one in scripts if not INSTALLED.search(one)):
        yield f"{posixpath.dirname(script).rstrip('/')}/**"


def started_scripts(rule: Rule) -> Iterator[str]:
    """Yield each file that the rule may have its interpreter start."""
    for script in scripts_of(rule):
        yield script
        if not posixpath.splitext(script)[1]:
            yield from (script + entry for entry in _ENTRY_POINTS)
