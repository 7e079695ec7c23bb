"""REVISION:FILE as a source and as a ceiling."""

import json

import pytest

from clawc.diagnostics import limits
from tests.program import clawc
from tests.workflows.diff.repository import Repository
from tests.workflows.diff.running import READER, WRITER, diffed, refusal, verdict

IMPORTER = 'import "../team/levels.clawpolicy"\nagent a: l\n'
GUARDED = READER + 'ceiling l\nforbid elevated\nassert a never uses exec\ninstall-policy "/opt/v"\n'
LOW, HIGH = (f"level top {{ tools {each} }}\nceiling top\n" for each in ("read", "read, write"))


@pytest.fixture
def widened(repository):
    """Only the imported level changes, from the branch `base` to HEAD."""
    levels = "team/levels.clawpolicy"
    repository.commit({"ops/p.clawpolicy": IMPORTER, levels: "level l { tools read }"})
    repository.git("branch", "base")
    repository.commit({levels: "level l { tools read, write }"})
    return repository


def test_imports_are_read_at_the_revision(widened):
    (change,) = diffed("base:ops/p.clawpolicy", "HEAD:ops/p.clawpolicy")["changes"]
    assert (change["direction"], change["after"]) == ("looser", "tools write")
    assert change["new_place"]["file"] == "HEAD:team/levels.clawpolicy"
    assert verdict("ops/p.clawpolicy", "base:ops/p.clawpolicy") == "tighter"


@pytest.mark.parametrize(
    "old",
    [
        "base:ops/p.clawpolicy",
        "base:./p.clawpolicy",
        "base:p.clawpolicy",
        "base:../ops/p.clawpolicy",
        "HEAD~1:{top}/ops/p.clawpolicy",
        "base@{{2099-01-01 10:00:00}}:p.clawpolicy",
    ],
)
def test_from_a_subfolder(widened, monkeypatch, old):
    monkeypatch.chdir("ops")
    changes = diffed(old.format(top=widened.path), "p.clawpolicy")["changes"]
    assert [change["after"] for change in changes] == ["tools write"]


def test_the_top_folders_file_wins_as_in_git(repository, monkeypatch):
    repository.commit({"p.clawpolicy": READER, "ops/p.clawpolicy": WRITER})
    monkeypatch.chdir("ops")
    assert verdict("main:p.clawpolicy", "p.clawpolicy") == "looser"
    assert verdict("main:./p.clawpolicy", "p.clawpolicy") == "same"


def test_a_new_file_is_looser_whatever_limits_it_brings(repository):
    repository.commit()
    repository.write({"p.clawpolicy": GUARDED})
    outcome = clawc("diff", "main:p.clawpolicy", "p.clawpolicy")
    assert (outcome.status, outcome.stdout.split(":")[0]) == (3, "looser")
    assert "main:p.clawpolicy does not exist, so it grants nothing" in outcome.stderr


def test_a_deleted_file_is_tighter_on_disk_and_once_committed(repository):
    repository.commit({"p.clawpolicy": GUARDED})
    repository.write({"p.clawpolicy": None})
    assert verdict("main:p.clawpolicy", "p.clawpolicy") == "tighter"
    repository.commit()
    assert verdict("main~:p.clawpolicy", "main:p.clawpolicy") == "tighter"


def test_a_deleted_ceiling_file_is_looser(repository):
    repository.commit({"top.clawpolicy": LOW})
    repository.write({"top.clawpolicy": None})
    assert verdict("main:top.clawpolicy", "top.clawpolicy") == "looser"


def test_a_mistyped_path_is_not_a_deletion(repository):
    repository.commit({"p.clawpolicy": READER})
    assert "cannot read q.clawpolicy" in refusal("main:p.clawpolicy", "q.clawpolicy")
    assert "neither" in refusal("main:q.clawpolicy", "q.clawpolicy")
    assert "neither" in refusal("main:q.clawpolicy", "HEAD:q.clawpolicy")


def test_a_sparse_checkout_is_not_a_deletion(widened):
    widened.git("sparse-checkout", "set", "team")
    assert "cannot read ops/p.clawpolicy" in refusal("base:ops/p.clawpolicy", "ops/p.clawpolicy")


@pytest.mark.parametrize("variable", ["LITERAL", "GLOB", "NOGLOB", "ICASE"])
def test_nor_is_it_under_any_pathspec_setting(widened, monkeypatch, variable):
    widened.git("sparse-checkout", "set", "--sparse-index", "team")
    monkeypatch.setenv(f"GIT_{variable}_PATHSPECS", "1")
    monkeypatch.chdir("team")
    assert "no such file" in refusal("base:ops/p.clawpolicy", "../ops/p.clawpolicy")


