import json

import pytest

from clawc.diagnostics.diagnostic import InputError
from clawc.system.files.documents import (
    is_build_folder,
    load_approvals,
    load_build_folder,
    load_config,
)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_bytes(text.encode())
    return folder / next(iter(files))


def refusal(load, path):
    with pytest.raises(InputError) as raised:
        load(path)
    return str(raised.value)


def test_json5_as_people_save_it(tmp_path):
    path = write(tmp_path, {"c": "\ufeff// note\r\n{\r\n\ta: 'b',\r\n}\r\n"})
    assert load_config(path).data == {"a": "b"}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{token: 's3cret',\n  b: @s3cret}", ":2:6 is not valid JSON5"),
        ("{token: 's3cret", "never closed"),
        ("{} s3cret", ":1:2 is not valid JSON5: the value ends here"),
        ("{a:" + "[" * 100_000, "nested more than 32"),
        ("{a:" + "9" * 5000 + "}", "not valid JSON5"),
        (" \n", "it is empty"),
        ("```json\n{token: 's3cret'}\n```", "Markdown code fence"),
        ("['s3cret']", "is not a JSON object"),
    ],
    ids=range(8),
)
def test_bad_text_is_placed_and_never_quoted(tmp_path, text, said):
    message = refusal(load_config, write(tmp_path, {"c": text}))
    assert said in message
    assert "s3cret" not in message


def test_includes_merge_deeply_and_concatenate_arrays(tmp_path):
    files = {
        "c": {"tools": {"$include": ["sub/a", "b"], "deny": ["own"], "exec": {"mode": "full"}}},
        "sub/a": {"deny": ["a"], "exec": {"$include": "exec"}},
        "sub/exec": {"mode": "deny", "host": "gateway"},
        "b": {"deny": ["b"]},
    }
    assert load_config(write(tmp_path, files)).data == {
        "tools": {"deny": ["a", "b", "own"], "exec": {"mode": "full", "host": "gateway"}}
    }


def test_an_include_spelt_with_an_escape_counts(tmp_path):
    assert load_config(write(tmp_path, {"c": '{"\\u0024include": "a"}', "a": {"x": 1}})).data == {
        "x": 1
    }


def chain(length, width=1):
    files = {f"f{n}": {"$include": [f"f{n + 1}"] * width} for n in range(length)}
    return {**files, f"f{length}": {"a": [1]}}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"c": {"$include": "a"}, "a": {"x": {"$include": "c"}}}, "cycle: c -> a -> c"),
        (chain(11), "more than 10 files deep"),
        (chain(9, width=30), "add up to"),
        ({"in/c": {"$include": "../a"}, "a": {}}, "outside the config's folder"),
        ({"c": {"$include": 5}}, "a path or a list of paths"),
        ({"c": {"$include": "a\0"}}, "control character"),
        ({"c": {"$include": "a", "x": 1}, "a": [1]}, "must include an object"),
        ({"c": {"$include": "gone"}}, "no such file"),
        ({"c": "{a:" * 20 + "{$include:'d'}" + "}" * 20, "d": "[" * 20 + "]" * 20}, "nested"),
    ],
)
def test_bad_includes_are_refused(tmp_path, files, said):
    assert said in refusal(load_config, write(tmp_path, files))


def test_ten_includes_deep_is_allowed(tmp_path):
    assert load_config(write(tmp_path, chain(10))).data == {"a": [1]}


def test_a_link_cannot_lead_out_unless_that_folder_is_a_root(tmp_path):
    config = write(tmp_path, {"in/c": {"$include": "link"}, "out/a": {"x": 1}})
    (tmp_path / "in/link").symlink_to(tmp_path / "out/a")
    assert "outside" in refusal(load_config, config)
    assert load_config(config, (tmp_path / "out",)).data == {"x": 1}


def test_approvals_as_openclaw_prints_them(tmp_path):
    path = write(tmp_path, {"a": {"hash": "h", "file": {"version": 1}}})
    assert load_approvals(path).data == {"version": 1}


def test_a_build_folder_needs_no_manifest(tmp_path):
    write(tmp_path, {"openclaw.json": {"a": 1}})
    assert not is_build_folder(tmp_path)
    assert load_build_folder(tmp_path).gateway.data == {}
    write(tmp_path, {"approvals/gateway.json": {"g": 1}, "approvals/nodes/my.mac.json": {"n": 1}})
    documents = load_build_folder(tmp_path)
    assert is_build_folder(tmp_path)
    assert (documents.gateway.data, documents.nodes["my.mac"].data) == ({"g": 1}, {"n": 1})


def test_a_build_folder_has_exactly_one_config(tmp_path):
    assert "has no openclaw.json5" in refusal(load_build_folder, tmp_path)
    write(tmp_path, {"openclaw.json": {}, "openclaw.json5": {}})
    assert "has both" in refusal(load_build_folder, tmp_path)
