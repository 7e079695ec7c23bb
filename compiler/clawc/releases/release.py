"""The facts that clawc needs about one release line."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ChannelFacts:
    limits_approvers: bool


@dataclass(frozen=True, slots=True)
class Release:
    """Tools go by their names on the newest line, so that postures compare across lines.

    `tools` maps each to this line's own spelling, `aliases` maps every other accepted spelling to
    it, and `setting_tools` maps those that a setting brings to "exec", "browser" or "delegate".
    """

    name: str
    tested_version: str
    tools: Mapping[str, str]
    aliases: Mapping[str, str]
    groups: Mapping[str, frozenset[str]]
    setting_tools: Mapping[str, str]
    channels: Mapping[str, ChannelFacts]
