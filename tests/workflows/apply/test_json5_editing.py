import json
import random
import re

import pyjson5
import pytest

from clawc.workflows.apply.json5_editing import edited, is_same_data

BLANKS = ["", "", " ", "\n", "\r\n\t", "\n  ", " // a } note\n", "/* ' */", "/*\n//*/", "//\u2028"]
WORDS = ["0x1F", "-.5", "+1", "true", "null", "'a//b'", '"/* \\" */"', "'x\\\ny'", "Infinity"]
KEYS = ["a", "'a'", '"b"', "$c", "\\u0064", "'e f'", "id", '"0"']


def edit(text, new):
    return edited(text, pyjson5.decode(text), new)


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("{b: 0x10, a: /* c */ 1 }", {"a": 2, "b": 16}, "{b: 0x10, a: /* c */ 2 }"),
        ("{ a: 0 }", {"a": False}, "{ a: false }"),
        ("{ a: 1 }", {"a": 1, "b": [2]}, "{ a: 1, b: [2] }"),
        ('{\n    "a": 1\n}', {"a": 1, "b": 2}, '{\n    "a": 1,\n    "b": 2\n}'),
        ("{\n  a: 1 // one\n}", {"a": 1, "b": 2}, "{\n  a: 1, // one\n  b: 2\n}"),
        ("{\n  a: 1,\n\n  // old\n  b: 2,\n}", {"a": 1}, "{\n  a: 1,\n\n  // old\n}"),
        ('{\n  "a": 1,\n  "b": 2\n}', {"a": 1}, '{\n  "a": 1\n}'),
        ("{a: 1, a: 2, b: 3, b: 4}", {"a": 5}, "{a: 1, a: 5}"),
        ("[\n 'x', // X\n 'y', // Y\n]", ["y", "z"], "[\n 'y', // Y\n \"z\",\n]"),
        (
            "{l: [\n  {id: 'a'},\n  // B\n  {id: 'b', n: 1},\n]}",
            {"l": [{"id": "b", "n": 2}]},
            "{l: [\n  // B\n  {id: 'b', n: 2},\n]}",
        ),
    ],
)
def test_only_what_changes_is_written_anew(before, new, after):
    assert edit(before, new) == after


def random_text(chance, depth=0):
    def blank():
        return chance.choice(BLANKS)

    if depth and (depth > 2 or chance.random() < 0.4):
        return chance.choice(WORDS)
    is_object = not depth or chance.random() < 0.6
    members = [
        blank()
        + (f"{chance.choice(KEYS)}{blank()}:{blank()}" if is_object else "")
        + random_text(chance, depth + 1)
        + blank()
        for _ in range(chance.randrange(5))
    ]
    inside = ",".join(members) + chance.choice(["", ","] if members else [""]) + blank()
    return f"{{{inside}}}" if is_object else f"[{inside}]"


def test_any_text_can_be_edited_to_hold_any_data():
    chance = random.Random(1)
    for _ in range(1500):
        text, new = random_text(chance), pyjson5.decode(random_text(chance))
        assert is_same_data(pyjson5.decode(edit(text, new)), new), text


def test_strict_json_stays_strict():
    chance = random.Random(2)
    for _ in range(300):
        old, new = (pyjson5.decode(random_text(chance)) for _ in range(2))
        text = json.dumps(old, indent=chance.choice([None, 2, "\t"]))
        assert is_same_data(json.loads(edit(text, new)), new), text


def test_a_comment_moves_with_its_binding():
    room = {"agentId": "family", "match": {"channel": "telegram", "peer": {"id": "-5"}}}
    rest = {"agentId": "main", "match": {"channel": "telegram"}}
    text = f"[\n  // the room\n  {json.dumps(room)},\n  // the rest\n  {json.dumps(rest)}\n]"
    new = [{**one, "match": {**one["match"], "accountId": "*"}} for one in (rest, room)]
    after = edited(text, [room, rest], new)
    assert pyjson5.decode(after) == new
    assert re.findall(r"// (.*)\n.*?: \"(\w+)", after) == [
        ("the rest", "main"),
        ("the room", "family"),
    ]
