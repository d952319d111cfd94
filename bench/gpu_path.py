#!/usr/bin/env python3
"""What a deck leaves to one host thread when a GPU runs it. By default a CPU runs the GPU's algorithms."""

from __future__ import annotations

import argparse
import json
import tempfile
from pathlib import Path

from timing import ROOT, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deck", type=Path)
    parser.add_argument("--program", type=Path, default=ROOT / "build/fluvia")
    parser.add_argument("--device", default="cpu")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as out:
        command = [
            arguments.program,
            "reservoir",
            arguments.deck,
            "--out",
            out,
            f"--device={arguments.device}",
        ]
        # A card's steps are too short to earn the checkpoints that guard long ones.
        settings = ["--set=algorithms=gpu", "--set=profile=true", "--set=checkpoint.seconds=600"]
        whole = measure([*command, *settings, *options])
        record = json.loads(Path(out, "run.json").read_text())
    for name in (
        "steps",
        "newton_iterations",
        "linear_iterations",
        "multigrid_setups",
        "kernel_launches",
        "host_waits",
    ):
        print(f"{name.replace('_', ' '):36}{record['counts'][name]:10}")
    parts = {
        "compiling": record["seconds"]["compile"],
        "on the device": record["figures"]["device_seconds"],
        "on all host threads": record["figures"]["shared_host_seconds"],
    }
    report = whole.wall_seconds - record["wall_seconds"]
    parts["on one host thread"] = whole.wall_seconds - sum(parts.values())
    parts["  of that, the report, start and exit"] = report
    for name, seconds in parts.items():
        print(f"{name:38}{seconds:8.2f} s")


if __name__ == "__main__":
    main()
