"""The tools that an agent is offered, and how far its file tools reach.

Lists by provider, sender, room and sub-agent are further filters on some turns only. They cannot
add a tool, so the agent's own lists are its loosest case.
"""

from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.model.agent.files import FileScope
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import Tools
from clawc.openclaw.read.scope import Scope
from clawc.openclaw.read.section import Section, holder
from clawc.openclaw.read.tool_filter import Filter, builtin_tools, is_unknown_group, passing

_PROFILES = ("full", "coding", "messaging", "minimal")


def read_tools(scope: Scope, sandbox: SandboxMode, *, beats: bool) -> Tools:
    """Return the tools that an agent is offered, including those that settings bring."""
    tools = passing(scope.gateway.release, tool_filters(scope, sandbox, beats=beats))
    return replace(tools, builtin=tools.builtin - _switched_off(scope))


def tool_filters(scope: Scope, sandbox: SandboxMode, *, beats: bool) -> tuple[Filter, ...]:
    own, inherited = scope.layers("tools")
    filters = (_profile(scope, beats), list_filter(scope, inherited), list_filter(scope, own))
    return (*filters, sandbox_gate(scope)) if sandbox is SandboxMode.ALL else filters


def granting_key(scope: Scope, tool: str) -> Key:
    return scope.places.get(("tools", tool), scope.places["tools", ""])


def update_only_key(scope: Scope) -> Key | None:
    """Return the profile's key, if it limits the `gateway` tool to updating OpenClaw."""
    layers = scope.layers("tools")
    chosen, extended = holder("profile", *layers), holder("alsoAllow", *layers)
    added = builtin_tools(scope.gateway.release, extended.words("alsoAllow") or ())
    is_limited = chosen.choice("profile", _PROFILES, "full") != "full"
    return chosen.key("profile") if is_limited and "gateway" not in added else None


def read_file_scope(scope: Scope) -> FileScope:
    section = holder("workspaceOnly", *scope.layers("tools.fs"))
    scope.places["files", ""] = section.key("workspaceOnly")
    confined = section.flag("workspaceOnly", False, loose=False)
    return FileScope.WORKSPACE if confined else FileScope.ANYWHERE


def _profile(scope: Scope, beats: bool) -> Filter:
    own, inherited = scope.layers("tools")
    chosen, extended = holder("profile", own, inherited), holder("alsoAllow", own, inherited)
    profile = chosen.choice("profile", _PROFILES, "full")
    scope.places["tools", ""] = chosen.key("profile")
    if profile == "full":
        return Filter()
    added = _entries(scope, extended, "alsoAllow")
    key = extended.key("alsoAllow")
    release = scope.gateway.release
    scope.places.update({("tools", tool): key for tool in builtin_tools(release, added)})
    if profile == "minimal" and added:
        scope.places["tools", ""] = key
    return Filter((*_given_by(scope, profile), *added, *(["heartbeat_respond"] if beats else [])))


def _given_by(scope: Scope, profile: str) -> list[str]:
    spelt = scope.gateway.release.tools
    return sorted(spelt.get(tool, tool) for tool in scope.gateway.defaults.profiles[profile])


def list_filter(scope: Scope, section: Section) -> Filter:
    allow = _entries(scope, section, "allow")
    if allow:
        allow += _entries(scope, section, "alsoAllow")
    elif section.data.get("allow") == []:
        message = "an empty `allow` allows every tool"
        section.findings.ignored(message, section.key("allow"), 'to allow none, deny "*"')
    return Filter(allow, _entries(scope, section, "deny"))


def sandbox_gate(scope: Scope) -> Filter:
    own, inherited = scope.layers("tools.sandbox.tools")
    allowing, denying = holder("allow", own, inherited), holder("deny", own, inherited)
    release, defaults = scope.gateway.release, scope.gateway.defaults
    allow = _entries(scope, allowing, "allow")
    named = allow + _entries(scope, holder("alsoAllow", own, inherited), "alsoAllow")
    if "deny" in denying:
        deny = _entries(scope, denying, "deny")
    else:
        still_denied = defaults.sandbox_denies - builtin_tools(release, named)
        deny = tuple(release.tools[tool] for tool in sorted(still_denied))
    if "allow" in allowing and not allow:
        return Filter(deny=deny)
    given = ["view_image"] if allow else sorted(defaults.sandbox_allows)
    return Filter((*named, *(release.tools[tool] for tool in given)), deny)


def _entries(scope: Scope, section: Section, name: str) -> tuple[str, ...]:
    if name == "deny" and name in section and section.items(name) is None:
        return ()
    entries = section.words(name) or ()
    for entry in entries:
        if is_unknown_group(scope.gateway.release, entry):
            message = f"OpenClaw has no tool group `{entry}`"
            section.findings.ignored(message, section.key(name), "remove it: it matches no tool")
    return entries


def _switched_off(scope: Scope) -> set[str]:
    web = scope.gateway.config["tools.web"]
    switches = {
        "web_search": web["search"],
        "web_fetch": web["fetch"],
        "apply_patch": holder("applyPatch", *scope.layers("tools.exec"))["applyPatch"],
    }
    return {tool for tool, section in switches.items() if not section.flag("enabled", True)}
