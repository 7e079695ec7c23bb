"""Other ways to write a command that a pattern describes, as `git -C x push` is for `git push`.

Regexes here read arguments as rules do: each one is followed by a NUL.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from clawc.model.agent.posture import Posture
from clawc.model.patterns.exceptions import reach
from clawc.model.patterns.known_table import ACTIONS, RESOURCE_TYPES
from clawc.model.patterns.known_uses import is_action, subcommand_length
from clawc.model.patterns.lowering import arg_pattern
from clawc.model.patterns.overlap import overlap
from clawc.model.patterns.pattern import (
    AnyArguments,
    Choice,
    Item,
    Literal,
    Pattern,
    Slot,
    parts_in,
)
from clawc.model.patterns.programs import name_glob, read_program
from clawc.model.patterns.rule import Rule
from clawc.model.patterns.writable_places import WORKSPACES, holding_folder, overlapping_folder
from clawc.model.risks.code_files import started_scripts
from clawc.model.risks.command_risks import INSTALLED, is_known_use
from clawc.model.risks.programs.runner_kinds import (
    ARGUMENT,
    either,
    option,
    other_than,
    short,
)
from clawc.model.risks.programs.runners import RUNNER_NAMES, takes_a_command
from clawc.model.risks.rule_contents import COMPRESSED, has_choice
from clawc.model.state_paths import plain_path

# Only a name tells two commands apart. A number or a symbol has other spellings, as in `chmod 777`.
WORD = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_COMPOUND = re.compile(r"[A-Za-z_][\w-]*(?:[.@][\w-]+|/[A-Za-z_][\w-]*)*", re.ASCII)


class _Options(NamedTuple):
    """The options known to take a value, and not to. Any other may do either."""

    valued: str = ""
    switches: str = ""


_KUBECTL = _Options("-n -s -o -l --namespace --context --kubeconfig --cluster --server", "-A")
_DOCKER = _Options("-H -c -l --host --context --config --log-level", "-D --debug")
# Programs known to take options before a subcommand, or anywhere.
_KNOWN = {
    "git": _Options(
        "-C -c --git-dir --work-tree --namespace",
        "-p -P --paginate --no-pager --bare --no-optional-locks --literal-pathspecs",
    ),
    "systemctl": _Options(
        "-H -M -t -p --host --machine --type --property",
        "-q --quiet --user --system --no-pager --failed --all --now --no-block",
    ),
    "kubectl": _KUBECTL,
    "oc": _KUBECTL,
    "docker": _DOCKER,
    "podman": _DOCKER,
    **dict.fromkeys(("apt", "apt-get", "aws", "cargo", "gcloud", "helm", "npm"), _Options()),
    **dict.fromkeys(("pip", "pnpm", "rm", "terraform", "yarn"), _Options()),
}
_TYPES = {name: row.split() for row in RESOURCE_TYPES for name in row.split()}
_KUBERNETES = ("kubectl", "oc")
_PLAIN = "(?:{})"
_QUALIFIED = "(?:[^\0]*[^\\w\0-])?(?:{})(?:[^\\w\0-][^\0]*)?"
# These may stand for any name: a wildcard or a symbol, and for Git also `HEAD`.
_ANY_NAME = "[\\w.-]*[*?][^\0]*"
_HOST = re.compile(r"://(?:[^/@]*@)?([\w.-]*\w)", re.ASCII)
_EXPANDED_HOST = "://[^/\0]*(?:[{[%]|[^\0-~])"  # IDNA maps some letters to plain ones
_NUMERIC_HOST = "://(?:[^/\0]*@)?(?:[0-9[]|[lL][oO][cC][aA][lL])"  # `127.1` is `127.0.0.1`
_SYMBOL = "[@:.%]+"
# These may stand for any name: `+:`, `db[12]`, `--all`, `./`, or a target that reboots.
_NO_PLAIN_NAME = (
    "(?:[\\w./@][\\w./@-]*)?(?:[^\\w./@\0-][^\0]*|\\.target)|--(?:tags|all|mirror)|systemd-[\\w.-]*"
    "|(?:[^-\0][^\0]*/)?[./][^\0]*|[^-\0][^\0]*/"
)
# Folders at the root that are also found below another.
_LINKED_FOLDERS = {
    "/usr": "/(?:s?bin|lib\\d*)(?:/|$)",
    "/var": "/(?:run|home)(?:/|$)",
    "/private": "/(?:etc|tmp|var)(?:/|$)",
}
_LINKED_ROOT = "|".join(f"^{root}(?={tops})" for root, tops in _LINKED_FOLDERS.items())
_LEADING_ANYWHERE = (
    "(?:(?:[^\0]*/)?\\.\\.|/[/.]*(?:proc/[^\0]*/(?:root|cwd|fd)|dev/+fd))(?:/[^\0]*)?"
)
_OPTIONAL_WORD = {"docker": "container", "podman": "container"}
# Every spelling of an option, and what its subcommand takes in place of it.
_SAME_EFFECT = {
    ("git push", "--force"): f"{short('f')}|--f[^\0]*|\\+[^\0]+|--m[a-z]*",
    ("git push", "--delete"): f"{short('d')}|--d[^\0]*|\\+?:[^\0]+|--m[a-z]*|--pru[a-z]*",
}
_LONG_FORMS = {"-f": "--force", "-d": "--delete"}
# No author writes these, so a rule that admits one leaves that argument to the model.
_MADE_UP = "(?:zqz|ZQZ|7391)"
# Leaving out the rest only finds more spellings, and keeps the search small.
_MOST_CONDITIONS = 5
_MOST_BRANCHES = 32


def is_known(rule: Rule) -> bool:
    return _name(rule.program) in _KNOWN


def significant_items(pattern: Pattern) -> tuple[Item, ...]:
    """Return the items, less a first word that changes nothing, as in `docker container rm`."""
    word = _OPTIONAL_WORD.get(_name(pattern.program))
    return pattern.items[1:] if word and pattern.items[:1] == (Literal(word),) else pattern.items


def branches(rule: Rule) -> list[Rule]:
    """Return the rule once for each way through its choices, or else whole if they are too many."""
    if rule.pattern is None or not any(isinstance(item, Choice) for item in rule.pattern.items):
        return [rule]
    done: list[tuple[Item, ...]] = []
    pending = [rule.pattern.items]
    while pending and len(done) + len(pending) <= _MOST_BRANCHES:
        items = pending.pop()
        for at, item in enumerate(items):
            if isinstance(item, Choice):
                ways = (*item.branches, *[()] * item.optional)
                pending += ((*items[:at], *way, *items[at + 1 :]) for way in reversed(ways))
                break
        else:
            done.append(items)
    return [rule] if pending else [rule_for(replace(rule.pattern, items=items)) for items in done]


def without_first_options(rule: Rule) -> Rule:
    """Return `git push ...` for `git -C /a push ...`: a claim that takes in the other."""
    known, items = _KNOWN.get(_name(rule.program), _Options()), _items(rule)
    lengths = dict.fromkeys(known.switches.split(), 1) | dict.fromkeys(known.valued.split(), 2)
    at = 0
    while at < len(items) and isinstance(first := items[at], Literal) and first.text in lengths:
        at += lengths[first.text]
    if not (at and items[at:] and _is_word(items[at])):
        return rule
    return rule_for(Pattern(rule.program, tuple(items[at:]), open_ended=True))


def spelling_conditions(rule: Rule, *, vouched: bool = False, listed: bool = False) -> list[str]:
    """Return regexes that the arguments of the rule's commands all meet, however they are spelt.

    Only these tell two commands apart: a known action with the names after it, a whole path, a
    host, and an option whose other spellings are all known. If the author has `vouched` that
    there is no other spelling, or the rule is `listed` among the synonyms, so does any word or
    option.
    """
    program = plain_name(rule.program)
    items = _items(rule) if vouched else list(map(_unqualified, _items(rule)))
    items = items if vouched else _without_defaults(program, items)
    words = list(takewhile(_is_word, items))
    if program in _KUBERNETES and words and "describe" in _texts(words[0]):
        items = words = words[:2]  # it takes any start of a name
    is_exact = vouched or listed
    name = _PLAIN if vouched else _QUALIFIED
    conditions = []
    if words and (is_exact or _is_action(program, words)):
        conditions.append(_subcommand(program, words, name))
    # An action may also follow `...`, as in `git ... push`.
    spaced = (item for item in items if not isinstance(item, AnyArguments))
    loose = list(filter(_is_word, items) if is_exact else takewhile(_is_word, spaced))
    if is_exact or _is_action(program, loose):
        anywhere = loose[len(words) :] if is_exact else [] if words else loose[:1]
        conditions += (option(name.format(either(*_texts(word)))) for word in anywhere)
    command = " ".join([program, *[_texts(word)[0] for word in loose[:1]]])
    others = (item for item in items if not _is_word(item))
    conditions += filter(None, (_anywhere(item, command, is_exact=is_exact) for item in others))
    return list(dict.fromkeys(conditions))[:_MOST_CONDITIONS]


def _without_defaults(program: str, items: Sequence[Item]) -> Sequence[Item]:
    """Return the items, with `...` for those that a program with subcommands may be left to find.

    It may take a path or an address from its config, and Git has other names for `HEAD`.
    """

    def may_be_implied(before: Item | None, item: Item) -> bool:
        texts = _texts(item) or [_path_of(item)]
        is_place = any(text.startswith("/") or "://" in text or text == "HEAD" for text in texts)
        return is_place and before != Literal("-C")

    pairs = zip((None, *items), items, strict=False) if program in ACTIONS else ()
    return [AnyArguments() if may_be_implied(*pair) else pair[1] for pair in pairs] or items


def _is_action(program: str, words: list[Item]) -> bool:
    """Return whether the words name an action. A choice of words may be too wide to be sure."""
    return all(len(_texts(word)) == 1 for word in words[:1]) and is_action(
        program, [_texts(word)[0] for word in words]
    )


def telling_words(program: str, words: list[str]) -> list[str]:
    """Return those of a command's first words that any other spelling of it has in their places."""
    if not (words and is_action(program, words) and subcommand_length(program, words[0])):
        return []
    length = 1 if program in _KUBERNETES else subcommand_length(program, words[0])
    return words[:length] if program in _KUBERNETES or len(words) > length + 1 else words


