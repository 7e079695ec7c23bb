"""The policies that are timed. Each grows in one way."""

from collections.abc import Callable

ROOT = "policy.clawpolicy"
FLEET_LEVELS = 4
_RULES_A_LEVEL = 10
_ARGUMENTS = (
    "status <word>",
    "logs <word> [-n <int>]",
    "(list | show) <relpath>",
    "size <path /var/log>",
    "--version",
)

Files = dict[str, str]


def fleet(agents: int) -> Files:
    levels = [_level(number, _RULES_A_LEVEL) for number in range(FLEET_LEVELS)]
    return {ROOT: _text(*levels, *(_agent(each, each % FLEET_LEVELS) for each in range(agents)))}


def fleet_with_own_rules(agents: int) -> Files:
    levels = [_level(number, _RULES_A_LEVEL) for number in range(FLEET_LEVELS)]
    blocks = (
        f"agent {agent_name(each)} extends level{each % FLEET_LEVELS} {{\n"
        f"  allow /usr/bin/service {own_unit(each)} status{'; default' * (each == 0)}\n}}\n"
        for each in range(agents)
    )
    return {ROOT: _text(*levels, *blocks)}


def own_unit(number: int) -> str:
    return f"unit{number}x"


def clique(count: int) -> Files:
    """Agents that all delegate to one another."""
    members = ", ".join(map(agent_name, range(count)))
    agents = (_agent(each, 0) for each in range(count))
    level = f"level level0 {{ tools read; delegate {members} }}\n"
    return {ROOT: _text(level, *agents)}


def distinct_levels(count: int) -> Files:
    return {ROOT: _text(*(_level(each, 2) + _agent(each, each) for each in range(count)))}


def rules(count: int) -> Files:
    return {ROOT: _text(_level(0, count), _agent(0, 0))}


def nodes(count: int) -> Files:
    accept = 'accept host-files "Its commands take relative paths."'
    pairs = (
        f"node host{each} {{}}\n" + _agent(each, 0, f"on node host{each}; {accept}")
        for each in range(count)
    )
    return {ROOT: _text(_level(0, _RULES_A_LEVEL), *pairs)}


def imports(count: int) -> Files:
    parts = {f"part{each}.clawpolicy": _level(each, 2) for each in range(count)}
    return {ROOT: _text(*(f'import "./{name}"\n' for name in parts), _agent(0, 0)), **parts}


def under_a_ceiling(count: int) -> Files:
    """As many agents as the ceiling has rules, each with a narrower rule of its own."""
    limit = "".join(f"  allow /usr/bin/service unit{each} <word>\n" for each in range(count))
    return {
        ROOT: _text(f"level most {{\n  exec ask\n{limit}}}\nceiling most\n", *_own_rules(count))
    }


def asserted(count: int) -> Files:
    """As many `assert *` lines as agents, each of which has a rule of its own."""
    claims = ("never runs /usr/bin/service unit{} stop ...", "asks /usr/bin/tool{} <word>")
    lines = (f"assert * {claims[each % 2].format(each)}\n" for each in range(count))
    return {ROOT: _text(*_own_rules(count), *lines)}


def _own_rules(count: int) -> list[str]:
    agents = (
        f"agent {agent_name(each)} extends base {{ allow /usr/bin/service unit{each} status }}\n"
        for each in range(count)
    )
    return ["level base { exec ask }\nagent main: base { default }\n", *agents]


def five_hundred_lines() -> str:
    """Twenty levels of 15 lines and fifty agents of 4."""
    levels = [_level(number, _RULES_A_LEVEL) + "\n" for number in range(20)]
    return _text(*levels, *(_agent(each, each % 20, "exec allowlist") + "\n" for each in range(50)))


def with_one_rule_changed(files: Files) -> Files:
    """The first level's first rule admits less."""
    return {
        name: text.replace("level0-check0 status <word>", "level0-check0 status <int>")
        for name, text in files.items()
    }


# What grows, its policies, and the smaller of the two sizes.
GROWING: dict[str, tuple[Callable[[int], Files], int]] = {
    "agents": (fleet, 1_000),
    "distinct levels": (distinct_levels, 100),
    "rules": (rules, 1_000),
    "nodes": (nodes, 100),
    "imports": (imports, 100),
}
# The same for `check` alone.
GROWING_LIMITS: dict[str, tuple[Callable[[int], Files], int]] = {
    "agents and a ceiling's rules": (under_a_ceiling, 30),
    "agents and `assert *` lines": (asserted, 50),
}


def agent_name(number: int) -> str:
    return f"agent{number}"


def _level(number: int, rule_count: int) -> str:
    lines = "".join(
        f"  allow /usr/bin/level{number}-check{each} {_ARGUMENTS[each % len(_ARGUMENTS)]}\n"
        for each in range(rule_count)
    )
    return f"level level{number} {{\n  exec ask\n  tools read\n{lines}}}\n"


def _agent(number: int, level: int, setting: str = "") -> str:
    settings = "; ".join(filter(None, ("default" if number == 0 else "", setting)))
    block = f" {{\n  {settings}\n}}" if settings else ""
    return f"agent {agent_name(number)}: level{level}{block}\n"


def _text(*parts: str) -> str:
    return "".join(parts)
