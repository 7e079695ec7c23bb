import stat

import pytest

from tests.program import clawc

MESSY = 'import "./absent.clawpolicy"\nagent  a:b # é\n'
TIDY = 'import "./absent.clawpolicy"\nagent a: b # é\n'


@pytest.fixture
def policy(tmp_path):
    path = tmp_path / "policy.clawpolicy"
    path.write_bytes(MESSY.encode())
    return path


def test_it_formats_a_folder_without_following_imports(policy):
    assert clawc("fmt", policy.parent) == (0, "", f"formatted {policy}\n")
    assert policy.read_bytes() == TIDY.encode()
    assert list(policy.parent.iterdir()) == [policy]


def test_a_formatted_file_is_not_written_again(policy):
    clawc("fmt", policy)
    inode = policy.stat().st_ino
    assert clawc("fmt", policy) == clawc("fmt", "--check", policy) == (0, "", "")
    assert policy.stat().st_ino == inode


def test_check_names_the_line_and_writes_nothing(policy):
    assert clawc("fmt", "--check", policy) == (3, f"{policy}:2: not formatted\n", "")
    assert policy.read_bytes() == MESSY.encode()


@pytest.mark.parametrize("content", [TIDY.replace("\n", "\r\n"), "\ufeff" + TIDY])
def test_crlf_and_a_bom_are_named_and_removed(policy, content):
    policy.write_bytes(content.encode())
    status, stdout, _ = clawc("fmt", "--check", policy)
    assert status == 3
    assert "Windows line endings or a byte order mark" in stdout
    assert clawc("fmt", policy).status == 0
    assert policy.read_bytes() == TIDY.encode()


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"level  a {\n", "error["),
        (b'level  "\\d" {}', "bad-string"),
        (MESSY.encode("utf-16"), "not-utf8"),
    ],
)
def test_a_bad_file_is_left_alone_and_the_others_are_formatted(policy, content, code):
    broken = policy.with_name("broken.clawpolicy")
    broken.write_bytes(content)
    assert clawc("fmt", "--check", broken, policy).status == 1
    status, _, stderr = clawc("fmt", broken, policy)
    assert status == 1
    assert code in stderr
    assert broken.read_bytes() == content
    assert policy.read_bytes() == TIDY.encode()


def test_the_mode_and_a_link_are_kept(policy):
    policy.chmod(0o640)
    link = policy.with_name("link.clawpolicy")
    link.symlink_to(policy.name)
    assert clawc("fmt", link).status == 0
    assert link.is_symlink()
    assert policy.read_bytes() == TIDY.encode()
    assert stat.S_IMODE(policy.stat().st_mode) == 0o640


def test_standard_input(policy):
    assert clawc("fmt", "-", stdin=MESSY.encode()) == (0, TIDY, "")
    assert clawc("fmt", "--check", "-", stdin=TIDY.encode()) == (0, "", "")
    assert clawc("fmt", "--check", "-", stdin=MESSY.encode()).status == 3
    assert clawc("fmt", "-", stdin=b"level {")[:2] == (1, "")
    assert clawc("fmt", "-", policy).status == 2


def test_a_missing_file(tmp_path):
    status, _, stderr = clawc("fmt", tmp_path / "absent.clawpolicy")
    assert status == 1
    assert "cannot read" in stderr
