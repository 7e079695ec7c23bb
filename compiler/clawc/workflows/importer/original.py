"""The deployment being imported, as each step of the import sees it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from clawc.diagnostics.place import Place
from clawc.diagnostics.secrets import KnownSecrets
from clawc.model.wording import name_text
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.reading import Reading
from clawc.openclaw.read.scope import Gateway, Scope
from clawc.openclaw.read.section import Section
from clawc.releases.release import Release
from clawc.workflows.importer.language import objections
from clawc.workflows.importer.manifests import Manifests
from clawc.workflows.importer.remarks import Remarks


@dataclass(frozen=True, slots=True)
class Original:
    """`gateway` is the config, for what the reader passes over. `target` is the policy's line.

    `keep_arguments` says to copy the words of commands that nothing shows to be public.
    """

    reading: Reading
    gateway: Gateway
    target: Release
    secrets: KnownSecrets
    manifests: Manifests
    keep_arguments: bool

    def scope(self, agent: str) -> Scope:
        roster = self.gateway.roster
        entry = Section(roster.agents[agent], roster.entry.file, roster.entry.path, Findings())
        return Scope(self.gateway, entry)

    def sayable(
        self,
        names: Iterable[str],
        what: str,
        policy_with: Callable[[str], str],
        place: Place | None,
        remarks: Remarks,
        spell: Callable[[str], str] = name_text,
    ) -> frozenset[str]:
        """Return the names that a policy can have, and note the others.

        `policy_with` returns a whole policy around a list of them.
        """

        def policy(some: Sequence[str]) -> str:
            return policy_with(", ".join(map(spell, some)))

        given = sorted(names)
        public = [name for name in given if name not in self.secrets]
        if len(public) < len(given):
            remarks.left_out(f"a {what}", "the config also uses it as a secret value", place)
        refused = dict(objections(public, policy, self.target.name))
        for name, why in refused.items():
            remarks.left_out(f"the {what} `{name}`", why, place)
        return frozenset(public).difference(refused)
