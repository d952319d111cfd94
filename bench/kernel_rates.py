#!/usr/bin/env python3
"""For each solver: the share of peak arithmetic that its steps reach.

A step's cost is the difference of two runs that differ in their number of steps.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cases
from operations import count_operations
from timing import ROOT, measure


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path

    def command(self, case: cases.Case, steps: int) -> list[object]:
        options = ["--out", self.folder / "out", "--force", "--quiet", "--set=report=false"]
        return [self.program, case.solver, *case.words(steps), *options]

    def seconds(self, case: cases.Case, steps: int) -> float:
        measure([*self.command(case, steps), "--device=cpu", "--threads=1"])
        record = json.loads((self.folder / "out/run.json").read_text())
        outside = ("compile", "input", "setup", "output")
        return float(record["wall_seconds"] - sum(record["seconds"].get(phase, 0) for phase in outside))

    def step(self, case: cases.Case) -> float:
        """Seconds for one item."""
        short = self.seconds(case, 1)
        return (self.seconds(case, 1 + case.steps) - short) / case.steps / case.items

    def operations(self, case: cases.Case) -> float:
        short, long = (count_operations(self.command(case, steps), self.folder) for steps in (1, 2))
        return (long - short) / case.items

    def warm_start(self, case: cases.Case) -> float:
        return min(measure(self.command(case, 1)).wall_seconds for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(cases.CASES))
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    arguments = parser.parse_args()
    limits = measure([arguments.program.parent / "bench/roofline"]).output
    peak = float(re.findall(r"([\d.]+) GFLOP/s", limits)[0])
    print(f"{limits}\n| Solver | Case | ns an item and step | Operations | GFLOP/s | Of the peak ", end="")
    print("| A small case's start, s |\n" + "|---" * 7 + "|")
    for make, (small, large, _) in cases.SIDES.items():
        if make.__name__ not in arguments.names:
            continue
        with tempfile.TemporaryDirectory() as name:
            bench = Bench(arguments.program, Path(name))
            case = make(bench.folder, small)
            operations, start = bench.operations(case), bench.warm_start(case)
            case = make(bench.folder, large)
            one = bench.step(case)
        rate = operations / one / 1e9
        print(
            f"| {case.solver} | {case.title} | {1e9 * one:.1f} | {operations:.0f} | {rate:.1f} "
            f"| {rate / peak:.0%} | {start:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
