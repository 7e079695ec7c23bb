"""A config's text can be edited to hold any other config, and stays as it is to hold its own.

An input is the old text, a form feed, and the new config.
"""

from clawc.diagnostics.diagnostic import InputError
from clawc.system.files.documents import parse_document
from clawc.system.files.text import decode_text
from clawc.workflows.apply.config_text import rewritten
from clawc.workflows.apply.json5_editing import is_same_data

LONGEST_INPUT = 256


def seeds() -> list[bytes]:
    return [
        b'{\n  "a": 1,\n  "b": [1, {"id": "x"}]\n}\n\f{b: [{id: "x", c: {}}], d: "${E}"}',
        b"\xef\xbb\xbf// one\r\n{ a: 0x1F, /* two */ 'b c': [\r\n\t'x', // three\r\n],}\f{a: [2]}",
        b"{a: 1, a: {/* empty */}, \\u0062: 'x\\\ny'}\f{a: {'0': -.5, '': null}, b: '\\u2028'}",
    ]


def _parsed(content: bytes):
    return parse_document("config", decode_text("config", content, len(content)).text)


def check(data: bytes) -> None:
    content, _, wanted = data.partition(b"\f")
    try:
        old, new = _parsed(content), _parsed(wanted)
    except InputError:
        return
    assert rewritten(content, old, old.data).content == content
    assert is_same_data(_parsed(rewritten(content, old, new.data).content).data, new.data)
