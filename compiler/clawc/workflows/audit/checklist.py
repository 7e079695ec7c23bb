"""The audit's items in order, and the two places where they can run."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.model.wording import first_few, name_text
from clawc.proof.pipeline import check_policy
from clawc.system.git.revision_files import policy_files
from clawc.system.state.openclaw_program import find_openclaw
from clawc.system.state.paths import StatePaths
from clawc.workflows.audit.access import check_access
from clawc.workflows.audit.account import account_of
from clawc.workflows.audit.delivery import check_delivery
from clawc.workflows.audit.execution import check_execution
from clawc.workflows.audit.finding import Audit, Finding, ItemResult, gathered, unchecked
from clawc.workflows.audit.gateway import check_gateway
from clawc.workflows.audit.heartbeats import check_heartbeats
from clawc.workflows.audit.permissions import check_node_permissions, check_permissions
from clawc.workflows.audit.programs import check_node_programs, check_programs
from clawc.workflows.audit.security_audit import check_security_audit
from clawc.workflows.audit.skills import check_skills
from clawc.workflows.audit.subject import Subject
from clawc.workflows.audit.web import check_web
from clawc.workflows.drift.inspection import policy_and_state


class Item(NamedTuple):
    name: str
    title: str
    check: Callable[[Subject], Iterable[Finding]]

    def result(self, findings: Iterable[Finding]) -> ItemResult:
        return ItemResult(self.name, self.title, gathered(findings))


ITEMS = (
    Item("skills", "Each allowed skill exists", check_skills),
    Item("permissions", "No other user can write what OpenClaw trusts", check_permissions),
    Item("heartbeats", "Each heartbeat has an interval, hours and a scheduler", check_heartbeats),
    Item("delivery", "No heartbeat goes to a group that the policy does not name", check_delivery),
    Item("exec", "The config and each host are as strict as the policy", check_execution),
    Item("web", "Browser, search and fetch are off unless granted", check_web),
    Item("access", "Elevated access is off unless granted", check_access),
    Item("programs", "Each allowed program exists, under its real path", check_programs),
    # After all that read files, so that they see the state before `openclaw` has run on it.
    Item("openclaw", "`openclaw security audit` finds nothing critical", check_security_audit),
    Item("gateway", "Watched keys and automations match the policy", check_gateway),
)


def audit_gateway(
    policy: str | Path,
    paths: StatePaths,
    nodes: Mapping[str, Path | None] | None = None,
    target: str | None = None,
) -> Audit:
    """Audit the Gateway's host. Raise InputError if the policy or the config is unusable."""
    _require_posix()
    meant, state = policy_and_state(
        policy,
        state_dir=paths.state_dir,
        config=paths.config,
        approvals=None,
        nodes=nodes,
        target=target,
    )
    openclaw = find_openclaw(paths, keeps_config=True)
    subject = Subject(meant, state, paths, account_of(paths.state_dir), openclaw)
    results = tuple(item.result(item.check(subject)) for item in ITEMS)
    # The item on programs has the dead rules.
    notes = tuple(note for note in subject.drift.diagnostics if note.code != "dead-rule")
    return Audit(results, notes)


def audit_node(
    policy: str | Path, paths: StatePaths, node: str, target: str | None = None
) -> Audit:
    """Audit this machine as the node `node`. It needs no config."""
    _require_posix()
    meant = check_policy(policy_files(policy), target).required()
    if node not in (declared := meant.deployment.nodes):
        hint = f"it declares {first_few(list(map(name_text, declared))) or 'none'}"
        message = f"the policy has no node {name_text(node)}"
        raise InputError(Diagnostic("unknown-node", message, None, hint))
    account = account_of(paths.state_dir)
    here = {
        "permissions": check_node_permissions(meant, node, paths, account),
        "programs": check_node_programs(meant, node, account),
    }
    elsewhere = [unchecked("run the audit on the Gateway's host to check this")]
    return Audit(tuple(item.result(here.get(item.name, elsewhere)) for item in ITEMS))


def _require_posix() -> None:
    if os.name != "posix":
        message = "the audit needs POSIX file permissions, as on Linux or macOS"
        raise InputError(Diagnostic("not-posix", message, None, "use `clawc drift` on this host"))
