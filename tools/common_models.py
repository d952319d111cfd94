"""The models whose kernels ship in the wheel, as the arguments of `fluvia cache fill`."""

from __future__ import annotations

import itertools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Words = list[str | Path]

OILS = {
    "constant": ("", "PVCDO\n200 1.1 1e-4 2 0 /\n"),
    "dead": ("", "PVDO\n100 1.11 2\n300 1.09 2.1 /\n"),
    "live": ("GAS\nDISGAS\n", "PVTO\n10 20 1.05 2 /\n100 250 1.3 1\n400 1.28 1.1 /\n/\n"),
}
DRY_GAS = "PVDG\n20 0.05 0.015\n400 0.003 0.03 /\n"


def examples(program: Path, folder: Path) -> Iterator[Words]:
    def ask(*words: str) -> list[str]:
        return subprocess.check_output([program, "example", *words], cwd=folder, text=True).splitlines()

    for name in [line.split()[0] for line in ask() if line.startswith("  ")]:
        yield [*ask(name)[-1].split()[1:]]


def black_oil(folder: Path) -> Iterator[Words]:
    """Oil and water, and live oil with gas, each with and without capillary pressure."""
    for (name, (phases, oil)), water_pc, gas_pc in itertools.product(OILS.items(), (0, 1), (0, 1)):
        if gas_pc and not (phases and water_pc):
            continue
        gas = f"{DRY_GAS}SGOF\n0 0 1 0\n0.8 1 0 {gas_pc} /\n" if phases else ""
        deck = folder / f"{name}{water_pc}{gas_pc}.DATA"
        deck.write_text(
            f"RUNSPEC\nDIMENS\n3 1 1 /\nMETRIC\nOIL\nWATER\n{phases}"
            "GRID\nEQUALS\nDX 10 /\nDY 10 /\nDZ 10 /\nTOPS 1000 /\nPORO 0.2 /\n"
            "PERMX 100 /\nPERMY 100 /\nPERMZ 100 /\n/\n"
            f"PROPS\n{oil}{gas}SWOF\n0.2 0 1 {water_pc}\n1 1 0 0 /\n"
            "PVTW\n200 1 4e-5 0.5 0 /\nDENSITY\n800 1000 1 /\nROCK\n200 5e-5 /\n"
            "SOLUTION\nEQUIL\n1000 200 1100 0 1000 /\n"
            "SCHEDULE\nWELSPECS\nP G 3 1 1* OIL /\n/\nCOMPDAT\nP 2* 1 1 OPEN 2* 0.2 /\n/\n"
            "WCONPROD\nP OPEN BHP 5* 190 /\n/\nTSTEP\n1 1 /\n"
        )
        yield ["reservoir", deck]


def floods(folder: Path) -> Iterator[Words]:
    """Each scheme on a raster and on triangles, and the river with its structures."""
    (folder / "bed.asc").write_text("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 0\n0 0\n")
    (folder / "bed.node").write_text("4 2 0 0\n0 0 0\n1 1 0\n2 1 1\n3 0 1\n")
    (folder / "bed.ele").write_text("2 3 0\n0 0 1 2\n1 0 2 3\n")
    for kind, bed in ("dem", "bed.asc"), ("mesh", "bed.node"):
        case = folder / f"{kind}.toml"
        case.write_text(f"terrain = {{{kind} = '{bed}', manning = 0.03}}\ninitial.depth = 1\ntime.end = 1\n")
        for precision, order, flux in itertools.product(("double", "single"), (1, 2), ("hllc", "roe")):
            scheme = {"precision": precision, "order": order, "flux": flux}
            yield ["flood", case, *(f"--set=scheme.{key}={value}" for key, value in scheme.items())]
    subprocess.run(
        [sys.executable, ROOT / "examples/flood/river/make_river.py", folder / "river"], check=True
    )
    yield ["flood", folder / "river/river.toml"]


def common_models(program: Path, folder: Path) -> list[Words]:
    """Writes their files into `folder`, from where they must be run."""
    return [*examples(program, folder), *black_oil(folder), *floods(folder)]
