"""OpenClaw 2026.7."""

from clawc.releases import line_2026_9
from clawc.releases.release import Release
from clawc.releases.tool_table import groups_of, names, spellings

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
    tools=spellings([*_SECTIONS.values(), _UNGROUPED], _RENAMED),
    aliases={"bash": "exec", "apply-patch": "apply_patch"}
    | {own: newest for newest, own in _RENAMED.items()},
    groups=groups_of(_SECTIONS, outside_openclaw=_SECTIONS["fs"] | names("exec process canvas")),
    setting_tools=line_2026_9.RELEASE.setting_tools,
    writing_tools=names("write edit apply_patch"),
    control_plane_tools=names("automations gateway nodes"),
    channels=line_2026_9.RELEASE.channels,
)
