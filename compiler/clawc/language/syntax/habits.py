"""What people type out of habit, and what the language calls it.

No advice here may grant more than was asked for.
"""

import re
from collections.abc import Mapping

_CONFIRM = "write `confirm TOOL` for a tool, or `ask PATTERN` for a command"
_HOSTS = 'write `web "example.org"`, which limits `web_fetch`'

# Keys are lower case, without `-` and `_`.
FOREIGN_KEYWORDS: Mapping[str, str] = {
    "security": "write `exec deny`, `exec allowlist` or `exec full`",
    "mode": "write `exec` and the mode, as in `exec ask`",
    "askfallback": "write `fallback deny`, `fallback allowlist` or `fallback full`",
    "strictinlineeval": "write `inline-eval ask` or `inline-eval allow`",
    "allowlist": "write one `allow PATTERN` line for each command, under `exec allowlist`",
    "argpattern": 'write `allow PROGRAM matching "REGEX"`',
    "alsoallow": "write `tools NAME, …`",
    "profile": "list the tools, as in `tools read, group:web`",
    **dict.fromkeys(
        ("denylist", "block", "disallow", "never", "no", "not", "except", "refuse", "disable"),
        "write `deny PATTERN` for a command, or `drop tools NAME` for a tool",
    ),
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
    "version": 'write `target "2026.9"`',
    "mcp": (
        "write `tools server__tool` or `tools server__*`; define the server with `set` in `gateway`"
    ),
    "network": f"{_HOSTS}; change a sandbox's network with `set` in `gateway`",
    "name": "an agent's display name stays in your OpenClaw config",
    **dict.fromkeys(("mention", "requiremention"), "mention rules stay in your OpenClaw config"),
    **dict.fromkeys(("approve", "approval", "requireapproval"), _CONFIRM),
    **dict.fromkeys(("domains", "hosts", "alloweddomains", "egress"), _HOSTS),
    **dict.fromkeys(("dir", "directory", "mount", "path"), 'write `folder "/dir" ro`'),
    **dict.fromkeys(("ignore", "exclude"), 'write `hide "**/.env"` to keep a path from file tools'),
    "model": "models stay in your OpenClaw config; `--base` and `apply` keep them",
    "workspace": "workspaces stay in your OpenClaw config; `--base` and `apply` keep them",
    "bottoken": "tokens stay in your OpenClaw config; `--base` and `apply` keep them",
}

_HOLDERS = ("agent", "level")

# By block and keyword, where the general advice would mislead.
OUT_OF_PLACE: Mapping[tuple[str, str], str] = {
    **{(block, "node"): "write `on node NAME`" for block in _HOLDERS},
    **{(block, "forbid"): "move it there; for a command, write `deny`" for block in _HOLDERS},
    **{(block, "prompts"): "move it there; for a tool, write `confirm`" for block in _HOLDERS},
    ("node", "allow"): "put the rule in an agent that is `on node NAME`",
    ("node", "host"): "name the node as it was paired; a policy does not give its address",
}

# By keyword: what to add when a value is none of its own, or one too many.
VALUE_ADVICE: Mapping[str, str] = {
    "on": "an agent runs its commands on one host, as in `on node NAME`",
    "files": 'for one more folder, write `folder "/dir" ro`',
    "agent": "each agent has its own line",
    "import": "each import has its own line",
}

_OFF = ("false", "no", "none", "null", "disabled", "never", "deny")
_ASKING = "ask|asks|confirm|approve|approval|prompt|supervised"
_READING = "ro|read-?only|read|view"
_BUT = "except|but|not|without|deny"

# By keyword: words that make no sense among its values, and what says that instead.
_MEANT_OTHERWISE: Mapping[str, Mapping[str, str]] = {
    "browser": {f"{_ASKING}|{_READING}": "add the line `confirm browser`, to approve each action"},
    "tools": {
        _ASKING: "add a line `confirm TOOL`, so that each call needs approval",
        _BUT: "add a line `drop tools NAME`",
        "none|off|no|nothing": "leave the line out; `drop tools NAME` takes away a level's tool",
        "[/~].*": 'a folder has its own line: `folder "/dir" ro`',
        r"only|.+\.[a-z]{2,}(/.*)?": 'hosts have their own line: `web "example.org"`',
    },
    "exec": {f"{_BUT}|unless": "add a line `deny PATTERN`, or `ask PATTERN`"},
    "files": {
        _BUT: 'add a line such as `hide "**/.env"`',
        _READING: "drop the tools that write, as in `drop tools write`",
        "|".join(("off", *_OFF)): "write `drop tools group:fs`",
    },
    "inline-eval": {"|".join(("off", *_OFF)): "the strictest is `inline-eval ask`"},
    "fallback": {_ASKING: "`fallback deny` refuses what nobody has approved"},
}

# By keyword: a value that people try, and the one that means it.
_ACCESS = {"read-only": "ro", "readonly": "ro", "read": "ro", "read-write": "rw", "write": "rw"}
FOREIGN_VALUES: Mapping[str, Mapping[str, str]] = {
    "exec": {"on-miss": "ask", "always": "always-ask", "off": "deny"} | dict.fromkeys(_OFF, "deny"),
    "inline-eval": {"true": "ask", "strict": "ask"},
    "sandbox": _ACCESS
    | dict.fromkeys(("on", "true", "docker"), "all")
    | dict.fromkeys(("false", "no", "none", "disabled"), "off"),
    "folder": _ACCESS,
    "browser": {"on": "isolated", "true": "isolated"} | dict.fromkeys(_OFF, "off"),
    "files": {"any": "anywhere", "all": "anywhere"},
    "on": {"host": "gateway", "local": "gateway"},
    **{name: dict.fromkeys(_OFF, "off") for name in ("heartbeat", "elevated", "dm", "groups")},
}


def meant_otherwise(keyword: str, word: str) -> str | None:
    """Return the advice for a stray word among a statement's values, if there is any."""
    advice = _MEANT_OTHERWISE.get(keyword, {}).items()
    return next((hint for words, hint in advice if re.fullmatch(words, word[:200].lower())), None)
