"""`clawc import` as a function: loads an installation or its files, and adopts them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from clawc.diagnostics.place import Key
from clawc.language.resolve.identifiers import OPENCLAW_ID, RESERVED_AGENTS
from clawc.model.gateway.documents import Document, Documents
from clawc.model.gateway.state import State
from clawc.openclaw.emit.documents import emit
from clawc.openclaw.read.approvals import Approvals
from clawc.openclaw.read.automations import stored_automations
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.roster import MAIN_AGENT, read_roster
from clawc.openclaw.read.section import Section
from clawc.releases.catalog import DEFAULT_TARGET, RELEASES
from clawc.system.files.documents import load_approvals
from clawc.system.state.loading import gateway_approvals, load_files, load_state
from clawc.system.state.nodes import with_nodes
from clawc.system.state.openclaw_program import is_companion
from clawc.system.state.paths import locate_state
from clawc.workflows.importer.adoption import Adoption, adopt
from clawc.workflows.importer.language import resolved
from clawc.workflows.importer.manifests import Manifests, read_manifests
from clawc.workflows.importer.remarks import Remarks, quoted


def import_installation(
    *,
    state_dir: Path | None = None,
    config: Path | None = None,
    approvals: Path | None = None,
    nodes: Mapping[str, Path | None] | None = None,
    target: str | None = None,
    keep_arguments: bool = False,
) -> Adoption:
    """Return the policy for an installation, or for a `config` or `approvals` given alone.

    Raise InputError if the source cannot be used.
    """
    paths, remarks = locate_state(state_dir, config), Remarks()
    manifests = Manifests()
    if state_dir or not (config or approvals):
        state = load_state(paths, target)
        manifests = read_manifests(paths.state_dir, state.documents.config)
    elif config:
        state = _from_files(config, approvals, target, remarks)
    else:
        assert approvals
        state = _from_approvals(approvals, target or DEFAULT_TARGET, remarks)
    state = with_nodes(state, nodes or {}, paths)
    documents = replace(state.documents, gateway=_gateway_approvals(state, remarks))
    _note_the_rest(state, remarks)
    said = (*state.notes, *remarks.listed())
    return adopt(
        documents,
        state.release,
        RELEASES[target] if target else state.release,
        said,
        stored_automations(state),
        manifests,
        keep_arguments=keep_arguments,
    )


def _from_files(
    config: Path, approvals: Path | None, target: str | None, remarks: Remarks
) -> State:
    state = load_files(config, approvals, target)
    if approvals:
        return state
    remarks.caution(
        "no approvals file was given, so clawc assumed that the gateway has none, and limits no "
        "command",
        None,
        "if it has some, import again with --approvals FILE, or with --state-dir",
    )
    documents = replace(state.documents, gateway=Document("approvals", {}))
    return replace(state, documents=documents, unread=())


def _from_approvals(file: Path, target: str, remarks: Remarks) -> State:
    """Return the approvals with a config that leaves commands to them, and grants nothing else."""
    approvals = load_approvals(file)
    named = Approvals(approvals, Findings()).agents.keys() - {MAIN_AGENT, *RESERVED_AGENTS}
    agents = [f"agent {agent}: open" for agent in sorted(filter(OPENCLAW_ID.fullmatch, named))]
    text = "\n".join(["level open { exec full }", "agent main: open { default }", *agents])
    remarks.caution(
        "no config was given, so the policy grants only commands, which a config may limit further",
        None,
        "for tools, skills and channels too, import again with --config FILE",
    )
    config = replace(emit(resolved(text, target)).config, name="config")
    return State(str(file), Documents(config, approvals), RELEASES[target])


def _gateway_approvals(state: State, remarks: Remarks) -> Document:
    document = gateway_approvals(state)
    if not is_companion(document):
        return document
    remarks.tightened(
        "commands are denied: these approvals are a Windows companion's, which clawc cannot read",
        Key(document.name),
    )
    return Document(document.name, {"version": 1, "defaults": {"security": "deny"}})


def _note_the_rest(state: State, remarks: Remarks) -> None:
    for unknown in state.unread:
        remarks.caution(f"this was not read: {unknown.reason}", unknown.place)
    asked = state.documents.nodes
    if nodes := {one.name for one in state.paired_nodes if not {one.name, one.id} & asked.keys()}:
        hint = "to declare one, import again with --node NAME"
        place = state.paired_nodes[0].place
        remarks.left_out(f"the paired nodes {quoted(nodes)}", "they were not read", place, hint)
    for what, grants in (
        ("the automations' standing grants", state.grants),
        ('the plugins\' "Always allow" grants', state.plugin_grants),
        ("the chats that were bound at run time", state.bound_chats),
    ):
        if grants:
            remarks.left_out(what, "a policy cannot hold them; `drift` lists them", grants[0].place)
    if state.stray_file:
        why = f"OpenClaw {state.release.name} does not read it"
        remarks.left_out("a stray approvals file", why, Key(state.stray_file))
    for host, agents in _entries_without_agent(state):
        why = "the config has no such agent"
        remarks.left_out(f"the approvals of {quoted(agents)}", why, Key(host.name, "agents"))


def _entries_without_agent(state: State) -> Iterator[tuple[Document, set[str]]]:
    documents = state.documents
    roster = read_roster(Section.of(documents.config, Findings()), state.release.defaults)
    for host in filter(None, (documents.gateway, *documents.nodes.values())):
        if agents := Approvals(host, Findings()).agents.keys() - roster.agents.keys():
            yield host, agents
