"""Formats a policy, and proves that nothing but its layout changed."""

from dataclasses import fields, is_dataclass
from itertools import pairwise

from clawc.diagnostics.diagnostic import CompilerBugError, InputError, in_reading_order
from clawc.diagnostics.place import SourceText, Span
from clawc.diagnostics.problems import Problems
from clawc.language.formatting.layout import Layout
from clawc.language.formatting.style import styled
from clawc.language.syntax.parser import parse
from clawc.language.syntax.tree import ChoiceSyntax, PatternSyntax, SyntaxTree


def format_policy(source: SourceText) -> str:
    """Return the text in the one style, or raise InputError. Imports are not followed."""
    tree = _parsed(source)
    layout = Layout(source.text)
    text = styled(layout.file)
    if text != source.text and not _says_the_same(text, tree, layout):
        raise CompilerBugError(
            f"formatting would change the meaning of {source.name}, so it was left as it is"
        )
    return text


def _parsed(source: SourceText) -> SyntaxTree:
    problems = Problems()
    tree = parse(source, problems)
    if problems.errors:
        raise InputError(*in_reading_order(problems.found))
    return tree


def _says_the_same(text: str, tree: SyntaxTree, layout: Layout) -> bool:
    try:
        reparsed = _parsed(SourceText(tree.source.name, text))
    except InputError:
        return False
    same_comments = list(Layout(text).comments.values()) == list(layout.comments.values())
    return same_comments and _meaning(reparsed.statements) == _meaning(tree.statements)


def _meaning(node: object) -> object:
    """Return a tree without its places: two files resolve alike if these are equal."""
    if isinstance(node, tuple):
        return [_meaning(child) for child in node]
    if not is_dataclass(node):
        return node
    parts = (getattr(node, field.name) for field in fields(node))
    kept = [_meaning(part) for part in parts if not isinstance(part, Span)]
    return type(node), kept, _touching(node)


def _touching(node: object) -> list[bool]:
    """Return which neighbouring items have no space between them, and so are one argument."""
    if isinstance(node, PatternSyntax):
        pairs = list(pairwise((node.program, *node.items)))
    elif isinstance(node, ChoiceSyntax):
        pairs = [pair for branch in node.branches for pair in pairwise(branch)]
    else:
        return []
    return [left.span.end_column == right.span.column for left, right in pairs]
