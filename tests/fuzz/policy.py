"""A text is refused with a place, or builds what is no looser than it. Formatting settles."""

from contextlib import suppress
from pathlib import Path

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.place import SourceText
from clawc.language.formatting.formatter import format_policy
from clawc.language.tokens.pygments_lexer import ClawPolicyLexer
from clawc.openclaw.emit.files import build_files
from clawc.proof.pipeline import check_text, proven_documents
from clawc.workflows.formats.terminal import diagnostics_text

ROOT = Path(__file__).parents[2]
LONGEST_INPUT = 2048
SMALL = [
    "level l { exec ask; allow ls -w<int> <text> ...; deny ls ... <url http://h/a> }\nagent a: l",
    'level l { exec ask; allow ls [-l|-a] <word>... "x y" }\nagent a: l\n',
    'level l { exec allowlist; allow ls matching "^a+$" }\nagent a: l\nassert a never runs rm ...',
    "commands c { /bin/ls <path /var/log> }\nlevel l { exec ask; allow @c }\nagent a: l\n",
    'level l { heartbeat every 30m { hours 08:00-18:00 "UTC" } }\nceiling l\nagent a: l\n',
    'level l {}\nagent a: l\nchannel slack { dm allowlist "U1", ${ID}; agent a }\n',
    "level l { exec ask; allow df --n=<int> <text> ...; ask df ... -a; deny df -i; env TZ }\n"
    "agent a: l { drop ask df ... -a; deny df ... <url https://a.org/b> }\n",
    'level l { tools read, web_fetch, m__a*; confirm m__*, read; web "*.a.org", b.org }\n'
    'agent a extends l { folder "~/a" rw; hide "**/.e*", "/a/*/b"; drop confirm read }\n'
    "assert a confirms m__ab\n",
    'people p { telegram "1", ${ID} }\nlevel l {}\nagent a: l\n'
    'channel telegram { dm allowlist @p; agent a from @p; groups allowlist "-1" from @p }\n',
    "level l { sandbox non-main; exec ask; on session; skills a; skill-programs listed }\n"
    "agent a extends l { tools read; allow /usr/bin/df -h; deny /usr/bin/rm ... }\n",
    "level l {}\nagent a: l\ngateway {\n"
    "  set mcp.servers.\"a b\" = { command: '/a', args: ['}', \"b\"] /* c */ } # d\n"
    '  automation "a" agent a; automation "b" command df -h\n}\n',
]


def seeds() -> list[bytes]:
    files = [*ROOT.glob("examples/**/*.clawpolicy"), *ROOT.glob("tests/**/*.clawpolicy")]
    return [*map(str.encode, SMALL), *(file.read_bytes() for file in sorted(files))]


def check(data: bytes) -> None:
    text = data.decode(errors="ignore").replace("\r", "")
    checked = check_text(text)
    for diagnostic in checked.diagnostics:
        assert diagnostic.place and diagnostic.code in diagnostics_text([diagnostic])
    if (policy := checked.policy) and policy.agents:
        build_files(policy, proven_documents(policy), as_json=False)
    assert "".join(word for *_, word in ClawPolicyLexer().get_tokens_unprocessed(text)) == text
    with suppress(InputError):
        formatted = format_policy(SourceText("a", text))
        assert formatted == text or format_policy(SourceText("a", formatted)) == formatted
