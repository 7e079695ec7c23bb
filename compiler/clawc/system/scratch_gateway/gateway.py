"""A Gateway process and the operator's connection to it."""

import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from clawc.releases.catalog import DEFAULT_TARGET, RELEASES, line_for_version
from clawc.system.scratch_gateway.installation import SKIP_CHANNELS, Installation, Json
from clawc.system.scratch_gateway.loopback import free_port
from clawc.system.scratch_gateway.overlay import (
    interlock_on_scratch,
    merged,
    outside_channels_off,
    overlay,
    with_tool_search,
)
from clawc.system.scratch_gateway.process import Process
from clawc.system.scratch_gateway.rpc import Connection, DisconnectedError, RpcError
from clawc.system.scratch_gateway.waiting import PATIENCE_SECONDS, ScratchError, wait_for

_RELOAD_OUTCOME = re.compile(
    r"config (?:(?P<applied>hot reload applied)"
    r"|(?P<restart>change requires gateway restart.*)"
    r"|(?P<refused>(?:reload|restart) (?:skipped \(invalid|failed|disabled).*))"
)


class Gateway:
    def __init__(self, installation: Installation, model_url: str) -> None:
        self.port = free_port()
        self.token = secrets.token_hex(24)
        self._installation = installation
        self._model_url = model_url
        self.version = installation.version()
        self.release = line_for_version(self.version) or RELEASES[DEFAULT_TARGET]
        self._revision = 0
        self.has_approver = True
        self._process: Process | None = None
        self._connection: Connection | None = None

    @property
    def running(self) -> bool:
        return self._process is not None

    @property
    def rpc(self) -> Connection:
        if self._connection is None:
            raise ScratchError("the Gateway is not running")
        return self._connection

    @property
    def model_path(self) -> str:
        """Where the newest config sends model requests, which tells it from every older one."""
        return f"/revision-{self._revision}/v1"

    def log(self) -> str:
        return self._process.output() if self._process else ""

    def runnable(self, config: Mapping[str, Any]) -> Json:
        """Return `config` with the scratch overlay, as the one that turns must now run under."""
        self._revision += 1
        keys = overlay(
            version=self.version,
            download_switch=self.release.model_download_switch,
            port=self.port,
            token=self.token,
            model_url=self._model_url + self.model_path,
            log_file=self._installation.root / "gateway.jsonl",
        )
        keys = merged(
            keys, interlock_on_scratch(config, self._installation.guard_folder, self.port)
        )
        if SKIP_CHANNELS not in self._installation.env:
            keys = merged(keys, outside_channels_off(config))
        return merged(with_tool_search(config), keys)

    def run_channels(self, wanted: bool) -> None:
        """Set whether channels that have a stand-in start. A change stops the Gateway."""
        env = self._installation.env
        if wanted == (SKIP_CHANNELS in env):
            self.stop()
            if wanted:
                del env[SKIP_CHANNELS]
            else:
                env[SKIP_CHANNELS] = "1"

    def start(self) -> None:
        self._process = self._installation.start("gateway", ["gateway", "run"])
        self._connect()

    def stop(self) -> None:
        process, self._process = self._process, None
        try:
            self._disconnect()
        finally:
            if process:
                process.stop()

    def set_config(self, config: Mapping[str, Any]) -> None:
        """Write the config. If the Gateway is running, return once it is in force."""
        if self.running and self._installation.lacks_guard(config):
            self.stop()  # A running Gateway does not look for new plugins.
            self.set_config(config)
            self.start()
            return
        logged = len(self.log())
        self._installation.write_config(self.runnable(config))
        if self.running:
            self.wait_for_reload(logged)

    def wait_for_reload(self, logged: int, seconds: float = PATIENCE_SECONDS) -> None:
        """Return once a change of config is in force. `logged` is the log's length before it."""
        # Only 2026.9 reports reloads over RPC. A misread log cannot pass for success, because
        # each turn also checks `model_path`.
        outcome = wait_for("the config to reload", lambda: self._reload_outcome(logged), seconds)
        if outcome["refused"]:
            raise ScratchError(f"OpenClaw did not take the config: {outcome['refused']}")
        if "deferring" in (outcome["restart"] or ""):  # for minutes, if a prompt was left open
            self.stop()
            self.start()
        elif outcome["restart"]:
            wait_for("the Gateway to restart", lambda: self.rpc.closed)
        if self.rpc.closed:
            self._connect()

    def require_running(self) -> None:
        if self._process:
            self._process.require_running("the Gateway")

    @contextmanager
    def without_approver(self) -> Iterator[None]:
        """Leave nobody connected who could answer a prompt."""
        self.has_approver = False
        try:
            self._connect()
            yield
        finally:
            self.has_approver = True
        self._connect()

    def _reload_outcome(self, since: int) -> re.Match[str] | None:
        self.require_running()
        return _RELOAD_OUTCOME.search(self.log(), since)

    def _connect(self) -> None:
        self._disconnect()
        self._connection = wait_for("the Gateway to start", self._try_connecting)

    def _try_connecting(self) -> Connection | None:
        self.require_running()
        scopes, caps = ["operator.admin", "operator.approvals"], ["tool-events"]
        if self.has_approver:
            caps += ["exec-approvals", "plugin-approvals"]
        elif self.release.admins_are_approvers:
            scopes = ["operator.read", "operator.write"]
        try:
            return Connection(self.port, self.token, scopes, caps)
        except DisconnectedError:
            return None
        except RpcError as refusal:
            if refusal.error.get("code") == "UNAVAILABLE":
                return None
            raise

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()
