"""The facts that clawc needs about one release line."""

from collections.abc import Mapping
from dataclasses import dataclass

from clawc.releases.channels import ChannelFacts


@dataclass(frozen=True, slots=True)
class Release:
    """Tools go by their names on the newest line, so that postures compare across lines.

    `tools` maps each to this line's own spelling, `aliases` maps every other accepted spelling to
    it, and `setting_tools` maps those that a setting brings to "exec", "browser" or "delegate".
    `groups` is keyed like "group:fs". `writing_tools` change files, and `control_plane_tools`
    reach past the agent's own limits: to the gateway, its hosts or other sessions.
    """

    name: str
    tested_version: str
    tools: Mapping[str, str]
    aliases: Mapping[str, str]
    groups: Mapping[str, frozenset[str]]
    setting_tools: Mapping[str, str]
    writing_tools: frozenset[str]
    control_plane_tools: frozenset[str]
    channels: Mapping[str, ChannelFacts]
