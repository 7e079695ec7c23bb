"""The detectors of what a channel's senders can do: answer prompts, and use an agent's tools."""

from collections.abc import Iterator

from clawc.model.agent.files import TOOLS_UNDER_HIDE, FileScope
from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import tool_text
from clawc.model.gateway.channel import Channel, DirectMessages
from clawc.model.gateway.guarding import (
    COMMANDERS,
    only_prompts_people_answer,
    prompting_setting,
)
from clawc.model.keys.settings import set_line
from clawc.model.places import place_of
from clawc.model.risks.agent_risks import other_runtime
from clawc.model.risks.ground import Ground
from clawc.model.risks.state_reach import (
    token_reading_tool,
)
from clawc.model.risks.subject import Subject
from clawc.releases.tool_table import names

# These read public or the agent's own things, or only shape its reply. Any other tool may act.
_FIT_FOR_STRANGERS = names(
    """
    read ls memory_search memory_get session_status web_search web_fetch x_search view_image pdf
    tts image_generate music_generate video_generate ask_user progress_card heartbeat_respond
    get_goal create_goal update_goal agents_list
    """
)


def open_approval(subject: Subject) -> Iterator[Ground]:
    shared = subject.shared_channels if subject.may_ask else ()
    if not subject.may_ask and prompting_setting(subject.posture):
        own = {one.name for one in subject.reached_by}  # `prompts-reach-others` is about those
        shared = tuple(one for one in subject.shared_channels if one.name not in own)
    by_plugin = subject.asking_tools or prompting_setting(subject.posture)
    for name, channel in {one.name: one for one in (*shared, *subject.prompted_on)}.items():
        facts = subject.release.channels.get(name)
        reason = f"`{name}` cannot limit who answers a prompt"
        if not (facts and facts.limits_approvers):
            way_out = "" if channel.prompts else _fewer_answers(channel)
        elif by_plugin and channel in shared and not only_prompts_people_answer(channel, facts):
            tool = next(iter(subject.asking_tools), None)
            reason += f" of `{tool_text(tool)}`" if tool else " of the guard"
            way_out = "list only the `prompts` people in its `dm allowlist`"
        else:
            continue
        lines = (place_of(channel.places, one) for one in ("prompts", "dm", "groups"))
        yield Ground(reason, next(filter(None, lines), None), name, way_out=way_out)


def _fewer_answers(channel: Channel) -> str:
    if channel.dm_senders or channel.dm is DirectMessages.PAIRING:
        return "allow only one sender there, or give the agent nothing that asks"
    line = set_line((*COMMANDERS, channel.name), [])
    return f"turn its slash commands off with `{line}` in `gateway {{ … }}`"


def open_channel(subject: Subject) -> Iterator[Ground]:
    powers = _powers(subject) if subject.reached_by else []
    for channel in subject.reached_by if powers else ():
        for door, words in channel.open_doors.items():
            reason = f"`{words}` on `{channel.name}` lets strangers use its {powers[0]}"
            yield Ground(reason, place_of(channel.places, door), f"{channel.name} {door}")


def acting_tools(posture: Posture) -> list[str]:
    """Return the tools that do more than read, search, fetch and reply."""
    return [
        *(tool for tool in ("exec", "browser") if posture.uses(tool)),
        *sorted(posture.tools.external),
        *sorted(posture.tools.builtin - _FIT_FOR_STRANGERS),
    ]


def may_act(posture: Posture) -> bool:
    """Return whether an agent has a tool that acts, or one that reads any file."""
    reads_anywhere = posture.files is FileScope.ANYWHERE and posture.uses_any(TOOLS_UNDER_HIDE)
    return reads_anywhere or bool(acting_tools(posture))


def _powers(subject: Subject) -> list[str]:
    """Return, in words, what a stranger should not have, gravest first."""
    posture = subject.posture
    tools = [
        *(tool for tool in ("exec", "browser") if posture.uses(tool)),
        *reversed(subject.writing_tools + subject.control_plane_tools),
        *acting_tools(posture),
        *("sessions_spawn" for _ in subject.escalations if posture.delegates),
        *("read" for _ in token_reading_tool(subject)),
    ]
    runtime = ("runtime's own tools" for _ in other_runtime(subject))
    return [*(f"`{tool_text(tool)}`" for tool in tools), *runtime]
