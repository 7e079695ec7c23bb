"""What the `gateway` block gives an agent beyond its posture: for levels, ceilings, delegation."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.files import WRITING_TOOLS, FileScope, Folder
from clawc.model.agent.heartbeat import Heartbeat, Target, TargetKind
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, PLUGIN_PREFIX
from clawc.model.change import Change, widenings
from clawc.model.gateway.automation import Automation, joint_interval_ms
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.agent_effects import SANDBOX, Keys, widens_agents
from clawc.model.keys.extension_keys import GUARD_ID, NAMING_PLUGINS, plugin_id
from clawc.model.keys.settings import Setting, Settings, raised_risk
from clawc.model.keys.table import ROSTER, inherited_from, key_path, key_text
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import WORKSPACES, holding_folder, overlapping_folder
from clawc.model.places import place_of
from clawc.model.policy import Ceiling
from clawc.model.risks.ground import Ground
from clawc.model.risks.path_text import served_folders, tidied_path, uses_server
from clawc.model.risks.unread_keys import is_unread
from clawc.model.risks.written import set_folders, usual_workspaces
from clawc.model.wording import duration_text
from clawc.proof.compare.settings import setting_changes
from clawc.releases.bundled_plugins import OFFICIAL_PLUGINS
from clawc.releases.channels import KeyPath

_ANY_AGENT = "*"
_NO_NOTES = re.compile(r"/(?:\.env\W*|\*\.(?!md)\w+)$")  # a search reads only Markdown
# These put other conversations in the main one, which `sandbox non-main` leaves on the host.
_MAIN_SESSION = Keys(
    """
    session.mainKey|scope|groupScope|dmScope hooks.allowRequestSessionKey
    plugins.entries.webhooks.config.routes channels.*.voice.agentSession
    channels.*.accounts.*.voice.agentSession
    """
)
_HOOK_SESSIONS = Keys("hooks.defaultSessionKey|mappings")
_READ_FOLDERS = Keys(
    """
    memory.search.extraPaths|qmd memory.qmd.paths skills.load.extraDirs|allowSymlinkTargets
    plugins.entries.memory-wiki.config.unsafeLocal.paths
    channels.*.attachmentRoots channels.*.accounts.*.attachmentRoots
    """
)
# A shared key below these is a default for each agent. Any other is a feature of the Gateway.
_AGENT_DEFAULTS = ("agents", "tools", "memory", "skills")
# What an agent must have for such a default to give it anything.
_NEEDS: tuple[tuple[Keys, Callable[[Posture], bool]], ...] = (
    (Keys("skills"), lambda one: bool(one.skills)),
    (
        Keys("memory"),
        lambda one: one.tools.grants("memory_search") or one.tools.grants("memory_get"),
    ),
    (Keys("tools.message"), lambda one: one.tools.grants("message")),
    (Keys("tools.exec.pathPrepend"), lambda one: one.has_exec),
    (Keys("subagents tools.sessions_spawn"), lambda one: bool(one.delegates)),
)


class Excess(NamedTuple):
    """A line that exceeds a limit. `what` names it, and `why` is the label for its place."""

    what: str
    why: str
    place: Place | None


class GatewayLines:
    """Holds the `set` and `automation` lines against levels and ceilings."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._risky = {
            path: raised_risk(path, one.value, deployment.target)
            for path, one in deployment.settings.items()
        }
        self._runs_under = cache(_runs_under)
        changes = widenings(setting_changes(replace(deployment, settings={}), deployment))
        looser = [key_path(change.item) for change in changes]
        widening = [
            path
            for path in looser
            if widens_agents(path, self._risky[path]) or self._moves_main(path)
        ]
        self._folders = defaultdict(list)
        for agent, path, folder in set_folders(deployment):
            if path[-1] != "workspace" or folder.path not in usual_workspaces(agent, deployment):
                self._folders[path].append(folder)
        for path, served in served_folders(deployment.settings):
            self._folders[path].append(Folder(served, writable=True))
        # By the agent that a line names. None has the lines that name no agent.
        self._keys: dict[str | None, list[KeyPath]] = defaultdict(list)
        for path in dict.fromkeys((*widening, *self._folders)):
            self._keys[path[2] if path[:2] == ROSTER else None].append(path)
        self._jobs: dict[str | None, list[Automation]] = defaultdict(list)
        for job in deployment.automations:
            self._jobs[job.agent].append(job)
        self._paths_by_line: dict[Place | None, list[KeyPath]] = defaultdict(list)
        for path, one in deployment.settings.items():
            self._paths_by_line[one.place] += [path] if one.place else []
        self._other_lines = {job.place: "automation" for job in deployment.automations}
        self._other_lines[place_of(deployment.places, "install-policy")] = "install-policy"

    def _moves_main(self, path: KeyPath) -> bool:
        if path in _HOOK_SESSIONS:
            value = self._deployment.settings[path].value
            listed = value if isinstance(value, list) else [{"sessionKey": value}]
            # A transform may return any key.
            return any(
                "transform" in one or not str(one.get("sessionKey", "hook:")).startswith("hook:")
                for one in listed
            )
        return path in _MAIN_SESSION and self._risky[path] is not None

    def beyond_level(self, agent: str, limit: Posture) -> Iterator[Excess]:
        """Yield each line that names the agent, or sets a default that it uses, and exceeds it.

        A shared line that raises a risk is a feature of the Gateway, which has its own `accept`.
        But a folder counts all the same, or a private one would pass where a data folder does not.
        """
        if not (self._keys or self._jobs) or is_unlimited(limit):
            return
        posture = self._deployment.agents[agent]
        defaults = (
            path
            for path in self._keys.get(None, ())
            if (self._moves_main(path) and _needs_non_main(posture, limit))
            or (
                path[0] in _AGENT_DEFAULTS
                and (not self._risky[path] or path in self._folders or path in _READ_FOLDERS)
                and all(has(posture) for keys, has in _NEEDS if path in keys)
            )
        )
        yield from self._set_excesses([*self._keys.get(agent, ()), *defaults], posture, limit)
        yield from _waking_excesses(self._jobs.get(agent, []), posture, limit)

    def beyond_ceiling(self, agent: str, ceiling: Ceiling) -> Iterator[Excess]:
        """Yield each line that gives the agent more than the ceiling and its file's lines."""
        limit, settings = ceiling.level.posture, self._deployment.settings
        if not (self._keys or self._jobs) or is_unlimited(limit):
            return
        posture = self._deployment.agents[agent]
        paths = [*self._keys.get(agent, ()), *self._keys.get(None, ())]
        paths = [path for path in paths if settings[path] != ceiling.settings.get(path)]
        yield from self._set_excesses(paths, posture, limit)
        yield from _waking_excesses(self._jobs.get(agent, []), posture, limit)
        for job in self._jobs.get(None, ()):
            if job.rule and not self._runs_under(limit.execution, job.rule):
                yield Excess(
                    "automation", "this command runs on the host without asking", job.place
                )

    def behind(self, grounds: list[Ground], permitted: Settings) -> Iterator[Excess]:
        """Yield each line that is the ground of a risk, unless it is among the `permitted`."""
        settings = self._deployment.settings
        for ground in grounds:
            paths = self._paths_by_line.get(ground.place, ())
            if path := next((one for one in paths if settings[one] != permitted.get(one)), None):
                yield Excess(f"set {key_text(path)}", ground.reason, ground.place)
            elif ground.place and (what := self._other_lines.get(ground.place)):
                yield Excess(what, ground.reason, ground.place)

    def _set_excesses(
        self, paths: list[KeyPath], posture: Posture, limit: Posture
    ) -> Iterator[Excess]:
        for path in paths:
            if why := self._why_beyond(path, posture, limit):
                yield Excess(f"set {key_text(path)}", why, self._deployment.settings[path].place)

    def _folder_beyond(self, path: KeyPath, limit: Posture) -> Folder | None:
        """Return the first folder that a key names and the limit does not grant."""
        if reaches_every_folder(limit):
            return None
        value = self._deployment.settings[path].value
        writes = path[0] == "mcp" or writes_in_folders(limit)
        named = [Folder(one.path, one.writable and writes) for one in self._folders.get(path, ())]
        read = (Folder(one, writable=False) for one in _paths_in(value, "memory" in path))
        for folder in named or read:
            if "${" in folder.path or not limit.folders.reach(folder.path, writing=folder.writable):
                return folder
        return None

    def _why_hidden(self, path: KeyPath, limit: Posture) -> str:
        """Return how a key shows what the limit hides, by way of a search or the prompt."""
        value = self._deployment.settings[path].value
        for glob in sorted(limit.hidden.globs) if path[-1] != "binds" else ():
            hidden = (f"/{glob}",) if glob.startswith("**") else (glob,)
            if path in self._folders and path[0] != "mcp":
                is_shown = any(holding_folder(one.path, hidden) for one in self._folders[path])
            else:
                named = _paths_in(value, starts_in_workspace=False)
                folders = (one if one[0] in "/~" else f"{WORKSPACES}/{one}" for one in named)
                is_shown = any(overlapping_folder(one, hidden) for one in folders)
                is_shown = is_shown and not ("memory" in path and _NO_NOTES.search(glob))
            if is_shown:
                return f"this may show what the limit hides with `{glob}`"
        return ""

    def _plugins_beyond(self, path: KeyPath, limit: Posture) -> Iterator[str]:
        """Yield each plugin that a key may load or widen, and that the limit does not grant."""
        value = self._deployment.settings[path].value
        if path not in NAMING_PLUGINS and path[1] != "entries":
            yield from () if limit.tools.grants(ANY_EXTERNAL) else ("these plugins",)
            return
        named = [path[2]] if path[1] == "entries" else value if isinstance(value, list) else [value]
        needed = {GUARD_ID, *(name for name, _ in self._deployment.channels)}
        for plugin in (plugin_id(str(one)) for one in named):
            widens = plugin not in needed and widens_agents(("plugins", "entries", plugin), None)
            if widens and not limit.tools.grants(PLUGIN_PREFIX + plugin):
                yield f"the plugin `{plugin}`"

    def _why_beyond(self, path: KeyPath, posture: Posture, limit: Posture) -> str:
        """Return how a key that may widen an agent exceeds the limit, or "" if it does not."""
        if self._moves_main(path):
            if _needs_non_main(posture, limit):
                return "this may take more conversations out of `sandbox non-main`"
            if not widens_agents(path, self._risky[path]):
                return ""
        if path in SANDBOX and posture.sandbox.mode is SandboxMode.OFF:
            return ""
        if path[0] == "mcp" and path in self._folders and not uses_server(posture.tools, path):
            return ""
        if rule := self._risky[path]:
            return rule.effect
        if path in self._folders or path in _READ_FOLDERS:
            folder = self._folder_beyond(path, limit)
            return _why_outside(folder) if folder else self._why_hidden(path, limit)
        if path[0] == "plugins":
            plugin = next(self._plugins_beyond(path, limit), None)
            if plugin:
                return f"the limit does not grant {plugin}"
            is_official = path[1] == "entries" and path[2] in OFFICIAL_PLUGINS
            value = self._deployment.settings[path].value
            if not (is_official and is_unread(path, value, self._deployment.target)):
                return ""
        return "this may let an agent do more"


