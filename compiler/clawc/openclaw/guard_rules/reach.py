"""The guard's verdict on a call that names files or web addresses."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Host, HostKind, Verdict
from clawc.model.agent.files import (
    FILE_TOOLS,
    MEDIA_TOOLS,
    WRITING_TOOLS,
    FileScope,
    Folder,
    Hidden,
)
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.places import place_of
from clawc.model.wording import string_text
from clawc.openclaw.exec_rules.machine import Machine
from clawc.openclaw.guard_rules.plain_line import SPACE
from clawc.openclaw.guard_rules.rule_lookup import with_home
from clawc.openclaw.guard_rules.ruling import PASSES, Ruling, ruled
from clawc.releases.tool_table import names

_PATH_TOOLS = names("read ls write edit")
_WRITING_TOOLS = WRITING_TOOLS | {"nodes"}  # it saves a capture at its `outPath`
REACHING_TOOLS = _PATH_TOOLS | MEDIA_TOOLS | {"apply_patch", "web_fetch"}

_PATH_KEY = re.compile(r"^file_?path$", re.IGNORECASE)
_MEDIA_KEY = re.compile(r"path|file(?!_?name)|media|url|image|pdf|video|audio|icon|avatar", re.I)
_ADDRESS = re.compile(rf"(?:[@{SPACE}]|media[{SPACE}]*:)*https?:", re.IGNORECASE)
_SESSION_PARAMETER = re.compile(r"^session_?key$", re.IGNORECASE)
_PYTHON_MODULE = re.compile(r"(?:org/.*|[^/]+|[^/]+/__init__[^/]*)\.(?:pyc?|so)")
_BEHIND_A_BUTTON = re.compile(
    r"^(?:command|value|callback_?data|approval_?id|presentation|interactive|buttons|components"
    r"|blocks|card)\Z",
    re.IGNORECASE,
)
_OWN_SESSION = re.compile("current|agent:[^:]+:subagent:[0-9a-f-]{36}")
_INLINE_DATA = re.compile(r"data:[\w+.-]+/[\w+.-]+[;,]", re.ASCII)
_PATCHED_FILE = re.compile(r"\*\*\* (?:(?:Add|Delete|Update) File|Move to): (.*)", re.DOTALL)
# OpenClaw's tools would open another file than the one that such a path names.
_REWRITTEN = re.compile(
    rf"^[@{SPACE}]|^~(?!/|\Z)|^file:|^media[{SPACE}]*:(?!//)|^[a-z]:[\\/]|[{SPACE}]\Z|</arg_value>"
    r"|\.(?:doc|ppt|xls)x?c?odex\Z|[\\\0\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]",
    re.IGNORECASE,
)
PLUGIN_FOLDER = re.compile(r"/\.openclaw/extensions(?:/|\Z)", re.IGNORECASE)
# The guard also finds a repository of any other name, by what is on the disk.
_OF_A_REPOSITORY = re.compile(r"\.git(?:/|\Z)|/head\Z|/\.openclaw/worktree-setup\.sh\Z")
_ELSEWHERE = re.compile(r"cwd|worktree|project.*")
_IN_CONTAINER = re.compile(r"^/(?:workspace|agent)(?=/|\Z)")
_STATE = "~/.openclaw"
_PROTECTED_IN_STATE = ("extensions", "state", "exec-approvals.json", ".env", "openclaw.json")
_STAGING = f"{_STATE}/media/outbound"
_READABLE = (f"{_STATE}/skills", f"{_STATE}/plugin-skills", f"{_STATE}/media", "~/.agents/skills")


class ReachGuard:
    """Judges the paths and addresses in a tool call.

    Without `guarded`, it gives what OpenClaw's own limit to the workspace comes to.
    """

    def __init__(self, posture: Posture, machine: Machine, *, guarded: bool) -> None:
        self._posture, self._machine, self._guarded = posture, machine, guarded
        self._sandboxed = posture.sandbox.mode is SandboxMode.ALL
        self._hidden = {glob: self._spellings_of(glob) for glob in sorted(posture.hidden.globs)}
        self._protected = [_folded(self._real(f"{_STATE}/{name}")) for name in _PROTECTED_IN_STATE]
        self._workspace = Folder(self._real(machine.directory), writable=True)
        self._readable = [Folder(self._real(path), writable=False) for path in _READABLE]
        self._folders = [one._replace(path=self._real(one.path)) for one in posture.folders.listed]

    def judge(self, tool: str, params: Mapping[str, Any]) -> Ruling:
        if tool == "web_fetch":
            return self._judge_address(str(params.get("url")))
        is_edit = str(params.get("action")).strip().lower() == "edit"
        may_forge = is_edit or any(_strings_under(_BEHIND_A_BUTTON, params))
        if tool == "message" and self._guarded and may_forge:
            return ruled(Verdict.DENY, "`message` may not edit, or put a command behind a button")
        rulings = (
            self._judge_download(tool)
            if tool in MEDIA_TOOLS and _ADDRESS.match(path)
            else self._judge_path(path, tool)
            for path in _named_paths(tool, params)
        )
        return next((one for one in rulings if one.verdict is not Verdict.RUN), PASSES)

    def judge_spawn(self, params: Mapping[str, Any]) -> Ruling:
        """Refuse a sub-agent that would work outside its workspace."""
        execution = self._posture.execution
        if execution.mode is ExecMode.FULL and execution.host == Host():
            return PASSES
        for key, value in params.items():
            is_workspace = key == "cwd" and value == self._machine.directory
            if _ELSEWHERE.fullmatch(key) and value and not is_workspace:
                text = f"a sub-agent works in its own workspace, so `{key}` is refused"
                return ruled(Verdict.DENY, text, place_of(self._posture.places, "delegate"))
        return PASSES

    def judge_status(self, params: Mapping[str, Any]) -> Ruling:
        """Refuse any session but the caller's own, or a sub-agent's."""
        if all(map(_OWN_SESSION.fullmatch, _strings_under(_SESSION_PARAMETER, params))):
            return PASSES
        return ruled(Verdict.DENY, "`session_status` shows no other conversation")

    def _why_unwritable(self, path: str, spellings: set[str]) -> str | None:
        """Return why no file tool may write this file, whatever `files` says."""
        if any(map(self._is_protected, spellings)):
            return "no agent may change the files that enforce the policy"
        if any(map(_OF_A_REPOSITORY.search, spellings)):
            return "no file tool may write a repository's own files"
        if self._holds(f"{self._machine.directory}/hooks", spellings):
            return "no file tool may write a workspace's hooks"
        execution = self._posture.execution
        has_shell = execution.mode is ExecMode.FULL and execution.host.kind is HostKind.SANDBOX
        below = _folded(posixpath.relpath(path, self._machine.directory))
        is_module = self._sandboxed and not has_shell and _PYTHON_MODULE.fullmatch(below)
        return "the sandbox's file tools would run this Python module" if is_module else None

    def _judge_download(self, tool: str) -> Ruling:
        if not self._posture.web.limited:
            return PASSES
        text = f"`{tool}` follows redirects, so under `web` only `web_fetch` takes an address"
        return ruled(Verdict.DENY, text, self._web_place())

    def _web_place(self) -> Place | None:
        places, hosts = self._posture.places, self._posture.web.hosts
        return place_of(places, "web") or place_of(places, "web", min(hosts or [""]))

    def _judge_address(self, address: str) -> Ruling:
        web = self._posture.web
        host = _host(address) if web.limited else None
        if not web.limited or (host and web.reaches(host)):
            return PASSES
        place = self._web_place()
        if host is None:
            return ruled(Verdict.DENY, "`web` takes only a web address with no user name", place)
        return ruled(Verdict.DENY, f"`{host}` is not among the hosts of `web {web}`", place)

    def _judge_path(self, path: str, tool: str) -> Ruling:
        posture, machine, writes = self._posture, self._machine, tool in _WRITING_TOOLS
        confined = posture.files is FileScope.WORKSPACE and not self._sandboxed
        if (writes or confined or posture.hidden) and _REWRITTEN.search(path):
            is_refused = self._guarded and (writes or posture.hidden or posture.folders)
            text = "OpenClaw would open another file than this path names"
            return ruled(Verdict.DENY if is_refused else None, text)
        if self._sandboxed:
            path = _IN_CONTAINER.sub(lambda _: machine.directory, path)
        else:
            path = with_home(path, machine.home)
        typed = posixpath.join(machine.directory, path)
        tidied = posixpath.normpath(re.sub("^/+", "/", typed))
        # Some tools drop `link/..` before they open a path, and others leave it to the system.
        reals = {machine.real_path(typed), machine.real_path(tidied)}
        spellings = set(map(_folded, {tidied, *reals}))
        for glob, hidden in self._hidden.items():
            if any(map(hidden.covers, spellings)):
                text = f"`hide {string_text(glob)}` covers this path"
                return ruled(Verdict.DENY, text, place_of(posture.places, "hide", glob))
        if writes and self._guarded and (why := self._why_unwritable(tidied, spellings)):
            return ruled(Verdict.DENY, why)
        is_held = (confined or posture.hidden) and not self._sandboxed
        if is_held and self._holds(_STAGING, spellings):
            return ruled(Verdict.DENY, "OpenClaw copies any agent's attachments there")
        own = [self._workspace, *([] if tool == "ls" else self._readable)]
        if not confined or _lie_in(reals, own, writes=writes):
            return PASSES
        if _lie_in(reals, [*own, *self._folders], writes=writes):
            if posture.uses_any(FILE_TOOLS):
                return PASSES
            text = "the agent has no file tool, so OpenClaw may still limit it to its workspace"
            return ruled(None, f"a `folder` holds this path, but {text}")
        folder = "`folder … rw`" if writes else "`folder`"
        text = f"`{min(reals)}` is outside the workspace, and no {folder} holds it"
        return ruled(Verdict.DENY, text, place_of(posture.places, "files"))

    def _holds(self, folder: str, folded_paths: set[str]) -> bool:
        return any(map(Folder(_folded(self._real(folder)), writable=False).holds, folded_paths))

    def _real(self, path: str) -> str:
        return self._machine.real_path(with_home(path, self._machine.home))

    def _spellings_of(self, glob: str) -> Hidden:
        """Return a `hide` glob as written, and with links resolved before its first wildcard."""
        globs = {with_home(glob, self._machine.home)}
        if fixed := re.match(r"((?:/[^/*]+(?=/|\Z))+)(.*)", min(globs)):
            globs.add(self._real(fixed[1]) + fixed[2])
        return Hidden(frozenset(map(_folded, globs)))

    def _is_protected(self, path: str) -> bool:
        return bool(PLUGIN_FOLDER.search(path)) or any(
            f"{path}/".startswith((f"{root}/", f"{root}.")) for root in self._protected
        )


def _host(address: str) -> str | None:
    """Return the host of a web address, or None for any other text and for one with a user name."""
    with suppress(ValueError):
        # A browser's parser, which the guard uses, takes a backslash for a slash.
        parts = urlsplit(address.strip().replace("\\", "/"))
        is_web = parts.scheme in ("http", "https") and parts.port != 0  # `port` checks its digits
        if is_web and not (parts.username or parts.password):
            return unquote(parts.hostname or "").encode("idna").decode().lower().removesuffix(".")
    return None


def _lie_in(paths: set[str], folders: list[Folder], *, writes: bool) -> bool:
    usable = [folder for folder in folders if folder.writable or not writes]
    return all(any(folder.holds(path) for folder in usable) for path in paths)


def _named_paths(tool: str, params: Mapping[str, Any]) -> list[str]:
    if tool in _PATH_TOOLS:
        return [str(params.get("path", ".")), *_strings_under(_PATH_KEY, params)]
    if tool == "apply_patch":
        lines = str(params.get("input")).split("\n")
        return [found[1] for line in lines if (found := _PATCHED_FILE.match(line.strip()))]
    texts = _strings_under(_MEDIA_KEY, params)
    return [text for text in texts if ".." in text or not _INLINE_DATA.match(text)]


def _strings_under(wanted: re.Pattern[str], value: object, key: str = "") -> Iterator[str]:
    """Yield each string, at any depth, whose key or whose list's key matches."""
    if isinstance(value, str) and value and wanted.search(key):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings_under(wanted, item, key)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield from _strings_under(wanted, item, name)


def _folded(path: str) -> str:
    """Return one spelling for all that a file system or a tool may take for the same name."""
    if path.isascii():
        return path.lower()
    cased = unicodedata.normalize("NFKC", path).upper().lower()
    visible = "".join(each for each in cased if unicodedata.category(each) != "Cf")
    return visible.translate({0x2018: "'", 0x2019: "'", 0x3C2: 0x3C3})
