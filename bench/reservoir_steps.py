#!/usr/bin/env python3
"""Measure what the length of the time steps costs in accuracy, for `fluvia reservoir` and for OPM Flow.

Each program runs a deck with its defaults, and again with steps ten times shorter. The error of totals is
that of the worst field total at the end; the error of rates is the worst field rate's, integrated over the
report times. A stream under a twentieth of all liquid is judged as if it had that share. Reading Flow's files
needs resdata.
"""

from __future__ import annotations

import argparse
import csv
import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from reservoir import FLOW_OPTIONS, flow_iterations, run_flow
from timing import ROOT, measure

STREAMS = ("FOP", "FWP", "FGP", "FWI", "FGI")
LIQUIDS = ("FOP", "FWP", "FWI")
MINOR_SHARE = 0.05
# Flow needs the sizes of its tables, which the demo leaves out.
FLOW_SIZES = b"WELLDIMS\n50 50 10 50 /\nAQUDIMS\n4* 5 1000 /\nTABDIMS\n2* 100 100 /\nEQLDIMS\n/\nUNIFOUT\n"


@dataclass(frozen=True)
class Run:
    columns: dict[str, NDArray[np.float64]]  # At the report times.
    steps: int
    iterations: int
    cpu_seconds: float
    estimates: str = ""


def run_fluvia(program: Path, deck: Path, folder: Path, settings: list[str]) -> Run:
    command = [program, "reservoir", deck, "--out", folder, "--force", "--device=cpu", "--threads=1"]
    seconds = measure([*command, *(f"--set={setting}" for setting in settings)]).cpu_seconds
    record = json.loads((folder / "run.json").read_text())
    with (folder / "summary.csv").open() as file:
        rows = list(csv.DictReader(file))
    columns = {name: np.array([float(row[name]) for row in rows]) for name in rows[0] if ":" not in name}
    estimates = [record["figures"].get(f"estimated_step_error_of_{kind}") for kind in ("totals", "rates")]
    text = "" if None in estimates else ", ".join(f"{100 * estimate:.2f}" for estimate in estimates)
    return Run(columns, record["counts"]["steps"], record["counts"]["newton_iterations"], seconds, text)


def run_peer(deck: Path, folder: Path, options: list[str]) -> Run:
    """Runs Flow on a copy of the deck that asks for the field's vectors."""
    from resdata.summary import Summary

    shutil.copytree(deck.parent, folder / "deck")
    copy = folder / "deck" / deck.name
    vectors = "".join(f"{stream}{kind}\n" for stream in STREAMS for kind in "RT")
    text = re.sub(rb"(?m)^SUMMARY.*\n", f"SUMMARY\n{vectors}".encode(), deck.read_bytes(), count=1)
    if b"WELLDIMS" not in text:
        text = re.sub(rb"(?m)^RUNSPEC.*\n", b"RUNSPEC\n" + FLOW_SIZES, text, count=1)
    copy.write_bytes(text)
    result = run_flow(["flow", copy, *FLOW_OPTIONS.get(deck.stem, []), *options], folder)
    summary = Summary(str(folder / deck.stem))
    columns = {name: summary.numpy_vector(name, report_only=True) for name in ["TIME", *vectors.split()]}
    return Run(columns, len(summary.days), flow_iterations(result), result.cpu_seconds)


def errors(coarse: Run, fine: Run) -> tuple[float, float]:
    """Of totals and of rates."""
    streams = [stream for stream in STREAMS if stream + "T" in fine.columns]
    liquid = sum(fine.columns[stream + "T"][-1] for stream in streams if stream in LIQUIDS)
    lengths = np.diff(fine.columns["TIME"], prepend=0)
    of_totals, of_rates = [0.0], [0.0]
    for stream in streams:
        scale = max(fine.columns[stream + "T"][-1], MINOR_SHARE * liquid if stream in LIQUIDS else 0)
        if scale == 0:
            continue
        total, rate = (coarse.columns[stream + kind] - fine.columns[stream + kind] for kind in "TR")
        of_totals.append(abs(total[-1]) / scale)
        of_rates.append(float(lengths @ np.abs(rate)) / scale)
    return max(of_totals), max(of_rates)


def shorter_step(run: Run) -> float:
    """A tenth of the mean step, in days."""
    return float(run.columns["TIME"][-1] / run.steps / 10)


def row(deck: Path, program: str, coarse: Run, fine: Run) -> str:
    totals, rates = errors(coarse, fine)
    return (
        f"| {deck.stem} | {program} | {100 * totals:.2f} | {100 * rates:.2f} | {coarse.estimates} "
        f"| {coarse.steps} | {coarse.iterations} | {coarse.cpu_seconds:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / "examples/reservoir/DEMO.DATA"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--no-flow", action="store_true")
    arguments = parser.parse_args()
    print("| Deck | Program | Totals, % | Rates, % | Estimated, % | Steps | Newton | CPU, s |")
    print("|---" * 8 + "|")
    for deck in arguments.decks:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            # The first run fills the kernel cache.
            uncontrolled = ["step.tolerance=1", "newton.flow_tolerance=1", "tuning=false"]
            _, unchecked, default = (
                run_fluvia(arguments.program, deck, folder / "ours", settings)
                for settings in (uncontrolled, uncontrolled, [])
            )
            finer = ["step.tolerance=0.001", f"step.max_days={shorter_step(default)}"]
            fine = run_fluvia(arguments.program, deck, folder / "ours", finer)
            print(row(deck, "Fluvia", default, fine))
            print(row(deck, "Fluvia, by Newton's iterations alone", unchecked, fine), flush=True)
            if arguments.no_flow or not shutil.which("flow"):
                continue
            theirs = run_peer(deck, folder / "flow", [])
            their_fine = run_peer(
                deck, folder / "fine", [f"--solver-max-time-step-in-days={shorter_step(theirs)}"]
            )
            print(row(deck, "Flow", theirs, their_fine), flush=True)


if __name__ == "__main__":
    main()
