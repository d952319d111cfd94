#!/usr/bin/env python3
"""Print the time by phase of one Newton iteration, and the memory, over the first steps of each deck."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path

from reservoir_decks import faulted_field, storage_section
from timing import ROOT, measure

PHASES = ["flash", "properties", "assembly", "wells", "linear_setup", "linear_solve", "update"]


def profile(program: Path, deck: Path, options: list[str]) -> str:
    with tempfile.TemporaryDirectory() as out:
        settings = ["--set=profile=true", "--set=output.fields=none"]
        done = measure([program, "reservoir", deck, "--out", out, *settings, *options])
        record = json.loads(Path(out, "run.json").read_text())
    size = re.search(r"(\d+) active cells", done.output)
    cells = int(size[1]) if size else 1
    iterations = record["counts"]["newton_iterations"]
    times = " | ".join(f"{1000 * record['seconds'].get(phase, 0) / iterations:.0f}" for phase in PHASES)
    return f"| {deck.stem} | {cells} | {iterations} | {times} | {record['peak_memory_bytes'] / cells:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("decks", nargs="*", type=Path)
    parser.add_argument(
        "--section", nargs=2, type=int, metavar=("COLUMNS", "LAYERS"), help="a deck like SPE11b"
    )
    parser.add_argument("--field", action="store_true", help="a faulted field with 100 wells")
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--steps", type=int, default=3)
    arguments = parser.parse_args()
    options = [f"--device={arguments.device}", "--threads=1", f"--steps={arguments.steps}"]
    print(f"| Deck | Cells | Iterations | {', ms | '.join(PHASES)}, ms | Bytes a cell |")
    print("|---" * (len(PHASES) + 4) + "|")
    with tempfile.TemporaryDirectory() as folder:
        decks = list(arguments.decks)
        if arguments.section:
            decks.append(Path(folder, "SECTION.DATA"))
            decks[-1].write_text(storage_section(*arguments.section))
        if arguments.field:
            decks.append(Path(folder, "FIELD.DATA"))
            decks[-1].write_text(faulted_field())
        for deck in decks:
            print(profile(arguments.program, deck, options), flush=True)


if __name__ == "__main__":
    main()
