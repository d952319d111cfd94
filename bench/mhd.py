#!/usr/bin/env python3
"""Measure cell steps a second and bytes a cell for the diagonal Alfven wave, with RK3 and MP5.

The rate is from the CPU time of two runs that differ only in their number of steps. `--dpecho` names a DPEcho
program, which then runs the same parameter files.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import ROOT, Measurement, measure


def rate(run: Callable[[int], Measurement], cells: int, steps: int, on_cpu: bool) -> tuple[float, int]:
    """Cell steps a second, and the peak of resident memory."""
    run(1)  # Fills the kernel cache.
    short, long = run(1), run(1 + steps)
    seconds = long.cpu_seconds - short.cpu_seconds if on_cpu else long.wall_seconds - short.wall_seconds
    return cells * steps / seconds, long.peak_bytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    parser.add_argument("--dpecho", type=Path)
    parser.add_argument("--device", default="cpu", help="any other is timed by the clock on the wall")
    parser.add_argument("--side", type=int, default=64)
    parser.add_argument("--steps", type=int, default=20)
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

        for precision in ("double", "single"):
            flags = ["--out", "out", "--force", "--quiet", "--threads", "1", "--device", options.device]
            flags += ["--precision", precision, "--set", "output.formats=[]"]

            def ours(steps: int, flags: list[str] = flags) -> Measurement:
                return measure([program, "mhd", parameters(steps), *flags])

            speed, peak = rate(ours, cells, options.steps, options.device == "cpu")
            held = json.loads(Path("out/run.json").read_text())["counts"]["device_bytes"]
            print(
                f"Fluvia, {precision}: {speed / 1e6:.2f} million cell steps/s; "
                f"{held / cells:.0f} bytes a cell on the device, {peak / cells:.0f} in the whole process"
            )
        if dpecho:
            speed, peak = rate(lambda steps: measure([dpecho, parameters(steps)]), cells, options.steps, True)
            print(f"DPEcho: {speed / 1e6:.2f} million cell steps/s; {peak / cells:.0f} bytes a cell")


if __name__ == "__main__":
    main()
