"""The table of statements, from which messages, completion, hover and highlighting are made."""

from collections.abc import Mapping

TOP_LEVEL = "top level"


class Form:
    """One statement: how the manual writes it, what it does, and the words after its keyword.

    In an ending, `a|b` is a choice, CAPITALS are a `tokens.Kind`, and `[ … ]` is a list.
    """

    def __init__(self, written: str, summary: str, *endings: str) -> None:
        self.written = written
        self.summary = summary
        self.endings = endings or ("",)


def _commands(opening: str = "") -> list[str]:
    return [f"{opening} {end}" for end in ("@ SET", "PROGRAM ARGUMENT", "PROGRAM matching TEXT")]


def _senders(opening: str = "") -> list[str]:
    return [f"{opening} [ TEXT ]", f"{opening} [ @ PEOPLE ]"]


_RULES = (*_commands(), "[ @ SET ]")
_ACCEPT = Form('accept RISK "reason"', "Accepts a risk, and says why.", "RISK TEXT")

# The settings that add to what is inherited.
_ADDING = {
    "allow": Form("allow PATTERN | @SET", "Lists commands that may run without asking.", *_RULES),
    "ask": Form(
        "ask PATTERN | @SET",
        "These commands need approval, even if a rule or the `exec` mode would run them.",
        *_RULES,
    ),
    "deny": Form("deny PATTERN | @SET", "These commands are refused.", *_RULES),
    "safe-bins": Form(
        "safe-bins NAME, …",
        "Filters such as `wc`, which may read standard input without a rule.",
        "[ SAFE_BIN ]",
    ),
    "env": Form(
        "env NAME, …",
        "Environment variables that the model may set for a listed command.",
        "[ TEXT ]",
    ),
    "tools": Form("tools NAME, … | any", "Grants tools.", "[ any|TOOL ]", "[ plugin TEXT ]"),
    "confirm": Form("confirm TOOL, …", "A person approves each call.", "[ browser|TOOL ]"),
    "folder": Form(
        'folder "/DIR" ro | rw',
        "One more folder that the agent may work in, besides its workspace.",
        "TEXT ro|rw",
    ),
    "hide": Form('hide "GLOB", …', "Paths that the file tools refuse.", "[ TEXT ]"),
    "skills": Form("skills NAME, … | any", "Grants skills.", "[ any|TEXT ]"),
    "delegate": Form(
        "delegate AGENT, …", "The agents that this agent may spawn.", "[ self|any|AGENT ]"
    ),
}
DROPPABLE = tuple(_ADDING)

_SETTINGS = {
    "exec": Form(
        "exec deny | always-ask | allowlist | ask | auto | full",
        "What happens to a listed command, and to any other.",
        "deny|always-ask|allowlist|ask|auto|full",
    ),
    **_ADDING,
    "fallback": Form(
        "fallback deny | allowlist | full",
        "What happens to a command when nobody answers its prompt.",
        "deny|allowlist|full",
    ),
    "inline-eval": Form(
        "inline-eval ask | allow",
        "Whether inline code, such as `python3 -c`, needs approval.",
        "ask|allow",
    ),
    "skill-programs": Form(
        "skill-programs listed | unlisted",
        "Whether a node counts the programs that skills name as listed.",
        "listed|unlisted",
    ),
    "on": Form(
        "on gateway | sandbox | session | node NAME",
        "Where commands run.",
        "gateway|sandbox|session",
        "node NODE",
    ),
    "sandbox": Form(
        "sandbox off | non-main | all [workspace none | ro | rw]",
        "Which sessions are sandboxed, and what they see of the workspace.",
        "off",
        "non-main|all workspace none|ro|rw",
    ),
    "files": Form(
        "files workspace | anywhere", "Where the file tools may go.", "workspace|anywhere"
    ),
    "web": Form('web "HOST", … | any', "The only hosts that `web_fetch` reaches.", "[ any|TEXT ]"),
    "browser": Form(
        'browser off | isolated | profile "NAME" [cdp "URL"] [evaluate]',
        "The browser that the agent may use.",
        "off",
        "isolated evaluate",
        "profile TEXT evaluate",
        "profile TEXT cdp TEXT evaluate",
    ),
    "heartbeat": Form(
        "heartbeat off | every DURATION [{ … }]",
        "How often the agent wakes by itself.",
        "off",
        "every DURATION",
    ),
    "elevated": Form(
        "elevated off | from CHANNEL ID, … [from …]",
        "Who may run the agent's commands outside its sandbox.",
        "off|any",
        *_senders("from CHANNEL"),
        *_senders("from CHANNEL [ TEXT ] from CHANNEL"),
    ),
    "default": Form("default", "This agent answers wherever a channel names no agent."),
    "accept": _ACCEPT,
    "drop": Form(
        f"drop {' | '.join(DROPPABLE)} …",
        "Takes away what an earlier line added.",
        *(f"{keyword} {ending}" for keyword, form in _ADDING.items() for ending in form.endings),
    ),
}

_CEILING = Form("ceiling LEVEL", "No agent here may exceed this level.", "LEVEL")

