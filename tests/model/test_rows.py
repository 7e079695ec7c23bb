from tests.policies import resolved

SETTINGS = [
    "exec ask",
    "on gateway",
    "allow /usr/bin/df (-h | -i)",
    "safe-bins wc",
    "fallback allowlist",
    "inline-eval allow",
    "sandbox non-main workspace ro",
    'tools plugin "lobster"',
    "files anywhere",
    'skills "two words"',
    'browser profile "work" evaluate',
    "heartbeat every 2h",
    "elevated from telegram ${OWNER}",
    "delegate self",
]


def test_each_setting_is_described_in_its_own_words_with_its_line():
    posture = resolved("\n".join(["level x {", *SETTINGS, "}"])).levels["x"].posture
    rows = [row for row in posture.rows() if row.item != "session_status"]
    assert [(str(row), row.place.line) for row in rows] == [
        (setting, line) for line, setting in enumerate(SETTINGS, start=2)
    ]


def test_the_summary_has_one_text_for_each_capability():
    summary = resolved("level x { tools read }").levels["x"].posture.summary()
    assert summary["tools"] == "read, session_status"
    assert (summary["exec"], summary["skills"], summary["heartbeat"]) == ("deny", "none", "off")


def test_a_channel_is_described_in_its_own_words():
    settings = ['dm pairing "1"', 'groups allowlist "-1" from "2"', "agent a", 'prompts "1"']
    policy = resolved(f"level x {{}}\nagent a: x\nchannel telegram {{ {'; '.join(settings)} }}")
    assert list(map(str, policy.deployment.channels["telegram", None].rows())) == settings
