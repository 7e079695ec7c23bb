"""The guard holds `confirm`, `web`, `folder` and `hide`, and gives an unknown agent nothing."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from clawc.system.scratch_gateway.assembly import open_scratch_gateway
from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.telegram import Telegram
from clawc.system.scratch_gateway.waiting import wait_for
from tests.live.guarded import REFUSED, call_all, documents
from tests.live.test_lowering import stand_in_sandbox
from tests.openclaw.emit.samples import entry_of

SENDER, APPROVER, BOXED = 201, 202, 203
SECRET = "not-for-the-model"
POLICY = """
level files { tools read, write, edit, apply_patch }
agent main extends files {
  default
  tools message
  folder "ROOT/notes" ro
  folder "ROOT/drafts" rw
  hide "**/.env"
}
agent careful extends files { confirm write; tools message }
agent roaming extends files { files anywhere }
agent boss extends files { delegate self }
level nothing {}
agent researcher extends nothing { tools web_fetch, pdf; web "docs.example.test", "*.papers.test" }
agent boxed extends nothing { tools message; sandbox all }
channel telegram { dm allowlist "201", "202", "203"; prompts "202"; agent boxed from "203" }
channel telegram account "second" { agent careful }
"""


class Sites(BaseHTTPRequestHandler):
    """A proxy that plays every web site itself, since web_fetch refuses a loopback address."""

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        self.close_connection = False

    def do_GET(self):
        self.server.visited.append(self.headers["Host"])
        self.send_response(302 if self.path.endswith("/away") else 200)
        self.send_header("Location", "http://other.test/")
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"a page")

    def log_message(self, *_):
        """Keep requests out of the test's output."""


@pytest.fixture(scope="module")
def site(program, line):
    """A Gateway of its own, as it needs the proxy's address from its start."""
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Sites)
    proxy.visited = []
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    env = {"HTTP_PROXY": f"http://127.0.0.1:{proxy.server_port}", "NO_PROXY": "127.0.0.1"}
    telegram = Telegram(["default", "second"])
    with open_scratch_gateway(program, env) as scratch:
        root = scratch.installation.root
        for name in "work/.env", "work/a.txt", "notes/a.txt", "drafts/a.txt", "other/a.txt":
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(SECRET if "env" in name or "other" in name else "plain")
        (root / "work/alias").symlink_to(".env")
        (root / "work/out").symlink_to(root / "other")
        (root / "work/dangling").symlink_to(root / "other/new.txt")

        config, approvals, _ = documents(POLICY.replace("ROOT", str(root)), line)
        entry_of(config, "main")["workspace"] = str(root / "work")
        entry_of(config, "careful")["workspace"] = str(root / "careful")
        stray = {"tools": {"profile": "full"}}
        if "list" in config["agents"]:
            config["agents"]["list"].append({"id": "stray", **stray})
        else:
            config["agents"]["entries"]["stray"] = stray
        config["agents"]["defaults"]["pdfModel"] = {"primary": "mock/m"}
        through_proxy = {"tools": {"web": {"fetch": {"useTrustedEnvProxy": True}}}}
        config = merged(config, stand_in_sandbox(root))
        scratch.gateway.run_channels(True)
        scratch.deploy(merged(merged(config, through_proxy), telegram.settings()), approvals)
        yield SimpleNamespace(scratch=scratch, root=root, visited=proxy.visited, bots=telegram.bots)
    telegram.close()
    proxy.shutdown()
    proxy.server_close()


def told_of(site, agent, tool, key, values, **more):
    calls = [{key: str(value), **more} for value in values]
    return call_all(site.scratch, agent, tool, calls)[0]


def test_an_agent_added_by_hand_gets_nothing(site):
    assert REFUSED in site.scratch.call_tool("stray", "session_status").result


