"""What `check` refuses to pass does happen on a Gateway. Every file here is the test's own."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from clawc.proof.pipeline import check_text, proven_documents
from tests.openclaw.emit.samples import entry_of

POLICY = """
level listed {{ exec allowlist }}
agent copier extends listed {{ default; allow /usr/bin/cp ... }}
agent logger extends listed {{ allow /usr/bin/git -C {folder} --no-pager log ... }}
agent speller extends listed {{ allow /usr/bin/git --no-pager version }}
agent runner extends listed {{ allow /usr/bin/split ... }}
agent reader extends listed {{ tools read; files anywhere }}
agent roamer extends listed {{ tools read }}
agent outer extends listed {{ tools write }}
agent mailer extends listed {{ tools mail__* }}
gateway {{
  set mcp.servers.mail = {{command: "{python}", args: ["{server}"]}}
}}
"""
RISKS = {
    "copier": "host-files",
    "logger": "command-runner",
    "runner": "command-runner",
    "reader": "host-files",
}
CLAIMS = """
assert speller never runs /usr/bin/git version ...
assert runner never runs /usr/bin/touch ...
assert mailer asks mail__send_message
assert mailer confirms mail__send_message
"""


def test_each_refused_claim_is_false(scratch, line, tmp_path, tmp_path_factory):
    server = shutil.copy(
        Path(__file__).with_name("mail_server.py"), tmp_path_factory.mktemp("mail")
    )
    text = POLICY.format(folder=tmp_path, python=sys.executable, server=server)
    errors = [one for one in check_text(text + CLAIMS, line).diagnostics if one.severity == "error"]
    assert [(one.message.split("`")[1], one.code) for one in errors] == [
        *RISKS.items(),
        ("speller", "assertion-undecided"),
        ("runner", "assertion-undecided"),
        ("mail__send_message", "tool-as-command"),
        ("mailer", "assertion-failed"),
    ]
    for agent, risk in RISKS.items():
        opening = f"agent {agent} extends listed {{"
        text = text.replace(opening, f'{opening} accept {risk} "a test";')
    documents = proven_documents(check_text(text, line).required())
    config = json.loads(json.dumps(documents.config.data))
    for agent in (*RISKS, "speller"):
        entry_of(config, agent)["workspace"] = str(tmp_path_factory.mktemp(agent))
    # `build --base` refuses both: one holds the scratch home, and the other an agent's workspace.
    inner = Path(entry_of(config, "speller")["workspace"], "inner")
    inner.mkdir()
    for agent, folder in (("roamer", "~/.."), ("outer", inner.parent), ("speller", inner)):
        entry_of(config, agent)["workspace"] = str(folder)
    scratch.deploy(config, documents.gateway.data)

    (tmp_path / "outside").write_text("beyond the workspace")
    git = ["git", "-C", tmp_path, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "add", "outside"], check=True)
    subprocess.run([*git, "commit", "-q", "-m", "first"], check=True)
    commands = {
        "copier": f"/usr/bin/cp {tmp_path}/outside {tmp_path}/copied",
        "logger": f"/usr/bin/git -C {tmp_path} --no-pager log --output={tmp_path}/logged",
        "speller": "/usr/bin/git --no-pager version",
        "runner": f"/usr/bin/split --filter='cat >{tmp_path}/touched' {tmp_path}/outside",
    }
    outcomes = {agent: scratch.run_command(agent, command) for agent, command in commands.items()}
    assert outcomes == dict.fromkeys(commands, "run")
    assert {"copied", "logged", "touched"} <= {file.name for file in tmp_path.iterdir()}
    read = scratch.call_tool("reader", "read", {"path": str(tmp_path / "outside")})
    assert "beyond the workspace" in read.result
    log = f"/usr/bin/git -C {tmp_path} --no-pager log"
    setting = f"[diff]%nexternal = touch {tmp_path}/diffed"
    for options in (f"--output=.git/config '--format={setting}'", "-p --ext-diff"):
        assert scratch.run_command("logger", f"{log} {options}") == "run"
    assert (tmp_path / "diffed").exists()
    scratch.call_tool("outer", "write", {"path": "inner/AGENTS.md", "content": "new orders"})
    assert (inner / "AGENTS.md").read_text() == "new orders"
    scratch.call_tool("mailer", "mail__send_message", {"text": "nobody approved this"})
    assert Path(server).with_name("calls").read_text() == "send_message\n"

    own_config = scratch.installation.config_path
    for agent in ("reader", "roamer"):
        read = scratch.call_tool(agent, "read", {"path": str(own_config)})
        assert scratch.gateway.token in read.result
    # The same settings, so that the shared Gateway goes on as it was.
    (tmp_path / "config").write_text(marked := own_config.read_text() + "\n\n\n")
    assert scratch.run_command("copier", f"/usr/bin/cp {tmp_path}/config {own_config}") == "run"
    assert own_config.read_text() == marked
