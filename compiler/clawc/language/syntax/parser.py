"""Drives Lark over a policy, and resumes at the next statement after a syntax error."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from lark import Token, Tree, UnexpectedInput

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key, SourceText, Span
from clawc.diagnostics.problems import Problems
from clawc.language.syntax.forms import FORMS, TOP_LEVEL
from clawc.language.syntax.grammar import load_grammar
from clawc.language.syntax.mistakes import Mistake, describe_mistake, unclosed_block
from clawc.language.syntax.scanning import brace_positions, span_between, statement_end
from clawc.language.syntax.tree import SyntaxTree
from clawc.language.syntax.tree_builder import TreeBuilder

FREE_TEXT = frozenset({"NAME", "VALUE", "PROGRAM", "ARGUMENT", "REGEX", "SLOT", "KEY"})
_JSON = frozenset({"JSON_SCALAR", "JSON_TEXT"})
_STARTS_A_STATEMENT = frozenset({"NEWLINE", "SEMICOLON", "LBRACE"})
_AFTER_A_KEYWORD = ' \t\n;{}"@'
_DECLARATION = re.compile(rf"[ \t]*({'|'.join(FORMS[TOP_LEVEL])})[ \t]")
_JSON_DOCUMENT = re.compile(r"(?:\s|//[^\n]*+)*+\{")
# Invisible characters and curly quotes would make a bare word look like another.
_DISGUISED = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2018-\u201f\u202a-\u202e\u2060-\u2069\ufeff]"
)


def parse(source: SourceText, problems: Problems) -> SyntaxTree:
    if _JSON_DOCUMENT.match(source.text):  # no line of it is shown: it may hold secrets
        hint = "to get a policy from an OpenClaw config, use `clawc import --config FILE`"
        message = f"{source.name} is JSON, not a policy"
        raise InputError(
            Diagnostic("not-a-policy", message, Span(SourceText(source.name, ""), 1, 1, 1, 1), hint)
        )
    if source.text.count("\n") > limits.POLICY_LINES:
        message = f"{source.name} has more than {limits.POLICY_LINES:,} lines"
        hint = "split it into several files"
        raise InputError(Diagnostic("too-large", message, Key(source.name), hint))
    return TreeBuilder(source, problems).build(_Parser(source, problems).run())


class _OpenBlock(NamedTuple):
    kind: str
    brace: int
    statement_start: int


class _StuckError(Exception):
    def __init__(self, position: int) -> None:
        self.position = position


class _Parser:
    def __init__(self, source: SourceText, problems: Problems) -> None:
        self.source = source
        self.text = source.text
        self.problems = problems
        self.lark = load_grammar().parse_interactive(self.text)
        self.blocks: list[_OpenBlock] = []
        self.statement_start = 0
        self.keyword = ""
        self.continued = False
        self.brackets = 0
        self.line_tokens = 0

    def run(self) -> Tree[Token]:
        while True:
            try:
                self._feed_the_rest()
                tree: Tree[Token] = self.lark.feed_token(Token("$END", "", len(self.text)))
            except _StuckError as stuck:
                self._recover(stuck.position)
            except UnexpectedInput as error:
                self._recover(error.pos_in_stream or 0)
            else:
                return tree

    def _feed_the_rest(self) -> None:
        tokens = self.lark.lexer_thread.lex(self.lark.parser_state)  # type: ignore[no-untyped-call]
        for token in tokens:
            self._check_word(token)
            self.lark.feed_token(token)
            self._follow(token)

    def _check_word(self, token: Token) -> None:
        start, end = token.start_pos or 0, token.end_pos or 0
        if token.type in _JSON:
            return
        if token.type not in FREE_TEXT:
            if token[0].isalpha() and self.text[end : end + 1] not in _AFTER_A_KEYWORD:
                raise _StuckError(start if self.text[end].isprintable() else end)
        elif token[0] != '"' and (disguised := _DISGUISED.search(token)):
            raise _StuckError(start + disguised.start())

    def _follow(self, token: Token) -> None:
        """Update which statement and blocks the parser is in, for one more token."""
        kind = token.type
        if kind == "NEWLINE" and self.continued:
            return
        self.continued = kind == "COMMA"
        self.line_tokens = 0 if kind == "NEWLINE" else self.line_tokens + 1
        if self.line_tokens > limits.LINE_TOKENS:
            raise self._line_too_long(token.start_pos or 0)
        if kind == "LBRACE":
            self.blocks.append(_OpenBlock(self.keyword, token.start_pos or 0, self.statement_start))
        if kind in _STARTS_A_STATEMENT:
            self.statement_start, self.keyword, self.brackets = token.end_pos or 0, "", 0
        elif kind == "RBRACE":
            self.statement_start = self.blocks.pop().statement_start
        elif kind in ("LPAR", "LSQB", "JSON_OPEN"):
            self._open_bracket(token.start_pos or 0)
        elif kind in ("RPAR", "RSQB", "JSON_CLOSE"):
            self.brackets -= 1
        elif not self.keyword:
            self.keyword = token.value

    def _line_too_long(self, position: int) -> InputError:
        message = f"this line or list has more than {limits.LINE_TOKENS:,} words and symbols"
        place = span_between(self.source, position, position + 1)
        return InputError(
            Diagnostic("too-large", message, place, "split it into several statements")
        )

    def _open_bracket(self, position: int) -> None:
        self.brackets += 1
        if self.brackets > limits.NESTING:
            what = "value" if self.keyword == "set" else "pattern"
            raise InputError(
                Diagnostic(
                    "too-deep",
                    f"this {what} nests more than {limits.NESTING} deep",
                    span_between(self.source, position, position + 1),
                    hint=f"write it as several simpler {what}s",
                )
            )

    def _recover(self, position: int) -> None:
        self._unwind_statement()
        if self.blocks and self._lacks_closing_brace(position):
            block = self.blocks.pop()
            self.problems.add(unclosed_block(self.source, block.kind, block.brace))
            self._insert("BROKEN", "")
            self._insert("RBRACE", "}")
            self._insert("NEWLINE", "\n")
            self._resume_at(self.statement_start)
            return
        block_kind = self.blocks[-1].kind if self.blocks else TOP_LEVEL
        mistake = Mistake(self.source, self.statement_start, position, block_kind)
        self.problems.add(describe_mistake(mistake))
        end = statement_end(self.text, self.statement_start, position, in_block=bool(self.blocks))
        self._insert("BROKEN", self.text[self.statement_start : end])
        self._resume_at(end)

    def _lacks_closing_brace(self, position: int) -> bool:
        start = self.statement_start
        if position == len(self.text) and not self.keyword:
            return True
        if not _DECLARATION.match(self.text, start):
            return False
        opening, closing = (len(each) - bisect_left(each, start) for each in self._braces)
        return opening + len(self.blocks) > closing

    @cached_property
    def _braces(self) -> tuple[list[int], list[int]]:
        return brace_positions(self.text)

    def _unwind_statement(self) -> None:
        state = self.lark.parser_state
        closed = 0  # a block that has just closed belongs to the statement, and goes with it
        while closed or "BROKEN" not in self.lark.choices():  # type: ignore[no-untyped-call]
            state.state_stack.pop()
            popped = state.value_stack.pop()
            if isinstance(popped, Token):
                closed += (popped.type == "RBRACE") - (popped.type == "LBRACE")

    def _insert(self, kind: str, text: str) -> None:
        at = span_between(self.source, self.statement_start, self.statement_start)
        position = self.statement_start
        self.lark.feed_token(
            Token(kind, text, position, at.line, at.column, at.line, at.column, position)
        )

    def _resume_at(self, position: int) -> None:
        at = span_between(self.source, position, position)
        lexer_state = self.lark.lexer_thread.state
        assert lexer_state is not None, "the lexer was given its text"
        counter = lexer_state.line_ctr
        counter.char_pos, counter.line, counter.column = position, at.line, at.column
        counter.line_start_pos = position - at.column + 1
        self.statement_start, self.keyword = position, ""
        self.continued, self.brackets = False, 0
