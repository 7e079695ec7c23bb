"""Checks that `openclaw security audit` has no critical finding."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.place import Key
from clawc.diagnostics.secrets import masked, secrets_in
from clawc.releases.catalog import RELEASES, line_for_version
from clawc.releases.support import untested_release
from clawc.system.files.writing import rewrite_file
from clawc.system.state.openclaw_program import OpenClaw
from clawc.system.state.paths import StatePaths
from clawc.workflows.audit.finding import Finding, fact, failure, unchecked, warning
from clawc.workflows.audit.subject import Subject

# A CDP or webhook address can carry its token anywhere but in the host.
_ADDRESS = re.compile(r"(?<=://)(?!docs\.openclaw\.ai/)(?:\S*@)?([^\s/?#]+)\S*")


def check_security_audit(subject: Subject) -> Iterator[Finding]:
    if subject.openclaw is None:
        yield unchecked("`openclaw` is not on PATH", fix="put it on PATH to include its findings")
        return
    if obstacle := _obstacle(subject):
        yield obstacle
        return
    config = subject.paths.config
    before = config.read_bytes()
    try:
        findings = list(_findings(subject, subject.openclaw))
    except InputError as error:
        findings = [unchecked(_without_secrets(str(error), _secrets(subject)))]
    finally:
        change = _undo_rollback(subject.paths, before)
    yield from findings
    if change:
        yield failure(change, Key(str(config)), "run `clawc apply`, and then the audit again")


def _obstacle(subject: Subject) -> Finding | None:
    """Return why running `openclaw` could change the installation, or None."""
    if damage := subject.state.looks_damaged:
        why = f"running `openclaw` could roll the config back, as {damage}"
        return unchecked(why, subject.config.key(), "run `clawc apply` first")
    if subject.account.uid != os.geteuid():
        why = "running `openclaw` would leave files owned by you in another user's state directory"
        return unchecked(why, Key(str(subject.paths.state_dir)), "run the audit as its owner")
    return None


def _findings(subject: Subject, openclaw: OpenClaw) -> Iterator[Finding]:
    version, line = openclaw.version(), subject.state.release
    yield from (warning(note.message, fix=note.hint) for note in untested_release(version))
    if line_for_version(version) is not RELEASES[line.name]:
        why = (
            f"the `openclaw` on PATH is {version}, and running it could migrate this {line.name} "
            "state directory"
        )
        yield unchecked(why, Key(str(openclaw.program)), "put the Gateway's `openclaw` on PATH")
        return
    report = openclaw.json("security", "audit", "--json", statuses=(0, 1))
    if not isinstance(report, dict) or not _is_finding_list(report.get("findings")):
        yield unchecked("`openclaw security audit` printed no findings that clawc can read")
        return
    secrets, place = _secrets(subject), subject.config.key()
    yield from (_finding(found, place, secrets) for found in report["findings"])
    if _is_finding_list(suppressed := report.get("suppressedFindings")):
        for found in suppressed:
            hidden, key = _finding(found, place, secrets), "security.audit.suppressions"
            shown = warning(f"suppressed by the config: {hidden.message}", subject.config.key(key))
            yield replace(shown, details=hidden.details)


def _is_finding_list(value: object) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and all(isinstance(found, dict) for found in value)


def _finding(found: dict[str, Any], place: Key, secrets: list[str]) -> Finding:
    def lines(name: str) -> list[str]:
        text = _without_secrets(str(found.get(name, "")), secrets)
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    check, severity, title, fix = (
        " ".join(lines(name)) for name in ("checkId", "severity", "title", "remediation")
    )
    message, details = f"{title} ({check})", tuple(lines("detail"))
    if severity == "info":
        finding = fact(message)
    elif severity == "warn":
        finding = warning(message, fix=fix)
    else:
        finding = failure(message, place, fix or "run `openclaw security audit` to see more")
    return replace(finding, details=details, data={"check": check, "severity": severity})


def _secrets(subject: Subject) -> list[str]:
    documents = (subject.state.documents.config, subject.state.documents.gateway)
    return [
        *secrets_in([document.data for document in documents if document]),
        *secrets_in(list(subject.environment.stored_values()), is_secret=True),
        *secrets_in(dict(os.environ)),
    ]


def _without_secrets(text: str, secrets: list[str]) -> str:
    return masked(_ADDRESS.sub(r"\1", text), secrets)


def _undo_rollback(paths: StatePaths, before: bytes) -> str | None:
    """Put the config back if `openclaw` rolled it back, and return what happened, or None.

    Nothing prevents a rollback before 2026.9.4. Any other change is someone's edit, and stays.
    """
    after = _content(paths.config)
    if after == before:
        return None
    if after is None or after not in map(_content, paths.backups):
        return "the config changed during the audit, so the results may not hold"
    rewrite_file(paths.config, before)
    return "`openclaw` rolled the config back to a backup, and clawc put it back as it was"


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None
