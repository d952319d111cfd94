"""A twin experiment: hide a true field, observe it with noise, match an ensemble, and judge its forecast.

python twin.py FOLDER [--truth NUMBER] [--smoother]
"""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from fluvia import reservoir

INPUTS = Path(__file__).resolve().parent.parent / "reservoir"
LAST_OBSERVED_DAY = 1461
NOISE = 3.0
"""In bar and in m³/day, as twin.toml says."""
FIRST_HIDDEN_MEMBER = 1000
"""Draws from here on are none of the ensemble's."""


def observe(deck: Path, study: Path, truth: int) -> pd.DataFrame:
    """Run the hidden field, and replace the study's observations by its own. Return all its rows."""
    field = reservoir.Study(deck, study, progress=False).draw(FIRST_HIDDEN_MEMBER + truth)
    rows = reservoir.ensemble(deck, study, values=[field], progress=False).table("ensemble")
    history = rows[(rows["branch"] == "base") & (rows["TIME"] <= LAST_OBSERVED_DAY)]
    seen = history.set_index("TIME").filter(regex="^W").dropna(axis="columns")
    noisy = seen + np.random.default_rng(truth).normal(0, NOISE, seen.shape)
    noisy.round(2).to_csv(study.with_suffix(".csv"))
    return rows


def coverage(true_rows: pd.DataFrame, percentiles: pd.DataFrame) -> float:
    """The share of the true forecast's values between P10 and P90. Those without any spread do not count."""
    truth = (
        true_rows.drop(columns="member").set_index(["branch", "TIME"]).query(f"TIME > {LAST_OBSERVED_DAY}")
    )
    bands = percentiles.set_index(["branch", "TIME"]).loc[truth.index]
    low, high = (bands[[f"{name}:{end}" for name in truth.columns]].to_numpy() for end in ("P10", "P90"))
    values = truth.to_numpy()
    return float(((low <= values) & (values <= high))[high - low > 1e-3].mean())


def experiment(folder: Path, truth: int = 0, smoother: bool = False) -> tuple[float, float]:
    """The median member's mean squared mismatch, and the coverage."""
    folder.mkdir(parents=True)
    deck, study, _ = (
        Path(shutil.copy(INPUTS / name, folder)) for name in ("TWIN.DATA", "twin.toml", "twin.csv")
    )
    true_rows = observe(deck, study, truth)
    if smoother:
        result = reservoir.es_mda(deck, study, assimilations=8, out=folder / "matched")
    else:
        result = reservoir.ensemble(deck, study, out=folder / "matched")
    return result.record["figures"]["median_mismatch"], coverage(true_rows, result.table("percentiles"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, for the inputs and the results")
    parser.add_argument("--truth", type=int, default=0, help="0 gives the observations of the example")
    parser.add_argument("--smoother", action="store_true", help="match by ES-MDA, and not by the adjoint")
    mismatch, covered = experiment(**vars(parser.parse_args()))
    print(f"The median member's mismatch is {mismatch:.2f} an observation.")
    print(f"P10 to P90 covers {covered:.0%} of the true forecast.")


if __name__ == "__main__":
    main()
