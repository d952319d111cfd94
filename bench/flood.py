#!/usr/bin/env python3
"""Time `fluvia flood` against ANUGA, on a wet raster, over sub-grid terrain, and as cases grow."""

from __future__ import annotations

import argparse
import csv
import json
import math
import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray
from timing import INSTRUCTION_SETS, ROOT, Measurement, headline, in_turns, measure, speed_ups

GRAVITY = 9.8  # ANUGA's.
UPSTREAM, DOWNSTREAM = 10.0, 1.0


def stoker(speed: float) -> float:
    """The depth at x / t = `speed` after a dam breaks on a wet bed."""
    celerity = math.sqrt(GRAVITY * UPSTREAM)
    low, high = DOWNSTREAM, UPSTREAM
    for _ in range(50):
        depth = (low + high) / 2
        velocity = 2 * (celerity - math.sqrt(GRAVITY * depth))
        behind_bore = (depth - DOWNSTREAM) * math.sqrt(GRAVITY / 2 * (1 / depth + 1 / DOWNSTREAM))
        low, high = (depth, high) if velocity > behind_bore else (low, depth)
    if speed > depth * velocity / (depth - DOWNSTREAM):
        return DOWNSTREAM
    return min(max(max(2 * celerity - speed, 0) ** 2 / (9 * GRAVITY), depth), UPSTREAM)


