"""The detectors of an agent's risks. Each yields the grounds on which its risk is raised."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from clawc.diagnostics.place import Key
from clawc.model.agent.browser import OWN_PROFILE
from clawc.model.agent.execution import ExecMode, Fallback, Verdict
from clawc.model.agent.files import FileScope
from clawc.model.agent.sandbox import SandboxMode
from clawc.model.agent.tools import ANY_EXTERNAL, tool_text
from clawc.model.gateway.guarding import (
    admits_more_than_an_owner,
)
from clawc.model.keys.table import SANDBOX_VISIBILITY
from clawc.model.names import ANY
from clawc.model.patterns.credentials import shown_rule
from clawc.model.patterns.known_uses import KNOWN_PROGRAMS
from clawc.model.patterns.writable_places import (
    WORKSPACES,
    overlapping_folder,
)
from clawc.model.risks.command_risks import (
    OWN_SCRIPT,
    RiskyRule,
    besides,
    obeys_where_it_starts,
    rule_grounds,
)
from clawc.model.risks.gateway_risks import signed_in_browsers
from clawc.model.risks.ground import Ground
from clawc.model.risks.planted_code import planted_plugins
from clawc.model.risks.rule_contents import has_choice, has_free_text, named_paths, program_name
from clawc.model.risks.state_reach import (
    private_mounts,
    state_reading,
    state_writing,
)
from clawc.model.risks.subject import Subject
from clawc.model.risks.writable_code import (
    folders_on_path,
    gateway_files,
    replaceable_files,
    shared_scripts,
)
from clawc.model.variables import is_harmless_variable, runs_code


def full_exec(subject: Subject) -> Iterator[Ground]:
    if "full-exec" in subject.forbidden:
        for rule in (one for one in subject.commands.rules if not one.program.strip("/*?")):
            yield Ground("this rule runs any program", rule.place, way_out="name the programs")
    if subject.posture.execution.mode is not ExecMode.FULL:
        return
    if subject.runs_on_host:
        yield Ground("any command runs outside the sandbox, without asking", subject.place("exec"))
    elif subject.posture.elevated:
        yield Ground("elevated access runs any command outside the sandbox", subject.place("exec"))


def unattended_exec(subject: Subject) -> Iterator[Ground]:
    mode = subject.posture.execution.mode
    needs_nobody = mode in (ExecMode.FULL, ExecMode.AUTO)
    for name, place in subject.wakings if needs_nobody and subject.runs_on_host else ():
        reason = f"it wakes by itself, and `exec {mode}` lets commands run with nobody watching"
        yield Ground(reason, place, name)


def unattended_browser(subject: Subject) -> Iterator[Ground]:
    for name, place in subject.wakings if subject.posture.browser.enabled else ():
        yield Ground("it wakes by itself, and has a browser", place, name)


def open_fallback(subject: Subject) -> Iterator[Ground]:
    if subject.posture.execution.fallback is not Fallback.DENY:
        yield Ground("a command can run when nobody answers its prompt", subject.place("fallback"))


def command_runner(subject: Subject) -> Iterator[Ground]:
    grounds = list(_runners(subject))
    if grounds or "command-runner" not in subject.forbidden:
        return iter(grounds)
    return _against_a_forbid(_taking_a_host(subject), "run any command")


def _runners(subject: Subject) -> Iterator[Ground]:
    for risky in subject.commands.runners:
        yield from rule_grounds([risky], "" if has_choice(risky.rule) else OWN_SCRIPT)
    # OpenClaw copies attachments into the workspace, under the names that their senders gave them.
    is_near = not subject.posture.execution.host.node
    if is_near and any(map(admits_more_than_an_owner, subject.reached_by)):
        others = (one.rule for one in besides(subject.commands.unknown, subject.commands.runners))
        for rule in filter(obeys_where_it_starts, others):
            reason = f"`{program_name(rule)}` may run a file that a sender attaches"
            yield Ground(reason, rule.place, rule=rule, way_out="have it `ask` first")
    if subject.posture.execution.lists_skill_programs:
        reason = "any program that a skill names runs with any arguments"
        way_out = "write `skill-programs unlisted`, and `allow` the commands that it needs"
        yield Ground(reason, subject.place("skill-programs"), "skills", way_out=way_out)
    for name in filter(runs_code, subject.variables):
        reason = f"`env {_variable_text(name)}` lets it choose the code that a command runs"
        yield Ground(reason, subject.place("env", name), name, way_out="drop the variable")


def open_arguments(subject: Subject) -> Iterator[Ground]:
    commands, every = subject.commands, "open-arguments" in subject.forbidden
    graver = () if every else (commands.runners, commands.state_writers)
    reading = [] if every else commands.state_readers
    if subject.needs_proof:  # an accepted `host-files` does not say that a program runs nothing
        reading = besides(reading, commands.unknown)
    yield from rule_grounds(besides(commands.open_ended, *graver, reading))
    unchecked = besides(commands.unchecked, *graver, reading)
    yield from (_with_advice(one, subject) for one in rule_grounds(unchecked))
    if subject.needs_proof:
        unknown = besides(commands.unknown, *graver, commands.open_ended, unchecked)
        planted = {ground.rule for ground in writable_code(subject)} if unknown else set()
        unknown = [one for one in unknown if one.rule not in planted]
        claim = "and a `forbid` or `never runs` depends on that"
        found = (one._replace(reason=f"{one.reason}, {claim}") for one in unknown)
        yield from (_with_advice(one, subject) for one in rule_grounds(found))
    if every:
        yield from _against_a_forbid(_unlisted_programs(subject), "choose any program's options")
    for name in subject.variables:
        if not is_harmless_variable(name) and (every or not runs_code(name)):
            reason = f"`env {_variable_text(name)}` is not known to be harmless with any value"
            yield Ground(reason, subject.place("env", name), name, way_out="drop the variable")


def _unlisted_programs(subject: Subject) -> Iterator[Ground]:
    yield from unlisted_commands(subject) if subject.reaches_a_host else ()
    yield from (one for one in _runners(subject) if one.item == "skills")


def _with_advice(ground: Ground, subject: Subject) -> Ground:
    """Return the ground with the way out for a rule that is not a known use of its program."""
    if ground.way_out or (rule := ground.rule) is None:
        return ground
    way_out = f"add `ask {shown_rule(rule)}` beside it, so that it asks first"
    if not has_choice(rule):
        way_out = f"{OWN_SCRIPT}; or {way_out}"
    elif subject.needs_proof and program_name(rule) not in KNOWN_PROGRAMS:
        own = "put each use in a script of your own with no placeholder, as `/opt/scripts/NAME.sh`"
        way_out = f"{own}; or {way_out}"
    elif has_free_text(rule):
        way_out = "write `<word>` or `<path /dir>` in place of free text"
    return replace(ground, way_out=way_out)


def _variable_text(name: str) -> str:
    return ANY if name == "*" else name


def writable_program(subject: Subject) -> Iterator[Ground]:
    grounds = list(writable_code(subject))
    if grounds or "writable-program" not in subject.forbidden:
        return iter(grounds)
    return _against_a_forbid(_taking_a_host(subject))


def writable_code(subject: Subject) -> Iterator[Ground]:
    """Yield each program or script that runs, and that some agent can write."""
    commands = subject.commands
    own = list(rule_grounds(commands.writable))
    own += _for_other_rules(replaceable_files(subject), own)
    yield from own or folders_on_path(subject)
    # The graver risks stand for this one.
    yield from _for_other_rules(shared_scripts(subject), [*own, *commands.runners])
    yield from gateway_files(subject)
    if not any(full_exec(subject)):
        graver: list[Ground | RiskyRule] = [*own, *commands.runners, *commands.state_writers]
        yield from _for_other_rules(planted_plugins(subject), graver)
    exposed = subject.exposed("writable-program", "a program that runs is in a workspace")
    # A policy's own exposure is only its `accept`, which raises nothing.
    yield from (ground for ground in exposed if isinstance(ground.place, Key))


def _for_other_rules(
    grounds: Iterable[Ground], reported: Iterable[Ground | RiskyRule]
) -> list[Ground]:
    rules = {one.rule for one in reported}
    return [ground for ground in grounds if ground.rule not in rules]


def host_files(subject: Subject) -> Iterator[Ground]:
    grounds = [*state_writing(subject), *state_reading(subject)]
    if grounds or "host-files" not in subject.forbidden:
        return iter(grounds)
    return _against_a_forbid(_taking_a_host(subject))


def _against_a_forbid(graver: Iterable[Ground], harm: str = "get at any file") -> Iterator[Ground]:
    """Return graver risks as grounds of a forbidden one, so that no `accept` of them lifts it."""
    for one in graver:
        reason = f"{one.reason}, so it can {harm}"
        way_out = one.way_out or "remove that access"
        yield replace(one, reason=reason, way_out=way_out, is_derived=True)


def running_anything(subject: Subject) -> Iterator[Ground]:
    """Yield each way in which the agent can run code of its choice outside the sandbox."""
    return chain(
        unlisted_commands(subject) if subject.reaches_a_host else (),
        _runners(subject),
        control_plane(subject),
        other_runtime(subject),
        private_mounts(subject),
    )


def taking_the_gateway(subject: Subject) -> Iterator[Ground]:
    """Yield each way in which the agent can get at any file on the Gateway's host."""
    return _taking_a_host(subject.beside_the_gateway)


