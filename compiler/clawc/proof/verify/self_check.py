"""Reads a build back and holds it against what the policy says.

What each document should permit is worked out here from the policy alone, so that a fault in the
emitter cannot vouch for itself.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from clawc.diagnostics.place import Key
from clawc.model.agent.browser import Browser
from clawc.model.agent.elevated import Elevated
from clawc.model.agent.execution import ExecMode, Execution, HostKind
from clawc.model.agent.files import FileScope
from clawc.model.agent.posture import Posture
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, PLUGIN_PREFIX, Tools
from clawc.model.change import Change, Direction, widenings
from clawc.model.gateway.channel import Channel
from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import Document, Documents
from clawc.model.keys.table import ELEVATED_DEFAULT, VISIBILITY
from clawc.model.names import EVERY_NAME, NO_NAMES
from clawc.model.patterns.unlisted import possible_uses
from clawc.model.policy import Policy
from clawc.openclaw.read.channel_shapes import SHAPES
from clawc.openclaw.read.layers import CONFIG_LAYER, GATEWAY_LAYER, GUARD_LAYER, Layer, node_layer
from clawc.openclaw.read.reading import Reading, read
from clawc.openclaw.read.switches import Switch
from clawc.proof.compare.layers import compare_readings
from clawc.releases.catalog import RELEASES
from clawc.releases.release import Release

_POLICY = Key("policy")
# Without these, OpenClaw takes a config for damaged and swaps in its backup.
_AGAINST_ROLLBACK = (("meta", "lastTouchedVersion"), ("gateway", "mode"))


def self_check(policy: Policy, documents: Documents) -> list[Change]:
    """Return the widenings from the policy to the documents. A sound build has none."""
    actual = read(documents, RELEASES[policy.deployment.target])
    return [
        *widenings(compare_readings(intended(policy.deployment), actual)),
        *_missing_hosts(policy.deployment, documents),
        *_rollback_risks(documents.config),
    ]


def intended(deployment: Deployment) -> Reading:
    """Return the most that a policy's layers may permit, together and each alone."""
    agents, release = deployment.agents, RELEASES[deployment.target]
    on_node: dict[str, dict[str, Posture]] = {name: {} for name in deployment.nodes}
    for agent, posture in agents.items():
        if posture.execution.host.node is not None:
            on_node[posture.execution.host.node][agent] = posture
    return Reading(
        _with_unavoidable(deployment),
        layers={
            CONFIG_LAYER: _layer(agents, _in_config),
            GATEWAY_LAYER: _layer(agents, _on_gateway),
            **{node_layer(name): _layer(hosted, _on_own_host) for name, hosted in on_node.items()},
            GUARD_LAYER: _layer(agents, lambda posture: _in_guard(posture, release)),
        },
        unguarded={},  # only `explain` asks for it
        exec_tools={
            agent: _POLICY
            for agent, posture in agents.items()
            if posture.execution.mode is not ExecMode.DENY
        },
        switches=_needed_switches(deployment),
    )


def _with_unavoidable(deployment: Deployment) -> Deployment:
    """OpenClaw has no way to keep these from an agent added by hand while another has them."""
    postures = deployment.agents.values()
    always_offered = RELEASES[deployment.target].defaults.profiles["minimal"]
    held = {tool for tool in always_offered if any(tool in one.tools.builtin for one in postures)}
    unlisted = Posture(
        tools=Tools(Tools().builtin | held),
        skills=EVERY_NAME if any(one.skills.every for one in postures) else NO_NAMES,
    )
    channels = {key: _unprefixed(channel) for key, channel in deployment.channels.items()}
    return replace(deployment, unlisted=unlisted, channels=channels)


def _unprefixed(channel: Channel) -> Channel:
    prefix = SHAPES[channel.name].person_prefix
    people = frozenset(person.removeprefix(prefix) for person in channel.prompts)
    answering = frozenset(person.removeprefix(prefix) for person in channel.approvers.listed)
    approvers = replace(channel.approvers, listed=answering)
    return replace(channel, prompts=people, approvers=approvers)


def _layer(agents: Mapping[str, Posture], share: Callable[[Posture], Posture]) -> Layer:
    distinct = {id(posture): posture for posture in agents.values()}
    alone = {key: replace(share(one), places=one.places) for key, one in distinct.items()}
    return Layer(_POLICY.file, {agent: alone[id(one)] for agent, one in agents.items()}, Posture())


