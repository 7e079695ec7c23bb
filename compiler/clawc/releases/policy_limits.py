"""What no policy can close. docs/security/limits-of-policy.md says what to do about each."""

from collections.abc import Callable
from dataclasses import dataclass

from clawc.releases.catalog import RELEASES
from clawc.releases.release import Release


@dataclass(frozen=True, slots=True)
class PolicyLimit:
    text: str
    holds_on: Callable[[Release], bool] = lambda _: True


POLICY_LIMITS = (
    PolicyLimit("A rule limits a command line, not what the program then does."),
    PolicyLimit("`inline-eval ask` misses some forms, such as `python3 -m timeit CODE`."),
    PolicyLimit("`skills` picks what an agent is told about, not what it can read or run."),
    PolicyLimit("The Claude CLI, ACP and, on 2026.7, Codex have permission rules of their own."),
    PolicyLimit("A `folder` lifts OpenClaw's own workspace limit for plugin tools."),
    PolicyLimit("An administrator's terminal, scheduled commands and plugins ignore the policy."),
    PolicyLimit(
        "In a build without the guard, an administrator's full-access session skips the prompts "
        "of `always-ask`, and a sender's `/exec` can pick another host."
    ),
    PolicyLimit(
        "An agent that is added by hand is told of every skill if any agent has `skills any`."
    ),
    PolicyLimit(
        "In a build without the guard, an agent that is added by hand can update OpenClaw if any "
        "agent has the `gateway` tool.",
        lambda release: "gateway" in release.unasked_tools,
    ),
    PolicyLimit("Hooks can start an agent whose heartbeat is off, or outside its hours."),
    PolicyLimit("An id written as `${NAME}` is only as narrow as its value, which may be `*`."),
    PolicyLimit("Paired senders, owners and standing grants are added while the Gateway runs."),
    PolicyLimit(
        "On 2026.7, plugins' slash commands take every listed sender for an owner.",
        lambda release: release is RELEASES["2026.7"],
    ),
    PolicyLimit("Most channels let anyone who may write there answer any agent's prompts."),
    PolicyLimit("On WhatsApp, the linked phone's own number is admitted along with the list."),
    PolicyLimit("Approvals guard an operator's intent. They do not isolate hostile tenants."),
)


def limits_on(line: str) -> list[str]:
    """Return the line's limits as short sentences, with code in Markdown's backticks."""
    return [limit.text for limit in POLICY_LIMITS if limit.holds_on(RELEASES[line])]
