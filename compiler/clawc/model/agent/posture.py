"""Everything that one agent may do. The defaults grant nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace

from clawc.model.agent.browser import Browser
from clawc.model.agent.confirmations import Confirmations
from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import BY_SESSION, ExecMode, Execution, Host, HostKind
from clawc.model.agent.files import (
    FILE_TOOLS,
    TOOLS_UNDER_HIDE,
    TOOLS_UNDER_WEB,
    WRITING_TOOLS,
    FileScope,
    Folders,
    Hidden,
)
from clawc.model.agent.heartbeat import Heartbeat, without_prompt
from clawc.model.agent.sandbox import Sandbox, SandboxMode, WorkspaceAccess
from clawc.model.agent.tools import Tools
from clawc.model.agent.web import Web
from clawc.model.change import Change, Direction, grant_change, setting_change
from clawc.model.names import NO_NAMES, Names
from clawc.model.patterns.regex.budget import run_cache
from clawc.model.places import Places
from clawc.model.row import Row

SELF = "self"
# Tools that a setting brings along with another, and that a policy may drop by name.
COMPANION_TOOLS = {
    "process": "exec",
    "sessions_yield": "sessions_spawn",
    "subagents": "sessions_spawn",
}


@dataclass(frozen=True, slots=True)
class Posture:
    """All that one agent may do.

    Agents that take a level as it stands share one object, so work can be cached by identity.
    Each field but `places` is a part, with `changes_from` and `rows` of its own. `delegates`
    names the agent itself as SELF. `env` holds the variables that a listed command may be given.
    `withheld` holds the COMPANION_TOOLS that are dropped.
    """

    execution: Execution = Execution()
    sandbox: Sandbox = Sandbox()
    tools: Tools = Tools()
    files: FileScope = FileScope.WORKSPACE
    skills: Names = NO_NAMES
    browser: Browser = Browser()
    heartbeat: Heartbeat = Heartbeat()
    elevated: Elevated = Elevated()
    delegates: Names = NO_NAMES
    confirmations: Confirmations = Confirmations()
    web: Web = Web()
    folders: Folders = Folders()
    hidden: Hidden = Hidden()
    env: Names = NO_NAMES
    withheld: Names = NO_NAMES
    places: Places = field(default_factory=dict, compare=False, repr=False)

    def as_agent(self, agent: str) -> "Posture":
        """Return the posture with `agent` among the delegates spelt SELF."""
        if agent not in self.delegates.listed:
            return self
        return replace(self, delegates=Names(self.delegates.listed - {agent} | {SELF}))

    def delegates_of(self, agent: str) -> Names:
        """Return the delegates with SELF spelt as `agent`, which is one list for a whole clique."""
        if SELF not in self.delegates.listed:
            return self.delegates
        return replace(self.delegates, listed=self.delegates.listed - {SELF} | {agent})

    @property
    def has_exec(self) -> bool:
        return self.execution.mode is not ExecMode.DENY

    @property
    def can_prompt(self) -> bool:
        """Return whether a command that no rule lists may wait for a person."""
        return self.execution.mode in (ExecMode.ALWAYS_ASK, ExecMode.ASK, ExecMode.AUTO)

    @property
    def has_sandbox_shell(self) -> bool:
        return self.has_exec and self.sandbox.mode is not SandboxMode.OFF

    @property
    def lifted_execution(self) -> Execution:
        """Return the exec settings, counting the gateway as a host if `elevated` leads there."""
        is_lifted = self.elevated and self.has_exec and self.execution.host.kind is HostKind.SANDBOX
        return replace(self.execution, host=BY_SESSION) if is_lifted else self.execution

    @property
    def writes_from_sandbox(self) -> bool:
        """Return whether a sandboxed command can change the workspace."""
        is_mounted = self.sandbox.workspace is WorkspaceAccess.READ_WRITE
        host = self.execution.host
        return self.has_exec and (host.or_sandbox or host.kind is HostKind.SANDBOX) and is_mounted

    @property
    def writes_without_file_tools(self) -> bool:
        """Return whether a sandboxed command or a skill's files can change the workspace."""
        return self.writes_from_sandbox or self.uses("skill_workshop")

    def with_plainest_host(self) -> "Posture":
        """Return the posture with one host in place of `on session`, if that means the same."""
        execution, sandbox = self.execution, self.sandbox.mode
        if execution.host != BY_SESSION:
            return self
        if sandbox is SandboxMode.OFF or not self.has_exec:
            return replace(self, execution=replace(execution, host=Host()))
        if sandbox is SandboxMode.ALL and (execution.mode is ExecMode.FULL or not self.elevated):
            boxed = replace(execution, host=Host(HostKind.SANDBOX))
            return replace(self, execution=boxed)
        return self

    def uses(self, tool: str) -> bool:
        if tool in COMPANION_TOOLS:
            return self.uses(COMPANION_TOOLS[tool]) and tool not in self.withheld
        brought = {
            "exec": self.has_exec,
            "browser": self.browser.enabled,
            "sessions_spawn": bool(self.delegates),
        }
        return brought[tool] if tool in brought else self.tools.grants(tool)

    def may_use(self, tool: str) -> bool:
        """Return whether it has the tool, or might through a plugin whose tools are unknown."""
        return self.uses(tool) or self.tools.may_grant(tool)

    def uses_any(self, tools: frozenset[str]) -> bool:
        return not tools.isdisjoint(self.tools.builtin)

    def changes_by_part(self, old: "Posture", *, hosts_alike: bool) -> list[list[Change]]:
        """Return one list for each part: a posture is within another when each part is."""
        return [
            _IN_CONTEXT[part](old, self, hosts_alike)
            if part in _IN_CONTEXT
            else getattr(self, part).changes_from(getattr(old, part), *_keyword(part))
            for part in PARTS
        ]

    def rows(self) -> list[Row]:
        """Return every capability in a policy's words, with the line or key that sets it."""
        rows: list[Row] = []
        for part in PARTS:
            if part == "withheld":
                rows += [Row("tools", f"except {one}", one) for one in sorted(self.withheld.listed)]
            elif part != "env" or self.env:
                rows += getattr(self, part).rows(*_keyword(part))
        return [_without_prompt(row.placed(self.places)) for row in rows]

    def summary(self) -> dict[str, str]:
        """Return the rows joined into one text for each capability."""
        described: dict[str, list[str]] = {}
        for row in self.rows():
            described.setdefault(row.capability, []).append(row.description)
        return {capability: ", ".join(texts) for capability, texts in described.items()}


