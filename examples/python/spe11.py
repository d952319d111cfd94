"""The storage benchmarks SPE11B and SPE11C at any resolution, with their reporting files.

    python spe11.py b spe11a.geo --cells 210 1 30 --out spe11b
    python spe11.py c spe11a.geo --cells 84 25 30 --out spe11c

The numbers are those of Nordbotten, Fernø, Flemisch, Kovscek and Lie (2024), "The 11th Society of Petroleum
Engineers Comparative Solution Project: Problem Definition". The outlines of the facies come from the
benchmark's own file spe11a.geo, which its organisers publish.
"""

import argparse
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fluvia import reservoir as rs

Array = NDArray[np.float64]
YEAR = 365  # days
WAIT = 1000  # The years before the injection.
TOP = 2000  # The depth of z = 1200 m.
MILLIDARCY = 9.869233e-16

# By facies. The last has no pores; a trace of them lets it conduct heat.
PERMEABILITY = np.array([1e-16, 1e-13, 2e-13, 5e-13, 1e-12, 2e-12, 1e-20])
POROSITY = np.array([0.1, 0.2, 0.2, 0.2, 0.25, 0.35, 1e-6])
IMMOBILE_WATER = np.array([0.32, 0.14, 0.12, 0.12, 0.12, 0.1, 0.1])
ROCK_CONDUCTIVITY = np.array([1.9, 1.25, 1.25, 1.25, 0.92, 0.26, 2])
WATER_CONDUCTIVITY = 0.65

# A cell's region, less one, is the sum of those of these that it belongs to.
BOX_A, BOX_B, SEAL, BOUNDARY = 1, 2, 4, 8


def facies_at(geometry: str, x: Array, z: Array) -> NDArray[np.int_]:
    """From 0. The file has the laboratory's size, which is 3000 times as narrow and 1000 times as low."""

    def entities(kind: str) -> dict[int, list[float]]:
        found = re.findall(rf"{kind}\((?:\"[^\"]*\", *)?(\d+)\) *= *\{{([^}}]*)\}}", geometry)
        return {
            int(tag): [float(word) for word in text.split(",") if "cl" not in word] for tag, text in found
        }

    points, lines, loops = entities("Point"), entities("Line"), entities("Curve Loop")
    surfaces = entities("Plane Surface")
    facies = np.full(x.shape, -1)
    for number, members in entities("Physical Surface").items():
        for surface in members:
            inside = np.zeros(x.shape, bool)
            for line in (line for loop in surfaces[int(surface)] for line in loops[int(loop)]):
                (x0, z0), (x1, z1) = (
                    np.multiply(points[int(end)][:2], (3000, 1000)) for end in lines[abs(int(line))]
                )
                if z0 != z1:
                    inside ^= ((z0 > z) != (z1 > z)) & (x < x0 + (z - z0) * (x1 - x0) / (z1 - z0))
            facies[inside] = number - 1
    if (facies < 0).any():
        raise SystemExit("the geometry does not cover the benchmark's domain; give the file spe11a.geo")
    return facies


def curves(facies: int) -> Array:
    """The rows of SGWFN, which crowd where the capillary pressure bends."""
    immobile = IMMOBILE_WATER[facies]
    shares = np.concatenate([[0], np.geomspace(1e-6, 0.02, 30), np.linspace(0.03, 1, 98)])
    gas = np.unique(np.round(np.append((1 - immobile) * (1 - shares), [0.1, 1]), 12))
    share = np.maximum((1 - gas - immobile) / (1 - immobile), 1e-30)
    entry = 0 if facies == 6 else 6.12e-3 * math.sqrt(POROSITY[facies] / PERMEABILITY[facies])
    bars = [300 * math.erf(entry * s ** (-1 / 1.5) / 3e7 * math.sqrt(math.pi) / 2) for s in share]
    return np.column_stack([gas, np.maximum((gas - 0.1) / 0.9, 0) ** 1.5, np.round(share**1.5, 12), bars])


