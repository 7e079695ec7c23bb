"""State directories of both release lines, laid out as OpenClaw lays them out."""

import json
import sqlite3
from contextlib import closing

from clawc.model.gateway.documents import value_at
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.emit.files import guard_files
from clawc.releases.catalog import RELEASES
from clawc.system.state.guard_folder import replace_guard
from clawc.system.state.interlock import INTERLOCK_COMMAND
from clawc.system.state.paths import StatePaths
from tests.policies import resolved
from tests.program import clawc

LINES = tuple(RELEASES)
POLICY = """
agent ops extends base {
  default
  exec allowlist
  allow /usr/bin/df -h
  skills disk-check
  heartbeat every 30m { hours 08:00-22:00 "Europe/Helsinki" }
}
agent main extends base { exec ask }
agent careful extends base { exec always-ask }
agent docs extends base { tools write }
agent boxed extends base { sandbox all; exec full }
agent builder extends base { exec allowlist; on node build-mac; allow /usr/bin/uname -a }
level base { tools read }
node build-mac {}
channel telegram { dm allowlist "111"; agent ops; prompts "111" }
channel slack { dm pairing; agent main }
"""
_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE schema_meta (meta_key, app_version);
CREATE TABLE exec_approvals_config (config_key PRIMARY KEY, raw_json);
CREATE TABLE channel_pairing_allow_entries (channel_key, account_id, entry);
CREATE TABLE device_pairing_paired
  (device_id, display_name, platform, role, roles_json, scopes_json);
CREATE TABLE plugin_binding_approvals (plugin_root, channel, account_id, plugin_id);
CREATE TABLE current_conversation_bindings (channel, account_id, conversation_id, record_json);
CREATE TABLE plugin_state_entries (plugin_id, namespace, entry_key, value_json);
CREATE TABLE cron_jobs (job_id, name, enabled, agent_id, job_json);
"""
_GRANTS_TABLE = """
CREATE TABLE operator_approval_standing_grants
  (grant_id, agent_id, cron_job_id, operation_binding, expires_at_ms, revoked_at_ms);
"""


class Deployed:
    """A policy as deployed under `root`. Change `config`, `approvals` or `nodes`, then `save`."""

    def __init__(self, root, line, policy, folder="state dir"):
        self.line, self.root, self.state_dir = line, root, root / folder
        self.config_file = self.state_dir / "openclaw.json"
        self.approvals_file = self.state_dir / "exec-approvals.json"
        self.database = self.state_dir / "state" / "openclaw.sqlite"
        self.in_database = RELEASES[line].approvals_in_database
        self.policy = root / "ops.clawpolicy"
        self.policy.write_text(f'target "{line}"\n{policy}', encoding="utf-8")
        built = emit(resolved(policy, line))
        self.config, self.approvals = copied(built.config.data), copied(built.gateway.data)
        self.nodes = {name: copied(node.data) for name, node in built.nodes.items()}
        self._create_database()
        self._install_guard()
        self.save()

    def _install_guard(self):
        paths = StatePaths(self.state_dir, self.config_file)
        replace_guard(paths, guard_files(self.config))
        if value_at(self.config, INTERLOCK_COMMAND):
            put(self.config, ".".join(INTERLOCK_COMMAND), str(paths.guard / "interlock.mjs"))

    def _create_database(self):
        self.database.parent.mkdir(parents=True)
        with closing(sqlite3.connect(self.database)) as connection:
            connection.executescript(_TABLES + (_GRANTS_TABLE if self.in_database else ""))
            connection.execute(f"PRAGMA user_version = {15 if self.in_database else 1}")
        version = RELEASES[self.line].tested_version if self.in_database else None
        self.sql("INSERT INTO schema_meta VALUES ('primary', ?)", version)

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.database)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(statement, values)

    def save(self):
        write_json(self.config_file, self.config)
        if self.in_database:
            text = json.dumps(self.approvals)
            self.sql("REPLACE INTO exec_approvals_config VALUES ('current', ?)", text)
        else:
            write_json(self.approvals_file, self.approvals)
        for name, document in self.nodes.items():
            write_json(self.root / f"{name}.json", document)

    def agent(self, name):
        agents = self.config["agents"]
        if "entries" in agents:
            return agents["entries"][name]
        return next(agent for agent in agents["list"] if agent["id"] == name)

    def add_agent(self, name):
        agents = self.config["agents"]
        if "entries" in agents:
            agents["entries"][name] = {}
        else:
            agents["list"].append({"id": name})

    def pair_sender(self, channel, sender, account="default"):
        if self.in_database:
            row = channel, account, sender
            self.sql("INSERT INTO channel_pairing_allow_entries VALUES (?, ?, ?)", *row)
        else:
            file = self.state_dir / "credentials" / f"{channel}-{account}-allowFrom.json"
            write_json(file, {"version": 1, "allowFrom": [sender]})

    def pair_node(self, name, platform="linux"):
        if self.in_database:
            row = f"id-{name}", name, platform, "node", '["node"]'
            self.sql("INSERT INTO device_pairing_paired VALUES (?, ?, ?, ?, ?, NULL)", *row)
        else:
            entry = {f"id-{name}": {"displayName": name, "platform": platform}}
            write_json(self.state_dir / "nodes" / "paired.json", entry)

    def grant(self, name, command, expires=None, revoked=None):
        row = name, "ops", "nightly", json.dumps({"v": 1, "command": command}), expires, revoked
        self.sql("INSERT INTO operator_approval_standing_grants VALUES (?, ?, ?, ?, ?, ?)", *row)

    def run(self, *options):
        files = [f"--node={name}={self.root / name}.json" for name in self.nodes]
        return clawc("drift", self.policy, "--state-dir", self.state_dir, *files, *options)

    def drift(self, *options):
        """The exit status and the JSON result."""
        outcome = self.run("--format", "json", *options)
        return outcome.status, json.loads(outcome.stdout)


def put(data, path, value):
    """Sets a dotted key, making the objects above it. None removes the key."""
    *above, last = path.split(".")
    for name in above:
        data = data.setdefault(name, {})
    if value is None:
        del data[last]
    else:
        data[last] = value


def copied(data):
    return json.loads(json.dumps(data))


def write_json(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(data, indent=2), encoding="utf-8")


def snapshot(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}
