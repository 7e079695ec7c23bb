"""What the rules that run unasked let the model do: run code, reach files or choose options."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from clawc.model.agent.execution import Execution
from clawc.model.patterns.arguments import argument_bounds, shared_arguments
from clawc.model.patterns.credentials import is_shown_whole
from clawc.model.patterns.exceptions import subtracted, with_written_patterns
from clawc.model.patterns.inclusion import Argv, example
from clawc.model.patterns.known_uses import KNOWN_PROGRAMS, is_harmless, unknown_use
from clawc.model.patterns.matching import is_hashed
from clawc.model.patterns.overlap import overlap
from clawc.model.patterns.pattern import SlotKind
from clawc.model.patterns.printing import pattern_text
from clawc.model.patterns.programs import ProgramKind, read_program
from clawc.model.patterns.regex.automaton import State
from clawc.model.patterns.regex.budget import OverBudgetError, run_cache
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import writable_place
from clawc.model.risks.ground import Ground
from clawc.model.risks.programs.environments import ENVIRONMENT_PROGRAMS, printing_environment
from clawc.model.risks.programs.files import (
    ALTERING_PROGRAMS,
    FILE_PROGRAMS,
    altering_start_folder,
    altering_state,
    in_start_folder,
    reaching_state,
    writing,
)
from clawc.model.risks.programs.names import ProgramNames
from clawc.model.risks.programs.options import chosen_option, private_path
from clawc.model.risks.programs.paths import PRIVATE_PATH, exposes_state
from clawc.model.risks.programs.runners import (
    OBEYS,
    RUNNER_NAMES,
    Danger,
    always_runs_a_file,
    danger,
    has_inline_code,
    obeying,
    takes_a_command,
)
from clawc.model.risks.rule_contents import (
    has_choice,
    literals_of,
    named_paths,
    obeyed_paths,
    plainly_fixes_options,
    program_name,
    scripts_of,
    slots_of,
)

_Finding = tuple[str, Argv | None]
_Find = Callable[[Rule], _Finding | None]

_STANDARD_INPUT = re.compile("@?-|/dev/stdin")
# Packages put their programs in these. A program elsewhere is taken for the author's own.
INSTALLED = re.compile(
    r"^[^/]*$|^/(?:usr|lib\w*|snap|nix|System|Library|Applications)/|/(?:s?bin|\.bin|node_modules)/|[*?].*/|\*\*"
)
_LOCAL_SCRIPT = re.compile(r"/usr/local/s?bin/[\w.-]+\.sh")
OWN_SCRIPT = (
    "run it from a script of your own, such as `/opt/scripts/NAME.sh`, if it takes no commands "
    "from its input or from a file that an agent writes"
)
_FOR_OBEYED_FILES = "have it `ask` first, or give the rule to an agent that cannot write there"
_PROGRAM_TABLES = (RUNNER_NAMES, FILE_PROGRAMS, ALTERING_PROGRAMS, ENVIRONMENT_PROGRAMS)


class RiskyRule(NamedTuple):
    """A rule that raises a risk.

    `reason` is a clause. There is no witness for a rule that clawc cannot read in full.
    """

    rule: Rule
    reason: str
    witness: Argv | None


class UnaskedCommands:
    """The commands that run by a rule and that no `ask` or `deny` holds back.

    `has_writing_tool` says that files where they start can be written in some other way.
    """

    def __init__(self, execution: Execution, *, has_writing_tool: bool) -> None:
        self.rules = _less_exceptions(execution) if execution.rules_matter else ()
        self._has_writing_tool = has_writing_tool
        # Most rules are inherited by many agents, and raise nothing.
        self._suspects = [rule for rule in self.rules if not _is_plainly_safe(rule)]

    @cached_property
    def writers(self) -> list[RiskyRule]:
        return _risky(self._suspects, _writer, "it writes no file")

    @cached_property
    def runners(self) -> list[RiskyRule]:
        can_write = self._has_writing_tool or bool(self.writers)
        return command_runners(self._suspects, can_write=can_write)

    @cached_property
    def state_writers(self) -> list[RiskyRule]:
        writers = (one.rule for one in self.writers)
        return _risky(writers, partial(_state, writes=True), "it cannot reach OpenClaw's files")

    @cached_property
    def state_readers(self) -> list[RiskyRule]:
        """Return the rules that read, delete or expose OpenClaw's files, but replace none."""
        written = {one.rule for one in self.state_writers}
        others = (rule for rule in self._suspects if rule not in written)
        return _risky(others, _secret_reader, "it cannot reach OpenClaw's files")

    @cached_property
    def open_ended(self) -> list[RiskyRule]:
        return _risky(self._suspects, _open, "the model chooses no option")

    @cached_property
    def unchecked(self) -> list[RiskyRule]:
        """Return the other rules that give the model a choice which may well be dangerous."""
        return _risky(self._suspects, _unchecked, "the model's choices are harmless")

    @cached_property
    def unknown(self) -> list[RiskyRule]:
        """Return every rule that is not known to be safe, but for the author's own fixed commands.

        An installed program may obey a file where it starts, or another command's output.
        """
        return _risky(filter(_needs_knowing, self.rules), _unknown, "it is a known use")

    def opening_files(self, *, altering: bool = False) -> list[Rule]:
        """Return the rules that may open the paths they name, or else delete or alter them."""
        tables = (ALTERING_PROGRAMS,) if altering else (ALTERING_PROGRAMS, FILE_PROGRAMS)
        unknown = {one.rule for one in self.unknown}
        return [
            rule
            for rule in self.rules
            if rule in unknown or any(table.of(program_name(rule)) for table in tables)
        ]

    def in_start_folder(self, *, writes: bool) -> list[RiskyRule]:
        """Return the rules that may write, or else read, wherever the model starts them."""
        return _risky(self.rules, partial(_relative, writes=writes), "it takes no relative path")

    def written_folders(self) -> Iterator[str]:
        """Yield each path in a rule that writes. `host-files` stands for a rule that writes any."""
        unbounded = {one.rule for one in self.state_writers}
        for rule in (one.rule for one in self.writers if one.rule not in unbounded):
            yield from named_paths(rule)

    @cached_property
    def writable(self) -> list[RiskyRule]:
        """Return the rules whose program is in a place that any agent may be able to write."""
        return writable_programs(self._suspects)


