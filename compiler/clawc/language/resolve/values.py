"""Reads a statement's values in order, and says what was expected when one is wrong."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Label, Replacement
from clawc.diagnostics.place import Span
from clawc.diagnostics.problems import Problems
from clawc.diagnostics.spelling import listing, misspelt
from clawc.language.syntax.forms import FORMS, form_of
from clawc.language.syntax.habits import FOREIGN_VALUES, VALUE_ADVICE, meant_otherwise
from clawc.language.syntax.tree import Spelling, Statement, Word
from clawc.language.syntax.wishes import unmet_wish
from clawc.model.wording import REFERENCE, string_text

Member = TypeVar("Member", bound=StrEnum)
Checked = TypeVar("Checked")
_MOST_LISTED = 16
_LOOK_AHEAD = 4


class Values:
    def __init__(self, statement: Statement, block: str, problems: Problems) -> None:
        self.statement = statement
        self.keyword = statement.keyword.text
        self.problems = problems
        form = form_of(block, self.keyword)
        assert form, "the grammar and the table of forms have the same statements"
        self._hint = f"write `{form.written}`"
        self._unread = list(reversed(statement.values))

    def __bool__(self) -> bool:
        return bool(self._unread)

    def word(self, what: str) -> Word:
        return plain(self._next(what))

    def id(self) -> Word:
        """Return the next value, which may be a `${NAME}`."""
        return self._next("an id")

    def choice(self, *options: str) -> str:
        word = self.word(listing(options))
        if word.text in options:
            return word.text
        habit = FOREIGN_VALUES.get(self.keyword, {}).get(word.text.lower())
        meant = habit if habit in options else None
        if not meant:
            self.refuse_known_stray(word)
        what = f"`{self.keyword}` value"
        found = unknown_name("unknown-value", what, word, options, meant)
        raise InputError(found if found.fix else replace(found, hint=self._advised(found.hint)))

    def member(self, choices: type[Member]) -> Member:
        return choices(self.choice(*choices))

    def takes(self, keyword: str, *, after_comma: bool = False) -> bool:
        """Consume the next value if it is this keyword, unquoted."""
        ahead = self._unread[-1] if self._unread else None
        if ahead is None or not ahead.is_bare(keyword) or ahead.after_comma != after_comma:
            return False
        self._unread.pop()
        return True

    def each(self, what: str, check: Callable[[Word], Checked]) -> list[Checked]:
        """Read a list with commas. An entry that fails its check is reported; the rest go on."""
        checked = []
        word: Word | None = self._next(what)
        while word:
            with self.problems.collecting():
                checked.append(check(word))
            word = self._unread.pop() if self._unread and self._unread[-1].after_comma else None
        return checked

    def maybe(self, keyword: str) -> bool:
        """Consume the next value if it is this keyword, quoted or not."""
        ahead = self._unread[-1] if self._unread else None
        return bool(ahead and ahead.text == keyword and self.word(keyword))

    def skip_rest(self) -> None:
        self._unread.clear()

    def finish(self) -> None:
        if self._unread:
            extra = self._unread[-1]
            self.refuse_known_stray(extra)
            lacks_comma = ", …" in self._hint and not extra.after_comma
            hint = self._hint + "; a list needs its commas" * lacks_comma
            if any(extra.text in forms for forms in FORMS.values()):
                hint += f"; to start `{extra.text}`, end this statement with `;` or a new line"
            elif extra.after_comma:
                hint = self._advised(hint)
            message = f"unexpected `{extra.text}` in `{self.keyword}`"
            raise InputError(Diagnostic("extra-value", message, extra.span, hint))

    def refuse_known_stray(self, stray: Word) -> None:
        """Raise a specific error if a stray word, or one after it, shows what the user meant."""
        for word in (stray, *reversed(self._unread[-_LOOK_AHEAD:])):
            if wish := unmet_wish(self.keyword, word.text, word.span):
                raise InputError(wish)
        if hint := meant_otherwise(self.keyword, stray.text):
            message = f"unexpected `{stray.text}` in `{self.keyword}`"
            raise InputError(Diagnostic("extra-value", message, stray.span, hint))

    def _advised(self, hint: str) -> str:
        advice = VALUE_ADVICE.get(self.keyword)
        return f"{hint}; {advice}" if advice else hint

    def _next(self, what: str) -> Word:
        if self._unread and self._unread[-1].after_comma:
            self.finish()
        if self._unread:
            return self._unread.pop()
        message = f"`{self.keyword}` needs {what}"
        hint = self._hint + (
            "; a room that starts with `#` needs quotes" if what == "a room" else ""
        )
        raise InputError(Diagnostic("missing-value", message, self.statement.span, hint))


def plain(word: Word) -> Word:
    if word.spelling is Spelling.REFERENCE:
        raise bad_value(word, "only an id can come from the environment", "write the value itself")
    return word


def sender_id(word: Word) -> str:
    if word.spelling is Spelling.REFERENCE:
        if not REFERENCE.fullmatch(word.text):
            hint = "use capitals, digits and `_`, as in `${OWNER_ID}`"
            raise bad_value(word, f"OpenClaw does not substitute `{word.text}`", hint)
    elif "${" in word.text:
        raise bad_value(word, "a quoted id cannot contain `${`", "write `${NAME}` without quotes")
    elif "*" in word.text:
        everyone = "; to admit everyone on a channel, write `dm open` or `groups open`"
        hint = "list each id" + everyone * (word.text == "*")
        raise InputError(Diagnostic("wildcard-id", "an id cannot contain `*`", word.span, hint))
    elif word.text.lower().startswith("accessgroup:"):
        raise bad_value(
            word,
            "a policy cannot use an access group, because its members can change outside the "
            "policy",
            "list its members",
        )
    elif not word.text or word.text != word.text.strip() or not word.text.isprintable():
        message = "an id cannot be empty, end in white space or hold a control character"
        raise bad_value(word, message, 'write it as the channel shows it, as in "123456789"')
    return word.text


def bad_value(word: Word, message: str, hint: str) -> InputError:
    return InputError(Diagnostic("bad-value", message, word.span, hint))


def unknown_name(
    code: str, what: str, word: Word, known: Collection[str], meant: str | None = None
) -> Diagnostic:
    message = f"unknown {what} `{word.text}`"
    meant = meant or misspelt(word.text, known)
    if meant:
        bare = word.spelling is Spelling.BARE and re.fullmatch(r"[\w:./*+-]+", meant)
        fix = Replacement(word.span, meant if bare else string_text(meant))
        return Diagnostic(code, message, word.span, f"did you mean `{meant}`?", fix=fix)
    if 0 < len(known) <= _MOST_LISTED:
        return Diagnostic(code, message, word.span, f"write {listing(known)}")
    return Diagnostic(code, message, word.span, f"check the spelling, or declare the {what}")


def written_twice(code: str, message: str, second: Span, first: Span) -> Diagnostic:
    return Diagnostic(
        code, message, second, "keep one of them", related=(Label(first, "first written here"),)
    )


def once_each(statements: Iterable[Statement], problems: Problems) -> list[Statement]:
    """Return the first statement of each keyword, and report any second one."""
    first: dict[str, Statement] = {}
    for statement in statements:
        keyword = statement.keyword.text
        if first.setdefault(keyword, statement) is not statement:
            message = f"`{keyword}` is set twice"
            problems.add(written_twice("set-twice", message, statement.span, first[keyword].span))
    return list(first.values())
