"""Runs that a release has stopped go on, and end as its unbroken runs did. See README.md here."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import tomllib

CASES = sorted(plan.parent for plan in Path(__file__).parent.glob("*/stored.toml"))


def columns_of(file, names):
    if file.suffix != ".h5":
        return pd.read_csv(file)
    with h5py.File(file) as data:
        return pd.DataFrame({name: data[name][:] for name in names})


def in_order(table, keys):
    """Without keys, only the last row counts."""
    return table.round(dict.fromkeys(keys, 6)).sort_values(keys) if keys else table.tail(1)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_stored_run_goes_on(fluvia, tmp_path, monkeypatch, case):
    monkeypatch.chdir(shutil.copytree(case, tmp_path / case.name))
    plan = tomllib.loads(Path("stored.toml").read_text())
    out = Path("stopped")

    def go_on(*options):
        fluvia(*plan["args"], "--out=stopped", "--device=cpu", "--threads=1", "--resume", *options)
        return json.loads((out / "run.json").read_text())

    # A run that began afresh would end right too, so one step is taken alone and counted.
    steps = json.loads((out / "run.json").read_text())["counts"]["steps"]
    assert go_on("--steps=1")["counts"]["steps"] > steps
    assert go_on()["status"] == "finished"
    assert [
        name for name in Path("expected/files.txt").read_text().split() if not (out / name).is_file()
    ] == []
    for name, table in plan["tables"].items():
        found = columns_of(out / name, table["columns"])
        expected = pd.read_csv(Path("expected", name).with_suffix(".csv"))
        if name.endswith(".csv"):
            found, expected = in_order(found, table["keys"]), in_order(expected, table["keys"])
        assert found[table["keys"]].to_numpy().tolist() == expected[table["keys"]].to_numpy().tolist()
        for column in table["columns"]:
            allowed = plan["tolerance"] * np.abs(expected[column]).max()
            assert found[column].to_numpy() == pytest.approx(expected[column].to_numpy(), abs=allowed), column
