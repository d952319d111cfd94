"""Two of our examples against OPM Flow 2022.10, whose figures flow/ holds.

They are from `flow DECK.DATA --solver-max-time-step-in-days=2`, whose steps are short enough not to matter.
"""

from pathlib import Path

import pandas as pd
import pytest


@pytest.mark.parametrize("name", ["DEMO", "WATERFLOOD"])
def test_the_totals_and_the_pressure(fluvia, hold, examples, tmp_path, name):
    fluvia("reservoir", examples / f"reservoir/{name}.DATA", "--out", tmp_path, "--threads=1", "--device=cpu")
    found = pd.read_csv(tmp_path / "summary.csv").set_index("TIME")
    expected = pd.read_csv(Path(__file__).parent / f"flow/{name}.csv").set_index("TIME")
    errors = (found.loc[expected.index, expected.columns] - expected).abs().sum() / expected.abs().sum()
    hold(f"relative L1 of {errors.idxmax()}, the worst of {', '.join(expected)},", errors.max(), 0.01)