def reaches_every_folder(limit: Posture) -> bool:
    """Return whether a limit grants all of the host's folders. In a sandbox, `files` does not."""
    return limit.files is FileScope.ANYWHERE and limit.sandbox.mode is not SandboxMode.ALL


def writes_in_folders(limit: Posture) -> bool:
    """Return whether a limit lets an agent write in a workspace or a mount that is writable."""
    return limit.has_sandbox_shell or limit.uses_any(WRITING_TOOLS)


def _why_outside(folder: Folder) -> str:
    why = "this folder lies outside those that the limit grants"
    if not folder.path.startswith(("/", "~/")) or "${" in folder.path or "*" in folder.path:
        return "clawc cannot tell where this folder lies; write an absolute path with no variable"
    return f"{why}; to permit it, add `folder {folder}` to the level"


def _needs_non_main(posture: Posture, limit: Posture) -> bool:
    """Return whether the limit asks for a sandbox, and the agent's main session has none."""
    is_required = limit.sandbox.mode is not SandboxMode.OFF
    return is_required and posture.sandbox.mode is SandboxMode.NON_MAIN


def _paths_in(value: object, starts_in_workspace: bool) -> Iterator[str]:
    for entry in value if isinstance(value, list) else [value]:
        path = tidied_path(str(entry.get("path") if isinstance(entry, dict) else entry))
        if path.startswith(("/", "~", "..")) or not starts_in_workspace:
            yield path