def besides(found: list[RiskyRule], *graver: list[RiskyRule]) -> list[RiskyRule]:
    """Return the rules that raise no graver risk, so that each rule needs one `accept`."""
    reported = {risky.rule for some in graver for risky in some}
    return [risky for risky in found if risky.rule not in reported]


def rule_grounds(found: Iterable[RiskyRule], way_out: str = "") -> Iterator[Ground]:
    for rule, reason, witness in found:
        regex = rule.pattern.regex if rule.pattern else None
        advice = _FOR_OBEYED_FILES if reason.endswith(OBEYS) else way_out
        if regex and not (regex.startswith("^") and regex.endswith("$")):
            advice = "anchor the regex with `^` and `$`: without them, it allows further arguments"
        yield Ground(reason, rule.place, rule=rule, witness=witness, way_out=advice)


def _less_exceptions(execution: Execution) -> Sequence[Rule]:
    """Return the `allow` rules with the `ask` and `deny` rules subtracted.

    A rule stays whole where an exception cannot be subtracted exactly.
    """
    exceptions = execution.ask_rules + execution.deny_rules
    if not exceptions:
        return execution.rules
    return with_written_patterns(subtracted(execution.rules, exceptions))


def command_runners(rules: Iterable[Rule], *, can_write: bool) -> list[RiskyRule]:
    return _risky(rules, partial(_runner, can_write=can_write), "it runs nothing else")


def obeys_where_it_starts(rule: Rule) -> bool:
    """Return whether files in its start folder choose what the rule runs, and it names no other."""
    names_a_folder = any(path.startswith("/") for path in obeyed_paths(rule))
    obeys = _risky([rule], partial(_by_table, table=RUNNER_NAMES, find=obeying), "it obeys no file")
    is_runner = obeys and command_runners([rule], can_write=True)
    return bool(is_runner) and not (names_a_folder or scripts_of(rule))


def may_write(rules: Iterable[Rule]) -> bool:
    suspects = (rule for rule in rules if not _is_plainly_safe(rule))
    return bool(_risky(suspects, _writer, "it writes no file"))


def writable_programs(rules: Iterable[Rule]) -> list[RiskyRule]:
    return _risky(rules, _writable, "it matches no writable file")


@run_cache
def _is_plainly_safe(rule: Rule) -> bool:
    """Return whether the rule raises no risk, whatever else the agent has."""
    finds = (
        _writable,
        _open,
        partial(_runner, can_write=True),
        _writer,
        _secret_reader,
        _unchecked,
    )
    return not any(_risky([rule], find, "") for find in finds)


