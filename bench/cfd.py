#!/usr/bin/env python3
"""The Taylor-Green vortex at order 3: degrees of freedom times right-hand sides a second."""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from cfd_box import POINT_SETS, box
from timing import ROOT, measure

STEP = 2e-4
CASE = """
[backend]
precision = double
[constants]
gamma = 1.4
mu = 6.25e-4
Pr = 0.71
P = 111.607
[solver]
system = navier-stokes
order = 3
shock-capturing = none
[solver-interfaces]
riemann-solver = rusanov
ldg-beta = 0.5
ldg-tau = 0.1
[soln-ics]
p = (P + (cos(2*x) + cos(2*y))*(cos(2*z) + 2)/16)
rho = %(p)s/P
u = sin(x)*cos(y)*cos(z)
v = -cos(x)*sin(y)*cos(z)
w = 0
[solver-time-integrator]
scheme = rk4
controller = none
"""


def write_case(folder: Path, steps: int) -> Path:
    path = folder / f"{steps}.ini"
    path.write_text(f"{POINT_SETS}{CASE}dt = {STEP}\ntend = {(steps - 0.5) * STEP}\n")
    return path


def pyfr_seconds(program: str, folder: Path, steps: int) -> float:
    """The CPU time of `steps` steps, as the difference of two runs after one that compiles."""
    measure([program, "import", folder / "box.msh", folder / "box.pyfrm"])
    command = [program, "run", "-b", "openmp", folder / "box.pyfrm"]
    runs = [measure([*command, write_case(folder, n)], {"OMP_NUM_THREADS": "1"}) for n in (1, 1, steps + 1)]
    return runs[2].cpu_seconds - runs[1].cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "build" / "fluvia")
    parser.add_argument("--pyfr", help="PyFR's program, to run beside ours on one thread")
    parser.add_argument("--shape", default="hex", choices=["hex", "pri", "pyr", "tet"])
    parser.add_argument("--cells", type=int, default=32)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "box.msh").write_text(box(args.shape, args.cells))
        command = [args.program, "cfd", folder / "box.msh", write_case(folder, args.steps)]
        command += ["--out", folder / "out", "--device", args.device, "--threads", args.threads]
        run = measure([*command, "--set", "profile=true"])
        record = json.loads((folder / "out" / "run.json").read_text())
        points = record["counts"]["solution_points"]
        work = 5 * points * record["counts"]["right_hand_sides"] / 1e6
        rate = work / record["seconds"]["steps"]
        print(f"Fluvia: {rate:.0f} million DoF RHS/s, {run.peak_bytes / points:.0f} bytes a point")
        print(f"  the whole run: {run.wall_seconds:.1f} s of wall time, {run.cpu_seconds:.1f} s of CPU time")
        if args.pyfr:
            theirs = work / pyfr_seconds(args.pyfr, folder, args.steps)
            print(f"PyFR: {theirs:.0f} million DoF RHS/s; ratio {rate / theirs:.2f}")


if __name__ == "__main__":
    main()