def test_reading_reaches_the_folders_and_nothing_else_or_hidden(site):
    root = site.root
    reached = ["a.txt", root / "notes/a.txt", "../drafts/a.txt"]
    assert told_of(site, "main", "read", "path", reached) == ["plain"] * 3
    others = [
        *(".env", ".ENV", "alias", "./x/../.env", "@.env", ".env</arg_value>>", "out/a.txt"),
        *(root / "other/a.txt", root / "notes/../other/a.txt", f"file://{root}/other/a.txt"),
        *("~/../other/a.txt", "~/.openclaw/openclaw.json", "~/.openclaw/media/outbound/a"),
    ]
    assert all(REFUSED in text for text in told_of(site, "main", "read", "path", others))


def test_writing_reaches_only_the_writable_folders(site):
    root = site.root
    paths = ["b.txt", "../drafts/b.txt", "../notes/b.txt", "out/b.txt", "dangling", "alias"]
    told_of(site, "main", "write", "path", paths, content="written")
    patch = "*** Begin Patch\n*** Delete File: .env\n*** End Patch"
    assert REFUSED in site.scratch.call_tool("main", "apply_patch", {"input": patch}).result
    files = [
        path for name in ("work", "notes", "drafts", "other") for path in root.glob(f"{name}/*")
    ]
    written = {path for path in files if path.is_file() and path.read_text() == "written"}
    assert written == {root / "work/b.txt", root / "drafts/b.txt"}
    assert (root / "work/.env").read_text() == SECRET


def test_a_sub_agent_starts_only_in_its_workspace(site):
    child = site.scratch.model.script("write", {"path": "child.txt", "content": "x"})
    spawn = {"task": child.cue, "agentId": "boss"}
    choices = [{"cwd": str(site.root / "other")}, {"visible": True, "worktree": True}, {}]
    told = [site.scratch.call_tool("boss", "sessions_spawn", spawn | one).result for one in choices]
    assert [REFUSED in text for text in told] == [True, True, False]
    assert REFUSED not in wait_for("the child's call", lambda: child.result)
    assert not (site.root / "other/child.txt").exists()


def test_no_file_tool_writes_a_hook_or_what_git_obeys(site):
    paths = [".git/config", ".git/info/attributes", "a/.git", "a/HEAD", "hooks/a/HOOK.md"]
    told = told_of(site, "boss", "write", "path", [*paths, ".gitignore"], content="x")
    assert [REFUSED in text for text in told] == [True] * 5 + [False]


def test_session_status_takes_no_other_conversations_key(site):
    keys = [f"telegram:direct:{SENDER}", f"agent:main:telegram:direct:{SENDER}", "current"]
    told = told_of(site, "main", "session_status", "sessionKey", keys)
    assert [REFUSED in text for text in told] == [True, True, False]


def test_no_agent_writes_the_guard_or_the_config(site):
    home = site.scratch.installation
    paths = [home.guard_folder / "index.mjs", home.guard_folder / "new.mjs", home.config_path]
    told = told_of(site, "roaming", "write", "path", [*paths, site.root / "free"], content="x")
    assert [REFUSED in text for text in told] == [True, True, True, False]
    assert (site.root / "free").read_text() == "x"


@pytest.mark.parametrize(("account", "sends"), [("default", False), ("second", True)])
def test_a_reply_carries_a_file_only_where_no_folder_or_hidden_path_is_at_stake(
    site, account, sends
):
    path = site.root / ("careful/own.txt" if sends else "other/a.txt")
    path.parent.mkdir(exist_ok=True)
    path.write_text(SECRET)
    bot, script = site.bots[account], site.scratch.model.script()
    script.reply = f"Here it is.\nMEDIA:{path}"
    bot.receive(SENDER, script.cue)
    wait_for(
        "the reply", lambda: bot.uploads or any("withheld" in t for t in bot.replies_to(SENDER))
    )
    assert any(SECRET.encode() in upload for upload in bot.uploads) == sends


