"""Splits a shell line into its simple commands, with the grammar that OpenClaw uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from clawc.openclaw.exec_rules.machine import Argv
from clawc.openclaw.exec_rules.shell_words import WORD_TYPES, read_word, shell_would_expand, text_of

LONGEST_LINE = 128 * 1024  # OpenClaw does not parse a longer one

_HIDDEN_EFFECTS = {
    "command_substitution": "a command substitution",
    "process_substitution": "a process substitution",
    "function_definition": "a function definition",
    "heredoc_redirect": "a here-document",
    "herestring_redirect": "a here-string",
    "file_redirect": "a redirection",
}
_COMPOUNDS = {
    "if_statement": "an `if`",
    "for_statement": "a loop",
    "while_statement": "a loop",
    "case_statement": "a `case`",
    "subshell": "a subshell",
    "compound_statement": "a `{ }` group",
}
_ENCLOSING = frozenset({"command_substitution", "process_substitution", "function_definition"})
_COMMANDS = frozenset({"command", "declaration_command", "test_command"})
_VARIABLE = re.compile(r"\$[A-Za-z0-9_@*?#$!{(-]|`|[<>]\(")
_ASSIGNMENT = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=")


@dataclass(frozen=True, slots=True)
class SimpleCommand:
    """One simple command. `dynamic` holds the arguments whose value only the shell knows."""

    argv: Argv
    text: str
    dynamic: frozenset[str] = frozenset()
    sets_variables: bool = False
    reads_variables: bool = False
    has_glob: bool = False


@dataclass(slots=True)
class ShellLine:
    """A parsed shell line.

    `enclosed` steps are inside substitutions and functions.

    `effects` hide what will run or be written, and `compounds` are control structures.
    `effect_outside_steps` tells `sh -c 'a > b'` from `sh -c a > b`.
    """

    steps: list[SimpleCommand] = field(default_factory=list)
    enclosed: list[SimpleCommand] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)
    compounds: list[str] = field(default_factory=list)
    effect_outside_steps: bool = False
    malformed: bool = False


def split_line(text: str) -> ShellLine:
    if len(text) > LONGEST_LINE:
        return ShellLine(effects=["more text than OpenClaw parses"], malformed=True)
    root = _parser().parse(text.encode()).root_node
    line = ShellLine(malformed=root.has_error)
    if root.has_error:
        line.effects.append("a syntax error")
    if re.search(r"\\[\r\n]", text):
        line.effects.append("a line continuation")
    for node, enclosed, in_step in _walk(root):
        if effect := _effect(node):
            line.effect_outside_steps |= not (in_step or line.effects)
            line.effects.append(effect)
        if compound := _compound(node):
            line.compounds.append(compound)
        if node.type in _COMMANDS and (step := _step(node)):
            (line.enclosed if enclosed else line.steps).append(step)
    return line


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _walk(root: Node) -> Iterator[tuple[Node, bool, bool]]:
    """Yield each node in reading order, whether it is enclosed, and whether it is in a command."""
    pending = [(root, False, False)]
    while pending:
        node, enclosed, in_step = pending.pop()
        yield node, enclosed, in_step
        within = enclosed or node.type in _ENCLOSING, in_step or node.type in _COMMANDS
        pending.extend((child, *within) for child in reversed(node.named_children))


def _effect(node: Node) -> str | None:
    if node.type == "command_name" and read_word(node).dynamic:
        return "a program name that the shell computes"
    if node.type == "word" and re.search(r"[\r\n]\\", text_of(node)):
        return "a line continuation"
    return _HIDDEN_EFFECTS.get(node.type)


def _compound(node: Node) -> str | None:
    if any(child.type == "&" for child in node.children):
        return "a background job"
    return _COMPOUNDS.get(node.type)


def _step(node: Node) -> SimpleCommand | None:
    text = text_of(node)
    name = node.child_by_field_name("name") if node.type == "command" else None
    if name:
        program = read_word(name)
        if program.dynamic or not program.value:
            return None
        first = program.value
        operands = [
            arg for arg in node.children_by_field_name("argument") if arg.type in WORD_TYPES
        ]
    elif node.type == "command":
        return None
    else:
        first, operands = text_of(node.children[0]), list(_operands(node))
    words = [(read_word(operand), text_of(operand)) for operand in operands]
    head = name or (operands[0] if operands else node)
    arguments = (node.text or b"")[head.end_byte - node.start_byte :].decode(errors="replace")
    return SimpleCommand(
        argv=(first, *(word.value for word, _ in words)),
        text=text,
        dynamic=frozenset(word.value for word, _ in words if word.dynamic),
        sets_variables=name is not None and name != node.children[0] and _assigns(text),
        reads_variables=any(word.dynamic and _VARIABLE.search(typed) for word, typed in words),
        has_glob=shell_would_expand(arguments),
    )


def _assigns(text: str) -> bool:
    return _ASSIGNMENT.match(text) is not None


def _operands(command: Node) -> Iterator[Node]:
    """Yield the words of a test or a declaration, which the grammar parses into expressions."""
    pending = command.named_children[::-1]
    while pending:
        node = pending.pop()
        if node.type in WORD_TYPES or node.type in ("test_operator", "variable_assignment"):
            yield node
        else:
            pending.extend(reversed(node.named_children))