_TOP_LEVEL = {
    "target": Form('target "2026.9"', "OpenClaw's release line.", "RELEASE"),
    "import": Form(
        'import std.NAME | "./file.clawpolicy"',
        "Adds a standard module or another file to this policy.",
        "MODULE",
    ),
    "commands": Form("commands NAME { PATTERN … }", "A set of commands, used as @NAME.", "SET"),
    "people": Form(
        "people NAME { CHANNEL ID, … }", "Named people, used as @NAME among senders.", "PEOPLE"
    ),
    "level": Form(
        "level NAME [extends LEVEL] { SETTING … }",
        "Settings that agents and ceilings share.",
        "LEVEL extends LEVEL",
    ),
    "agent": Form(
        "agent ID: LEVEL [{ SETTING … }] | agent ID extends LEVEL { SETTING … }",
        "An agent. With `:` its block may only narrow the level.",
        "AGENT :|extends LEVEL",
    ),
    "ceiling": _CEILING,
    "forbid": Form(
        "forbid RISK, …",
        "Makes these risks errors, even where the policy accepts them.",
        "[ RISK ]",
    ),
    "node": Form("node NAME { [ceiling LEVEL] [publishes skills] }", "A paired node.", "NODE"),
    "channel": Form(
        'channel NAME [account "NAME"] { … }',
        "Who may write on a channel, and which agent answers.",
        "CHANNEL account TEXT",
    ),
    "gateway": Form("gateway { … }", "Config keys and automations of the whole Gateway."),
    "agents-talk": Form(
        "agents-talk AGENT, …", "These agents may message each other.", "[ AGENT ]"
    ),
    "install-policy": Form(
        'install-policy "/absolute/program"', "The program that vets skills and plugins.", "TEXT"
    ),
    "assert": Form(
        "assert AGENT [never] runs | asks | refuses PATTERN | uses | confirms TOOL",
        "A statement that must stay true. `check` fails unless it can prove it.",
        *_commands("*|AGENT runs|asks|refuses"),
        *_commands("*|AGENT never runs|asks|refuses"),
        "*|AGENT uses|confirms TOOL",
        "*|AGENT never uses|confirms TOOL",
    ),
}

_HEARTBEAT = {
    "hours": Form(
        'hours HH:MM-HH:MM "ZONE"',
        "The hours of the day in which the heartbeat runs.",
        "HOURS ZONE",
    ),
    "target": Form(
        "target none | owner | last | CHANNEL [ID]",
        "Who gets the heartbeat's report.",
        "none|owner|last",
        "CHANNEL TEXT",
    ),
    "context": Form(
        "context light | full",
        "How much of the workspace's files a heartbeat is given.",
        "light|full",
    ),
    "session": Form(
        "session isolated | main", "The session that the heartbeat runs in.", "isolated|main"
    ),
    "checklist": Form(
        'checklist "TEXT"', "What the agent is told to do at each heartbeat.", "TEXT"
    ),
}

_CHANNEL = {
    "dm": Form(
        "dm off | pairing [ID, …] | allowlist ID, … | open",
        "Who may send direct messages.",
        "off|open",
        *_senders("pairing|allowlist"),
    ),
    "groups": Form(
        "groups off [ROOM, …] | allowlist ROOM, … [from ID, …] | open",
        "The rooms in which the agent answers, and who may write there.",
        "off|open",
        "off [ TEXT ]",
        *_senders("allowlist [ TEXT ] from"),
    ),
    "agent": Form(
        "agent ID [from SENDER, … | in ROOM, …]",
        "The agent that answers. Senders and rooms still need `dm` or `groups`.",
        *_senders("AGENT from"),
        "AGENT in [ TEXT ]",
    ),
    "also": Form(
        "also AGENT, …", "Other agents that bindings in your own config may lead to.", "[ AGENT ]"
    ),
    "prompts": Form(
        "prompts [off] ID, …",
        "Who gets approval prompts, and answers them. After `off`, they only answer.",
        *_senders(),
        *_senders("off"),
    ),
}

_GATEWAY = {
    "set": Form("set KEY = VALUE", "Writes a config key. Any other value is drift.", "KEY = JSON"),
    "automation": Form(
        'automation "NAME" agent ID [every DURATION] | command PATTERN',
        "Permits one of OpenClaw's stored jobs. Any other enabled job is drift.",
        "TEXT agent AGENT",
        "TEXT agent AGENT every DURATION",
        *_commands("TEXT command"),
    ),
    "accept": _ACCEPT,
}

# By the kind of block, then by keyword.
FORMS: Mapping[str, Mapping[str, Form]] = {
    TOP_LEVEL: _TOP_LEVEL,
    "level": _SETTINGS,
    "agent": _SETTINGS,
    "commands": {},
    "people": {},
    "heartbeat": _HEARTBEAT,
    "node": {
        "ceiling": _CEILING,
        "publishes": Form("publishes skills", "The node may offer skills.", "skills"),
    },
    "channel": _CHANNEL,
    "gateway": _GATEWAY,
}

# The lines of the blocks whose lines start with no keyword.
LINES: Mapping[str, Form] = {
    "commands": Form("PROGRAM ARGUMENT …", "A command of the set.", *_commands()),
    "people": Form("CHANNEL ID, …", "Their ids on one channel.", "CHANNEL [ TEXT ]"),
}

# The words inside a statement that the grammar knows, by the statement's keyword.
INNER_KEYWORDS: Mapping[str, tuple[str, ...]] = {
    "level": ("extends",),
    "agent": ("extends",),
    "channel": ("account",),
    "assert": ("never", "runs", "asks", "refuses", "uses", "confirms"),
    "automation": ("agent", "every", "command"),
    "drop": DROPPABLE,
}


def form_of(block: str, keyword: str) -> Form | None:
    return LINES.get(block) or FORMS[block].get(keyword)
