"""Backups, the stray file, standing grants and paired senders."""

import re
import shlex

import pytest

from tests.workflows.drift.states import copied, put, write_json


def only_change(deployed):
    status, result = deployed.drift()
    (change,) = result["changes"]
    assert status == 3
    return change


def back_up(deployed, suffix, key, value):
    backup = copied(deployed.config)
    put(backup, key, value)
    write_json(deployed.state_dir / f"openclaw.json{suffix}", backup)


@pytest.mark.parametrize("suffix", [".bak", ".last-good"])
def test_a_looser_backup(deployed, suffix):
    back_up(deployed, suffix, "tools.exec.mode", "full")
    change = only_change(deployed)
    assert (change["capability"], change["direction"]) == ("rollback", "looser")
    assert change["new_place"]["file"].endswith(suffix)
    assert change["after"].endswith("exec")


def test_backups_that_cannot_loosen(deployed):
    back_up(deployed, ".bak", "channels.telegram.dmPolicy", "disabled")
    back_up(deployed, ".bak.1", "tools.exec.mode", "full")
    (deployed.state_dir / "openclaw.json.last-good").write_text("{ cut short")
    assert deployed.drift("--fail-on", "change")[0] == 0


def test_a_backup_is_not_blamed_for_the_approvals(deployed):
    back_up(deployed, ".bak", "gateway.port", 1)
    deployed.approvals["agents"]["ops"]["allowlist"].append({"pattern": "/usr/bin/id"})
    deployed.save()
    assert only_change(deployed)["capability"] == "allow"


def test_a_backup_that_cannot_be_read_is_unknown(deployed):
    (deployed.state_dir / "openclaw.json.bak").write_bytes(b'{"a": "\xff"}')
    assert only_change(deployed)["direction"] == "unknown"


def test_a_stray_approvals_file(newer):
    write_json(newer.approvals_file, newer.approvals)
    change = only_change(newer)
    assert change["capability"] == "stray-file"
    assert change["new_place"]["file"] == str(newer.approvals_file)


def test_only_a_grant_in_force_counts(newer):
    newer.grant("expired", "id", expires=1)
    newer.grant("revoked", "id", revoked=1)
    newer.grant("g-1", "id", expires=2**60)
    change = only_change(newer)
    assert (change["capability"], change["agent"]) == ("standing-grant", "ops")
    assert "`openclaw approvals grants revoke g-1`" in change["hint"]


@pytest.mark.parametrize(
    ("channel", "account"), [("telegram", "default"), ("telegram", "a-b"), ("discord", "default")]
)
def test_a_sender_paired_where_the_policy_has_no_pairing(deployed, channel, account):
    deployed.pair_sender(channel, "666", account)
    change = only_change(deployed)
    assert (change["capability"], change["item"]) == ("pairing", "666")
    assert f"channel {channel}" in change["after"]
    assert (account in change["after"]) == (account != "default")


def test_senders_whom_the_policy_admits(deployed):
    deployed.pair_sender("slack", "U1")
    deployed.pair_sender("telegram", "111")
    assert deployed.drift("--fail-on", "change")[0] == 0


@pytest.mark.parametrize("sender", ["666", "o'$(x)\"; DROP"])
def test_the_advised_statement_unpairs_that_sender_alone(newer, sender):
    newer.pair_sender("telegram", sender)
    newer.pair_sender("telegram", "zz")
    hints = {change["item"]: change["hint"] for change in newer.drift()[1]["changes"]}
    _, database, statement = shlex.split(re.search("`(.*?)`", hints[sender])[1])
    newer.sql(statement)
    assert (database, only_change(newer)["item"]) == (str(newer.database), "zz")


def test_a_plugins_leave_to_take_chats_is_looser_until_the_advice_is_followed(deployed):
    row = "/opt/codex", "telegram", "night", "codex"
    deployed.sql("INSERT INTO plugin_binding_approvals VALUES (?, ?, ?, ?)", *row)
    change = only_change(deployed)
    assert (change["capability"], change["direction"]) == ("plugin-grant", "looser")
    assert 'codex may take over any chat on channel telegram account "night"' in change["after"]
    deployed.sql(shlex.split(re.search("`(.*?)`", change["hint"])[1])[2])
    assert deployed.drift("--fail-on", "change")[0] == 0


def test_a_file_of_senders_with_no_account(older):
    write_json(older.state_dir / "credentials/telegram-allowFrom.json", {"allowFrom": [666]})
    assert only_change(older)["after"] == '"666" is paired on channel telegram'


def test_a_damaged_file_of_senders_is_unknown(older):
    file = older.state_dir / "credentials/telegram-allowFrom.json"
    file.parent.mkdir()
    file.write_text("{")
    change = only_change(older)
    assert (change["direction"], change["new_place"]["file"]) == ("unknown", str(file))