PARTS = tuple(part.name for part in fields(Posture) if part.compare)

# Parts that are plain `Names` have to be told which setting they are.
_KEYWORDS = {"skills": "skills", "delegates": "delegate", "env": "env"}


def _keyword(part: str) -> tuple[str, ...]:
    return (_KEYWORDS[part],) if part in _KEYWORDS else ()


def _without_prompt(row: Row) -> Row:
    if row.capability != "heartbeat":
        return row
    return replace(row, description=without_prompt(row.description, row.place))


def _execution_changes(old: Posture, new: Posture, hosts_alike: bool) -> list[Change]:
    """Compare commands through a cache: it is costly, and many postures share their rules."""
    if old.execution == new.execution:
        return []
    # Equal rules may come from different lines, and a change names the line.
    before, after = sides = old.execution, new.execution
    rule_objects = tuple(id(r) for s in sides for r in s.rules + s.ask_rules + s.deny_rules)
    if not (old.has_exec and new.has_exec and (before.host.or_sandbox or after.host.or_sandbox)):
        return list(_remembered_changes(before, after, hosts_alike, rule_objects))
    lifted = old.lifted_execution, new.lifted_execution
    changes = list(_remembered_changes(*lifted, hosts_alike, rule_objects))
    for side, execution in zip((old, new), lifted, strict=True):
        # Under `on session`, a session outside the sandbox needs no elevation to use the gateway.
        if execution != side.execution and side.sandbox.mode is not SandboxMode.ALL:
            direction = Direction.of(gains=side is old, loses=side is new)
            changes.append(setting_change("on", before.host, after.host, direction))
    return changes


@run_cache
def _remembered_changes(
    old: Execution, new: Execution, hosts_alike: bool, _rule_objects: tuple[int, ...]
) -> tuple[Change, ...]:
    return tuple(new.changes_from(old, hosts_alike=hosts_alike))


