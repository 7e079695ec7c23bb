"""OpenClaw 2026.9."""

from clawc.releases.channels import ChannelFacts
from clawc.releases.release import Release
from clawc.releases.tool_table import groups_of, names, spellings

_SECTIONS = {
    "fs": names("ls read write edit apply_patch"),
    "runtime": names("exec process code_execution secrets"),
    "web": names("web_search web_fetch x_search"),
    "memory": names("memory_search memory_get"),
    "sessions": names(
        """
        sessions sessions_list sessions_history sessions_search sessions_send sessions_spawn
        sessions_yield session_status subagents agents_wait conversations_list conversations_send
        conversations_turn github_identity_status github_publish suggest_task dismiss_task
        """
    ),
    "ui": names("browser screen theme dashboard terminal portal canvas show_widget"),
    "messaging": names("message"),
    "automation": names("heartbeat_respond automations gateway plugins openclaw"),
    "nodes": names("nodes computer mobile_ui"),
    "agents": names(
        "agents_list get_goal create_goal update_goal progress_card ask_user skill_workshop"
    ),
    "media": names("view_image image_generate music_generate video_generate tts pdf"),
}
_UNGROUPED = names("transcripts")

RELEASE = Release(
    name="2026.9",
    tested_version="2026.9.6",
    tools=spellings([*_SECTIONS.values(), _UNGROUPED], renamed={}),
    aliases={
        "bash": "exec",
        "apply-patch": "apply_patch",
        "cron": "automations",
        "update_plan": "progress_card",
    },
    groups=groups_of(_SECTIONS, outside_openclaw=_SECTIONS["fs"] | names("exec process canvas")),
    setting_tools={
        "exec": "exec",
        "process": "exec",
        "browser": "browser",
        "sessions_spawn": "delegate",
        "sessions_yield": "delegate",
        "subagents": "delegate",
    },
    writing_tools=names("write edit apply_patch"),
    control_plane_tools=names(
        """
        automations gateway plugins openclaw nodes terminal portal screen computer mobile_ui
        sessions conversations_list conversations_send conversations_turn
        """
    ),
    channels={
        name: ChannelFacts(limits_approvers=name in ("telegram", "discord", "slack", "matrix"))
        for name in sorted(
            names(
                "telegram discord slack matrix whatsapp signal imessage msteams googlechat mattermost irc"
            )
        )
    },
)
