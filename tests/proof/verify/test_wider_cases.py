"""`on session`, `skill-programs` and dropped globs are held to levels, assertions and risks."""

import pytest

from clawc.proof.pipeline import check_text, proven_documents

PARTLY = "sandbox non-main; exec allowlist; allow /usr/bin/df -h"
ON_NODE = "on node n; exec allowlist; allow /usr/bin/df -h"
LIFTED = 'sandbox all; elevated from telegram "1"; accept elevated "The owner."'
SKILLS = 'skill-programs listed; accept command-runner "Our own skills."'


def errors(level, agent="", more=""):
    text = f"node n {{}}\nlevel l {{ {level} }}\nagent a: l {{ {agent} }}\n{more}"
    checked = check_text(text)
    found = {one.code for one in checked.diagnostics if one.severity == "error"}
    if not found:
        proven_documents(checked.required())
    return found


@pytest.mark.parametrize(
    ("level", "agent", "is_within"),
    [
        (f"{PARTLY}; on gateway", "on session", False),
        (f"{PARTLY}; on session", "on gateway", False),
        (f"{PARTLY}; on session", "exec full; on sandbox", True),
        (f"{PARTLY}; on session; deny rm ...", "drop deny rm ...", False),
        (f"{PARTLY}; on gateway; deny rm ...", "drop deny rm ...", True),
        (f'{LIFTED}; exec full; accept full-exec "The owner."', "exec ask; on session", True),
        (f"{LIFTED}; exec ask; on session", 'exec full; accept full-exec "The owner."', False),
        (ON_NODE, SKILLS, False),
        (f"{ON_NODE}; {SKILLS}; deny rm ...", "drop deny rm ...", False),
        ("tools mail__*; drop tools *_delete", "tools mail__read", True),
        ("tools mail__*; drop tools *_delete", "drop tools mail__*; tools mail__*", False),
        ("tools mail__*", "drop tools *_delete", True),
    ],
)
def test_an_agent_is_held_to_its_level(level, agent, is_within):
    assert errors(level, agent) == (set() if is_within else {"wider-than-level"})


@pytest.mark.parametrize("level", [f"{PARTLY}; on session", f"{ON_NODE}; {SKILLS}"])
def test_an_unlisted_command_may_run_unless_it_is_denied(level):
    claim = "assert a refuses /usr/bin/rm ..."
    assert errors(level, more=claim) == {"assertion-failed"}
    assert errors(level, "deny rm ...", claim) == set()
    assert errors(level, "deny rm ...", "assert a never runs rm ...") == {"assertion-undecided"}


def test_skill_programs_are_a_risk_only_where_openclaw_reads_the_key():
    assert errors(f"{ON_NODE}; skill-programs listed") == {"command-runner"}
    assert errors("exec allowlist; skill-programs listed") == set()


@pytest.mark.parametrize(
    "agent", ["delegate self; drop tools sessions_*", "drop tools web_*; tools web_fetch"]
)
def test_a_dropped_glob_cannot_cover_a_granted_tool(agent):
    assert errors(f"tools mail__*; {agent}") == {"cannot-except"}
