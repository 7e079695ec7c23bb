"""The language's words, and a policy that uses every keyword."""

from lark.lexer import PatternStr

from clawc.language.syntax.grammar import load_grammar
from clawc.language.syntax.parser import FREE_TEXT
from clawc.language.tokens.expectations import AT_START

GRAMMAR_KEYWORDS = {
    terminal.pattern.value
    for terminal in load_grammar().terminals
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value[0].isalpha()
}

# Some keywords also stand here as names and arguments, and in a string and a comment.
EVERY_KEYWORD = """\
target "2026.9"; import std.levels # level
commands exec { node import <path /a#b>... ; @exec
  default matching "\\"; exec" }
level level extends agent {
  exec ask; fallback deny; inline-eval allow; on node on; sandbox off; files workspace
  skill-programs listed
  allow /bin/x (exec | tools) a#b ...
  drop allow @exec, @tools
  drop tools read; skills files, hours; safe-bins wc; delegate self; browser off; elevated off
  heartbeat every 1h { hours 08:00-22:00 "UTC"; context light; session main; checklist "a" }
}
people people { slack "1", ask }
level deny { ask deny; deny @ask; drop deny env; confirm web; web hide; drop folder "/a"; env set
  hide confirm }
gateway { set a."b c".set={ set: [1, '}'],
  level: "]" }; set x = 'a;b'; automation agent agent command; automation "a" command agent
  automation every agent every every 1d }
agent a:b { default; accept elevated "b" }
node n { ceiling a; publishes skills }
channel slack account a { dm allowlist ${A}; groups off; agent a; also b; prompts "1" }
forbid elevated; agents-talk a, b; install-policy "/a"
assert a never runs uses; assert * asks x; assert a refuses x; assert a uses exec
assert a confirms gateway
"""


def keywords_by_the_parser(text):
    """Each with its offset."""
    tokens = load_grammar().parse(text).scan_values(lambda token: token in GRAMMAR_KEYWORDS)
    return [(token.start_pos, str(token)) for token in tokens if token.type not in FREE_TEXT]


def words_after(expected):
    reached, words = [expected], set()
    for each in reached:
        words |= {word for word in each.keywords if word[0].isalpha()}
        reached += {each.after_kind, *each.keywords.values()} - {None, *reached}
    return words


CHOICES = {
    word
    for block, first in AT_START.items()
    for keyword, expected in first.keywords.items()
    if block != "top level" and keyword not in ("drop", "automation")
    for word in words_after(expected) - {"matching"}
}
