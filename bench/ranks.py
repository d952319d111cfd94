#!/usr/bin/env python3
"""Time each solver on one MPI rank and on several, with one thread each, and count what the ranks send.

Each figure is the difference of two runs that differ in their number of steps, which leaves out the start
and the output. Each run is the fastest of three. Open MPI's monitoring gives the messages.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cases
from timing import ROOT, measure

SENT = re.compile(r"^E\t0\t\d+\t(\d+) bytes\t(\d+) msgs", re.MULTILINE)


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: float  # That the first rank sends to its neighbours.
    messages: float
    iterations: float  # Of the linear solver.


def run(command: list[object], ranks: int, folder: Path) -> Cost:
    monitoring = {
        "OMPI_MCA_pml_monitoring_enable": "2",
        "OMPI_MCA_pml_monitoring_enable_output": "3",
        "OMPI_MCA_pml_monitoring_filename": str(folder / "sent"),
    }
    options = ["--out", folder / "out", "--force", "--quiet", "--threads=1", "--set=report=false"]
    measure(["mpirun", "-np", ranks, *command, *options], monitoring)
    record = json.loads((folder / "out/run.json").read_text())
    sent = SENT.findall((folder / "sent.0.prof").read_text()) if ranks > 1 else []
    left_out = sum(record["seconds"].get(phase, 0) for phase in ("compile", "input", "setup"))
    return Cost(
        record["wall_seconds"] - left_out,
        sum(int(size) for size, _ in sent),
        sum(int(count) for _, count in sent),
        record["counts"].get("linear_iterations", 0),
    )


def cost_of_a_step(command: Callable[[int], list[object]], steps: int, ranks: int, folder: Path) -> Cost:
    def fastest(count: int) -> Cost:
        return min((run(command(count), ranks, folder) for _ in range(3)), key=lambda cost: cost.seconds)

    short, long = fastest(1), fastest(1 + steps)
    return Cost(*((b - a) / steps for a, b in zip(vars(short).values(), vars(long).values(), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(cases.CASES))
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--ranks", type=int, default=2)
    arguments = parser.parse_args()
    print(f"| Solver | Case | 1 rank, ms a step | {arguments.ranks} ranks | Ratio | kB sent | Messages |")
    print("|---" * 7 + "|")
    for key in arguments.cases:
        with tempfile.TemporaryDirectory() as name:
            case = cases.CASES[key](Path(name))

            def command(steps: int, case: cases.Case = case) -> list[object]:
                return [arguments.program, case.solver, *case.words(steps), f"--device={arguments.device}"]

            one, many = (cost_of_a_step(command, case.steps, n, Path(name)) for n in (1, arguments.ranks))
        note = f", {many.iterations:.0f} linear iterations a step" if many.iterations else ""
        print(
            f"| {case.solver} | {case.title}{note} | {1000 * one.seconds:.1f} | {1000 * many.seconds:.1f} "
            f"| {one.seconds / many.seconds:.2f} | {many.bytes / 1000:.0f} | {many.messages:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
