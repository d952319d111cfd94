#!/usr/bin/env python3
"""Time `fluvia reservoir` beside OPM Flow, on one thread each, with a cold and a warm kernel cache."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path

from timing import ROOT, Measurement, measure

# The fastest options found for Flow 2022.10, by the name of the deck. Its defaults serve the others.
FLOW_OPTIONS = {
    "EGG": ["--linear-solver=cprw"],
    "SPE10_L84_85": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
    "SPE10_MODEL2": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
}


def run_flow(deck: Path, folder: Path) -> tuple[Measurement, str]:
    command = [
        "flow",
        deck,
        f"--output-dir={folder}",
        "--threads-per-process=1",
        "--enable-async-ecl-output=false",
    ]
    result = measure([*command, *FLOW_OPTIONS.get(deck.stem, [])], {"OMP_NUM_THREADS": "1"})
    iterations = re.search(r"Overall Newton Iterations:\s*(\d+)", result.output)
    return result, iterations[1] if iterations else "?"


def compare(program: Path, deck: Path, repeats: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = [
            program,
            "reservoir",
            deck,
            "--out",
            folder / "ours",
            "--force",
            "--device=cpu",
            "--threads=1",
        ]
        cache = {"FLUVIA_CACHE_DIR": str(folder / "kernels")}
        cold = measure(command, cache)
        ours = min((measure(command, cache) for _ in range(repeats)), key=lambda run: run.wall_seconds)
        counts = json.loads((folder / "ours" / "run.json").read_text())["counts"]
        flow, flow_iterations = run_flow(deck, folder / "flow")
    return (
        f"| {deck.stem} | {flow.wall_seconds:.2f} | {flow_iterations} | {ours.wall_seconds:.2f} "
        f"| {counts['newton_iterations']} | {flow.wall_seconds / ours.wall_seconds:.1f} "
        f"| {flow.cpu_seconds / ours.cpu_seconds:.1f} | {cold.wall_seconds - ours.wall_seconds:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path, default=[ROOT / "examples/reservoir/DEMO.DATA"])
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| Deck | Flow, s | Newton | Fluvia, s | Newton | Ratio | Ratio of CPU time | Cold cache adds, s |")
    print("|---" * 8 + "|")
    for deck in arguments.decks:
        print(compare(arguments.program, deck, arguments.repeats), flush=True)


if __name__ == "__main__":
    main()