@pytest.mark.parametrize(("name", "sends"), [(".env.d/a.txt", True), (".env/a.txt", False)])
def test_the_text_of_a_message_attaches_no_hidden_file(site, name, sends):
    path = site.root / "work/sent" / name
    path.parent.mkdir(parents=True)
    path.write_text(f"the file {name}")
    sending = {"action": "send", "target": str(APPROVER), "message": f"Here.\nMEDIA:{path}"}
    bot, script = site.bots["default"], site.scratch.model.script("message", sending)
    bot.receive(SENDER, script.cue)
    wait_for("the call", lambda: script.result)
    assert any(path.read_bytes() in upload for upload in bot.uploads) == sends


def test_the_text_of_a_message_attaches_no_file_from_outside_a_sandbox(site):
    path = site.scratch.installation.state_dir / "workspace-boxed/outside.txt"
    path.parent.mkdir(exist_ok=True)
    path.write_text("outside the sandbox")
    sending = {"action": "send", "target": str(APPROVER), "message": f"Here.\nMEDIA:{path}"}
    bot, script = site.bots["default"], site.scratch.model.script("message", sending)
    bot.receive(BOXED, script.cue)
    assert "suppressed" in wait_for("the call", lambda: script.result)
    assert not any(path.read_bytes() in upload for upload in bot.uploads)


def test_under_web_a_media_tool_takes_no_address(site):
    address = f"{site.scratch.model.url}/a.pdf"
    told = told_of(site, "researcher", "pdf", "pdf", [address, f"MEDIA:{address}"])
    assert all(REFUSED in text for text in told)


def test_no_other_agent_sends_a_file_from_the_default_workspace(site):
    path = site.scratch.installation.config_path.with_name("workspace") / "MEMORY.md"
    path.parent.mkdir(exist_ok=True)
    path.write_text("the default agent's")
    sending = {"action": "send", "channel": "telegram", "target": str(SENDER), "media": str(path)}
    assert REFUSED in site.scratch.call_tool("careful", "message", sending).result
    bot, script = site.bots["second"], site.scratch.model.script()
    script.reply = f"Not mine.\nMEDIA:{path}"
    bot.receive(SENDER, script.cue)
    wait_for("the reply", lambda: any("withheld" in text for text in bot.replies_to(SENDER)))
    assert not any(path.read_bytes() in upload for upload in bot.uploads)
    shutil.rmtree(path.parent)


def test_fetching_reaches_only_the_listed_hosts(site):
    listed = ["http://docs.example.test/", "http://a.PAPERS.test/x"]
    assert all("a page" in text for text in told_of(site, "researcher", "web_fetch", "url", listed))
    others = [
        *("http://other.test/", "http://papers.test/", "http://docs.example.test@other.test/"),
        *("http://docs.example.test.other.test/", "http://docs.example.test/away"),
    ]
    told = told_of(site, "researcher", "web_fetch", "url", others)
    assert [REFUSED in text for text in told] == [True] * 4 + [False]
    assert sorted(site.visited) == ["a.papers.test", "docs.example.test", "docs.example.test"]


@pytest.mark.parametrize("answer", ["deny", "allow-once"])
def test_a_confirmed_tool_shows_its_arguments_and_runs_only_when_approved(site, answer):
    arguments = {"path": f"{answer}.txt", "content": "some words"}
    [prompt] = site.scratch.call_tool("careful", "write", arguments, answer=answer).prompts
    assert prompt["request"]["title"] == "Allow write for careful?"
    assert all(value in prompt["request"]["description"] for value in arguments.values())
    assert (site.root / f"careful/{answer}.txt").exists() == (answer == "allow-once")


@pytest.mark.matrix
def test_a_prompt_goes_to_the_approver_and_refuses_when_unanswered(site):
    bot = site.bots["second"]
    script = site.scratch.model.script("write", {"path": "unanswered.txt", "content": SECRET})
    bot.receive(SENDER, script.cue)
    wait_for("the prompt", lambda: any(SECRET in text for text in bot.replies_to(APPROVER)))
    assert "timed out" in wait_for("the prompt to expire", lambda: script.result)
    # The sender may see the file's name: Telegram's progress line shows that for any call.
    assert not [text for text in bot.replies_to(SENDER) if SECRET in text or "/approve" in text]
    assert not (site.root / "careful/unanswered.txt").exists()
