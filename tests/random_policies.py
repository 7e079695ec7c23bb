"""Hypothesis strategies for policy texts.

Every text resolves and can be enforced on its target. Risks are not accepted, so take it through
`tests.policies.resolved`, not through `check`.
"""

import json

from hypothesis import strategies as st

from clawc.releases.catalog import RELEASES
from clawc.releases.peers import peers_of
from tests.openclaw.emit.samples import room_ids, with_policies

AGENTS = ("main", "ops", "docs", "build-2")
NODES = ("build-mac", "Studio 2")
PATH_RULES = (
    "/usr/bin/uptime",
    "/usr/bin/df -h",
    "/usr/bin/df ...",
    "/usr/bin/git (status | log) [-n <int>]",
    "/usr/bin/git status",
    "/usr/bin/du -sh <path /var/log>",
    "/usr/bin/journalctl -u <word>...",
    '/usr/bin/printf "two words" <relpath>',
    "/usr/bin/df --type=<word> <text>",
    "/usr/bin/ls ... <url https://h.io/a> ...",
    "/opt/tools/* --version",
    "/usr/bin/journalctl --lines=<int> --since <text>",
    "/usr/bin/curl -sS <url https://status.example.com/api>",
    "/usr/bin/tail app-<word>.log",
    '/usr/bin/ls matching "^-l( -a)?$"',
)
EXCEPTIONS = (
    "/usr/bin/git log ...",
    "/usr/bin/git ... -n ...",
    "git status",
    "/usr/bin/df ... --type=<any> ...",
    "/usr/bin/python3 -V",
    "/usr/bin/uptime ...",
    "/opt/tools/* ...",
    "/usr/bin/journalctl -u ssh",
    '/usr/bin/ls matching "-a"',
    "wc -c",
)
BARE_RULES = ("rg ...", "git log", "uname [-a]")
PEOPLE = ('"1001"', '"1002"', '"1003"', "${SECOND_OWNER}")
BROWSERS = (
    "isolated",
    "isolated evaluate",
    'profile "work"',
    'profile "user" evaluate',
    'profile "remote" cdp "http://192.0.2.1:9222"',
)
MORE_TOOLS = (
    "group:fs",
    "group:web",
    "group:sessions",
    "group:plugins",
    "github__*",
    "notes__search",
    'plugin "lobster"',
    'plugin "memory-core"',
    "any",
)


def some(options, least=0, most=3):
    return st.lists(st.sampled_from(options), min_size=least, max_size=most, unique=True)


def listed(keyword, options):
    return some(options).map(lambda names: [f"{keyword} {', '.join(names)}"] if names else [])


def maybe(keyword, options):
    return st.sampled_from([[], *([f"{keyword} {option}"] for option in options)])


@st.composite
def exec_settings(draw, nodes=()):
    """The lines about commands and the sandbox."""
    sandbox = draw(st.sampled_from(["off", "off", "all", "non-main"]))
    hosts = ["gateway", *(f'node "{node}"' for node in nodes)]
    host = draw(st.sampled_from(hosts if sandbox == "off" else ["sandbox", *hosts]))
    lines = [f"on {host}", *(f"deny {rule}" for rule in draw(some(EXCEPTIONS, most=2)))]
    if sandbox != "off":
        lines.append(f"sandbox {sandbox} workspace {draw(st.sampled_from(['none', 'ro', 'rw']))}")
    if host == "sandbox":
        return lines + draw(maybe("exec", ["full"]))
    lines += draw(maybe("exec", ["always-ask", "allowlist", "ask", "auto", "full"]))
    rules = PATH_RULES + BARE_RULES if host == "gateway" else PATH_RULES
    lines += [f"allow {rule}" for rule in draw(some(rules))]
    if host == "gateway":
        lines += draw(listed("safe-bins", ["cut", "head", "wc", "sort"]))
    lines += draw(listed("env", ["LANG", "TZ"]))
    lines += draw(maybe("fallback", ["deny", "allowlist", "full"]))
    return lines + draw(maybe("inline-eval", ["allow"]))


@st.composite
def reach_settings(draw, sandboxed):
    """The lines that limit or extend what a tool reaches."""
    lines = draw(listed("web", ['"docs.example.org"', '"*.example.org"', '"example.com"']))
    lines += draw(listed("hide", ['"**/.env"', '"**/*.pem"']))
    if not sandboxed:
        lines += draw(maybe("hide", ['"/srv/notes/private"', '"~/.ssh"']))
        folders = ['"/srv/notes" ro', '"/srv/notes/drafts" rw', '"~/My ${FILES}" rw']
        lines += [f"folder {folder}" for folder in draw(some(folders))]
    return lines


@st.composite
def asking_settings(draw, falls_open):
    """The lines for which the guard may prompt, which few channels can keep to `prompts`."""
    rules = EXCEPTIONS[:1] if falls_open else EXCEPTIONS  # an allowlist can always do without that
    asked = [f"ask {rule}" for rule in draw(some(rules, most=2))]
    confirmed = ["write", "automations", "browser", "github__create_*", "notes__search"]
    return asked + draw(listed("confirm", confirmed))


@st.composite
def heartbeat_settings(draw):
    if draw(st.booleans()):
        return []
    details = [
        *draw(maybe("hours", ['08:00-22:00 "Europe/Helsinki"', '22:30-06:00 "UTC"'])),
        *draw(maybe("target", ["owner", "last", 'telegram "1001"', "slack ${SECOND_OWNER}"])),
        *draw(maybe("context", ["full"])),
        *draw(maybe("session", ["main"])),
        *draw(maybe("checklist", [json.dumps('Check ${DISK}.\nSay "ok".')])),
    ]
    every = draw(st.sampled_from(["30m", "90s", "2h", "1d"]))
    return [f"heartbeat every {every} {{ {'; '.join(details)} }}"]


