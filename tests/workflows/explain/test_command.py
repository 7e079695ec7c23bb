import json

import pytest

from tests.program import clawc

POLICY = """\
import std.levels
ceiling widest
agent ops extends observer {
  exec ask
  allow {tool} (status | log) <word>
  skills any
  accept any-skill "reviewed \\u001b[2J weekly"
}
agent front extends observer { default; delegate ops; accept delegation "on purpose" }
channel telegram { dm allowlist "42"; agent ops }
level widest extends unrestricted { delegate any }
"""


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """A program that is on PATH through a link, without its version."""
    real = tmp_path.resolve() / "tool-2"
    real.touch(mode=0o755)
    (tmp_path / "tool").symlink_to(real)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    accepts = 'exec ask; accept writable-program "a scratch file"'
    text = POLICY.replace("{tool}", json.dumps(str(real))).replace("exec ask", accepts)
    (tmp_path / "p.clawpolicy").write_text(text)
    return real


@pytest.fixture
def build(tool, tmp_path):
    assert clawc("build", "p.clawpolicy", "-o", "out").status == 0
    (tmp_path / "out/manifest.json").unlink()
    return "out"


def explained(*arguments):
    outcome = clawc("explain", *arguments, "--format", "json")
    assert (outcome.status, outcome.stderr) == (0, "")
    return json.loads(outcome.stdout)


def test_a_verdict_names_the_lines_that_decide_it(tool):
    found = explained("p.clawpolicy", "ops", "--command", "tool status x")
    assert found["verdict"] == "run"
    assert [reason["line"] for reason in found["reasons"]] == [4, 5]
    assert found["because"][1].startswith("p.clawpolicy:5:")


def test_a_build_folder_names_keys_and_words_its_rules_as_patterns(build):
    found = explained(build, "OPS", "--command", "tool push x")
    assert (found["verdict"], found["unanswered"]) == ("ask", "deny")
    assert found["reasons"][0]["key"] == "agents.entries.ops.tools.exec.mode"
    assert found["reasons"][-1]["key"] == "agents.ops.allowlist[0]"
    assert "<word>` needs other arguments" in found["because"][-1]


def test_a_relative_program_starts_from_the_given_folder(tool, tmp_path):
    arguments = ("p.clawpolicy", "ops", "--command", "../tool-2 log x")
    assert explained(*arguments)["verdict"] == "ask"
    assert explained(*arguments, "--cwd", tmp_path / "workspace")["verdict"] == "run"


def test_a_program_that_a_version_manager_hides_is_unknown(tool, tmp_path, monkeypatch):
    (tmp_path / "shims").mkdir()
    (tmp_path / "shims/tool").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    monkeypatch.setattr("os.defpath", str(tmp_path))
    assert explained("p.clawpolicy", "ops", "--command", "tool log x")["verdict"] == "unknown"
    assert explained("p.clawpolicy", "ops", "--command", "tool push x")["verdict"] == "ask"


def test_the_target_changes_the_verdict(tool):
    arguments = ("p.clawpolicy", "ops", "--command", "tool log x > out")
    assert explained(*arguments)["verdict"] == "deny"
    assert explained(*arguments, "--target", "2026.7")["verdict"] == "ask"


def test_the_table_shows_routes_limits_and_accepted_risks(tool):
    table = explained("p.clawpolicy", "ops")
    rows = {
        (section, row["capability"], row["value"], row["line"])
        for section in table.keys() - {"agent", "target"}
        for row in table[section]
    }
    assert rows >= {
        ("capabilities", "exec", "ask", 4),
        ("reached_through", "telegram", 'dm allowlist "42"', 10),
        ("reached_through", "delegate", "front may spawn it", 9),
        ("held_to", "ceiling", "widest", 2),
        ("accepted_risks", "writable-program", '"a scratch file"', 4),
    }


def test_a_deployment_s_table_shows_what_no_setting_grants(tmp_path):
    (tmp_path / "openclaw.json").write_text('{"commands": {"bash": true}}')
    text = clawc("explain", tmp_path, "main").stdout
    assert "commands.bash" in text.partition("Left open")[2]


