"""What OpenClaw 2026.9 makes of a config, and where it finds skills."""

from dataclasses import replace

from clawc.releases.line_2026_7 import reading as earlier
from clawc.releases.release import ConfigDefaults, SkillSources
from clawc.releases.tool_table import names

_MESSAGING = earlier.DEFAULTS.profiles["messaging"] | names(
    """
    secrets sessions sessions_search conversations_list conversations_send conversations_turn
    sessions_spawn sessions_yield subagents theme gateway ask_user
    """
)
_CODING = ((earlier.DEFAULTS.profiles["coding"] | _MESSAGING) - {"message"}) | names(
    """
    ls github_identity_status github_publish agents_wait suggest_task dismiss_task screen dashboard
    terminal portal plugins
    """
)

DEFAULTS = ConfigDefaults(
    marks=(("agents", "entries"), ("agents", "ownership"), ("gateway", "nodes", "commands")),
    profiles={
        "minimal": names("session_status gateway"),
        "coding": _CODING,
        "messaging": _MESSAGING,
    },
    ungrouped=frozenset(),
    admits={**earlier.DEFAULTS.admits, "canvas": names("canvas show_widget")},
    sandbox_allows=earlier.DEFAULTS.sandbox_allows | names("ls sessions_search"),
    sandbox_denies=earlier.DEFAULTS.sandbox_denies | names("computer mobile_ui"),
    absent_values={
        **earlier.DEFAULTS.absent_values,
        **dict.fromkeys(
            names(
                """
                tools.agentToAgent.enabled cron.triggers.enabled gateway.nodes.allowSkills
                gateway.nodes.pluginTools.enabled browser.allowSystemProfileImport
                plugins.entries.memory-core.config.dreaming.enabled gateway.terminal.enabled
                gateway.cliAgents.enabled tools.message.crossContext.allowAcrossProviders
                """
            ),
            True,
        ),
        "tools.codeMode": "auto",
        "skills.workshop.autonomous.mode": "auto",
        "skills.workshop.approvalPolicy": "auto",
        "agents.defaults.subagents.maxSpawnDepth": 5,
    },
    models_are_the_list=False,
    session_visibility="all",
    heartbeat_target="owner",
    heartbeat_needs_cron=True,
    first_agent_is_default=False,
    skill_secrets_are_fatal=False,
    hooks_limit_wakes=True,
    lists_restrict_codex=True,
    node_denials="gateway.nodes.commands.deny",
    line_groups_use_dm_senders=False,
    line_rooms_inherit=True,
    nested_dm_channels=names("matrix"),
)


def _closing(defaults: ConfigDefaults, keys: frozenset[str]) -> ConfigDefaults:
    """Return the defaults of an earlier release, on which these keys are closed when absent."""
    absent = {name: value for name, value in defaults.absent_values.items() if name not in keys}
    return replace(defaults, absent_values=absent)


_BEFORE_6 = _closing(DEFAULTS, names("tools.codeMode"))
_BEFORE_5 = replace(
    _BEFORE_6,
    profiles={name: tools - {"gateway"} for name, tools in DEFAULTS.profiles.items()},
    ungrouped=names("openclaw pdf"),
)
_OPENED_SINCE_1 = names(
    """
    tools.agentToAgent.enabled gateway.cliAgents.enabled agents.defaults.subagents.maxSpawnDepth
    tools.message.crossContext.allowAcrossProviders
    """
)
_BEFORE_2 = replace(_closing(_BEFORE_5, _OPENED_SINCE_1), session_visibility="agent")
DEFAULTS_BEFORE = {"2026.9.6": _BEFORE_6, "2026.9.5": _BEFORE_5, "2026.9.2": _BEFORE_2}

SKILLS = SkillSources(
    shipped=(earlier.SKILLS.shipped - names("imsg prose session-logs video-frames"))
    | names(
        """
        add-model-provider cloud-image-bake configure-channel control-ui crabbox-apps
        diagnose-gateway visualize
        """
    ),
    follows_state_dir=True,
    has_workshop_and_custodian=True,
)
