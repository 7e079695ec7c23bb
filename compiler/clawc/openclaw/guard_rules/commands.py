"""The guard's verdict on a call of `exec` or `process`."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from clawc.model.agent.execution import ExecMode, Fallback, HostKind, Verdict
from clawc.model.agent.files import Folder, Folders
from clawc.model.agent.posture import Posture
from clawc.model.patterns.exceptions import reach_of_all
from clawc.model.patterns.matching import Command
from clawc.model.patterns.printing import command_text
from clawc.model.patterns.rule import Rule
from clawc.model.places import place_of
from clawc.openclaw.exec_rules.judgement import Reason
from clawc.openclaw.exec_rules.machine import Argv, Machine
from clawc.openclaw.exec_rules.rule_wording import quoted_rule
from clawc.openclaw.exec_rules.safe_bins import filtering_rules
from clawc.openclaw.guard_rules.plain_line import (
    SPACE,
    NotPlainError,
    plain_commands,
    rough_commands,
)
from clawc.openclaw.guard_rules.reach import PLUGIN_FOLDER
from clawc.openclaw.guard_rules.rule_lookup import RuleLookup, is_literal_path, with_home
from clawc.openclaw.guard_rules.ruling import PASSES, Ruling, ruled
from clawc.releases.tool_table import names

Params = Mapping[str, Any]

_WATCHING_ACTIONS = ("list", "poll", "log", "kill", "clear", "remove")
SHELLS = sorted(names("sh ash bash dash ksh mksh zsh csh tcsh fish yash pwsh busybox toybox"))
_SHELL = re.compile(rf"(?:^|[{SPACE}/])(?:{'|'.join(SHELLS)})(?:[{SPACE}]|\Z)")
# OpenClaw judges these by the command in their arguments, and `npm` too if it is told to run one.
WRAPPERS = sorted(
    names(
        """
        arch bunx caffeinate env flock nice nohup npx pnpm sandbox-exec script stdbuf time timeout
        xcrun yarn
        """
    )
)
_NPM_RUNS = re.compile(rf"[{SPACE}]*(?:exec|x)[{SPACE}]*", re.IGNORECASE)
_PADDING = re.compile(rf"^[{SPACE}]+|[{SPACE}]+\Z")
# OpenClaw trims these off a `workdir` after the verdict, which would turn `.. ` into `..`.
_TRIMMED = re.compile(rf"^[{SPACE}]|[{SPACE}]\Z|</arg_value>")
_ONLY_MISTAKES = Reason(
    "under `exec full`, `ask` and `deny` only stop mistakes: a script or a shell gets around them"
)


class _Exception(NamedTuple):
    """An `ask` or `deny` rule, and a command that it matches, or may match unless `is_sure`."""

    keyword: str
    rule: Rule
    command: Command
    is_sure: bool


class _Line(NamedTuple):
    """What decides a line. `flaw` keeps it from being listed, whatever rules there are.

    `carries_command` means that the host may find a listed command inside one of its arguments.
    """

    flaw: Reason | None
    missed: Command | None
    is_surely_missed: bool
    carries_command: bool
    denied: _Exception | None
    asked: _Exception | None


class CommandGuard:
    def __init__(self, posture: Posture, machine: Machine, *, other_path: bool = False) -> None:
        """`other_path` says that the agent's PATH has folders that the machine's lacks."""
        self._posture, self._execution = posture, posture.execution
        self._machine, self._other_path = machine, other_path
        self._on_gateway = self._execution.host.kind in (HostKind.GATEWAY, HostKind.AUTO)
        home = machine.home if self._on_gateway else "/**"
        roots = [one.path for one in posture.folders.listed]
        if self._on_gateway:
            roots = [machine.real_path(with_home(one, home)) for one in (machine.directory, *roots)]
        self._folders = Folders(frozenset(Folder(root, writable=False) for root in roots))
        filters = [rule for name in self._execution.safe_bins for rule in filtering_rules(name)]
        self._allow = RuleLookup([*self._execution.rules, *filters], home)
        self._ask = RuleLookup(reach_of_all(self._execution.ask_rules), home)
        self._deny = RuleLookup(reach_of_all(self._execution.deny_rules), home)

    def judge_exec(self, params: Params) -> Ruling:
        if not isinstance(params.get("command"), str):
            return ruled(Verdict.DENY, "the call has no command")
        if self._moves_host(params):
            place = place_of(self._posture.places, "on")
            return ruled(Verdict.DENY, f"commands run only on {self._execution.host}", place)
        line = self._read(params["command"], params)
        strict, lenient = (self._verdict(line, doubt_counts=counts) for counts in (True, False))
        asks_itself = self._execution.mode in (ExecMode.ALLOWLIST, ExecMode.FULL)
        return Ruling(
            strict if strict is lenient else None,
            lambda: self._reasons(line, strict),
            line.missed
            if self._execution.rules_matter and not (line.flaw or line.denied)
            else None,
            exec_asks=strict is Verdict.ASK and not asks_itself,
        )

    def judge_process(self, params: Params) -> Ruling:
        """Judge a call of `process`. Input to a running program counts as an unlisted command."""
        action, mode = params.get("action"), self._execution.mode
        ends_input = action == "write" and not params.get("data")
        if mode is ExecMode.FULL or ends_input or action in _WATCHING_ACTIONS:
            return PASSES
        verdict = Verdict.DENY if mode is ExecMode.ALLOWLIST else Verdict.ASK
        text = "input to a running command counts as an unlisted command"
        return ruled(verdict, text, place_of(self._posture.places, "exec"))

    def _start_folder(self, params: Params) -> str | None:
        """Return where a command starts, or None for a node's or a sandbox's own default."""
        workdir = str(params.get("workdir") or "")
        if not self._on_gateway:
            return workdir or None
        return self._machine.real_path(posixpath.join(self._machine.directory, workdir))

    def _moves_host(self, params: Params) -> bool:
        host = self._execution.host
        return bool(
            (params.get("host") or "auto") not in ("auto", host.kind.value)
            or (params.get("elevated") is True and not self._posture.elevated)
            or (host.node and (params.get("node") or host.node) != host.node)
        )

    def _read(self, text: str, params: Params) -> _Line:
        folder = self._start_folder(params)
        try:
            commands = [self._resolve(argv, folder) for argv in plain_commands(text)]
            flaw = self._flaw_in_call(params, folder) or self._flaw_in_links(commands, folder)
        except NotPlainError as error:
            commands = [self._resolve(argv, folder) for argv in rough_commands(text)]
            flaw = Reason(f"the line contains {error}, so no `allow` rule can match it")
        misses = {} if flaw else {command: self._admits(command) for command in commands}
        sure = [command for command, found in misses.items() if found is False]
        doubtful = (command for command, found in misses.items() if found is None)
        return _Line(
            flaw,
            sure[0] if sure else next(doubtful, None),
            bool(sure),
            any(map(_carries_command, commands)),
            _surest("deny", self._deny, commands),
            _surest("ask", self._ask, commands),
        )

    def _verdict(self, line: _Line, *, doubt_counts: bool) -> Verdict:
        mode, fallback = self._execution.mode, self._execution.fallback
        denied, asked = (
            one is not None and (one.is_sure or doubt_counts) for one in (line.denied, line.asked)
        )
        unlisted = line.flaw or (line.missed and (line.is_surely_missed or doubt_counts))
        host_may_list = line.flaw or (unlisted and line.carries_command)
        may_be_skill = self._execution.lists_skill_programs and not (host_may_list or asked)
        if unlisted and may_be_skill and not denied and mode is not ExecMode.ALWAYS_ASK:
            return Verdict.REVIEW
        if denied or (unlisted and mode is ExecMode.ALLOWLIST):
            return Verdict.DENY
        if not asked and mode is not ExecMode.ALWAYS_ASK:
            if not unlisted or mode is ExecMode.FULL:
                return Verdict.RUN
            if mode is ExecMode.AUTO and not host_may_list:
                return Verdict.REVIEW
        if mode in (ExecMode.ALLOWLIST, ExecMode.FULL) or fallback is Fallback.DENY:
            return Verdict.ASK
        # Unanswered, the host would run what it takes for listed.
        runs_anything = mode is ExecMode.ALWAYS_ASK and fallback is Fallback.FULL
        return Verdict.DENY if (asked if runs_anything else host_may_list) else Verdict.ASK

    def _reasons(self, line: _Line, verdict: Verdict) -> tuple[Reason, ...]:
        mode = self._execution.mode
        reasons = []
        if exception := line.denied or line.asked:
            shown = command_text((exception.command.name, *exception.command.arguments))
            verb = "matches" if exception.is_sure else "may match"
            rule = f"`{exception.keyword} {quoted_rule(exception.rule)[1:]}"
            reasons.append(Reason(f"`{shown}` {verb} {rule}", exception.rule.place))
            reasons += [_ONLY_MISTAKES] * (mode is ExecMode.FULL)
        if line.denied:
            return tuple(reasons)
        if line.flaw and self._execution.rules_matter:
            reasons.append(line.flaw)
        if verdict is Verdict.DENY and mode is not ExecMode.ALLOWLIST:
            text = "the guard refuses it, because `fallback` could run it without anyone's approval"
            reasons.append(Reason(text, place_of(self._posture.places, "fallback")))
        return tuple(reasons)

    def _flaw_in_call(self, params: Params, folder: str | None) -> Reason | None:
        places = self._posture.places
        if params.get("pty"):
            return Reason("a command that asks for a terminal is not listed")
        for name in params.get("env") or ():
            if name not in self._posture.env:
                text = (
                    f"no `allow` rule matches a command that sets `{name}`, because `env` does "
                    "not list that variable"
                )
                return Reason(text, place_of(places, "env"))
        if folder is None or self._execution.host.kind is HostKind.SANDBOX:
            return None
        if _TRIMMED.search(folder):
            return Reason("a command whose `workdir` OpenClaw would rewrite is not listed")
        if PLUGIN_FOLDER.search(f"{folder}/extensions"):
            return Reason("a command that starts where OpenClaw looks for plugins is not listed")
        if is_literal_path(folder) and self._folders.reach(folder):
            return None
        text = (
            f"no `allow` rule matches a command that starts in `{folder}`, because that is "
            "outside the workspace and every `folder`"
        )
        return Reason(text, place_of(places, "folder"))

    def _flaw_in_links(self, commands: list[Command], folder: str | None) -> Reason | None:
        """Return a reason if a program is named through a link that may change what it does."""
        for name, path in ((one.name, one.path) for one in commands if "/" in one.name):
            typed = _absolute(name, folder)
            if path not in (None, typed):
                places = typed, self._machine.real_path(posixpath.dirname(typed))
                if not is_literal_path(name) or any(map(self._folders.reach, places)):
                    text = f"`{command_text([name])}` goes through a link that the agent can reach"
                    return Reason(f"{text}, so it is not listed")
        for command in filter(self._allow.is_borrowed_by, commands):
            text = f"`{command_text([command.name])}` is a link to a listed program of another name"
            return Reason(f"{text}, and may act differently, so it is not listed")
        return None

    def _resolve(self, argv: Argv, folder: str | None) -> Command:
        """Look the program up on this machine. One that is not here is taken as typed."""
        name, machine = argv[0], self._machine
        if not self._on_gateway:
            return Command(name, None, argv[1:])
        if "/" in name:
            found = machine.find(machine.real_path(posixpath.join(folder or "/", name)))
            path = found.real_path if found else _absolute(name, folder)
        else:
            path = found.real_path if (found := machine.find(name)) else name
        return Command(name, path, argv[1:], machine.home)

    def _admits(self, command: Command) -> bool | None:
        if not self._on_gateway or "/" in command.name:
            return self._allow.admits(command)
        found = self._machine.find(command.name)
        admitted = self._allow.admits(command, on_other_path=self._other_path or not found)
        if admitted is False and found and found.shadows:
            return self._allow.admits(replace(command, path=found.shadows)) and None
        return admitted


def _carries_command(command: Command) -> bool:
    """Return whether the host may judge a command by another one, found in its arguments."""
    typed = posixpath.basename(command.name.replace("\\", "/").rstrip("/"))
    program = _PADDING.sub("", typed).lower().split(".")[0]
    if program == "npm" and any(map(_NPM_RUNS.fullmatch, command.arguments)):
        return True
    words = " ".join((command.name, command.path or "", *command.arguments))
    return program in WRAPPERS or bool(_SHELL.search(words))


def _absolute(path: str, folder: str | None) -> str:
    return "/" + posixpath.normpath(posixpath.join(folder or "/", path)).lstrip("/")


def _surest(keyword: str, rules: RuleLookup, commands: list[Command]) -> _Exception | None:
    found = (
        _Exception(keyword, rule, command, is_sure)
        for command in commands
        for rule, is_sure in rules.exceptions(command)
    )
    return max(found, key=lambda exception: exception.is_sure, default=None)
