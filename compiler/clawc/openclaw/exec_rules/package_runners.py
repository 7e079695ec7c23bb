"""Finds the program that `npx`, `pnpm exec` and the like run, which rules are matched against."""

import re
from dataclasses import dataclass

from clawc.openclaw.exec_rules.machine import Argv, program_name

_RUNNING = {"npm": ("exec", "x"), "pnpm": ("exec", "dlx", "node"), "yarn": ("exec", "dlx")}
_SHARED = "add audit bin config dedupe help import init install licenses link list outdated prune"
# Any other subcommand may be a package's program, so no rule admits it.
_OWN_SUBCOMMANDS = {
    "pnpm": f"""{_SHARED} deploy patch publish rebuild remove restart root run server start stop
        store test unlink update view why""".split(),
    "yarn": f"""{_SHARED} autoclean cache check create generate-lock-entry global info login logout
        owner pack policies publish remove self-update tag team unlink upgrade upgrade-interactive
        version versions why workspace""".split(),
}


@dataclass(frozen=True, slots=True)
class PackageRun:
    """What a runner such as `npx` would start.

    `argv` is empty when nothing can admit it. It is `unclear` behind the runner's options.
    """

    argv: Argv = ()
    unclear: bool = False


def package_run(argv: Argv) -> PackageRun | None:
    """Return what `npx` or a similar runner would start, or None for any other command."""
    name = re.sub(r"\.[cm]?js$", "", program_name(argv[0]))
    if name in ("npx", "bunx"):
        return _program_in(argv[1:])
    if name not in _RUNNING or len(argv) == 1:
        return None
    if argv[1] in _RUNNING[name]:
        rest = argv[3:] if argv[2:3] == ("--",) else argv[2:]
        return PackageRun(("node", *rest)) if argv[1] == "node" else _program_in(rest)
    if argv[1].startswith("-"):
        runs = any(word in _RUNNING[name] for word in argv)
        return PackageRun(unclear=True) if runs else None
    return None if name == "npm" or argv[1].lower() in _OWN_SUBCOMMANDS[name] else PackageRun()


def _program_in(words: Argv) -> PackageRun:
    while words and re.fullmatch("-[qy]|--(no|quiet|yes)", words[0]):
        words = words[1:]
    return PackageRun(unclear=True) if words and words[0].startswith("-") else PackageRun(words)