def _taking_a_host(subject: Subject) -> Iterator[Ground]:
    return chain(state_writing(subject), running_anything(subject), writable_code(subject))


def unlisted_commands(subject: Subject) -> Iterator[Ground]:
    """Yield the setting under which a command that no rule lists runs without a person."""
    execution = subject.posture.execution
    if execution.verdicts(listed=False).unanswered >= Verdict.REVIEW:
        by_mode = execution.mode in (ExecMode.FULL, ExecMode.AUTO)
        keyword, value = ("exec", execution.mode) if by_mode else ("fallback", execution.fallback)
        reason = f"under `{keyword} {value}`, a script or a shell gets past `ask` and `deny`"
        yield Ground(reason, subject.place(keyword))


def control_plane(subject: Subject) -> Iterator[Ground]:
    if ANY_EXTERNAL in subject.posture.tools.external:
        reason = "it gets every plugin's tools, including those installed later"
        yield Ground(reason, subject.place("tools", ANY_EXTERNAL), ANY_EXTERNAL)
    is_forbidden = "control-plane" in subject.forbidden
    doubtful = subject.channel_tools + subject.tools_of("workboard") if is_forbidden else []
    for tool in subject.control_plane_tools + doubtful:
        reason = f"`{tool_text(tool)}` can be used to get around the agent's own limits"
        yield Ground(reason, subject.place("tools", tool), tool)


