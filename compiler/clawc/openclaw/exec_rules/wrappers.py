"""Programs that run their arguments, and which of them OpenClaw sees through."""

import re
import shlex
from typing import NamedTuple

from clawc.openclaw.exec_rules.machine import Argv, program_name
from clawc.releases.release import ExecBehaviour

DEEPEST_WRAPPING = 4
SHELL_CARRIERS = frozenset({"builtin", "command", "exec"})


class _Options(NamedTuple):
    """Regexes for a wrapper's options: those that stand alone, and those followed by a value."""

    alone: str = "(?!)"
    valued: str = "(?!)"
    operands: int = 0


def _any_case(alone: str, valued: str = "(?!)", operands: int = 0) -> _Options:
    return _Options(f"(?i:({alone}|{valued})=.*|{alone})", f"(?i:{valued})", operands)


def _clustered(switches: str, takers: str, alone: str = "(?!)", valued: str = "(?!)") -> _Options:
    return _Options(
        f"-[{switches}]+|-[{switches}]*[{takers}].+|--({alone})|--({alone}|{valued})=.*",
        f"-[{switches}]*[{takers}]|--({valued})",
    )


# `arch` and `xcrun` are wrappers on macOS only. Seeing through them errs on the loose side.
_TRANSPARENT = {
    "arch": _any_case("-(32|64|arm64e?|i386|x86_64h?)", "-arch"),
    "caffeinate": _any_case("-[dimsu]", "-[tw]"),
    "flock": _Options(
        "-[eFnsxo]+|-[eFnsxoEw]=.*|(?i:--(close|exclusive|nb|no-fork|nonblock|shared|verbose)(=.*)?"
        "|--(conflict-exit-code|timeout|wait)=.*)",
        "-[Ew]|(?i:--(conflict-exit-code|timeout|wait))",
        operands=1,
    ),
    "nice": _any_case("-[0-9]+|-n.+", "-n|--adjustment|--priority"),
    "nohup": _any_case("--help|--version"),
    "sandbox-exec": _any_case("(?!)", "-[fpd]"),
    "stdbuf": _any_case("(?!)", "-[ioe]|--input|--output|--error"),
    "time": _any_case("-[ahlpqv]|--(append|help|quiet|verbose|version)", "-[fo]|--format|--output"),
    "timeout": _any_case(
        "-v|--(foreground|preserve-status|verbose)", "-[ks]|--kill-after|--signal", operands=1
    ),
    "xcrun": _any_case("-[klnrv]|--(kill-cache|log|no-cache|run|verbose)"),
}
_ASSIGNMENT = "[A-Za-z_][A-Za-z0-9_]*=.*"
_ENV = _clustered(
    "0i", "CPSsu", "ignore-environment|null", "argv0|(block|default|ignore)-signal|chdir|unset"
)
_ENV_SPLIT = re.compile(r"-[0i]*[Ss](.*)|--split-string(?:=(.*))?", re.DOTALL)
_CARRIERS = {
    "builtin": _Options("-p"),
    "command": _Options("-p"),
    "exec": _clustered("cl", "a"),
    "doas": _clustered("Lns", "aCu"),
    "sudo": _clustered(
        "ABbEHikNnPSs",
        "CDghpRTUu",
        "askpass|background|bell|login|no-update|non-interactive|preserve-(env|groups)"
        "|reset-(home|timestamp)|set-home|shell|stdin",
        "chdir|chroot|close-from|command-timeout|group|host|other-user|prompt|role|type|user",
    ),
}


class Unwrapped(NamedTuple):
    """The command that rules are matched against, unless its wrapper is `blocked`."""

    argv: Argv
    wrappers: int = 0
    blocked: bool = False


def unwrap(argv: Argv, behaviour: ExecBehaviour) -> Unwrapped:
    depth = 0
    while is_wrapper(argv[0], behaviour) or (
        behaviour.unwraps_builtins and argv[0] in SHELL_CARRIERS
    ):
        inner = dispatched(argv) or (argv[0] in SHELL_CARRIERS and carried(argv))
        if not inner or depth == DEEPEST_WRAPPING or _changes_the_run(argv, inner):
            return Unwrapped(argv, depth, blocked=True)
        argv, depth = inner, depth + 1
    return Unwrapped(argv, depth)


def is_wrapper(typed: str, behaviour: ExecBehaviour) -> bool:
    return program_name(typed) in wrapper_names(behaviour)


def wrapper_names(behaviour: ExecBehaviour) -> set[str]:
    return {*_TRANSPARENT, "env", "script", *behaviour.opaque_wrappers}


def dispatched(argv: Argv) -> Argv:
    """Return the command that a wrapper such as `env` or `nice` runs, or nothing if unclear."""
    name = program_name(argv[0])
    if name == "env":
        return _after_env(argv[1:])
    if name not in _TRANSPARENT:
        return ()
    inner = _after_options(argv[1:], _TRANSPARENT[name])
    return () if name == "flock" and inner and re.match("-.", inner[0]) else inner


def innermost(argv: Argv) -> Argv:
    """Return the command behind all wrappers, even those that change how it runs."""
    while inner := dispatched(argv):
        argv = inner
    return argv


def carried(argv: Argv) -> Argv:
    """Return the command that `sudo`, `command` or the like runs, or nothing if unclear."""
    name = program_name(argv[0])
    if name == "env":
        return dispatched(argv)
    inner = _after_options(argv[1:], _CARRIERS[name]) if name in _CARRIERS else ()
    return without_assignments(inner) if name == "sudo" else inner


def without_assignments(argv: Argv) -> Argv:
    kept = (at for at, word in enumerate(argv) if not re.fullmatch(_ASSIGNMENT, word))
    return argv[next(kept, len(argv)) :]


def _changes_the_run(argv: Argv, inner: Argv) -> bool:
    own = argv[1 : len(argv) - len(inner)]
    match program_name(argv[0]):
        case "env":
            return argv[-len(inner) :] != inner or own not in ((), ("--",), ("-",))
        case "time":
            return any(re.fullmatch("(?i:-o|--output)(=.*)?", word) for word in own)
        case "command":
            return "-p" in own
    return False


def _after_options(words: Argv, options: _Options) -> Argv:
    at = 0
    while at < len(words) and (not words[at].strip() or re.match("-.", words[at].strip())):
        word = words[at].strip()
        at += 1
        if word == "--":
            break
        if re.fullmatch(options.valued, word):
            at += 1
        elif word and not re.fullmatch(options.alone, word, re.DOTALL):
            return ()
    return words[at + options.operands :]


def _after_env(words: Argv) -> Argv:
    while words := without_assignments(words):
        word, rest = words[0], words[1:]
        if word in ("--", "-"):
            return rest
        if not word.startswith("-"):
            return words if word else ()
        if split := _ENV_SPLIT.fullmatch(word):
            attached = split[1] or split[2]
            payload, *rest_list = (attached, *rest) if attached else rest or ("",)
            words = (*plain_words(payload), *rest_list)
        elif re.fullmatch(_ENV.valued, word):
            words = rest[1:]
        else:
            words = rest if re.fullmatch(_ENV.alone, word, re.DOTALL) else ()
    return ()


def plain_words(text: str) -> Argv:
    """Split at white space and quotes only, as OpenClaw does where it does not parse."""
    try:
        return tuple(word for word in shlex.split(text) if word)
    except ValueError:
        return ()
