"""`safe-bins`, `skills`, `delegate` and `env`: they add to what is inherited, or drop from it."""

import re
from collections.abc import Callable, Set

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Span
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.values import Values, bad_value, plain
from clawc.language.syntax.tree import Word
from clawc.model.agent.posture import SELF
from clawc.model.names import EVERY_NAME, NO_NAMES, Names
from clawc.model.wording import WORDS_FOR_NOTHING

_PROGRAM_NAME = re.compile(r"[a-z0-9_][a-z0-9_.+-]*")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def nothing_to_drop(what: str, span: Span) -> InputError:
    hint = (
        "`drop` removes a whole entry, exactly as an earlier line wrote it; "
        "drop that entry, then add what you want to keep"
    )
    return InputError(
        Diagnostic("nothing-to-drop", f"cannot drop {what}: no earlier line adds it", span, hint)
    )


def apply_safe_bins(draft: Draft, values: Values) -> None:
    def name_of(word: Word) -> set[str]:
        if not _PROGRAM_NAME.fullmatch(word.text) or word.is_bare("any"):
            hint = "write the program's name alone, in lower case, as in `safe-bins wc, head`"
            raise bad_value(word, f"`{word.text}` cannot be a safe bin", hint)
        return {word.text}

    before = draft.posture.execution.safe_bins
    draft.set_execution(safe_bins=edited_set(before, draft, values, "a name", name_of))


def apply_skills(draft: Draft, values: Values) -> None:
    def name_of(word: Word) -> str:
        name = word.text
        if not name or name != name.strip() or not name.isprintable() or {"*", "/"} & set(name):
            hint = "write the name from the skill's SKILL.md" + ", or `skills any`" * (name == "*")
            raise bad_value(word, f"`{name}` is not a skill's name", hint)
        return name

    draft.set(skills=_edited_names(draft.posture.skills, draft, values, name_of))


def apply_delegate(draft: Draft, values: Values) -> None:
    def name_of(word: Word) -> str:
        if word.text != SELF:
            draft.mentions["delegate", word.text] = word
        return word.text

    draft.set(delegates=_edited_names(draft.posture.delegates, draft, values, name_of))


def apply_env(draft: Draft, values: Values) -> None:
    def name_of(word: Word) -> set[str]:
        if not _VARIABLE.fullmatch(word.text) or word.is_bare("any"):
            hint = "list the names that the model may set to any value, as in `env LANG, TZ`"
            raise bad_value(word, "this is not a variable's name", hint)
        return {word.text}

    draft.set(env=Names(edited_set(draft.posture.env.listed, draft, values, "a name", name_of)))


def edited_set(
    before: frozenset[str],
    draft: Draft,
    values: Values,
    what: str,
    entries_of: Callable[[Word], Set[str]],
) -> frozenset[str]:
    """Return `before` with a statement's entries added, or taken away after `drop`."""
    after = set(before)

    def edit_one(word: Word) -> None:
        _refuse_word_for_nothing(word, draft, values)
        entries = entries_of(plain(word))
        if not values.statement.dropped:
            after.update(entries)
            draft.places |= {(values.keyword, entry): word.span for entry in entries}
        elif after.isdisjoint(entries):
            raise nothing_to_drop(f"`{word.text}`", word.span)
        else:
            after.difference_update(entries)

    values.each(what, edit_one)
    return frozenset(after)


def _refuse_word_for_nothing(word: Word, draft: Draft, values: Values) -> None:
    """Refuse `skills none` and the like, which would add a name and keep the inherited list."""
    keyword = values.keyword
    is_agent = keyword == "delegate" and word.text in draft.scope.declared["agent"]
    if any(map(word.is_bare, WORDS_FOR_NOTHING)) and not (is_agent or values.statement.dropped):
        message = f"`{keyword}` only adds to a list, so `{word.text}` would not empty it"
        hint = (
            f"leave the line out; `drop {keyword}` removes an inherited entry. "
            "If this is a real name, put it in quotes"
        )
        raise bad_value(word, message, hint)


def _edited_names(
    before: Names, draft: Draft, values: Values, name_of: Callable[[Word], str]
) -> Names:
    """Return `before` with a statement applied, for a list that may also be `any`."""
    keyword, dropped = values.keyword, values.statement.dropped
    if values.takes("any"):
        if dropped and not before.every:
            raise nothing_to_drop(f"`{keyword} any`", values.statement.span)
        return NO_NAMES if dropped else EVERY_NAME

    def entries_of(word: Word) -> set[str]:
        name = name_of(word)
        if dropped and before.every:
            message = f"OpenClaw cannot make an exception to `{keyword} any`"
            hint = f"write `drop {keyword} any`, then list what is allowed"
            raise InputError(Diagnostic("cannot-except", message, word.span, hint))
        return {name}

    listed = edited_set(before.listed, draft, values, "a name", entries_of)
    return before if before.every else Names(listed)
