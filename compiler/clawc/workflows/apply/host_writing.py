"""Installs a host's approvals through OpenClaw's own command line, and reads them back."""

import json
import time

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.limits import APPROVALS_BYTES
from clawc.diagnostics.place import Key
from clawc.model.gateway.documents import Document, JsonObject
from clawc.system.state.loading import gateway_approvals
from clawc.system.state.openclaw_program import OpenClawError
from clawc.workflows.apply.host_documents import say_the_same
from clawc.workflows.apply.installation import Installation
from clawc.workflows.apply.order import HostWrite

# A config change can restart the Gateway, and its nodes then take a while to come back.
RECONNECT_SECONDS = 90
_RETRY_SECONDS = 2
_SOCKET_ALLOWANCE = 512


def require_small_enough(write: HostWrite) -> None:
    if len(_text(write.document.data)) + _SOCKET_ALLOWANCE > APPROVALS_BYTES:
        message = f"the approvals of {write.host} are over the 1 MB that OpenClaw takes"
        hint = "put fewer agents or rules on this host"
        raise InputError(Diagnostic("too-large", message, Key(write.host), hint))


def install(installation: Installation, write: HostWrite, *, is_patient: bool = False) -> None:
    """Store a host's approvals, and read them back.

    `approvals set` can exit 0 having stored something else, or nothing.
    """
    deadline = time.monotonic() + (RECONNECT_SECONDS if is_patient and write.node else 0)
    while True:
        try:
            stored = _set(installation, write.node, write.document)
            break
        except OpenClawError:
            if time.monotonic() >= deadline:
                raise
            installation.tell(f"waiting for {write.host}")
            time.sleep(_RETRY_SECONDS)
    if not say_the_same(stored, write.document):
        message = f"OpenClaw did not store the approvals that it was given for {write.host}"
        hint = "make sure that nothing else is writing them, and run this again"
        raise InputError(Diagnostic("not-stored", message, Key(write.host), hint))


def uninstall(installation: Installation, write: HostWrite) -> None:
    """Put a host's previous approvals back if they changed, as they may after a failed write."""
    if not say_the_same(stored_on(installation, write.node), write.previous):
        install(installation, HostWrite(write.node, write.document, write.previous))


def stored_on(installation: Installation, node: str | None) -> Document:
    if node is not None:
        return installation.openclaw.node_approvals(node)
    return gateway_approvals(installation.read_again())


def _set(installation: Installation, node: str | None, document: Document) -> Document:
    data = {name: value for name, value in document.data.items() if name != "socket"}
    arguments = ("approvals", "set", "--stdin", "--json")
    if node is None:
        # 2026.7 stores a local document as it comes, and would drop the socket's token.
        socket = stored_on(installation, None).data.get("socket")
        text = _text({**data, "socket": socket} if socket else data)
        installation.openclaw.run(*arguments, stdin=text)
        return stored_on(installation, None)
    # The node answers with what it has stored.
    answer = installation.openclaw.json(*arguments, f"--node={node}", stdin=_text(data))
    stored = answer.get("file") if isinstance(answer, dict) else None
    if isinstance(stored, dict):
        return Document(document.name, stored)
    return stored_on(installation, node)


def _text(data: JsonObject) -> str:
    return json.dumps(data, separators=(",", ":"))
