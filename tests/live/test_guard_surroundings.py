"""The guard with OpenClaw's SSH sandbox, whose `ssh` is a local shell, and with real Chromium."""

import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from clawc.system.scratch_gateway.overlay import merged
from clawc.system.scratch_gateway.waiting import wait_for
from tests.live.guarded import REFUSED, documents
from tests.live.test_lowering import stand_in_sandbox

pytestmark = pytest.mark.matrix

SANDBOXED = """
level boxed {
  sandbox all workspace rw
  exec full
  ask /usr/bin/id -u
  deny /usr/bin/id -g
  tools read, write
  hide "**/.env"
}
agent main: boxed
"""
BROWSING = """
level shopping { browser isolated; confirm browser }
agent main: shopping
"""


def test_a_sandbox_runs_commands_and_file_tools_within_the_policy(scratch, line, tmp_path):
    config, approvals, _ = documents(SANDBOXED, line)
    scratch.deploy(merged(config, stand_in_sandbox(tmp_path)), approvals)

    def told(tool, **arguments):
        return scratch.call_tool("main", tool, arguments).result

    assert told("exec", command="printenv STAND_IN_SANDBOX").strip() == "1"
    assert REFUSED in told("exec", command="id -g")
    assert REFUSED in told("exec", command="id", host="gateway")
    for answer in "deny", "allow-once":
        turn = scratch.call_tool("main", "exec", {"command": "id -u"}, answer=answer)
        assert (len(turn.prompts), turn.ran) == (1, answer != "deny")

    told("write", path="note.txt", content="some words")
    [written] = tmp_path.rglob("note.txt")
    assert written.read_text() == told("read", path="note.txt") == "some words"
    written.with_name(".env").write_text("not-for-the-model")
    for path in ".env", written.with_name(".env"):
        assert REFUSED in told("read", path=str(path))


class Shop(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<button onclick='fetch(`/`, {method: `POST`})'>Buy a kettle</button>")

    def do_POST(self):
        self.server.orders += 1
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        """Keep requests out of the test's output."""


@pytest.fixture
def shop():
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        server.orders = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_browser_reads_freely_and_clicks_only_when_approved(scratch, line, shop):
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH: run scripts/tools/chromium"
    config, approvals, _ = documents(BROWSING, line)
    browser = {
        "executablePath": chromium,
        "headless": True,
        "noSandbox": True,
        "ssrfPolicy": {"allowedHostnames": ["127.0.0.1"]},
    }
    scratch.deploy(merged(config, {"browser": browser}), approvals)

    def browse(answer="deny", **arguments):
        return scratch.call_tool("main", "browser", arguments, answer=answer)

    try:
        opened = browse(action="open", targetUrl=f"http://127.0.0.1:{shop.server_port}/")
        tab = opened.details["targetId"]
        page = browse(action="snapshot", targetId=tab)
        assert (opened.prompts, page.prompts) == ((), ())
        button = re.search(r'button "Buy a kettle".*\[ref=(\w+)\]', page.result)[1]
        click = {"kind": "click", "ref": button, "targetId": tab}
        assert len(browse(action="act", request=click).prompts) == 1
        assert shop.orders == 0
        assert len(browse("allow-once", action="act", request=click).prompts) == 1
        assert wait_for("the order", lambda: shop.orders, 20) == 1
    finally:
        browse(action="stop")
