#!/usr/bin/env python3
"""Time what has no peer beside release 0.1.0: a Newton iteration of the gas flood, and a wet raster."""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import cases
from reservoir_phases import PHASES
from timing import INSTRUCTION_SETS, ROOT, headline, measure, median_figures, speed_ups

RELEASE = "Release 0.1.0"
Record = dict[str, Any]


def compare(
    arguments: argparse.Namespace, words: list[object], out: Path, cost: Callable[[Record], float]
) -> dict[str, float]:
    def run(program: Path, environment: Mapping[str, str]) -> float:
        measure([program, *words, "--out", out, "--force", "--device=cpu", "--threads=1"], environment)
        return cost(json.loads((out / "run.json").read_text()))

    runs = {name: partial(run, arguments.program, variables) for name, variables in INSTRUCTION_SETS.items()}
    if arguments.release:
        runs[RELEASE] = partial(run, arguments.release, {})
    return median_figures(runs, arguments.repeats)


def newton_iteration(record: Record) -> float:
    return float(sum(record["seconds"][phase] for phase in PHASES) / record["counts"]["newton_iterations"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--release", type=Path, help="the program of commit e5a1527")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        deck = ROOT / "examples/reservoir/GAS_FLOOD.DATA"
        words: list[object] = ["reservoir", deck, "--steps=3", "--set=output.fields=none"]
        iteration = compare(arguments, words, folder / "gas", newton_iteration)
        headline("Gas flood, ms for a Newton iteration", "", *(1e3 * iteration[n] for n in INSTRUCTION_SETS))
        raster = cases.raster(folder, 1000)
        words = ["flood", *raster.words(raster.steps)]
        step = compare(arguments, words, folder / "flood", lambda run: run["seconds"]["steps"] / raster.steps)
        rates = (raster.items / step[name] / 1e6 for name in INSTRUCTION_SETS)
        headline("Wet raster with friction, million cell steps a second", "", *rates)
    if arguments.release:  # It cannot be kept to AVX2.
        headline("Gas flood against release 0.1.0", 3, speed_ups(iteration, RELEASE)[0])
        headline("Wet raster against release 0.1.0", 1.6, speed_ups(step, RELEASE)[0])


if __name__ == "__main__":
    main()
