"""What people type from OpenClaw's own config, and what the language calls it."""

from collections.abc import Mapping

# Keys are lower case, without `-` and `_`.
FOREIGN_KEYWORDS: Mapping[str, str] = {
    "security": "write `exec deny`, `exec allowlist` or `exec full`",
    "mode": "write `exec` and the mode, as in `exec ask`",
    "ask": "write `exec ask` to ask for unlisted commands, or `exec always-ask` for all",
    "askfallback": "write `fallback deny`, `fallback allowlist` or `fallback full`",
    "strictinlineeval": "write `inline-eval ask` or `inline-eval allow`",
    "allowlist": "write one `allow PATTERN` line for each command, under `exec allowlist`",
    "argpattern": 'write `allow PROGRAM matching "REGEX"`',
    "alsoallow": "write `tools NAME, …`",
    "profile": "list the tools, as in `tools read, group:web`",
    "deny": "what isn't granted is off; `drop` takes away what a level grants",
    "denylist": "what isn't granted is off; `drop` takes away what a level grants",
    "host": "write `on gateway`, `on sandbox` or `on node NAME`",
    "workspaceonly": "write `files workspace` or `files anywhere`",
    "workspaceaccess": "write `sandbox all workspace ro`",
    "subagents": "write `delegate AGENT, …`",
    "allowagents": "write `delegate AGENT, …`",
    "agenttoagent": "write `agents-talk AGENT, …` at the top level",
    "every": "write `heartbeat every 30m`",
    "activehours": 'write `hours 08:00-22:00 "Europe/Berlin"` in the heartbeat\'s block',
    "timezone": 'the zone follows the hours: `hours 08:00-22:00 "Europe/Berlin"`',
    "prompt": 'write `checklist "…"` in a heartbeat, or `prompts ID` in a channel',
    "dmpolicy": "write `dm off`, `dm pairing`, `dm allowlist ID, …` or `dm open`",
    "allowfrom": "write `dm allowlist ID, …`",
    "grouppolicy": "write `groups off`, `groups allowlist ROOM, …` or `groups open`",
    "groupallowfrom": "write `groups allowlist ROOM, … from ID, …`",
    "approvers": "write `prompts ID, …` in the channel",
    "bindings": "write `agent ID` in the channel's block",
    "include": 'write `import "./file.clawpolicy"`',
    "model": "models stay in your OpenClaw config; `--base` and `apply` keep them",
    "workspace": "workspaces stay in your OpenClaw config; `--base` and `apply` keep them",
    "bottoken": "tokens stay in your OpenClaw config; `--base` and `apply` keep them",
}

_OFF = ("false", "no", "none", "disabled", "never", "deny")

# By keyword: a value that people try, and the one that means it.
FOREIGN_VALUES: Mapping[str, Mapping[str, str]] = {
    "exec": {"on-miss": "ask", "always": "always-ask", "off": "deny"} | dict.fromkeys(_OFF, "deny"),
    "inline-eval": {"true": "ask", "strict": "ask"},
    "sandbox": {"read-only": "ro", "readonly": "ro", "read-write": "rw", "on": "all", "true": "all"}
    | dict.fromkeys(_OFF, "off"),
    "browser": {"on": "isolated", "true": "isolated"} | dict.fromkeys(_OFF, "off"),
    "files": {"any": "anywhere", "all": "anywhere"},
    "on": {"host": "gateway", "local": "gateway"},
    **{name: dict.fromkeys(_OFF, "off") for name in ("heartbeat", "elevated", "dm", "groups")},
}
