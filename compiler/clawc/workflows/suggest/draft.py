"""A policy's text under edit, which takes only edits that pass `check`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from clawc.diagnostics.diagnostic import Severity
from clawc.diagnostics.place import SourceText
from clawc.diagnostics.secrets import MASK, may_hold_secret
from clawc.language.resolve.imports import PolicyFiles
from clawc.model.patterns.rule import Rule
from clawc.model.policy import Policy
from clawc.model.risks.risk import Risk
from clawc.proof.pipeline import Checked, check_policy
from clawc.proof.verify.risks import gateway_risks, raised_risks
from clawc.workflows.formats.terminal import inert
from clawc.workflows.suggest.editing import Edit

_LONGEST_LINE = 400


@dataclass(frozen=True, slots=True)
class _Edited:
    """The files of a policy, with other text for the root."""

    files: PolicyFiles
    source: SourceText

    @property
    def root(self) -> str:
        return self.files.root

    def read(self, path: str) -> SourceText:
        return self.source if path == self.root else self.files.read(path)

    def identity(self, path: str) -> str:
        return self.files.identity(path)


class Draft:
    """A policy under edit. `proposed` and `left_out` are remarks, which hold no secret."""

    def __init__(
        self, files: PolicyFiles, target: str | None, ceilings: Sequence[PolicyFiles]
    ) -> None:
        self._files, self._target, self._ceilings = files, target, ceilings
        self.original = files.read(files.root)
        self.text = self.original.text
        self.checked = self.check(self.text)
        self._taken = {risk for risk, *_ in _grounds(self.policy)}
        self.proposed: list[str] = []
        self.left_out: list[str] = []

    @property
    def policy(self) -> Policy:
        return self.checked.required()

    def check(self, text: str) -> Checked:
        edited = _Edited(self._files, replace(self.original, text=text))
        return check_policy(edited, self._target, self._ceilings)

    def attempt(self, edit: Edit, objection: Callable[[Policy], str] = lambda _: "") -> str:
        """Make the edit and return "", or return why not. `objection` judges the edited policy."""
        text = edit(self.text)
        checked = self.check(text)
        if checked.policy is None:
            first = next(one for one in checked.diagnostics if one.severity is Severity.ERROR)
            return f"`check` would fail with {first.code}"
        if reason := objection(checked.policy):
            return reason
        self.text, self.checked = text, checked
        return ""

    def stretched_accept(self, edited: Policy) -> str:
        """Return an objection if the edit relies on an `accept` that was given for something else.

        One that covered nothing in the original policy was written for what is still to come.
        """
        added = {*_grounds(edited)} - {*_grounds(self.policy)} if self._taken else set()
        risks = sorted(risk.value for risk, *_ in added if risk in self._taken)
        return f"it raises {risks[0]}, which was accepted for something else" if risks else ""


def _grounds(policy: Policy) -> Iterator[tuple[Risk, str | None, Rule | str]]:
    """Yield each raised risk with its agent, if it has one, and its cause."""
    deployment = policy.deployment
    for agent, raised in [(None, gateway_risks(deployment)), *raised_risks(deployment).items()]:
        for risk, grounds in raised.items():
            yield from ((risk, agent, one.rule or one.item or one.reason) for one in grounds)


def unfit(line: str, secrets: Sequence[str]) -> str:
    """Return why text from an installation cannot stand in a policy, or "" if it can."""
    if len(line) > _LONGEST_LINE:
        return "it is too long to review"
    # OpenClaw masks what it stores with stars or an ellipsis.
    if MASK in line or "…" in line or may_hold_secret(line, secrets):
        return "it may hold a secret"
    return "" if inert(line) == line else "it holds control or invisible characters"
