#!/usr/bin/env python3
"""Time the gradient by all permeabilities of a deck beside a plain run, on one thread each."""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from timing import ROOT, measure

STUDY = """[objective]
kind = "npv"
discount_rate = 0.1
prices = { FOPT = 400, FWPT = -40, FWIT = -30 }
[[parameter]]
arrays = ["PERMX", "PERMY", "PERMZ"]
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", nargs="?", type=Path, default=ROOT / "examples/reservoir/WATERFLOOD.DATA")
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        study, out = Path(name, "study.toml"), Path(name, "out")
        study.write_text(STUDY)
        options = [
            "--out",
            out,
            "--force",
            f"--device={arguments.device}",
            "--threads=1",
            "--set=report=false",
        ]

        def fastest(*words: object) -> float:
            command = [arguments.program, *words, *options]
            return min(measure(command).wall_seconds for _ in range(arguments.repeats))

        forward = fastest("reservoir", arguments.deck, "--set=output.fields=none")
        both = fastest("gradient", arguments.deck, study)
        counts = json.loads((out / "run.json").read_text())["counts"]
        parameters = len((out / "gradient.csv").read_text().splitlines()) - 1
    print(f"A run without cell output: {forward:.2f} s, {counts['linear_iterations']} linear iterations")
    print(f"With the gradient by {parameters} parameters: {both:.2f} s, {counts['adjoint_iterations']} more")
    print(f"The gradient adds {both / forward - 1:.2f} of a run")


if __name__ == "__main__":
    main()
