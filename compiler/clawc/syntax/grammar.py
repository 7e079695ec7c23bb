"""Loads the grammar."""

import sys
import zlib
from contextlib import suppress
from functools import cache

import lark
from platformdirs import user_cache_path

from clawc.bundled import bundled_folder


@cache
def load_grammar() -> lark.Lark:
    # Lark's own default is the shared temp folder, where another user could plant a pickle.
    folder = user_cache_path("clawc") / "parser"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    grammar = (bundled_folder("grammar") / "clawpolicy.lark").read_text(encoding="utf-8")
    # Under one name, two installations would take turns to replace each other's tables.
    checksum = zlib.crc32(f"{lark.__version__}{grammar}".encode())
    return lark.Lark(
        grammar,
        parser="lalr",
        keep_all_tokens=True,
        maybe_placeholders=False,
        cache=str(folder / f"{sys.implementation.cache_tag}-{checksum:08x}.pickle"),
    )
