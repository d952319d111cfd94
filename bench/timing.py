"""What the benchmarks share: running a program, and measuring its time and memory."""

from __future__ import annotations

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Measurement:
    wall_seconds: float
    cpu_seconds: float  # With the program's own children, such as a compiler.
    peak_bytes: int
    output: str


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Measurement:
    """Runs a command, which must succeed, with `environment` added to ours."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, env={**os.environ, **(environment or {})})
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, words)
        output.seek(0)
        return Measurement(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output.read())


def alternate(programs: Mapping[str, Callable[[], Measurement]], repeats: int) -> dict[str, Measurement]:
    """The medians of each program's runs. The programs take turns, so that a slow spell hits them all."""
    rounds = [{name: run() for name, run in programs.items()} for _ in range(repeats)]
    return {name: median([results[name] for results in rounds]) for name in programs}


def median(runs: Sequence[Measurement]) -> Measurement:
    return Measurement(
        statistics.median(run.wall_seconds for run in runs),
        statistics.median(run.cpu_seconds for run in runs),
        max(run.peak_bytes for run in runs),
        runs[-1].output,
    )
