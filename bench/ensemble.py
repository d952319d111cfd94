#!/usr/bin/env python3
"""Time an ensemble beside the solves of its members, each run alone. All take one thread."""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from timing import ROOT, measure

STUDY = """[[parameter]]
arrays = ["PERMX", "PERMY"]
prior = {{ deviation = 0.8, ranges = [300, 200, 10] }}
[ensemble]
members = {members}
includes = {includes}
"""
NO_SOLVE = {"input", "setup", "compile", "output", "checkpoints", "other", "total"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", nargs="?", type=Path, default=ROOT / "examples/reservoir/MATCH.DATA")
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--members", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    options = ["--force", "--device=cpu", "--threads=1", "--set=report=false"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def ensemble(out: str, includes: str) -> float:
            (folder / "study.toml").write_text(STUDY.format(members=arguments.members, includes=includes))
            words = ["ensemble", arguments.deck, folder / "study.toml", "--out", folder / out]
            return measure([arguments.program, *words, *options]).wall_seconds

        def solve(member: int) -> float:
            changes = folder / "changes.inc"
            changes.write_text("GRID\n" + (folder / f"drawn/members/{member}/GRID.INC").read_text())
            words = ["reservoir", arguments.deck, "--out", folder / "plain", f"--set=grid.changes={changes}"]
            measure([arguments.program, *words, "--set=output.fields=none", *options])
            phases = json.loads((folder / "plain/run.json").read_text())["seconds"]
            return float(sum(seconds for phase, seconds in phases.items() if phase not in NO_SOLVE))

        ensemble("drawn", "true")
        pairs = [
            (ensemble("timed", "false"), sum(solve(member + 1) for member in range(arguments.members)))
            for _ in range(arguments.repeats)
        ]
    together, alone = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{arguments.members} members: {together:.2f} s in all; their solves alone: {alone:.2f} s")
    print(f"The ensemble costs {together / alone:.2f} times its solves")


if __name__ == "__main__":
    main()
