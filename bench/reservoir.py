#!/usr/bin/env python3
"""Time `fluvia reservoir` beside OPM Flow and open-DARTS, and give each one's error beside its time.

Times are medians of whole processes on one thread. An error is against a run of the same program with
steps ten times shorter. Those of the peers take minutes, and are kept in build/bench/references.
"""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import reservoir_programs as programs
from numpy.typing import NDArray
from reservoir_programs import FLOW_OPTIONS, Run
from timing import INSTRUCTION_SETS, ROOT, headline, in_turns, measure, median, speed_ups

FLOW = "Flow 2022.10"
DARTS = "open-DARTS"
TARGETS = {"SPE9_CP": 10, "EGG": 10, "SPE10_L84_85": 18}


def kept_reference(name: str, make: Callable[[], Run]) -> dict[str, NDArray[np.float64]]:
    file = ROOT / "build/bench/references" / f"{name}.json"
    if not file.exists():
        columns = {key: values.tolist() for key, values in make().columns.items()}
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(columns))
    return {key: np.array(values) for key, values in json.loads(file.read_text()).items()}


def contenders(arguments: argparse.Namespace, deck: Path, folder: Path) -> dict[str, Callable[[], Run]]:
    runs: dict[str, Callable[[], Run]] = {}
    for name, environment in INSTRUCTION_SETS.items():
        runs[name] = partial(programs.run_fluvia, arguments.program, deck, folder / "ours", [], environment)
        runs[name]()  # Fills the kernel cache.
    runs[FLOW] = partial(programs.run_flow, deck, folder / "flow", FLOW_OPTIONS.get(deck.stem, []))
    # The Python module of the current Flow refuses a deck without gas.
    if arguments.current_flow and re.search(rb"^GAS\b", deck.read_bytes(), re.MULTILINE):
        command = [arguments.current_flow, ROOT / "bench/reservoir_peers/current_flow.py"]
        for solver in "cprw", "ilu0":
            options = [f"--linear-solver={solver}"]
            runs[f"Current Flow, {solver}"] = partial(
                programs.run_flow, deck, folder / solver, options, command
            )
    if arguments.darts and deck.stem.startswith("SPE10"):
        runs[DARTS] = partial(programs.run_darts, arguments.darts, deck, folder / "darts")
    return runs


def compare(arguments: argparse.Namespace, deck: Path, folder: Path) -> None:
    results = in_turns(contenders(arguments, deck, folder), arguments.repeats)
    last = {name: runs[-1] for name, runs in results.items()}
    seconds = {name: median([run.whole for run in runs]).wall_seconds for name, runs in results.items()}
    ours = programs.refine_fluvia(arguments.program, deck, folder / "ours", last["Fluvia"]).columns
    of_flow = kept_reference(
        f"{deck.stem}-flow", lambda: programs.refine_flow(deck, folder / "fine", last[FLOW])
    )
    print(
        "| Deck | Program | Seconds | Newton iterations | Error of totals, % | Of rates, % |\n"
        + "|---" * 6
        + "|"
    )
    for name, run in last.items():
        reference = ours if name in INSTRUCTION_SETS else of_flow
        if name == DARTS:
            finer = partial(programs.run_darts, arguments.darts, deck, folder / "darts", run.shorter_step())
            reference = kept_reference(f"{deck.stem}-darts", finer)
        totals, rates = (100 * error for error in programs.errors(run, reference))
        print(
            f"| {deck.stem} | {name} | {seconds[name]:.2f} | {run.iterations} | {totals:.2f} | {rates:.2f} |"
        )
    headline(f"{deck.stem} against {FLOW}", TARGETS.get(deck.stem, ""), *speed_ups(seconds, FLOW))
    fastest = min(seconds.keys() - INSTRUCTION_SETS.keys(), key=lambda name: seconds[name])
    if fastest != FLOW:
        headline(f"{deck.stem} against the fastest peer: {fastest}", "", *speed_ups(seconds, fastest))


def compare_stretch(program: Path, deck: Path, folder: Path, days: str) -> None:
    """The time of one Newton iteration, over these report steps in place of the deck's. Each runs once."""
    for file in deck.resolve().parent.iterdir():
        (folder / file.name).symlink_to(file)
    short = folder / "STRETCH.DATA"
    short.write_bytes(re.split(rb"(?m)^TSTEP", deck.read_bytes())[0] + f"TSTEP\n{days} /\n".encode())
    seconds, gigabytes = {}, []
    for name, environment in INSTRUCTION_SETS.items():
        options = ["--out", folder / "ours", "--force", "--device=cpu", "--threads=1"]
        measure([program, "reservoir", short, *options], environment)
        record = json.loads((folder / "ours" / "run.json").read_text())
        outside = ("compile", "input", "setup", "output", "checkpoints")
        solving = record["wall_seconds"] - sum(record["seconds"].get(phase, 0) for phase in outside)
        iterations = record["counts"]["newton_iterations"]
        seconds[name] = solving / iterations
        gigabytes.append(record["peak_memory_bytes"] / 1e9)
        shares = (
            f"{phase} {time / solving:.0%}"
            for phase, time in record["seconds"].items()
            if phase not in outside
        )
        print(f"{name}: {iterations} Newton iterations of {seconds[name]:.2f} s; {', '.join(shares)}")
    flow = programs.time_flow(["flow", short, *FLOW_OPTIONS.get(deck.stem, [])], folder / "flow")
    solving, writing = (
        float(re.findall(rf"{part} time \(seconds\): *([\d.]+)", flow.output)[0])
        for part in ("Solver", "Output write")
    )
    iterations = programs.flow_iterations(flow)
    seconds[FLOW] = (solving - writing) / iterations
    print(f"{FLOW}: {iterations} Newton iterations of {seconds[FLOW]:.2f} s; {flow.peak_bytes / 1e9:.2f} GB")
    headline(f"{deck.stem}, a Newton iteration against {FLOW}", 12, *speed_ups(seconds, FLOW))
    headline(f"{deck.stem}, memory in GB", "At most 1.1", *gigabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / "examples/reservoir/DEMO.DATA"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--repeats", type=int, default=3, help="the median counts")
    parser.add_argument("--current-flow", metavar="PYTHON", help="a Python with opm-simulators")
    parser.add_argument("--darts", type=Path, metavar="PROGRAM", help="the command of open-DARTS")
    parser.add_argument("--stretch", metavar="DAYS", help="only these report steps, as in TSTEP")
    arguments = parser.parse_args()
    for deck in arguments.decks:
        with tempfile.TemporaryDirectory() as folder:
            if arguments.stretch:
                compare_stretch(arguments.program, deck, Path(folder), arguments.stretch)
            else:
                compare(arguments, deck, Path(folder))


if __name__ == "__main__":
    main()
