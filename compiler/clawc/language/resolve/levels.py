"""Levels, each built on its parent."""

from dataclasses import replace

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.language.resolve.bodies import apply_block, finish
from clawc.language.resolve.command_sets import CommandSets
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.ordering import bases_first
from clawc.language.resolve.scope import Scope
from clawc.language.syntax.tree import Declaration, Word, settings_of
from clawc.model.policy import Level


class Levels:
    def __init__(self, scope: Scope, sets: CommandSets) -> None:
        self._scope = scope
        self._sets = sets
        self._depth: dict[str, int] = {}
        self.drafts: dict[str, Draft] = {}
        self.resolved: dict[str, Level] = {}
        declared = scope.declared["level"]
        graph = {
            name: [(each.second.text, each.second.span)] if each.second else []
            for name, each in declared.items()
        }
        for name in bases_first(graph, "extends", scope.problems):
            self._resolve(declared[name])

    def draft_of(self, word: Word) -> Draft:
        """Return a level's draft, or an empty and unsound one if the level is unknown."""
        with self._scope.problems.collecting():
            if self._scope.require("level", word) in self.drafts:
                return self.drafts[word.text]
        return Draft(self._scope, sound=False)

    def sound_level(self, word: Word) -> Level:
        if not self.draft_of(word).sound:
            raise InputError  # reported where it went wrong
        return self.resolved[word.text]

    def _resolve(self, declaration: Declaration) -> None:
        name, parent = declaration.name, declaration.second
        parent_name = parent.text if parent else None
        depth = self._depth[name.text] = self._depth.get(parent.text, 0) + 1 if parent else 0
        if depth > limits.EXTENDS_CHAIN:
            message = f"`{name.text}` ends a chain of more than {limits.EXTENDS_CHAIN:,} `extends`"
            raise InputError(Diagnostic("too-deep", message, name.span, "shorten the chain"))
        for statement in settings_of(declaration.block):
            if statement.keyword.text == "default":
                message, hint = "a level cannot be `default`", "move it into one agent's block"
                self._scope.problems.add(Diagnostic("misplaced", message, statement.span, hint))
        assert declaration.block
        inherited = self.draft_of(parent) if parent else Draft(self._scope)
        draft = self.drafts[name.text] = apply_block(inherited, declaration.block, self._sets)
        posture = finish(draft)
        execution = replace(
            draft.posture.execution,
            host=draft.host or posture.execution.host,
            rules=tuple(draft.rules),
            ask_rules=tuple(draft.ask_rules),
            deny_rules=tuple(draft.deny_rules),
        )
        written = replace(draft.posture, execution=execution, places=draft.places)
        level = Level(name.text, parent_name, posture, draft.accepts, name.span, written)
        self.resolved[name.text] = level
