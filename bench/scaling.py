#!/usr/bin/env python3
"""How each solver scales: on two threads, with ten times the items, and in memory on four ranks."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cases
from timing import ROOT, headline, measure, median_figures

OUTSIDE_STEPS = ("compile", "input", "setup", "output", "checkpoints", "other")


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path

    def command(self, *words: object, threads: int = 1) -> list[object]:
        options = ["--out", self.folder / "out", "--force", "--quiet", "--device=cpu", f"--threads={threads}"]
        return [self.program, *words, *options]

    def seconds_of_steps(self, case: cases.Case, threads: int = 1) -> float:
        measure(self.command(case.solver, *case.words(case.steps), "--set=report=false", threads=threads))
        phases = json.loads((self.folder / "out/run.json").read_text())["seconds"]
        return float(sum(time for phase, time in phases.items() if phase not in OUTSIDE_STEPS))

    def peak_bytes(self, case: cases.Case, ranks: int) -> int:
        """Of the rank that needs most."""
        launcher = ["mpirun", "--oversubscribe", "-np", ranks]
        timed = ["time", "--append", "--output", self.folder / f"peaks{ranks}", "--format=%M"]
        measure([*launcher, *timed, *self.command(case.solver, *case.words(2))])
        return 1024 * max(map(int, re.findall(r"\d+", (self.folder / f"peaks{ranks}").read_text())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(cases.CASES))
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--deck", type=Path, help="its whole process is timed on two threads too")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for make, (_, side, tenfold_side) in cases.SIDES.items():
        if make.__name__ not in arguments.names:
            continue
        with tempfile.TemporaryDirectory() as name:
            bench = Bench(arguments.program, Path(name))
            case = make(bench.folder, side)
            runs = {str(threads): partial(bench.seconds_of_steps, case, threads) for threads in (1, 2)}
            seconds = median_figures(runs, arguments.repeats)
            title = f"{case.solver}, {case.title}"
            headline(f"Two threads against one: {title}", 1.7, seconds["1"] / seconds["2"])
            larger = make(bench.folder, tenfold_side)
            growth = bench.seconds_of_steps(larger) / seconds["1"] * 10 * case.items / larger.items
            headline(f"Time for ten times as many: {title}", "At most 11", growth)
            if make in (cases.reservoir, cases.raster):
                share = bench.peak_bytes(larger, 4) / bench.peak_bytes(larger, 1)
                headline(
                    f"Largest of 4 ranks, % of the memory of one: {larger.title}", "At most 40", 100 * share
                )
    if arguments.deck:
        with tempfile.TemporaryDirectory() as name:
            bench = Bench(arguments.program, Path(name))

            def whole(threads: int) -> float:
                return measure(bench.command("reservoir", arguments.deck, threads=threads)).wall_seconds

            seconds = median_figures({"1": partial(whole, 1), "2": partial(whole, 2)}, arguments.repeats)
            headline(f"Two threads against one: {arguments.deck.stem}", 1.7, seconds["1"] / seconds["2"])


if __name__ == "__main__":
    main()
