"""Lark's parse tree to the syntax tree."""

import json
import re
from collections.abc import Iterator

from lark import Token, Tree

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import SourceText, Span
from clawc.diagnostics.problems import Problems
from clawc.language.syntax.json_values import decoded_json
from clawc.language.syntax.tree import (
    AssertionSyntax,
    Block,
    ChoiceSyntax,
    Command,
    Declaration,
    ItemSyntax,
    JsonSyntax,
    PatternSyntax,
    SetUse,
    SlotSyntax,
    Spelling,
    Statement,
    SyntaxTree,
    TopLevel,
    Word,
)

Node = Tree[Token]
_SLOT = re.compile(r"<(\w+)[ \t]*(.*)>", re.DOTALL)
_KEY_PART = re.compile(r'"(?:[^"\\]|\\.)*"|[^".]+')
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def _nodes(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def _tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


class TreeBuilder:
    def __init__(self, source: SourceText, problems: Problems) -> None:
        self.source = source
        self.problems = problems

    def build(self, root: Node) -> SyntaxTree:
        statements: list[TopLevel] = []
        skipped: list[str] = []
        for node in _nodes(root):
            try:
                if node.data != "broken":
                    statements.append(self._top_level(node))
                    continue
            except InputError as error:
                self.problems.add(*error.diagnostics)
            skipped.append(" ".join(node.scan_values(bool)))
        return SyntaxTree(self.source, tuple(statements), tuple(skipped))

    def _top_level(self, node: Node) -> TopLevel:
        if node.data in ("directive", "gateway"):
            return self._statement(node)
        if node.data == "assertion":
            return self._assertion(node)
        keyword, name, *rest = map(self._word, _tokens(node))
        joint, second = rest or (None, None)
        block = next(map(self._block, _nodes(node)), None)
        span = keyword.span.to((block or second or name).span)
        return Declaration(keyword, name, joint, second, block, span)

    def _assertion(self, node: Node) -> AssertionSyntax:
        keyword, subject, *rest = map(self._word, _tokens(node))
        never = rest[0].text == "never"
        target: Command | Word = next(map(self._command, _nodes(node)), rest[-1])
        return AssertionSyntax(subject, never, rest[never], target, keyword.span.to(target.span))

    def _block(self, node: Node) -> Block:
        statements: list[Statement | Command] = []
        children = _nodes(node)
        for child in children:
            with self.problems.collecting():
                if child.data in ("pattern", "set_use"):
                    statements.append(self._command(child))
                elif child.data == "assignment":
                    statements.append(self._assignment(child))
                elif child.data != "broken":
                    statements.append(self._statement(child))
        return Block(tuple(statements), len(statements) == len(children), self._extent(node))

    def _statement(self, node: Node) -> Statement:
        first, *others = _tokens(node)
        dropped = first.type == "DROP"
        keyword = self._word(others[0] if dropped else first)
        values = tuple(map(self._word, others)) if node.data == "automation" else ()
        commands: list[Command] = []
        block = None
        for child in _nodes(node):
            if child.data == "values":
                values = tuple(self._values(child))
            elif child.data == "block":
                block = self._block(child)
            else:
                commands.append(self._command(child))
        last = block or (commands[-1] if commands else values[-1] if values else keyword)
        span = self._span(first).to(last.span)
        return Statement(keyword, values, span, tuple(commands), block, dropped)

    def _assignment(self, node: Node) -> Statement:
        keyword, key, _ = _tokens(node)
        parts = tuple(self._part(key, *part.span()) for part in _KEY_PART.finditer(key))
        [value] = _nodes(node)
        tokens = _tokens(value)
        span = self._extent(value)
        text = self.source.text[tokens[0].start_pos : tokens[-1].end_pos]
        written = JsonSyntax(decoded_json(text, span), span)
        return Statement(self._word(keyword), parts, self._span(keyword).to(span), json=written)

    def _values(self, node: Node) -> Iterator[Word]:
        after_comma = False
        for token in _tokens(node):
            if token.type == "VALUE":
                yield self._word(token, after_comma=after_comma)
            after_comma = token.type != "VALUE"

    def _command(self, node: Node) -> Command:
        tokens = _tokens(node)
        if node.data == "set_use":
            return SetUse(self._word(tokens[1]), self._extent(node))
        program = self._word(tokens[0])
        if tokens[-1].type == "REGEX":
            return PatternSyntax(program, (), self._word(tokens[-1]), self._extent(node))
        items = tuple(map(self._item, node.children[1:]))
        return PatternSyntax(program, items, None, program.span.to((program, *items)[-1].span))

    def _item(self, node: Node | Token) -> ItemSyntax:
        if isinstance(node, Token):
            return self._word(node)
        tokens = _tokens(node)
        repeated = tokens[-1].type == "REPEAT"
        if node.data == "slot":
            return self._slot(tokens[0], repeated, self._extent(node))
        branches = tuple(tuple(map(self._item, branch.children)) for branch in _nodes(node))
        return ChoiceSyntax(branches, tokens[0].type == "LSQB", repeated, self._extent(node))

    def _slot(self, token: Token, repeated: bool, span: Span) -> SlotSyntax:
        parts = _SLOT.fullmatch(token)
        assert parts
        directory = self._part(token, *parts.span(2)) if parts[2] else None
        return SlotSyntax(self._part(token, *parts.span(1)), directory, repeated, span)

    def _part(self, token: Token, start: int, end: int) -> Word:
        """Return the word that stands between two offsets in a token."""
        whole = self._span(token)
        span = Span(self.source, whole.line, whole.column + start, whole.line, whole.column + end)
        return _decoded(token[start:end], span)

    def _word(self, token: Token, *, after_comma: bool = False) -> Word:
        is_regex = token.type == "REGEX"
        return _decoded(token.value, self._span(token), after_comma=after_comma, is_regex=is_regex)

    def _span(self, token: Token) -> Span:
        line, column = token.line or 1, token.column or 1
        return Span(self.source, line, column, line, column + len(token))

    def _extent(self, node: Node) -> Span:
        tokens = _tokens(node)
        return self._span(tokens[0]).to(self._span(tokens[-1]))


def _decoded(
    written: str, span: Span, *, after_comma: bool = False, is_regex: bool = False
) -> Word:
    if written[0] != '"':
        spelling = Spelling.REFERENCE if written[0] == "$" else Spelling.BARE
        return Word(written, span, spelling, after_comma)
    try:
        text: str = json.loads(written, strict=False)
    except json.JSONDecodeError as error:
        column = span.column + error.pos
        raise InputError(
            Diagnostic(
                "bad-string",
                "this backslash does not start a JSON escape",
                Span(span.source, span.line, column, span.line, column + 1),
                hint='write `\\\\` for a backslash, as in "\\\\d+"',
            )
        ) from None
    if _NOT_TEXT.search(text.replace("\0", "") if is_regex else text):
        raise InputError(
            Diagnostic(
                "bad-string",
                "this string holds a NUL or half of a surrogate pair",
                span,
                hint="remove that `\\u` escape",
            )
        )
    return Word(text, span, Spelling.QUOTED, after_comma)
