"""Pairs of whole policies, each with the verdict of a diff from the first to the second.

Every policy here passes `check`. `BOTH_WAYS` adds each pair with its sides swapped.
"""

from dataclasses import dataclass

_OPPOSITE = {"looser": "tighter", "tighter": "looser"}


@dataclass(frozen=True)
class Pair:
    """`capability` is that of a change which the diff lists, or None when it lists none."""

    name: str
    verdict: str
    capability: str | None
    old: str
    new: str

    def swapped(self):
        verdict = _OPPOSITE.get(self.verdict, self.verdict)
        return Pair(f"{self.name}, undone", verdict, self.capability, self.new, self.old)


def _pair(name, verdict, capability, frame, old, new):
    """`frame` is the text that both sides share, with `%` where they differ."""
    sides = ("level none {}\n" + frame.replace("%", side) + "\n" for side in (old, new))
    return Pair(name, verdict, capability, *sides)


def _agent(*settings):
    return "\n  ".join(["agent a extends none {", *settings, "%"]) + "\n}"


def _accept(*risks):
    return "; ".join(f'accept {risk} "for the test"' for risk in risks)


def _hours(hours, zone="UTC"):
    return f'hours {hours} "{zone}"'


PLAIN = _agent()
LISTED = _agent("exec allowlist")
FULL = _agent(_accept("full-exec"))
ON_HOSTS = "node n {}\nnode m {}\n" + _agent("exec allowlist", "allow /usr/bin/uptime")
SANDBOXED = _agent("sandbox all", _accept("elevated"))
BROWSING = _agent(_accept("shared-browser"))
ANY_TOOL = _agent(_accept("control-plane"))
ONE = "agent a: none\n%"
TWO = "agent a: none { default }\nagent b: none\n%"
TELEGRAM = "agent a: none { default }\nagent b: none\nchannel telegram {\n  %\n}"
BEATING = 'channel telegram { dm allowlist "1", "2" }\n' + _agent().replace(
    "%", "heartbeat every 30m { % }"
)
LIMITED = (
    "level reader { tools read }\nlevel writer { tools read, write }\n"
    "level surfer { tools read, web_fetch }\nnode n {}\n" + ONE
)
ASSERTED = _agent("exec ask", "allow /usr/bin/df (-h | -i)", "tools read").replace("%", "") + "\n%"

DF, DF_H, DF_I = "allow /usr/bin/df", "allow /usr/bin/df -h", "allow /usr/bin/df -i"

