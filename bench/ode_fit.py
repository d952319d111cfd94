#!/usr/bin/env python3
"""Time the fit of the outbreak example against SciPy's least_squares over libRoadRunner, on one thread."""

from __future__ import annotations

import argparse
import csv
import json
import statistics
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from timing import ROOT, measure

UNKNOWNS = ("contact", "recovery", "seeds")


@dataclass(frozen=True)
class Fit:
    seconds: float  # Of CPU time.
    integrations: int
    starts_at_best: int
    best: Mapping[str, float]  # The unknowns, and chi square.
    errors: Mapping[str, float] = field(default_factory=dict)  # The unknowns' standard errors.

    def agrees_with(self, other: Fit) -> bool:
        """To a tenth of a standard error, over which chi square changes by 0.01."""
        limits = {name: error / 10 for name, error in self.errors.items()} | {"chi_square": 0.01}
        return all(abs(self.best[name] - other.best[name]) <= limit for name, limit in limits.items())


def fit_by_fluvia(program: Path, starts: int, folder: Path) -> Fit:
    """Times the whole process, with its profiles and its report. The kernel cache is in `folder`."""
    out = folder / "out"
    options = [
        "--out",
        out,
        "--force",
        "--quiet",
        "--device=cpu",
        "--threads=1",
        f"--set=fit.starts={starts}",
    ]
    command = [program, "ode", ROOT / "examples" / "ode" / "outbreak.toml", *options]
    done = measure(command, {"FLUVIA_CACHE_DIR": str(folder / "cache")})
    with (out / "fit.csv").open() as file:
        (row,) = csv.DictReader(file)
    return Fit(
        seconds=done.cpu_seconds,
        integrations=json.loads((out / "run.json").read_text())["counts"]["integrations"],
        starts_at_best=int(row["starts_at_best"]),
        best={name: float(row[name]) for name in (*UNKNOWNS, "chi_square")},
        errors={name: float(row[f"{name}_error"]) for name in UNKNOWNS},
    )


def fit_by_peer(python: str, starts: int) -> Fit:
    """The time is that of the searches alone, without the imports and the model's compilation."""
    script = ROOT / "bench" / "ode_peers" / "roadrunner_fit.py"
    return Fit(**json.loads(measure([python, script, starts], {"OPENBLAS_NUM_THREADS": "1"}).output))


def report(title: str, fits: list[Fit]) -> float:
    """Prints the median time with what was found, and returns that time."""
    seconds, fit = statistics.median(each.seconds for each in fits), fits[0]
    print(
        f"{title}: {seconds:.3f} s, {fit.integrations} integrations, {fit.starts_at_best} starts at the best"
    )
    print("  " + ", ".join(f"{name} {value:.6g}" for name, value in fit.best.items()))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "fluvia")
    parser.add_argument("--roadrunner", metavar="PYTHON", help="one that has libroadrunner and SciPy")
    parser.add_argument("--starts", type=int, default=1000)
    parser.add_argument(
        "--repeats", type=int, default=3, help="the programs alternate, and the median counts"
    )
    arguments = parser.parse_args()
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        first = fit_by_fluvia(arguments.program, arguments.starts, Path(folder))
        for _ in range(arguments.repeats):
            ours.append(fit_by_fluvia(arguments.program, arguments.starts, Path(folder)))
            if arguments.roadrunner:
                theirs.append(fit_by_peer(arguments.roadrunner, arguments.starts))
    seconds = report(f"Fluvia, {arguments.starts} starts", ours)
    print(f"  The first run, which compiles the model, takes {first.seconds:.1f} s.")
    if not theirs:
        return
    peer_seconds = report("SciPy over libRoadRunner", theirs)
    if not first.agrees_with(theirs[0]):
        raise SystemExit("The optima differ.")
    print(
        f"{peer_seconds / seconds:.0f} times as fast, or {peer_seconds / first.seconds:.1f} in the first run"
    )


if __name__ == "__main__":
    main()
