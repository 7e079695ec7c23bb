"""The one namespace that a policy and its imports share."""

import re
from collections import defaultdict
from dataclasses import replace

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Span
from clawc.diagnostics.problems import FinalError, Problems
from clawc.language.resolve.imports import Imported
from clawc.language.resolve.standard_library import standard_module, standard_names
from clawc.language.resolve.values import Values, plain, unknown_name, written_twice
from clawc.language.syntax.forms import TOP_LEVEL
from clawc.language.syntax.tree import AssertionSyntax, Declaration, Statement, SyntaxTree, Word
from clawc.releases.catalog import DEFAULT_TARGET, RELEASES
from clawc.releases.release import Release

_UNKNOWN = {
    "level": ("unknown-level", "level"),
    "commands": ("unknown-set", "command set"),
    "people": ("unknown-people", "group of people"),
    "agent": ("unknown-agent", "agent"),
    "node": ("unknown-node", "node"),
}


class Scope:
    """The names that a policy declares.

    `declared` holds declarations by keyword and name, and `channels` by name and account.

    `people` holds the ids of each `people` declaration, by its name and then by channel.
    """

    def __init__(self, imported: Imported, target: str | None, problems: Problems) -> None:
        self.problems = problems
        self.declared: dict[str, dict[str, Declaration]] = {keyword: {} for keyword in _UNKNOWN}
        self.channels: dict[tuple[str, str | None], Declaration] = {}
        self.people: dict[str, dict[str, frozenset[str]]] = {}
        self.assertions: list[AssertionSyntax] = []
        self._directives: dict[str, list[Statement]] = defaultdict(list)
        self._skipped_words: set[str] = set()
        self._complete = imported.complete
        self._long_list_entries = 0
        for tree in imported.trees.values():
            self._collect(tree)
        self.release = self._release(target)

    def directives(self, keyword: str) -> list[Values]:
        return [Values(each, TOP_LEVEL, self.problems) for each in self._directives[keyword]]

    def require(self, keyword: str, word: Word) -> str:
        """Return a declared name, or raise. Say nothing if an earlier error may be the cause."""
        if plain(word).text in self.declared[keyword]:
            return word.text
        if word.text in self._skipped_words or not self._complete:
            raise InputError
        found = unknown_name(*_UNKNOWN[keyword], word, self.declared[keyword])
        heading = re.compile(rf"^{keyword} {re.escape(word.text)} ", re.MULTILINE)
        for module in standard_names():
            if heading.search(standard_module(module).text):
                found = replace(found, hint=f"add `import {module}`", fix=None)
        raise InputError(found)

    def count_copy(self, entries: int, span: Span) -> None:
        """Count an inherited list against the limit on all copied entries."""
        if entries > limits.SHORT_LIST:
            self._long_list_entries += entries
        if self._long_list_entries > limits.LONG_LIST_ENTRIES:
            message = (
                "with this line, levels, agents and sets inherit more than "
                f"{limits.LONG_LIST_ENTRIES:,} list entries in all"
            )
            hint = "use the long lists in fewer sets, levels and agents, or shorten them"
            raise FinalError(Diagnostic("too-large", message, span, hint))

    def channel_name(self, word: Word) -> str:
        if word.text not in self.release.channels:
            found = unknown_name("unknown-channel", "channel", word, self.release.channels)
            hint = (
                f"a policy can declare {', '.join(sorted(self.release.channels))}; turn another on "
                "with `set channels.NAME.enabled = true` in `gateway { … }`"
            )
            raise InputError(found if found.fix else replace(found, hint=hint))
        return word.text

    def _collect(self, tree: SyntaxTree) -> None:
        for text in tree.skipped:
            self._skipped_words.update(re.findall(r"[\w-]+", text.partition("{")[0]))
        for statement in tree.statements:
            if isinstance(statement, AssertionSyntax):
                self.assertions.append(statement)
            elif isinstance(statement, Statement):
                self._directives[statement.keyword.text].append(statement)
            else:
                self._declare(statement)

    def _declare(self, declaration: Declaration) -> None:
        keyword, name = declaration.keyword.text, declaration.name
        if keyword == "channel":
            account = declaration.second.text if declaration.second else None
            first = self.channels.setdefault((name.text, account), declaration)
        else:
            first = self.declared[keyword].setdefault(name.text, declaration)
        if first is not declaration:
            message = f"{keyword} `{name.text}` is defined twice"
            self.problems.add(written_twice("defined-twice", message, name.span, first.name.span))

    def _release(self, override: str | None) -> Release:
        chosen: Word | None = None
        for values in self.directives("target"):
            with self.problems.collecting():
                word = values.word("a release line")
                values.finish()
                if word.text not in RELEASES:
                    raise InputError(unknown_name("unknown-target", "target", word, RELEASES))
                if chosen and (chosen.text != word.text or chosen.span.file == word.span.file):
                    message = "`target` is set twice"
                    raise InputError(written_twice("set-twice", message, word.span, chosen.span))
                chosen = word
        return RELEASES[override or (chosen.text if chosen else DEFAULT_TARGET)]