def _risky(rules: Iterable[Rule], find: _Find, claim: str) -> list[RiskyRule]:
    """Return the rules that `find` objects to, or that are too intricate to judge.

    `find` caches by a rule's meaning, so places and exhausted budgets are handled here.
    """
    risky = []
    for rule in rules:
        try:
            found = find(rule)
        except OverBudgetError:
            found = f"the rule is too complex for clawc to prove that {claim}", None
        if found:
            risky.append(RiskyRule(rule, found[0], found[1] if is_shown_whole(rule) else None))
    return risky


@run_cache
def _runner(rule: Rule, can_write: bool) -> _Finding | None:
    if (
        program_name(rule) in KNOWN_PROGRAMS
        and takes_a_command(program_name(rule))
        and not _unknown(rule)
    ):
        return None  # its script is of a known form
    return _by_table(rule, RUNNER_NAMES, partial(danger, can_write=can_write))


@run_cache
def _writer(rule: Rule) -> _Finding | None:
    return _by_table(rule, FILE_PROGRAMS, writing)


@run_cache
def _state(rule: Rule, writes: bool) -> _Finding | None:
    if _only_reads_system_files(rule) if writes else _plainly_names_no_path(rule):
        return None
    return _by_table(
        rule, FILE_PROGRAMS, partial(reaching_state, writes=writes, own=_state_paths(rule, writes))
    )


def _only_reads_system_files(rule: Rule) -> bool:
    """Return whether the rule is a fixed backup, such as one of `/etc/nginx`, to a data folder."""
    words = literals_of(rule)
    if program_name(rule) != "tar" or has_choice(rule) or not words[2:] or _unknown(rule):
        return False
    mode, archive, *sources = words
    is_plain = mode.endswith("f") and all(word.startswith("/") for word in (archive, *sources))
    is_single = rule.pattern is not None and len(rule.pattern.items) == len(words)
    is_private = any(re.fullmatch(PRIVATE_PATH, one) or ".openclaw" in one for one in sources)
    return is_plain and is_single and not (is_private or exposes_state(archive, writing=True))


@run_cache
def _secret_reader(rule: Rule) -> _Finding | None:
    return (
        _state(rule, writes=False)
        or _by_table(rule, ENVIRONMENT_PROGRAMS, printing_environment)
        or _by_table(rule, ALTERING_PROGRAMS, partial(altering_state, own=_state_paths(rule, True)))
    )


def _state_paths(rule: Rule, writing: bool) -> list[str]:
    """Return the rule's paths that lead to the state in another place or letter case."""
    if not re.search(r"\.openclaw|/[A-Z]", rule.arguments or ""):
        return []
    paths = (path for path in named_paths(rule) if ".openclaw" in path or not path.islower())
    return [path for path in paths if exposes_state(path, writing=writing)]


@run_cache
def _needs_knowing(rule: Rule) -> bool:
    code = scripts_of(rule)
    if not (code and always_runs_a_file(program_name(rule), argument_bounds(rule).at_most)):
        code = [*code, rule.program]
    return any(map(_is_installed, code)) or has_choice(rule)


def _is_installed(file: str) -> bool:
    """Return whether a file may be a packaged program, and not the author's own script."""
    name = posixpath.basename(file)
    is_listed = any(table.of(name) for table in _PROGRAM_TABLES) or name in KNOWN_PROGRAMS
    return is_listed or bool(INSTALLED.search(file) and not _LOCAL_SCRIPT.fullmatch(file))


def is_known_use(rule: Rule) -> bool:
    return not _risky([rule], _unknown, "")


@run_cache
def _unknown(rule: Rule) -> _Finding | None:
    name, bounds = program_name(rule), argument_bounds(rule)
    if _admits_no_choice(rule):
        return None
    arguments = unknown_use(name, bounds.at_most)
    if arguments is None and any("../" in text for text in literals_of(rule)):
        arguments = shared_arguments(bounds.at_most)  # nobody knows where such a path leads
    if arguments is None:
        return None
    what = f"this use of `{name}`" if name in KNOWN_PROGRAMS else f"`{name}`"
    return f"clawc does not know {what} to be harmless", _witness(rule, arguments)