def _path_of(item: Item) -> str:
    return item.directory if isinstance(item, Slot) else next(iter(_texts(item)), "")


def _unqualified(item: Item) -> Item:
    """Return the names for which a word may stand: `a` for `a.service`, `b` for `refs/heads/b`."""
    texts = _texts(item)
    if not (texts and all(map(_COMPOUND.fullmatch, texts))):
        return item
    parts = (part for text in texts for part in text.split("/"))
    names = dict.fromkeys(WORD.findall(part)[0] for part in parts)
    return Choice(tuple((Literal(name),) for name in names))


def choice_conditions(rule: Rule, *, listed: bool = False) -> list[str]:
    """Return regexes for model-chosen arguments that no fixed subcommand tells from the rule's.

    A path below a fixed folder is no such choice: `spelling_conditions` knows its spellings.
    """
    if not _items(rule):
        return []
    conditions = [f"(?:^|\0)(?:[^/\0][^\0]*|/[^\0]*/\\.\\./)?{_MADE_UP}"]
    subcommand = list(takewhile(_is_word, _items(rule)))
    program = plain_name(rule.program)
    if subcommand and (listed or _is_action(program, subcommand)):
        chosen = f"(?:[^-\0][^\0]*)?{_MADE_UP}[^\0]*"
        conditions.append(_subcommand(program, subcommand, _QUALIFIED, chosen))
    return conditions


