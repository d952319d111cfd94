"""format_1/ holds runs that release 0.1.0 has stopped, each with the tables of its unbroken run."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

COMMANDS = {
    "reservoir": ["reservoir", "CASE.DATA", "--set=output.vtk=false", "--set=output.eclipse=false"],
    "flood_raster": ["flood", "case.toml"],
    "flood_mesh": ["flood", "case.toml"],
    "ode": ["ode", "case.toml"],
    "cfd": ["cfd", "mesh.msh", "case.ini"],
    "mhd": ["mhd", "case.toml"],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_checkpoint_of_format_1_resumes(fluvia, tmp_path, monkeypatch, name):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "format_1" / name, tmp_path / name))
    printed = fluvia(*COMMANDS[name], "--device=cpu", "--threads=1", "--out=stopped", "--resume").stdout
    assert "resuming after step" in printed
    tables = list(Path("expected").iterdir())
    assert tables
    # The reservoir's answer is only as exact as its Newton iteration.
    tolerance = 1e-3 if name == "reservoir" else 1e-6
    for table in tables:
        found, expected = pd.read_csv(Path("stopped") / table.name), pd.read_csv(table)
        if name == "flood_mesh" and table.name != "balance.csv":
            # That release's limiter kept flows on triangles from settling, and differs by millimetres.
            levels = [frame.filter(like="level").to_numpy() for frame in (found, expected)]
            assert levels[0] == pytest.approx(levels[1], abs=5e-3)
        else:
            pd.testing.assert_frame_equal(found, expected, check_dtype=False, rtol=tolerance, atol=1e-10)
