"""The lines that turn an inherited posture into a wider one."""

from collections.abc import Callable, Iterable, Iterator

from clawc.model.agent.execution import Host, HostKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, Tools
from clawc.model.names import ANY, Names
from clawc.model.patterns.printing import rule_text
from clawc.model.patterns.rule import Rule
from clawc.model.wording import name_text, string_text
from clawc.releases.release import Release
from clawc.workflows.importer.tools import entry_text

_SMALLEST_GROUP = 3


def word(name: str) -> str:
    """Return a name as a list spells it. A name `any` is quoted, or it would mean all."""
    return string_text(name) if name == ANY else name_text(name)


def listed(keyword: str, names: Iterable[str], spell: Callable[[str], str] = word) -> list[str]:
    """Return the line that lists these names, or no line if there are none."""
    text = ", ".join(map(spell, sorted(names)))
    return [f"{keyword} {text}"] if text else []


def added_rules(posture: Posture, parent: Posture) -> list[str]:
    return _beyond(posture.execution.rules, parent.execution.rules)


def _beyond(rules: Iterable[Rule], inherited: Iterable[Rule]) -> list[str]:
    return sorted(set(map(rule_text, rules)) - set(map(rule_text, inherited)))


def setting_lines(
    posture: Posture, parent: Posture, release: Release, allows: Iterable[str]
) -> list[str]:
    """Return the lines that turn `parent` into `posture`, with an `allow` for each of `allows`.

    Apart from tools, `parent` must list nothing that `posture` lacks.
    """
    own, inherited = _replacing(posture), _replacing(parent)
    execution = posture.execution
    confirmed = posture.confirmations.tools - parent.confirmations.tools

    def changed(*keywords: str) -> list[str]:
        return [f"{key} {own[key]}" for key in keywords if own[key] not in ("", inherited[key])]

    return [
        *changed("sandbox", "exec", "on", "fallback", "inline-eval", "skill-programs"),
        *listed("safe-bins", posture.execution.safe_bins - parent.execution.safe_bins),
        *(f"allow {text}" for text in allows),
        *(f"ask {text}" for text in _beyond(execution.ask_rules, parent.execution.ask_rules)),
        *(f"deny {text}" for text in _beyond(execution.deny_rules, parent.execution.deny_rules)),
        *_added("env", posture.env, parent.env),
        *_tool_lines(posture.tools, parent.tools, release),
        *listed("drop tools", posture.withheld.listed - parent.withheld.listed),
        *listed("confirm", confirmed, lambda tool: _confirmed_text(tool, release)),
        *changed("web", "files"),
        *(f"folder {folder}" for folder in sorted(posture.folders.listed - parent.folders.listed)),
        *listed("hide", posture.hidden.globs - parent.hidden.globs, string_text),
        *_added("skills", posture.skills, parent.skills),
        *changed("browser", "elevated"),
        *_added("delegate", posture.delegates, parent.delegates),
        *changed("heartbeat"),
    ]


def _replacing(posture: Posture) -> dict[str, str]:
    execution = posture.execution
    return {
        "sandbox": str(posture.sandbox).removesuffix(" workspace none"),
        "exec": execution.mode,
        "on": _host_text(posture),
        "fallback": execution.fallback,
        "inline-eval": "ask" if execution.inline_eval_asks else "allow",
        "skill-programs": "listed" if execution.skill_programs else "unlisted",
        "web": str(posture.web),
        "files": posture.files,
        "browser": str(posture.browser),
        "elevated": str(posture.elevated),
        "heartbeat": str(posture.heartbeat),
    }


def _confirmed_text(tool: str, release: Release) -> str:
    """Return a tool's name for `confirm`. A plugin's is quoted, or it would look misspelt."""
    return release.tools.get(tool) or (name_text(tool) if "__" in tool else string_text(tool))


def _host_text(posture: Posture) -> str:
    """Return the value of `on`, or "" where the sandbox implies it."""
    implied = {SandboxMode.OFF: Host(), SandboxMode.ALL: Host(HostKind.SANDBOX)}
    host = posture.execution.host
    return str(host) if posture.has_exec and host != implied.get(posture.sandbox.mode) else ""


def _added(keyword: str, names: Names, inherited: Names) -> list[str]:
    if names.every:
        return [] if inherited.every else [f"{keyword} {ANY}"]
    return listed(keyword, names.listed - inherited.listed)


def _tool_lines(tools: Tools, inherited: Tools, release: Release) -> list[str]:
    """Return the shorter way to write the tools: those gained, or `any` less those lacked."""
    every = Tools(
        frozenset(release.tools.keys() - release.setting_tools.keys()), frozenset({ANY_EXTERNAL})
    )
    ways = [list(_tool_edits(tools, inherited, release))]
    if ANY_EXTERNAL in tools.external - inherited.external:
        ways.append([f"tools {ANY}", *_tool_edits(tools, every, release)])
    return min(ways, key=lambda lines: sum(map(len, lines)))


def _tool_edits(tools: Tools, inherited: Tools, release: Release) -> Iterator[str]:
    gained = _grouped(tools.builtin - inherited.builtin, tools.builtin, release)
    lost = inherited.builtin - tools.builtin
    yield from listed(
        "tools", [*gained, *map(entry_text, tools.external - inherited.external)], str
    )
    dropped = _grouped(lost, frozenset(release.tools.keys() - tools.builtin), release)
    yield from listed(
        "drop tools", [*dropped, *map(entry_text, tools.excluded - inherited.excluded)], str
    )


def _grouped(wanted: frozenset[str], permitted: frozenset[str], release: Release) -> list[str]:
    """Return groups and tools that cover `wanted`, and nothing beyond `permitted`."""
    names = []
    for group, members in sorted(release.groups.items(), key=lambda entry: -len(entry[1])):
        grantable = members.difference(release.setting_tools)
        if grantable <= permitted and len(grantable & wanted) >= _SMALLEST_GROUP:
            names.append(group)
            wanted -= grantable
    return [*names, *(release.tools[tool] for tool in wanted)]