def _takes_a_type(program: str, verb: str) -> bool:
    return program in _KUBERNETES and verb not in ("rollout", "config", "logs")


def is_name_or_path(item: Item) -> bool:
    return _is_word(item) or _path_of(item).startswith("/")


def first_words(rule: Rule) -> list[str]:
    """Return the plain words that a rule's arguments start with, past any `...`."""
    items = (item for item in _items(rule) if not isinstance(item, AnyArguments))
    fixed = takewhile(lambda item: isinstance(item, Literal) and _is_word(item), items)
    return [_texts(item)[0] for item in fixed]


def has_subcommand(rule: Rule) -> bool:
    return any(map(_is_word, _items(rule)[:1]))


def inner_words(rule: Rule) -> set[str]:
    """Return the words of a rule that may be a command inside it, as in `ssh HOST rm`.

    Any program that clawc doesn't know may run a path that it is given.
    """
    is_wrapper = takes_a_command(_name(rule.program))
    parts = parts_in(_items(rule) if is_wrapper else rule.pattern.items if rule.pattern else ())
    texts = [part.text for part in parts if isinstance(part, Literal)]
    if not is_wrapper and (not any(text.startswith("/") for text in texts) or is_known_use(rule)):
        return set()
    words = {word for text in texts for word in re.findall(r"[\w./~+-]+", text)}
    return words | {plain_name(word) for word in words if is_wrapper or word.startswith("/")}


