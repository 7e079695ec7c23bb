import pytest

from clawc.workflows.audit.delivery import is_group

HOURS = 'hours 08:00-22:00 "Europe/Helsinki"'
CHANNEL = 'channel telegram {{ dm allowlist "1"; {} }}'


def beating(host, target="none", groups="groups off", **options):
    settings = f"heartbeat every 30m {{ {HOURS}; target {target} }}"
    return host(settings, CHANNEL.format(groups), **options)


def test_passes(host, line):
    ops = beating(host, 'telegram "1"', line=line)
    assert ops.status("heartbeats") == ops.status("delivery") == "pass"
    assert ops.said("heartbeats") == 'wakes every 30m, 08:00-22:00 "Europe/Helsinki"'


def test_hours_must_be_chosen(host):
    assert host("heartbeat every 30m").failure("heartbeats")["key"].endswith("activeHours")


def test_all_day_can_be_chosen(host):
    assert host('heartbeat every 30m { hours 00:00-24:00 "UTC" }').status("heartbeats") == "pass"


def test_a_replaced_heartbeat_does_not_keep_its_levels_hours(host):
    level = f"level day {{ heartbeat every 1h {{ {HOURS} }} }}"
    ops = host(rest=f"{level}\nagent night extends day {{ heartbeat every 2h }}")
    assert ops.failure("heartbeats")["agents"] == ["night"]


def test_the_interval_must_be_chosen(host):
    ops = beating(host)
    del ops.agent("ops")["heartbeat"]["every"], ops.config["agents"]["defaults"]["heartbeat"]
    first = ops.item("heartbeats")["findings"][0]
    assert first["status"] == "fail" and "default interval" in first["message"]


def test_an_unknown_zone(host):
    ops = beating(host)
    ops.agent("ops")["heartbeat"]["activeHours"]["timezone"] = "Europe/Berln"
    assert "does not know the time zone" in ops.said("heartbeats")


def test_only_the_newer_line_needs_the_scheduler(host, line):
    ops = beating(host, line=line)
    ops.config["cron"]["enabled"] = False
    keys = [one["key"] for one in ops.item("heartbeats")["findings"] if one["status"] == "fail"]
    assert keys == ([] if line == "2026.7" else ["cron.enabled"])


def test_the_scheduler_is_off_by_a_variable(host):
    ops = beating(host)
    (ops.state_dir / ".env").write_text("OPENCLAW_SKIP_CRON=1\n")
    assert ops.failure("heartbeats")["key"] == "OPENCLAW_SKIP_CRON"


def test_a_group_passes_only_when_the_policy_names_it(host, line):
    ops = beating(host, 'telegram "-100123"', line=line)
    assert ops.status("delivery") == "pass"
    ops.agent("ops")["heartbeat"]["to"] = "-100999"
    assert '"-100999" (a group)' in ops.failure("delivery")["message"]


@pytest.mark.parametrize(
    ("groups", "status"), [("groups off", "pass"), ('groups allowlist "-5"', "fail")]
)
def test_the_last_conversation_may_be_a_group(host, groups, status):
    assert beating(host, "last", groups).status("delivery") == status


@pytest.mark.parametrize(
    ("channel", "person", "group", "either"),
    [
        ("telegram", "telegram:12", "-10012:topic:4", "@news"),
        ("whatsapp", "+15551234567", "1203@g.us", "family"),
        ("signal", "uuid:ab", "signal:group:ab", "ab=="),
        ("imessage", "a@example.com", "chat_guid:iMessage;+;chat1", "chat_id:4"),
        ("discord", "user:1", "channel:1", "1"),
        ("slack", "user:U1", "channel:C1", "general"),
        ("matrix", "@a:example.org", "#ops:example.org", "!ab:example.org"),
        ("msteams", "user:ab", "conversation:19:a@thread.tacv2", "Sales"),
        ("mattermost", "@ann", "#ops", "abc"),
    ],
)
def test_recipients(channel, person, group, either):
    assert [is_group(channel, one) for one in (person, group, either)] == [False, True, None]
