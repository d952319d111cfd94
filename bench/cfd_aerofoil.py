#!/usr/bin/env python3
"""Steady viscous flow round a Joukowski aerofoil: how much sooner implicit steps find it than explicit."""

from __future__ import annotations

import argparse
import cmath
import json
import math
import resource
import subprocess
import tempfile
from pathlib import Path

CASE = Path(__file__).parents[1] / "examples" / "cfd" / "wing.ini"


def aerofoil(around: int, outward: int, radius: float = 60) -> str:
    """Curved quadrilaterals in Gmsh's format, out to `radius` times the circle that maps to the wing.

    The wing has a chord of 1 and is 12% thick. Its trailing edge is slightly rounded.
    """
    centre, size = -0.09, 1.12
    ends = [w + 1 / w for w in (centre - size, centre + size)]

    def number(i: int, j: int) -> int:
        return 1 + i % (2 * around) + 2 * around * j

    nodes = []
    for j in range(2 * outward + 1):
        growth = math.expm1(2 * j / (2 * outward)) / math.expm1(2)
        for i in range(2 * around):
            w = centre + size * radius**growth * cmath.exp(1j * math.pi * i / around)
            z = (w + 1 / w - ends[0]) / (ends[1] - ends[0])
            nodes.append(f"{number(i, j)} {z.real:.9g} {z.imag:.9g} 0")
    elements = []
    for i in range(0, 2 * around, 2):
        for group, j in ((1, 0), (2, 2 * outward)):
            elements.append(f"8 2 {group} {group} {number(i, j)} {number(i + 2, j)} {number(i + 1, j)}")
        for j in range(0, 2 * outward, 2):
            places = [(0, 0), (0, 2), (2, 2), (2, 0), (0, 1), (1, 2), (2, 1), (1, 0), (1, 1)]
            elements.append("10 2 3 3 " + " ".join(str(number(i + a, j + b)) for a, b in places))
    sections = {
        "PhysicalNames": ['1 1 "wing"', '1 2 "far"', '2 3 "fluid"'],
        "Nodes": nodes,
        "Elements": [f"{k} {line}" for k, line in enumerate(elements, 1)],
    }
    return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + "".join(
        "\n".join([f"${name}", str(len(lines)), *lines, f"$End{name}\n"]) for name, lines in sections.items()
    )


def converge(program: Path, folder: Path, settings: dict[str, object], steps: int) -> tuple[float, float]:
    """Prints the result after at most `steps`, and returns the CPU seconds and the fall of the residual."""
    options = [f"--set=solver-time-integrator.{key}={value}" for key, value in settings.items()]
    options += ["--out", "out", "--force", "--quiet", "--device", "cpu", "--threads", "1"]
    command = [str(program), "cfd", "wing.msh", "wing.ini", *options]
    subprocess.run([*command, "--steps", "1"], cwd=folder, check=True, capture_output=True)  # It compiles.
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run([*command, "--steps", str(steps)], cwd=folder, check=True, capture_output=True)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    figures = json.loads((folder / "out" / "run.json").read_text())["figures"]
    print(
        f"{settings['formulation']:9} {seconds:7.2f} s   residual {figures['residual']:.1e}   "
        f"lift {figures['lift_wing']:.6f}   drag {figures['drag_wing']:.6f}"
    )
    return seconds, figures["residual"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[1] / "build" / "fluvia")
    parser.add_argument("--around", type=int, default=24, help="elements round the wing")
    parser.add_argument("--tolerance", type=float, default=1e-6, help="the fall of the residual")
    parser.add_argument("--steps", type=int, default=50_000, help="after which a run is given up")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "wing.msh").write_text(aerofoil(given.around, given.around // 2))
        (folder / "wing.ini").write_text(CASE.read_text())
        (implicit, implicit_residual), (explicit, explicit_residual) = (
            converge(
                given.program.resolve(), folder, {**settings, "steady-tol": given.tolerance}, given.steps
            )
            for settings in ({"formulation": "steady"}, {"formulation": "explicit", "tend": 1000})
        )
        if implicit_residual > given.tolerance:
            raise SystemExit("Implicit steps did not converge")
        bound = "over " if explicit_residual > given.tolerance else ""
        print(f"Implicit steps are {bound}{explicit / implicit:.1f} times as quick")


if __name__ == "__main__":
    main()