def delegation(subject: Subject) -> Iterator[Ground]:
    yield from subject.escalations
    posture, deployment = subject.posture, subject.deployment
    if posture.sandbox.mode is not SandboxMode.NON_MAIN or not posture.uses("sessions_send"):
        return
    seeing = (one for key, one in deployment.settings.items() if key[-1] == SANDBOX_VISIBILITY[-1])
    if deployment.talks_from_sandbox or any(one.value != "spawned" for one in seeing):
        reason = "a sandboxed conversation can message the main one, which is outside the sandbox"
        way_out = "write `sandbox all`, or remove `sessions_send`"
        yield Ground(reason, subject.place("tools", "sessions_send"), way_out=way_out)


def elevated(subject: Subject) -> Iterator[Ground]:
    for row in subject.posture.elevated.rows() if subject.posture.elevated else ():
        reason = f"`{row}` lets a sender run commands outside the sandbox"
        yield Ground(reason, subject.place("elevated", row.item), row.item)


def shared_browser(subject: Subject) -> Iterator[Ground]:
    browser = subject.posture.browser
    for profile in sorted(browser.profiles, key=str) if browser.enabled else ():
        may_be_yours = profile.cdp and "shared-browser" in subject.forbidden
        if profile.name != OWN_PROFILE or profile.off_loopback or may_be_yours:
            reason = f"`{profile}` is a browser that others use, with their sign-ins"
            yield Ground(reason, subject.place("browser"), str(profile))
    yield from signed_in_browsers(subject)


def any_skill(subject: Subject) -> Iterator[Ground]:
    if subject.posture.skills.every:
        reason = "it loads every skill, including those installed later"
        yield Ground(reason, subject.place("skills", "any"))


def other_runtime(subject: Subject) -> Iterator[Ground]:
    return subject.exposed(
        "other-runtime", "its runtime has tools that the policy does not control"
    )


def shared_workspace(subject: Subject) -> Iterator[Ground]:
    reason, posture = "its file tools reach another agent's workspace", subject.posture
    yield from subject.exposed("shared-workspace", reason)
    # Otherwise the kept config decides, as it says where the workspaces are.
    is_claimed = "shared-workspace" in subject.forbidden and len(subject.deployment.agents) > 1
    if is_claimed:
        if posture.files is FileScope.ANYWHERE:
            yield Ground(reason, subject.place("files"), way_out="write `files workspace`")
        for folder in sorted(posture.folders.listed):
            place = subject.place("folder", folder.path)
            if place and overlapping_folder(folder.path, (WORKSPACES,)):
                yield Ground(reason, place, folder.path, way_out="drop the folder")
        broad = chain(taking_the_gateway(subject), state_reading(subject.beside_the_gateway))
        yield from islice(
            _against_a_forbid(one for one in broad if one.place != subject.place("files")), 1
        )
    for rule in subject.commands.opening_files() if is_claimed else ():
        if any(overlapping_folder(path, (WORKSPACES,)) for path in named_paths(rule)):
            reason = "this command may reach another agent's workspace"
            yield Ground(
                reason, rule.place, rule=rule, way_out="name a path outside the workspaces"
            )


def webhook(subject: Subject) -> Iterator[Ground]:
    return subject.exposed("webhook", "a webhook can start it")
