import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

EVERY_USE = """\
# x stays
commands x { x x }
commands y { @x }
level x { allow @y, @x; skills x; on node x; delegate self, x }
level y extends x { drop allow @x }
agent x:x
node x { ceiling x }
people x { slack x }
channel discord { dm allowlist x,@x; prompts "@x" }
ceiling "x"
channel slack account x { agent x; also x }
agents-talk y,
  x
assert x never runs @x
"""


def definitions(editor, text):
    params = types.DefinitionParams(**editor.type(text))
    return editor.request(types.TEXT_DOCUMENT_DEFINITION, params)


def renamed(editor, text, new_name, name="main.clawpolicy"):
    params = types.RenameParams(**editor.type(text, name), new_name=new_name)
    changes = editor.request(types.TEXT_DOCUMENT_RENAME, params).changes
    return {uri.rpartition("/")[2]: editor.edited(uri, edits) for uri, edits in changes.items()}


@pytest.mark.parametrize(
    ("text", "file", "name"),
    [
        ("import std.levels\nagent a: obser‸ver {", "levels.clawpolicy", "observer"),
        ("import std.commands\nlevel a { allow @git-read‸ }", "commands.clawpolicy", "git-read"),
        ("import std.le‸vels", "levels.clawpolicy", ""),
        ('import "./lib/t.clawpolicy"\nceiling ‸é', "t.clawpolicy", '"é"'),
        ('import ‸"./lib/t.clawpolicy"', "t.clawpolicy", ""),
    ],
)
def test_definition(editor, text, file, name):
    editor.save("lib/t.clawpolicy", 'level "🦞" {}; level "é" {}')
    [place] = definitions(editor, text)
    assert place.uri.endswith("/" + file)
    assert editor.text_in(place.uri, place.range) == name


def test_what_does_not_exist_has_no_definition(editor):
    assert not definitions(editor, "ceiling ‸observer")
    for path in ("./absent.clawpolicy", "./" + "long" * 99, "./\\u0000"):
        assert not definitions(editor, f'import ‸"{path}"')


def test_people_lead_to_their_declaration(editor):
    [place] = definitions(editor, "people kin {}\nlevel a { elevated from slack @k‸in }")
    assert (editor.text_in(place.uri, place.range), place.range.start.line) == ("kin", 0)


@pytest.mark.parametrize(
    ("declaration", "before_each_use"),
    [
        ("commands x", ["commands ", " @"]),
        ("level x", ["level ", "extends ", ":", "ceiling ", 'ceiling "']),
        ("agent x", ["agent ", "self, ", "also ", "\n  ", "assert "]),
        ("node x", ["node "]),
        ("people x", ["people ", "x,@"]),
    ],
)
def test_rename_changes_every_use_of_one_kind(editor, declaration, before_each_use):
    expected = EVERY_USE
    for before in before_each_use:
        expected = expected.replace(before + "x", before + "new")
    text = EVERY_USE.replace("\n" + declaration, f"\n{declaration}‸")
    assert renamed(editor, text, "new") == {"main.clawpolicy": expected}


def test_rename_covers_importers_but_not_strangers(editor):
    editor.save("lib/shared.clawpolicy", "level base {}")
    editor.save("a/one.clawpolicy", 'import "../lib/shared.clawpolicy"\nagent one: base')
    editor.save("stranger.clawpolicy", "level base {}\nagent one: base")
    assert renamed(editor, 'import "./lib/shared.clawpolicy"\nceiling ‸base', "é 🦞") == {
        "main.clawpolicy": 'import "./lib/shared.clawpolicy"\nceiling "é 🦞"',
        "shared.clawpolicy": 'level "é 🦞" {}',
        "one.clawpolicy": 'import "../lib/shared.clawpolicy"\nagent one: "é 🦞"',
    }


def test_policies_share_a_name_only_through_a_file_that_mentions_it(editor):
    text = 'import "./shared.clawpolicy"\nlevel ‸own {}'
    editor.save("other.clawpolicy", text.replace("‸", ""))
    editor.save("shared.clawpolicy", "level base {}")
    assert list(renamed(editor, text, "new")) == ["main.clawpolicy"]
    editor.save("shared.clawpolicy", "ceiling own")
    assert len(renamed(editor, text, "new")) == 3


@pytest.mark.parametrize(
    ("text", "new_name", "reason"),
    [
        ("import std.levels\nceiling ‸locked", "x", "standard library"),
        ("import std.levels\nlevel ‸a {}", "locked", "already declared"),
        ("agent ‸a: b", "Big", "lower-case"),
        ("agent ‸a: b", "self", "cannot be named"),
        ("node ‸a", "../b", "not a valid node name"),
        ("level ‸a {}", "", "empty"),
        ("‸level a {}", "x", "only a level"),
        ("ceiling ‸a", "x", "not declared"),
    ],
)
def test_a_rename_that_would_break_the_policy_is_refused(editor, text, new_name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, text, new_name)


def test_prepare_rename_gives_the_name_without_quotes(editor):
    at = editor.type('node "Stu‸dio 2"')
    answer = editor.request(types.TEXT_DOCUMENT_PREPARE_RENAME, types.PrepareRenameParams(**at))
    assert answer.placeholder == "Studio 2"


@pytest.mark.parametrize(("with_declaration", "count"), [(True, 3), (False, 2)])
def test_references(editor, with_declaration, count):
    editor.save("top/a.clawpolicy", 'import "../main.clawpolicy"\n\nagent a: base')
    at = editor.type("level ‸base {}\nceiling base")
    params = types.ReferenceParams(types.ReferenceContext(with_declaration), **at)
    places = editor.request(types.TEXT_DOCUMENT_REFERENCES, params)
    assert [editor.text_in(each.uri, each.range) for each in places] == ["base"] * count
    assert places[-1].uri == editor.uri("top/a.clawpolicy")
    params = types.DocumentHighlightParams(**at)
    assert len(editor.request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, params)) == 2


def test_symbols(editor):
    at = editor.type('level a {\n}\nnonsense\nchannel slack account "é" {}\nagent b: a {\n exec')
    params = types.DocumentSymbolParams(at["text_document"])
    symbols = editor.request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, params)
    assert [(each.detail, each.name) for each in symbols] == [
        ("level", "a"),
        ("channel", "slack account é"),
        ("agent", "b"),
    ]
    assert editor.text_in(at["text_document"].uri, symbols[0].range) == "level a {\n}"
    editor.save("lib/x.clawpolicy", "commands Disk {}")
    found = editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("dis"))
    assert [each.name for each in found] == ["Disk"]
