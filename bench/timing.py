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
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent

# The environments in which Fluvia is timed: as it comes and, where that means AVX-512, with AVX2 too.
INSTRUCTION_SETS: dict[str, dict[str, str]] = {"Fluvia": {}}
if "avx512f" in Path("/proc/cpuinfo").read_text():
    INSTRUCTION_SETS["Fluvia with AVX2"] = {"FLUVIA_CPU_ARCH": "x86-64-v3"}

Result = TypeVar("Result")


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


def in_turns(programs: Mapping[str, Callable[[], Result]], repeats: int) -> dict[str, list[Result]]:
    """The results of each program. They take turns, so that a slow spell of the machine hits them all."""
    rounds = [{name: run() for name, run in programs.items()} for _ in range(repeats)]
    return {name: [results[name] for results in rounds] for name in programs}


def median_figures(programs: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    return {name: statistics.median(figures) for name, figures in in_turns(programs, repeats).items()}


def headline(title: str, target: object, *figures: float) -> None:
    """A row of the table that `make bench` ends with. It has a figure for each instruction set, or one."""
    cells = [f"{figure:.{1 if figure >= 3 else 2}f}" for figure in figures]
    row = f"| {title} | {target} | {' | '.join([*cells, ''][:2])} |"
    print(row, flush=True)
    if table := os.environ.get("BENCH_TABLE"):
        with Path(table).open("a") as file:
            print(row, file=file)


def speed_ups(seconds: Mapping[str, float], peer: str) -> list[float]:
    return [seconds[peer] / seconds[ours] for ours in INSTRUCTION_SETS]


def median(runs: Sequence[Measurement]) -> Measurement:
    return Measurement(
        statistics.median(run.wall_seconds for run in runs),
        statistics.median(run.cpu_seconds for run in runs),
        max(run.peak_bytes for run in runs),
        runs[-1].output,
    )
