"""Finds the name that was probably meant."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from heapq import nlargest
from itertools import islice, pairwise

_MOST_CANDIDATES = 2_000
_LONGEST_NAME = 100
_SHORTLIST = 8
_NEGATIONS = ("un", "non", "no", "dis", "-", "!")


def nearest(typed: str, known: Iterable[str]) -> str | None:
    by_folded = {name.casefold(): name for name in islice(known, _MOST_CANDIDATES)}
    folded = typed[:_LONGEST_NAME].casefold()
    swapped = [
        folded[:at] + folded[at + 1] + folded[at] + folded[at + 2 :]
        for at in range(len(folded) - 1)
    ]
    # difflib rates two swapped letters in a short word as no likeness at all.
    matches = [name for name in (folded, *swapped) if name in by_folded]
    matches = matches or get_close_matches(folded, _shortlist(folded, by_folded), n=1, cutoff=0.65)
    return by_folded[matches[0]] if matches else None


def misspelt(typed: str, known: Iterable[str]) -> str | None:
    """Return the known name that `typed` is a typo of, or None.

    This is stricter than `nearest`, because in a policy a wrong guess can grant what nobody wanted:
    `none` is near `nodes`, and `restricted` is near `unrestricted`.
    """
    meant = nearest(typed, known)
    if meant is None:
        return None
    one, other = typed[:_LONGEST_NAME].casefold(), meant.casefold()
    if sorted(one) == sorted(other):
        return meant
    negated = (one.startswith(word) != other.startswith(word) for word in _NEGATIONS)
    opposite = one[0] != other[0] and any(negated)
    return None if opposite or SequenceMatcher(None, one, other).ratio() < 0.8 else meant


def _shortlist(typed: str, names: Iterable[str]) -> list[str]:
    """Return the names that share the most letter pairs with `typed`.

    difflib is too slow to rank thousands of names.
    """
    pairs = set(pairwise(f" {typed} "))

    def likeness(name: str) -> float:
        return len(pairs.intersection(pairwise(f" {name} "))) / (len(name) + len(typed) + 1)

    return nlargest(_SHORTLIST, (name for name in names if len(name) <= _LONGEST_NAME), likeness)


def listing(names: Iterable[str], last_joint: str = "or") -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) < 2:
        return "".join(quoted)
    return f"{', '.join(quoted[:-1])} {last_joint} {quoted[-1]}"
