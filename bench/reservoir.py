#!/usr/bin/env python3
"""Time `fluvia reservoir` beside OPM Flow, on one thread each, with a cold and a warm kernel cache."""

from __future__ import annotations

import argparse
import json
import math
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import ROOT, Measurement, alternate, measure

# The fastest options found for Flow 2022.10, by the name of the deck. Its defaults serve the others.
FLOW_OPTIONS = {
    "EGG": ["--linear-solver=cprw"],
    "SPE10_L84_85": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
    "SPE10_MODEL2": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
}


def run_flow(command: list[object], folder: Path) -> Measurement:
    options = [f"--output-dir={folder}", "--threads-per-process=1", "--enable-async-ecl-output=false"]
    return measure([*command, *options], {"OMP_NUM_THREADS": "1"})


def flow_iterations(run: Measurement) -> int:
    return int(re.findall(r"Overall Newton Iterations:\s*(\d+)", run.output)[0])


def current_flows(python: str | None, deck: Path, folder: Path) -> dict[str, Callable[[], Measurement]]:
    """A run for each of its two linear solvers; none for a deck without gas, which its module refuses."""
    if not python or not re.search(rb"^GAS\b", deck.read_bytes(), re.MULTILINE):
        return {}
    command: list[object] = [python, ROOT / "bench/reservoir_peers/current_flow.py", deck]
    return {
        solver: partial(run_flow, [*command, f"--linear-solver={solver}"], folder)
        for solver in ("cprw", "ilu0")
    }


def compare(program: Path, deck: Path, repeats: int, python: str | None) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = ["--out", folder / "ours", "--force", "--device=cpu", "--threads=1"]
        cache = {"FLUVIA_CACHE_DIR": str(folder / "kernels")}
        fluvia = partial(measure, [program, "reservoir", deck, *options], cache)
        debian = partial(run_flow, ["flow", deck, *FLOW_OPTIONS.get(deck.stem, [])], folder / "flow")
        cold = fluvia()
        runs = alternate(
            {"fluvia": fluvia, "flow": debian, **current_flows(python, deck, folder / "current")}, repeats
        )
        counts = json.loads((folder / "ours" / "run.json").read_text())["counts"]
    ours, flow = runs.pop("fluvia"), runs.pop("flow")
    current = min((run.wall_seconds for run in runs.values()), default=math.nan)
    return (
        f"| {deck.stem} | {flow.wall_seconds:.2f} | {flow_iterations(flow)} | {ours.wall_seconds:.2f} "
        f"| {counts['newton_iterations']} | {flow.wall_seconds / ours.wall_seconds:.1f} "
        f"| {flow.cpu_seconds / ours.cpu_seconds:.1f} | {cold.wall_seconds - ours.wall_seconds:.1f} "
        f"| {current:.2f} | {current / ours.wall_seconds:.1f} |"
    )


def compare_stretch(program: Path, deck: Path, days: str) -> str:
    """The time of one Newton iteration, over these report steps in place of the deck's."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in deck.resolve().parent.iterdir():
            (folder / file.name).symlink_to(file)
        short = folder / "STRETCH.DATA"
        short.write_bytes(re.split(rb"(?m)^TSTEP", deck.read_bytes())[0] + f"TSTEP\n{days} /\n".encode())
        measure([program, "reservoir", short, "--out", folder / "ours", "--device=cpu", "--threads=1"])
        record = json.loads((folder / "ours" / "run.json").read_text())
        flow = run_flow(["flow", short, *FLOW_OPTIONS.get(deck.stem, [])], folder / "flow")
    outside = sum(record["seconds"].get(phase, 0) for phase in ("compile", "input", "setup", "output"))
    ours = (record["wall_seconds"] - outside) / record["counts"]["newton_iterations"]
    solving, writing = (
        float(re.findall(rf"{part} time \(seconds\): *([\d.]+)", flow.output)[0])
        for part in ("Solver", "Output write")
    )
    iterations = flow_iterations(flow)
    theirs = (solving - writing) / iterations
    return (
        f"{deck.stem}: Flow takes {iterations} Newton iterations of {theirs:.2f} s, and Fluvia "
        f"{record['counts']['newton_iterations']} of {ours:.2f} s; ratio {theirs / ours:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / "examples/reservoir/DEMO.DATA"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--repeats", type=int, default=3, help="the median counts")
    parser.add_argument("--current-flow", metavar="PYTHON", help="a Python with opm-simulators")
    parser.add_argument("--stretch", metavar="DAYS", help="only these report steps, as in TSTEP")
    arguments = parser.parse_args()
    if arguments.stretch:
        for deck in arguments.decks:
            print(compare_stretch(arguments.program, deck, arguments.stretch), flush=True)
        return
    print(
        "| Deck | Flow, s | Newton | Fluvia, s | Newton | Ratio | Ratio of CPU time | Cold cache adds, s ",
        end="",
    )
    print("| Current Flow, s | Ratio |\n" + "|---" * 10 + "|")
    for deck in arguments.decks:
        print(compare(arguments.program, deck, arguments.repeats, arguments.current_flow), flush=True)


if __name__ == "__main__":
    main()
