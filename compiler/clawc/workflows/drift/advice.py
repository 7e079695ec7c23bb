"""How to undo a change in the config or approvals, and how to adopt it into the policy."""

import re
from collections.abc import Mapping

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Key, Span
from clawc.model.change import Change
from clawc.model.gateway.deployment import UNLISTED_AGENT, Deployment
from clawc.model.keys.table import DM_SCOPE, floor_keys, key_text
from clawc.model.wording import name_text
from clawc.proof.compare.settings import SET, adoption

Advised = tuple[Change, str]

_UNDO = "`clawc apply` undoes it"
_CLOSE = "run `clawc apply`; if it leaves this key in place, remove the key yourself"
# OpenClaw records a clicked command by its hash, which is of no use in a policy.
_CLICKED = re.compile(r'^allow "?=(node-)?command:| matching "sha256:')


def advice_for(change: Change, meant: Deployment, found: Deployment) -> str:
    if change.capability == SET:
        is_written = isinstance(change.old_place, Span) or change.item in map(
            key_text, (*floor_keys(), DM_SCOPE)
        )
        undo = (
            _UNDO
            if is_written or change.after.endswith("default)")
            else "remove the key from the config"
        )
        return f"{undo}; {adoption(change, found)}"
    if change.capability == "unknown":
        return "remove or correct it: clawc does not understand it, so it cannot count as safe"
    if not change.direction.may_widen:
        return f"{_UNDO}; to keep it, change the policy to match"
    if change.capability == "accept":
        adopt = f'write `accept {change.item} "REASON"` {_whose(change)}'
        return f"remove that key from the config; to keep it, {adopt}"
    if change.capability == "opening":
        return f"{_CLOSE}; no policy can grant this"
    # The guard refuses a rule that only the approvals have, so it shows in their layer alone.
    if (change.layer and change.capability != "allow") or UNLISTED_AGENT in change.agents:
        return (
            f"{_UNDO}; a policy cannot keep this, because each layer must enforce the policy by "
            "itself"
        )
    if not meant.agents.keys() >= set(change.agents):
        return (
            "remove the agent from the config; to keep it, declare it (`clawc import` can write "
            "the lines)"
        )
    if change.after.startswith("channel "):
        return _channel_advice(change, meant)
    if change.capability == "allow" and _CLICKED.search(change.after):
        adopt = f"write an `allow` for that command {_whose(change)}"
        return f'someone answered "Always allow", and {_UNDO}; to keep it, {adopt}'
    return f"{_UNDO}; to keep it, write `{change.after}` {_whose(change)}"


def relies_on_apply(advice: Mapping[Change, str]) -> bool:
    return any(_UNDO in text for text in advice.values())


def after_refusal(advice: Mapping[Change, str], refusal: Diagnostic) -> dict[Change, str]:
    """Return the advice for a config that `apply` refuses as it stands."""
    path = refusal.place.path if isinstance(refusal.place, Key) else ""
    cause = f"`{path}`" if path else f"its `{refusal.code}` error"
    undo = f"`clawc apply` refuses this config, so it can undo this only after you fix {cause}"
    return {change: text.replace(_UNDO, undo) for change, text in advice.items()}


def _channel_advice(change: Change, meant: Deployment) -> str:
    declared = (f"channel {name_text(name)}" for name, _ in meant.channels)
    if any(change.after.startswith((f"{title}:", f"{title} ")) for title in declared):
        return f"{_UNDO}; to keep it, change `{change.capability}` in that channel of the policy"
    return (
        "remove the channel from the config; to keep it, declare it (`clawc import` can write the "
        "lines)"
    )


def _whose(change: Change) -> str:
    if len(change.agents) == 1:
        return f"for agent {name_text(change.agents[0])}"
    return "for these agents" if change.agents else "in the policy"
