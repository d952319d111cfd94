#!/usr/bin/env python3
"""Time `fluvia ode` against Boost.odeint and SUNDIALS CVODE, on one thread and at no larger error."""

from __future__ import annotations

import argparse
import csv
import json
import statistics
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from timing import INSTRUCTION_SETS, ROOT, headline, in_turns, measure, speed_ups

States = list[list[float]]

LORENZ = (
    "dx = 10*(y - x)\ndy = x*(rho - z) - y\ndz = x*y - 8/3*z",
    "initial = {x = 1, y = 0, z = 0}\nsweep.rho = {from = 0, to = 21, count = 100000}\ntime.end = 1\n",
)
ROBERTSON = (
    "dx = -k1*x + 1e4*y*z\ndy = k1*x - 3e7*y*y - 1e4*y*z\ndz = 3e7*y*y",
    "initial = {x = 1, y = 0, z = 0}\nsweep.k1 = {from = 0.01, to = 0.1, count = 10000}\ntime.end = 1e5\n",
)


@dataclass(frozen=True)
class Solution:
    seconds: float  # Of integration alone.
    process_seconds: float  # CPU time of the whole program, with its text output.
    states: States


def absolute_error(states: States, exact: States) -> float:
    return max(abs(a - b) for row in zip(states, exact, strict=True) for a, b in zip(*row, strict=True))


