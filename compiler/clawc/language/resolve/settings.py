"""The settings that replace what is inherited, one function each."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Replacement
from clawc.language.resolve.accepts import read_accept
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.heartbeat import set_heartbeat
from clawc.language.resolve.people import senders
from clawc.language.resolve.reach import set_web
from clawc.language.resolve.values import Values, bad_value
from clawc.model.agent.browser import OWN_PROFILE, Browser, BrowserProfile
from clawc.model.agent.elevated import EVERYONE, Elevated
from clawc.model.agent.execution import BY_SESSION, ExecMode, Fallback, Host, HostKind
from clawc.model.agent.files import FileScope
from clawc.model.agent.sandbox import Sandbox, SandboxMode, WorkspaceAccess
from clawc.model.wording import name_text

_CONTROL_UI = "webchat"  # it has senders, but is no channel to declare
_PROFILE = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")
_CDP_URL = re.compile(r"(https?|wss?)://[^\s/?#]+([/?]\S*)?")


def _exec(draft: Draft, values: Values) -> None:
    draft.set_execution(mode=values.member(ExecMode))


def _fallback(draft: Draft, values: Values) -> None:
    draft.set_execution(fallback=values.member(Fallback))


def _inline_eval(draft: Draft, values: Values) -> None:
    draft.set_execution(inline_eval_asks=values.choice("ask", "allow") == "ask")


def _skill_programs(draft: Draft, values: Values) -> None:
    draft.set_execution(skill_programs=values.choice("listed", "unlisted") == "listed")


def _on(draft: Draft, values: Values) -> None:
    hosts, first = ("gateway", "sandbox", "session", "node"), values.statement.values[0]
    if first.text not in hosts and first.text in draft.scope.declared["node"]:
        fix = Replacement(first.span, f"node {name_text(first.text)}")
        message, hint = f"`{first.text}` is a node", f"write `on {fix.text}`"
        raise InputError(Diagnostic("unknown-value", message, first.span, hint, fix=fix))
    kind = values.choice(*hosts)
    draft.host = BY_SESSION if kind == "session" else Host(HostKind(kind))
    draft.mentions.pop(("on", ""), None)
    if draft.host.kind is HostKind.NODE:
        node = draft.mentions["on", ""] = values.word("a node's name")
        draft.host = replace(draft.host, node=node.text)


def _sandbox(draft: Draft, values: Values) -> None:
    sandbox = Sandbox(values.member(SandboxMode))
    if sandbox.mode is not SandboxMode.OFF and values:
        values.choice("workspace")
        sandbox = replace(sandbox, workspace=values.member(WorkspaceAccess))
    draft.set(sandbox=sandbox)


def _files(draft: Draft, values: Values) -> None:
    draft.set(files=values.member(FileScope))


def _browser(draft: Draft, values: Values) -> None:
    kind = values.choice("off", "isolated", "profile")
    browser = Browser(enabled=kind != "off")
    profiles = [_profile(values)] if kind == "profile" else []
    while profiles and values.takes("profile", after_comma=True):
        profiles.append(_profile(values))
    if len({profile.name for profile in profiles}) < len(profiles):
        raise bad_value(values.statement.keyword, "a profile is named twice", "remove one")
    browser = replace(browser, profiles=frozenset(profiles) - {BrowserProfile(OWN_PROFILE)})
    if browser.enabled and values.maybe("evaluate"):
        browser = replace(browser, evaluate=True)
    draft.set(browser=browser)


def _profile(values: Values) -> BrowserProfile:
    name = values.word("a profile's name")
    if not _PROFILE.fullmatch(name.text):
        hint = "use lower-case letters, digits and `-`"
        raise bad_value(name, f"`{name.text}` is not a valid name for a browser profile", hint)
    if not values.takes("cdp"):
        return BrowserProfile(name.text)
    url = values.word("a URL")
    if not _CDP_URL.fullmatch(url.text):
        raise bad_value(url, "this is not a CDP address", 'write it like "http://127.0.0.1:9222"')
    return BrowserProfile(name.text, url.text)


def _elevated(draft: Draft, values: Values) -> None:
    if values.takes("any"):
        draft.set(elevated=Elevated(anyone=True))
        return
    lifters: set[tuple[str, str]] = set()
    has_more = values.choice("off", "from") == "from"
    while has_more:
        word = values.word("a channel")
        channel = word.text if word.text == _CONTROL_UI else draft.scope.channel_name(word)
        named = {EVERYONE} if values.takes(EVERYONE) else senders(values, channel, draft.scope)
        lifters |= {(channel, sender) for sender in named}
        has_more = values.takes("from")
    draft.set(elevated=Elevated(frozenset(lifters)))


def accept(draft: Draft, values: Values) -> None:
    accepted = read_accept(values, gateway_wide=False)
    draft.accepts[accepted.risk] = accepted


REPLACING: Mapping[str, Callable[[Draft, Values], None]] = {
    "exec": _exec,
    "fallback": _fallback,
    "inline-eval": _inline_eval,
    "skill-programs": _skill_programs,
    "on": _on,
    "sandbox": _sandbox,
    "files": _files,
    "web": set_web,
    "browser": _browser,
    "heartbeat": set_heartbeat,
    "elevated": _elevated,
}