@dataclass
class Benchmark:
    """Arrays are by i, j and k, with k downwards. `w` is the height before the domain is arched."""

    version: str
    shape: tuple[int, int, int]
    geometry: str

    def __post_init__(self) -> None:
        self.is_arched = self.version == "c"
        self.size = np.array([8400, 5000 if self.is_arched else 1, 1200])
        self.step = self.size / self.shape
        self.x, self.y, below = np.meshgrid(
            *((np.arange(n) + 0.5) * h for n, h in zip(self.shape, self.step, strict=True)), indexing="ij"
        )
        self.w = 1200 - below
        self.facies = np.broadcast_to(facies_at(self.geometry, self.x[:, :1], self.w[:, :1]), self.shape)
        self.porosity = POROSITY[self.facies]
        self.extra_volume = self._boundary_volumes()

    def lift(self, y: Array | float) -> Array:
        return np.asarray(self.is_arched * (150 * (1 - (y / 2500 - 1) ** 2) + y / 500))

    def box(self, x0: float, x1: float, z0: float, z1: float) -> NDArray[np.bool_]:
        z = self.w + self.lift(self.y) - 150 * self.is_arched
        return (x0 < self.x) & (self.x < x1) & (z0 < z) & (z < z1)

    def cell(self, x: float, y: float, w: float) -> tuple[int, ...]:
        """Counting from 1."""
        return tuple(int(k) + 1 for k in np.array([x, y, 1200 - w]) // self.step)

    def _boundary_volumes(self) -> Array:
        area = np.zeros(self.shape)
        for end in 0, -1:
            area[end] += self.step[1] * self.step[2]
            area[:, end] += self.is_arched * self.step[0] * self.step[2]
        return 5e4 * area * np.isin(self.facies, [1, 2, 3, 4])

    def regions(self) -> NDArray[np.int_]:
        parts = BOX_A * self.box(3300, 8300, -1e4, 600) + BOX_B * self.box(100, 3300, 600, 1e4)
        return np.asarray(1 + parts + SEAL * (self.facies == 0) + BOUNDARY * (self.extra_volume > 0))

    def observed_cells(self) -> list[tuple[int, ...]]:
        return [self.cell(x, self.size[1] / 2, w) for x, w in ((4500, 500), (5100, 1100))]

    def source(self, well: int, is_open: bool) -> str:
        """Well 1 is level, and well 2 follows the arch."""
        along = 1000.5 + np.arange(3000) if self.is_arched else np.array([0.5])
        places = [
            self.cell(2700, y, 300 - float(self.lift(y))) if well == 1 else self.cell(5100, y, 700)
            for y in along
        ]
        rate = is_open * (50 if self.is_arched else 0.035) * 86400 / len(along)
        rows = (
            f"{i} {j} {k} GAS {rate * places.count((i, j, k))} 1* 10 /\n" for i, j, k in sorted(set(places))
        )
        return f"SOURCE\n{''.join(rows)}/\n"

    def model(self, years: float) -> rs.Model:
        x, y, below = np.meshgrid(
            *(np.arange(n + 1) * h for n, h in zip(self.shape, self.step, strict=True)), indexing="ij"
        )
        permeability = PERMEABILITY[self.facies] / MILLIDARCY
        conductivity = (1 - self.porosity) * ROCK_CONDUCTIVITY[
            self.facies
        ] + self.porosity * WATER_CONDUCTIVITY
        nx, ny, nz = self.shape
        events = {
            0: self.source(1, True),
            25: self.source(2, True),
            50: self.source(1, False) + self.source(2, False),
        }
        model = rs.Model(
            rs.CornerPoints(np.stack([x, y, TOP + below - self.lift(y)], -1)),
            rs.Rock(
                self.porosity,
                permeability,
                permeability / 10,
                conductivity=86.4 * conductivity,
                heat_capacity=2125,
                kind=self.facies,
            ),
            rs.StoredGas("co2", [curves(facies) for facies in range(7)], diffuses=True),
            rs.Equilibrium(300, TOP + 900, temperature=62.5, gradient=0.025),
            [],
            days=[WAIT * YEAR, (WAIT + years) * YEAR],
            schedule={(WAIT + year) * YEAR: [text] for year, text in events.items() if year < years},
            summary=["RGKMO", "RGKTR", "RGMDS", "RGMIP"],
            keywords={
                "GRID": f"DISPERC\n{nx * ny * nz}*10 /\n"
                f"BCCON\n1 1 {nx} 1 {ny} 1 1 K- /\n2 1 {nx} 1 {ny} {nz} {nz} K+ /\n/",
                "PROPS": "DIFFAWAT\n8.64e-5 8.64e-5 /\nDIFFAGAS\n1.728e-3 1.728e-3 /",
                "SOLUTION": "RPTRST\nBASIC=2 DEN FIP PWAT RSWSAT /",
                "SUMMARY": "FGMIP\nBWPR\n"
                + "".join(f"{i} {j} {k} /\n" for i, j, k in self.observed_cells())
                + "/",
                # In the arch, each face keeps the temperature that its cell has at the start.
                "SCHEDULE": "BCPROP\n"
                + ("1 THERMAL /\n2 THERMAL /" if self.is_arched else "1 THERMAL 3* 40 /\n2 THERMAL 3* 70 /")
                + "\n/",
            },
        )
        model["PORV"] = self.porosity * (self.step.prod() + self.extra_volume)
        model["FIPNUM"] = self.regions()
        return model


def mass_fraction(ratio: Array, solute_density: float, solvent_density: float) -> Array:
    return ratio * solute_density / (ratio * solute_density + solvent_density)


CO2_DENSITY, WATER_DENSITY = 1.8682, 999.02  # At the surface.


def measurables(case: Benchmark, simulation: rs.Simulation) -> list[float]:
    """A row of the time series, without its time."""
    values = simulation.summary

    def mass(vector: str, part: int) -> float:
        return sum(values.get(f"{vector}:{code + 1}", 0) for code in range(16) if code & part == part)

    row = [1e5 * values[f"BWPR:{i}_{j}_{k}"] for i, j, k in case.observed_cells()]
    for box in BOX_A, BOX_B:
        row += [mass("RGKMO", box), mass("RGKTR", box), mass("RGMDS", box), mass("RGMIP", box | SEAL)]
    dissolved, most = (
        mass_fraction(simulation.field(name), CO2_DENSITY, WATER_DENSITY) for name in ("RSW", "RSWSAT")
    )
    slopes = [
        np.gradient(dissolved / most, case.step[axis], axis=axis) for axis in range(3) if case.shape[axis] > 1
    ]
    convection = case.step.prod() * np.linalg.norm(slopes, axis=0)[case.box(3300, 7800, 100, 400)].sum()
    return [*row, convection, mass("RGMIP", SEAL), mass("RGMIP", BOUNDARY)]


def write_map(case: Benchmark, simulation: rs.Simulation, file: Path) -> None:
    """Each cell of the reporting grid takes the values at its centre, and its share of the mass."""
    counts = (168, 100, 120) if case.is_arched else (840, 1, 120)
    steps = case.size / counts
    w, y, x = (
        a.ravel()
        for a in np.meshgrid(*((np.arange(counts[a]) + 0.5) * steps[a] for a in (2, 1, 0)), indexing="ij")
    )
    cells = tuple((np.array([x, y, 1200 - w]) // case.step[:, None]).astype(int))
    field = simulation.field
    columns = {
        "pressure [Pa]": 1e5 * field("PWAT"),
        "gas saturation [-]": field("SGAS"),
        "mass fraction of CO2 in liquid [-]": mass_fraction(field("RSW"), CO2_DENSITY, WATER_DENSITY),
        "mass fraction of H20 in vapor [-]": mass_fraction(field("RVW"), WATER_DENSITY, CO2_DENSITY),
        "phase mass density gas [kg/m3]": field("GAS_DEN"),
        "phase mass density water [kg/m3]": field("WAT_DEN"),
        "total mass CO2 [kg]": CO2_DENSITY * field("FIPGAS") * steps.prod() / case.step.prod(),
        "temperature [C]": field("TEMP"),
    }
    places = {"x [m]": x, "y [m]": y, "z [m]": w} if case.is_arched else {"x [m]": x, "z [m]": w}
    table = np.column_stack([*places.values(), *(values[cells] for values in columns.values())])
    np.savetxt(file, table, "%.6e", ", ", header=", ".join([*places, *columns]))


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("version", choices=["b", "c"])
    parser.add_argument("geometry", type=Path, help="the benchmark's spe11a.geo")
    parser.add_argument("--cells", type=int, nargs=3, required=True, help="along x, y and z")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--years", type=float, default=1000, help="since the injection has begun")
    parser.add_argument("--every", type=float, default=0.1, help="the years between two rows of the series")
    parser.add_argument("--no-maps", action="store_true")
    arguments = parser.parse_args(words)
    case = Benchmark(
        arguments.version, tuple(arguments.cells), arguments.geometry.read_text(encoding="utf-8")
    )
    map_years = (
        {*range(0, 51, 5), 75, *range(100, 501, 50), *range(600, 1001, 100)}
        if case.is_arched
        else set(range(0, 1001, 5))
    )
    arguments.out.mkdir(parents=True, exist_ok=True)

    rows = []
    with rs.Simulation(case.model(arguments.years)) as simulation:
        for year in np.round(np.arange(0, arguments.years + 1e-6, arguments.every), 9):
            simulation.step((WAIT + year) * YEAR - simulation.days)
            rows.append([year * YEAR * 86400, *measurables(case, simulation)])
            if year in map_years and not arguments.no_maps:
                write_map(
                    case, simulation, arguments.out / f"spe11{case.version}_spatial_map_{year:.0f}y.csv"
                )
    masses = [f"{kind}{box} [kg]" for box in "AB" for kind in ("mob", "imm", "diss", "seal")]
    header = ["t [s]", "p1 [Pa]", "p2 [Pa]", *masses, "M_C [m]", "sealTot [kg]", "boundaryCO2 [kg]"]
    np.savetxt(
        arguments.out / f"spe11{case.version}_time_series.csv", rows, "%.6e", ", ", header=", ".join(header)
    )


if __name__ == "__main__":
    main()
