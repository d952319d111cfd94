#!/usr/bin/env python3
"""The Taylor-Green vortex at order 3: degrees of freedom times right-hand sides a second."""

from __future__ import annotations

import argparse
import json
import tempfile
from functools import partial
from pathlib import Path

from cfd_box import POINT_SETS, box
from timing import INSTRUCTION_SETS, ROOT, headline, measure, median_figures, speed_ups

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
    """The CPU time of `steps` steps, as the difference of two runs."""
    command = [program, "run", "-b", "openmp", folder / "box.pyfrm"]
    if not (folder / "box.pyfrm").exists():
        measure([program, "import", folder / "box.msh", folder / "box.pyfrm"])
        measure([*command, write_case(folder, 1)])  # Compiles its kernels.
    short, long = (
        measure([*command, write_case(folder, n)], {"OMP_NUM_THREADS": "1"}) for n in (1, steps + 1)
    )
    return long.cpu_seconds - short.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "build" / "fluvia")
    parser.add_argument("--pyfr", help="PyFR's program, to run beside ours on one thread")
    parser.add_argument("--shape", default="hex", choices=["hex", "pri", "pyr", "tet"])
    parser.add_argument("--cells", type=int, default=32)
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", default=1)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "box.msh").write_text(box(args.shape, args.cells))
        command = [args.program, "cfd", folder / "box.msh", write_case(folder, args.steps)]
        command += ["--out", folder / "out", "--device", args.device, "--threads", args.threads]

        def ours(name: str) -> float:
            measure([*command, "--force", "--set", "profile=true"], INSTRUCTION_SETS[name])
            return float(json.loads((folder / "out" / "run.json").read_text())["seconds"]["steps"])

        programs = {name: partial(ours, name) for name in INSTRUCTION_SETS}
        if args.pyfr:
            programs["PyFR"] = partial(pyfr_seconds, args.pyfr, folder, args.steps)
        seconds = median_figures(programs, args.repeats)
        counts = json.loads((folder / "out" / "run.json").read_text())["counts"]
    work = 5 * counts["solution_points"] * counts["right_hand_sides"] / 1e6
    for name, time in seconds.items():
        print(f"{name}: {work / time:.0f} million DoF RHS/s")
    if args.pyfr:
        target = {"hex": 4, "tet": 3}.get(args.shape, "")
        headline(f"CFD against PyFR, {args.shape}", target, *speed_ups(seconds, "PyFR"))


if __name__ == "__main__":
    main()
