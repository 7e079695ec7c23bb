"""What people ask of a policy that OpenClaw cannot do, and what comes nearest."""

import re
from typing import NamedTuple

from clawc.diagnostics.diagnostic import Diagnostic
from clawc.diagnostics.place import Span


class _Wish(NamedTuple):
    """Something that people ask for and a policy cannot say.

    It is recognised by the regex `words`, in a statement whose keyword matches `within`.
    """

    within: str
    words: str
    lack: str
    nearest: str


_DAY = "(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(days?)?"
_DAYS = rf"{_DAY}([-.]+{_DAY})?|(week|work|business-?)(days?|ends?)|days"
_AUTOMATION = (
    "create an automation with `openclaw cron add`, "
    'and declare it as `gateway { automation "NAME" agent ID }`'
)

_WISHES = (
    _Wish("heartbeat|hours", _DAYS, "OpenClaw has no heartbeat by weekday", _AUTOMATION),
    _Wish(
        "heartbeat|agent|level",
        "at|daily|weekly|monthly|cron|schedule",
        "OpenClaw has no heartbeat at a set time",
        _AUTOMATION,
    ),
    _Wish(
        ".*",
        "until|expires?|expiry|expiration|ttl|temporar(y|ily)",
        "OpenClaw's settings never expire",
        "remove the line and apply again when the time comes; `ask` and `confirm` approve one call",
    ),
    _Wish(
        "(?!heartbeat|hours).*",
        rf"{_DAYS}|hours|between|during|\d\d?:\d\d-\d\d?:\d\d",
        "OpenClaw cannot limit a tool, a command or a sender by day or hour",
        "only a heartbeat has `hours`, in its block; use `ask` or `confirm` to have a person "
        "decide",
    ),
    _Wish(
        ".*",
        r"rate(-?limits?)?|quota|throttle|times|per|\d+/(s|sec|m|min|minute|h|hour|d|day|week)",
        "OpenClaw cannot limit how often an agent makes a call",
        "use `ask PATTERN` or `confirm TOOL` to have a person approve each call",
    ),
    _Wish(
        ".*",
        "budget|spend(ing)?|costs?|max-?(tokens|cost|spend)",
        "OpenClaw cannot cap what an agent spends",
        "set a limit with the model's provider; use `confirm` to have a person approve each "
        "purchase",
    ),
    _Wish(
        ".*",
        "quorum|two-?person|four-?eyes|twice",
        "OpenClaw cannot wait for a second approver",
        "one answer from any of a channel's `prompts` people is enough, so list only those who "
        "may decide alone",
    ),
    _Wish(
        "browser",
        r"only|except|sites?|domains?|hosts?|.+\.[a-z]{2,}(/.*)?",
        "a policy cannot limit the browser to certain hosts",
        "`confirm browser` asks before it acts on a page, and `web` limits `web_fetch`",
    ),
    _Wish(
        "exec|browser|files|tools|skills",
        "for|from|by",
        "an agent's settings cannot depend on the sender or the time",
        "to treat some senders differently, route them to a second agent with `agent ID from "
        "SENDER` in the channel",
    ),
    _Wish(
        "tools",
        "to",
        "a policy cannot limit a tool's recipients",
        "`confirm TOOL` shows each call to a person first",
    ),
    _Wish(
        "confirm",
        "once|always|remember|if|when|unless|over|above",
        "`confirm` asks about every call, and remembers no answer",
        "write `confirm TOOL` alone; a person then sees each call's arguments",
    ),
)


def unmet_wish(keyword: str, word: str, span: Span) -> Diagnostic | None:
    """Return the error for a word that makes no sense where it stands, if it is such a wish.

    `keyword` is the statement's, or the block's when the word starts a statement.
    """
    for wish in _WISHES:
        if re.fullmatch(wish.within, keyword) and re.fullmatch(wish.words, word[:200].lower()):
            return Diagnostic("cannot-enforce", wish.lack, span, wish.nearest)
    return None
