"""Reads a config and its hosts' approvals into what they permit, together and each alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Key
from clawc.model.agent.posture import Posture
from clawc.model.gateway.deployment import Deployment, Exposure, Node
from clawc.model.gateway.documents import Document, Documents
from clawc.model.keys.settings import Settings
from clawc.model.risks.risk import Risk
from clawc.openclaw.read import switches
from clawc.openclaw.read.agents import UNLISTED, AgentReader, Configured
from clawc.openclaw.read.approvals import Approvals
from clawc.openclaw.read.bindings import Bindings, read_bindings
from clawc.openclaw.read.channels import read_channels
from clawc.openclaw.read.delegation import read_talk
from clawc.openclaw.read.exposures import webhook_exposures
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.folders import folder_exposures
from clawc.openclaw.read.guard import REFUSED, on_any_runtime, read_guard
from clawc.openclaw.read.guarded import under_guard, without_guard
from clawc.openclaw.read.layers import (
    CONFIG_LAYER,
    GATEWAY_LAYER,
    GUARD_LAYER,
    Layer,
    config_layer,
    host_layer,
    node_layer,
)
from clawc.openclaw.read.release_line import line_of
from clawc.openclaw.read.roster import read_roster
from clawc.openclaw.read.scope import Gateway
from clawc.openclaw.read.section import Section
from clawc.openclaw.read.settings import find_setting_openings, read_folders, read_settings
from clawc.openclaw.read.switches import Switch
from clawc.openclaw.read.wildcard_ids import find_wildcard_ids
from clawc.releases.release import Release

ATTACHABLE_LOG = "attachable-log"


@dataclass(frozen=True, slots=True)
class Reading:
    """What a set of documents permits. `effective` is what all the layers permit together.

    `layers` is keyed "config", "gateway", "node NAME" and "guard". It lacks a host that was not
    read, and a guard that is not in force. `unguarded` has each agent as it is without the guard.
    `exec_tools` has each agent that is offered the exec tool, whatever that may then run.
    `folders` has the keys that place agents' files.
    """

    effective: Deployment
    layers: Mapping[str, Layer]
    unguarded: Mapping[str, Posture]
    exec_tools: Mapping[str, Key]
    switches: Mapping[str, Switch]
    folders: Settings = field(default_factory=dict)
    notes: tuple[Diagnostic, ...] = ()
    secrets: Iterable[str] = field(default=(), compare=False, repr=False)

    @property
    def guard(self) -> Layer | None:
        return self.layers.get(GUARD_LAYER)


def read(documents: Documents, release: Release | None = None) -> Reading:
    """Read what a config and its approvals permit, together and layer by layer.

    Without a `release`, the release line is inferred from the config.
    """
    findings, secrets = Findings(), documents.secrets()
    gateway = read_gateway(documents.config, release or line_of(documents.config.data), findings)
    approvals = _approvals(documents.gateway, "gateway", findings, secrets)
    nodes = {
        name: _approvals(document, node_layer(name), findings, secrets)
        for name, document in documents.nodes.items()
    }
    agents = AgentReader(gateway, approvals or Approvals(Document("gateway", {}), findings), nodes)
    configured = {agent: agents.configured(agent) for agent in gateway.roster.agents}
    unguarded = {agent: agents.effective(agent, found) for agent, found in configured.items()}
    guard = read_guard(gateway, secrets)
    postures = under_guard(gateway, unguarded, guard, documents.config.variables)
    unlisted = agents.configured(UNLISTED)
    hosts = {GATEWAY_LAYER: approvals} | {node_layer(name): node for name, node in nodes.items()}
    open_switches = switches.read_switches(gateway)
    stray = agents.effective(UNLISTED, unlisted)
    deployment = _deployment(gateway, documents, configured, postures, stray)
    return Reading(
        without_guard(gateway, deployment) if guard is None else deployment,
        layers={CONFIG_LAYER: config_layer(documents.config.name, configured, unlisted)}
        | {name: host_layer(host) for name, host in hosts.items() if host}
        | ({} if guard is None else {GUARD_LAYER: Layer(documents.config.name, guard, REFUSED)}),
        unguarded=unguarded,
        exec_tools={agent: one.exec_tool for agent, one in configured.items() if one.exec_tool},
        switches=open_switches,
        folders=read_folders(gateway, secrets),
        notes=tuple(findings.notes),
        secrets=secrets,
    )


def read_gateway(document: Document, release: Release, findings: Findings) -> Gateway:
    config, defaults = Section.of(document, findings), release.defaults
    return Gateway(config, release, defaults, read_roster(config, defaults))


def _approvals(
    document: Document | None, host: str, findings: Findings, secrets: Iterable[str]
) -> Approvals | None:
    if document is None:
        findings.unknown("this host's approvals could not be read", Key(host))
        return None
    return Approvals(document, findings, secrets)


def _deployment(
    gateway: Gateway,
    documents: Documents,
    configured: Mapping[str, Configured],
    postures: Mapping[str, Posture],
    unlisted: Posture,
) -> Deployment:
    find_setting_openings(gateway)
    find_wildcard_ids(gateway.config, documents.config.variables)
    from_folders = folder_exposures(gateway, postures, documents.config)
    bindings, findings = read_bindings(gateway), gateway.config.findings
    publishes = switches.nodes_publish_skills(gateway)
    channels = read_channels(gateway, bindings)
    if channels and "file" not in (logging := gateway.config["logging"]):
        effect = "any reply can attach the Gateway's log, which is in `/tmp/openclaw`"
        findings.opening(ATTACHABLE_LOG, effect, logging.key("file"))
    on_runtimes = _runtime_exposures(gateway.config, configured, bindings)
    hooked = webhook_exposures(gateway, postures, {one.agent for one in on_runtimes})
    return Deployment(
        target=gateway.release.name,
        agents=postures,
        unlisted=unlisted,
        default_agent=gateway.roster.default,
        channels=channels,
        nodes={name: Node(name, publishes) for name in documents.nodes},
        talk=read_talk(gateway),
        install_policy=switches.read_install_policy(gateway),
        exposures=frozenset(hooked) | on_runtimes | from_folders,
        settings=read_settings(gateway),
        places=_places(gateway, documents),
        # Last, as everything above adds to them.
        openings=frozenset(findings.openings),
        unknowns=tuple(findings.unknowns),
    )


def _runtime_exposures(
    config: Section, configured: Mapping[str, Configured], bindings: Bindings
) -> set[Exposure]:
    keys = {agent: key for agent, key in on_any_runtime(config).items() if agent in configured}
    keys |= {agent: one.other_runtime for agent, one in configured.items() if one.other_runtime}
    for accounts in bindings.values():
        keys |= {one.agent: one.key for bound in accounts.values() for one in bound if one.acp}
    return {
        Exposure(agent, Risk.OTHER_RUNTIME.value, key.for_agent(agent))
        for agent, key in keys.items()
    }


def _places(gateway: Gateway, documents: Documents) -> dict[tuple[str, str], Key]:
    config, roster = gateway.config, gateway.roster
    return {
        **{("agent", agent): roster.entry.for_agent(agent) for agent in roster.agents},
        **{("node", name): Key(node.name) for name, node in documents.nodes.items() if node},
        ("publishes", ""): config.key("gateway.nodes.allowSkills"),
        ("default", ""): roster.default_key,
        ("agents-talk", ""): config.key("tools.agentToAgent"),
        ("install-policy", ""): config.key("security.installPolicy"),
    }
