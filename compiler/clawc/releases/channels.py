"""How a chat channel spells who may reach an agent."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ChannelFacts:
    limits_approvers: bool
