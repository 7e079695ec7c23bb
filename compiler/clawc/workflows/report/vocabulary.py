"""Plain words for a policy's terms. A capability or value that is missing here is shown as is."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Words:
    """The plain words for one capability.

    `values` are for a group's details, and `short` for the table, which counts a list. `otherwise`
    is the table's word for any other value, and `noun` replaces the label in a list.
    """

    label: str
    values: Mapping[str, str] = field(default_factory=dict)
    short: Mapping[str, str] = field(default_factory=dict)
    otherwise: str | None = None
    noun: str | None = None
    one_a_line: bool = False


_SANDBOXED = {"all": "always", "non-main": "except in its main conversation"}
_SANDBOX_SEES = {"none": "cannot see", "ro": "can read", "rw": "can change"}

CAPABILITIES = {
    "exec": Words(
        "Commands",
        {
            "deny": "none",
            "always-ask": "each one waits for a person's approval",
            "allowlist": "listed ones run; the rest are refused",
            "ask": "listed ones run; the rest wait for a person's approval",
            "auto": "listed ones run; a model may approve the rest",
            "full": "any command runs without asking",
        },
        {
            "always-ask": "all ask first",
            "allowlist": "listed only",
            "ask": "listed, or ask",
            "auto": "listed, or a model approves",
            "full": "any",
        },
    ),
    "on": Words(
        "They run on",
        {
            "gateway": "the gateway's computer",
            "sandbox": "its sandbox",
            "session": "the gateway's computer; a sandboxed session runs any, in its sandbox",
            "auto": "whichever computer the model picks",
            "any node": "any paired computer",
        },
        noun="choice of computer",
    ),
    "allow": Words("Listed commands", one_a_line=True),
    "ask": Words("Commands that ask", one_a_line=True),
    "deny": Words("Refused commands", one_a_line=True),
    "safe-bins": Words("Listed text filters"),
    "skill-programs": Words("Programs that skills name", {"listed": "listed, on a node"}),
    "env": Words("Variables it may set", noun="variables for commands"),
    "fallback": Words(
        "If nobody answers",
        {
            "deny": "the command is refused",
            "allowlist": "a listed command runs",
            "full": "the command may run anyway",
        },
        noun="unanswered requests",
    ),
    "inline-eval": Words(
        "Inline code", {"ask": "needs approval", "allow": "needs no approval of its own"}
    ),
    "sandbox": Words(
        "Sandbox",
        {
            f"{mode} workspace {access}": f"{when}; from inside, it {sees} its own folder"
            for mode, when in _SANDBOXED.items()
            for access, sees in _SANDBOX_SEES.items()
        },
        {
            f"{mode} workspace {access}": "always" if mode == "all" else "partly"
            for mode in _SANDBOXED
            for access in _SANDBOX_SEES
        },
    ),
    "tools": Words(
        "Tools",
        {
            "any": "every plugin's tools",
            "apply_patch": "patch files",
            "automations": "schedule jobs",
            "edit": "edit files",
            "gateway": "manage the gateway",
            "ls": "list files",
            "memory_get": "read its memory",
            "memory_search": "search its memory",
            "message": "send chat messages",
            "nodes": "control paired devices",
            "read": "read files",
            "session_status": "see its own status",
            "sessions_send": "message other sessions",
            "web_fetch": "fetch web pages",
            "web_search": "search the web",
            "write": "write files",
        },
    ),
    "confirm": Words("Needs approval for", {"browser": "acting on a web page"}),
    "web": Words("Fetches only from", noun="web hosts"),
    "files": Words("Files"),
    "folder": Words("Other folders"),
    "hide": Words("Hidden from file tools"),
    "skills": Words("Skills", {"any": "every skill, including those installed later"}),
    "browser": Words(
        "Browser",
        {
            "isolated": "one of its own",
            "isolated evaluate": "one of its own, in which it may run scripts",
        },
        {"isolated": "its own", "isolated evaluate": "its own, scripts"},
        otherwise="named profile",
    ),
    "heartbeat": Words("Wakes itself", noun="heartbeat interval or reports"),
    "elevated": Words("Elevated access", otherwise="yes"),
    "delegate": Words(
        "Starts agents", {"self": "copies of itself", "any": "any agent"}, noun="starting agents"
    ),
}

# Values that put no bound on their capability.
UNBOUNDED = frozenset({"any", "full", "anywhere"})

RUNGS = {
    "locked": "Only talks",
    "observer": "Reads its own folder and memory",
    "supervised": "Writes its own folder; every command asks first",
    "operator": "Listed commands run without asking",
    "autonomous": "Wakes by itself",
    "unrestricted": "Can choose what runs, or reach past its own limits",
}


def words_for(capability: str) -> Words:
    return CAPABILITIES.get(capability) or Words(capability.capitalize())
