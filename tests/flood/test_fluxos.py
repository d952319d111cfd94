"""Cases in the formats of FLUXOS."""

import json

import meshio
import numpy as np
import pytest

FILES = ("--set", 'output.formats=["fluxos"]')


@pytest.fixture
def modset(folder):
    """A bowl, with its inflow in column 4 and row 3."""
    y, x = np.mgrid[6:0:-1, 1:9]
    folder.ascii("dem.asc", 10 + 0.5 * ((x - 4.2) ** 2 + (y - 3.3) ** 2))
    folder.write("flow.fluxos", "0,0,0\n0,0,0\n10,0.2,5\n30,0.1,20\n40,0,0\n")
    return {
        "COMMENT": "a bowl",
        "DEM_FILE": "dem.asc",
        "RESTART": False,
        "ROUGNESS_HEIGHT": 0.02,
        "INFLOW_FILE": {
            "FILENAME": "flow.fluxos",
            "DISCHARGE_LOCATION": {"X_COORDINATE": 107, "Y_COORDINATE": 205},
        },
        "OUTPUT": {"OUTPUT_FOLDER": "saved", "PRINT_STEP": 20, "H_MIN_TO_PRINT": 0},
        "EXTERNAL_MODULES": {"ADE_TRANSPORT": {"STATUS": True, "D_COEF": 0.5}},
    }


def run(folder, modset, *options, status=0):
    return folder.run(
        "// a comment\n" + json.dumps(modset, indent=1), *options, status=status, name="modset.json"
    )


def test_a_row_holds_before_its_time_and_the_output_restarts_a_run(folder, modset):
    assert "skipped: COMMENT" in run(folder, modset, *FILES)
    assert folder.balance()["stored"] == pytest.approx(4, rel=1e-10)
    assert folder.balance("solute")["stored"] == pytest.approx(50, rel=1e-10)
    rows = folder.table("40.txt")
    assert sum(4 * float(row["h [m]"]) for row in rows) == pytest.approx(4)
    deepest = max(rows, key=lambda row: float(row["h [m]"]))
    assert [deepest[key] for key in ("irow [-]", "icol [-]", "Xcoord", "Ycoord")] == ["3", "4", "108", "206"]

    (folder.path / "saved").mkdir()
    (folder.out / "20.txt").rename(folder.path / "saved" / "20.txt")
    run(folder, modset | {"RESTART": True}, *FILES)
    assert folder.balance()["initial"] == pytest.approx(3)
    for again, row in zip(folder.table("40.txt"), rows, strict=True):
        for column in ("h [m]", "conc_SW [mg/l]"):
            assert float(again[column]) == pytest.approx(float(row[column]), rel=1e-6)


def test_snowmelt_on_triangles_soaks_into_the_soil(folder, modset):
    folder.write("mesh.node", "4 2 0 0\n1 102 202\n2 112 202\n3 112 210\n4 102 210\n")
    folder.write("mesh.ele", "2 3 0\n1 1 2 3\n2 1 3 4\n")
    folder.write("melt.fluxos", "0,0,0\n3600,24,0\n")
    del modset["INFLOW_FILE"], modset["EXTERNAL_MODULES"]
    modset |= {"MESH_TYPE": "triangular", "MESH_FILE": "mesh", "MESH_FORMAT": "triangle"}
    modset |= {"METEO_FILE": "melt.fluxos", "OUTPUT": {"PRINT_STEP": 3600}}
    modset["SOIL_INFILTRATION"] = {"STATUS": True, "SOIL_TYPES": {"1": {"USDA_CLASS": "sand"}}}
    run(folder, modset, *FILES)
    assert folder.balance()["infiltrated"] == pytest.approx(0.08)
    data = meshio.read(folder.out / "3600.vtu").cell_data
    assert list(data["cell_area"][0]) == [40, 40]
    assert list(data["conc_SW"][0]) == [-1, -1]
    assert "3600.vtu" in (folder.out / "timeseries.pvd").read_text()


def test_a_missing_file_stops_the_run(folder, modset):
    modset["INFLOW_FILE"]["FILENAME"] = "lost.fluxos"
    assert "modset.json:8: INFLOW_FILE.FILENAME names lost.fluxos" in run(folder, modset, status=2)
