"""Agents, each built on its level."""

from clawc.diagnostics.diagnostic import Diagnostic, Label, Severity
from clawc.diagnostics.place import Span
from clawc.language.resolve.bodies import apply_block, finish
from clawc.language.resolve.command_sets import CommandSets
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.identifiers import check_agent_id
from clawc.language.resolve.levels import Levels
from clawc.language.resolve.scope import Scope
from clawc.language.resolve.values import written_twice
from clawc.language.syntax.tree import Declaration, settings_of
from clawc.model.agent.execution import ExecMode
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.policy import Agent, Level


class Agents:
    """Resolves a policy's agents.

    `unsound` names the agents that lost a setting to an error. They are in `resolved` too, with
    nothing granted.
    """

    def __init__(self, scope: Scope, sets: CommandSets, levels: Levels) -> None:
        self._scope = scope
        self._sets = sets
        self._levels = levels
        self._usable_levels: dict[str, bool] = {}
        self.resolved: dict[str, Agent] = {}
        self.unsound: set[str] = set()
        self.default: str | None = None
        self.default_span: Span | None = None
        for declaration in scope.declared["agent"].values():
            scope.problems.add(*check_agent_id(declaration.name))
            self._note_default(declaration)
            self.resolved[declaration.name.text] = self._resolve(declaration)
        if len(self.resolved) == 1:
            self.default = next(iter(self.resolved))

    def _resolve(self, declaration: Declaration) -> Agent:
        assert declaration.second and declaration.joint
        name, level_name = declaration.name, declaration.second.text
        draft = self._levels.draft_of(declaration.second)
        block = declaration.block
        if block and (block.statements or not block.intact):
            draft = apply_block(draft, block, self._sets)
            posture = finish(draft) if self._usable(draft) else None
        else:
            if level_name not in self._usable_levels:
                self._usable_levels[level_name] = self._usable(draft)
            self._scope.count_copy(draft.size, name.span)
            usable = self._usable_levels[level_name]
            posture = self._levels.resolved[level_name].posture if usable else None
        if posture is None:
            self.unsound.add(name.text)
            empty = Level(level_name, None, Posture(), {}, name.span)
            return Agent(name.text, empty, False, empty.posture, {}, name.span)
        level, held = self._levels.resolved[level_name], declaration.joint.text == ":"
        return Agent(name.text, level, held, posture.as_agent(name.text), draft.accepts, name.span)

    def _usable(self, draft: Draft) -> bool:
        """Check the names that an agent mentions and its host, and return whether it is sound."""
        problems = self._scope.problems
        missing = 0
        for (setting, _), word in draft.mentions.items():
            if setting == "heartbeat":
                if not any(name == word.text for name, _ in self._scope.channels):
                    problems.add(_undeclared_channel(word.text, word.span))
            elif setting == "on" or word.text in draft.posture.delegates.listed:
                missing += 1
                with problems.collecting():
                    self._scope.require("node" if setting == "on" else "agent", word)
                    missing -= 1
        if draft.sound and _host_is_open(draft):
            problems.add(_host_needed(draft))
            return False
        return draft.sound and not missing

    def _note_default(self, declaration: Declaration) -> None:
        for statement in settings_of(declaration.block):
            if statement.keyword.text != "default":
                continue
            if self.default_span:
                message = "`default` is written twice, but only one agent can be the default"
                found = written_twice("set-twice", message, statement.span, self.default_span)
                self._scope.problems.add(found)
            else:
                self.default, self.default_span = declaration.name.text, statement.span


def _host_is_open(draft: Draft) -> bool:
    posture = draft.posture
    partly_sandboxed = posture.sandbox.mode is SandboxMode.NON_MAIN
    return partly_sandboxed and posture.execution.mode is not ExecMode.DENY and not draft.host


def _host_needed(draft: Draft) -> Diagnostic:
    return Diagnostic(
        "host-needed",
        "with `sandbox non-main`, the policy must say where commands run",
        draft.places["sandbox", ""],
        "add `on sandbox`, `on gateway` or `on node NAME`; "
        "the value `session` means the gateway for the main session, and the sandbox for others",
        related=(Label(draft.places["exec", ""], "commands are granted here"),),
    )


def _undeclared_channel(name: str, span: Span) -> Diagnostic:
    message = f"the heartbeat reports to `{name}`, which the policy does not declare"
    hint = f"add `channel {name} {{ … }}`"
    return Diagnostic("undeclared-channel", message, span, hint, severity=Severity.WARNING)