def _in_config(posture: Posture) -> Posture:
    """The config has no key for rules, the fallback or a folder beside the workspace."""
    sandbox = posture.sandbox.mode
    execution = posture.lifted_execution if sandbox is SandboxMode.ALL else posture.execution
    # Only the guard keeps the main session of `on session` off the nodes.
    is_auto = execution.host.or_sandbox and sandbox is SandboxMode.NON_MAIN
    return Posture(
        Execution(
            execution.mode,
            safe_bins=execution.safe_bins,
            inline_eval_asks=execution.inline_eval_asks,
            host=replace(execution.host, kind=HostKind.AUTO) if is_auto else execution.host,
        ),
        files=FileScope.ANYWHERE if posture.folders else posture.files,
    )


def _on_own_host(posture: Posture) -> Posture:
    execution = posture.execution
    listed = Execution(execution.mode, execution.host_rules(), fallback=execution.fallback)
    return Posture(replace(listed, skill_programs=execution.skill_programs))


def _on_gateway(posture: Posture) -> Posture:
    execution = posture.execution
    if execution.host.kind is HostKind.GATEWAY:
        return _on_own_host(posture)
    if execution.host.kind is HostKind.SANDBOX and not posture.elevated:
        # A sender's `/exec host=gateway` beats the pinned host.
        return Posture()
    # The gateway's entry also limits a node's commands and elevated ones.
    return Posture(Execution(execution.mode, fallback=execution.fallback))


def _in_guard(posture: Posture, release: Release) -> Posture:
    """The guard knows safe bins only as rules, and cannot tell plugins' tools apart."""
    execution, tools = posture.execution, posture.tools
    filters = [
        replace(possible_uses(name), program=program)
        for name in execution.safe_bins
        for program in (name, possible_uses(name).program)
    ]
    settings = {
        "exec": posture.has_exec,
        "browser": posture.browser.enabled,
        "delegate": bool(posture.delegates),
    }
    brought = {tool for tool, setting in release.setting_tools.items() if settings[setting]}
    has_plugin = any(entry.startswith(PLUGIN_PREFIX) for entry in tools.external)
    return Posture(
        replace(execution, rules=(*execution.rules, *filters), safe_bins=frozenset()),
        tools=Tools(
            tools.builtin | (brought - posture.withheld.listed),
            frozenset({ANY_EXTERNAL}) if has_plugin else tools.external,
            frozenset(entry for entry in tools.excluded if not entry.startswith(PLUGIN_PREFIX)),
        ),
        files=posture.files,
        browser=Browser(enabled=posture.browser.enabled),
        elevated=Elevated(anyone=bool(posture.elevated)),
        confirmations=posture.confirmations,
        web=posture.web,
        folders=posture.folders,
        hidden=posture.hidden,
        env=posture.env,
    )


def _needed_switches(deployment: Deployment) -> dict[str, Switch]:
    postures = deployment.agents.values()
    needed = {
        "browser.enabled": any(one.browser.enabled for one in postures),
        "browser.evaluateEnabled": any(one.browser.evaluate for one in postures),
        "tools.elevated.enabled": any(one.elevated for one in postures),
        "tools.agentToAgent.enabled": bool(deployment.talk),
        "tools.sessions.visibility": bool(deployment.talk) or VISIBILITY in deployment.settings,
        "agents.defaults.elevatedDefault": ELEVATED_DEFAULT in deployment.settings,
        "gateway.nodes.allowSkills": any(
            node.publishes_skills for node in deployment.nodes.values()
        ),
        "system.run": bool(deployment.nodes),
    }
    return {name: Switch("switch", _POLICY) for name, is_needed in needed.items() if is_needed}


def _missing_hosts(deployment: Deployment, documents: Documents) -> Iterator[Change]:
    for name in sorted(deployment.nodes.keys() - documents.nodes.keys()):
        after = "no approvals document, so the node runs anything"
        yield Change(
            "node", Direction.LOOSER, "its own approvals", after, name, layer=node_layer(name)
        )


def _rollback_risks(config: Document) -> Iterator[Change]:
    for section, name in _AGAINST_ROLLBACK:
        block = config.data.get(section)
        if not (isinstance(block, dict) and block.get(name)):
            key = Key(config.name, f"{section}.{name}")
            after = f"without {key.path}, OpenClaw may swap this config for its backup"
            yield Change("rollback", Direction.LOOSER, "in force", after, key.path, new_place=key)
