#!/usr/bin/env python3
"""Print the time by phase of one Newton iteration, and the memory, over the first steps of each deck."""

from __future__ import annotations

import argparse
import json
import re
import tempfile
from pathlib import Path

from timing import ROOT, measure

PHASES = ["flash", "properties", "assembly", "wells", "linear_setup", "linear_solve", "update"]


def storage_section(columns: int, layers: int) -> str:
    """A deck of the size, the physics and the rate of SPE11b, with uniform rock under a tighter top."""
    return f"""RUNSPEC\nDIMENS\n{columns} 1 {layers} /\nMETRIC
WATER\nGAS\nCO2STORE\nDISGASW\nVAPWAT\nDIFFUSE\nTHERMAL
GRID\nEQUALS\nDX {8400 / columns} /\nDY 1 /\nDZ {1200 / layers} /\nPORO 0.2 /
PERMX 500 /\nPERMY 500 /\nPERMZ 50 /\nTHCONR 108 /\nHEATCR 2125 /\nDISPERC 10 /
TOPS 0 4* 1 1 /\nPERMZ 0.01 4* 1 {layers // 4} /\nMULTPV 5e4 1 1 1 1 1 {layers} /\n/
PROPS\nSGWFN\n0 0 1 0.04\n0.1 0 0.83 0.044\n0.5 0.3 0.27 0.07\n0.88 0.8 0 5\n1 1 0 100 /
DIFFAWAT\n8.64e-5 /\nDIFFAGAS\n1.728e-3 /\nSOLUTION\nEQUIL\n900 300 0 0 4* 0 /\nRTEMPVD\n0 40\n1200 70 /
SCHEDULE\nSOURCE\n{columns // 3} 1 {3 * layers // 4} GAS 3024 1* 10 /\n/\nTSTEP\n1825 /
"""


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
        for deck in decks:
            print(profile(arguments.program, deck, options), flush=True)


if __name__ == "__main__":
    main()
