"""How a config for OpenClaw 2026.7 is written."""

from clawc.releases.release import ConfigShape

SHAPE = ConfigShape(
    keyed_agents=False,
    node_command_denials=("gateway", "nodes", "denyCommands"),
    node_skills_switch=None,
    heartbeat_needs_cron=False,
    interlock_on_skill=True,
    # The model is sent this marker in place of the prompt, unless the prompt holds it too.
    checklist_ending=("If nothing needs attention, reply HEARTBEAT_OK. [OpenClaw heartbeat poll]"),
    browser_profile_extras={"color": "#FF4500"},
    model_list_is_a_map=True,
)
