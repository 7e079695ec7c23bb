"""A change through `set` is `tighter` or `same` only where its effect is known."""

import pytest

from clawc.proof.pipeline import check_text
from clawc.workflows.diff.policies import compare_policies
from tests.policies import resolved

HEAD = """
import std.levels
agent a extends observer { delegate self }
channel telegram { dm allowlist "1"; groups open }
channel telegram account "w" { dm allowlist "1" }
channel discord { groups allowlist "1" }
channel whatsapp { dm allowlist "+15550100" }
"""
TELEGRAM = "channels.telegram"
ROOM, ROOMS = f'{TELEGRAM}.groups."-1001"', f'{TELEGRAM}.groups."*"'
ACCOUNT = f"{TELEGRAM}.accounts.w"
MOCK = 'tools.byProvider.mock.deny = ["write"]'


def directions(old, new):
    return {change.direction.value for change in compare_policies(resolved(old), resolved(new))}


def with_sets(*lines, head=HEAD):
    return head + "gateway {\n" + "".join(f"set {line}\n" for line in lines if line) + "}"


def errors(text):
    return [one for one in check_text(text).diagnostics if one.severity == "error"]


@pytest.mark.parametrize(
    ("kept", "added", "direction"),
    [
        (MOCK, 'tools.byProvider."mock/m".deny = ["read"]', "unknown"),
        (MOCK, 'tools.byProvider.other.deny = ["read"]', "tighter"),
        (MOCK, 'tools.byProvider.mock.allow = ["read"]', "tighter"),
        (f'{ROOMS}.tools.deny = ["read"]', f'{ROOM}.tools.allow = ["read"]', "unknown"),
        (f'{ROOMS}.tools.deny = ["read"]', f'{ROOM}.tools.deny = ["read", "ls"]', "tighter"),
        (f'{ROOMS}.skills = ["notes"]', f'{ROOM}.systemPrompt = "x"', "unknown"),
        (f'{ROOM}.tools.deny = ["read"]', f'{ROOM}.toolsBySender = {{"*": {{}}}}', "unknown"),
        (f'{ROOM}.tools.deny = ["read"]', f'{TELEGRAM}.groups."-2".tools.deny = ["ls"]', "tighter"),
        (f"{TELEGRAM}.actions.poll = false", f"{ACCOUNT}.actions.reactions = false", "unknown"),
        (f"{TELEGRAM}.actions.poll = false", f"{ACCOUNT}.actions.reactions = true", "unknown"),
        ("", f"{ACCOUNT}.actions.reactions = false", "tighter"),
        ('commands.allowFrom."*" = ["1"]', 'commands.allowFrom.telegram = ["1"]', "unknown"),
        ("", f"{TELEGRAM}.actions.sticker = true", "looser"),
        ("", "channels.discord.voice.daveEncryption = true", "looser"),
        ("", "channels.whatsapp.selfChatMode = false", "tighter"),
        ("", "tools.links.enabled = false", "tighter"),
        ("", "tools.media.audio.enabled = false", "tighter"),
    ],
)
def test_an_added_line(kept, added, direction):
    assert directions(with_sets(kept), with_sets(kept, added)) == {direction}


@pytest.mark.parametrize(
    ("kept", "removed"),
    [
        ([], "channels.whatsapp.selfChatMode = false"),
        ([], "tools.links.enabled = false"),
        (
            ["channels.discord.voice.daveEncryption = true"],
            "channels.discord.voice.enabled = false",
        ),
        ([f"{TELEGRAM}.actions.sticker = true"], f"{ACCOUNT}.actions.poll = true"),
        (
            [f"{TELEGRAM}.actions.poll = false", f"{ACCOUNT}.actions.reactions = false"],
            f"{ACCOUNT}.actions.poll = false",
        ),
    ],
)
def test_a_removed_line_may_widen(kept, removed):
    assert directions(with_sets(*kept, removed), with_sets(*kept)) & {"looser", "unknown"}


def test_a_list_for_subagents_lifts_denials_on_2026_7_only():
    line = 'tools.subagents.tools.allow = ["cron"]'
    old, new = (f'target "{name}"{HEAD}' for name in ("2026.7", "2026.8"))
    assert directions(old, with_sets(line, head=old)) == {"unknown"}
    assert directions(new, with_sets(line, head=new)) == {"tighter"}
    assert "unknown" in directions(with_sets(line, head=new), with_sets(line, head=old))


def test_another_target_changes_what_absent_keys_mean():
    old, new = (resolved(f'target "{name}"{HEAD}') for name in ("2026.8", "2026.9"))
    changes = {change.item: change.direction.value for change in compare_policies(old, new)}
    assert changes["agents.defaults.subagents.maxSpawnDepth"] == "looser"


def test_a_ceilings_folder_counts_without_file_tools():
    text = "level l {}\nagent a: l\nceiling c\nlevel c { tools memory_search; FOLDER }"
    old, new = text.replace("FOLDER", ""), text.replace("FOLDER", 'folder "/srv" ro')
    assert (directions(old, new), directions(new, old)) == ({"looser"}, {"tighter"})


def test_an_accept_for_a_kept_config_is_looser():
    text = "import std.levels\nagent a extends operator { allow /opt/scripts/x.sh; ACCEPT }"
    accepting = text.replace("ACCEPT", 'accept writable-program "x"')
    assert directions(text.replace("ACCEPT", ""), accepting) == {"looser"}


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ('signal.transport = {kind: "managed-native", httpHost: "0.0.0.0"}', ["exposed-gateway"]),
        ('signal.transport = {kind: "managed-native", httpHost: "127.0.0.1"}', []),
        ('clickclack.model = "claude-cli/opus"', ["other-runtime"]),
        ('discord.voice.model = "claude-cli/opus"', ["other-runtime"]),
        ('discord.voice.model = "anthropic/opus"', []),
    ],
)
def test_a_channels_detail_raises_its_risk(line, codes):
    head = f"import std.levels\nagent a: observer\nchannel {line.partition('.')[0]} {{}}\n"
    assert [one.code for one in errors(with_sets(f"channels.{line}", head=head))] == codes


HELD = "import std.levels\nimport std.ceilings\nceiling personal\nagent a: observer\n"


def test_spelling_out_the_default_workspace_exceeds_nothing():
    assert not errors(with_sets('agents.defaults.workspace = "~/.openclaw/workspace"', head=HELD))


def test_the_error_for_another_workspace_offers_the_folder():
    line = 'agents.defaults.workspace = "/srv/ws"'
    head = "level l { tools read; FOLDER }\nceiling l\nagent a: l\n"
    grant = 'folder "/srv/ws" ro'
    refusals = errors(with_sets(line, head=head.replace("FOLDER", "")))
    assert [f"add `{grant}`" in one.label for one in refusals] == [True, True]
    assert not errors(with_sets(line, head=head.replace("FOLDER", grant)))
