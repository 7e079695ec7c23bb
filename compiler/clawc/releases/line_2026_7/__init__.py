"""OpenClaw 2026.7: its record, with its tools and channels."""

from clawc.releases.channels import ChannelFacts
from clawc.releases.line_2026_7.emitting import SHAPE
from clawc.releases.line_2026_7.exec_rules import EXEC_BEHAVIOUR
from clawc.releases.line_2026_7.reading import DEFAULTS, SKILLS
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

_DIRECT_ONLY = ChannelFacts(has_groups=False, rooms=None)
_ROOMS_ALIKE = ChannelFacts(room_senders=None, closes_rooms=False, open_lists_commanders=True)
_BY_SENDER = _ROOMS_ALIKE._replace(rooms=None)
_NO_POLICIES = _BY_SENDER._replace(
    dm_policy=None,
    dm_senders=None,
    group_policy=None,
    group_senders=None,
    open_lists_commanders=False,
)

_CHANNELS = {
    "clickclack": _NO_POLICIES._replace(
        dm_modes=("allowlist", "open"),
        dm_senders=("allowFrom",),
        rooms_follow_dms=True,
        agent_key="agentId",
    ),
    "discord": ChannelFacts(
        rooms="guilds",
        rooms_start_open=True,
        nested_rooms=True,
        group_senders=None,
        room_senders="users",
        group_dms=True,
        limits_approvers=True,
        limits_plugin_approvers=True,
        person_prefix="user:",
    ),
    "feishu": ChannelFacts(
        dm_off="allowlist",
        room_list="groupAllowFrom",
        group_senders="groupSenderAllowFrom",
        rooms_start_open=True,
    ),
    "googlechat": ChannelFacts(
        dm_policy=("dm", "policy"), dm_senders=("dm", "allowFrom"), room_senders="users"
    ),
    "imessage": _ROOMS_ALIKE._replace(open_keeps_rooms=True),
    "irc": ChannelFacts(),
    "line": ChannelFacts(senders_admit_any_room=True, open_lists_commanders=True),
    "matrix": ChannelFacts(
        dm_policy=("dm", "policy"),
        dm_senders=("dm", "allowFrom"),
        room_senders="users",
        open_lists_commanders=True,
        rooms_start_open=True,
        accounts_inherit_rooms=True,
        limits_approvers=True,
        nobody="@nobody:clawc.invalid",
    ),
    "mattermost": _BY_SENDER,
    "msteams": _ROOMS_ALIKE._replace(
        rooms="teams", nested_rooms=True, has_accounts=False, person_prefix="user:"
    ),
    "nextcloud-talk": ChannelFacts(
        rooms="rooms", senders_cap_rooms=True, open_lists_commanders=True, open_keeps_rooms=True
    ),
    "nostr": _DIRECT_ONLY._replace(has_accounts=False),
    "raft": _NO_POLICIES._replace(dm_modes=("open",), has_groups=False),
    "signal": _BY_SENDER,
    "slack": ChannelFacts(
        rooms="channels",
        rooms_start_open=True,
        group_senders=None,
        room_senders="users",
        group_dms=True,
        limits_approvers=True,
    ),
    "sms": _DIRECT_ONLY,
    "synology-chat": _DIRECT_ONLY._replace(
        dm_modes=("allowlist", "open"), dm_senders=("allowedUserIds",)
    ),
    "telegram": ChannelFacts(
        topics="topics",
        open_lists_commanders=True,
        opens_rooms=True,
        senders_cap_accounts=True,
        limits_approvers=True,
        limits_plugin_approvers=True,
        owners_approve=True,
        approver_id=r"(tg:|telegram:)?[0-9]+",
    ),
    "tlon": _NO_POLICIES._replace(
        dm_modes=("open",), rooms_follow_dms=True, ignores_default_account=True
    ),
    "twitch": _NO_POLICIES._replace(
        dm_modes=(),
        group_senders="allowFrom",
        group_roles="allowedRoles",
        sender_form=(
            "(?!role:).*|role:(moderator|owner|subscriber|vip)",
            'write a user\'s id, or "role:" and one of moderator, owner, subscriber and vip',
        ),
        bot_keys=("username", "accessToken", "channel"),
    ),
    "whatsapp": _ROOMS_ALIKE._replace(open_keeps_rooms=True),
    "zalo": _BY_SENDER,
    "zalouser": ChannelFacts(room_senders=None),
}

RELEASE = Release(
    name="2026.7",
    versions=("2026.7.1", "2026.7.33", "2026.7.34", "2026.7.35"),
    approvals_in_database=False,
    reports_applied_config=False,
    tools=spellings([*_SECTIONS.values(), _UNGROUPED], _RENAMED),
    aliases={"bash": "exec", "apply-patch": "apply_patch"}
    | {own: newest for newest, own in _RENAMED.items()},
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
    # On this line `canvas` opens `file://` addresses on a node, and runs JavaScript in them.
    control_plane_tools=names("automations canvas gateway nodes"),
    unasked_tools=names("session_status message heartbeat_respond"),
    implied_tools={"write": "apply_patch"},
    default_tool_plugins=names("file-transfer ollama"),
    plugin_tools={
        "browser": names("browser"),
        "canvas": names("canvas"),
        "memory-core": names("memory_search memory_get"),
        "xai": names("code_execution x_search"),
    },
    safe_bins=names("cut grep head sort tail tr uniq wc"),
    channels=_CHANNELS,
    renamed_keys={
        "memory.search": "agents.defaults.memorySearch",
        "agents.entries.*.memory.search": "agents.entries.*.memorySearch",
        "logging.audit": "audit",
        "tts": "messages.tts",
        "gateway.nodes.commands.allow": "gateway.nodes.allowCommands",
    },
    shape=SHAPE,
    defaults=DEFAULTS,
    defaults_before={},
    exec_behaviour=EXEC_BEHAVIOUR,
    skills=SKILLS,
    model_download_switch="pricing",
    admins_are_approvers=True,
)
