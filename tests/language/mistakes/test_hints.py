"""Following a hint never grants more than its reader evidently meant."""

import re

import pytest

from clawc.diagnostics.place import SourceText
from clawc.language.resolve.imports import LoneText
from clawc.language.syntax.forms import FORMS
from clawc.model.change import widenings
from clawc.proof.compare.deployments import compare_deployments
from clawc.proof.pipeline import resolve_policy
from clawc.workflows.error_entries import error_entries
from tests.language.mistakes.test_snapshots import each_case, sections

# Several alternatives with nothing else around them: the reader picks, and the first is tightest.
MENU = re.compile(r"(?:write|add) (`[^`]*`(, | or ))+`[^`]*`")
# Offers that show a form with made-up values, for which the reader puts their own.
ILLUSTRATION = re.compile(r"/dir\b|NAME|GLOB|server__|\(a\b|=a\b|Europe/Berlin|^[./~]+$")
# Offers that the mended policy does not take, but that are as fair a reading of the mistake.
ALSO_MEANT = {
    "path-without-folder": "<relpath>",
    "shell-variable": "<word>",
    "unknown-placeholder": "<text>",
    "variable-before-a-program": "env TZ",
    "wildcard-sender": "groups open",
}


def resolving(text):
    return resolve_policy(LoneText(SourceText("policy.clawpolicy", text)), None)


def offers(found):
    for_grants = found.hint.partition("; in `ask` or `deny`")[0]
    snippets = re.findall("`([^`]*)`", re.sub("set `[^`]*`", "", for_grants))
    if menu := MENU.match(found.hint):
        del snippets[1 : menu[0].count("`") // 2]
    snippets = [snippet for snippet in snippets if not ILLUSTRATION.search(snippet)]
    return [found.fix.text, *snippets] if found.fix else snippets


def ways_to_follow(text, found):
    """Yield the text with each offer added, or in place of the word at fault or of its line."""
    lines = text.split("\n")
    above, line, below = lines[: (at := found.place).line - 1], lines[at.line - 1], lines[at.line :]
    before, after = line[: at.column - 1], line[at.end_column - 1 :]
    for offer in offers(found):
        if found.hint.startswith("add `"):
            ways = [f"{line[: at.end_column - 1]}; {offer}{after}"]
        elif " " in offer and offer.split()[0] in FORMS["level"]:
            ways = [f"{before}\n{offer}", offer]
        else:
            ways = [before + offer + after, before + offer, offer]
        yield from ("\n".join([*above, new, *below]) for new in ways)


def gains(text, meant):
    """Return what each way to follow a hint grants beyond `meant`, and how many ways there are."""
    limit = resolving(meant).required().deployment
    hinted = [found for found in resolving(text).diagnostics if found.place.file.startswith("pol")]
    texts = {followed for found in hinted for followed in ways_to_follow(text, found)}
    policies = {followed: resolving(followed).policy for followed in sorted(texts)}
    sound = {followed: policy for followed, policy in policies.items() if policy}
    gained = [
        (followed, change.after)
        for followed, policy in sound.items()
        for change in widenings(compare_deployments(limit, policy.deployment))
    ]
    return gained, len(sound)


@each_case
def test_no_hint_leads_beyond_the_mended_policy(case):
    written, _, mended = sections(case)
    gained, _ = gains(written, mended)
    assert [gain for gain in gained if ALSO_MEANT.get(case.stem, "\0") not in gain[1]] == []


RESOLVER_ENTRIES = [
    entry
    for entry in error_entries()
    if re.search("yntax|names", entry.topic) and "$ " not in entry.wrong
]


@pytest.mark.parametrize("entry", RESOLVER_ENTRIES, ids=lambda entry: entry.code)
def test_no_hint_leads_beyond_the_manuals_right_example(entry):
    assert gains(entry.wrong, entry.right)[0] == []


def agent(lines):
    level = "level l { tools read, write, web_fetch, message; exec always-ask }"
    return f"{level}\nlevel unrestricted {{ exec full }}\nagent a extends l {{\n{lines}\n}}\n"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("browser isolated ask", "browser isolated; confirm browser"),
        ("browser isolated read-only", "browser isolated; confirm browser"),
        ('browser isolated "shop.example"', "browser isolated; confirm browser"),
        ("files read-only", "drop tools write"),
        ("files none", "drop tools group:fs"),
        ("inline-eval disallow", ""),
        ("exec null", "exec deny"),
        ('folder "/srv" r', 'folder "/srv" ro'),
        ('folder "/srv" read', 'folder "/srv" ro'),
        ('hide ".env"', 'hide "**/.env"'),
        ("sandbox all workspace r", "sandbox all workspace ro"),
    ],
)
def test_a_wish_for_less_is_offered_no_more(written, meant):
    gained, ways = gains(agent(written), agent(meant))
    assert ways
    assert gained == []


@pytest.mark.parametrize(
    "written",
    [
        "tools none",
        "tools session",
        "tools gatway",
        "tools corn",
        "skills none",
        "skills off",
        "delegate none",
        "safe-bins none",
        "env none",
        "tools no-edit",
        "tools -edit",
        "tools mail",
        "skills web-*",
        "disallow /usr/bin/rm ...",
        "sandbox main",
        "sandbox deny",
        "}\nagent b: restricted {",
        '}\nchannel slack { dm allowlist "U0*"',
    ],
)
def test_no_guess_is_made_at_an_opposite(written):
    [found] = resolving(agent(written)).diagnostics
    assert found.fix is None
    assert not re.search("`(skills )?any`|dm open|did you mean", found.hint)


@pytest.mark.parametrize(
    ("written", "nearest"),
    [
        ("heartbeat every 1h weekdays", "automation"),
        ("heartbeat every monday", "automation"),
        ("heartbeat daily at 07:30", "automation"),
        ("heartbeat every 1h { days mon-fri }", "automation"),
        ('heartbeat every 1h { hours 09:00-17:00 "UTC" Mon-Fri }', "automation"),
        ("heartbeat every 1h { hours mon-fri 09:00-17:00 }", "automation"),
        ('cron "0 7 * * *"', "automation"),
        ("exec full until 2027-01-01", "remove the line"),
        ('accept full-exec "A test." expires 2027-01-01', "remove the line"),
        ('hours 09:00-17:00 "UTC"', "only a heartbeat"),
        ("tools web_search 10/day", "confirm TOOL"),
        ("budget 5", "provider"),
        ("quorum 2", "prompts"),
        ("browser isolated only example.org", "`web`"),
        ('exec full for "111"', "agent ID from"),
        ('tools message to "111"', "confirm TOOL"),
        ("confirm message once", "each call"),
    ],
)
def test_a_wish_that_cannot_be_met_is_told_what_comes_nearest(written, nearest):
    [found] = resolving(agent(written)).diagnostics
    assert found.code == "cannot-enforce"
    assert nearest in found.hint
