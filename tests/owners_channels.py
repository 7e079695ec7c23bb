"""Owners' configs for the channels with no `dmPolicy` or `groupPolicy`. Secrets are made up."""

BOT = {"username": "bot", "accessToken": "oauth:not-a-real-token", "channel": "stream"}
CLICKCLACK = {"baseUrl": "https://chat.example.org", "token": "not-a-real-token", "workspace": "w"}
SHIP = {"ship": "~bus", "url": "https://ship.example.org", "code": "not-a-real-code"}
PEER = {"token": "not-a-real-token", "url": "https://peer.example.org/a2a/v1"}
GUARD = {
    "provider": "anthropic",
    "pinnedModel": "a-model",
    "apiKeyEnv": "REEF_KEY",
    "policyVersion": "v1",
    "timeoutMs": 30000,
}

# A channel, its block, and whom each of its accounts admits directly and in groups.
CONFIGS = [
    (
        "twitch",
        {**BOT, "clientId": "app", "allowFrom": ["1"], "requireMention": False},
        {None: ("off", 'allowlist "*" from "1"')},
    ),
    (
        "twitch",
        {
            "accounts": {
                "default": {**BOT, "allowedRoles": ["moderator", "vip"]},
                "shut": {**BOT, "allowFrom": []},
                "wide": {**BOT, "allowFrom": ["*"]},
            }
        },
        {
            None: ("off", "off"),
            "default": ("off", 'allowlist "*" from "role:moderator", "role:vip"'),
            "shut": ("off", "off"),
            "wide": ("off", "open"),
        },
    ),
    (
        "clickclack",
        {
            **CLICKCLACK,
            "allowFrom": ["usr_1"],
            "toolsAllow": ["read"],
            "accounts": {"shut": {"allowFrom": []}, "wide": {"allowFrom": ["*"]}},
        },
        {
            None: ('allowlist "usr_1"', 'allowlist "*" from "usr_1"'),
            "shut": ("off", "off"),
            "wide": ("open", "open"),
        },
    ),
    (
        "tlon",
        {
            **SHIP,
            "ownerShip": "~zod",
            "dmAllowlist": ["~nec"],
            "authorization": {"channelRules": {"chat/~zod/news": {"mode": "open"}}},
            "accounts": {"old": {**SHIP, "enabled": False}},
        },
        {None: ("open", "open"), "old": ("off", "off")},
    ),
    ("raft", {"profile": "bot"}, {None: ("open", "off")}),
    (
        "raft",
        {"accounts": {"default": {"profile": "one"}, "old": {"profile": "two", "enabled": False}}},
        {None: ("off", "off"), "default": ("open", "off"), "old": ("off", "off")},
    ),
    (
        "a2a",
        {"exposeAgents": ["main"], "peers": {"one": PEER, "two": {"token": "${PEER_TOKEN}"}}},
        {None: ('allowlist "one", "two"', "off")},
    ),
    (
        "reef",
        {"handle": "bot", "email": "me@example.org", "requestPolicy": "open", "guard": GUARD},
        {None: ("pairing", "off")},
    ),
]