@pytest.mark.parametrize("output_format", ["text", "json"])
@pytest.mark.parametrize(
    "command", [(), ("--command", "'\u202e[2J'"), ("--tool", "\x1b[2J\x9b '\r'")]
)
def test_users_text_cannot_act_on_the_terminal(tool, command, output_format):
    outcome = clawc("explain", "p.clawpolicy", "ops", *command, "--format", output_format)
    assert "[2j" in outcome.stdout.lower()
    assert outcome.stdout.replace("\n", "").isprintable()


@pytest.mark.parametrize("program", ["x" * 5_000, "/" + "x" * 5_000, "$'a\\0b'", "$'/a\\0b'", "/"])
def test_a_name_that_no_file_can_have_is_taken_as_typed(tool, program):
    assert explained("p.clawpolicy", "ops", "--command", program)["verdict"] == "ask"


def test_a_misspelt_agent_is_an_error(tool):
    outcome = clawc("explain", "p.clawpolicy", "opps")
    assert (outcome.status, outcome.stdout) == (1, "")
    assert "did you mean `ops`?" in outcome.stderr


def test_an_empty_command_is_a_usage_error(tool):
    assert clawc("explain", "p.clawpolicy", "ops", "--command", " ").status == 2


@pytest.mark.parametrize("option", [("--pty",), ("--env", "LESS=x"), ("--workdir", "/")])
def test_a_listed_command_asks_once_the_call_has_more(tool, option):
    assert explained("p.clawpolicy", "ops", "--command", "tool log x", *option)["verdict"] == "ask"


def test_a_path_is_judged_by_where_it_leads(tool, tmp_path):
    (tmp_path / "out").symlink_to("/etc")
    arguments = ("p.clawpolicy", "ops", "--tool", "read", "--path")
    assert explained(*arguments, "notes.md")["verdict"] == "run"
    assert explained(*arguments, "out/hosts")["verdict"] == "deny"


def test_a_host_stands_for_its_address(tmp_path):
    policy = tmp_path / "p.clawpolicy"
    policy.write_text('level l {}\nagent a extends l { tools web_fetch\nweb "example.org" }')
    arguments = (policy, "a", "--tool", "web_fetch", "--url")
    assert explained(*arguments, "example.org")["verdict"] == "run"
    refused = explained(*arguments, "https://example.com/a")
    assert (refused["verdict"], refused["reasons"][0]["line"]) == ("deny", 3)


@pytest.mark.parametrize(
    "options",
    [("--pty",), ("--path", "a"), ("--tool", "exec"), ("--tool", "web_fetch")],
    ids=" ".join,
)
def test_half_a_call_is_a_usage_error(tool, options):
    assert clawc("explain", "p.clawpolicy", "ops", *options).status == 2


@pytest.mark.parametrize("source", ["p.clawpolicy", "out"])
def test_on_session_gets_the_looser_of_its_two_verdicts(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.clawpolicy").write_text(
        "level l { sandbox non-main; on session; exec allowlist; deny id ...; ask uname ... }\n"
        "agent a: l\n"
    )
    assert clawc("build", "p.clawpolicy", "-o", "out").status == 0
    found = {
        line: json.loads(
            clawc("explain", source, "a", "--command", line, "--format", "json").stdout
        )
        for line in ("uptime", "uname -a", "id")
    }
    assert [one["verdict"] for one in found.values()] == ["run", "ask", "deny"]
    assert "on the gateway it is `deny`" in found["uptime"]["because"][0]


ROUTED = """\
import std.levels
agent main: observer { default }
agent kids extends locked { tools web_search }
channel telegram { dm allowlist "1"; groups allowlist "-5" from "2"; agent kids in "-5" }
gateway { set channels.telegram.groups."-5".tools.deny = ["web_search"] }
"""


def test_a_tool_s_verdict_names_a_list_that_holds_in_one_room(tmp_path):
    (policy := tmp_path / "p.clawpolicy").write_text(ROUTED)
    found = explained(policy, "kids", "--tool", "web_search")
    assert found["verdict"] == "run"
    assert "it may refuse the call" in found["because"][-1]


def test_chats_that_go_to_another_agent_are_not_shown_as_off(tmp_path):
    (policy := tmp_path / "p.clawpolicy").write_text(ROUTED)
    shown = clawc("explain", policy, "kids").stdout
    assert 'groups allowlist "-5"' in shown and "dm off" not in shown
