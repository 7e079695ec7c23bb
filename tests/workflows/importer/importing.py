"""Imports documents that a test writes out, and holds the result to what `import` promises."""

from dataclasses import dataclass
from functools import cached_property

from clawc.diagnostics.place import SourceText
from clawc.language.formatting.formatter import format_policy
from clawc.model.change import overall
from clawc.model.gateway.documents import Document, Documents
from clawc.openclaw.read.reading import read
from clawc.openclaw.read.release_line import line_of
from clawc.proof.merge.merging import merge
from clawc.proof.pipeline import check_text, proven_documents
from clawc.workflows.diff.comparison import compare_sources
from clawc.workflows.importer.adoption import Adoption, adopt
from clawc.workflows.sources import Source


@dataclass
class Imported:
    """`diff` is what `clawc diff` says from the source, with nothing excused."""

    adoption: Adoption
    diff: str
    source: Documents

    @cached_property
    def deployed(self):
        """What `build --base` makes of the source's own config. It raises if that is invalid."""
        policy = self.adoption.policy
        return merge(policy, proven_documents(policy), self.source.config).documents

    @property
    def lines(self):
        stripped = (line.strip() for line in self.adoption.text.splitlines())
        return [line for line in stripped if line and not line.startswith("#")]

    @property
    def said(self):
        return "\n".join(f"{one.message} {one.place} {one.hint}" for one in self.adoption.remarks)

    @property
    def deployment(self):
        return self.adoption.policy.deployment

    @property
    def main(self):
        return self.deployment.agents["main"]

    def channel(self, name, account=None):
        return {
            row.capability: row.description
            for row in self.deployment.channels[name, account].rows()
        }


def import_documents(documents, **options):
    line = line_of(documents.config.data)
    adoption = adopt(documents, line, line, **options)
    checked = check_text(adoption.text)
    policy = checked.required()
    assert "unneeded-accept" not in {found.code for found in checked.diagnostics}
    assert format_policy(SourceText("imported", adoption.text)) == adoption.text
    reading = read(documents, line)
    old = Source("source", reading=reading)
    changes = compare_sources(old, Source("new", policy=policy))
    return Imported(adoption, overall(changes), documents)


def imported(config, approvals=None, nodes=None, *, diff="tighter"):
    hosts = {name: Document(name, data) for name, data in (nodes or {}).items()}
    documents = Documents(Document("config", config), Document("approvals", approvals or {}), hosts)
    result = import_documents(documents)
    assert result.diff == diff
    return result


def host(*rules, **limits):
    """Approvals with one entry, for `main`."""
    entry = {"security": "allowlist", **limits, "allowlist": list(rules)}
    return {"version": 1, "agents": {"main": entry}}


def agents(**entries):
    return {"agents": {"ownership": "explicit", "entries": entries}}
