"""The places to which a `set` moves OpenClaw's state, or to which a job copies it."""

import re
from collections.abc import Collection, Iterator

from clawc.diagnostics.place import Place
from clawc.model.agent.execution import ExecMode, Execution
from clawc.model.gateway.deployment import Deployment
from clawc.model.keys.classes import items_of
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import overlapping_folder
from clawc.model.risks.command_risks import UnaskedCommands, may_write
from clawc.model.risks.path_text import (
    NOT_DATA,
    SCRIPT,
    paths_in,
    tidied_path,
)
from clawc.model.risks.programs.paths import exposes_state
from clawc.model.risks.rule_contents import (
    has_choice,
    has_relative_operand,
    named_paths,
)
from clawc.model.risks.written import job_targets

_STATE_KEYS = ("agentDir", "authDir", "exportDir", "store", "keyPath", "tokenFile", "passwordFile")
_IN_A_WORKSPACE = re.compile(r"/\.openclaw/workspace[\w-]*(?:/|$)")


def moved_state(deployment: Deployment) -> Iterator[tuple[str, Place | None]]:
    """Yield each path to which a `set` moves OpenClaw's state, or to which a job may copy it."""
    for key, setting in deployment.settings.items():
        of_a_provider = key[3:4] if key[:2] == ("secrets", "providers") else ()
        if isinstance(setting.value, str) and (
            of_a_provider == ("path",) or key[-1] in _STATE_KEYS
        ):
            yield tidied_path(setting.value), setting.place
        elif of_a_provider == ("args",) or (of_a_provider == ("env",) and key[-1] not in NOT_DATA):
            paths = (path for one in items_of(setting.value) for path in paths_in(str(one)))
            yield from ((path, setting.place) for path in paths if not re.search(SCRIPT, path))
    places = {job.rule: job.place for job in deployment.automations if job.rule}
    jobs = UnaskedCommands(Execution(ExecMode.ALLOWLIST, tuple(places)), has_writing_tool=False)
    rules = [one.rule for one in jobs.state_writers]
    paths_of = job_targets if all(map(_backs_up_a_workspace, rules)) else named_paths
    yield from ((path, places[rule]) for rule in rules for path in paths_of(rule))


def copies_of(
    folders: Collection[str], deployment: Deployment
) -> Iterator[tuple[str, Place | None]]:
    """Yield each path to which a job may copy something from one of the folders."""
    for job in deployment.automations if folders else ():
        if job.rule and may_write([job.rule]):
            named, targets = named_paths(job.rule), job_targets(job.rule)
            sources = [path for path in named if path not in targets] or named * (len(named) > 1)
            if any(overlapping_folder(path, tuple(folders)) for path in sources):
                yield from ((path, job.place) for path in targets)


def _backs_up_a_workspace(rule: Rule) -> bool:
    """Return whether the rule names no private path but the workspaces that it copies."""
    targets = job_targets(rule)
    private = [path for path in named_paths(rule) if exposes_state(path, writing=True)]
    is_plain = bool(private) and not (has_choice(rule) or has_relative_operand(rule))
    return is_plain and all(
        path not in targets and _IN_A_WORKSPACE.search(path) for path in private
    )
