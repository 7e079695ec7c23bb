"""Collects diagnostics, so that one run reports them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from clawc.diagnostics import limits
from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity, in_reading_order


class FinalError(InputError):
    """Ends the run, where another InputError would be collected."""


class Problems:
    def __init__(self) -> None:
        self.found: list[Diagnostic] = []
        self.errors = 0

    def add(self, *diagnostics: Diagnostic) -> None:
        self.found += diagnostics
        self.errors += sum(found.severity is Severity.ERROR for found in diagnostics)
        if self.errors > limits.REPORTED_ERRORS:
            last = Diagnostic(
                "too-many-errors",
                f"stopped after {limits.REPORTED_ERRORS} errors",
                diagnostics[-1].place,
                hint="check that this file is a policy, fix the errors above and run again",
            )
            raise FinalError(*in_reading_order(self.found), last)

    @contextmanager
    def without_warnings(self) -> Iterator[None]:
        """Turn each warning that the `with` block adds into an error."""
        start = len(self.found)
        yield
        added = self.found[start:]
        if any(found.severity is Severity.WARNING for found in added):
            self.errors += sum(found.severity is not Severity.ERROR for found in added)
            self.found[start:] = (replace(found, severity=Severity.ERROR) for found in added)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record an InputError that the `with` block raises, and go on after the block."""
        try:
            yield
        except FinalError:
            raise
        except InputError as error:
            self.add(*error.diagnostics)
