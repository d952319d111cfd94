"""Runs Fluvia and its peers on a deck, on one thread, and reads the field's rates and totals."""

from __future__ import annotations

import csv
import json
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from timing import ROOT, Measurement, measure

STREAMS = ("FOP", "FWP", "FGP", "FWI", "FGI")
LIQUIDS = ("FOP", "FWP", "FWI")
MINOR_SHARE = 0.05
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The fastest options found for Flow 2022.10, by the name of the deck. Its defaults serve the others.
FLOW_OPTIONS = {
    "EGG": ["--linear-solver=cprw"],
    "SPE10_L84_85": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
    "SPE10_MODEL2": ["--linear-solver=cprw", "--linear-solver-max-iter=200"],
}
# Flow needs the sizes of its tables, which the demo leaves out.
FLOW_SIZES = b"WELLDIMS\n50 50 10 50 /\nAQUDIMS\n4* 5 1000 /\nTABDIMS\n2* 100 100 /\nEQLDIMS\n/\nUNIFOUT\n"


@dataclass(frozen=True)
class Run:
    columns: dict[str, NDArray[np.float64]]  # At the report times.
    steps: int
    iterations: int
    whole: Measurement
    estimates: str = ""

    def shorter_step(self) -> float:
        """A tenth of the mean step, in days."""
        return float(self.columns["TIME"][-1] / self.steps / 10)


def run_fluvia(
    program: Path,
    deck: Path,
    folder: Path,
    settings: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
) -> Run:
    command = [program, "reservoir", deck, "--out", folder, "--force", "--device=cpu", "--threads=1"]
    whole = measure([*command, *(f"--set={setting}" for setting in settings)], environment)
    record = json.loads((folder / "run.json").read_text())
    with (folder / "summary.csv").open() as file:
        rows = list(csv.DictReader(file))
    columns = {name: np.array([float(row[name]) for row in rows]) for name in rows[0] if ":" not in name}
    estimates = [record["figures"].get(f"estimated_step_error_of_{kind}") for kind in ("totals", "rates")]
    text = "" if None in estimates else ", ".join(f"{100 * estimate:.2f}" for estimate in estimates)
    return Run(columns, record["counts"]["steps"], record["counts"]["newton_iterations"], whole, text)


def refine_fluvia(program: Path, deck: Path, folder: Path, default: Run) -> Run:
    return run_fluvia(
        program, deck, folder, ["step.tolerance=0.001", f"step.max_days={default.shorter_step()}"]
    )


def time_flow(command: Sequence[object], folder: Path) -> Measurement:
    options = [f"--output-dir={folder}", "--threads-per-process=1", "--enable-async-ecl-output=false"]
    return measure([*command, *options], ONE_THREAD)


def flow_iterations(run: Measurement) -> int:
    return int(re.findall(r"Overall Newton Iterations:\s*(\d+)", run.output)[0])


def run_flow(deck: Path, folder: Path, options: Sequence[str], program: Sequence[object] = ("flow",)) -> Run:
    """Runs Flow on a copy of the deck that asks for the field's vectors."""
    from resdata.summary import Summary

    shutil.copytree(deck.parent, folder / "deck", dirs_exist_ok=True)
    copy = folder / "deck" / deck.name
    vectors = "".join(f"{stream}{kind}\n" for stream in STREAMS for kind in "RT")
    text = re.sub(rb"(?m)^SUMMARY.*\n", f"SUMMARY\n{vectors}".encode(), deck.read_bytes(), count=1)
    if b"WELLDIMS" not in text:
        text = re.sub(rb"(?m)^RUNSPEC.*\n", b"RUNSPEC\n" + FLOW_SIZES, text, count=1)
    copy.write_bytes(text)
    whole = time_flow([*program, copy, *options], folder)
    summary = Summary(str(folder / deck.stem))
    columns = {name: summary.numpy_vector(name, report_only=True) for name in ["TIME", *vectors.split()]}
    return Run(columns, len(summary.days), flow_iterations(whole), whole)


def refine_flow(deck: Path, folder: Path, default: Run) -> Run:
    limit = f"--solver-max-time-step-in-days={default.shorter_step()}"
    return run_flow(deck, folder, [*FLOW_OPTIONS.get(deck.stem, []), limit])


def run_darts(program: Path, deck: Path, folder: Path, *longest_step: float) -> Run:
    """On layers of SPE10 alone. Its rate of oil is the mean of each report step."""
    result = folder / "darts.json"
    folder.mkdir(exist_ok=True)
    script = ROOT / "bench/reservoir_peers/open_darts.py"
    whole = measure([program, script, deck, result, *longest_step], ONE_THREAD)
    found = json.loads(result.read_text())
    columns = {name: np.array(found[name]) for name in ("TIME", "FOPT")}
    columns["FOPR"] = np.diff(columns["FOPT"], prepend=0) / np.diff(columns["TIME"], prepend=0)
    return Run(columns, found["steps"], found["iterations"], whole)


def errors(coarse: Run, fine: Mapping[str, NDArray[np.float64]]) -> tuple[float, float]:
    """That of the worst field total at the end, and of the worst field rate, integrated over time.

    A stream under a twentieth of all liquid is judged as if it had that share.
    """
    streams = [stream for stream in STREAMS if stream + "T" in fine]
    liquid = sum(fine[stream + "T"][-1] for stream in streams if stream in LIQUIDS)
    lengths = np.diff(fine["TIME"], prepend=0)
    of_totals, of_rates = [0.0], [0.0]
    for stream in streams:
        scale = max(fine[stream + "T"][-1], MINOR_SHARE * liquid if stream in LIQUIDS else 0)
        if scale == 0:
            continue
        total, rate = (coarse.columns[stream + kind] - fine[stream + kind] for kind in "TR")
        of_totals.append(abs(total[-1]) / scale)
        of_rates.append(float(lengths @ np.abs(rate)) / scale)
    return max(of_totals), max(of_rates)
