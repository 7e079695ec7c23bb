"""Reads what the style keeps of a file: its words, its comments and a few of its line breaks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lark import Token, Tree

from clawc.language.syntax.grammar import load_grammar

_Node = Tree[Token] | Token


@dataclass(slots=True)
class Piece:
    """A statement's words up to and including a comma, and the comment after them.

    A comment on a line of its own has no words.
    """

    words: str = ""
    comment: str = ""
    starts_line: bool = False


@dataclass(slots=True)
class Body:
    """What is between braces, or a whole file. `comment` follows the opening brace."""

    entries: list["Entry"] = field(default_factory=list)
    comment: str = ""
    on_one_line: bool = False


@dataclass(slots=True)
class Entry:
    """A statement and the comment that ends it, or with no pieces a comment alone."""

    pieces: list[Piece] = field(default_factory=list)
    body: Body | None = None
    comment: str = ""
    after_blank_line: bool = False


class Layout:
    """The layout of a text that has no syntax errors. `comments` is keyed by line."""

    def __init__(self, text: str) -> None:
        text += "\n"
        self._text = text
        root = load_grammar().parse(text)
        self.comments = dict(_comments(root, text))
        self.file = self._body(root)

    def _body(self, node: Tree[Token]) -> Body:
        body = Body()
        line_owner: Body | Entry | None = None  # what a comment on this line would follow
        blank = False
        for child in node.children:
            if isinstance(child, Tree):
                line_owner = self._entry(child, blank)
                body.entries.append(line_owner)
                blank = False
            elif child.type == "LBRACE":
                line_owner = body
                body.on_one_line = child.line == _edge(node, -1).line
            elif child.type == "NEWLINE":
                comment = self.comments.get(child.line, "")
                if line_owner:
                    line_owner.comment = comment
                elif comment:
                    body.entries.append(Entry(comment=comment, after_blank_line=blank))
                blank = not line_owner and not comment
                line_owner = None
        return body

    def _entry(self, node: Tree[Token], after_blank_line: bool) -> Entry:
        entry = Entry([Piece()], after_blank_line=after_blank_line)
        for part in _parts(node):
            piece = entry.pieces[-1]
            if isinstance(part, Tree) and part.data == "block":
                entry.body = self._body(part)
            elif isinstance(part, Tree) and part.data == "json":  # kept as it is written
                piece.words += " " + self._text[_edge(part, 0).start_pos : _edge(part, -1).end_pos]
            elif isinstance(part, Token) and part.type == "COMMA":
                piece.words += ","
                entry.pieces.append(Piece())
            elif isinstance(part, Token) and part.type == "NEWLINE":
                self._break_list(entry.pieces, self.comments.get(part.line, ""))
            else:
                tight = not piece.words or (isinstance(part, Token) and part.type == "COLON")
                piece.words += ("" if tight else " ") + _text(part)
        return entry

    @staticmethod
    def _break_list(pieces: list[Piece], comment: str) -> None:
        if not pieces[-1].starts_line:
            pieces[-2].comment = comment
            pieces[-1].starts_line = True
        elif comment:
            pieces.insert(-1, Piece(comment=comment, starts_line=True))


def _comments(root: Tree[Token], text: str) -> Iterator[tuple[int | None, str]]:
    """Yield each comment with its line. The lexer skips them, so they lie between tokens."""
    end = 0
    for token in root.scan_values(bool):
        if token.type == "NEWLINE" and (comment := text[end : token.start_pos].strip(" \t")):
            yield token.line, comment
        end = token.end_pos or 0


def _parts(statement: Tree[Token]) -> Iterator[_Node]:
    if statement.data in ("pattern", "set_use"):
        yield statement
        return
    for child in statement.children:
        if isinstance(child, Tree) and child.data == "values":
            yield from child.children
        else:
            yield child


def _text(node: _Node) -> str:
    if isinstance(node, Token):
        if node.type == "SLOT":
            return " ".join(node.split(maxsplit=1))
        return " | " if node.type == "VBAR" else str(node)
    if node.data not in ("pattern", "branch"):
        return "".join(map(_text, node.children))
    first, *others = node.children
    texts = [_text(first)]
    for left, right in zip(node.children, others, strict=False):
        texts += ["" if _stay_joined(left, right) else " ", _text(right)]
    return "".join(texts)


def _stay_joined(left: _Node, right: _Node) -> bool:
    """Return whether two items are one argument, as in `--n=<int>`."""
    first = _edge(right, 0)
    return _edge(left, -1).end_pos == first.start_pos and first.type not in ("MATCHING", "REGEX")


def _edge(node: _Node, index: int) -> Token:
    return node if isinstance(node, Token) else _edge(node.children[index], index)