# fmt: off
PAIRS = [_pair(*row) for row in [
    ("exec starts to ask", "looser", "exec", PLAIN, "", "exec always-ask"),
    ("an allowlist appears", "looser", "exec", PLAIN, "", f"exec allowlist; {DF_H}"),
    ("misses ask", "looser", "exec", _agent(DF_H), "exec allowlist", "exec ask"),
    ("listed commands stop asking", "looser", "exec", PLAIN, "exec always-ask", f"exec ask; {DF}"),
    ("misses go to a reviewer", "looser", "exec", PLAIN, "exec ask", "exec auto"),
    ("everything runs", "looser", "exec", FULL, "exec ask", "exec full"),
    ("prompts become a list", "mixed", "exec", PLAIN, "exec always-ask", f"exec allowlist; {DF}"),
    ("a rule is added", "looser", "allow", LISTED, DF_H, f"{DF_H}; allow /usr/bin/uptime"),
    ("a choice grows", "looser", "allow", LISTED, DF_H, f"{DF} (-h | -i)"),
    ("a part becomes optional", "looser", "allow", LISTED, DF_H, f"{DF} [-h]"),
    ("digits become a word", "looser", "allow", LISTED,
     "allow /usr/bin/id <int>", "allow /usr/bin/id <word>"),
    ("a word repeats", "looser", "allow", LISTED,
     "allow /usr/bin/echo <word>", "allow /usr/bin/echo <word>..."),
    ("a directory moves up", "looser", "allow", LISTED,
     "allow /usr/bin/ls <path /var/log>", "allow /usr/bin/ls <path /var>"),
    ("any arguments", "looser", "allow", LISTED, DF_H, f"{DF} ..."),
    ("a program becomes a glob", "looser", "allow", LISTED,
     "allow /opt/tools/report", "allow /opt/tools/report*"),
    ("a regex loses its anchor", "looser", "allow", LISTED,
     f'{DF} matching "^-h$"', f'{DF} matching "^-h"'),
    ("one flag for another", "mixed", "allow", LISTED, DF_H, DF_I),
    ("a safe bin", "looser", "safe-bins", LISTED, "", "safe-bins wc"),
    ("unanswered prompts run", "looser", "fallback",
     _agent("exec always-ask", _accept("open-fallback")), "", f"fallback allowlist; {DF_H}"),
    ("inline code stops asking", "looser", "inline-eval", LISTED, "", "inline-eval allow"),
    ("commands move to a node", "mixed", "on", ON_HOSTS, "", "on node n"),
    ("commands change node", "mixed", "on", ON_HOSTS, "on node n", "on node m"),
    ("commands leave the sandbox", "looser", "on",
     _agent("exec full", "sandbox all", _accept("full-exec")), "", "on gateway"),
    ("the sandbox goes", "looser", "sandbox", PLAIN, "sandbox all workspace rw", "sandbox off"),
    ("the main session leaves it", "looser", "sandbox", PLAIN, "sandbox all", "sandbox non-main"),
    ("it sees the workspace", "looser", "sandbox", PLAIN,
     "sandbox all", "sandbox all workspace ro"),
    ("it writes the workspace", "looser", "sandbox", PLAIN,
     "sandbox all workspace ro", "sandbox all workspace rw"),
    ("more sessions, more access", "mixed", "sandbox", PLAIN,
     "sandbox non-main", "sandbox all workspace rw"),
    ("a tool", "looser", "tools", PLAIN, "", "tools read"),
    ("a tool's group", "looser", "tools", PLAIN, "tools web_fetch", "tools group:web"),
    ("a whole server", "looser", "tools", PLAIN, "tools gh__read", "tools gh__*"),
    ("an exclusion goes", "looser", "tools", _agent("tools gh__*"), "drop tools gh__delete", ""),
    ("a plugin", "looser", "tools", PLAIN, "", 'tools plugin "llm-task"'),
    ("every tool", "looser", "tools", ANY_TOOL, "tools read, gh__*", "tools any"),
    ("one tool for another", "mixed", "tools", PLAIN, "tools read", "tools web_fetch"),
    ("files anywhere", "looser", "files", _agent("tools read", _accept("host-files")),
     "", "files anywhere"),
    ("a skill", "looser", "skills", _agent("tools read"), "skills x", "skills x, y"),
    ("every skill", "looser", "skills", _agent("tools read", _accept("any-skill")),
     "skills x", "skills any"),
    ("a browser", "looser", "browser", PLAIN, "", "browser isolated"),
    ("scripts in pages", "looser", "browser", PLAIN,
     "browser isolated", "browser isolated evaluate"),
    ("a named profile", "looser", "browser", BROWSING,
     "browser isolated", 'browser profile "work"'),
    ("another profile", "mixed", "browser", BROWSING,
     'browser profile "work"', 'browser profile "home"'),
    ("a heartbeat", "looser", "heartbeat", PLAIN, "", "heartbeat every 1h"),
    ("a shorter interval", "looser", "heartbeat", PLAIN,
     "heartbeat every 1h", "heartbeat every 59m"),
    ("longer hours", "looser", "heartbeat", BEATING, _hours("09:00-17:00"), _hours("08:00-17:00")),
    ("hours cross midnight", "looser", "heartbeat", BEATING,
     _hours("01:00-05:00"), _hours("22:00-06:00")),
    ("all day", "looser", "heartbeat", BEATING, _hours("22:00-06:00"), ""),
    ("night for day", "mixed", "heartbeat", BEATING, _hours("06:00-22:00"), _hours("22:00-06:00")),
    ("another zone", "mixed", "heartbeat", BEATING,
     _hours("09:00-17:00"), _hours("09:00-17:00", "Asia/Tokyo")),
    ("it tells the owner", "looser", "heartbeat", BEATING, "", "target owner"),
    ("it tells the last sender", "looser", "heartbeat", BEATING,
     'target telegram "1"', "target last"),
    ("another recipient", "mixed", "heartbeat", BEATING,
     'target telegram "1"', 'target telegram "2"'),
    ("elevated access", "looser", "elevated", SANDBOXED, "", 'elevated from telegram "1"'),
    ("another elevated sender", "looser", "elevated", SANDBOXED,
     'elevated from telegram "1"', 'elevated from telegram "1", "2"'),
    ("sub-agents", "looser", "delegate", PLAIN, "", "delegate self"),
    ("a delegate", "looser", "delegate", "agent b: none\n" + PLAIN,
     "delegate self", "delegate self, b"),
    ("a second agent", "looser", "agent", ONE, "", "agent b: none"),
    ("a sandboxed agent", "looser", "agent", ONE, "", "agent b extends none { sandbox all }"),
    ("another default", "mixed", "default", "%",
     "agent a: none { default }\nagent b: none", "agent a: none\nagent b: none { default }"),
    ("a channel", "looser", "dm", ONE, "", 'channel telegram { dm allowlist "1" }'),
    ("a sender", "looser", "dm", TELEGRAM, 'dm allowlist "1"', 'dm allowlist "1", ${OTHER}'),
    ("pairing", "looser", "dm", TELEGRAM, 'dm allowlist "1"', 'dm pairing "1"'),
    ("open to all", "looser", "dm", TELEGRAM, 'dm pairing "1"', "dm open"),
    ("pairing for a list", "mixed", "dm", TELEGRAM, 'dm allowlist "1"', "dm pairing"),
    ("an account opens", "looser", "dm", ONE.replace("%", "channel telegram { dm pairing }\n%"),
     "", 'channel telegram account "x" { dm open }'),
    ("a room", "looser", "groups", TELEGRAM,
     'groups allowlist "-1"', 'groups allowlist "-1", "-2"'),
    ("anyone in the room", "looser", "groups", TELEGRAM,
     'groups allowlist "-1" from "1"', 'groups allowlist "-1"'),
    ("every room", "looser", "groups", TELEGRAM, 'groups allowlist "-1"', "groups open"),
    ("another route", "mixed", "agent", TELEGRAM, "dm pairing", "dm pairing; agent b"),
    ("a finer route to more", "looser", "also",
     "agent b extends none { tools read }\nagent a: none\n"
     "channel telegram { dm pairing; agent a; % }", "", "also b"),
    ("an approver", "looser", "prompts", TELEGRAM,
     'dm pairing; prompts "1"', 'dm pairing; prompts "1", "2"'),
    ("a node publishes skills", "looser", "publishes", ONE,
     "node n {}", "node n { publishes skills }"),
    ("agents talk", "looser", "agents-talk", TWO, "", "agents-talk a, b"),
    ("the install policy goes", "looser", "install-policy", ONE, 'install-policy "/opt/vet"', ""),
    ("another install policy", "mixed", "install-policy", ONE,
     'install-policy "/opt/vet"', 'install-policy "/opt/other"'),
    ("a ceiling goes", "looser", "ceiling", LIMITED, "ceiling reader", ""),
    ("a ceiling rises", "looser", "ceiling", LIMITED, "ceiling reader", "ceiling writer"),
    ("a ceiling moves sideways", "mixed", "ceiling", LIMITED, "ceiling surfer", "ceiling writer"),
    ("a ceiling shrinks to a node", "looser", "ceiling", LIMITED,
     "ceiling reader\nnode m {}", "node m { ceiling reader }"),
    ("a forbid goes", "looser", "forbid", ONE, "forbid elevated, full-exec", "forbid elevated"),
    ("an assertion goes", "looser", "assert", ASSERTED, "assert a never runs /usr/bin/rm ...", ""),
    ("an assertion narrows", "looser", "assert", ASSERTED,
     "assert a never runs /usr/bin/rm ...", "assert a never runs /usr/bin/rm -rf ..."),
    ("an assertion is about one agent", "looser", "assert", ASSERTED,
     "assert * never uses browser", "assert a never uses browser"),
    ("an assertion is about one tool", "looser", "assert", ASSERTED,
     "assert a never uses group:web", "assert a never uses web_fetch"),
    ("an accept covers another rule", "looser", "accept",
     _agent("exec allowlist", _accept("command-runner"), "allow /usr/bin/find ..."),
     "", "allow /usr/bin/ssh ..."),

    ("rules are reordered", "same", None, LISTED, f"{DF_H}; {DF_I}", f"{DF_I}; {DF_H}"),
    ("a rule is split", "same", None, LISTED, f"{DF} (-h | -i)", f"{DF_H}; {DF_I}"),
    ("an option is spelt out", "same", None, LISTED, f"{DF} [-h]", f"{DF}; {DF_H}"),
    ("a rule adds nothing", "same", None, LISTED, f"{DF} ...", f"{DF} ...; {DF_H}"),
    ("rules move to a set", "same", None, "commands disk { /usr/bin/df -h }\n" + LISTED,
     DF_H, "allow @disk"),
    ("an accepted rule is split", "same", None,
     _agent("exec allowlist", _accept("command-runner")), "allow /usr/bin/ssh (a | b) ...",
     "allow /usr/bin/ssh a ...; allow /usr/bin/ssh b ..."),
    ("a level is renamed", "same", None, "%",
     "level x { tools read }\nagent a: x", "level y { tools read }\nagent a: y"),
    ("a level is inlined", "same", None, "%",
     "level x { tools read }\nagent a: x", "agent a extends none { tools read }"),
    ("60m for 1h", "same", None, PLAIN, "heartbeat every 1h", "heartbeat every 60m"),
    ("a whole day is spelt out", "same", None, BEATING, "", _hours("00:00-24:00", "Asia/Tokyo")),
    ("a checklist", "same", "heartbeat", BEATING, "target owner", 'target owner; checklist "Hm?"'),
    ("the main session", "same", "heartbeat", BEATING, "", "session main; context full"),
    ("a group is spelt out", "same", None, PLAIN,
     "tools group:memory", "tools memory_get, memory_search"),
    ("a server's tool is named too", "same", None, PLAIN, "tools gh__*", "tools gh__*, gh__read"),
    ("defaults are spelt out", "same", None, PLAIN,
     "", "exec deny; sandbox off; files workspace; browser off; heartbeat off"),
    ("an agent names itself", "same", None, PLAIN, "delegate self", "delegate a"),
    ("an account inherits all", "same", None, ONE.replace("%", "channel telegram { dm open }\n%"),
     "", 'channel telegram account "x" {}'),
    ("a channel admits nobody", "same", None, ONE, "", "channel telegram {}"),
    ("a finer route to no more", "same", None, TELEGRAM, "dm pairing", "dm pairing; also b"),
    ("an empty node", "same", "node", ONE, "", "node n {}"),
    ("a ceiling's level is renamed", "same", None, ONE,
     "level x { tools read }\nceiling x", "level y { tools read }\nceiling y"),
    ("an assertion is split", "same", None, ASSERTED, "assert a runs /usr/bin/df (-h | -i)",
     "assert a runs /usr/bin/df -h\nassert a runs /usr/bin/df -i"),
    ("an accept covers nothing", "same", "accept", PLAIN, "", _accept("elevated")),
]]
# fmt: on

BOTH_WAYS = [*PAIRS, *(pair.swapped() for pair in PAIRS)]
