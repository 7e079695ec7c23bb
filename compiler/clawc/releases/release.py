"""The facts that clawc needs about one release line."""

from collections.abc import Mapping
from dataclasses import dataclass

from clawc.releases.channels import ChannelFacts, KeyPath


@dataclass(frozen=True, slots=True)
class Dialect:
    """Where the config's shape differs between lines."""

    # Goes in `meta`. A Gateway will not start on a config that a newer version wrote.
    oldest_version: str
    # `agents.entries.ID` with explicit ownership, or else `agents.list[]`.
    keyed_agents: bool
    node_command_denials: KeyPath
    node_skills_switch: KeyPath | None
    heartbeat_needs_cron: bool
    # Ends a custom heartbeat prompt, which replaces the one that says how to stay silent.
    checklist_ending: str
    # What a browser profile must hold besides its address.
    browser_profile_extras: Mapping[str, str]
    # This line's own keys of the floor, with the values that close them.
    closed_switches: Mapping[KeyPath, str | bool]


@dataclass(frozen=True, slots=True)
class Release:
    """Tools go by their names on the newest line, so that postures compare across lines.

    `tools` maps each to this line's own spelling, `aliases` maps every other accepted spelling to
    it, and `setting_tools` maps those that a setting brings to "exec", "browser" or "delegate".
    `groups` is keyed like "group:fs". `writing_tools` change files, and `control_plane_tools`
    reach past the agent's own limits: to the gateway, its hosts or other sessions.

    Three tables say what OpenClaw offers without being asked for it by name: `unasked_tools` under
    the `minimal` profile, on every turn or on some; `implied_tools` along with another tool; and
    `plugin_tools` along with the bundled plugin that provides them.
    """

    name: str
    tested_version: str
    tools: Mapping[str, str]
    aliases: Mapping[str, str]
    groups: Mapping[str, frozenset[str]]
    setting_tools: Mapping[str, str]
    writing_tools: frozenset[str]
    control_plane_tools: frozenset[str]
    unasked_tools: frozenset[str]
    implied_tools: Mapping[str, str]
    plugin_tools: Mapping[str, frozenset[str]]
    safe_bins: frozenset[str]
    channels: Mapping[str, ChannelFacts]
    dialect: Dialect
    # Or else in the state directory's `exec-approvals.json`.
    approvals_in_database: bool
    # A running Gateway says which config it has taken.
    reports_applied_config: bool