@st.composite
def settings(draw, target, agents, nodes, browser):
    release = RELEASES[target]
    # OpenClaw cannot deny `canvas` and keep `show_widget`, so that comes only with `any`.
    tools = sorted(release.tools.keys() - release.setting_tools.keys() - {"show_widget"})
    commands = draw(exec_settings(nodes))
    return [
        *commands,
        *draw(reach_settings(sandboxed=any(line.startswith("sandbox") for line in commands))),
        *draw(listed("tools", tools)),
        *draw(listed("tools", MORE_TOOLS)),
        *draw(maybe("files", ["anywhere"])),
        *draw(maybe("skills", ["disk-check", "disk-check, github", "any"])),
        *draw(maybe("browser", [browser])),
        *draw(heartbeat_settings()),
        *draw(maybe("elevated", ['from telegram "1001"', 'from discord "1002", ${SECOND_OWNER}'])),
        *draw(listed("delegate", ["self", *agents])),
    ]


@st.composite
def group_lines(draw, name, facts):
    if not facts.has_groups:
        return []
    lists = [" from " + ", ".join(draw(some(PEOPLE, least=1))) for _ in range(2)]
    anywhere = [] if facts.needs_rooms else ["open", f'allowlist "*"{lists[0]}']
    if not facts.rooms:
        return draw(maybe("groups", anywhere))
    first, second = map(json.dumps, room_ids(name, facts))
    rooms = [f"allowlist {first}, {second}{senders}" for senders in ("", lists[0])]
    if not facts.room_senders or draw(st.booleans()):
        return draw(maybe("groups", anywhere + rooms))
    parts = [first, second, '"10"'] if facts.nested_rooms else [first, second]
    lines = (
        draw(maybe("groups", anywhere[:1] if facts.senders_cap_rooms else anywhere))
        if anywhere
        else []
    )
    for room in parts:
        own = [f"allowlist {room}{senders}" for senders in ("", *lists)]
        lines += draw(maybe("groups", [*own, f"off {room}"]))
    return lines


@st.composite
def route_lines(draw, name, facts, agents):
    peers = peers_of(name)
    chats = ['from "*"', *(['in "*"'] if not facts.nested_rooms else [])]
    if peers.person:
        chats += [f'from "{peers.examples[0]}"', "from ${SECOND_OWNER}"]
    if peers.room:
        chats += [f'in "{room}"' for room in room_ids(name, facts)]
    return [f"agent {draw(st.sampled_from(agents))} {chat}" for chat in draw(some(chats, most=2))]


@st.composite
def channel_blocks(draw, target, agents, names=None):
    """An account repeats its channel's rooms and prompts, as some channels force it to."""
    blocks = []
    for name in draw(some(names or sorted(with_policies(target)), most=2)):
        facts = RELEASES[target].channels[name]
        people = ", ".join(draw(some(PEOPLE, least=1)))
        pairing = ["pairing", f"pairing {people}"] if "pairing" in facts.dm_modes else []
        dms = ["off", *pairing, f"allowlist {people}", "open"] if facts.dm_policy else ["off"]
        body = [
            *draw(maybe("dm", dms)),
            *draw(group_lines(name, facts)),
            *draw(route_lines(name, facts, agents)),
            *draw(listed("prompts", PEOPLE)),
            f"agent {draw(st.sampled_from(agents))}",
        ]
        blocks.append(f"channel {name} {{ {'; '.join(body)} }}")
        for account in draw(some(["work", "default"], most=2)) if facts.has_accounts else ():
            own = [
                *draw(maybe("dm", [*dms[:2], 'allowlist "1003"'] if facts.dm_policy else dms)),
                *draw(maybe("groups", ["off"])),
                *draw(maybe("agent", agents)),
                *draw(route_lines(name, facts, agents)),
            ]
            blocks.append(f'channel {name} account "{account}" {{ {"; ".join(own)} }}')
    return blocks


@st.composite
def policy_texts(draw, targets=tuple(RELEASES)):
    target = draw(st.sampled_from(targets))
    agents, nodes = draw(some(AGENTS, least=1)), draw(some(NODES, most=2))
    browser = draw(st.sampled_from(BROWSERS))
    lines = [f'target "{target}"']
    asks = draw(st.booleans())
    levels = [f"level{number}" for number in range(draw(st.integers(1, len(agents))))]
    for level in levels:
        body = draw(settings(target, agents, nodes, browser))
        falls_open = "fallback allowlist" in body or "fallback full" in body
        body += draw(asking_settings(falls_open)) if asks else []
        lines += [f"level {level} {{", *(f"  {line}" for line in body), "}"]
    default = draw(st.sampled_from([None, *agents]))
    for agent in agents:
        body = " { default }" if agent == default else ""
        lines.append(f"agent {agent}: {draw(st.sampled_from(levels))}{body}")
    publishes = RELEASES[target].shape.node_skills_switch and draw(st.booleans())
    lines += [f'node "{node}"' + (" { publishes skills }" if publishes else "") for node in nodes]
    lines += draw(channel_blocks(target, agents, ["discord", "telegram"] if asks else None))
    if len(agents) > 1:
        lines += draw(maybe("agents-talk", [", ".join(agents), ", ".join(agents[:2])]))
    lines += draw(maybe("install-policy", ['"/usr/local/bin/vet-install"']))
    return "\n".join(lines) + "\n"
