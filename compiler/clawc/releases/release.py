"""The facts that clawc needs about one release line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from clawc.releases.channels import ChannelFacts, KeyPath


@dataclass(frozen=True, slots=True, kw_only=True)
class ConfigShape:
    """How the emitter writes this line's config."""

    # `agents.entries.ID` with explicit ownership, or else `agents.list[]`.
    keyed_agents: bool
    node_command_denials: KeyPath
    node_skills_switch: KeyPath | None
    heartbeat_needs_cron: bool
    # The guard's interlock is a skill's secret, or else that of `gateway.remote`.
    interlock_on_skill: bool
    # Ends a custom heartbeat prompt, which replaces the one that says how to stay silent.
    checklist_ending: str
    # What a browser profile must hold besides its address.
    browser_profile_extras: Mapping[str, str]
    # The models that a session may switch to are the keys of `agents.defaults.models`.
    model_list_is_a_map: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class ConfigDefaults:
    """What this line makes of a config, above all of an absent key, as the reader models it.

    `marks` are the key paths that only a line of this shape has. `absent_values` has what an absent
    key means, by its dotted name, where that is not the closed value in the tables of keys.
    `admits` maps a plugin's id to the built-in tools that it owns.
    """

    marks: tuple[tuple[str, ...], ...]
    profiles: Mapping[str, frozenset[str]]
    # In a group on later releases of the line, but not on this one: denying the group leaves them.
    ungrouped: frozenset[str]
    admits: Mapping[str, frozenset[str]]
    sandbox_allows: frozenset[str]
    sandbox_denies: frozenset[str]
    absent_values: Mapping[str, object]
    # The keys of `agents.defaults.models` are the models that a session may switch to.
    models_are_the_list: bool
    session_visibility: str
    heartbeat_target: str
    heartbeat_needs_cron: bool
    first_agent_is_default: bool
    skill_secrets_are_fatal: bool
    hooks_limit_wakes: bool
    lists_restrict_codex: bool
    node_denials: str
    nested_dm_channels: frozenset[str]
    # LINE's groups fall back on `allowFrom`, and a named room inherits from `*`.
    line_groups_use_dm_senders: bool
    line_rooms_inherit: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class ExecBehaviour:
    """How this line judges a command line."""

    opaque_wrappers: frozenset[str]  # run another program, and no rule can admit them
    shells: frozenset[str]
    foreign_shells: frozenset[str]
    unwatched_interpreters: frozenset[str]
    knows_abbreviations: bool  # of the options that carry inline code
    unwraps_builtins: bool  # `command`, `builtin` and `exec`
    safe_bins_take_switches: bool  # else any letters may come before one that takes a value
    strips_redirections: bool  # retries an `argPattern` without a last argument `2>&1`
    pins_builtins: bool  # rewrites even `true`, which it cannot do inside `sh -c`
    refuses_expansions: bool  # under `allowlist`, where the older line prompts
    binds_prompts: bool  # refuses what it cannot tie to files on disk, instead of asking
    gateway_vets_nodes: bool  # a node never hears of a command that the gateway finds unlisted
    nodes_start_closed: bool  # a node whose own config is silent refuses what is not listed
    nodes_obey_fallback: bool  # else an unanswered prompt never runs a command on a node


@dataclass(frozen=True, slots=True, kw_only=True)
class SkillSources:
    """Where this line finds skills."""

    # The skills of OpenClaw's package, and of the plugins in it.
    shipped: frozenset[str]
    # The default workspace is in the state directory, and a state elsewhere has no personal skills.
    follows_state_dir: bool
    has_workshop_and_custodian: bool


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Release:
    """One release line. No field has a default, so a new line must state every fact.

    Tools go by their names on the newest line, so that postures compare across lines.

    `tools` maps each to this line's own spelling, `aliases` maps every other accepted spelling to
    it, and `setting_tools` maps those that a setting brings to "exec", "browser" or "delegate".
    `groups` is keyed like "group:fs". `writing_tools` change files, and `control_plane_tools`
    reach past the agent's own limits: to the gateway, its hosts or other sessions.

    Three tables say what OpenClaw offers without being asked for it by name: `unasked_tools` under
    the `minimal` profile, on every turn or on some; `implied_tools` along with another tool; and
    `plugin_tools` along with the bundled plugin that provides them.
    """

    name: str
    # The stable releases, oldest first. A build must be valid, and as tight, on each.
    versions: tuple[str, ...]
    tools: Mapping[str, str]
    aliases: Mapping[str, str]
    groups: Mapping[str, frozenset[str]]
    setting_tools: Mapping[str, str]
    writing_tools: frozenset[str]
    control_plane_tools: frozenset[str]
    unasked_tools: frozenset[str]
    implied_tools: Mapping[str, str]
    plugin_tools: Mapping[str, frozenset[str]]
    default_tool_plugins: frozenset[str]  # on unasked, and with a tool that `tools` lacks
    safe_bins: frozenset[str]
    channels: Mapping[str, ChannelFacts]
    # This line's spelling of a key, by the newest line's. `*` stands for an agent.
    renamed_keys: Mapping[str, str]
    # The reader never uses `shape`, nor the emitter `defaults`, so each is a check on the other.
    shape: ConfigShape
    defaults: ConfigDefaults
    # `defaults` are those of the newest release. These held before the version that is their key.
    defaults_before: Mapping[str, ConfigDefaults]
    exec_behaviour: ExecBehaviour
    skills: SkillSources
    # Or else in the state directory's `exec-approvals.json`.
    approvals_in_database: bool
    # A running Gateway says which config it has taken.
    reports_applied_config: bool
    # The key under `models` that stops the download of model data.
    model_download_switch: str
    # Every connected administrator counts as someone who could answer a prompt.
    admins_are_approvers: bool

    @property
    def oldest_version(self) -> str:
        """Return the version that stamps a build: a Gateway refuses a config from a newer one."""
        return self.versions[0]

    @property
    def tested_version(self) -> str:
        """Return the newest release, which the line's tables describe."""
        return self.versions[-1]

    def as_of(self, version: str) -> "Release":
        """Return the line with the defaults of one of its releases. Compare lines by `name`."""
        for change in sorted(self.defaults_before, key=version_number):
            if () < version_number(version) < version_number(change):
                return replace(self, defaults=self.defaults_before[change])
        return self


def version_number(version: str) -> tuple[int, ...]:
    """Return a version's numbers, such as (2026, 9, 6), or none if it is no version."""
    found = re.match(r"\d{4}\.\d{1,2}(?:\.\d{1,4})?", version)
    return tuple(map(int, found[0].split("."))) if found else ()
