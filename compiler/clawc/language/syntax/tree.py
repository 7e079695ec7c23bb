"""The syntax tree. Every node keeps its place."""

from dataclasses import dataclass
from enum import Enum, auto

from clawc.diagnostics.place import SourceText, Span


class Spelling(Enum):
    BARE = auto()
    QUOTED = auto()
    REFERENCE = auto()  # ${NAME}


@dataclass(frozen=True, slots=True)
class Word:
    """One word of a policy. `text` is what the word means: a quoted one is decoded."""

    text: str
    span: Span
    spelling: Spelling = Spelling.BARE
    after_comma: bool = False

    def is_bare(self, text: str) -> bool:
        return self.spelling is Spelling.BARE and self.text == text


@dataclass(frozen=True, slots=True)
class SlotSyntax:
    kind: Word
    directory: Word | None
    repeated: bool
    span: Span


@dataclass(frozen=True, slots=True)
class ChoiceSyntax:
    branches: tuple[tuple["ItemSyntax", ...], ...]
    optional: bool
    repeated: bool
    span: Span


ItemSyntax = Word | SlotSyntax | ChoiceSyntax


@dataclass(frozen=True, slots=True)
class PatternSyntax:
    program: Word
    items: tuple[ItemSyntax, ...]
    regex: Word | None
    span: Span


@dataclass(frozen=True, slots=True)
class SetUse:
    name: Word
    span: Span


Command = PatternSyntax | SetUse


@dataclass(frozen=True, slots=True)
class JsonSyntax:
    """A JSON5 value, decoded. A bare `${NAME}` is the string that holds it."""

    value: object
    span: Span


@dataclass(frozen=True, slots=True)
class Block:
    """The statements between braces.

    `intact` is false when a statement in it had a syntax error and was left out.
    """

    statements: tuple["Statement | Command", ...]
    intact: bool
    span: Span


@dataclass(frozen=True, slots=True)
class Statement:
    """A keyword with its values: a setting, or a top-level line such as `import`.

    `allow`, `ask` and `deny` have `commands` in place of `values`. `set` has the parts of its key
    as `values`, and `json`. `automation` has its name, `agent` or `command`, and then an id or
    one of `commands`. In `people`, the keyword is a channel's name.
    """

    keyword: Word
    values: tuple[Word, ...]
    span: Span
    commands: tuple[Command, ...] = ()
    block: Block | None = None
    dropped: bool = False
    json: JsonSyntax | None = None


@dataclass(frozen=True, slots=True)
class Declaration:
    """A named declaration: `commands`, `people`, `level`, `agent`, `node` or `channel`.

    `joint` is the `:`, `extends` or `account` after the name, and `second` the name after that.
    """

    keyword: Word
    name: Word
    joint: Word | None
    second: Word | None
    block: Block | None
    span: Span


@dataclass(frozen=True, slots=True)
class AssertionSyntax:
    subject: Word
    never: bool
    verb: Word
    object: Command | Word
    span: Span


TopLevel = Statement | Declaration | AssertionSyntax


@dataclass(frozen=True, slots=True)
class SyntaxTree:
    """One parsed file. `skipped` is the text of top-level statements that had a syntax error."""

    source: SourceText
    statements: tuple[TopLevel, ...]
    skipped: tuple[str, ...] = ()


def settings_of(block: Block | None) -> list[Statement]:
    return [each for each in block.statements if isinstance(each, Statement)] if block else []
