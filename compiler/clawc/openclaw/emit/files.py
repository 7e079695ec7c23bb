"""The contents of a build folder."""

from collections.abc import Mapping

from clawc.model.gateway.documents import Documents, JsonObject, value_at
from clawc.model.policy import Agent, Policy
from clawc.openclaw.emit.layout import (
    CONFIG_JSON,
    CONFIG_JSON5,
    GATEWAY_APPROVALS,
    MANIFEST,
    guard_file,
    node_approvals,
)
from clawc.openclaw.emit.manifest import manifest_of
from clawc.openclaw.emit.rendering import Comments, in_comment, json5_text, json_text
from clawc.openclaw.guard_plugin import PLUGIN_ID, plugin_files


def build_files(policy: Policy, documents: Documents, *, as_json: bool) -> dict[str, bytes]:
    """Return each file by its relative POSIX path. `documents` may have been merged into a base."""
    config = documents.config.data
    if as_json:
        texts = {CONFIG_JSON: json_text(config)}
    else:
        texts = {CONFIG_JSON5: json5_text(config, _comments(policy, config))}
    hosts = {node_approvals(node): document for node, document in documents.nodes.items()}
    for name, document in {GATEWAY_APPROVALS: documents.gateway, **hosts}.items():
        if document is not None:
            texts[name] = json_text(document.data)
    files = {name: text.encode() for name, text in texts.items()}
    files |= {guard_file(name): content for name, content in guard_files(config).items()}
    return {**files, MANIFEST: json_text(manifest_of(policy, files).model_dump()).encode()}


def guard_files(config: JsonObject) -> Mapping[str, bytes]:
    """Return the guard's files if the config has an entry for it, and otherwise none."""
    entries = value_at(config, ("plugins", "entries"))
    return plugin_files() if isinstance(entries, dict) and PLUGIN_ID in entries else {}


def _comments(policy: Policy, config: JsonObject) -> Comments:
    comments: dict[tuple[str | int, ...], str] = {
        (): f"Built by clawc from {in_comment(policy.name)} for OpenClaw "
        f"{policy.deployment.target}. Edit the policy, not this file.",
        ("tools",): "The defaults: what an agent that the policy does not declare would get.",
    }
    roster = config["agents"]
    for name in roster.get("entries", ()):
        comments["agents", "entries", name] = _origin(policy.agents[name])
    for index, entry in enumerate(roster.get("list", ())):
        comments["agents", "list", index] = _origin(policy.agents[entry["id"]])
    return comments


def _origin(agent: Agent) -> str:
    return f"{'Held to' if agent.held else 'Extends'} level {in_comment(agent.level.name)}."
