"""Policies that between them use every setting and every channel, and their builds."""

import json
import re

from clawc.openclaw.emit.documents import emit
from clawc.openclaw.emit.enforceable import check_enforceable
from clawc.releases.catalog import RELEASES
from clawc.releases.peers import peers_of
from tests.policies import resolved

AGENTS = """
level oncall {
  exec ask
  allow /usr/bin/df -h
  safe-bins wc, grep
  tools read, write, web_fetch
  skills disk-check
  heartbeat every 90m {
    hours 22:00-06:30 "Europe/Helsinki"
    target telegram "123456789"
    checklist "Alert if ${HOME} is full."
  }
}
agent ops: oncall { default }
agent builder extends oncall { on node build-mac; drop safe-bins wc, grep; heartbeat off }
agent careful extends oncall { exec always-ask; fallback allowlist; inline-eval allow }
level nothing {}
agent main: nothing
agent coder extends nothing {
  exec full
  sandbox all workspace rw
  browser isolated
  tools group:fs, github__*, plugin "lobster"
  files anywhere
  delegate self, main
}
agent admin extends nothing { exec auto; elevated from telegram "1", ${ADMIN}; tools sessions_send }
node build-mac {}
node spare {}
agents-talk admin, coder
install-policy "/usr/local/bin/vet"
"""


def room_ids(name, facts):
    """Two rooms in the channel's own form, which a route takes too."""
    if facts.room_id:
        return [f"{digit * 8}-0000-4000-8000-000000000000" for digit in "12"]
    example = "10/11" if facts.nested_rooms else peers_of(name).examples[1] or "10"
    return [example, "12" if facts.nested_rooms else re.sub(r"\w(?=@|:|$)", "7", example, count=1)]


def with_policies(line):
    """The channels that have a `dmPolicy` or a `groupPolicy`. `owners_channels` has the rest."""
    return {
        name: facts
        for name, facts in RELEASES[line].channels.items()
        if facts.dm_policy or (facts.has_groups and facts.group_policy)
    }


def every_channel(line):
    blocks = []
    for name, facts in with_policies(line).items():
        peers, (first, second) = peers_of(name), room_ids(name, facts)
        person = peers.examples[0] or "1"
        lines = [f'dm allowlist "{person}"'] * bool(facts.dm_policy)
        lines += [f'agent main from "{person}"'] * bool(peers.person)
        if facts.rooms:
            other = "3" if facts.room_senders and not facts.accounts_inherit_rooms else "2"
            lines += [f'groups allowlist "{first}" from "2"']
            lines += [f'groups allowlist "{second}" from "{other}"']
            lines += [f'agent main in "{first}"'] * bool(peers.room)
        elif facts.has_groups:
            lines += ['groups allowlist "*" from "2"']
        blocks.append(f'channel {name} {{ {"; ".join(lines)}; prompts "1" }}')
        if facts.has_accounts:
            wide = ["dm pairing"] * ("pairing" in facts.dm_modes)
            wide += ["groups open"] * (facts.has_groups and not facts.needs_rooms)
            blocks.append(f'channel {name} account "shut" {{ dm off; groups off; agent main }}')
            blocks.append(f'channel {name} account "wide" {{ {"; ".join(wide)} }}')
    return "\n".join(blocks) + "\n"


def everything(line):
    return AGENTS + every_channel(line)


def built(text, line="2026.9"):
    """The config and the gateway's approvals, as copies that are safe to edit."""
    policy = resolved(text, line)
    assert check_enforceable(policy) == []
    documents = emit(policy)
    return json.loads(json.dumps([documents.config.data, documents.gateway.data]))


def entry_of(config, agent):
    if "list" in config["agents"]:
        return next(entry for entry in config["agents"]["list"] if entry["id"] == agent)
    return config["agents"]["entries"][agent]
