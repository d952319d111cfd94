#!/usr/bin/env python3
"""Measure cell steps a second for the diagonal Alfven wave, with RK3 and MP5.

The rate is from the CPU time of two runs that differ only in their number of steps. `--dpecho` names a DPEcho
program, which then runs the same parameter files.
"""

from __future__ import annotations

import argparse
import contextlib
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import INSTRUCTION_SETS, ROOT, Measurement, headline, measure, median_figures, speed_ups


def seconds_of_steps(run: Callable[[int], Measurement], steps: int, on_cpu: bool) -> float:
    short, long = run(1), run(1 + steps)
    return long.cpu_seconds - short.cpu_seconds if on_cpu else long.wall_seconds - short.wall_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    parser.add_argument("--dpecho", type=Path)
    parser.add_argument("--device", default="cpu", help="any other is timed by the clock on the wall")
    parser.add_argument("--side", type=int, default=64)
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--precision", default="double")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    program = options.program.resolve()
    dpecho = options.dpecho.resolve() if options.dpecho else None
    cells = options.side**3

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):

        def parameters(steps: int) -> Path:
            file = Path("wave.par")
            sizes = "".join(f"M{axis} {options.side}\nH{axis} 4\n" for axis in "xyz")
            file.write_text(f"problem Alfven\n{sizes}nStep {steps}\ntOut 1\n")
            return file

        flags = ["--out", "out", "--force", "--quiet", "--threads", "1", "--device", options.device]
        flags += ["--precision", options.precision, "--set", "output.formats=[]"]

        def ours(name: str, steps: int) -> Measurement:
            return measure([program, "mhd", parameters(steps), *flags], INSTRUCTION_SETS[name])

        runs: dict[str, Callable[[int], Measurement]] = {
            name: partial(ours, name) for name in INSTRUCTION_SETS
        }
        if dpecho:
            runs["DPEcho"] = lambda steps: measure([dpecho, parameters(steps)])
        for run in runs.values():
            run(1)  # Fills the kernel cache.
        on_cpu = options.device == "cpu"
        timed = {name: partial(seconds_of_steps, run, options.steps, on_cpu) for name, run in runs.items()}
        seconds = median_figures(timed, options.repeats)
    for name, time in seconds.items():
        print(f"{name}: {cells * options.steps / time / 1e6:.2f} million cell steps/s")
    if dpecho:
        headline("MHD against DPEcho", 7, *speed_ups(seconds, "DPEcho"))


if __name__ == "__main__":
    main()
