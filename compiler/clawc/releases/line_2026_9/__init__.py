"""OpenClaw 2026.9: its record, with its tools and channels."""

from clawc.releases.channels import ChannelFacts
from clawc.releases.line_2026_7 import RELEASE as EARLIER
from clawc.releases.line_2026_9.emitting import SHAPE
from clawc.releases.line_2026_9.exec_rules import EXEC_BEHAVIOUR
from clawc.releases.line_2026_9.reading import DEFAULTS, DEFAULTS_BEFORE, SKILLS
from clawc.releases.peers import UUID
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
    versions=("2026.9.1", "2026.9.2", "2026.9.3", "2026.9.4", "2026.9.5", "2026.9.6"),
    approvals_in_database=True,
    reports_applied_config=True,
    tools=spellings([*_SECTIONS.values(), _UNGROUPED], renamed={}),
    aliases={
        "bash": "exec",
        "apply-patch": "apply_patch",
        "cron": "automations",
        "update_plan": "progress_card",
    },
    groups=groups_of(_SECTIONS, outside_openclaw=_SECTIONS["fs"] | names("exec process canvas")),
    setting_tools=EARLIER.setting_tools,
    writing_tools=names("write edit apply_patch"),
    control_plane_tools=names(
        """
        automations gateway plugins openclaw nodes terminal portal screen computer mobile_ui
        sessions conversations_list conversations_send conversations_turn secrets show_widget
        dashboard
        """
    ),
    unasked_tools=names("session_status gateway message heartbeat_respond"),
    implied_tools={"write": "apply_patch", "canvas": "show_widget"},
    default_tool_plugins=names("file-transfer memory-core ollama talk-voice"),
    plugin_tools=EARLIER.plugin_tools,
    safe_bins=EARLIER.safe_bins,
    channels={
        **EARLIER.channels,
        "a2a": EARLIER.channels["nostr"]._replace(
            dm_modes=("allowlist",),
            dm_policy=None,
            dm_senders=("peers",),
            senders_have_tokens=True,
            sender_form=("[a-z0-9][a-z0-9._-]{0,63}", "write the peer's name, in lower case"),
        ),
        "buzz": ChannelFacts(
            dm_modes=(),
            dm_policy=None,
            dm_senders=None,
            needs_rooms=True,
            room_id=UUID,
            room_senders="groupAllowFrom",
            open_lists_commanders=True,
            open_keeps_rooms=True,
        ),
        "feishu": EARLIER.channels["feishu"]._replace(dm_off="disabled"),
        "googlechat": ChannelFacts(room_senders="users"),
        "reef": EARLIER.channels["raft"]._replace(dm_modes=("pairing",), has_accounts=False),
    },
    renamed_keys={},
    shape=SHAPE,
    defaults=DEFAULTS,
    defaults_before=DEFAULTS_BEFORE,
    exec_behaviour=EXEC_BEHAVIOUR,
    skills=SKILLS,
    model_download_switch="catalogRefresh",
    admins_are_approvers=False,
)
