"""The `tools` and `confirm` settings, and the names that they take."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Label, Replacement, Severity
from clawc.diagnostics.spelling import listing
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.lists import edited_set, nothing_to_drop
from clawc.language.resolve.values import Values, bad_value, plain, unknown_name
from clawc.language.syntax.habits import meant_otherwise
from clawc.language.syntax.tree import Spelling, Statement, Word
from clawc.model.agent.confirmations import Confirmations
from clawc.model.agent.posture import COMPANION_TOOLS
from clawc.model.agent.tools import (
    ANY_EXTERNAL,
    PLUGIN_PREFIX,
    Tools,
    covering,
    is_free_glob,
    overlapping,
    server_prefix,
)
from clawc.model.names import Names
from clawc.model.risks.risk import Risk
from clawc.releases.bundled_plugins import OFFICIAL_PLUGINS, TOOLS_OF, providers
from clawc.releases.catalog import RELEASES
from clawc.releases.release import Release

_MCP_TOOL = re.compile(r"[a-z0-9][a-z0-9_-]*__([a-z0-9_.-]*\*|[a-z0-9_.-]+)")
_LONGEST_MCP_TOOL = 64
_PLUGIN = re.compile(r"[a-z0-9@][a-z0-9_./@-]*")
_PLUGIN_TOOL = re.compile(r"[a-z0-9][a-z0-9_.-]*")
_GLOB = re.compile(r"\**[a-z0-9_-][a-z0-9_*-]*")
_PLUGINS_GROUP = "group:plugins"
_SETTING_EXAMPLES = {
    "exec": "exec always-ask",
    "browser": "browser isolated",
    "delegate": "delegate self",
}


def tools_named(word: Word, release: Release) -> frozenset[str]:
    """Return the tools that one name stands for, including those that settings bring."""
    name = plain(word).text.lower()
    if word.is_bare("any"):
        return frozenset({*release.tools, ANY_EXTERNAL})
    if name == _PLUGINS_GROUP:
        return frozenset({ANY_EXTERNAL})
    if name in release.groups:
        return release.groups[name]
    name = release.aliases.get(name, name)
    _refuse_renamed(word)
    if name in release.tools or _MCP_TOOL.fullmatch(name):
        return frozenset({name})
    found = unknown_name("unknown-tool", "tool", word, [*release.tools.values(), *release.groups])
    if others := [
        other.name for other in RELEASES.values() if name in {*other.tools, *other.groups}
    ]:
        hint = f"OpenClaw {release.name} does not have this tool; {others[0]} does"
        found = replace(found, hint=hint, fix=None)
    elif not found.fix:
        found = replace(found, hint=meant_otherwise("tools", name) or _how_to_name(name, release))
    raise InputError(found)


def _refuse_renamed(word: Word) -> None:
    """Refuse an MCP tool name that OpenClaw would rename, since no call would match it."""
    name = word.text.lower()
    if not _MCP_TOOL.fullmatch(name):
        return
    stem = name.removesuffix("*")
    server, _, tool = stem.replace(".", "-").partition("__")
    tool = "tool-" * tool.startswith(tuple("0123456789-_")) + tool
    spelt = f"{server_prefix(server)}__{tool}"[:_LONGEST_MCP_TOOL] + name[len(stem) :]
    if spelt != name:
        message = f"OpenClaw renames the tool `{word.text}`, so this name would never match"
        fix = Replacement(word.span, spelt)
        raise InputError(
            Diagnostic("unknown-tool", message, word.span, f"write `{spelt}`", fix=fix)
        )


def _how_to_name(name: str, release: Release) -> str:
    if name in ("*", "all"):
        return "write `any` for every tool"
    alike = [tool for tool in release.tools.values() if tool.startswith(f"{name}_")]
    own = f"OpenClaw has {listing(alike, 'and')}; " if alike else ""
    return own + 'write `server__tool` for MCP, or `plugin "name"` for a plugin'


def apply_tools(draft: Draft, values: Values) -> None:
    release = draft.scope.release

    def edit_one(word: Word) -> None:
        name, withheld = word.text.lower(), draft.posture.withheld
        if name in COMPANION_TOOLS and bool(values.statement.dropped) != (name in withheld):
            draft.set(withheld=Names(withheld.listed ^ {name}))
            draft.places["tools", name] = word.span
            return
        if word.is_bare("plugin"):
            names = frozenset({_plugin(values.word("a plugin's name"), release)})
        elif values.statement.dropped and is_free_glob(name) and _GLOB.fullmatch(name):
            own = (tool for tool, spelt in release.tools.items() if fnmatchcase(spelt, name))
            names = frozenset({name, *own})
            draft.places["drop", name] = word.span
        else:
            if not values.statement.dropped:
                _refuse_risky_guess(word, release)
            names = _grantable(word, release)
            values.problems.add(*foreign_prefix(word))
        if values.statement.dropped:
            draft.set(tools=_without(draft.posture.tools, names, word, release))
        else:
            draft.set(tools=_with(draft.posture.tools, names, word, release))
            draft.places |= {("tools", name): word.span for name in names}

    values.each("a tool", edit_one)


def drops_undone(drop: Statement, draft: Draft) -> Iterator[Diagnostic]:
    """Report the tools of a `drop tools` that a later line grants again."""
    tools = draft.posture.tools
    for word in drop.values:
        name = word.text.lower()
        name = draft.scope.release.aliases.get(name, name)
        if name in tools.builtin or ("__" in name and "*" not in name and tools.grants(name)):
            granted = draft.places.get(("tools", name), draft.places["tools", ""])
            yield Diagnostic(
                "drop-undone",
                f"`{word.text}` is dropped, then granted again",
                word.span,
                "lines apply in order: move the `drop` after the grant",
                related=(Label(granted, "granted here"),),
            )


def apply_confirm(draft: Draft, values: Values) -> None:
    def names_of(word: Word) -> frozenset[str]:
        values.problems.add(*foreign_prefix(word))
        return confirmable(word, draft.posture.tools, draft.scope.release)

    tools = edited_set(draft.posture.confirmations.tools, draft, values, "a tool", names_of)
    draft.set(confirmations=Confirmations(tools))


def confirmable(word: Word, granted: Tools, release: Release) -> frozenset[str]:
    """Return the tools that a name in `confirm` stands for.

    clawc doesn't know a plugin's tools, so any name passes once a plugin is granted.
    """
    name = word.text.lower()
    if word.is_bare("any") or word.is_bare("plugin") or name == _PLUGINS_GROUP:
        hint = "name each tool, including a plugin's tools, or write a group or `server__*`"
        raise bad_value(word, f"`confirm` cannot tell which tools `{name}` stands for", hint)
    _refuse_renamed(word)
    try:
        names = tools_named(word, release)
    except InputError as error:
        if name in TOOLS_OF and name not in TOOLS_OF[name]:
            hint = f"name each of its tools: {listing(sorted(TOOLS_OF[name]), 'and')}"
            raise bad_value(word, f"`{name}` is a plugin, and not a tool", hint) from None
        if name in OFFICIAL_PLUGINS and not providers(name):
            hint = f"name each of its tools, as `openclaw plugins inspect {name}` lists them"
            raise bad_value(word, f"`{name}` is a plugin, and not a tool", hint) from None
        if any(entry.startswith(f"{name}__") for entry in granted.external):
            hint = f"write `{name}__*`, or name each of its tools"
            raise bad_value(word, f"`{name}` is an MCP server, and not a tool", hint) from None
        misspelt = word.spelling is Spelling.BARE and error.diagnostics[0].fix
        if _PLUGIN_TOOL.fullmatch(name) and granted.may_grant(name) and not misspelt:
            return frozenset({name})
        hint = (
            "write one of OpenClaw's tools, `server__tool` for MCP, "
            'or a plugin\'s tool in quotes, after its `tools plugin "name"`'
        )
        [found] = error.diagnostics
        raise InputError(found if found.fix else replace(found, hint=hint)) from None
    if any(release.setting_tools.get(tool) == "exec" for tool in names):
        hint = "write `exec always-ask` for every command, or `ask PATTERN` for some"
        if len(names) > 1:
            hint += "; name the group's other tools one by one"
        message = f"`{word.text}` runs commands, and `confirm` does not apply to commands"
        raise InputError(Diagnostic("tool-from-setting", message, word.span, hint))
    return names


def foreign_prefix(word: Word) -> Iterator[Diagnostic]:
    """Warn of `mcp__` before a server's name, which other clients write."""
    meant = word.text.lower().removeprefix("mcp__")
    if meant != word.text.lower() and _MCP_TOOL.fullmatch(meant):
        yield Diagnostic(
            "mcp-prefix",
            "this names a tool of a server called `mcp`",
            word.span,
            f"OpenClaw's names have no prefix: write `{meant}`",
            severity=Severity.WARNING,
            fix=Replacement(word.span, meant),
        )