@pytest.mark.parametrize(("link", "target"), [("link", "ops"), ("deep/link", "../ops")])
def test_nor_is_it_behind_a_link(repository, link, target):
    repository.write({"ops/p": READER, "deep/other": ""})
    (repository.path / link).symlink_to(target)
    repository.commit()
    repository.git("sparse-checkout", "set", "team")
    assert "no such file" in refusal(f"main:{link}/p", f"{link}/p")


def test_a_clone_without_a_checkout_is_not_a_deletion(widened, tmp_path, monkeypatch):
    monkeypatch.chdir(widened.cloned(tmp_path / "empty", "--no-checkout").path)
    assert "no such file" in refusal("origin/base:ops/p.clawpolicy", "ops/p.clawpolicy")


def test_a_move_into_a_submodule_is_not_a_deletion(repository):
    commit = repository.commit({"ops/p": READER})
    repository.git("rm", "ops/p")
    repository.git("update-index", "--add", "--cacheinfo", f"160000,{commit},ops")
    assert "no such file" in refusal("main:ops/p", "ops/p")


@pytest.mark.parametrize("revision", ["base", "base~0"])
def test_a_tag_cannot_stand_in_for_a_branch(widened, revision):
    widened.git("tag", "base", "HEAD")
    widened.git("config", "core.warnAmbiguousRefs", "false")
    assert "is ambiguous" in refusal(f"{revision}:ops/p.clawpolicy", "ops/p.clawpolicy")
    assert verdict("refs/heads/base:ops/p.clawpolicy", "ops/p.clawpolicy") == "looser"


def test_a_full_id_wins_over_a_ref_of_that_name(widened):
    commit = widened.git("rev-parse", "base")
    widened.git("tag", commit, "HEAD")
    assert verdict(f"{commit}:ops/p.clawpolicy", "ops/p.clawpolicy") == "looser"


def test_a_date_before_the_reflog_is_refused(widened):
    said = refusal("main@{1999-01-01}:ops/p.clawpolicy", "ops/p.clawpolicy")
    assert "only goes back" in said


def test_a_replace_ref_is_ignored(widened):
    widened.git("replace", "base", "HEAD")
    widened.git("config", "core.useReplaceRefs", "true")
    assert verdict("base:ops/p.clawpolicy", "ops/p.clawpolicy") == "looser"


def test_an_import_that_is_absent_is_an_error_at_its_line(repository):
    repository.commit({"ops/p.clawpolicy": IMPORTER})
    repository.write({"team/levels.clawpolicy": "level l {}"})
    said = refusal("main:ops/p.clawpolicy", "ops/p.clawpolicy")
    assert "cannot read main:team/levels.clawpolicy" in said
    assert "main:ops/p.clawpolicy:1:8" in said


@pytest.mark.parametrize("revision", ["mian", "^main", "main..main", "--all", "0" * 40, "a\nb"])
def test_an_unknown_revision_is_never_absent(repository, revision):
    repository.commit({"p.clawpolicy": READER})
    assert "unknown-revision" in refusal("--", "p.clawpolicy", f"{revision}:p.clawpolicy")


@pytest.mark.parametrize("spec", [":p.clawpolicy", "main:"])
def test_half_a_spec_is_refused(repository, spec):
    repository.commit({"p.clawpolicy": READER})
    assert "is a variable unset?" in refusal(spec, "p.clawpolicy")


def test_a_shallow_clone_says_what_to_do_and_that_works(widened, tmp_path, monkeypatch):
    clone = widened.cloned(tmp_path / "shallow", "--depth=1")
    monkeypatch.chdir(clone.path)
    for revision in ("origin/base", "HEAD~1"):
        said = refusal(f"{revision}:ops/p.clawpolicy", "ops/p.clawpolicy")
        assert "git fetch --depth=1 origin BRANCH" in said
    clone.git("fetch", "--depth=1", "origin", "base")
    assert verdict("FETCH_HEAD:ops/p.clawpolicy", "ops/p.clawpolicy") == "looser"


def test_a_lost_object_is_never_absent(widened):
    tree = widened.git("rev-parse", "base:ops")
    (widened.path / ".git/objects" / tree[:2] / tree[2:]).unlink()
    assert "git-failed" in refusal("ops/p.clawpolicy", "base:ops/p.clawpolicy")