def names_command(rule: Rule, commands: Rule) -> bool:
    """Return whether the rule's arguments name the program and each word of its subcommand."""
    words, name = inner_words(rule), plain_name(commands.program)
    if _starts_as_a_script(rule, commands):
        if has_choice(rule):
            return True
        is_named = True
    elif "*" in name or "?" in name:
        is_named = any(fnmatchcase(word, commands.program) for word in words)
    elif takes_a_command(_name(rule.program)):
        is_named = name in words
    else:
        # A program's own name is more likely its data's, as in `restic -r /mnt/restic`.
        paths = (word for word in words if word.startswith("/"))
        is_own = plain_name(rule.program) == name
        is_named = any(
            plain_name(one) == name and (not is_own or INSTALLED.search(one)) for one in paths
        )
    subcommand = takewhile(_is_word, _items(commands))
    return is_named and all(words & {*_texts(one)} for one in subcommand)


def _starts_as_a_script(rule: Rule, commands: Rule) -> bool:
    """Return whether the rule has an interpreter start the commands' program."""
    named = reach(Rule(commands.program, None))
    return any(
        holding_folder(script, (commands.program,))
        or any(overlap(Rule(script, None), one) for one in named)
        for script in started_scripts(rule)
    )


def plain_name(program: str) -> str:
    """Return the name that a program goes by: `npm` for `npm-cli.js`, `pip` for `pip3.11`."""
    name = _name(program)
    return RUNNER_NAMES.of(name) or name


def with_further_arguments(rule: Rule) -> Rule:
    """Return the rule with a last `...`."""
    if rule.pattern is None or rule.pattern.regex is not None:
        return rule
    return rule_for(replace(rule.pattern, open_ended=True))


def from_folders(rule: Rule, posture: Posture) -> list[Rule]:
    """Return the rule with `...` for each path near a start folder, which need not be named."""

    def relative(item: Item) -> Item:
        paths = (one for one in _texts(item) or [_path_of(item)] if one.startswith(("/", "~")))
        is_near = any(overlapping_folder(one, starts) for path in paths for one in _names_of(path))
        return AnyArguments() if is_near else item

    home = ["~"] if posture.execution.host.node else []
    starts = (WORKSPACES, *home, *sorted(folder.path for folder in posture.folders.listed))
    items = tuple(map(relative, _items(rule)))
    return [] if items == _items(rule) else [rule_for(Pattern(rule.program, items, True))]


