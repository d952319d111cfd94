#!/usr/bin/env python3
"""Measure how a run's CPU time grows with ten times the frames, equations, gauges or inflows.

Each case is a whole run on one thread, with its kernels in the cache. The equations are also run with an
empty cache, which adds the C++ compiler's time. Gauges and inflows grow with the cells that they lie on.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import ROOT, measure

Files = dict[str, str]


def frames(count: int) -> Files:
    case = "physics.gamma = 1.5\ninitial = {rho = 1, p = 1}\n"
    case += f"grid = {{boundary = 'periodic', x = [0, 1], cells = [8]}}\ntime.end = {count / 100}\n"
    return {"case.toml": case + "output.every = 0.01\n"}


def equations(count: int) -> Files:
    """A ring of states, each with a parameter and an exponential."""
    model = "".join(f"dx{k} = exp(-x{(k + 1) % count}) - a{k} * x{k}\n" for k in range(count))
    values = "".join(f"initial.x{k} = 1\nparameters.a{k} = {1 + k / count}\n" for k in range(count))
    return {"case.toml": "model.equations = 'model.txt'\ntime.end = 1\n" + values, "model.txt": model}


def gauges(count: int) -> Files:
    """A strip of triangles, with a gauge in every twentieth."""
    columns = 10 * count
    nodes = "".join(f"{k} {k // 2} {k % 2} 0\n" for k in range(2 * columns + 2))
    triangles = "".join(f"{k} {k} {k + 1} {k + 2}\n" for k in range(2 * columns))
    return {
        "case.toml": "terrain = {mesh = 'strip.node', manning = 0.03}\ntime.end = 0.01\n"
        "output.formats = ['vtk']\ngauges.file = 'gauges.csv'\n",
        "strip.node": f"{2 * columns + 2} 2 1 0\n{nodes}",
        "strip.ele": f"{2 * columns} 3 0\n{triangles}",
        "gauges.csv": "id,x,y\n" + "".join(f"g{k},{10 * k + 0.3},0.3\n" for k in range(count)),
    }


def inflows(count: int) -> Files:
    """A raster with an inflow in each row."""
    case = "terrain = {dem = 'bed.asc', manning = 0.03}\ntime.end = 0.1\n"
    case += "".join(
        f"[[inflow]]\nx = 1030\ny = {k + 0.5}\nradius = 2\ndischarge = 0.1\n" for k in range(count)
    )
    header = f"ncols 60\nnrows {count}\nxllcorner 1000\nyllcorner 0\ncellsize 1\n"
    return {"case.toml": case, "bed.asc": header + ("0 " * 60 + "\n") * count}


def cpu_seconds(program: Path, solver: str, files: Files, compiles: bool) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in files.items():
            (folder / file).write_text(text)
        command = [program, solver, folder / "case.toml", "--out", folder / "out", "--force"]
        command += ["--device", "cpu", "--threads", "1"]
        if compiles:
            return measure(command, {"FLUVIA_CACHE_DIR": str(folder / "cache")}).cpu_seconds
        return min(measure(command).cpu_seconds for _ in range(2))


KINDS: dict[str, tuple[str, Callable[[int], Files], int]] = {
    "frames": ("mhd", frames, 500),
    "equations": ("ode", equations, 100),
    "equations, compiled": ("ode", equations, 100),
    "gauges": ("flood", gauges, 1000),
    "inflows": ("flood", inflows, 1000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"any of: {'; '.join(KINDS)}")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    arguments = parser.parse_args()
    print("| What grows | From | Seconds | With ten times as many | Ratio |\n|---|---|---|---|---|")
    for kind in arguments.kinds or KINDS:
        solver, make, count = KINDS[kind]
        few, many = (
            cpu_seconds(arguments.program, solver, make(size), kind.endswith("compiled"))
            for size in (count, 10 * count)
        )
        print(f"| {kind} | {count} | {few:.2f} | {many:.2f} | {many / few:.1f} |", flush=True)


if __name__ == "__main__":
    main()