def test_without_a_repository_or_without_git(repository, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "inside the repository" in refusal("main:p.clawpolicy", "p.clawpolicy")
    monkeypatch.setenv("PATH", "")
    assert "install git" in refusal("main:p.clawpolicy", "p.clawpolicy")


@pytest.mark.parametrize("name", ["--output=x", "two words", "ü:ñ", "*", ":(top)p", "a\tb"])
def test_any_file_name(repository, name):
    repository.commit({name: READER, "p": WRITER})
    repository.write({name: WRITER})
    changes = diffed(f"main:{name}", f"./{name}")["changes"]
    assert [change["after"] for change in changes] == ["tools write"]


def test_a_bom_and_crlf_at_a_revision(repository):
    repository.commit({"p.clawpolicy": "\ufeff" + READER.replace("\n", "\r\n"), "q": READER})
    assert verdict("main:p.clawpolicy", "q") == "same"


def test_a_file_that_is_too_large_or_a_folder(repository):
    repository.commit({"ops/big": b"#" * (limits.POLICY_BYTES + 1), "p": READER})
    assert "larger than 4 MB" in refusal("main:ops/big", "p")
    assert "is a folder of policies" in refusal("main:ops", "p")


@pytest.mark.parametrize("spec", ["ops/p.clawpolicy", "deep/er/p.clawpolicy", "ops/link"])
def test_links_are_followed_as_on_disk(widened, spec):
    (widened.path / "deep").mkdir()
    (widened.path / "deep/er").symlink_to("../ops")
    (widened.path / "ops/link").symlink_to("../deep/er/p.clawpolicy")
    (widened.path / "team").rename("moved")
    (widened.path / "team").symlink_to("moved")
    widened.commit()
    assert diffed(f"main:{spec}", spec)["changes"] == []


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("nowhere", "a broken link"),
        ("p/../p", "a broken link"),
        ("link", "never reach a file"),
        ("../p", "outside the repository"),
        ("/opt/p", "outside the repository"),
    ],
)
def test_a_link_that_git_cannot_follow_is_refused(repository, target, reason):
    (repository.path / "link").symlink_to(target)
    repository.commit({"p": READER})
    assert reason in refusal("p", "main:link")


def test_a_submodule_is_refused(repository):
    Repository.created(repository.path / "team").commit({"levels.clawpolicy": "level l {}"})
    repository.commit({"ops/p.clawpolicy": IMPORTER})
    for spec in ("main:ops/p.clawpolicy", "main:team/levels.clawpolicy"):
        assert "`team` is a submodule" in refusal("ops/p.clawpolicy", spec)


@pytest.mark.parametrize("command", [["check"], ["build", "-o", "out"]])
def test_a_change_cannot_raise_the_ceiling_of_its_base(repository, command):
    repository.commit({"p.clawpolicy": READER, "top": LOW})
    repository.write({"p.clawpolicy": WRITER, "top": HIGH, "main:top": HIGH})
    assert clawc(*command, "p.clawpolicy", "--ceiling", "./main:top").status == 0
    outcome = clawc(*command, "p.clawpolicy", "--ceiling", "main:top")
    assert outcome.status == 1
    assert "above-ceiling" in outcome.stderr


def test_a_ceiling_that_is_absent_is_an_error(repository):
    repository.commit({"p.clawpolicy": READER})
    outcome = clawc("check", "p.clawpolicy", "--ceiling", "main:top", "--format", "json")
    (found,) = json.loads(outcome.stdout)["diagnostics"]
    assert (outcome.status, found["code"]) == (1, "unreadable")


@pytest.mark.parametrize("new", ["p.clawpolicy", "HEAD:ops/p.clawpolicy"])
def test_annotations_name_files_from_the_top_folder(widened, monkeypatch, new):
    monkeypatch.chdir("ops")
    outcome = clawc("diff", "base:p.clawpolicy", new, "--format", "github")
    assert outcome.stdout.startswith("::warning file=team/levels.clawpolicy,line=1,")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (READER + "forbid elevated", READER),
        ("import std.levels\nagent a: locked", "import std.levels\nagent a: observer"),
    ],
)
def test_a_line_that_is_not_in_the_checkout_annotates_the_file(repository, old, new):
    repository.commit({"p": old})
    repository.write({"p": new})
    outcome = clawc("diff", "main:p", "p", "--format", "github")
    assert outcome.stdout.startswith("::warning file=p,title=looser/")


def test_one_path_cannot_mean_two_files(repository, monkeypatch):
    old = repository.commit({"p.clawpolicy": WRITER, "ops/p.clawpolicy": READER})
    repository.commit({"p.clawpolicy": None, "ops/p.clawpolicy": WRITER})
    monkeypatch.chdir(repository.path / "ops")
    assert "leads to two files" in refusal(f"{old}:p.clawpolicy", "HEAD:p.clawpolicy")
    assert verdict(f"{old}:./p.clawpolicy", "HEAD:./p.clawpolicy") == "looser"
