"""The arguments with which a safe bin can only filter its standard input."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clawc.model.patterns.rule import Rule
from clawc.openclaw.exec_rules.machine import Argv
from clawc.releases.release import ExecBehaviour

DEFAULT_SAFE_BINS = frozenset({"cut", "head", "tail", "tr", "uniq", "wc"})
TRUSTED_DIRECTORIES = frozenset({"/bin", "/usr/bin"})

_NAMES_A_FILE = re.compile(r"[*?\[\]]|\$[A-Za-z0-9_@!$#{(-]|^\s*(\.{0,2}/|~|[A-Za-z]:[\\/])")


@dataclass(frozen=True, slots=True)
class _Profile:
    """A safe bin's options, separated by spaces. A `denied` one makes abbreviations ambiguous."""

    valued: str = ""
    switches: str = ""
    denied: str = ""
    operands: range = range(1)


# On some system their value is optional, so the next argument would be a file.
_OPTIONAL_VALUE = ("--group", "--context", "-C")
_QUIET = "--quiet --silent --verbose --zero-terminated -q -v -z"
_PROFILES = {
    "cut": _Profile(
        "--bytes --characters --fields --delimiter --output-delimiter -b -c -f -d",
        "--complement --only-delimited --zero-terminated -n -s -z",
    ),
    "grep": _Profile(
        "--regexp --max-count --after-context --before-context --context --devices --binary-files "
        "--exclude --include --label -e -m -A -B -C -D",
        denied="--file --exclude-from --dereference-recursive --directories --recursive "
        "-f -d -r -R",
    ),
    "head": _Profile("--lines --bytes -n -c", _QUIET),
    "sort": _Profile(
        "--key --field-separator --buffer-size --parallel --batch-size -k -t -S",
        denied="--compress-program --files0-from --output --random-source --temporary-directory "
        "-T -o",
    ),
    "tail": _Profile("--lines --bytes --sleep-interval --max-unchanged-stats --pid -n -c", _QUIET),
    "tr": _Profile(
        switches="--complement --delete --squeeze-repeats --truncate-set1 -C -c -d -s -t",
        operands=range(1, 3),
    ),
    "uniq": _Profile(
        "--skip-fields --skip-chars --check-chars --group -f -s -w",
        "--count --repeated --unique --ignore-case --zero-terminated -c -d -u -i -z",
    ),
    "wc": _Profile(switches="--bytes --chars --lines --max-line-length --words -L -c -l -m -w"),
}


def filtering_rules(name: str) -> list[Rule]:
    """Return rules, by name and by path, for the uses of a safe bin that open no file."""
    profile, value = _PROFILES[name], "[^/~\0][^\0]*"
    if 0 not in profile.operands:  # `tr`, which never takes a file
        return [Rule(program, f"^(?:{value}\0)+$") for program in (name, f"/usr/bin/{name}")]

    def letters(options: str) -> str:
        return "".join(option[1] for option in options.split() if len(option) == 2)

    def long_names(options: str) -> list[str]:
        return [option for option in options.split() if len(option) > 2]

    switches, valued = letters(profile.switches), letters(profile.valued)
    forms = long_names(profile.switches)
    if switches:
        forms.append(f"-[{switches}]+")
    if valued:
        before = f"[{switches}]*" if switches else ""
        required = " ".join(one for one in profile.valued.split() if one not in _OPTIONAL_VALUE)
        forms += [
            f"-{before}(?:[{valued}][^\0]+|[{letters(required)}]\0{value})",
            f"(?:{'|'.join(long_names(profile.valued))})=[^\0]*",
            f"(?:{'|'.join(long_names(required))})\0{value}",
            *["(?:-C|--context)\0[0-9]+"] * (name == "grep"),
        ]
    arguments = f"^(?:\0\0|(?:(?:{'|'.join(forms)})\0)+)$"
    return [Rule(program, arguments) for program in (name, f"/usr/bin/{name}")]


def only_filters(name: str, arguments: Argv, behaviour: ExecBehaviour) -> bool:
    """Return whether these arguments keep a safe bin to filtering standard input.

    False for a program that OpenClaw has no profile for, or never trusts (`jq`, `sed`).
    """
    profile = _PROFILES.get(name)
    if profile is None:
        return False
    if not behaviour.safe_bins_take_switches:
        profile = replace(profile, switches="")
    operands = []
    remaining = iter(arguments)
    for word in remaining:
        if word == "--":
            operands += list(remaining)
        elif word == "-" or not word.startswith("-"):
            operands.append(word)
        elif word.startswith("--"):
            if not _long_option_fits(word, remaining, profile):
                return False
        elif not _short_options_fit(word, remaining, profile, behaviour):
            return False
    operands = [operand for operand in operands if operand not in ("", "-")]
    return len(operands) in profile.operands and all(map(_is_plain, operands))


def _long_option_fits(word: str, remaining: Iterator[str], profile: _Profile) -> bool:
    switches = profile.switches.split()
    typed, equals, value = word.partition("=")
    known = [*profile.valued.split(), *switches, *profile.denied.split()]
    meant = [typed] if typed in known else [flag for flag in known if flag.startswith(typed)]
    if len(meant) != 1:
        return False
    if meant[0] in switches:
        return not equals
    if meant[0] not in profile.valued.split():
        return False
    return not _NAMES_A_FILE.search(value) if equals else _is_plain(next(remaining, ""))


def _short_options_fit(
    word: str, remaining: Iterator[str], profile: _Profile, behaviour: ExecBehaviour
) -> bool:
    for at, letter in enumerate(word[1:], start=2):
        if f"-{letter}" in profile.valued.split():
            return _is_plain(word[at:] or next(remaining, ""))
        is_switch = f"-{letter}" in profile.switches.split()
        if f"-{letter}" in profile.denied.split() or (
            behaviour.safe_bins_take_switches and not is_switch
        ):
            return False
    return behaviour.safe_bins_take_switches


def _is_plain(value: str) -> bool:
    return bool(value) and not _NAMES_A_FILE.search(value)
