"""Every risk, as one record each."""

from collections.abc import Callable, Iterable
from enum import Enum, StrEnum, auto
from typing import Self

from clawc.model.keys import classes
from clawc.model.risks import agent_risks, gateway_risks, sender_risks
from clawc.model.risks.ground import Ground
from clawc.model.risks.subject import Subject

Detector = Callable[[Subject], Iterable[Ground]]


class RiskScope(Enum):
    """What raises a risk, which also settles where it is accepted."""

    POSTURE = auto()  # an agent's own settings, so a level alone can raise it
    SURROUNDINGS = auto()  # an agent's settings with the channels and the other agents
    KEPT_CONFIG = auto()  # an agent's settings with config that the policy doesn't write
    GATEWAY = auto()  # no one agent: it is accepted in `gateway { … }`


class Risk(StrEnum):
    """A dangerous grant that a policy must accept.

    The value is the name in `accept` and `forbid`, and the code of the error.

    `summary` is the risk in plain words, and `way_out` says how to stop raising it.
    """

    scope: RiskScope
    detect: Detector
    summary: str
    way_out: str

    def __new__(
        cls, name: str, scope: RiskScope, detect: Detector, summary: str, way_out: str
    ) -> Self:
        risk = str.__new__(cls, name)
        risk._value_ = name
        risk.scope, risk.detect, risk.summary, risk.way_out = scope, detect, summary, way_out
        return risk

    FULL_EXEC = (
        "full-exec",
        RiskScope.POSTURE,
        agent_risks.full_exec,
        "Can run any command outside a sandbox, without asking",
        "use `exec ask`, or `sandbox all` with no elevated access",
    )
    UNATTENDED_EXEC = (
        "unattended-exec",
        RiskScope.POSTURE,
        agent_risks.unattended_exec,
        "Can run unlisted commands while nobody is watching",
        "use `exec allowlist` or `sandbox all`, or remove the heartbeat or automation",
    )
    UNATTENDED_BROWSER = (
        "unattended-browser",
        RiskScope.POSTURE,
        agent_risks.unattended_browser,
        "Can use a browser while nobody is watching",
        "turn the browser off, or remove the heartbeat or automation",
    )
    OPEN_FALLBACK = (
        "open-fallback",
        RiskScope.POSTURE,
        agent_risks.open_fallback,
        "A command can run when nobody answers the request to approve it",
        "use `fallback deny`",
    )
    COMMAND_RUNNER = (
        "command-runner",
        RiskScope.POSTURE,
        agent_risks.command_runner,
        "A listed command can be made to run other commands",
        "narrow or remove the rule",
    )
    OPEN_ARGUMENTS = (
        "open-arguments",
        RiskScope.POSTURE,
        agent_risks.open_arguments,
        "Can give a listed command options that nobody has reviewed",
        "write out the options that it needs, as in `[-v] --lines=<int> <word>`",
    )
    WRITABLE_PROGRAM = (
        "writable-program",
        RiskScope.POSTURE,
        agent_risks.writable_program,
        "Could write a program of its own, and then run it",
        "name the program by a path that the agent cannot write to",
    )
    HOST_FILES = (
        "host-files",
        RiskScope.POSTURE,
        agent_risks.host_files,
        "Can read or change files beyond its own, OpenClaw's settings and token included",
        'use `files workspace`, with `folder "/dir" ro` for what it needs',
    )
    CONTROL_PLANE = (
        "control-plane",
        RiskScope.POSTURE,
        agent_risks.control_plane,
        "Has tools that reach past its own limits",
        "grant only the tools that it needs",
    )
    DELEGATION = (
        "delegation",
        RiskScope.SURROUNDINGS,
        agent_risks.delegation,
        "Can hand work to an agent that may do more",
        "remove that delegation or `agents-talk` link, or narrow the agent that it leads to",
    )
    OPEN_APPROVAL = (
        "open-approval",
        RiskScope.SURROUNDINGS,
        sender_risks.open_approval,
        "Approvals are asked for in a chat that cannot limit who answers",
        "move `prompts` to a channel that limits its approvers",
    )
    OPEN_CHANNEL = (
        "open-channel",
        RiskScope.SURROUNDINGS,
        sender_risks.open_channel,
        "Strangers can write to it, and it can act",
        "use an allowlist, or route the channel to an agent that only reads",
    )
    ELEVATED = (
        "elevated",
        RiskScope.POSTURE,
        agent_risks.elevated,
        "Some people can run its commands outside the sandbox",
        "use `elevated off`",
    )
    SHARED_BROWSER = (
        "shared-browser",
        RiskScope.POSTURE,
        agent_risks.shared_browser,
        "Uses a browser that holds other people's sign-ins",
        "use `browser isolated`",
    )
    ANY_SKILL = (
        "any-skill",
        RiskScope.POSTURE,
        agent_risks.any_skill,
        "Loads every skill, including those installed later",
        "name the skills",
    )
    OTHER_RUNTIME = (
        "other-runtime",
        RiskScope.KEPT_CONFIG,
        agent_risks.other_runtime,
        "Runs on another runtime, whose own tools these limits do not control",
        "give each of its models the `agentRuntime.id` `openclaw`",
    )
    SHARED_WORKSPACE = (
        "shared-workspace",
        RiskScope.KEPT_CONFIG,
        agent_risks.shared_workspace,
        "Can reach another agent's workspace, with its instructions and memory",
        (
            "move the folders apart and set each agent's `workspace`; "
            "`clawc apply` does this for a folder that is named after its agent"
        ),
    )
    WEBHOOK = (
        "webhook",
        RiskScope.KEPT_CONFIG,
        agent_risks.webhook,
        "Another program can start it through a webhook, and it can act",
        "leave it out of `hooks.allowedAgentIds` or the plugin's `agentId`, or turn that off",
    )
    EXPOSED_GATEWAY = (
        classes.EXPOSED,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.EXPOSED),
        "Can be reached from other hosts, or with weak authentication",
        "remove the line",
    )
    PRIVATE_NETWORK = (
        classes.PRIVATE_NETWORK,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.PRIVATE_NETWORK),
        "Lets web requests reach private addresses",
        "remove the line",
    )
    WEAK_SANDBOX = (
        classes.WEAK_SANDBOX,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.WEAK_SANDBOX),
        "Has a sandbox with a network, more privileges or a dangerous mount",
        "remove the line",
    )
    UNATTENDED_WORK = (
        classes.UNATTENDED,
        RiskScope.GATEWAY,
        gateway_risks.unattended_work,
        "Starts work, or rewrites memory or skills, with nobody asking",
        "remove the line",
    )
    UNCHECKED_CHANNEL = (
        classes.UNCHECKED_CHANNEL,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.UNCHECKED_CHANNEL),
        "Has a channel whose list of senders clawc cannot read",
        "remove the line",
    )
    POLICY_BYPASS = (
        classes.BYPASS,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.BYPASS),
        "Has a feature that acts outside the agents' limits",
        "remove the line",
    )
    SHARED_CONTEXT = (
        classes.SHARED_CONTEXT,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.SHARED_CONTEXT),
        "Lets one person see what another said to an agent",
        "remove the line",
    )
    WEAK_LOGGING = (
        classes.WEAK_LOGGING,
        RiskScope.GATEWAY,
        gateway_risks.set_keys(classes.WEAK_LOGGING),
        "Records less of what happened, or records secrets",
        "remove the line",
    )

    @property
    def config_may_raise(self) -> bool:
        """Return whether an `accept` may be for config that the policy cannot see."""
        return self.scope is RiskScope.KEPT_CONFIG or self is Risk.WRITABLE_PROGRAM

    @property
    def gateway_wide(self) -> bool:
        return self.scope is RiskScope.GATEWAY


RISKS_BY_NAME = {risk.value: risk for risk in Risk}
