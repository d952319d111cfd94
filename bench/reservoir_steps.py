#!/usr/bin/env python3
"""Measure what the length of the time steps costs in accuracy, for `fluvia reservoir` and for OPM Flow.

Each program runs a deck with its defaults, and again with steps ten times shorter.
"""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from reservoir_programs import FLOW_OPTIONS, Run, errors, refine_flow, refine_fluvia, run_flow, run_fluvia
from timing import ROOT


def row(deck: Path, program: str, coarse: Run, fine: Run) -> str:
    totals, rates = errors(coarse, fine.columns)
    return (
        f"| {deck.stem} | {program} | {100 * totals:.2f} | {100 * rates:.2f} | {coarse.estimates} "
        f"| {coarse.steps} | {coarse.iterations} | {coarse.whole.cpu_seconds:.1f} |"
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
            fine = refine_fluvia(arguments.program, deck, folder / "ours", default)
            print(row(deck, "Fluvia", default, fine))
            print(row(deck, "Fluvia, by Newton's iterations alone", unchecked, fine), flush=True)
            if arguments.no_flow or not shutil.which("flow"):
                continue
            theirs = run_flow(deck, folder / "flow", FLOW_OPTIONS.get(deck.stem, []))
            their_fine = refine_flow(deck, folder / "fine", theirs)
            print(row(deck, "Flow", theirs, their_fine), flush=True)


if __name__ == "__main__":
    main()
