"""Finds what may be a secret in text, so that no output and no imported policy repeats it.

A secret gives itself away by the name before it, by its random look, or by being a value that a
document keeps under a key such as `token`. Scanning libraries look for vendors' token formats and
miss passwords on command lines: see tests/diagnostics/secret_forms.py.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

MASK = "***"

_NAME = (
    r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|_(?:pwd|pass|auth|pat)"
    r"|(?:api|access|private|secret|account|license)[_ -]?key|_key)"
)
_SHORT_NAME = r"(?:pass|passcode|pwd?|pin|otp|key|auth)"
# A slot, a variable, an option or a flag's value is none.
_NOT_A_VALUE = r"(?![-<(\[{|)$*…]|\.\.\.|(?:true|false|null)\b)"
_VALUE = rf"""["']?{_NOT_A_VALUE}(?P<secret>(?<=")[^"]+|(?<=')[^']+|[^\s"'`]+)"""
_GAP = r"""["']?[ =]"""  # each word may stand in quotes of its own
_NOT_A_SENTENCE = r"(?! [a-z]+ [a-z]+(?![\w:/.]))"
_LONG_WORD = r"(?=[\w-]*\d)[\w-]{20,}"

# Compiling the patterns below would slow each start, so they are tried only on text with a cue.
_CUES = (
    *(
        "token",
        "secret",
        "pass",
        "pw",
        "pin",
        "otp",
        "cred",
        "auth",
        "_pat",
        "key",
        "cookie",
        "bearer",
    ),
    *("://", "?", "&", "u ", 'u"', "-u", "-a", "-proxy-user", "-from-literal"),
)
_NAMED = (
    rf"""{_NAME}\\?["']?\s*(?:=|:{_NOT_A_SENTENCE})\s*\\?{_VALUE}""",
    rf"(?<![\w-])--?[\w-]{{0,40}}(?:{_NAME}|pass|pwd|key|auth|cookie){_GAP}{_VALUE}",
    rf"(?<![\w-])--?(?:\w{{1,40}}-)?{_SHORT_NAME}{_GAP}{_VALUE}",
    rf"""(?<![a-z]){_SHORT_NAME}(?:=|\\?": *\\?){_VALUE}""",
    rf"(?:(?:\w[_.]|_auth){_NAME}|\w_key|\bapi[_-]?key|\bset token|bearer){_GAP}{_VALUE}",
    rf"\bpass(?:(?:word|phrase){_GAP}(?:is )?|:){_VALUE}",
    rf"{_NAME} is (?![a-z]+\b){_VALUE}",
    rf"""\b(?:authorization|cookie|x-[a-z-]{{0,40}}(?:key|auth))"?: *"?{_NOT_A_VALUE}"""
    r"""(?P<secret>(?!bearer [<$])[^\s"'`][^"'`\n]*)""",
    rf"""(?<![\w-])(?:-[a-z]{{0,4}}u|-a|--user|--proxy-user)(?:{_GAP})?["']?[^\s:%"']{{1,80}}[:%](?!//){_VALUE}""",
    rf"""(?:-auth"?: *|--from-literal{_GAP}["']?[\w.-]+=){_VALUE}""",
    r"""://(?P<secret>[^/\s"]+)(?=@)""",
    r"""[?&][\w-]+=(?P<secret>[^&\s"'`<]+)""",
    rf"""://[^\s"'`]{{1,200}}?/(?:bot\d+:)?(?P<secret>{_LONG_WORD})""",  # a webhook's address
)
# Programs that take a password after a one-letter option.
_SHORT_OPTIONS = (
    (r"mysql\w*|mariadb\S*|sshpass|mongo\w*|7z[ar]?|(?:un)?rar|login|mosquitto_\w+|xfreerdp", "p"),
    (r"ipmitool|sqlcmd|bcp|(?:un)?zip|mosquitto_\w+", "P"),
    (r"(?:redis|valkey)-cli", "a"),
    (r"ldap\w+|security", "w"),
    (r"openssl", "kK"),
    (r"curl", "b"),
    (r"ssh-keygen", "NP"),
    (r"snmp\w+", "cAX"),
)
# What an HTTP client sends may be a secret under any name.
_SENDING = (
    rf"""(?<=[\s"'])(?:-[A-Za-z]*[dF]|--(?:data|form|json|post-data|body-data)[a-z-]*)(?:{_GAP})?"""
    r"""(?P<secret>"(?![<@])(?:[^"\\]|\\.)+"|'[^']+'|(?![<@(\[.])[^\s"'`]+)"""
)
# Programs that take one as an operand, each with what comes before it.
_OPERANDS = {
    "htpasswd": r" +-(?:\w*n\w*b\w*|\w*b\w*n\w*|\w*b\w* +\S+) +\S+ +",
    "lftp": r" +-u +[^\s,]+,",
    "redis-cli": r"(?: +\S+){0,8}? +(?i:auth) +",
    "sqlplus": r"(?: +-\S+)* +\w+/",
    "vault": r"(?: +-\S+)* +login(?: +-\S+)* +(?!\w+=)",
    "wpa_passphrase": r" +\S+ +",
}
_WORD = r"""[^\s"'`,;=()<>\[\]{}|]{8,}"""
_ORDINARY_WORD = (
    r"(?:[/~]|\.\.?/|\$|\w+://|sha256:|(?:node-)?command:).*|[\d:.TZ+-]+"  # paths, hashes and times
)
_RANDOM_PART = (
    r"(?=.{8})(?=.*\d)(?=.*[a-z])(?=.*[A-Z]).*"  # Tr0ub4dor
    r"|(?=.{10})(?=.*[a-z])(?:[a-z]*\d++){3,}[a-z]*"  # hexadecimal, and the like
    r"|(?=.*\d)(?=.*[a-zA-Z]).{20,}"
    r"|(?=.{12})(?:.*?[a-z][A-Z]{2}){2}.*"  # letters whose case follows no words
)
# A password with punctuation, or a UUID.
_RANDOM_WORD = r"(?=.*\d)(?=.*[a-zA-Z])(?:\w[\w@$*+-]*[!#^&][\w!#$%^&*@+-]*|[\da-f-]{32,})"

_SECRET_KEY = r"token|secret|passw|key|credential|auth|cookie|headers|^env$"
_GUARD = "clawc-guard"  # its entry is the policy again, and is large
# Also found under such keys, and needed by messages: paths, numbers, references and short words.
_ORDINARY_VALUE = r"[/~].*|[+-]?\d+|\$\{\w+\}|password|.{0,5}"


class KnownSecrets:
    """The secrets that OpenClaw's documents hold. They are looked for only when first needed."""

    def __init__(self, *documents: Mapping[str, object]) -> None:
        self._documents = documents

    @cached_property
    def _values(self) -> frozenset[str]:
        # The top-level `auth` names providers and profiles, and holds no credential.
        return frozenset(secrets_in([{**data, "auth": None} for data in self._documents]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __contains__(self, text: str) -> bool:
        return text in self._values


def masked(text: str, known: Iterable[str] = (), *, keep_width: bool = False) -> str:
    """Return the text with stars in place of each known secret and of all that looks like one."""
    pieces, shown_from = [], 0
    for start, end in sorted(_secret_spans(text, known)):
        if end > shown_from:
            stars = "*" * (end - max(start, shown_from)) if keep_width else MASK
            pieces += [text[shown_from:start], stars * (keep_width or start >= shown_from)]
            shown_from = end
    return "".join([*pieces, text[shown_from:]])


def without_known(text: str, known: Iterable[str]) -> str:
    for secret in sorted(known, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text


def may_hold_secret(text: str, known: Iterable[str] = ()) -> bool:
    return any(_secret_spans(text, known))


def quotes_masked(message: str) -> str:
    """Return a message of clawc's own, with secrets masked in what it quotes in backticks."""
    return re.sub(r"`[^`]*`", lambda quote: masked(quote[0]), message)


def secrets_in(value: object, *, is_secret: bool = False) -> Iterator[str]:
    """Yield the strings of a document that stand at or below a key named like a secret."""
    if isinstance(value, dict):
        if value.keys() == {"source", "provider", "id"}:  # says where a secret is, and holds none
            return
        for key, inner in value.items():
            if key != _GUARD:
                yield from secrets_in(inner, is_secret=is_secret or _is_secret_key(key))
    elif isinstance(value, list):
        for inner in value:
            yield from secrets_in(inner, is_secret=is_secret)
    elif is_secret and isinstance(value, str) and not re.fullmatch(_ORDINARY_VALUE, value, re.S):
        yield value


@lru_cache(maxsize=4096)
def _is_secret_key(key: str) -> bool:
    return re.search(_SECRET_KEY, key, re.IGNORECASE) is not None


def _secret_spans(text: str, known: Iterable[str]) -> Iterator[tuple[int, int]]:
    for secret in known:
        if secret in text:
            yield from (found.span() for found in re.finditer(re.escape(secret), text))
    lower = text.lower()
    for pattern in _NAMED if any(cue in lower for cue in _CUES) else ():
        yield from (found.span("secret") for found in re.finditer(pattern, text, re.IGNORECASE))
    for programs, letters in _SHORT_OPTIONS:
        if any(f"-{letter}" in text for letter in letters) and (
            program := re.search(rf"\b(?:{programs}){_GAP}", text)
        ):
            option = re.compile(rf"""(?<=[\s"'])-[{letters}](?:{_GAP})?{_VALUE}""")
            yield from (found.span("secret") for found in option.finditer(text, program.end()))
    if ("curl" in text or "wget" in text) and (client := re.search(r"\b(?:curl|wget)\b", text)):
        sent = re.compile(_SENDING).finditer(text, client.end())
        yield from (found.span("secret") for found in sent if "<" not in found["secret"])
    for name, before in _OPERANDS.items():
        unquoted = re.sub("[\"']", " ", text) if name in text else ""
        for lead in re.finditer(name + before, unquoted) if unquoted else ():
            if operand := re.compile(_VALUE).match(text, lead.end()):
                yield operand.span("secret")
    yield from (word.span() for word in re.finditer(_WORD, text) if _looks_random(word[0]))


def _looks_random(word: str) -> bool:
    if (word.islower() and word.isalpha()) or re.fullmatch(_ORDINARY_WORD, word):
        return False
    if re.fullmatch(_RANDOM_WORD, word[:64]):
        return True
    return any(re.fullmatch(_RANDOM_PART, part[:64]) for part in re.findall(r"[^\W_]{8,}", word))
