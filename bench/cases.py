"""A case for each solver, large by default and of any size."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cfd
import flood
import ode
from cfd_box import box
from timing import ROOT


@dataclass(frozen=True)
class Case:
    solver: str
    title: str
    items: int  # Cells, elements or runs.
    steps: int
    words: Callable[[int], list[object]]  # The arguments for a number of steps.


def stepped(file: Path, text: str, *options: str) -> Callable[[int], list[object]]:
    file.write_text(text)
    return lambda count: [file, f"--steps={count}", *options]


def reservoir(folder: Path, side: int = 64) -> Case:
    """The waterflood of the examples, on a finer grid whose permeability varies from cell to cell."""
    numbers = random.Random(1)
    factors = "\n".join(f"{20 * math.exp(numbers.gauss(0, 1.5)):.3g}" for _ in range(side**3))
    text = (ROOT / "examples/reservoir/MATCH.DATA").read_text()
    for old, new in (
        ("20 20 1 /", f"{side} {side} {side} /"),
        ("DZ 10 /\nTOPS 1800 /", "DZ 2 /"),
        ("PERMX 150 /", "TOPS 1800 4* 1 1 /"),
        ("2* 1 1 OPEN", f"2* 1 {side} OPEN"),
        (" 20 ", f" {side} "),
        ("RATE 80", "RATE 8000"),
        ("COPY\n", f"PERMX\n{factors} /\nCOPY\n"),
    ):
        text = text.replace(old, new)
    words = stepped(folder / "BOX.DATA", text, "--set=output.fields=none")
    return Case("reservoir", f"{side}³ cells of oil and water", side**3, 6, words)


def water(folder: Path, title: str, cells: int, start: str) -> Case:
    text = f"{start}\nterrain.manning = 0.03\ntime.end = 100\noutput.formats = []"
    return Case("flood", title, cells, 100, stepped(folder / "case.toml", text))


def raster(folder: Path, side: int = 1440) -> Case:
    flood.round_dam_break(flood.Bench(Path(), folder, 1), side)
    start = "terrain.dem = 'dem.asc'\ninitial.level = 'level.asc'"
    return water(folder, f"{side}² wet cells", side**2, start)


def triangles(folder: Path, side: int = 300) -> Case:
    count = len(flood.Bench(Path(), folder, 1).channel(side, side)[1])
    start = "terrain.mesh = 'mesh.node'\ninitial = {depth = 2, u = 1}"
    return water(folder, f"{count:,} triangles", count, start)


def batch(folder: Path, side: int = 100) -> Case:
    (folder / "model.txt").write_text(ode.LORENZ[0])

    def words(count: int) -> list[object]:
        case = ode.LORENZ[1].replace("100000", str(count * side**2)).replace("end = 1", "end = 200")
        (folder / "case.toml").write_text(f"model.equations = 'model.txt'\n{case}")
        return [folder / "case.toml"]

    return Case("ode", f"{side**2:,} Lorenz runs to t = 200", side**2, 10, words)


def vortex(folder: Path, side: int = 24) -> Case:
    (folder / "box.msh").write_text(box("hex", side))
    title = f"{side}³ hexahedra of order 3"
    return Case("cfd", title, side**3, 15, lambda n: [folder / "box.msh", cfd.write_case(folder, n)])


def plasma(folder: Path, side: int = 96) -> Case:
    sizes = "".join(f"M{axis} {side}\nH{axis} 4\n" for axis in "xyz")
    text = f"problem Alfven\n{sizes}nStep 1000\ntOut 1\n"
    words = stepped(folder / "wave.par", text, "--set=output.formats=[]")
    return Case("mhd", f"{side}³ cells", side**3, 8, words)


CASES = {case.__name__: case for case in (reservoir, raster, triangles, batch, vortex, plasma)}

# The sides of a case small enough to count operations in, of one that exceeds the processor's cache, and of
# one with ten times the items of that.
SIDES: dict[Callable[[Path, int], Case], tuple[int, int, int]] = {
    reservoir: (20, 46, 99),
    raster: (120, 1200, 3795),
    triangles: (40, 250, 791),
    batch: (3, 40, 126),
    vortex: (4, 16, 35),
    plasma: (32, 64, 138),
}
