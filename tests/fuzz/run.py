"""Runs one target under atheris: `python -m tests.fuzz.run TARGET FOLDER [libFuzzer's flags]`.

It goes on past a failure, and keeps the shortest input for each failing line in FOLDER/findings.
"""

import importlib
import signal
import sys
import traceback
from pathlib import Path

import atheris

# Processor time, so that a busy machine does not look like a hang.
SECONDS_AN_INPUT = 10


class HangError(Exception):
    pass


def _hung(*_: object) -> None:
    raise HangError


def _keep(findings: Path, data: bytes, error: Exception) -> None:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    kept = findings / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
    if not kept.exists() or len(data) < kept.stat().st_size:
        kept.write_bytes(data)
        kept.with_suffix(".txt").write_text(traceback.format_exc(), errors="backslashreplace")


def main(name: str, folder: str, *flags: str) -> None:
    with atheris.instrument_imports(include=["clawc"], enable_loader_override=False):
        target = importlib.import_module(f"tests.fuzz.{name}")
        corpus, findings = Path(folder, "corpus"), Path(folder, "findings")
        corpus.mkdir(parents=True, exist_ok=True)
        findings.mkdir(exist_ok=True)
        for number, seed in enumerate(target.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
        target.check(target.seeds()[0])  # instruments what clawc imports late

    def one_input(data: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, SECONDS_AN_INPUT)
        try:
            target.check(data)
        except Exception as error:
            _keep(findings, data, error)

    signal.signal(signal.SIGPROF, _hung)
    own = [f"-max_len={target.LONGEST_INPUT}", f"-artifact_prefix={findings}/", "-timeout=120"]
    own += ["-report_slow_units=120", "-print_final_stats=1"]
    atheris.Setup([name, str(corpus), *own, *flags], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