@run_cache
def _unchecked(rule: Rule) -> _Finding | None:
    if _admits_no_choice(rule) or _open(rule):
        return None
    name = program_name(rule)
    if takes_a_command(name) and has_inline_code(name, argument_bounds(rule).at_most):
        return _unknown(rule)
    # `_runner` accepts only known options from an interpreter or a wrapper.
    tables = RUNNER_NAMES, FILE_PROGRAMS, ENVIRONMENT_PROGRAMS
    is_powerful = any(table.of(name) for table in tables) and not takes_a_command(name)
    if is_powerful and (has_choice(rule) or any(map(_STANDARD_INPUT.fullmatch, literals_of(rule)))):
        return _unknown(rule)
    is_suspect = _has_path(rule) and _unknown(rule)
    arguments = private_path(name, argument_bounds(rule).at_most) if is_suspect else None
    if arguments is None and not (is_suspect and _state_paths(rule, writing=False)):
        return None
    reason = f"`{name}` can be given OpenClaw's own files, and is not known to be harmless"
    return reason, None if arguments is None else _witness(rule, arguments)


def _has_path(rule: Rule) -> bool:
    """Return whether a path in the rule may be private. This spares most rules a search."""
    if rule.pattern is None or rule.pattern.regex is not None:
        return True
    if slots_of(rule, SlotKind.TEXT, SlotKind.ANY, SlotKind.PATH):
        return True
    # The last form is a path with a placeholder in it.
    return bool(re.search(r"\.openclaw|\s\W?\.\./|\s\S*/\S*<", pattern_text(rule.pattern)))


def _plainly_names_no_path(rule: Rule) -> bool:
    has_slot = slots_of(rule, SlotKind.TEXT, SlotKind.PATH, SlotKind.RELPATH)
    has_text = any(re.search(r"[/~]|\.\.", text) for text in literals_of(rule))
    return plainly_fixes_options(rule) and not (has_slot or has_text)


def _admits_no_choice(rule: Rule) -> bool:
    """Return whether the rule is harmless with any arguments, or matches one command or none."""
    matches_nothing = read_program(rule.program).kind is ProgramKind.ANY and rule.arguments
    return bool(is_hashed(rule) or matches_nothing or is_harmless(rule.program))


def _witness(rule: Rule, arguments: Argv) -> Argv | None:
    typed = example([Rule(rule.program, None)])
    return (typed[0], *arguments) if typed and argument_bounds(rule).exact else None


def _relative(rule: Rule, *, writes: bool) -> _Finding | None:
    if (slots_of(rule, SlotKind.RELPATH) or _writer(rule)) and _unknown(rule):
        return f"`{program_name(rule)}` may read or replace files where it starts", None
    found = _by_table(rule, FILE_PROGRAMS, partial(in_start_folder, writes=writes))
    return found or (None if writes else _by_table(rule, ALTERING_PROGRAMS, altering_start_folder))


def _by_table(
    rule: Rule, table: ProgramNames, find: Callable[[str, State], Danger | None]
) -> _Finding | None:
    """Try `find` on each program of the table that the rule is for."""
    if is_hashed(rule):
        return None  # one whole command, which a person approved
    for file_name, name in table.among(program_name(rule)):
        bounds = argument_bounds(rule)
        found = find(name, bounds.at_most)
        typed = _typed(rule, file_name) if found else None
        if found and typed:
            witness = (typed, *found.arguments) if bounds.exact else None
            return f"`{file_name}` {found.clause}", witness
    return None


def _typed(rule: Rule, name: str) -> str | None:
    """Return how to call the program of that name so that the rule matches."""
    program = read_program(rule.program)
    if program.kind is ProgramKind.ANY and rule.arguments:
        return None
    if program.is_literal:
        return rule.program.strip()
    wanted = f"**/{name}" if program.kind is ProgramKind.PATH else name
    shared = overlap(Rule(rule.program, None), Rule(wanted, None))
    return shared.witness[0] if shared and shared.witness else name


@run_cache
def _open(rule: Rule) -> _Finding | None:
    if plainly_fixes_options(rule) or _admits_no_choice(rule):
        return None
    arguments = chosen_option(argument_bounds(rule).at_most)
    if arguments is None:
        return None
    reason = f"the model chooses the options of `{program_name(rule)}`"
    return f"{reason}, which is not known to be harmless", _witness(rule, arguments)


def _writable(rule: Rule) -> _Finding | None:
    program = read_program(rule.program)
    if program.kind is ProgramKind.ANY and not rule.arguments:
        glob = "/tmp/*"
    elif program.kind is ProgramKind.PATH:
        glob = program.glob
    else:
        return None
    found = _writable_place(glob)
    if found is None:
        return None
    path, place = found
    reason = f"`{path}` is in {place}, so the agent could put any program there"
    return reason, example([Rule(path, rule.arguments)])


_writable_place = run_cache(writable_place)
