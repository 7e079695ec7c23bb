"""Says what is wrong where the parser got stuck, in the language's own words."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Replacement
from clawc.diagnostics.place import SourceText, Span
from clawc.diagnostics.spelling import listing, misspelt
from clawc.language.syntax.forms import FORMS, INNER_KEYWORDS, TOP_LEVEL, form_of
from clawc.language.syntax.habits import FOREIGN_KEYWORDS, OUT_OF_PLACE
from clawc.language.syntax.scanning import span_between
from clawc.language.syntax.wishes import unmet_wish

_WORD = re.compile(r"[\w-]+")
_FIRST_WORD = re.compile(r'[ \t]*"?([\w-]*)')
_CLOSED_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*+"')
_BEFORE_A_PATTERN = re.compile(
    r"\s*((drop\s+)?(allow|ask|deny)|assert\s.*\b(runs|asks|refuses)|automation\s.*\bcommand)\s"
)
_IN_A_PATTERN = {
    "|": "a pattern is one command: allow each side of a pipe, or write a choice as `(a | b)`",
    "&": "a pattern is one command: write a rule for each command in the chain",
    ">": "OpenClaw refuses redirections, so no pattern can allow one",
    "<": "write `<int>`, `<word>`, `<relpath>` or `<path /dir>`, with its closing `>`",
    "$": "nothing is expanded in a pattern: write the value itself, or `<word>`",
    "`": "nothing is expanded in a pattern: write the value itself, or `<word>`",
    "\\": 'put the argument in double quotes, as in "two words"',
    "{": 'put an argument with braces in double quotes, as in "{}"',
}


class Mistake(NamedTuple):
    """The parser could not go on at `position`, in the statement that begins at `start`."""

    source: SourceText
    start: int
    position: int
    block: str

    @property
    def found(self) -> str:
        return self.source.text[self.position : self.position + 1]

    @property
    def before(self) -> str:
        return self.source.text[self.start : self.position]

    @property
    def first_word(self) -> re.Match[str]:
        match = _FIRST_WORD.match(self.source.text, self.start)
        assert match
        return match

    @property
    def keyword(self) -> str:
        return self.first_word[1]

    @property
    def in_pattern(self) -> bool:
        return self.block == "commands" or bool(_BEFORE_A_PATTERN.match(self.before))

    @property
    def form(self) -> str:
        form = form_of(self.block, self.keyword)
        if not form or self.block == "commands":
            return "write a program, then its arguments"
        return f"write `{form.written}`"

    def span(self, length: int = 1) -> Span:
        return span_between(self.source, self.position, self.position + length)

    def error(self, message: str, hint: str) -> Diagnostic:
        return Diagnostic("syntax", message, self.span(self.found not in ("", "\n")), hint)


def unclosed_block(source: SourceText, kind: str, brace: int) -> Diagnostic:
    return Diagnostic(
        "unclosed-block",
        f"this `{kind}` block is never closed",
        span_between(source, brace, brace + 1),
        hint="add `}` after its last line",
    )


def describe_mistake(mistake: Mistake) -> Diagnostic:
    return next(found for recognise in _RECOGNISERS if (found := recognise(mistake)))


def _odd_character(mistake: Mistake) -> Diagnostic | None:
    found = mistake.found
    if found in ("", "\n"):
        return None
    name = unicodedata.name(found, "control character").lower()
    if found == "'" or "quotation mark" in name.removeprefix("quotation mark"):
        hint = 'write strings in plain double quotes: "…"'
    elif found == "\0":
        raise InputError(
            Diagnostic(
                "not-utf8",
                "this file contains NUL bytes, so it is probably UTF-16",
                mistake.span(),
                "save it as UTF-8",
            )
        )
    elif not found.isprintable():
        hint = "replace it with a plain space" if found.isspace() else "delete it"
    else:
        return None
    return Diagnostic("odd-character", f"found U+{ord(found):04X}, {name}", mistake.span(), hint)


def _unclosed_string(mistake: Mistake) -> Diagnostic | None:
    if mistake.found != '"' or _CLOSED_STRING.match(mistake.source.text, mistake.position):
        return None
    hint = 'close it with `"` on the same line; write `\\n` for a line break'
    return Diagnostic("bad-string", "this string is never closed", mistake.span(), hint)


def _foreign_comment(mistake: Mistake) -> Diagnostic | None:
    if not mistake.source.text.startswith(("//", "/*", "#"), mistake.position):
        return None
    return mistake.error("this is not a comment", "a comment starts with `#`, after white space")


def _unknown_keyword(mistake: Mistake) -> Diagnostic | None:
    keyword, known = mistake.keyword, FORMS[mistake.block]
    if not known or keyword in known or not keyword.strip("-"):
        return None
    span = span_between(mistake.source, *mistake.first_word.span(1))
    if wish := unmet_wish(mistake.block, keyword, span):
        return wish
    homes = [block for block, forms in FORMS.items() if keyword in forms]
    instead = OUT_OF_PLACE.get((mistake.block, keyword))
    if homes:
        where = "at the top level" if homes[0] == TOP_LEVEL else f"in {listing(homes)} blocks"
        hint = instead or "move it there"
        return Diagnostic("misplaced", f"`{keyword}` belongs {where}", span, hint)
    message = f"unknown {'statement' if mistake.block == TOP_LEVEL else 'setting'} `{keyword}`"
    habit = instead or FOREIGN_KEYWORDS.get(re.sub("[-_]", "", keyword.lower()))
    meant = None if habit else misspelt(keyword, known)
    if meant:
        hint = f"did you mean `{meant}`? Write `{known[meant].written}`"
        return Diagnostic("unknown-keyword", message, span, hint, fix=Replacement(span, meant))
    return Diagnostic("unknown-keyword", message, span, habit or f"write {listing(known)}")


def _stray_start(mistake: Mistake) -> Diagnostic | None:
    if mistake.before.strip():
        return None
    if mistake.found == "}":
        return mistake.error("this `}` closes nothing", "remove it, or add the `{` that it closes")
    if mistake.found == "{":
        hint = "put `{` on the line that it belongs to; for a JSON config, use `clawc import`"
        return mistake.error("a statement cannot start with `{`", hint)
    if mistake.found == "-":
        hint = "write one statement a line, and a list with commas: `tools read, write`"
        return mistake.error("a statement cannot start with `-`", hint)
    return None


def _assignment(mistake: Mistake) -> Diagnostic | None:
    """Describe a broken `set` without quoting it, since its value may be a secret."""
    if (mistake.block, mistake.keyword) != ("gateway", "set"):
        return None
    if "=" not in _CLOSED_STRING.sub("", mistake.before):
        hint = (
            'write `set gateway.bind = "lan"`; quote a part that holds a dot or a space: '
            '`a."b.c".d`'
        )
        return mistake.error("`set` needs a dotted key, then `=`", hint)
    hint = 'write one value, such as "lan", 5, ["a", "b"] or { a: true }, and close its brackets'
    message = "this is not one JSON5 value"
    at_fault = mistake if mistake.found else mistake._replace(position=mistake.first_word.start(1))
    return at_fault.error(message, hint)


def _data_format(mistake: Mistake) -> Diagnostic | None:
    text, word = mistake.source.text, mistake.first_word
    if joint := re.compile(r'"?[ \t]*([:=])').match(text, word.end()):
        span = span_between(mistake.source, *joint.span(1))
        message = f"`{mistake.keyword}` takes its value without `{joint[1]}`"
        quoted = '"' in joint[0]
        return Diagnostic("syntax", message, span, mistake.form + ", unquoted" * quoted)
    if mistake.found == "[" and mistake.keyword != "set" and not mistake.in_pattern:
        return mistake.error("a list has no brackets", mistake.form)
    return None


def _shell_habit(mistake: Mistake) -> Diagnostic | None:
    if not mistake.in_pattern:
        return None
    before = _CLOSED_STRING.sub("", mistake.before)
    for opener, closer in ("()", "[]"):
        if before.count(opener) > before.count(closer) and mistake.found in "\n;})]|":
            if before.rstrip().endswith((opener, "|")):
                return mistake.error("this choice is empty", "write an optional part as `[a]`")
            return mistake.error(f"`{opener}` is never closed", f"add `{closer}`")
    hint = _IN_A_PATTERN.get(mistake.found)
    return mistake.error(f"a pattern cannot contain `{mistake.found}`", hint) if hint else None


def _agent_without_level(mistake: Mistake) -> Diagnostic | None:
    header = re.fullmatch(r"\s*agent\s+([\w-]+)\s*", mistake.before)
    if mistake.block != TOP_LEVEL or not header or mistake.found not in "{;\n":
        return None
    hint = f"write `agent {header[1]}: LEVEL`, or `agent {header[1]} extends LEVEL` to grant more"
    return mistake.error(f"agent `{header[1]}` needs a level", hint)


def _early_end(mistake: Mistake) -> Diagnostic | None:
    if mistake.found not in ("", "\n", ";", "}"):
        return None
    if mistake.before.rstrip().endswith(","):
        comma = mistake.start + mistake.before.rindex(",")
        span = span_between(mistake.source, comma, comma + 1)
        return Diagnostic("syntax", "this list ends in a comma", span, "remove the comma")
    hint = mistake.form
    if re.search(r"\s#\S+$", mistake.before):
        hint += "; a value that starts with `#` needs double quotes"
    return mistake.error(f"this `{mistake.keyword}` is incomplete", hint)


def _unexpected(mistake: Mistake) -> Diagnostic:
    word = _WORD.match(mistake.source.text, mistake.position)
    found = word[0] if word else mistake.found
    span, message = mistake.span(len(found)), f"unexpected `{found}`"
    meant = misspelt(found, INNER_KEYWORDS.get(mistake.keyword, ()))
    if meant and meant != found:
        hint = f"did you mean `{meant}`?"
        return Diagnostic("syntax", message, span, hint, fix=Replacement(span, meant))
    if (mistake.keyword, found) == ("drop", "web"):
        hint = "`web` replaces the inherited hosts: write a `web` line with the hosts to keep"
        return Diagnostic("syntax", message, span, hint)
    if found == "@" and "@" in mistake.before:
        return Diagnostic("syntax", message, span, "sets need a comma between them: `@a, @b`")
    if found == "$":
        return Diagnostic(
            "syntax", message, span, "write `${NAME}` to take an id from the environment"
        )
    return Diagnostic("syntax", message, span, mistake.form)


_RECOGNISERS: tuple[Callable[[Mistake], Diagnostic | None], ...] = (
    _odd_character,
    _unclosed_string,
    _assignment,
    _foreign_comment,
    _unknown_keyword,
    _stray_start,
    _data_format,
    _shell_habit,
    _agent_without_level,
    _early_end,
    _unexpected,
)
