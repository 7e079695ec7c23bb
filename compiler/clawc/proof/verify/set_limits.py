"""What the `gateway` block gives an agent beyond its posture, for ceilings and `delegation`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.files import WRITING_TOOLS, FileScope
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.change import Change, widenings
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.classes import BYPASS, UNATTENDED
from clawc.model.keys.settings import Setting, raised_risk
from clawc.model.keys.table import ROSTER, key_path, key_text
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Ceiling
from clawc.model.risks.subject import set_folders
from clawc.proof.compare.settings import setting_changes
from clawc.releases.channels import KeyPath
from clawc.releases.tool_table import names

# Below these keys, a setting is taken to widen an agent unless it is in `_HOW_IT_WORKS`.
_ABOUT_AGENTS = names("agents tools memory")
# These choose a service or an image, or filter what `tools` grants. None lets an agent do more.
_HOW_IT_WORKS = names(
    """
    baseUrl request search image setupCommand env tmpfs user dns ssh reviewer store tts media
    modelPolicy modelSelectionScope cliBackends heartbeat alsoAllow backend
    """
)
_ANY_AGENT = "*"


def gateway_excesses(
    deployment: Deployment, ceiling: Ceiling
) -> Iterator[tuple[str | None, str, Place | None]]:
    """Yield each line that exceeds the ceiling: its agent or None for all, its words and place."""
    limit = ceiling.level.posture
    if is_unlimited(limit):
        return
    for change in widenings(setting_changes(replace(deployment, settings={}), deployment)):
        path = key_path(change.item)
        setting = deployment.settings[path]
        if setting != ceiling.settings.get(path) and _exceeds(path, setting, limit, deployment):
            yield next(iter(change.agents), None), f"set {key_text(path)}", setting.place
    for agent, path, folder in set_folders(deployment):
        is_mount = path[-1] == "binds"  # the key's own class judges those
        is_within = limit.files is FileScope.ANYWHERE or limit.folders.reach(
            folder.path, writing=limit.uses_any(WRITING_TOOLS)
        )
        setting = deployment.settings[path]
        if not (is_mount or is_within or setting == ceiling.settings.get(path)):
            yield agent, f"set {key_text(path)}", setting.place
    for job in deployment.automations:
        if not (_runs_under(limit.execution, job.rule) if job.rule else limit.heartbeat.enabled):
            yield job.agent, "automation", job.place


def _runs_under(limit: Execution, commands: Rule) -> bool:
    """Return whether the limit lets all these commands run without asking."""
    job = replace(limit, mode=ExecMode.ALLOWLIST, rules=(commands,), ask_rules=(), deny_rules=())
    return not widenings(job.changes_from(limit))


def is_unlimited(limit: Posture) -> bool:
    """Return whether a ceiling lets any command run on the host, and so permits anything."""
    execution = limit.execution
    return execution.mode is ExecMode.FULL and execution.host.kind is not HostKind.SANDBOX


def _exceeds(path: KeyPath, setting: Setting, limit: Posture, deployment: Deployment) -> bool:
    if "sandbox" in _key_names(path) and limit.sandbox.mode is SandboxMode.OFF:
        return False
    rule = raised_risk(path, setting.value, deployment.target)
    if rule is None:
        return _widens_an_agent(path)
    if rule.risk == UNATTENDED:
        return not limit.heartbeat.enabled
    return rule.risk == BYPASS or path[0] in (*_ABOUT_AGENTS, "browser")


def _key_names(path: KeyPath) -> KeyPath:
    """Return the path less an agent's id, which may be any word."""
    return path[3:] if path[:2] == ROSTER else path


def _widens_an_agent(path: KeyPath) -> bool:
    if path[-1] in ("extraPaths", "extraCollections"):
        return True
    return path[0] in _ABOUT_AGENTS and _HOW_IT_WORKS.isdisjoint(_key_names(path))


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
            is_risky = setting and raised_risk(path, setting.value, after.target)
            if is_risky or _widens_an_agent(path):
                named = (
                    key_text((*ROSTER, agent or "", *path[3:])) if setting else key_text(path[3:])
                )
                found.append(replace(change, after=change.after.replace(change.item, named)))
        return found

    def _alone(self, owner: str | None) -> Deployment:
        settings = {**self._shared, **self._own.get(owner, {})}
        return replace(self._deployment, agents={_ANY_AGENT: Posture()}, settings=settings)
