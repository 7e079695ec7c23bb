"""OpenClaw 2026.7."""

from clawc.releases import line_2026_9
from clawc.releases.channels import ChannelFacts
from clawc.releases.release import Dialect, Release
from clawc.releases.tool_table import groups_of, names, spellings

_NEXT = line_2026_9.RELEASE
_SECTIONS = {
    "fs": names("read write edit apply_patch"),
    "runtime": names("exec process code_execution"),
    "web": names("web_search web_fetch x_search"),
    "memory": names("memory_search memory_get"),
    "sessions": names(
        """
        sessions_list sessions_history sessions_send sessions_spawn sessions_yield session_status
        subagents
        """
    ),
    "ui": names("browser canvas"),
    "messaging": names("message"),
    "automation": names("heartbeat_respond automations gateway"),
    "nodes": names("nodes"),
    "agents": names("agents_list get_goal create_goal update_goal progress_card skill_workshop"),
    "media": names("view_image image_generate music_generate video_generate tts"),
}
_UNGROUPED = names("pdf transcripts")
_RENAMED = {"automations": "cron", "progress_card": "update_plan", "view_image": "image"}

RELEASE = Release(
    name="2026.7",
    tested_version="2026.7.35",
    approvals_in_database=False,
    reports_applied_config=False,
    tools=spellings([*_SECTIONS.values(), _UNGROUPED], _RENAMED),
    aliases={"bash": "exec", "apply-patch": "apply_patch"}
    | {own: newest for newest, own in _RENAMED.items()},
    groups=groups_of(_SECTIONS, outside_openclaw=_SECTIONS["fs"] | names("exec process canvas")),
    setting_tools=_NEXT.setting_tools,
    writing_tools=names("write edit apply_patch"),
    control_plane_tools=names("automations gateway nodes"),
    unasked_tools=names("session_status message heartbeat_respond"),
    implied_tools={"write": "apply_patch"},
    plugin_tools=_NEXT.plugin_tools,
    safe_bins=_NEXT.safe_bins,
    channels={
        **_NEXT.channels,
        "googlechat": ChannelFacts(dm_policy=("dm", "policy"), dm_senders=("dm", "allowFrom")),
    },
    dialect=Dialect(
        oldest_version="2026.7.1",
        keyed_agents=False,
        node_command_denials=("gateway", "nodes", "denyCommands"),
        node_skills_switch=None,
        heartbeat_needs_cron=False,
        # The model is sent this marker in place of the prompt, unless the prompt holds it too.
        checklist_ending=(
            "If nothing needs attention, reply HEARTBEAT_OK. [OpenClaw heartbeat poll]"
        ),
        browser_profile_extras={"color": "#FF4500"},
        closed_switches={
            ("commitments", "enabled"): False,
            ("skills", "workshop", "autonomous", "enabled"): False,
        },
    ),
)
