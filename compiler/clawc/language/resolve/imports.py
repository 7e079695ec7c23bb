"""Follows imports from a root file, and parses each file once."""

import posixpath
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Protocol

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import SourceText
from clawc.diagnostics.problems import Problems
from clawc.language.resolve.ordering import Edge, bases_first
from clawc.language.resolve.standard_library import STD_PREFIX, standard_module, standard_names
from clawc.language.resolve.values import Values, bad_value, unknown_name
from clawc.language.syntax.forms import TOP_LEVEL
from clawc.language.syntax.parser import parse
from clawc.language.syntax.tree import Statement, SyntaxTree, Word


class PolicyFiles(Protocol):
    """Where policy files come from. Paths are POSIX, relative to the root file's folder."""

    @property
    def root(self) -> str: ...

    def read(self, path: str) -> SourceText:
        """Return a file's text, or raise InputError if it cannot be read."""

    def identity(self, path: str) -> str:
        """Return a key that is equal for two paths to one file."""


@dataclass(frozen=True, slots=True)
class LoneText:
    """A policy that has no folder, so that it can import only the standard library."""

    source: SourceText

    @property
    def root(self) -> str:
        return self.source.name

    def read(self, path: str) -> SourceText:
        if path != self.root:
            message = f"cannot import {path}: this policy is not in a folder"
            raise InputError(Diagnostic("unreadable", message, None, "save it as a file"))
        return self.source

    def identity(self, path: str) -> str:
        return path


class Imported(NamedTuple):
    """The parsed files by key (see `Policy.sources`), root first, and whether all were found."""

    trees: dict[str, SyntaxTree]
    complete: bool


def load_trees(files: PolicyFiles, problems: Problems) -> Imported:
    return _Importer(files, problems).run()


class _Importer:
    def __init__(self, files: PolicyFiles, problems: Problems) -> None:
        self.files = files
        self.problems = problems
        self.trees = {files.root: parse(files.read(files.root), problems)}
        self.keys = [files.root]
        self.key_by_identity = {files.identity(files.root): files.root}
        self.importers_of_files: set[str] = set()
        self.from_second_folder: list[tuple[Word, str]] = []

    def run(self) -> Imported:
        wanted = 0
        graph: dict[str, list[Edge]] = {}
        for key in self.keys:  # grows as files are found
            graph[key] = []
            for statement in _imports(self.trees[key]):
                wanted += 1
                with self.problems.collecting():
                    graph[key].append((self._follow(statement, key), statement.span))
        self._refuse_second_folders()
        bases_first(graph, "imports", self.problems)
        return Imported(self.trees, wanted == sum(map(len, graph.values())))

    def _follow(self, statement: Statement, importer: str) -> str:
        values = Values(statement, TOP_LEVEL, self.problems)
        word = values.word("a module or a file")
        values.finish()
        if word.text.startswith(STD_PREFIX) or not {"/", ".", "\\"} & set(word.text):
            return self._standard(word)
        if posixpath.isabs(word.text) or "\\" in word.text or word.text.startswith("~"):
            hint = 'write it from this file\'s folder with `/`, as in "./team.clawpolicy"'
            raise bad_value(word, "an import's path must be relative", hint)
        path = posixpath.normpath(posixpath.join(posixpath.dirname(importer), word.text))
        self.importers_of_files.add(importer)
        identity = self.files.identity(path)
        if identity not in self.key_by_identity:
            try:
                source = self.files.read(path)
            except InputError as error:
                raise InputError(*(_at(word, found) for found in error.diagnostics)) from None
            key = f"./{path}" if path.startswith(STD_PREFIX) else path
            self.key_by_identity[identity] = key
            self._add(key, source)
        key = self.key_by_identity[identity]
        if key != path and self._folder(key) != self._folder(path):
            self.from_second_folder.append((word, key))
        return key

    def _folder(self, path: str) -> str:
        """Return a key that is equal for `.` and `../same`, but not for two links to one folder."""
        return posixpath.normpath(posixpath.join(self.files.identity("."), path, ".."))

    def _refuse_second_folders(self) -> None:
        """Refuse a file that is linked into two folders, and imports other files from each."""
        for word, key in self.from_second_folder:
            if key in self.importers_of_files:
                message = (
                    f"this link leads to {key}, which is already imported from another folder, so "
                    "its own imports are ambiguous"
                )
                with self.problems.collecting():
                    raise bad_value(word, message, "import it by one path only")

    def _standard(self, word: Word) -> str:
        if word.text not in standard_names():
            found = unknown_name("unknown-import", "module", word, standard_names())
            if not word.text.startswith("std"):
                own_file = 'to import your own file, write "./NAME.clawpolicy"'
                found = replace(found, hint=f"{own_file}; otherwise, {found.hint}")
            raise InputError(found)
        if word.text not in self.trees:
            self._add(word.text, standard_module(word.text))
        return word.text

    def _add(self, key: str, source: SourceText) -> None:
        self.trees[key], found = _parsed(source)
        if found:
            self.problems.add(*found)
        self.keys.append(key)


@lru_cache(maxsize=32)
def _parsed(source: SourceText) -> tuple[SyntaxTree, list[Diagnostic]]:
    """Parse an imported file once, however many policies import it."""
    problems = Problems()
    return parse(source, problems), problems.found


def _imports(tree: SyntaxTree) -> list[Statement]:
    statements = (each for each in tree.statements if isinstance(each, Statement))
    return [each for each in statements if each.keyword.text == "import"]


def _at(word: Word, found: Diagnostic) -> Diagnostic:
    return replace(found, place=word.span) if found.code == "unreadable" else found
