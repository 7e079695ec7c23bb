"""How a config for OpenClaw 2026.9 is written."""

from clawc.releases.release import ConfigShape

SHAPE = ConfigShape(
    keyed_agents=True,
    node_command_denials=("gateway", "nodes", "commands", "deny"),
    node_skills_switch=("gateway", "nodes", "allowSkills"),
    heartbeat_needs_cron=True,
    interlock_on_skill=False,
    checklist_ending="If nothing needs attention, reply NO_REPLY.",
    browser_profile_extras={},
    model_list_is_a_map=False,
)
