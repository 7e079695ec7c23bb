"""Decodes the value of a `set`. It may be a secret, so no message quotes it."""

import json
import re

import pyjson5

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Span

_REFERENCE = re.compile(r"\$\{\w*\}")
# All but a `#` comment is captured.
_STRING_OR_COMMENT = re.compile(
    r"""( "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | //.* | /\*(?s:.*?)\*/ ) | \#.*""", re.VERBOSE
)


def decoded_json(text: str, span: Span) -> object:
    """Return the value of JSON5 text, in which `#` starts a comment as it does in a policy."""
    if _REFERENCE.fullmatch(text):
        return text
    try:
        value = pyjson5.decode(_STRING_OR_COMMENT.sub(r"\1", text), maxdepth=-1)
        written = json.dumps(value, allow_nan=False, ensure_ascii=False).encode().decode()
    except pyjson5.Json5DecoderException:
        message = "this value is not JSON5"
        hint = 'put text in quotes, as in "lan", and write a list as ["a", "b"]'
    except ValueError:
        message = "this value holds a number or a character that a config cannot store"
        hint = "use finite numbers of ordinary size, and no unpaired `\\u` surrogate"
    else:
        if _keys_in(written) == _keys_in(text):
            return value
        message, hint = "this value has a key twice, and one would be lost", "keep one of them"
    raise InputError(Diagnostic("bad-value", message, span, hint))


def _keys_in(text: str) -> int:
    return _STRING_OR_COMMENT.sub("", text).count(":")
