"""Parses JSON5. The text may hold secrets, so an error gives its place and quotes none of it."""

import re

import pyjson5

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.limits import DOCUMENT_VALUES, NESTING
from clawc.diagnostics.place import Key, SourceText
from clawc.model.gateway.documents import values_at_most

_PROBLEMS: dict[type[Exception], str] = {
    pyjson5.Json5NestingTooDeep: f"it is nested more than {NESTING} deep",
    pyjson5.Json5EOF: "the value that starts here is never closed",
    pyjson5.Json5ExtraData: "the value ends here, but more text follows",
}
_NUMBER = re.compile(r"[+-]?\.?[0-9]")
# Python cannot write such a number out again, and pyjson5 refuses only decimal ones.
_HUGE_NUMBER = re.compile(r"""0[xX](?<![\w"']..)[0-9a-fA-F]{3000}""")
_STRING_OR_COMMENT = re.compile(
    r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|//[^\n\r\u2028\u2029]*|/\*.*?(?:\*/|\Z)""",
    re.DOTALL,
)


def parse_json5(source: SourceText) -> object:
    if values_at_most(source.text) > DOCUMENT_VALUES:
        raise _too_large(source, f"more than {DOCUMENT_VALUES:,} values")
    if _HUGE_NUMBER.search(source.text) and _HUGE_NUMBER.search(_code_of(source.text)):
        raise _too_large(source, "a number of thousands of digits")
    try:
        return pyjson5.decode(source.text, NESTING)
    except pyjson5.Json5DecoderException as error:
        problem = _PROBLEMS.get(type(error), "this character does not belong here")
        position = re.search(r"near (\d+)", str(error.message))
        where = _line_and_column(source.text, int(position[1]) - 1) if position else ""
        unfinished = position if isinstance(error, pyjson5.Json5EOF) else None
        if unfinished and _NUMBER.match(source.text, int(unfinished[1]) - 1):
            problem = "this number is malformed or too large"
        if not source.text.strip():
            problem, where = "it is empty", ""
        elif source.text.lstrip().startswith("```"):
            problem = "it is inside a Markdown code fence"
        raise InputError(
            Diagnostic(
                "bad-json",
                f"{source.name}{where} is not valid JSON5: {problem}",
                Key(source.name),
                "fix it; `openclaw config validate` reads a config the same way",
            )
        ) from None


def _code_of(text: str) -> str:
    return _STRING_OR_COMMENT.sub(" ", text)


def _too_large(source: SourceText, excess: str) -> InputError:
    hint = "check that it is an OpenClaw config or approvals file"
    return InputError(
        Diagnostic("too-large", f"{source.name} holds {excess}", Key(source.name), hint)
    )


def _line_and_column(text: str, offset: int) -> str:
    offset = max(offset, 0)
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    return f":{line}:{column}"