@dataclass(frozen=True)
class Run:
    seconds: float  # CPU time of the steps: their share of the wall time, of the whole program's.
    steps: int
    whole: Measurement


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    repeats: int

    def run(
        self, case: str, *options: object, repeats: int = 0, environment: Mapping[str, str] | None = None
    ) -> Run:
        """The median of several runs; the first may compile the kernels."""
        (self.folder / "case.toml").write_text(case)
        command = [self.program, "flood", self.folder / "case.toml", "--out", self.folder / "out", "--force"]
        command += ["--quiet", "--device", "cpu", "--threads", "1"]
        runs = []
        for _ in range(repeats or self.repeats):
            whole = measure([*command, *options], environment)
            record = json.loads((self.folder / "out" / "run.json").read_text())
            share = min(whole.cpu_seconds / whole.wall_seconds, 1)
            runs.append(Run(record["seconds"]["steps"] * share, record["counts"]["steps"], whole))
        return sorted(runs, key=lambda run: run.whole.cpu_seconds)[(len(runs) - 1) // 2]

    def raster(self, name: str, size: int, value: Callable[[int, int], float]) -> None:
        with (self.folder / name).open("w") as file:
            file.write(f"ncols {size}\nnrows {size}\nxllcorner 0\nyllcorner 0\ncellsize 1\n")
            for y in range(size):
                file.write(" ".join(f"{value(x, y):.3f}" for x in range(size)) + "\n")

    def table(self, name: str, header: str, rows: list[tuple[object, ...]], separator: str) -> None:
        (self.folder / name).write_text("\n".join([header, *(separator.join(map(str, r)) for r in rows)]))

    def channel(self, length: int, width: int) -> tuple[list[tuple[float, float]], list[tuple[int, ...]]]:
        """Writes mesh.node: squares of 1 m, each cut into four triangles."""
        nodes = [(x - length / 2, float(y)) for y in range(width + 1) for x in range(length + 1)]
        triangles: list[tuple[int, ...]] = []
        for y in range(width):
            for x in range(length):
                a = y * (length + 1) + x
                ring = [a, a + 1, a + length + 2, a + length + 1]
                triangles += [(ring[k - 1], ring[k], len(nodes)) for k in range(4)]
                nodes.append((x + 0.5 - length / 2, y + 0.5))
        self.table("mesh.node", f"{len(nodes)} 2 0 0", [(k, *node) for k, node in enumerate(nodes)], " ")
        self.table("mesh.ele", f"{len(triangles)} 3 0", [(k, *t) for k, t in enumerate(triangles)], " ")
        return nodes, triangles


def against_anuga(bench: Bench, python: str) -> None:
    """A dam break in a channel."""
    length, width, end = 400, 32, 10.0
    nodes, triangles = bench.channel(length, width)
    centres = [[sum(nodes[n][axis] for n in t) / 3 for axis in (0, 1)] for t in triangles]
    depths = [UPSTREAM if x < 0 else DOWNSTREAM for x, _ in centres]
    sampled = range(4 * length * (width // 2), 4 * length * (width // 2 + 1))
    exact = [stoker(centres[k][0] / end) for k in sampled]

    def report(name: str, seconds: float, steps: int, found: list[float]) -> None:
        error = sum(abs(a - b) for a, b in zip(found, exact, strict=True)) / sum(exact)
        print(f"  {name:18} {seconds:6.2f} s {steps:5} steps  L1 error {error:.2e}")

    bench.table("depth.csv", "cell,depth", list(enumerate(depths, 1)), ",")
    bench.table("points.csv", "id,x,y", [(k, *centres[k]) for k in sampled], ",")
    our_case = (
        "terrain = {mesh = 'mesh.node', manning = 0}\ninitial.depth = 'depth.csv'\noutput.formats = []\n"
        f"physics.gravity = {GRAVITY}\ntime.end = {end}\ngauges.file = 'points.csv'"
    )
    case, result = bench.folder / "anuga.json", bench.folder / "result.json"
    case.write_text(json.dumps({"nodes": nodes, "triangles": triangles, "depths": depths, "end": end}))

    def anuga(scheme: str) -> dict[str, Any]:
        script = ROOT / "bench" / "flood_peers" / "anuga_dam_break.py"
        measure([python, script, case, result, scheme], {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
        return dict(json.loads(result.read_text()))

    def fluvia(environment: Mapping[str, str]) -> dict[str, Any]:
        run = bench.run(our_case, repeats=1, environment=environment)
        with (bench.folder / "out" / "gauges.csv").open() as file:
            found = dict(zip(sampled, (float(row["depth"]) for row in csv.DictReader(file)), strict=True))
        return {"seconds": run.seconds, "steps": run.steps, "depths": found}

    programs = {name: partial(fluvia, environment) for name, environment in INSTRUCTION_SETS.items()}
    programs |= {f"ANUGA's {scheme}": partial(anuga, scheme) for scheme in ("DE0", "DE1")}
    print(f"Dam break on {len(triangles)} triangles")
    seconds = {}
    for name, runs in in_turns(programs, bench.repeats).items():
        seconds[name] = statistics.median(run["seconds"] for run in runs)
        report(name, seconds[name], runs[0]["steps"], [runs[0]["depths"][k] for k in sampled])
    headline("Flood on triangles against ANUGA's DE0", 12, *speed_ups(seconds, "ANUGA's DE0"))


def round_dam_break(bench: Bench, size: int) -> None:
    """Writes the rasters, with an uneven bed."""
    middle = size / 2
    bench.raster("dem.asc", size, lambda x, y: 0.2 * math.sin(x / 20) * math.cos(y / 30))
    bench.raster("level.asc", size, lambda x, y: 4 if math.hypot(x - middle, y - middle) < size / 5 else 2)


def wet_raster(bench: Bench) -> None:
    size = 1000
    round_dam_break(bench, size)
    print(f"Wet raster of {size} x {size}, second order, million cell steps a second")
    for precision in ("double", "single"):
        for manning in (0, 0.03):
            run = bench.run(
                f"terrain = {{dem = 'dem.asc', manning = {manning}}}\ninitial.level = 'level.asc'\n"
                f"time.end = 4\noutput.formats = []\nscheme.precision = '{precision}'"
            )
            print(f"  {precision}, Manning's n {manning:4}: {size**2 * run.steps / run.seconds / 1e6:5.1f}")


def river(bench: Bench) -> None:
    """The river example on cells of 8 m, against a run of 15 minutes on the DEM's cells of 1 m."""
    measure([sys.executable, ROOT / "examples/flood/river/make_river.py", bench.folder])
    case = (bench.folder / "river.toml").read_text()
    out = bench.folder / "out"

    def solve(cell_size: int, repeats: int) -> tuple[float, dict[str, float], NDArray[np.float32]]:
        """The CPU seconds of the whole program, and the peak levels at the gauges and as a map."""
        size = ["--set", f"terrain.cell_size={cell_size}"]
        bench.run(case, *size, "--steps", 1, repeats=1)  # Compiles the kernels.
        run = bench.run(case, *size, repeats=repeats)
        error = json.loads((out / "run.json").read_text())["figures"]["water_balance_error"]
        seconds = run.whole.cpu_seconds
        print(f"  cells of {cell_size} m: {seconds:6.2f} s, {run.steps} steps, balance error {error:.1e}")
        with (out / "peaks.csv").open() as file, rasterio.open(out / "max_level.tif") as levels:
            peaks = {row["id"]: float(row["max_level"]) for row in csv.DictReader(file)}
            with rasterio.open(out / "max_depth.tif") as depths:
                return seconds, peaks, np.where(depths.read(1) > 0.1, levels.read(1), np.nan)

    print("The river example, on sub-grid terrain and on the DEM's cells")
    coarse_seconds, coarse_peaks, coarse_map = solve(8, bench.repeats)
    fine_seconds, fine_peaks, fine_map = solve(1, 1)
    print(f"  sub-grid terrain is {fine_seconds / coarse_seconds:.0f} times as fast")
    at_gauges = max(abs(coarse_peaks[name] - level) for name, level in fine_peaks.items())
    print(f"  peak levels at the {len(fine_peaks)} gauges differ by at most {at_gauges:.3f} m")
    in_both = ~np.isnan(coarse_map + fine_map)
    in_either = ~np.isnan(np.fmax(coarse_map, fine_map))
    gaps = abs(coarse_map - fine_map)[in_both]
    print(f"  of the ground that either floods by 0.1 m, both flood {in_both.sum() / in_either.sum():.1%}")
    print(f"  there, {np.mean(gaps < 0.1):.1%} of the peaks are within 0.1 m")
    print(f"  and they differ by {gaps.mean():.3f} m on average, and by {gaps.max():.2f} m at most")


def memory(bench: Bench) -> None:
    """With a map of roughness, a checkpoint and all GeoTIFFs."""
    size = 5000
    header = f"ncols {size}\nnrows {size}\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    (bench.folder / "dem.asc").write_text(header + ("0 1 " * (size // 2) + "\n") * size)
    bench.raster("n.asc", 1, lambda x, y: 0.03)
    (bench.folder / "n.asc").write_text(
        (bench.folder / "n.asc").read_text().replace("size 1", f"size {size}")
    )
    case = "terrain = {dem = 'dem.asc', manning = 'n.asc'}\ninitial.level = 2\ntime.end = 100"
    peak = bench.run(case, "--steps", 2, repeats=1).whole.peak_bytes
    print(f"Raster of {size} x {size}: {peak / size**2:.0f} bytes a cell at the peak")


def growth(bench: Bench) -> None:
    """The CPU time of a whole run, over that of one a tenth as large."""

    def points(scale: int, kind: str) -> float:
        length = 400 * scale
        bench.channel(length, 10)
        places = [(k / 2 - length / 2 + 0.3, 1 + k % 8) for k in range(2 * length)]
        bench.table("points.csv", "id,x,y", [(k, *place) for k, place in enumerate(places)], ",")
        inflows = "".join(f"[[inflow]]\nx = {x}\ny = {y}\nradius = 1\ndischarge = 1e-3\n" for x, y in places)
        case = "terrain = {mesh = 'mesh.node', manning = 0}\ntime.end = 0.01\noutput.formats = []\n"
        return bench.run(
            case + (inflows if kind == "inflows" else "gauges.file = 'points.csv'")
        ).whole.cpu_seconds

    def frames(scale: int) -> float:
        bench.channel(2, 1)
        case = "terrain = {mesh = 'mesh.node', manning = 0}\noutput = {every = 1, formats = ['vtk']}\n"
        return bench.run(f"{case}time.end = {500 * scale}").whole.cpu_seconds

    print("The cost of ten times as many")
    for kind in ("gauges", "inflows"):
        print(f"  {kind} and triangles: {points(10, kind) / points(1, kind):.1f}")
    print(f"  frames: {frames(10) / frames(1):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["anuga", "raster", "river", "memory", "growth"])
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    parser.add_argument(
        "--anuga", metavar="PYTHON", help="a Python in which `pip install anuga` has been run"
    )
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.program, Path(folder), options.repeats)
        if options.only in (None, "anuga"):
            if options.anuga:
                against_anuga(bench, options.anuga)
            else:
                print("ANUGA is left out; name its Python with --anuga")
        if options.only in (None, "raster"):
            wet_raster(bench)
        if options.only in (None, "river"):
            river(bench)
        if options.only in (None, "memory"):
            memory(bench)
        if options.only in (None, "growth"):
            growth(bench)


if __name__ == "__main__":
    main()