def _elevated_changes(old: Posture, new: Posture, hosts_alike: bool) -> list[Change]:
    """Elevated access lifts a sandbox's commands to the gateway, and leaves a node's there.

    So a move between the two changes what the same senders can reach.
    """
    changes = new.elevated.changes_from(old.elevated)
    if hosts_alike or not all(side.has_exec and side.elevated for side in (old, new)):
        return changes
    if {old.execution.host.kind, new.execution.host.kind} != {HostKind.NODE, HostKind.SANDBOX}:
        return changes
    gained = new.execution.host.kind is HostKind.SANDBOX
    return [*changes, grant_change("elevated", "commands on the gateway", gained=gained)]


def _confirmation_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    def offered(tool: str) -> bool:
        return old.may_use(tool) and new.may_use(tool)

    named = old.tools.external | new.tools.external | old.tools.excluded | new.tools.excluded
    return new.confirmations.changes_from(old.confirmations, offered, named)


def _heartbeat_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    """Under `sandbox non-main`, a heartbeat in the main session runs outside the sandbox."""
    changes = new.heartbeat.changes_from(old.heartbeat)
    if not (old.sandbox.mode is new.sandbox.mode is SandboxMode.NON_MAIN):
        return changes
    direction = Direction.TIGHTER if new.heartbeat.isolated_session else Direction.LOOSER
    return [replace(one, direction=direction) if one.item == "session" else one for one in changes]


def _web_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    fetch = old.uses_any(TOOLS_UNDER_WEB) and new.uses_any(TOOLS_UNDER_WEB)
    return new.web.changes_from(old.web) if fetch else []


def _folder_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    """Compare folders, as far as file tools, replies or listed commands depend on them."""
    if old.folders == new.folders:
        return []
    held = old.files is new.files is FileScope.WORKSPACE
    reads = held and old.uses_any(FILE_TOOLS) and new.uses_any(FILE_TOOLS)
    writes = held and old.uses_any(WRITING_TOOLS) and new.uses_any(WRITING_TOOLS)
    changes = new.folders.changes_from(old.folders, writes=writes)
    if reads:
        return changes
    attachable = {folder.path for one in (old, new) for folder in one.folders.attachable()}
    used = _on_listed_commands(changes, old, new)
    return [one for one in changes if one in used or (held and one.item in attachable)]


def _hidden_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    files = old.uses_any(TOOLS_UNDER_HIDE) and new.uses_any(TOOLS_UNDER_HIDE)
    return new.hidden.changes_from(old.hidden) if files else []


def _env_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    return _on_listed_commands(new.env.changes_from(old.env, "env"), old, new)


def _withheld_changes(old: Posture, new: Posture, _hosts_alike: bool) -> list[Change]:
    return [
        grant_change("tools", tool, tool, gained=tool in old.withheld)
        for tool in sorted(old.withheld.listed ^ new.withheld.listed)
        if old.uses(COMPANION_TOOLS[tool]) and new.uses(COMPANION_TOOLS[tool])
    ]


def _on_listed_commands(changes: list[Change], old: Posture, new: Posture) -> list[Change]:
    """Return those changes to what is listed that move the verdict on a command."""
    if not (changes and old.execution.rules_matter and new.execution.rules_matter):
        return []
    moves = {
        True: new.execution.verdicts(listed=True).exceeds(old.execution.verdicts(listed=False)),
        False: old.execution.verdicts(listed=True).exceeds(new.execution.verdicts(listed=False)),
    }
    return [change for change in changes if moves[change.direction.may_widen]]


# Parts whose meaning depends on another part. One that limits a tool is compared only when both
# sides have the tool: otherwise the change of the tool stands for it.
_IN_CONTEXT: dict[str, Callable[[Posture, Posture, bool], list[Change]]] = {
    "execution": _execution_changes,
    "elevated": _elevated_changes,
    "confirmations": _confirmation_changes,
    "heartbeat": _heartbeat_changes,
    "web": _web_changes,
    "folders": _folder_changes,
    "hidden": _hidden_changes,
    "env": _env_changes,
    "withheld": _withheld_changes,
}
