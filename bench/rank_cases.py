"""A large case for each solver, for the comparison of ranks."""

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
    steps: int
    words: Callable[[int], list[object]]  # The arguments for a number of steps.


def stepped(solver: str, title: str, steps: int, file: Path, text: str, *options: str) -> Case:
    file.write_text(text)
    return Case(solver, title, steps, lambda count: [file, f"--steps={count}", *options])


def reservoir(folder: Path) -> Case:
    """The waterflood of the examples, on a finer grid whose permeability varies from cell to cell."""
    numbers = random.Random(1)
    factors = "\n".join(f"{math.exp(numbers.gauss(0, 1.5)):.3g}" for _ in range(64**3))
    text = (ROOT / "examples/reservoir/MATCH.DATA").read_text().replace("20 20 1 /", "64 64 64 /")
    text = text.replace("DZ 10 /\nTOPS 1800 /", "DZ 2 /\nTOPS 1800 4* 1 1 /").replace(
        "2* 1 1 OPEN", "2* 1 64 OPEN"
    )
    text = text.replace("COPY\n", f"PERMX\n{factors} /\nMULTIPLY\nPERMX 20 /\n/\nCOPY\n").replace(
        " 20 ", " 64 "
    )
    text = text.replace("RATE 80", "RATE 8000").replace("PERMX 64 /", "PERMX 20 /")
    return stepped(
        "reservoir", "64³ cells of oil and water", 6, folder / "BOX.DATA", text, "--set=output.fields=none"
    )


def water(folder: Path, title: str, start: str) -> Case:
    text = f"{start}\nterrain.manning = 0.03\ntime.end = 100\noutput.formats = []"
    return stepped("flood", title, 100, folder / "case.toml", text)


def raster(folder: Path) -> Case:
    size = flood.round_dam_break(flood.Bench(Path(), folder, 1))
    return water(folder, f"{size}² wet cells", "terrain.dem = 'dem.asc'\ninitial.level = 'level.asc'")


def triangles(folder: Path) -> Case:
    count = len(flood.Bench(Path(), folder, 1).channel(400, 200)[1])
    return water(folder, f"{count:,} triangles", "terrain.mesh = 'mesh.node'\ninitial = {depth = 2, u = 1}")


def batch(folder: Path) -> Case:
    (folder / "model.txt").write_text(ode.LORENZ[0])

    def words(count: int) -> list[object]:
        case = ode.LORENZ[1].replace("count = 100000", f"count = {count}0000").replace("end = 1", "end = 200")
        (folder / "case.toml").write_text(f"model.equations = 'model.txt'\n{case}")
        return [folder / "case.toml"]

    return Case("ode", "10,000 Lorenz runs to t = 200 a step", 10, words)


def vortex(folder: Path) -> Case:
    (folder / "box.msh").write_text(box("hex", 24))
    return Case(
        "cfd", "24³ hexahedra of order 3", 15, lambda n: [folder / "box.msh", cfd.write_case(folder, n)]
    )


def plasma(folder: Path) -> Case:
    sizes = "".join(f"M{axis} 96\nH{axis} 4\n" for axis in "xyz")
    text = f"problem Alfven\n{sizes}nStep 1000\ntOut 1\n"
    return stepped("mhd", "96³ cells", 8, folder / "wave.par", text, "--set=output.formats=[]")


CASES = {case.__name__: case for case in (reservoir, raster, triangles, batch, vortex, plasma)}