def widened(rule: Rule) -> Rule | None:
    """Return a pattern for the same words with any arguments around them, if there are words."""
    items = [item for item in _items(rule) if not isinstance(item, AnyArguments)]
    if not items or rule.pattern is None or rule.pattern.regex is not None:
        return None
    spaced = tuple(each for item in items for each in (AnyArguments(), _either_form(item)))
    return rule_for(Pattern(rule.program, spaced, open_ended=True))


def rule_for(pattern: Pattern) -> Rule:
    return Rule(pattern.program, arg_pattern(pattern), pattern)


def _either_form(item: Item) -> Item:
    if item == Literal("--force"):
        return Choice(((item,), (Literal("-f"),)))
    if isinstance(item, Literal) and re.fullmatch(r"-([a-zA-Z])(?!\1)[a-zA-Z]", item.text):
        return Choice(((item,), (Literal(f"-{item.text[:0:-1]}"),)))
    return item


def _name(program: str) -> str:
    return name_glob(read_program(program)).lower()


def _items(rule: Rule) -> Sequence[Item]:
    """Return the items of a rule's pattern. A regex that no pattern can say has none."""
    pattern = rule.pattern
    if pattern is None or pattern.regex is not None:
        from clawc.model.patterns.lifting import lift  # slow to load, and few rules need it

        lifted = lift(rule)
        pattern = lifted.pattern if lifted else None
    return significant_items(pattern) if pattern else ()


def _texts(item: Item) -> list[str]:
    """Return the texts of a literal, or of a choice of single literals."""
    if isinstance(item, Choice) and not item.optional:
        firsts = [branch[0] for branch in item.branches if len(branch) == 1]
        texts = [first.text for first in firsts if isinstance(first, Literal)]
        return texts if len(texts) == len(item.branches) else []
    return [item.text] if isinstance(item, Literal) else []


def _is_word(item: Item) -> bool:
    return bool(_texts(item)) and all(map(WORD.fullmatch, _texts(item)))


def _any_case(word: str) -> str:
    return "".join(f"[{each.lower()}{each.upper()}]" if each.isalpha() else each for each in word)


def _subcommand(program: str, words: list[Item], name: str, *others: str) -> str:
    """Return a regex for these words: a subcommand's in their places, and the rest anywhere.

    The rest may also be left out, as `git push` takes its remote and its branch from a config.
    """
    options = _any_options(program)
    first = either(*_texts(words[0]), *others)
    if program == "service" and name != _PLAIN:  # its first word is a unit's name
        first = either(name.format(first), _NO_PLAIN_NAME)
    length = subcommand_length(program, _texts(words[0])[0])

    def spellings(at: int) -> str:
        texts = _texts(words[at])
        if at and program in _KUBERNETES:
            texts = [alias for text in texts for alias in _TYPES.get(text.lower(), [text])]
        if name == _PLAIN:
            return name.format(either(*texts, *others))
        cased = map(_any_case, texts)  # as `kubectl` takes a type, and a Mac's Git a branch
        aliases = [_ANY_NAME, "HEAD"] if program == "git" else [_ANY_NAME]
        if at == 1 and _takes_a_type(program, _texts(words[0])[0]):
            # `all` and an unlisted type may be this one, and so may that of a later `TYPE/NAME`.
            types = either(*map(_any_case, texts), *others, "all")
            unlisted = [] if texts[0] in _TYPES else [other_than(sorted(_TYPES), "\0")]
            later = f"[^-\0][^\0]*/{ARGUMENT}(?:{ARGUMENT})*[^\0]*/[^\0]*"
            return f"(?:{either(name.format(types), later, *unlisted)})"
        return f"(?:{name.format(either(*cased, *others, *aliases))}|{_SYMBOL})"

    spelt = [f"{spellings(at)}\0" for at in range(len(words))]
    if length == 0:
        return f"(?:^|\0){spelt[0]}"
    optional = f"(?:{_OPTIONAL_WORD[program]}\0{options})?" if program in _OPTIONAL_WORD else ""
    placed = "".join(f"{options}{word}" for word in spelt[1:length])
    # Names come in any order, so the last one stands for them all.
    among, cut_short = f"(?:{ARGUMENT})*{spelt[-1]}" if spelt[length:] else "", ""
    for word in reversed(spelt[length:-1]):
        cut_short = f"(?:{word}{options}{cut_short})?"
    rest = f"(?:{among}|{options}{cut_short}$)" if among and name != _PLAIN else among
    odd = f"|(?:{ARGUMENT})*(?:{_NO_PLAIN_NAME})\0" if among and name != _PLAIN else ""
    # `TYPE/NAME` holds the name in the type's place.
    joined = f"|(?:{ARGUMENT})*[^\0]*/{spelt[-1]}" if odd and program in _KUBERNETES else ""
    return f"^{options}{optional}(?:{first})\0(?:{placed}(?:{rest}{odd}){joined})"


