"""Times whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


Trial = Callable[[], Cost]


def timed(*command: object, status: int = 0, **variables: str) -> Cost:
    """A child's peak memory starts from its parent's, so this process has to stay small."""
    with TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, env=os.environ | variables
        )
        _, ending, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ending)
        if process.returncode != status:
            output.seek(0)
            sys.exit(f"{command[:4]} exited {process.returncode}:\n{output.read(2_000)}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MAXRSS_PER_MB)


def side_by_side(trials: Sequence[Trial], rounds: int) -> list[Cost]:
    """Each trial's best figures. They take turns, so that a busy spell slows them alike."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*results, strict=True)]
