"""Gathers every proposal for a policy into one patch, and writes it."""

import codecs
import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import add
from pathlib import Path
from statistics import mode as most_common

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import masked
from clawc.system.files.policy_files import DiskFiles
from clawc.system.files.text import decode_text
from clawc.system.files.writing import rewrite_file
from clawc.system.git.revision_files import policy_files
from clawc.system.state.loading import load_state
from clawc.system.state.paths import StatePaths
from clawc.workflows.formats.results import counted
from clawc.workflows.formats.terminal import inert
from clawc.workflows.replay.record import Record
from clawc.workflows.suggest.adopting import propose_adoptions
from clawc.workflows.suggest.draft import Draft
from clawc.workflows.suggest.dropping import propose_drops
from clawc.workflows.suggest.evidence import Evidence
from clawc.workflows.suggest.rules import RuleProposer


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A policy's `old` and `new` text. `warnings` are those that `new` adds."""

    path: Path
    old: str
    new: str
    proposed: tuple[str, ...]
    left_out: tuple[str, ...]
    warnings: tuple[Diagnostic, ...]
    secrets: Sequence[str] = field(repr=False)

    def patch(self) -> str:
        """Return a unified diff, under a comment for each proposal. It is safe on a terminal."""
        lines = self._diff(context=3)
        if any(self._shown(line) != line for line in lines):
            lines = self._diff(context=0)  # so that a masked neighbour does not spoil the patch
        remarks = (f"# {inert(remark)}\n" for remark in self.proposed)
        return "".join([*remarks, *lines[:2], *map(self._shown, lines[2:])])

    def write(self) -> None:
        """Replace the file, or what its link leads to, keeping its mode and its line ends."""
        content = self.path.read_bytes()
        if decode_text(str(self.path), content, len(content)).text != self.old:
            message = f"{self.path} changed while clawc read the history, so it was left alone"
            raise InputError(Diagnostic("unwritable", message, Key(str(self.path)), "run it again"))
        rewrite_file(self.path, _saved_like(content, self.new).encode())

    def _diff(self, context: int) -> list[str]:
        content, name = self.path.read_bytes(), inert(str(self.path))
        old, new = (_lines(_saved_like(content, text)) for text in (self.old, self.new))
        return list(difflib.unified_diff(old, new, name, name, n=context))

    def _shown(self, line: str) -> str:
        body, newline, marker = line.partition("\n")
        text = body.removesuffix("\r")
        if line.startswith(("--- ", "+++ ", "@@ ")):
            return line
        parts = masked(text[1:], self.secrets).split("\t")
        return text[:1] + "\t".join(map(inert, parts)) + body[len(text) :] + newline + marker


def suggest(
    path: Path, paths: StatePaths, window_ms: int, target: str | None, ceilings: Sequence[str]
) -> Suggestion:
    draft = Draft(DiskFiles(path), target, list(map(policy_files, ceilings)))
    known = {(found.code, found.message) for found in draft.checked.diagnostics}
    record = Record(load_state(paths, draft.policy.deployment.target), paths, window_ms)
    evidence = Evidence(draft.policy, record)
    for agent, usage in evidence.usage.items():
        if evidence.approved[agent]:
            RuleProposer(agent, draft, evidence, record).propose()
        propose_drops(agent, draft, usage, record)
    propose_adoptions(draft, evidence, record)
    if evidence.doubtful:
        draft.left_out.append(
            f"{counted(evidence.doubtful, 'call')} that ran with no record of an approval"
        )
    if evidence.undated:
        draft.left_out.append(f"{counted(evidence.undated, 'call')} with no usable time")
    return Suggestion(
        path,
        draft.original.text,
        draft.text,
        tuple(draft.proposed),
        tuple(draft.left_out),
        tuple(one for one in draft.checked.diagnostics if (one.code, one.message) not in known),
        record.secrets,
    )


def _saved_like(content: bytes, text: str) -> str:
    """Return the text with the file's BOM. A line keeps its end, and a new one gets the usual."""
    mark = "\ufeff" * content.startswith(codecs.BOM_UTF8)
    pieces = re.split(r"(\r\n|\r|\n)", content.decode("utf-8-sig"))
    old, old_ends = pieces[:-1:2], pieces[1::2]
    *new, last = text.split("\n")
    ends = [most_common(old_ends or ["\n"])] * len(new)
    for old_at, new_at, size in difflib.SequenceMatcher(None, old, new).get_matching_blocks():
        ends[new_at : new_at + size] = old_ends[old_at : old_at + size]
    return mark + "".join(map(add, new, ends)) + last


def _lines(text: str) -> list[str]:
    *ended, last = text.split("\n")
    unended = [f"{last}\n\\ No newline at end of file\n"] if last else []
    return [*(f"{line}\n" for line in ended), *unended]
