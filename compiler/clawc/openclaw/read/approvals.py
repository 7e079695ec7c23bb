"""One host's approvals document: an agent's entry beats `*`, which beats `defaults`."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clawc.diagnostics.place import AGENT_PLACEHOLDER, Key
from clawc.model.gateway.documents import Document
from clawc.model.patterns.credentials import shown_program
from clawc.model.patterns.matching import is_hashed
from clawc.model.patterns.rule import Rule
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.foreign_keys import check_keys, note_foreign_key
from clawc.openclaw.read.roster import MAIN_AGENT, agent_id
from clawc.openclaw.read.section import Section
from clawc.releases.tool_table import names

SECURITIES = ("full", "allowlist", "deny")
ASKS = ("off", "on-miss", "always")

_DOCUMENT_KEYS = names("version socket defaults agents")
_DEFAULTS_KEYS = names("security ask askFallback autoAllowSkills")
_AGENT_KEYS = _DEFAULTS_KEYS | names("allowlist mcpTools")
_RULE_KEYS = names(
    "pattern argPattern id source commandText lastUsedAt lastUsedCommand lastResolvedPath"
)


class Setting(NamedTuple):
    """A value and the key that gives it, or that would if it were there."""

    value: str
    key: Key


@dataclass(frozen=True, slots=True, eq=False)
class HostPolicy:
    """What one document says of one agent. Agents with equal entries share one."""

    security: Setting
    ask: Setting
    fallback: Setting
    rules: tuple[Rule, ...]
    auto_allows_skills: Key | None
    findings: Findings


class Approvals:
    """One host's approvals, as OpenClaw reads them.

    `agents` are those with an entry of their own, and any other gets `unlisted`.
    """

    def __init__(self, document: Document, findings: Findings, secrets: Iterable[str] = ()) -> None:
        self.file, self._secrets = document.name, secrets
        root = Section.of(document, findings)
        check_keys(root, _DOCUMENT_KEYS)
        self._limits_hold = _has_version(root)
        entries = root["agents"]
        self._defaults, self._wildcard = root["defaults"], entries.child("*")
        check_keys(self._defaults, _DEFAULTS_KEYS)
        self._shared_rules = _rules(self._wildcard, secrets)
        self._by_entry: dict[bytes, HostPolicy] = {}
        self.unlisted = self._resolve([], Findings())
        self.agents = {
            agent: self._own_policy(entry)
            for agent, entry in entries.children()
            if _names_an_agent(agent, entry)
        }
        if "default" in entries:
            self.agents[MAIN_AGENT] = self._resolve(
                [entries.child(MAIN_AGENT), entries.child("default")], Findings()
            )
        for agent, policy in self.agents.items():
            findings.adopt(policy.findings, agent)

    def of(self, agent: str) -> HostPolicy:
        return self.agents.get(agent, self.unlisted)

    def _own_policy(self, entry: Section) -> HostPolicy:
        fingerprint = pickle.dumps(entry.data)
        if fingerprint not in self._by_entry:
            found = Findings()
            shared = Section(entry.data, self.file, f"agents.{AGENT_PLACEHOLDER}", found)
            self._by_entry[fingerprint] = self._resolve([shared], found)
        return self._by_entry[fingerprint]

    def _resolve(self, entries: list[Section], findings: Findings) -> HostPolicy:
        chain = [*entries, self._wildcard, self._defaults]
        limits = chain if self._limits_hold else []
        absent = entries[0] if entries else self._defaults
        unset = absent if self._limits_hold else None
        return HostPolicy(
            security=_setting(
                limits, "security", SECURITIES, self._unset(unset, "security", "full")
            ),
            ask=_setting(limits, "ask", ASKS, self._unset(unset, "ask", "off")),
            fallback=_setting(
                chain, "askFallback", SECURITIES, self._unset(absent, "askFallback", "deny")
            ),
            rules=self._shared_rules
            + tuple(rule for entry in entries for rule in _rules(entry, self._secrets)),
            auto_allows_skills=_auto_allows_skills(chain),
            findings=findings,
        )

    def _unset(self, section: Section | None, name: str, value: str) -> Setting:
        return Setting(value, section.key(name) if section else Key(self.file, "version"))


def _has_version(root: Section) -> bool:
    version = root.data.get("version")
    if not root.data or (version == 1 and version is not True):
        return True
    root.findings.ignored(
        "without `version: 1`, OpenClaw may ignore this document and every limit in it",
        root.key("version"),
        'add `"version": 1`',
    )
    return False


def _names_an_agent(name: str, entry: Section) -> bool:
    if name in ("*", "default"):
        return False
    if name != agent_id(name):
        entry.findings.ignored(
            f"no agent has the id `{name}`, so this entry has no effect",
            entry.key(),
            f"ids are matched exactly: write `{agent_id(name)}`",
        )
        return False
    return True


def _setting(
    chain: Sequence[Section], name: str, loosest_first: Sequence[str], unset: Setting
) -> Setting:
    for position, section in enumerate(chain):
        value = section.data.get(name)
        if value is None:
            continue
        if isinstance(value, str) and value.strip() in loosest_first:
            return Setting(value.strip(), section.key(name))
        section.findings.ignored(
            f"OpenClaw ignores this value of `{name}`",
            section.key(name),
            f"write one of {', '.join(loosest_first)}",
        )
        # Whether `*` is then skipped depends on how the document was installed.
        rest = chain[position + 1 :]
        outcomes = (_setting(way, name, loosest_first, unset).value for way in (rest, rest[-1:]))
        return Setting(min(outcomes, key=loosest_first.index), section.key(name))
    return unset


def _auto_allows_skills(chain: Iterable[Section]) -> Key | None:
    for section in chain:
        if section.data.get("autoAllowSkills") is not None:
            return (
                section.key("autoAllowSkills") if section.flag("autoAllowSkills", False) else None
            )
    return None


def _rules(entry: Section, secrets: Iterable[str]) -> tuple[Rule, ...]:
    check_keys(entry, _AGENT_KEYS)
    for grant in entry.objects("mcpTools"):
        tool = f"{grant.raw_text('server')}__{grant.raw_text('tool')}"
        entry.findings.opening(
            f"mcp-grant {tool}", f"the MCP tool `{tool}` runs without a prompt", grant.key()
        )
    if entry.data.get("allowlist") is None:
        return ()
    found = (
        _rule(entry, f"allowlist[{index}]", item, secrets)
        for index, item in enumerate(entry.items("allowlist") or ())
    )
    return tuple(rule for rule in found if rule is not None)


def _rule(entry: Section, name: str, item: object, secrets: Iterable[str]) -> Rule | None:
    key = entry.key(name)
    data = item if isinstance(item, dict) else {"pattern": item}
    section = Section(data, key.file, key.path, entry.findings)
    if not _RULE_KEYS.issuperset(data):
        for foreign in sorted(data.keys() - _RULE_KEYS):
            note_foreign_key(section, foreign, _RULE_KEYS)
    program, arguments = section.raw_text("pattern"), data.get("argPattern")
    if arguments is not None and not isinstance(arguments, str):
        section.unreadable("argPattern", "a string")
        arguments = None
    if not program:
        return None
    rule = Rule(program, arguments or None, place=key, secrets=secrets)
    if data.get("source") != "allow-always" or is_hashed(rule):
        return rule
    # As a rule, it would be imported as a live grant.
    program = shown_program(rule)
    effect = f'an old "Always allow" of `{program}`, which other releases still honour'
    entry.findings.opening(f"old-grant {program}", effect, key)
    return None
