"""Writes a deployment as a policy. The formatter lays it out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment
from clawc.model.risks.risk import Risk
from clawc.model.wording import name_text, string_text
from clawc.proof.verify.risks import RaisedRisks, gateway_risks
from clawc.proof.verify.set_limits import GatewayLines
from clawc.releases.catalog import RELEASES
from clawc.workflows.importer.channels import channel_lines
from clawc.workflows.importer.gateway import gateway_lines
from clawc.workflows.importer.levels import Block
from clawc.workflows.importer.settings import added_rules, listed, setting_lines

_SMALLEST_SET = 3


def policy_text(
    deployment: Deployment, blocks: Sequence[Block], risks: Mapping[str, RaisedRisks]
) -> str:
    on_gateway = gateway_risks(deployment)
    gateway = [*gateway_lines(deployment), *(_accept(risk, on_gateway) for risk in on_gateway)]
    sets, allows = _command_sets(blocks)
    accepts = _accepts(blocks, risks)
    gateway_grants = GatewayLines(deployment)
    declared = {
        block: _declaration(block, deployment, gateway_grants, allows[block], accepts[block])
        for block in blocks
    }
    nodes = deployment.nodes.values()
    program = deployment.install_policy
    paragraphs = [
        [f"target {string_text(deployment.target)}", "import std.levels"],
        [_block(f"commands {name}", rules) for name, rules in sets.items()],
        [text for block, text in declared.items() if not block.is_agent],
        [text for block, text in declared.items() if block.is_agent],
        listed("agents-talk", deployment.talk.listed),
        [
            _block(f"node {name_text(node.name)}", ["publishes skills"] * node.publishes_skills)
            for node in nodes
        ],
        list(_channels(deployment)),
        [f"install-policy {string_text(program)}"] if program else [],
        [_block("gateway", gateway)] if gateway else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _block(head: str, lines: Sequence[str]) -> str:
    return (
        f"{head} {{ {''.join(lines)} }}"
        if len(lines) < 2
        else "\n".join([f"{head} {{", *lines, "}"])
    )


def _declaration(
    block: Block,
    deployment: Deployment,
    gateway: GatewayLines,
    allows: list[str],
    accepts: list[str],
) -> str:
    parent = block.parent
    assert parent
    lines = setting_lines(block.posture, parent.posture, RELEASES[deployment.target], allows)
    if not block.is_agent:
        return _block(f"level {block.name} extends {parent.name}", lines + accepts)
    has_own_tools = block.name in deployment.on_other_runtimes
    extends = lines or has_own_tools or any(gateway.beyond_level(block.name, parent.posture))
    head = f"agent {block.name}{' extends' if extends else ':'} {parent.name}"
    is_default = block.name == deployment.default_agent and len(deployment.agents) > 1
    body = [*["default"] * is_default, *lines, *accepts]
    return _block(head, body) if body else head


def _command_sets(blocks: Sequence[Block]) -> tuple[dict[str, list[str]], dict[Block, list[str]]]:
    """Return a set for the rules that the same blocks add, and what each block then allows."""
    adders: dict[str, list[Block]] = {}
    for block in blocks:
        if block.parent and block.posture is not block.parent.posture:
            for rule in added_rules(block.posture, block.parent.posture):
                adders.setdefault(rule, []).append(block)
    together: dict[tuple[Block, ...], list[str]] = {}
    for rule in sorted(adders):
        together.setdefault(tuple(adders[rule]), []).append(rule)
    sets: dict[str, list[str]] = {}
    allows: dict[Block, list[str]] = {block: [] for block in blocks}
    for owners, rules in together.items():
        is_set = len(owners) > 1 and len(rules) >= _SMALLEST_SET
        name = f"shared-{len(sets) + 1}"
        if is_set:
            sets[name] = rules
        for block in owners:
            allows[block] += [f"@{name}"] if is_set else rules
    return sets, {
        block: sorted(texts, key=lambda text: (text[0] != "@", text))
        for block, texts in allows.items()
    }


def _accepts(blocks: Sequence[Block], risks: Mapping[str, RaisedRisks]) -> dict[Block, list[str]]:
    """Return the `accept` lines, each in the highest block whose agents all need it."""
    raised = {
        block: set.intersection(*(set(risks.get(agent, ())) for agent in block.agents))
        for block in blocks
    }
    return {
        block: [
            _accept(risk, risks[block.agents[0]])
            for risk in Risk
            if risk in raised[block] and not (block.parent and risk in raised.get(block.parent, ()))
        ]
        for block in blocks
    }


def _accept(risk: Risk, raised: RaisedRisks) -> str:
    first, *others = raised[risk]
    more = f" (and {len(others)} more)" if others else ""
    return f"accept {risk} {string_text(f'Imported, to review: {first.reason}{more}.')}"


def _channels(deployment: Deployment) -> Iterator[str]:
    several = len(deployment.agents) > 1
    for channel in deployment.channels.values():
        inherited = deployment.channels[channel.name, None]
        if channel is inherited:
            inherited = Channel(channel.name, agent=deployment.default_agent)
            if several and not (channel.agent or deployment.default_agent):
                # It admits nobody, but a channel must name an agent.
                channel = replace(channel, agent=min(deployment.agents))
        yield _block(f"channel {channel.title}", channel_lines(channel, inherited))