def relative_error(states: States, exact: States) -> float:
    return max(abs(a / b - 1) for row in zip(states, exact, strict=True) for a, b in zip(*row, strict=True))


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    repeats: int

    def build_peer(self, name: str, *options: str) -> Callable[..., Solution]:
        source = ROOT / "bench" / "ode_peers" / f"{name}.cpp"
        measure(["g++", "-O3", "-march=native", "-DNDEBUG", source, "-o", self.folder / name, *options])

        def solve(*arguments: object) -> Solution:
            done = measure([self.folder / name, *arguments])
            seconds, *rows = done.output.splitlines()
            return Solution(float(seconds), done.cpu_seconds, [list(map(float, r.split())) for r in rows])

        return solve

    def command(self, model: tuple[str, str], *settings: str) -> list[object]:
        (self.folder / "model.txt").write_text(model[0])
        (self.folder / "case.toml").write_text("model.equations = 'model.txt'\n" + model[1])
        return self.command_for(self.folder / "case.toml", *settings)

    def command_for(self, case: Path, *settings: str) -> list[object]:
        options = ["--out", self.folder / "out", "--force", "--quiet", "--device", "cpu", "--threads", 1]
        return [self.program, "ode", case, *options, *(f"--set={setting}" for setting in settings)]

    def solve(
        self, model: tuple[str, str], method: str, rtol: float, atol: float, ours: str = "Fluvia"
    ) -> Solution:
        done = measure(
            self.command(model, f"solver.method={method}", f"solver.rtol={rtol}", f"solver.atol={atol}"),
            INSTRUCTION_SETS[ours],
        )
        record = json.loads((self.folder / "out" / "run.json").read_text())
        with (self.folder / "out" / "final.csv").open() as file:
            states = [[float(row[name]) for name in "xyz"] for row in csv.DictReader(file)]
        return Solution(record["seconds"]["integrate"], done.cpu_seconds, states)

    def compare(
        self,
        title: str,
        peer: Callable[[], Solution],
        error: Callable[[States], float],
        model: tuple[str, str],
        methods: Sequence[str],
        tolerances: tuple[float, float],
    ) -> dict[str, list[float]]:
        """The speed-ups of each method, with `tolerances` tightened to no more than the peer's error."""
        ratios = {}
        limit = error(peer().states)
        print(f"\n{title}: error {limit:.2e}")
        for method in methods:
            rtol, atol = tolerances
            while (reached := error(self.solve(model, method, rtol, atol).states)) > limit:
                rtol, atol = rtol / 2, atol / 2
            programs: dict[str, Callable[[], Solution]] = {
                name: partial(self.solve, model, method, rtol, atol, name) for name in INSTRUCTION_SETS
            }
            runs = in_turns({"peer": peer, **programs}, self.repeats)
            seconds = {name: statistics.median(s.seconds for s in own) for name, own in runs.items()}
            whole = {name: statistics.median(s.process_seconds for s in own) for name, own in runs.items()}
            ratios[method] = speed_ups(seconds, "peer")
            print(
                f"  {method:8} rtol {rtol:.1e}, error {reached:.2e}: {seconds['Fluvia']:.4f} s against "
                f"{seconds['peer']:.4f} s; "
                f"whole processes {whole['Fluvia']:.3f} s against {whole['peer']:.3f} s"
            )
        return ratios

    def lorenz(self) -> None:
        peer = self.build_peer("odeint_lorenz")
        exact = peer("rkf78", 100000, 1e-14).states

        def error(states: States) -> float:
            return absolute_error(states, exact)

        title = "100,000 Lorenz runs, Boost.odeint at 1e-8"
        same = self.compare(
            f"{title}, dopri5",
            lambda: peer("dopri5", 100000, 1e-8),
            error,
            LORENZ,
            ["dopri5"],
            (3.2e-7, 3.2e-7),
        )
        best = self.compare(
            f"{title}, rkf78", lambda: peer("rkf78", 100000, 1e-8), error, LORENZ, ["vern7"], (3.2e-7, 3.2e-7)
        )
        headline("ODE against odeint, both with dopri5", 7, *same["dopri5"])
        headline("ODE against odeint, vern7 against rkf78", 10, *best["vern7"])

    def robertson(self, prefix: Path) -> None:
        options = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lsundials_cvode"]
        if any(prefix.glob("lib/**/libsundials_core.so")):
            options.append("-lsundials_core")
        peer = self.build_peer("cvode_robertson", *options)
        exact = peer(1112, 1e-10, 1e-16).states  # Every ninth run.
        title = "10,000 Robertson runs, CVODE at rtol 1e-6 and atol 1e-10"
        stiff = self.compare(
            title,
            lambda: peer(10000, 1e-6, 1e-10),
            lambda states: relative_error(states[::9], exact),
            ROBERTSON,
            ["auto", "rodas5p"],
            (1e-6, 1e-10),
        )
        headline("Stiff ODE against CVODE", "", *stiff["auto"])

    def memory(self) -> None:
        summaries = "summaries={every=0.01, x=['mean', 'std', 'max']}"
        # With a cold cache, the peak would be the compiler's.
        measure(self.command(LORENZ, "output.format=hdf5", summaries))
        done = measure(self.command(LORENZ, "sweep.rho.count=1e7", "output.format=hdf5", summaries))
        print(f"\n1e7 Lorenz runs with summaries: {done.peak_bytes / 1e6:.0f} MB, {done.wall_seconds:.1f} s")

    def cold_start(self, case: Path) -> None:
        done = measure(self.command_for(case), {"FLUVIA_CACHE_DIR": str(self.folder / "empty-cache")})
        print(f"\nCold start on {case}: {done.wall_seconds:.1f} s, {done.cpu_seconds:.1f} s of CPU time")

    def large_model(self, side: int = 32) -> None:
        """Stiff diffusion with a reaction on a periodic square. `auto` compiles both of its methods."""
        cells = [(i, j) for i in range(side) for j in range(side)]

        def u(i: int, j: int) -> str:
            return f"u{i % side}_{j % side}"

        rate = "d{0} = 1e4 * ({1} + {2} + {3} + {4} - 4 * {0}) - {0}**3 / (1 + exp(-{0}))\n"
        rates = (rate.format(u(i, j), u(i - 1, j), u(i + 1, j), u(i, j - 1), u(i, j + 1)) for i, j in cells)
        starts = (f"initial.{u(i, j)} = '1 + sin({i + 2 * j})'\n" for i, j in cells)
        command = self.command(("".join(rates), "time.end = 1\n" + "".join(starts)))
        cache = {"FLUVIA_CACHE_DIR": str(self.folder / "cache-of-large-model")}
        cold, warm = (measure(command, cache).cpu_seconds for _ in range(2))
        print(f"\nA stiff model of {len(cells)} states: {cold:.1f} s of CPU time, then {warm:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    parser.add_argument(
        "--repeats", type=int, default=3, help="the programs alternate, and the median counts"
    )
    parser.add_argument("--cold-case", type=Path, default=ROOT / "examples" / "ode" / "neuron.toml")
    parser.add_argument("--sundials", type=Path, default=Path("/usr"), help="where it is installed")
    parser.add_argument("--only", nargs="+", choices=["lorenz", "robertson", "memory", "cold", "large"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.program, Path(folder), arguments.repeats)
        # Memory comes first, since a child's peak starts from the size of this process.
        parts: dict[str, Callable[[], None]] = {
            "memory": bench.memory,
            "cold": lambda: bench.cold_start(arguments.cold_case),
            "large": bench.large_model,
            "lorenz": bench.lorenz,
            "robertson": lambda: bench.robertson(arguments.sundials),
        }
        for name, part in parts.items():
            if name in (arguments.only or parts):
                part()


if __name__ == "__main__":
    main()
