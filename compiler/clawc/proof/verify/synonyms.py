"""Commands that amount to another: `npm i` is `npm install`, and `tar` starts `xz`."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

from clawc.model.patterns.known_table import KNOWN_USES
from clawc.model.patterns.known_uses import ONLY_REPORTS, is_action, use_regex
from clawc.model.patterns.pattern import (
    AnyArguments,
    Choice,
    Item,
    Joined,
    Literal,
    Pattern,
    Repeat,
    Slot,
)
from clawc.model.patterns.rule import Rule
from clawc.model.risks.code_files import started_scripts
from clawc.model.risks.command_risks import INSTALLED
from clawc.model.risks.programs.runners import takes_a_command
from clawc.model.risks.rule_contents import literals_of, named_paths
from clawc.proof.verify.spellings import (
    first_words,
    is_name_or_path,
    plain_name,
    rule_for,
    significant_items,
)

# The commands of one row do the same with the arguments that follow. Those after `<` do more
# besides, so they break a claim about the others, but the others break no claim about them.
_ROWS = (
    "rm | unlink | find ... -delete",
    "grep | egrep | fgrep",
    "tar | gtar | bsdtar",
    "sed | gsed",
    "find | gfind",
    "docker | podman",
    "kubectl | oc",
    "nc | netcat | ncat",
    "ping | ping6",
    "zstd | unzstd | zstdcat",
    "git push | git-push | git send-pack",
    "npm install | npm i | npm add",
    "npm uninstall | npm remove | npm rm | npm un",
    "docker compose | docker-compose",
    "docker rm | docker remove",
    "docker rmi | docker image rm | docker image remove",
    "docker ps < docker ls | docker compose ps",
    "docker logs < docker compose logs",
    "docker start < docker restart",
    "docker stop | docker kill < docker restart | docker rm",
    "git reset < git restore | git checkout",
    "git checkout | git switch | git restore",
    "git restore < git reset",
    "git branch < git checkout | git switch",
    "git add < git commit",
    "git remote update < git fetch",
    *(f"git {part} < git pull" for part in ("fetch", "merge", "rebase")),
    "systemctl status | service ... status",
    "git stash push | git stash save < git stash",
    "git stash apply | git stash drop < git stash pop",
    "gzip | gunzip | zcat",
    "bzip2 | bunzip2 | bzcat",
    "xz | unxz | xzcat",
    "systemctl reload | service ... reload < systemctl reload-or-restart",
    "apt | apt-get",
    "reboot | systemctl reboot | shutdown ... -r | systemctl start reboot "
    "< systemctl restart reboot",
    "poweroff | halt | shutdown | systemctl poweroff | systemctl halt | systemctl start poweroff "
    "< systemctl restart poweroff",
    "systemctl start | service ... start < systemctl enable --now | systemctl restart "
    "| systemctl reload-or-restart | service ... restart",
    "systemctl stop | service ... stop | systemctl kill < systemctl disable --now "
    "| systemctl restart | systemctl try-restart | systemctl reload-or-restart",
    "systemctl restart | service ... restart | systemctl try-restart | systemctl reload-or-restart",
)
# Each use of these is some use of the program, which the rows above name.
_FRONT_ENDS = {"systemctl": ("service", "reboot", "poweroff", "halt", "shutdown")}
# `service` hands any other verb to `systemctl` too, under a name that depends on the system.
_SERVICE_VERBS = frozenset({"start", "stop", "restart", "reload", "status"})
# Any use of these programs may start the files that the glob matches.
_PARTS = {"git-*": ("git",), "*/git-*": ("git",), "/etc/init.d/*": ("service", "systemctl")}
# A synonym has its own, as in `reboot`, `systemctl start reboot`, `systemctl restart reboot`.
_LONGEST_CHAIN = 2


def _commands(row: str) -> list[list[str]]:
    return [command.split() for command in re.split("[|<]", row)]


def _may_be(name: str, program: str) -> bool:
    """Return whether a rule's program may be the installed one of this name."""
    own = plain_name(program)
    return fnmatchcase(name, own) and (own != "*" or INSTALLED.search(program) is not None)


@lru_cache(maxsize=1024)
def _rows_for(program: str) -> list[tuple[str, set[str]]]:
    """Return each row that is about the program, with its names there."""
    named = ((row, {one for one, *_ in _commands(row) if _may_be(one, program)}) for row in _ROWS)
    return [(row, names) for row, names in named if names]


