"""What OpenClaw 2026.7 makes of a config, and where it finds skills."""

from clawc.releases.release import ConfigDefaults, SkillSources
from clawc.releases.tool_table import names

_MESSAGING = names("sessions_list sessions_history sessions_send session_status message")
_CODING = (_MESSAGING - {"message"}) | names(
    """
    read write edit apply_patch exec process code_execution web_search web_fetch x_search
    memory_search memory_get sessions_spawn sessions_yield subagents automations get_goal
    create_goal update_goal progress_card skill_workshop view_image image_generate music_generate
    video_generate
    """
)

DEFAULTS = ConfigDefaults(
    marks=(
        ("agents", "list"),
        ("gateway", "nodes", "denyCommands"),
        ("gateway", "nodes", "allowCommands"),
    ),
    profiles={
        "minimal": names("session_status"),
        "coding": _CODING | {"bundle-mcp"},
        "messaging": _MESSAGING | {"bundle-mcp"},
    },
    ungrouped=frozenset(),
    admits={
        "memory-core": names("memory_search memory_get"),
        "xai": names("code_execution x_search"),
        "browser": names("browser"),
        "canvas": names("canvas"),
    },
    sandbox_allows=names(
        """
        exec process read write edit apply_patch view_image sessions_list sessions_history
        sessions_send sessions_spawn sessions_yield subagents session_status
        """
    ),
    sandbox_denies=names("browser canvas nodes automations gateway"),
    absent_values={
        "acp.enabled": True,
        "gateway.nodes.browser.mode": "auto",
        "tools.exec.notifyOnExit": True,
    },
    models_are_the_list=True,
    session_visibility="tree",
    heartbeat_target="none",
    heartbeat_needs_cron=False,
    first_agent_is_default=True,
    skill_secrets_are_fatal=True,
    hooks_limit_wakes=False,
    lists_restrict_codex=False,
    node_denials="gateway.nodes.denyCommands",
    line_groups_use_dm_senders=True,
    line_rooms_inherit=False,
    nested_dm_channels=names("matrix googlechat"),
)

SKILLS = SkillSources(
    shipped=names(
        """
        1password apple-notes apple-reminders bear-notes blogwatcher blucli browser-automation
        camsnap canvas clawhub coding-agent diagram-maker eightctl gemini gh-issues gifgrep github
        gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf node-connect
        node-inspect-debugger notion obsidian obsidian-vault-maintainer openai-whisper
        openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag sherpa-onnx-tts
        skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage
        things-mac tmux trello weather wiki-maintainer xurl imsg prose session-logs video-frames
        """
    ),
    follows_state_dir=False,
    has_workshop_and_custodian=False,
)
