"""Ids that match nobody stay in the config, and grant nothing."""

import pytest

from tests.workflows.importer.choices import wider
from tests.workflows.importer.importing import imported

APPROVALS = {"telegram": {"execApprovals": {"enabled": True, "approvers": ["ID_1"]}}}


@pytest.mark.parametrize(
    "guilds",
    [{"${SERVER}": {}}, {"1": {"channels": {"$${ROOM}": {"requireMention": False}}}}],
)
def test_a_room_stays_under_groups_that_are_off(guilds):
    result = imported({"channels": {"discord": {"groupPolicy": "allowlist", "guilds": guilds}}})
    discord = result.deployed.config.data["channels"]["discord"]
    assert (discord["groupPolicy"], discord["guilds"], wider(result)) == ("disabled", guilds, [])


def test_an_escaped_sender_stays_under_elevated_access_that_is_off():
    lists = {"discord": ["$${ADMIN}"]}
    result = imported({"tools": {"elevated": {"enabled": True, "allowFrom": lists}}})
    elevated = result.deployed.config.data["tools"]["elevated"]
    assert elevated == {"enabled": False, "allowFrom": lists}


def test_an_approver_whom_openclaw_drops_stays():
    result = imported({"channels": APPROVALS})
    client = result.deployed.config.data["channels"]["telegram"]["execApprovals"]
    assert client == {"enabled": False, "approvers": ["ID_1"]}
    assert "drops an approver" in result.said


def test_the_owners_approve_in_place_of_a_dropped_approver():
    result = imported({"channels": APPROVALS, "commands": {"ownerAllowFrom": ["telegram:7"]}})
    assert result.channel("telegram")["prompts"] == '"7"'


def test_ids_beside_a_wildcard_stay():
    block = {"allowFrom": ["*", "bot_1"], "accounts": {"a": {"allowFrom": ["bot_2", "*"]}}}
    result = imported({"channels": {"clickclack": block}})
    deployed = result.deployed.config.data["channels"]["clickclack"]
    assert (deployed, wider(result)) == ({**block, "enabled": True}, [])