def with_synonyms(rule: Rule) -> list[Rule]:
    """Return the rule, and the same rule under each other name of its command or its script."""
    found, newest = [rule], [rule]
    seen: set[tuple[str | Item, ...]] = set()
    for _ in range(_LONGEST_CHAIN):
        newest = [other for one in newest for other in _synonyms(one, seen)]
        found += newest
    scripts = list(started_scripts(rule)) or _possible_scripts(rule)
    return [*found, *(rule_for(Pattern(script, (), open_ended=True)) for script in scripts)]


def _possible_scripts(rule: Rule) -> list[str]:
    """Return each path that an interpreter is given, as in `bash ... /opt/a.sh`."""
    is_given_paths = (
        rule.pattern and rule.pattern.items and takes_a_command(plain_name(rule.program))
    )
    paths = named_paths(rule) if is_given_paths else []
    return [glob for path in paths for glob in (path, f"{path}/**")]


def starters(rule: Rule) -> Iterator[Rule]:
    """Yield each known use of a program that may start one of the rule's commands as a helper."""
    name = plain_name(rule.program)
    for parts, programs in _PARTS.items():
        yield from (Rule(one, None) for one in programs if fnmatchcase(rule.program, parts))
    if _may_be("systemctl", rule.program):
        yield Rule("/etc/init.d/*", None)  # such a script hands its verb on
    for program, others in _FRONT_ENDS.items():
        if _may_be(program, rule.program) and not is_action(program, first_words(rule)):
            yield from (Rule(one, None) for one in others)
    if _may_be("service", rule.program) and not _SERVICE_VERBS.issuperset(literals_of(rule)[1:]):
        yield Rule("systemctl", None)
    for use in (use for use in KNOWN_USES if use.starts):
        helpers = map(str.split, use.starts.split(","))
        named = [words for program, *words in helpers if _may_be(program, rule.program)]
        action = first_words(rule)[:1] if named else []
        if any(words in ([], action) or not is_action(name, action) for words in named):
            forms = [use_regex(use), ONLY_REPORTS]
            yield from (Rule(program, form) for program in use.names.split() for form in forms)


def _synonyms(rule: Rule, seen: set[tuple[str | Item, ...]]) -> Iterator[Rule]:
    """Yield the rule under each name that is not yet `seen`, and add those names to it."""
    pattern = rule.pattern
    if pattern is None or pattern.regex is not None:
        pattern = Pattern(rule.program, (), open_ended=True)
    items = significant_items(pattern)
    covers_more = pattern.open_ended and not seen  # a synonym's `...` is only a guess
    for row, names in _rows_for(rule.program):
        group = _commands(row)
        for program, *words in _commands(row.partition("<")[0]):
            rest = _after(words, items, covers_more) if program in names else None
            for other, *lead in group if rest is not None else ():
                # Options may differ, and only `shutdown` takes a time.
                kept = list(takewhile(is_name_or_path, rest or ())) * (program != "shutdown")
                seen.add((program, *words, *kept))
                if (other, *lead, *kept) not in seen:
                    seen.add((other, *lead, *kept))
                    start = (AnyArguments() if word == "..." else Literal(word) for word in lead)
                    moved = (*start, *kept)
                    if other == "service" and lead and kept:  # the name comes before the verb
                        moved = (kept[0], Literal(lead[-1]))
                    yield rule_for(Pattern(other, moved, open_ended=True))


def _after(words: Sequence[str], items: Sequence[Item], is_open: bool) -> Sequence[Item] | None:
    """Return the items that follow these words, or None if the items do not start with them."""
    items = [item for item in items if not isinstance(item, AnyArguments)] if words else items
    if words[:1] == ["..."] and items:  # as in `service NAME stop`
        rest = _after(words[1:], items[1:], is_open)
        if rest is not None:
            return [items[0], *rest]
    for word in (word for word in words if word != "..."):
        if not items and is_open:  # a last `...` stands for the other words
            return ()
        if items and isinstance(items[0], Slot | Joined | Repeat) and not word.startswith("-"):
            return ()  # a placeholder may be that word
        spelt = {(Literal(word),), (Literal(f"{word}.target"),)}
        if not items or spelt.isdisjoint(_branches(items[0])):
            return None
        items = items[1:]
    return items


def _branches(item: Item) -> tuple[tuple[Item, ...], ...]:
    return item.branches if isinstance(item, Choice) else ((item,),)
