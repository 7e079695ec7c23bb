"""Settings of one agent that OpenClaw cannot enforce."""

import posixpath
import re
from collections.abc import Iterator

from clawc.diagnostics.diagnostic import Diagnostic, Label
from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Fallback, HostKind
from clawc.model.agent.files import TOOLS_UNDER_HIDE
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import covering
from clawc.model.patterns.exceptions import reach, reach_of_all
from clawc.model.patterns.inclusion import Cover
from clawc.model.patterns.pattern import Literal, parts_in
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.unlisted import possible_uses
from clawc.model.places import place_of
from clawc.model.policy import Agent
from clawc.releases.release import Release

_EXPANDED_BY_A_SHELL = re.compile(r"[*?\[{$`]|(?:^|[=:])~")


def at(agent: Agent, capability: str, item: str = "") -> Place:
    return place_of(agent.posture.places, capability, item) or agent.span


def posture_problems(agent: Agent, release: Release) -> Iterator[Diagnostic]:
    yield from _ceiling_only(agent)
    yield from _dropped_setting_tools(agent, release)
    yield from _paths_in_sandbox(agent)
    yield from _asks_that_fall_open(agent)
    match agent.posture.execution.host.kind:
        case HostKind.SANDBOX:
            yield from _in_sandbox(agent)
        case HostKind.NODE:
            yield from _on_node(agent)
        case _:
            yield from _safe_bins(agent, release)


def _ceiling_only(agent: Agent) -> Iterator[Diagnostic]:
    if agent.posture.elevated.anyone:
        yield Diagnostic(
            "ceiling-only",
            f"agent `{agent.id}` has `elevated any`, which only a ceiling may say",
            at(agent, "elevated"),
            hint="name them: `elevated from CHANNEL ID, …`",
        )


def _dropped_setting_tools(agent: Agent, release: Release) -> Iterator[Diagnostic]:
    """Yield an error for each dropped glob that would also take a tool that a setting brings."""
    posture = agent.posture
    for tool, setting in release.setting_tools.items() if posture.tools.excluded else ():
        for glob in covering(posture.tools.excluded, tool) if posture.uses(tool) else ():
            yield Diagnostic(
                "cannot-except",
                f"`{glob}` also matches `{tool}`, which agent `{agent.id}` needs for `{setting}`",
                at(agent, "drop", glob),
                hint="write a narrower glob, such as `*__NAME` for MCP tools only",
            )


def _asks_that_fall_open(agent: Agent) -> Iterator[Diagnostic]:
    """Yield an error for each `ask` rule whose commands a fallback would run."""
    execution = agent.posture.execution
    if not execution.ask_rules or not agent.posture.can_prompt:
        return
    if execution.fallback is Fallback.DENY or not execution.rules_matter:
        return
    listed = [*execution.host_rules(), *map(possible_uses, execution.safe_bins)]
    denied = Cover(reach_of_all(execution.deny_rules))
    for exception in execution.ask_rules:
        if any(denied.excess(rule, part) for part in reach(exception) for rule in listed):
            yield Diagnostic(
                "ask-falls-open",
                "this command should ask, but if nobody answered, `fallback "
                f"{execution.fallback}` would run it for agent `{agent.id}`, because the host's "
                "allowlist cannot exclude it",
                exception.place or at(agent, "ask"),
                hint=(
                    "write `fallback deny`, or give both the `allow` and the `ask` rule one exact "
                    "program and no `matching`"
                ),
                related=(Label(at(agent, "fallback"), "the fallback"),),
            )


def _paths_in_sandbox(agent: Agent) -> Iterator[Diagnostic]:
    """Yield an error for each `hide` or `folder` path that the agent's sandbox does not have."""
    posture = agent.posture
    if posture.sandbox.mode is SandboxMode.OFF or not posture.uses_any(TOOLS_UNDER_HIDE):
        return
    related = (Label(at(agent, "sandbox"), "its file tools work in this sandbox"),)
    for glob in sorted(posture.hidden.globs):
        if glob.startswith("/"):
            yield Diagnostic(
                "path-in-sandbox",
                f"agent `{agent.id}` sees `{glob}` under another path in its sandbox, so this "
                "would not hide it",
                at(agent, "hide", glob),
                hint=f'hide it by name, wherever it is: `hide "**/{posixpath.basename(glob)}"`',
                related=related,
            )
    if posture.sandbox.mode is SandboxMode.ALL:
        for folder in sorted(posture.folders.listed):
            yield Diagnostic(
                "path-in-sandbox",
                f"agent `{agent.id}` cannot reach `{folder.path}` from its sandbox",
                at(agent, "folder", folder.path),
                hint="move the folder into the workspace, or write `sandbox off`",
                related=related,
            )


def _in_sandbox(agent: Agent) -> Iterator[Diagnostic]:
    mode = agent.posture.execution.mode
    if agent.posture.sandbox.mode is SandboxMode.OFF:
        yield Diagnostic(
            "no-sandbox",
            f"agent `{agent.id}` is set to run its commands in a sandbox, but its sandbox is off",
            at(agent, "on"),
            hint="add `sandbox all`, or write `on gateway`",
        )
    elif mode not in (ExecMode.DENY, ExecMode.FULL):
        yield Diagnostic(
            "limits-in-sandbox",
            f"agent `{agent.id}` has `exec {mode}` in the sandbox, "
            "where OpenClaw applies no allowlist and shows no prompt",
            at(agent, "exec"),
            hint="write `exec full` to rely on the sandbox alone, or `on gateway` to keep the mode",
            related=(Label(at(agent, "sandbox"), "its commands run in this sandbox"),),
        )


def _on_node(agent: Agent) -> Iterator[Diagnostic]:
    execution = agent.posture.execution
    on_node = (Label(at(agent, "on"), f"`{agent.id}` runs its commands on this node"),)
    if execution.safe_bins:
        yield Diagnostic(
            "safe-bins-on-node",
            f"agent `{agent.id}` has safe bins, which a node ignores",
            at(agent, "safe-bins", min(execution.safe_bins)),
            hint=(
                "write `drop safe-bins NAME` for this agent, and `allow` each program by its "
                "absolute path"
            ),
            related=on_node,
        )
    for rule in execution.rules:
        place = rule.place or at(agent, "allow")
        if "/" not in rule.program and rule.program != "*":
            yield Diagnostic(
                "bare-program-on-node",
                f"a node matches only absolute paths, so `{rule.program}` would never match",
                place,
                hint=f"write the program's real path on the node, like `/usr/bin/{rule.program}`",
                related=on_node,
            )
        if expanded := _first_expanded(rule):
            yield Diagnostic(
                "expansion-on-node",
                f"a node's shell expands `{expanded}` after matching, into arguments that this "
                "rule does not allow",
                place,
                hint="list the arguments that it stands for, or use `<path /dir>`",
                related=on_node,
            )


def _first_expanded(rule: Rule) -> str | None:
    parts = parts_in(rule.pattern.items if rule.pattern else ())
    literals = (part.text for part in parts if isinstance(part, Literal))
    return next((text for text in literals if _EXPANDED_BY_A_SHELL.search(text)), None)


def _safe_bins(agent: Agent, release: Release) -> Iterator[Diagnostic]:
    known = ", ".join(sorted(release.safe_bins))
    for name in sorted(agent.posture.execution.safe_bins - release.safe_bins):
        yield Diagnostic(
            "ignored-safe-bin",
            f"OpenClaw would ignore `{name}` as a safe bin, because it cannot limit that program "
            "to standard input",
            at(agent, "safe-bins", name),
            hint=f"write an `allow` rule for it; the safe bins are {known}",
            label=name,
        )
