"""Random postures, from pools so small that many of them are comparable."""

from dataclasses import fields, replace

from clawc.model.agent.browser import Browser, BrowserProfile
from clawc.model.agent.confirmations import Confirmations
from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import BY_SESSION, ExecMode, Execution, Fallback, Host, HostKind
from clawc.model.agent.files import FileScope, Folder, Folders, Hidden
from clawc.model.agent.heartbeat import Heartbeat, Hours, Target, TargetKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import Sandbox, SandboxMode, WorkspaceAccess
from clawc.model.agent.tools import Tools
from clawc.model.agent.web import Web
from clawc.model.names import Names
from clawc.model.patterns.rule import Rule

EXTERNAL = ["*", "gh__*", "gh__read", "gh__delete", "db__*", "plugin:x", "plugin:bundle-mcp"]
_RULES = [
    Rule("/usr/bin/df", None),
    Rule("/usr/bin/df", "^-h\0$"),
    Rule("/usr/bin/*", None),
    Rule("df", None),
]
_HOSTS = [*map(Host, HostKind), BY_SESSION, Host(HostKind.NODE, "n"), Host(HostKind.NODE, "m")]
_TARGETS = [
    *map(Target, (TargetKind.NONE, TargetKind.OWNER, TargetKind.LAST)),
    Target(TargetKind.RECIPIENT, "telegram", "1"),
    Target(TargetKind.RECIPIENT, "telegram", "2"),
]
_FOLDERS = [Folder("/a", False), Folder("/a", True), Folder("/a/b", True), Folder("/c", False)]
_PROFILES = [BrowserProfile("work"), BrowserProfile("work", "ws://a"), BrowserProfile("openclaw")]


def some(random, pool):
    return frozenset(entry for entry in pool if random.random() < 0.3)


def _execution(random):
    return Execution(
        random.choice(list(ExecMode)),
        tuple(rule for rule in _RULES if random.random() < 0.3),
        some(random, ["wc"]),
        random.choice(list(Fallback)),
        random.random() < 0.7,
        random.choice(_HOSTS),
        skill_programs=random.random() < 0.2,
    )


def _heartbeat(random):
    start, end = random.choice([0, 360, 1320]), random.choice([0, 360, 1320, 1440])
    return Heartbeat(
        random.choice([0, 60_000, 90_000]),
        random.choice([None, Hours(start, end, "UTC"), Hours(start, end, "Asia/Tokyo")]),
        random.choice(_TARGETS),
        checklist=random.choice([None, "Check."]),
    )


def _names(random):
    return Names(some(random, "ab"), random.random() < 0.2)


PARTS = {
    "execution": _execution,
    "sandbox": lambda random: Sandbox(
        random.choice(list(SandboxMode)), random.choice(list(WorkspaceAccess))
    ),
    "tools": lambda random: Tools(
        some(random, ["read", "write", "web_fetch"]),
        some(random, EXTERNAL),
        some(random, EXTERNAL[1:]),
    ),
    "files": lambda random: random.choice(list(FileScope)),
    "skills": _names,
    "browser": lambda random: Browser(
        random.random() < 0.7, some(random, _PROFILES), random.random() < 0.5
    ),
    "heartbeat": _heartbeat,
    "elevated": lambda random: Elevated(
        some(random, [("t", "1"), ("t", "*"), ("s", "1")]), random.random() < 0.1
    ),
    "delegates": _names,
    "confirmations": lambda random: Confirmations(some(random, ["write", "gh__*", "gh__delete"])),
    "web": lambda random: Web(random.choice([None, some(random, ["a.org", "*.a.org", "b.a.org"])])),
    "folders": lambda random: Folders(some(random, _FOLDERS)),
    "hidden": lambda random: Hidden(some(random, ["**/.env", "**/.e*", "/a"])),
    "env": _names,
    "withheld": lambda random: Names(some(random, ["process", "subagents"])),
}
assert set(PARTS) == {field.name for field in fields(Posture) if field.compare}


def family(random, varied, size):
    """Postures that differ only in the parts named."""
    base = Posture(**{name: make(random) for name, make in PARTS.items()})
    limited = base.tools.builtin | {"read", "web_fetch"}  # `hide` and `web` need their tools
    base = replace(base, tools=replace(base.tools, builtin=limited))
    return [replace(base, **{name: PARTS[name](random) for name in varied}) for _ in range(size)]