def _plugin(word: Word, release: Release) -> str:
    name = word.text.lower()
    if not _PLUGIN.fullmatch(name) or "__" in name:
        raise bad_value(word, f"`{word.text}` is not a plugin's id", 'write `plugin "lobster"`')
    if name in release.tools or name in release.aliases or name == "bundle-mcp":
        hint = "name the tools themselves, or use the setting that grants them"
        raise bad_value(
            word,
            f"`{name}` is also OpenClaw's name for other tools, so this would grant more than a "
            "plugin",
            hint,
        )
    return PLUGIN_PREFIX + name


def _refuse_risky_guess(word: Word, release: Release) -> None:
    """Report an unknown tool with no automatic fix, if that fix would grant the control plane."""
    try:
        tools_named(word, release)
    except InputError as error:
        [found] = error.diagnostics
        meant = found.fix.text.strip('"') if found.fix else ""
        if release.aliases.get(meant, meant) in release.control_plane_tools:
            hint = f"check the spelling; a tool with a similar name raises `{Risk.CONTROL_PLANE}`"
            raise InputError(replace(found, hint=hint, fix=None)) from None


def _grantable(word: Word, release: Release) -> frozenset[str]:
    names = tools_named(word, release)
    grantable = names.difference(release.setting_tools)
    if not grantable:
        setting = release.setting_tools[min(names)]
        hint = f"use the setting, as in `{_SETTING_EXAMPLES[setting]}`"
        message = f"`{word.text}` is controlled by the `{setting}` setting, not by `tools`"
        raise InputError(Diagnostic("tool-from-setting", message, word.span, hint))
    return grantable


def _covered(name: str, entries: frozenset[str]) -> bool:
    return any(fnmatchcase(name, entry) for entry in entries)


def _with(tools: Tools, names: frozenset[str], word: Word, release: Release) -> Tools:
    builtin = names & release.tools.keys()
    external = names - builtin
    excluded = frozenset(name for name in tools.excluded if not _covered(name, external))
    spelt = (*external, *(release.tools[tool] for tool in builtin))
    if any(_covered(name, excluded) for name in spelt):
        message = f"OpenClaw cannot offer `{word.text}` while a wildcard that covers it is dropped"
        hint = "write `drop tools group:plugins`, then list what is allowed"
        raise InputError(Diagnostic("cannot-except", message, word.span, hint))
    return Tools(tools.builtin | builtin, tools.external | external, excluded)


def _without(tools: Tools, names: frozenset[str], word: Word, release: Release) -> Tools:
    dropped = names.difference(release.tools)
    external = frozenset(name for name in tools.external if not covering(dropped, name))
    excluded = overlapping(external, tools.excluded | dropped)
    after = Tools(tools.builtin - names, external, excluded)
    if after == tools:
        raise nothing_to_drop(f"`{word.text}`", word.span)
    return after