def _waking_excesses(jobs: list[Automation], posture: Posture, limit: Posture) -> Iterator[Excess]:
    """Yield each of an agent's jobs, if they do more than the limit's heartbeat may."""
    why = _why_wakes_beyond(jobs, posture.heartbeat, limit.heartbeat) if jobs else ""
    if jobs and not why and _needs_non_main(posture, limit) and limit.heartbeat.isolated_session:
        why = "a job may run in the main session, outside the sandbox, unlike the limit's heartbeat"
    if why:
        unlimited = [job for job in jobs if not job.every_ms and limit.heartbeat.enabled]
        yield from (Excess("automation", why, job.place) for job in unlimited or jobs)


def _why_wakes_beyond(jobs: list[Automation], own: Heartbeat, limit: Heartbeat) -> str:
    if not limit.enabled:
        return "this wakes the agent, and the limit has no heartbeat"
    if not all(job.every_ms for job in jobs):
        return "without `every DURATION`, this may wake the agent at any moment"
    every_ms = joint_interval_ms([job.every_ms for job in jobs] + [own.every_ms] * own.enabled)
    if every_ms < limit.every_ms:
        return f"in all, the agent wakes more often than every {duration_text(limit.every_ms)}"
    if widenings(Heartbeat(every_ms, target=Target(TargetKind.LAST)).changes_from(limit)):
        return "a job may run at any hour and report to any chat, unlike the limit's heartbeat"
    return ""


