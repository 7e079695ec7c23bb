"""OpenClaw 2026.9."""

from clawc.releases.channels import ChannelFacts
from clawc.releases.release import Dialect, Release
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

_CHANNELS = {
    "discord": ChannelFacts(
        rooms="guilds",
        nested_rooms=True,
        senders_in_rooms=True,
        group_dms=True,
        limits_approvers=True,
        person_prefix="user:",
    ),
    "googlechat": ChannelFacts(),
    "imessage": ChannelFacts(),
    "irc": ChannelFacts(),
    "matrix": ChannelFacts(
        dm_policy=("dm", "policy"),
        dm_senders=("dm", "allowFrom"),
        accounts_inherit_rooms=True,
        limits_approvers=True,
        nobody="@nobody:clawc.invalid",
    ),
    "mattermost": ChannelFacts(rooms=None),
    "msteams": ChannelFacts(
        rooms="teams", nested_rooms=True, has_accounts=False, person_prefix="user:"
    ),
    "signal": ChannelFacts(rooms=None),
    "slack": ChannelFacts(
        rooms="channels", senders_in_rooms=True, group_dms=True, limits_approvers=True
    ),
    "telegram": ChannelFacts(
        senders_cap_accounts=True, limits_approvers=True, approver_id=r"(tg:|telegram:)?[0-9]+"
    ),
    "whatsapp": ChannelFacts(),
}

RELEASE = Release(
    name="2026.9",
    tested_version="2026.9.6",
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
    unasked_tools=names("session_status gateway message heartbeat_respond"),
    implied_tools={"write": "apply_patch", "canvas": "show_widget"},
    plugin_tools={
        "browser": names("browser"),
        "canvas": names("canvas"),
        "memory-core": names("memory_search memory_get"),
        "xai": names("code_execution x_search"),
    },
    safe_bins=names("cut grep head sort tail tr uniq wc"),
    channels=_CHANNELS,
    dialect=Dialect(
        oldest_version="2026.9.1",
        keyed_agents=True,
        node_command_denials=("gateway", "nodes", "commands", "deny"),
        node_skills_switch=("gateway", "nodes", "allowSkills"),
        heartbeat_needs_cron=True,
        checklist_ending="If nothing needs attention, reply NO_REPLY.",
        browser_profile_extras={},
        closed_switches={
            ("browser", "allowSystemProfileImport"): False,
            ("gateway", "nodes", "pluginTools", "enabled"): False,
            ("skills", "workshop", "autonomous", "mode"): "off",
            # One model's own setting can still turn code mode on, and `node:vm` holds nothing in.
            ("tools", "codeMode", "enabled"): False,
            ("tools", "codeMode", "executor"): "quickjs",
        },
    ),
)
