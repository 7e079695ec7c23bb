"""Loads the grammar."""

import sys
from contextlib import suppress
from functools import cache

from lark import Lark
from platformdirs import user_cache_path

from clawc.bundled import bundled_folder


@cache
def load_grammar() -> Lark:
    # Lark's own default is the shared temp folder, where another user could plant a pickle.
    folder = user_cache_path("clawc") / "parser"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Lark(
        (bundled_folder("grammar") / "clawpolicy.lark").read_text(encoding="utf-8"),
        parser="lalr",
        keep_all_tokens=True,
        maybe_placeholders=False,
        cache=str(folder / f"{sys.implementation.cache_tag}.pickle"),
    )
