"""Calls the user's `openclaw` on one installation."""

import json
import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import masked, secrets_in
from clawc.model.gateway.documents import Document
from clawc.releases.support import VERSION, too_old
from clawc.system.state.loading import load_state
from clawc.system.state.paths import StatePaths, is_described_by_variables

TIMEOUT_SECONDS = 120
_LINES_QUOTED, _CHARACTERS_QUOTED = 4, 900
_CHOOSE_AN_INSTALLATION = ("OPENCLAW_PROFILE", "OPENCLAW_GATEWAY_URL", "OPENCLAW_GATEWAY_PORT")


class OpenClawError(InputError):
    """`openclaw` failed, hung, or printed something unexpected."""


@dataclass(frozen=True, slots=True)
class OpenClaw:
    """Runs the `openclaw` program for one installation.

    Any call may make OpenClaw roll a config that looks damaged back to its `.bak`.

    `keeps_config` forbids that, and every other write to the config, from 2026.9.4 on. Earlier
    releases ignore it, so a caller first checks `State.looks_damaged`.
    """

    program: Path
    paths: StatePaths
    timeout: float = TIMEOUT_SECONDS
    keeps_config: bool = False
    holds: tuple[int, ...] = ()  # descriptors of locks that must last as long as a call does

    def run(self, *arguments: str, stdin: str = "", statuses: tuple[int, ...] = (0,)) -> str:
        """Run `openclaw`, and return its standard output, which may hold secrets.

        Pass a user's name as `--option=NAME`, so that it cannot be taken for an option.
        """
        try:
            status, output, errors = self._finished(arguments, stdin)
        except subprocess.TimeoutExpired:
            raise self._failure(arguments, f"gave no answer in {self.timeout:g} s") from None
        except OSError as error:
            raise self._failure(arguments, f"could not start: {error.strerror}") from None
        if status not in statuses:
            raise self._failure(arguments, f"failed (status {status})", errors.strip() or output)
        return output

    def json(self, *arguments: str, stdin: str = "", statuses: tuple[int, ...] = (0,)) -> Any:
        """Run a command that has `--json`, and parse its output, skipping warnings around it."""
        lines = self.run(*arguments, stdin=stdin, statuses=statuses).splitlines(keepends=True)
        for start, line in enumerate(lines):
            if line.startswith(("{", "[")):
                with suppress(ValueError, RecursionError):
                    return json.JSONDecoder().raw_decode("".join(lines[start:]))[0]
        raise self._failure(arguments, "printed no JSON")

    def version(self) -> str:
        """Return its version. Raises InputError for one that is too old."""
        found = VERSION.search(self.run("--version"))
        if not found:
            raise self._failure(("--version",), "printed no version")
        if refusal := too_old(found[0]):
            raise InputError(refusal)
        return found[0]

    def node_approvals(self, node: str) -> Document:
        """Fetch a node's approvals. The Gateway must be running, and the node online.

        The result may be a Windows companion's: see `is_companion`.
        """
        arguments = ("approvals", "get", f"--node={node}", "--json")
        answer, name = self.json(*arguments), f"approvals of node {node}"
        if isinstance(answer, dict) and isinstance(answer.get("file"), dict):
            return Document(name, answer["file"])
        if isinstance(answer, dict) and is_companion(Document(name, answer)):
            return Document(name, answer)
        raise self._failure(arguments, "printed no approvals")

    def _finished(self, arguments: tuple[str, ...], stdin: str) -> tuple[int, str, str]:
        with subprocess.Popen(
            [self.program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self._environment(),
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            pass_fds=self.holds,
        ) as process:
            try:
                output, errors = process.communicate(stdin, self.timeout)
            except BaseException:
                _end(process)
                raise
        return process.returncode, output, errors

    def _environment(self) -> dict[str, str]:
        paths, dropped = self.paths, ["OPENCLAW_CONTAINER"]
        if "OPENCLAW_STATE_DIR" in os.environ and not is_described_by_variables(paths.state_dir):
            dropped += _CHOOSE_AN_INSTALLATION
        return {
            **{name: value for name, value in os.environ.items() if name not in dropped},
            "OPENCLAW_STATE_DIR": str(paths.state_dir.absolute()),
            "OPENCLAW_CONFIG_PATH": str(paths.config.absolute()),
            "OPENCLAW_OAUTH_DIR": str(paths.credentials.absolute()),
            "OPENCLAW_NO_AUTO_UPDATE": "1",
            "NO_COLOR": "1",
            **({"OPENCLAW_CONFIG_READONLY": "1"} if self.keeps_config else {}),
        }

    def _failure(self, arguments: tuple[str, ...], what: str, said: str = "") -> OpenClawError:
        message = f"`openclaw {' '.join(arguments)}` {what}"
        if quoted := self._quoted(said):
            message += f": {quoted}"
        hint = "run that command yourself, on the same state directory, to see more"
        return OpenClawError(Diagnostic("openclaw-failed", message, Key(str(self.program)), hint))

    def _quoted(self, said: str) -> str:
        """Return an excerpt of OpenClaw's output with secrets masked.

        It is empty if the installation cannot be read to learn which secrets to mask.
        """
        try:
            text = masked(said, self._secrets()) if said.strip() else ""
        except InputError:
            return ""
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        # The reason comes first, unless warnings do.
        del lines[_LINES_QUOTED:-_LINES_QUOTED]
        return " ".join(lines)[:_CHARACTERS_QUOTED]

    def _secrets(self) -> Iterator[str]:
        state = load_state(self.paths)
        for document in (state.documents.config, state.documents.gateway, *state.backups):
            yield from secrets_in(document.data if document else None)
        yield from secrets_in(dict(os.environ))


def find_openclaw(paths: StatePaths, *, keeps_config: bool = False) -> OpenClaw | None:
    found = shutil.which("openclaw")
    return OpenClaw(Path(found), paths, keeps_config=keeps_config) if found else None


def require_openclaw(paths: StatePaths, *, keeps_config: bool = False) -> OpenClaw:
    if program := find_openclaw(paths, keeps_config=keeps_config):
        return program
    hint = "run clawc on the Gateway's host, as the user who runs OpenClaw"
    raise OpenClawError(Diagnostic("no-openclaw", "`openclaw` is not on PATH", None, hint))


def is_companion(document: Document) -> bool:
    """Return whether this is a Windows companion app's policy, which clawc does not model."""
    data = document.data
    return "defaultAction" in data or (
        "agents" not in data and bool(data.keys() & {"rules", "enabled"})
    )


def _end(process: "subprocess.Popen[str]") -> None:
    """Kill the process and its group, since `openclaw` restarts itself as a child."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