@lru_cache(maxsize=64)
def _any_options(program: str) -> str:
    valued, switches = (
        [each[1:] for each in some.split()] for some in _KNOWN.get(program, ("", ""))
    )
    alone = other_than(["", *valued], "\0")
    with_value = other_than(["", *switches], "=\0")
    return f"(?:-{alone}\0|-{with_value}\0{ARGUMENT})*"


def _anywhere(item: Item, command: str, *, is_exact: bool) -> str | None:
    """Return a regex for all spellings of an item, or None if clawc does not know them all."""
    texts = _texts(item)
    if _path_of(item).startswith("/") and all(text.startswith("/") for text in texts):
        return option(
            f"(?:--[a-z-]+=|-[A-Za-z]+)?(?:{either(*map(_path, texts or [_path_of(item)]))})"
        )
    same = [_SAME_EFFECT.get((command, _LONG_FORMS.get(text, text))) for text in texts]
    if texts and all(same):
        return option(either(*filter(None, same)))
    addresses = texts or [_path_of(item)]
    if all(hosts := [_HOST.search(address) for address in addresses]):
        spelt = (_any_case(host[1]).replace(".", "\\.") for host in hosts if host)
        is_number = any(re.match(_NUMERIC_HOST, host[0]) for host in hosts if host)
        return f"(?:{either(*spelt, _EXPANDED_HOST, *[_NUMERIC_HOST] * is_number)})[^\0]*\0"
    if is_exact and len(texts) == 1 and re.fullmatch("-[A-Za-z]", texts[0]):
        return option(short(texts[0][1]))
    regex = arg_pattern(Pattern("", (item,), open_ended=True)) if is_exact else None
    return regex and f"(?:^|\0){regex[1:]}"


def _path(path: str) -> str:
    """Return a regex for a path, a folder above it or a file below it, however it is spelt."""
    return either(*map(_at_or_around, _names_of(re.sub(COMPRESSED, "", path))), _LEADING_ANYWHERE)


def _names_of(path: str) -> list[str]:
    """Return a path in its normal form, and as it is found through the usual links."""
    plain = re.sub(_LINKED_ROOT, "", plain_path(path))
    linked = (f"{root}{plain}" for root, tops in _LINKED_FOLDERS.items() if re.match(tops, plain))
    return [plain, *linked]


def _at_or_around(path: str) -> str:
    below = f"(?:{COMPRESSED.removesuffix('$')}|/[^\0]*)?"
    for name in reversed([name for name in path.split("/") if name]):
        below = f"(?:/[/.]*(?:{_any_case(re.escape(name))}{below})?)?"
    return below.removesuffix("?")
