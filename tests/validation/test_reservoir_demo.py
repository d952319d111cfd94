"""The demo against OPM Flow 2022.10, whose figures flow_demo.csv holds.

They are from `flow DEMO.DATA --solver-max-time-step-in-days=2`, whose steps are short enough not to matter.
Flow also needs WELLDIMS and AQUDIMS in the deck, and the vectors in SUMMARY.
"""

from pathlib import Path

import pandas as pd


def test_the_totals_and_the_pressure(fluvia, hold, examples, tmp_path):
    # Flow skips OLDTRAN, and joins the dipping blocks as NEWTRAN does.
    deck = tmp_path / "DEMO.DATA"
    deck.write_text((examples / "reservoir/DEMO.DATA").read_text().replace("\nOLDTRAN", "\nNEWTRAN"))
    fluvia("reservoir", deck, "--out", tmp_path / "out", "--threads=1", "--device=cpu")
    found = pd.read_csv(tmp_path / "out/summary.csv").set_index("TIME")
    expected = pd.read_csv(Path(__file__).parent / "flow_demo.csv").set_index("TIME")
    errors = (found.loc[expected.index, expected.columns] - expected).abs().sum() / expected.abs().sum()
    for vector, error in errors.items():
        hold(f"relative L1 of {vector}", error, 0.01)
