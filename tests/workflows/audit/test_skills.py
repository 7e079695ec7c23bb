import os

import pytest

from tests.workflows.audit.hosts import write_program, write_skill


def test_names_the_winner_and_what_it_shadows(host, home, line, monkeypatch):
    ops = host("skills notes", line=line)
    ops.config["skills"]["load"] = {"extraDirs": ["~/first", str(home / "second")]}
    monkeypatch.setenv("OPENCLAW_BUNDLED_SKILLS_DIR", str(home / "shipped"))
    roots = [
        ("workspace", ops.workspace / "skills" / "grouped"),
        ("project agent", ops.workspace / ".agents" / "skills"),
        ("personal", home / ".agents" / "skills"),
        ("managed", ops.state_dir / "skills"),
        ("bundled", home / "shipped"),
        ("plugin", ops.state_dir / "plugin-skills"),
        ("extra", home / "second"),
        ("extra", home / "first"),
    ]
    copies = [(source, str(write_skill(root / "notes"))) for source, root in roots]
    item = ops.item("skills")
    (found,) = item["findings"]
    assert item["status"] == "pass"
    assert [(one["source"], one["folder"]) for one in (found, *found["shadows"])] == copies


def test_a_missing_skill_fails_and_an_unused_one_is_listed(host):
    ops = host("skills notes")
    write_skill(ops.state_dir / "skills" / "spare")
    failure = ops.failure("skills")
    assert (failure["message"], failure["line"]) == ("skill notes is not installed", 3)
    assert str(ops.workspace / "skills") in failure["fix"]
    assert "no agent may use skill spare" in ops.said("skills")


def test_the_front_matter_names_a_skill(host):
    ops = host("skills notes")
    write_skill(ops.workspace / "skills" / "notes", "jottings")
    assert "write `skills jottings`" in ops.failure("skills")["fix"]


@pytest.mark.parametrize(
    "front",
    [
        '\ufeff---\r\nname: "notes"\r\ndescription: x\r\n---\r\n',
        "---\nname: notes # mine\ndescription: >\n  folded\n---\n",
        "---\nname: notes\ndescription: Use when: asked\n---\n",
    ],
)
def test_front_matter_as_people_write_it(host, front):
    ops = host("skills notes")
    write_skill(ops.workspace / "skills" / "other", front=front)
    assert ops.status("skills") == "pass"


def test_skills_that_openclaw_skips(host, home):
    ops = host("skills bare, linked, pipe")
    skills = ops.workspace / "skills"
    write_skill(skills / "bare", front="Only a body\n")
    (skills / "linked").symlink_to(write_skill(home / "elsewhere" / "linked"))
    (skills / "pipe").mkdir()
    os.mkfifo(skills / "pipe" / "SKILL.md")
    said = ops.said("skills")
    assert "no `description`" in said and "links outside" in said and "not a file" in said
    ops.config["skills"]["load"] = {"allowSymlinkTargets": ["~/elsewhere"]}
    assert "skill linked is the workspace copy" in ops.said("skills")


def test_each_agent_has_its_own_workspace(host, line):
    ops = host("default; skills notes", "agent docs extends observer { skills notes }", line)
    write_skill(ops.state_dir / "workspace-docs" / "skills" / "notes")
    assert ops.failure("skills")["agents"] == ["ops"]


def test_a_workspace_from_the_environment(host, home):
    ops = host("skills notes")
    ops.agent("ops")["workspace"] = "${WORK_AREA}/ops"
    write_skill(home / "area" / "ops" / "skills" / "notes")
    assert ops.status("skills") == "not checked"
    (ops.state_dir / ".env").write_text(f'export WORK_AREA="{home}/area"\n')
    assert ops.status("skills") == "pass"


def test_bundled_skills_are_found_beside_the_program(host, home):
    ops = host("skills weather")
    assert ops.status("skills") == "not checked"
    (home / "bin").mkdir()
    (home / "bin" / "openclaw").symlink_to(write_program(home / "package" / "openclaw.mjs"))
    write_skill(home / "package" / "skills" / "weather")
    assert ops.status("skills") == "pass"
    ops.config["skills"]["entries"] = {"weather": {"enabled": False}}
    assert "switched off" in ops.said("skills")


def test_any_skill_is_accepted_with_its_reason(host):
    ops = host('skills any; accept any-skill "vetted by the installer"')
    assert ops.status("skills") == "accepted"
    assert "vetted by the installer" in ops.said("skills")