def _runs_under(limit: Execution, commands: Rule) -> bool:
    """Return whether the limit lets all these commands run on a host without asking."""
    job = replace(limit, mode=ExecMode.ALLOWLIST, rules=(commands,), ask_rules=(), deny_rules=())
    return limit.host.kind is not HostKind.SANDBOX and not widenings(job.changes_from(limit))


def is_unlimited(limit: Posture) -> bool:
    """Return whether a limit lets any command run on the host, and so permits anything."""
    execution = limit.execution
    return execution.mode is ExecMode.FULL and execution.host.kind is not HostKind.SANDBOX


class OwnSettings:
    """Compares agents by the `set` lines that name them."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._shared: dict[KeyPath, Setting] = {}
        self._own: dict[str | None, dict[KeyPath, Setting]] = defaultdict(dict)
        for path, setting in deployment.settings.items():
            if path[:2] == ROSTER:
                self._own[path[2]][(*ROSTER, _ANY_AGENT, *path[3:])] = setting
            else:
                self._shared[path] = setting

    def owner(self, agent: str) -> str | None:
        """Return the agent if a line names it, and None for any other: those are all alike."""
        return agent if agent in self._own else None

    def widenings(self, limit: str | None, agent: str | None) -> list[Change]:
        """Return what the lines give one owner beyond another."""
        if limit == agent:
            return []
        after = self._alone(agent)
        found = []
        for change in widenings(setting_changes(self._alone(limit), after)):
            path = key_path(change.item)
            setting = after.settings.get(path)
            held = next(filter(None, map(after.settings.get, (path, *inherited_from(path)))), None)
            risky = raised_risk(path, held.value, after.target) if held else None
            # Another image or variable may hold a credential.
            if path in SANDBOX or widens_agents(path, risky):
                named = (
                    key_text((*ROSTER, agent or "", *path[3:])) if setting else key_text(path[3:])
                )
                found.append(replace(change, after=change.after.replace(change.item, named)))
        return found

    def _alone(self, owner: str | None) -> Deployment:
        settings = {**self._shared, **self._own.get(owner, {})}
        return replace(self._deployment, agents={_ANY_AGENT: Posture()}, settings=settings)
